//! What stands first beside or above a board: the score, the win, or the result.

use std::borrow::Cow;

use ratatui::layout::{Alignment, Rect};

use crate::game::Game;
use crate::text::format::{count, number};
use crate::tui::frame::Frame;
use crate::tui::layout::{InfoArea, below, row, split_at, top};
use crate::tui::theme::StyleRole;
use crate::tui::widgets::{Card, width};

/// Two rows of statistics, with the gap between them.
const SCORE_HEIGHT: u16 = 5;
/// The points of the last move start no further left than this, so that they seldom shift.
const MIN_SCORE_WIDTH: u16 = 7;

pub(crate) enum Headline {
    /// The game's numbers, and one more that the screen chooses.
    Score { label: &'static str, value: String },
    /// Marks the win without stopping play or hiding the board.
    Win,
    /// In a panel it takes the score's place, so that the last board stays in view.
    Result(Card),
}

impl Headline {
    /// The rest of the panel. It is empty if there is no panel.
    pub fn area_below(&self, info: InfoArea) -> Rect {
        let InfoArea::Panel(panel) = info else {
            return Rect::ZERO;
        };
        let height = match self {
            Headline::Score { .. } => SCORE_HEIGHT,
            Headline::Win => win_card().height(),
            Headline::Result(card) => card.height(),
        };
        below(panel, height + 1)
    }

    /// `points` are those of the last move.
    pub(super) fn view(self, frame: &mut Frame, info: InfoArea, game: &Game, points: u64) {
        match (self, info) {
            (Headline::Score { label, value }, InfoArea::Panel(panel)) => {
                let (left, right) = split_at(panel, panel.width / 2 + 1);
                view_score(frame, left, game.score(), points);
                view_statistic(frame, right, label, value);
                view_statistic(
                    frame,
                    below(left, 3),
                    "LARGEST",
                    game.board().max_tile().to_string(),
                );
                view_statistic(frame, below(right, 3), "MOVES", number(game.moves().into()));
            }
            (Headline::Score { label, value }, InfoArea::Strip(strip)) => {
                view_strip(frame, strip, game, label, value)
            }
            (Headline::Win, InfoArea::Panel(_)) => {
                Headline::Result(win_card()).view(frame, info, game, points)
            }
            (Headline::Win, InfoArea::Strip(strip)) => {
                frame.aligned_text(
                    strip,
                    Alignment::Center,
                    StyleRole::Badge,
                    "You win! Keep going.",
                );
            }
            (Headline::Result(card), InfoArea::Panel(panel)) => {
                frame.card(top(panel, card.height()), card)
            }
            (Headline::Result(card), InfoArea::Strip(_)) => frame.popup(card),
        }
    }
}

/// How a game ended, and then `more` lines.
pub(crate) fn game_over_card(game: &Game, more: impl IntoIterator<Item = String>) -> Card {
    let title = match (game.is_over(), game.is_won()) {
        (false, _) => "Game over: the day has ended",
        (true, true) => "Game over, and you won!",
        (true, false) => "Game over",
    };
    let score = format!("Score {}", number(game.score()));
    let largest = format!("Largest tile {}", game.board().max_tile());
    Card::new(title, [score, largest].into_iter().chain(more))
}

/// A label with its value beneath.
pub(crate) fn view_statistic(frame: &mut Frame, area: Rect, label: &'static str, value: String) {
    frame.text(area, StyleRole::Faint, label);
    frame.text(row(area, 1), StyleRole::Strong, value);
}

fn win_card() -> Card {
    Card::new("2048! You win!", ["Keep going for more."])
}

fn view_score(frame: &mut Frame, area: Rect, score: u64, points: u64) {
    let score = number(score);
    let (score_area, points_area) =
        split_at(row(area, 1), MIN_SCORE_WIDTH.max(score.len() as u16 + 1));
    frame.text(area, StyleRole::Faint, "SCORE");
    frame.text(score_area, StyleRole::Strong, score);
    // The widget is there even with no points, since a view is cheaper if no widget comes or goes.
    let points = match points {
        0 => Cow::Borrowed(" "),
        _ => Cow::Owned("+".to_owned() + &number(points)),
    };
    frame.text(points_area, StyleRole::Good, points);
}

/// The score, and as much else as fits on one row.
fn view_strip(frame: &mut Frame, strip: Rect, game: &Game, label: &str, value: String) {
    let score = format!("Score {}", number(game.score()));
    let (left, right) = split_at(strip, score.len() as u16 + 1);
    frame.text(left, StyleRole::Strong, score);

    let labelled = format!("{} {value}", label.to_lowercase());
    let with_moves = format!("{labelled} · {}", count(game.moves().into(), "move"));
    let fitting = [with_moves, labelled]
        .into_iter()
        .find(|text| width(text) <= right.width.into());
    frame.aligned_text(
        right,
        Alignment::Right,
        StyleRole::Faint,
        fitting.unwrap_or(value),
    );
}

//! What stands first beside or above a board: the score, the win, or the result.

use ratatui::layout::{Alignment, Rect};

use super::figures::{block_score_height, view_figure, view_number};
use super::game_result::GameResult;
use crate::game::Game;
use crate::term::Font;
use crate::text::format::number;
use crate::text::{Message, Text};
use crate::tui::frame::Frame;
use crate::tui::layout::{InfoArea, below, split_at, top};
use crate::tui::theme::StyleRole;
use crate::tui::widgets::Card;

/// A label, and its value beneath.
const FIGURE_HEIGHT: u16 = 2;
const FIGURE_WIDTH: u16 = 12;
const MOVES_WIDTH: u16 = 7;
const WIN_HEIGHT: u16 = 6;
pub(crate) enum Headline {
    /// The score, a figure that the screen chooses, and the moves.
    Score {
        label: Message,
        value: Text,
        /// A line below the figures.
        note: Option<Text>,
    },
    Win,
    Result(GameResult),
}

impl Headline {
    pub fn score(label: Message, value: impl Into<Text>) -> Headline {
        Headline::Score {
            label,
            value: value.into(),
            note: None,
        }
    }

    pub(super) fn area_below(&self, info: InfoArea, font: Font) -> Rect {
        let InfoArea::Panel(panel) = info else {
            return Rect::ZERO;
        };
        let height = match self {
            Headline::Score { note, .. } => {
                block_score_height(font) + FIGURE_HEIGHT + u16::from(note.is_some())
            }
            Headline::Win => WIN_HEIGHT,
            Headline::Result(_) => GameResult::height(font),
        };
        below(panel, height + 1)
    }

    /// `points` are those of the last move.
    pub(super) fn view_in_panel(
        self,
        frame: &mut Frame,
        panel: Rect,
        font: Font,
        game: &Game,
        points: u64,
    ) {
        match self {
            Headline::Score { label, value, note } => {
                let figures = view_score(frame, panel, font, game.score(), points);
                let (chosen, moves) = split_at(figures, FIGURE_WIDTH);
                view_figure(frame, chosen, label, value);
                view_figure(frame, moves, Message::LabelMoves, game.moves());
                if let Some(note) = note {
                    let area = below(panel, block_score_height(font) + FIGURE_HEIGHT);
                    frame.text(area, StyleRole::Good, note);
                }
            }
            Headline::Win => {
                let text = frame.translate(Message::WinText.with("score", game.score()));
                let style = frame.style(StyleRole::Badge);
                let card = Card::new(frame.translate(Message::WinTitle), &text, panel.width);
                frame.render_widget(card.styled(style, style), top(panel, WIN_HEIGHT));
            }
            Headline::Result(result) => result.view_in_panel(frame, panel, font, game),
        }
    }

    pub(super) fn view_in_strip(self, frame: &mut Frame, strip: Rect, game: &Game) {
        match self {
            Headline::Score { label, value, .. } => {
                let score = frame.translate(Message::StripScore.with("score", game.score()));
                let (left, right) = split_at(strip, frame.width_of(score.clone()) + 1);
                frame.text(left, StyleRole::Strong, score);
                view_rest_of_strip(frame, right, label, value, game);
            }
            Headline::Win => {
                frame.aligned_text(
                    strip,
                    Alignment::Center,
                    StyleRole::Badge,
                    Message::WinTitle,
                );
                frame.notice(StyleRole::Accent, Message::WinShort);
            }
            Headline::Result(result) => result.view_in_strip(frame, strip, game),
        }
    }
}

/// Returns the area for the other figures.
fn view_score(frame: &mut Frame, panel: Rect, font: Font, score: u64, points: u64) -> Rect {
    let (area, figures) = match font {
        Font::Plain => split_at(
            panel,
            panel.width.saturating_sub(FIGURE_WIDTH + MOVES_WIDTH),
        ),
        _ => (panel, below(panel, block_score_height(font))),
    };
    frame.text(area, StyleRole::Faint, Message::LabelScore);
    let points_area = view_number(frame, below(area, 1), font, score);
    // The widget is there even with no points, since a view is cheaper if no widget comes or goes.
    let points = (points > 0).then(|| "+".to_owned() + &number(points));
    let points = points.filter(|points| points.len() < points_area.width.into());
    frame.text(
        points_area,
        StyleRole::Good,
        points.map_or(" ".into(), Text::from),
    );
    figures
}

/// As much of the other figures as fits.
fn view_rest_of_strip(frame: &mut Frame, area: Rect, label: Message, value: Text, game: &Game) {
    let label = frame.translate(label);
    let labelled = format!("{label} {}", frame.translate(value.clone()));
    let moves = frame.translate(Message::Moves.with("count", game.moves()));
    let with_moves = format!("{labelled} · {moves}");
    let texts = [with_moves.into(), labelled.into(), value, Text::EMPTY];
    let text = frame.first_that_fits(area.width, texts);
    frame.aligned_text(area, Alignment::Right, StyleRole::Faint, text);
}

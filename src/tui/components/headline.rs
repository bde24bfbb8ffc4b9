//! What stands first beside or above a board: the score, the win, or the result.

use ratatui::layout::{Alignment, Rect};

use super::game_result::GameResult;
use crate::game::Game;
use crate::model::rankings::{Split, TileTime};
use crate::model::time::{Millis, SECOND};
use crate::term::Font;
use crate::text::format::clock;
use crate::text::{Message, Text};
use crate::tui::frame::{Frame, Priority};
use crate::tui::layout::{InfoArea, below, row, split_at, top};
use crate::tui::theme::StyleRole;
use crate::tui::widgets::{BigNumber, Card, Figures};

const WIN_HEIGHT: u16 = 6;

/// A line below the figures.
pub(crate) enum HeadlineNote {
    /// The line is kept free, so that nothing shifts when a split comes.
    Blank,
    Text(Text),
    Split(Split),
    ToBeat(TileTime),
}

pub(crate) enum Headline {
    /// The score, a figure that the screen chooses, and the moves.
    Score {
        label: Message,
        value: Text,
        /// The play time, for a game that has a clock.
        time: Option<Millis>,
        note: Option<HeadlineNote>,
    },
    Win,
    Result(GameResult),
}

impl Headline {
    pub fn score(label: Message, value: impl Into<Text>) -> Headline {
        Headline::Score {
            label,
            value: value.into(),
            time: None,
            note: None,
        }
    }

    pub(super) fn area_below(&self, info: InfoArea, font: Font) -> Rect {
        let InfoArea::Panel(panel) = info else {
            return Rect::ZERO;
        };
        let height = match self {
            Headline::Score { note, .. } => Figures::height(font) + u16::from(note.is_some()),
            Headline::Win => WIN_HEIGHT,
            Headline::Result(_) => GameResult::height(font),
        };
        below(panel, height + 1)
    }

    /// Draws the headline in a panel. `points` are those of the last move.
    pub(super) fn view_in_panel(
        self,
        frame: &mut Frame,
        panel: Rect,
        font: Font,
        game: &Game,
        points: u64,
    ) {
        match self {
            Headline::Score {
                label,
                value,
                time,
                note,
            } => {
                let figures = Figures {
                    score: BigNumber {
                        value: game.score(),
                        font,
                        theme: frame.theme(),
                    },
                    points,
                    chosen: (label, value),
                    moves: game.moves(),
                    seconds: time.map(|time| time / SECOND),
                    language: frame.language(),
                };
                frame.add(figures, top(panel, Figures::height(font)));
                if let Some(note) = note {
                    note.view(frame, below(panel, Figures::height(font)));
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
            Headline::Score {
                label, value, time, ..
            } => {
                let score = frame.translate(Message::StripScore.with("score", game.score()));
                let (left, right) = split_at(strip, frame.width_of(score.clone()) + 1);
                frame.text(left, StyleRole::Strong, score);
                view_rest_of_strip(frame, right, label, value, time, game.moves());
            }
            Headline::Win => {
                frame.aligned_text(
                    strip,
                    Alignment::Center,
                    StyleRole::Badge,
                    Message::WinTitle,
                );
                frame.announce(Priority::Headline, StyleRole::Accent, Message::WinShort);
            }
            Headline::Result(result) => result.view_in_strip(frame, strip, game),
        }
    }
}

impl HeadlineNote {
    fn view(self, frame: &mut Frame, area: Rect) {
        match self {
            HeadlineNote::Blank => {}
            HeadlineNote::Text(text) => frame.text(area, StyleRole::Good, text),
            HeadlineNote::Split(split) if split.is_best() => {
                frame.steady_text(area, StyleRole::Good, split)
            }
            HeadlineNote::Split(split) => frame.steady_text(area, StyleRole::Plain, split),
            HeadlineNote::ToBeat(best) => frame.steady_text(area, StyleRole::Faint, best),
        }
    }
}

/// Draws as much of the other figures as fits in the strip. The clock is the last to go.
fn view_rest_of_strip(
    frame: &mut Frame,
    area: Rect,
    label: Message,
    value: Text,
    time: Option<Millis>,
    moves: u32,
) {
    let labelled = format!(
        "{} {}",
        frame.translate(label),
        frame.translate(value.clone())
    );
    let moves = frame.translate(Message::Moves.with("count", moves));
    let with_moves = format!("{labelled} · {moves}");
    let texts = match time.map(clock) {
        Some(time) => [
            format!("{with_moves} · {time}").into(),
            format!("{labelled} · {time}").into(),
            time.into(),
            Text::EMPTY,
        ],
        None => [with_moves.into(), labelled.into(), value, Text::EMPTY],
    };
    let text = frame.first_that_fits(area.width, texts);
    frame.aligned_text(area, Alignment::Right, StyleRole::Faint, text);
}

/// Draws a label with its value beneath.
pub(crate) fn view_figure(frame: &mut Frame, area: Rect, label: Message, value: impl Into<Text>) {
    frame.text(area, StyleRole::Faint, label);
    frame.text(row(area, 1), StyleRole::Strong, value);
}

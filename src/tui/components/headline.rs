//! What stands first beside or above a board: the score, the win, or the result.

use std::borrow::Cow;

use ratatui::layout::{Alignment, Rect};

use super::game_result::{GameResult, block_score_height, view_number};
use crate::game::Game;
use crate::model::rankings::{Split, TileTime};
use crate::model::time::Millis;
use crate::term::Font;
use crate::text::format::{clock, number};
use crate::text::{Message, Text};
use crate::tui::frame::{Frame, Priority};
use crate::tui::layout::{InfoArea, below, row, split_at, top};
use crate::tui::theme::StyleRole;
use crate::tui::widgets::{Card, width};

/// A figure takes a row for its label, and one for its value.
const FIGURE_HEIGHT: u16 = 2;
/// The widths of the figures beside the score.
const TWO_COLUMNS: [u16; 2] = [12, 7];
const THREE_COLUMNS: [u16; 3] = [8, 7, 5];
/// In a narrower panel, the clock takes the place of the moves.
const MIN_WIDTH_FOR_ALL: u16 = 34;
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
            Headline::Score { note, .. } => {
                block_score_height(font) + FIGURE_HEIGHT + u16::from(note.is_some())
            }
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
                let mut figures = Vec::with_capacity(THREE_COLUMNS.len());
                figures.push((label, frame.translate(value)));
                if time.is_none() || panel.width >= MIN_WIDTH_FOR_ALL {
                    figures.push((Message::LabelMoves, frame.translate(game.moves())));
                }
                figures.extend(time.map(|time| (Message::LabelTime, clock(time).into())));
                view_figures(frame, panel, font, game.score(), points, figures);
                if let Some(note) = note {
                    note.view(
                        frame,
                        below(panel, block_score_height(font) + FIGURE_HEIGHT),
                    );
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

/// Draws the score, and then the other figures. They shift only when one of them outgrows its
/// column.
fn view_figures(
    frame: &mut Frame,
    panel: Rect,
    font: Font,
    score: u64,
    points: u64,
    figures: Vec<(Message, Cow<'static, str>)>,
) {
    let least_widths: &[u16] = match figures.len() {
        3 => &THREE_COLUMNS,
        _ => &TWO_COLUMNS,
    };
    let width_of =
        |((_, value), &least): (&(Message, Cow<str>), &u16)| least.max(width(value) as u16 + 1);
    let total_width = figures.iter().zip(least_widths).map(width_of).sum();
    let mut rest = view_score(frame, panel, font, score, points, total_width);
    for (figure, least) in figures.into_iter().zip(least_widths) {
        let (column, after) = split_at(rest, width_of((&figure, least)));
        view_figure(frame, column, figure.0, figure.1);
        rest = after;
    }
}

/// Draws the score, and returns the area for the other figures, which need `figures_width`.
fn view_score(
    frame: &mut Frame,
    panel: Rect,
    font: Font,
    score: u64,
    points: u64,
    figures_width: u16,
) -> Rect {
    let (area, figures) = match font {
        Font::Plain => split_at(panel, panel.width.saturating_sub(figures_width)),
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

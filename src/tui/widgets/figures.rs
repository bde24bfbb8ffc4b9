//! The score of a game in progress, and the figures that go with it.

use std::borrow::Cow;
use std::iter::{once, zip};

use ratatui::layout::{Rect, Size};

use super::{shorten, width};
use crate::model::time::{Millis, SECOND};
use crate::term::{Changes, Font, Painter, Part, SolidBox};
use crate::text::format::{clock, number};
use crate::text::{Language, Message, Text};
use crate::tui::layout::{below, row, split_at, top};
use crate::tui::theme::{StyleRole, Theme};

const DIGITS: &str = "0123456789";
/// A score gets at least this width, so that what comes after it seldom shifts.
const MIN_SCORE_WIDTH: u16 = 7;
/// A figure takes a row for its label, and one for its value.
const FIGURE_HEIGHT: u16 = 2;
/// The least widths of the chosen figure, the moves and the time, when two or all three are shown.
const TWO_COLUMNS: [u16; 3] = [12, 7, 7];
const THREE_COLUMNS: [u16; 3] = [9, 7, 5];
/// In a narrower panel, the clock takes the place of the moves.
const MIN_WIDTH_FOR_ALL: u16 = 34;

/// A number, in block digits if they fit.
#[derive(PartialEq)]
pub(crate) struct BigNumber {
    pub value: u64,
    pub font: Font,
    pub theme: Theme,
}

impl BigNumber {
    /// Returns the rows that block digits take, with a row above them and one below.
    pub fn block_height(font: Font) -> u16 {
        match font {
            Font::Plain => 0,
            _ => font.size_of(1).height + 2,
        }
    }

    /// Returns the area that the number takes at the start of `area`, and the row to its right.
    fn split(&self, area: Rect) -> (Rect, Rect) {
        let digits = self.value.max(1).ilog10() as u16 + 1;
        let Some(size) = self.block_size(area) else {
            return split_at(
                row(area, 0),
                MIN_SCORE_WIDTH.max(digits + (digits - 1) / 3 + 1),
            );
        };
        // The column after the digits is theirs, since a block may leave a line in it.
        let (left, right) = split_at(top(area, size.height), size.width + 1);
        (left, below(split_at(right, 1).1, size.height - 1))
    }

    fn block_size(&self, area: Rect) -> Option<Size> {
        let size = self.font.size_of(self.value.max(1).ilog10() as u16 + 1);
        (self.font != Font::Plain && size.width <= area.width).then_some(size)
    }
}

impl Part for BigNumber {
    fn paint(&self, area: Rect, painter: &mut dyn Painter) {
        let BigNumber { value, font, theme } = *self;
        let (place, _) = self.split(area);
        if self.block_size(area).is_some() {
            // A box for each digit is rendered once for all scores.
            let (digit_width, mut rest) = (font.size_of(1).width, place);
            for digit in value
                .to_string()
                .bytes()
                .map(|byte| usize::from(byte - b'0'))
            {
                let label =
                    SolidBox::labelled(theme.style(StyleRole::Plain), DIGITS[digit..=digit].into());
                painter.solid(split_at(rest, digit_width).0, &SolidBox { font, ..label });
                (_, rest) = split_at(rest, digit_width + 1);
            }
        } else {
            painter.text(
                place,
                theme.style(StyleRole::Strong),
                &shorten(number(value).into(), place.width),
            );
        }
    }
}

/// The score with the points of the last move, a figure that the screen chooses, the moves and the time.
#[derive(PartialEq)]
pub(crate) struct Figures {
    pub score: BigNumber,
    pub points: u64,
    pub chosen: (Message, Text),
    pub moves: u32,
    /// The play time, for a game that has a clock.
    pub seconds: Option<Millis>,
    pub language: Language,
}

/// Where the figures go. They shift only when one of them outgrows its column.
#[derive(PartialEq)]
struct FigurePlaces {
    score_label: Rect,
    score: Rect,
    points: Rect,
    /// The columns of the chosen figure, the moves and the time. One that is left out is empty.
    columns: [Rect; 3],
}

impl Figures {
    pub fn height(font: Font) -> u16 {
        BigNumber::block_height(font) + FIGURE_HEIGHT
    }

    /// Returns the chosen figure, the moves and the time, if the panel has room for them.
    fn values(&self, panel: Rect) -> [Option<Cow<'static, str>>; 3] {
        let has_moves = self.seconds.is_none() || panel.width >= MIN_WIDTH_FOR_ALL;
        [
            Some(self.chosen.1.clone().translate(self.language)),
            has_moves.then(|| number(self.moves.into()).into()),
            self.seconds.map(|seconds| clock(seconds * SECOND).into()),
        ]
    }

    fn places(&self, panel: Rect, values: &[Option<Cow<str>>; 3]) -> FigurePlaces {
        let least = if values.iter().all(Option::is_some) {
            THREE_COLUMNS
        } else {
            TWO_COLUMNS
        };
        let widths: [u16; 3] = std::array::from_fn(|index| {
            values[index]
                .as_ref()
                .map_or(0, |value| least[index].max(width(value) as u16 + 1))
        });
        let (score_label, mut rest) = match self.score.font {
            Font::Plain => split_at(panel, panel.width.saturating_sub(widths.iter().sum())),
            font => (panel, below(panel, BigNumber::block_height(font))),
        };
        let (score, points) = self.score.split(below(score_label, 1));
        let columns = widths.map(|width| {
            let column;
            (column, rest) = split_at(rest, width);
            column
        });
        FigurePlaces {
            score_label,
            score,
            points: row(points, 0),
            columns,
        }
    }

    fn text(&self, painter: &mut dyn Painter, area: Rect, role: StyleRole, text: &str) {
        let style = self.score.theme.style(role);
        match text.len() <= area.width.into() {
            true => painter.text(area, style, text),
            false => painter.text(area, style, &shorten(text.to_owned().into(), area.width)),
        }
    }

    fn paint_points(&self, area: Rect, painter: &mut dyn Painter) {
        let points = (self.points > 0).then(|| "+".to_owned() + &number(self.points));
        if let Some(points) = points.filter(|points| points.len() < area.width.into()) {
            self.text(painter, area, StyleRole::Good, &points);
        }
    }
}

impl Part for Figures {
    const IS_LINES: bool = true;

    fn paint(&self, panel: Rect, painter: &mut dyn Painter) {
        let values = self.values(panel);
        let places = self.places(panel, &values);
        let labels = [
            Message::LabelScore,
            self.chosen.0,
            Message::LabelMoves,
            Message::LabelTime,
        ];
        for (label, &area) in zip(labels, once(&places.score_label).chain(&places.columns)) {
            self.text(
                painter,
                area,
                StyleRole::Faint,
                label.translate(self.language),
            );
        }
        self.score.paint(places.score, painter);
        self.paint_points(places.points, painter);
        for (value, column) in zip(values, places.columns) {
            self.text(
                painter,
                row(column, 1),
                StyleRole::Strong,
                &value.unwrap_or_default(),
            );
        }
    }

    /// Lists the figures that differ, if none has shifted.
    fn list_changes(&self, old: &Figures, panel: Rect, changes: &mut dyn Changes) -> bool {
        let (old_values, values) = (old.values(panel), self.values(panel));
        let places = self.places(panel, &values);
        let look = |it: &Figures| (it.chosen.0, it.language, it.score.theme);
        if look(old) != look(self) || old.places(panel, &old_values) != places {
            return false;
        }
        changes.piece(places.score, &old.score, &self.score);
        if old.points != self.points {
            let area = places.points;
            changes.repaint(area, &|it| old.paint_points(area, it), &|it| {
                self.paint_points(area, it)
            });
        }
        for (pair, column) in zip(zip(old_values, values), places.columns) {
            if let (Some(before), Some(after)) = pair
                && before != after
            {
                let area = row(column, 1);
                let paint =
                    |text, it: &mut dyn Painter| self.text(it, area, StyleRole::Strong, text);
                changes.repaint(area, &|it| paint(&before, it), &|it| paint(&after, it));
            }
        }
        true
    }
}

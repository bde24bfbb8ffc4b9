//! One row of a leaderboard.
//!
//! It is not a row of a `Table`, so that a frame paints only the rows that have changed.

use std::borrow::Cow;

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::tile::digits_of;
use super::{fit, width};
use crate::model::accounts::Name;
use crate::model::rankings::{LeaderboardPage, LeaderboardRow};
use crate::term::{Changes, Painter, Part, SolidBox};
use crate::text::format::number;
use crate::tui::layout::split_at;
use crate::tui::theme::{StyleRole, Theme};

/// A narrower row leaves out the largest tile.
const MIN_WIDTH_FOR_TILE: u16 = 30;
const TILE_COLUMNS: u16 = 6;
const LIVE_MARK: &str = "●";
/// The mark of a live game takes these columns, with the space before it.
const LIVE_MARK_COLUMNS: usize = 2;

#[derive(Clone, PartialEq)]
pub(crate) struct RankLine {
    rank: usize,
    rank_columns: usize,
    name: Name,
    is_live: bool,
    score: u64,
    max_exponent: u8,
    /// A wide row has these in place of its score and its tile.
    figures: Vec<Cow<'static, str>>,
    role: StyleRole,
    theme: Theme,
}

impl RankLine {
    /// Returns the least width of a figure, counting from 0 at the score.
    pub fn figure_width(index: usize) -> u16 {
        [8, 10, 11][index.min(2)]
    }

    /// Makes the line for a row of `page`. The viewer's own row stands out.
    pub fn new(row: &LeaderboardRow, page: &LeaderboardPage, theme: Theme) -> RankLine {
        let own_rank = page.own.as_ref().map(|own| own.rank);
        let last_rank = page
            .rows
            .last()
            .map(|last| last.rank)
            .max(own_rank)
            .unwrap_or(1);
        RankLine {
            rank: row.rank,
            rank_columns: last_rank.ilog10().max(1) as usize + 1,
            name: row.name.clone(),
            is_live: row.live,
            score: row.entry.score,
            max_exponent: row.entry.max_exponent,
            figures: Vec::new(),
            role: if own_rank == Some(row.rank) {
                StyleRole::Accent
            } else {
                StyleRole::Plain
            },
            theme,
        }
    }

    /// Makes this a row of the full leaderboard, which has these figures after the name.
    pub fn wide(self, figures: Vec<Cow<'static, str>>) -> RankLine {
        RankLine {
            figures,
            rank_columns: self.rank_columns + 1,
            ..self
        }
    }

    pub fn chosen(self) -> RankLine {
        RankLine {
            role: StyleRole::Badge,
            ..self
        }
    }

    /// Returns the style for a part of the row. Only a plain row has parts in other styles.
    fn style_of_part(&self, role: StyleRole) -> Style {
        self.theme.style(if self.role == StyleRole::Plain {
            role
        } else {
            self.role
        })
    }
}

impl Part for RankLine {
    fn paint(&self, area: Rect, painter: &mut dyn Painter) {
        let style = self.theme.style(self.role);
        let faint = self.style_of_part(StyleRole::Faint);
        if self.role == StyleRole::Badge {
            painter.solid(area, &SolidBox::blank(style));
        }
        let mut row = RowWriter {
            painter,
            free: area,
        };

        for (index, figure) in self.figures.iter().enumerate().rev() {
            row.right(
                figure,
                RankLine::figure_width(index),
                if index == 0 { style } else { faint },
            );
        }
        if self.figures.is_empty() {
            if area.width >= MIN_WIDTH_FOR_TILE {
                row.right(digits_of(self.max_exponent), TILE_COLUMNS, faint);
            }
            row.right(&number(self.score), RankLine::figure_width(0), style);
        }

        let rank = self.rank.to_string();
        row.skip(self.rank_columns.saturating_sub(rank.len()) as u16);
        row.left(&rank, faint);
        row.skip(1);
        let room = usize::from(row.free.width).saturating_sub(LIVE_MARK_COLUMNS);
        match self.name.as_str() {
            name if width(name) <= room => row.left(name, style),
            name => row.left(&fit(name, room), style),
        }
        if self.is_live {
            row.skip(1);
            row.painter.text(
                split_at(row.free, 1).0,
                self.style_of_part(StyleRole::Good),
                LIVE_MARK,
            );
        }
    }

    /// Lists the score, if nothing else has changed and it keeps to its column.
    fn list_changes(&self, old: &RankLine, area: Rect, changes: &mut dyn Changes) -> bool {
        let columns = RankLine::figure_width(0);
        let has_tile = area.width >= MIN_WIDTH_FOR_TILE;
        let is_plain = has_tile && self.figures.is_empty() && self.role != StyleRole::Badge;
        let keeps_to_columns = self.score.max(old.score) < 1_000_000
            && digits_of(self.max_exponent).len() < TILE_COLUMNS.into();
        if !is_plain
            || !keeps_to_columns
            || *old
                != (RankLine {
                    score: old.score,
                    ..self.clone()
                })
        {
            return false;
        }
        let place = Rect {
            x: area.right() - TILE_COLUMNS - columns,
            width: columns,
            ..area
        };
        let style = self.theme.style(self.role);
        let paint = |score, painter: &mut dyn Painter| {
            RowWriter {
                painter,
                free: place,
            }
            .right(&number(score), columns, style)
        };
        changes.repaint(place, &|it| paint(old.score, it), &|it| {
            paint(self.score, it)
        });
        true
    }
}

/// A writer that fills one row from both ends. Text that does not fit between them is cut short.
struct RowWriter<'a> {
    painter: &'a mut dyn Painter,
    free: Rect,
}

impl RowWriter<'_> {
    fn skip(&mut self, columns: u16) {
        (_, self.free) = split_at(self.free, columns);
    }

    fn left(&mut self, text: &str, style: Style) {
        let (place, rest) = split_at(self.free, width(text) as u16);
        self.painter.text(place, style, text);
        self.free = rest;
    }

    /// Writes digits at the right end, in a column that is at least this wide and has a space.
    fn right(&mut self, digits: &str, columns: u16, style: Style) {
        let split_off = |columns| split_at(self.free, self.free.width.saturating_sub(columns));
        self.painter
            .text(split_off(digits.len() as u16).1, style, digits);
        self.free = split_off(columns.max(digits.len() as u16 + 1)).0;
    }
}

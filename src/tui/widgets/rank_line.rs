//! One row of a leaderboard.
//!
//! It is not a row of a `Table`, so that a move renders only the row whose score it changed.

use std::borrow::Cow;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::Widget;

use super::{RowWriter, fit, width};
use crate::game::value_of;
use crate::model::accounts::Name;
use crate::model::rankings::{LeaderboardPage, LeaderboardRow};
use crate::text::format::number;
use crate::tui::theme::{StyleRole, Theme};

/// A narrower row leaves out the largest tile.
const MIN_WIDTH_FOR_TILE: u16 = 30;
const LIVE_MARK: &str = "●";
/// The mark of a live game takes these columns, with the space before it.
const LIVE_MARK_COLUMNS: usize = 2;

#[derive(PartialEq)]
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

impl Widget for &RankLine {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let style = self.theme.style(self.role);
        let faint = self.style_of_part(StyleRole::Faint);
        if self.role == StyleRole::Badge {
            buffer.set_style(area, style);
        }
        let mut row = RowWriter::new(area, buffer);

        for (index, figure) in self.figures.iter().enumerate().rev() {
            row.right(
                figure,
                RankLine::figure_width(index).into(),
                if index == 0 { style } else { faint },
            );
        }
        if self.figures.is_empty() {
            if area.width >= MIN_WIDTH_FOR_TILE {
                row.right(&value_of(self.max_exponent).to_string(), 6, faint);
            }
            row.right(&number(self.score), RankLine::figure_width(0).into(), style);
        }

        let rank = self.rank.to_string();
        row.skip(self.rank_columns.saturating_sub(rank.len()));
        row.left(&rank, faint);
        row.skip(1);
        let room = row.room().saturating_sub(LIVE_MARK_COLUMNS);
        match self.name.as_str() {
            name if width(name) <= room => row.left(name, style),
            name => row.left(&fit(name, room), style),
        }
        if self.is_live {
            row.skip(1);
            row.symbol(LIVE_MARK, self.style_of_part(StyleRole::Good));
        }
    }
}

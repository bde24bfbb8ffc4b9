//! One row of a leaderboard.
//!
//! It is not a row of a `Table`, so that a move renders only the row whose score it changed.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::Widget;

use crate::game::value_of;
use crate::model::leaderboard::{LeaderboardPage, LeaderboardRow};
use crate::model::name::{Name, width};
use crate::text::format::{fit, number};
use crate::tui::theme::{StyleRole, Theme};

/// A narrower row leaves out the largest tile.
const MIN_WIDTH_FOR_TILE: u16 = 30;
const LIVE_MARK: &str = " ●";

#[derive(PartialEq)]
pub(crate) struct RankLine {
    rank: usize,
    rank_columns: usize,
    name: Name,
    is_live: bool,
    score: u64,
    max_exponent: u8,
    moves: Option<u32>,
    role: StyleRole,
    theme: Theme,
}

impl RankLine {
    /// `row` is one of `page`. The viewer's own row stands out.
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
            moves: None,
            role: if own_rank == Some(row.rank) {
                StyleRole::Accent
            } else {
                StyleRole::Plain
            },
            theme,
        }
    }

    /// With wider columns, and one for the number of moves.
    pub fn wide(self, moves: u32) -> RankLine {
        RankLine {
            moves: Some(moves),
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

    /// Only a plain row has parts in other styles.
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

        let mut rest = area;
        let tile = value_of(self.max_exponent).to_string();
        if let Some(moves) = self.moves {
            rest = right_column(&number(moves.into()), 11, faint, rest, buffer);
            rest = right_column(&tile, 10, faint, rest, buffer);
        } else if area.width >= MIN_WIDTH_FOR_TILE {
            rest = right_column(&tile, 6, faint, rest, buffer);
        }
        rest = right_column(&number(self.score), 8, style, rest, buffer);

        let rank = format!("{:>1$} ", self.rank, self.rank_columns);
        let room = usize::from(rest.width).saturating_sub(rank.len() + width(LIVE_MARK));
        let mut x = area.x;
        let mut write = |text: &str, style: Style| {
            x = write_from(x, text, style, area, buffer);
        };
        write(&rank, faint);
        match self.name.as_str() {
            name if width(name) <= room => write(name, style),
            name => write(&fit(name, room), style),
        }
        if self.is_live {
            write(LIVE_MARK, self.style_of_part(StyleRole::Good));
        }
    }
}

/// Writes digits at the right of an area, in a column at least this wide. Returns what is left.
fn right_column(digits: &str, columns: u16, style: Style, area: Rect, buffer: &mut Buffer) -> Rect {
    let length = digits.len() as u16;
    let x = area.x + area.width.saturating_sub(length);
    write_from(x, digits, style, area, buffer);
    Rect {
        width: area.width.saturating_sub(columns.max(length + 1)),
        ..area
    }
}

/// Writes text from column `x` to at most the end of an area. Returns the column after it.
fn write_from(mut x: u16, text: &str, style: Style, area: Rect, buffer: &mut Buffer) -> u16 {
    let room = usize::from(area.right() - x);
    let is_plain_ascii = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if !is_plain_ascii {
        return buffer.set_stringn(x, area.y, text, room, style).0;
    }
    // Most moves change a few rows, and this saves splitting their text into graphemes.
    for c in text.chars().take(room) {
        buffer[(x, area.y)].set_char(c).set_style(style);
        x += 1;
    }
    x
}

//! The small values that screens are made of, and how each renders.

use std::borrow::Cow;

use ratatui::layout::{Alignment, Position, Rect};
use ratatui::widgets::Sparkline;

use super::canvas::{Canvas, Pen};
use super::format::{Digits, fit};
use super::{StyleRole, Theme};
use crate::game::value_of;
use crate::model::name::{Name, width};

/// Keys and what they do, for a footer.
pub(crate) type Keys = &'static [(&'static str, &'static str)];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Part {
    pub area: Rect,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Content {
    Fill(StyleRole),
    /// An empty cell is `dotted` on a board with no gaps between its rows.
    Tile {
        exponent: u8,
        fresh: bool,
        dotted: bool,
    },
    Text {
        text: Cow<'static, str>,
        tone: StyleRole,
        align: Alignment,
    },
    /// With its thousands marked. It is drawn at every move, and so holds no string.
    Number(u64, StyleRole),
    Keys(Keys),
    Rank(RankLine),
    /// Bars of 0 to 100.
    Chart(Box<[u8]>, StyleRole),
}

/// A line of a leaderboard.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct RankLine {
    pub rank: u32,
    pub rank_width: u8,
    pub name: Name,
    pub score: u64,
    pub exponent: u8,
    /// Shown on wide lines only.
    pub moves: Option<u32>,
    pub live: bool,
    pub tone: StyleRole,
}

impl Part {
    pub fn is_text(&self) -> bool {
        !matches!(self.content, Content::Fill(_) | Content::Tile { .. })
    }

    /// Its pen and its exponent, if it is a tile that is only flat colour and digits.
    pub fn as_flat_tile(&self, look: Theme) -> Option<(Pen, u8)> {
        let Content::Tile { exponent, fresh, dotted: false } = self.content else { return None };
        let fits = value_of(exponent) < 10u64.saturating_pow(self.area.width.into());
        (look.is_rich() && fits).then(|| (look.tile(exponent, fresh).into(), exponent))
    }

    /// Sets every cell of its area, so that what lies beneath plays no part.
    pub fn render(&self, look: Theme, canvas: &mut Canvas) {
        let area = self.area;
        let pen = Pen::from(match self.content {
            Content::Tile { exponent, fresh, .. } => look.tile(exponent, fresh),
            Content::Fill(tone)
            | Content::Text { tone, .. }
            | Content::Number(_, tone)
            | Content::Chart(_, tone)
            | Content::Rank(RankLine { tone, .. }) => look.style(tone),
            Content::Keys(_) => look.style(StyleRole::Plain),
        });
        canvas.fill(area, pen);
        match &self.content {
            Content::Fill(_) => {}
            Content::Tile { exponent: 0, dotted, .. } if look.is_rich() && !dotted => {}
            Content::Tile { exponent, fresh, .. } => {
                tile(area, *exponent, *fresh && !look.is_rich(), pen, canvas)
            }
            Content::Text { text, align, .. } => {
                let spare = || area.width.saturating_sub(width(text) as u16);
                let indent = match align {
                    Alignment::Left => 0,
                    Alignment::Center => spare() / 2,
                    Alignment::Right => spare(),
                };
                canvas.write(area, area.x + indent, text, pen);
            }
            Content::Number(value, _) => drop(canvas.write(area, area.x, &Digits::grouped(*value), pen)),
            Content::Keys(keys) => footer(area, keys, look, canvas),
            Content::Rank(line) => line.render(area, look, pen, canvas),
            Content::Chart(bars, _) => {
                canvas.widget(
                    area,
                    Sparkline::default().max(100).data(bars.iter().map(|&bar| u64::from(bar))),
                    pen,
                );
            }
        }
    }
}

/// Where colour cannot mark the new tile, it is `bracketed`.
fn tile(area: Rect, exponent: u8, bracketed: bool, pen: Pen, canvas: &mut Canvas) {
    let digits = Digits::plain(value_of(exponent));
    let label = match exponent {
        0 => Cow::Borrowed("."),
        _ if bracketed && digits.len() + 2 <= area.width.into() => format!("[{}]", &*digits).into(),
        _ if digits.len() <= area.width.into() => Cow::Borrowed(&*digits),
        // Only rivals' miniatures, and large boards on the least terminal, are too narrow for digits.
        1..20 => format!("{}k", value_of(exponent) >> 10).into(),
        20..30 => format!("{}M", value_of(exponent) >> 20).into(),
        30.. => format!("{}G", value_of(exponent) >> 30).into(),
    };
    let Position { x, y } = label_position(area, &label);
    canvas.write(Rect { y, ..area }, x, &label, pen);
}

/// Where a tile's label starts.
pub(super) fn label_position(tile: Rect, label: &str) -> Position {
    Position::new(tile.x + tile.width.saturating_sub(label.len() as u16) / 2, tile.y + (tile.height - 1) / 2)
}

/// When not all fit, the last ones stay: they lead to the menu, to help and out.
fn footer(area: Rect, keys: Keys, look: Theme, canvas: &mut Canvas) {
    let needs = |keys: &[(&str, &str)], gap| -> usize {
        keys.iter().map(|(key, does)| width(key) + 1 + width(does) + gap).sum::<usize>() - gap
    };
    let mut shown = keys.to_vec();
    while shown.len() > 1 && needs(&shown, 2) > area.width.into() {
        shown.remove(shown.len().saturating_sub(4));
    }
    let gap = if needs(&shown, 3) > area.width.into() { 2 } else { 3 };
    let mut x = area.x;
    for (key, does) in shown {
        x = canvas.write(area, x, key, look.style(StyleRole::Strong).into()) + 1;
        x = canvas.write(area, x, does, look.style(StyleRole::Faint).into()) + gap;
    }
}

impl RankLine {
    fn render(&self, area: Rect, look: Theme, pen: Pen, canvas: &mut Canvas) {
        // On a plain line the name and the score stand out. Any other line is all of its own tone.
        let aside = |tone| if self.tone == StyleRole::Plain { look.style(tone).into() } else { pen };
        let (faint, tile) = (aside(StyleRole::Faint), Digits::plain(value_of(self.exponent)));
        let mut right = area.right();
        let mut column = |digits: Digits, cells: u16, pen| {
            canvas.write(area, right.saturating_sub(digits.len() as u16).max(area.x), &digits, pen);
            right = right.saturating_sub(cells.max(digits.len() as u16 + 1)).max(area.x);
        };
        match self.moves {
            Some(moves) => {
                column(Digits::grouped(moves.into()), 11, faint);
                column(tile, 10, faint);
            }
            None if area.width >= 30 => column(tile, 6, faint),
            None => {}
        }
        column(Digits::grouped(self.score), 8, pen);

        let rank = Digits::plain(self.rank.into());
        let x = canvas.write(
            area,
            area.x + u16::from(self.rank_width).saturating_sub(rank.len() as u16),
            &rank,
            faint,
        ) + 1;
        let (name, room) = (self.name.as_str(), usize::from(right.saturating_sub(x + 2)));
        let x = canvas.write(
            area,
            x,
            &if width(name) > room { fit(name, room).into() } else { Cow::Borrowed(name) },
            pen,
        );
        if self.live {
            canvas.write(area, x + 1, "●", aside(StyleRole::Good));
        }
    }
}

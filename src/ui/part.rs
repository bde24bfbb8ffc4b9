//! The small values that screens are made of, and how each renders.

use std::borrow::Cow;

use ratatui::buffer::Buffer;
use ratatui::layout::{Alignment, Rect};
use ratatui::style::{Modifier, Style};
use ratatui::widgets::{Sparkline, Widget};

use super::format::{fit, number};
use super::{Look, Tone};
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
    Fill(Tone),
    /// `ruled` draws a line along the bottom, for boards with no gaps between their rows.
    Tile {
        exponent: u8,
        fresh: bool,
        ruled: bool,
    },
    Text {
        text: Cow<'static, str>,
        tone: Tone,
        align: Alignment,
    },
    Keys(Keys),
    Rank(RankLine),
    /// Bars of 0 to 100.
    Chart(Box<[u8]>, Tone),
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
    pub tone: Tone,
}

impl Part {
    /// Whether it can be rendered into a buffer that holds only some of its area.
    pub fn can_be_clipped(&self) -> bool {
        matches!(self.content, Content::Fill(_) | Content::Tile { .. })
    }

    /// Sets every cell of its area, so that what lies beneath plays no part.
    pub fn render(&self, look: Look, buffer: &mut Buffer) {
        let area = self.area;
        match &self.content {
            Content::Fill(tone) => fill(area, look.style(*tone), buffer),
            Content::Tile { exponent, fresh, ruled } => tile(area, *exponent, *fresh, *ruled, look, buffer),
            Content::Text { text, tone, align } => {
                fill(area, look.style(*tone), buffer);
                let spare = area.width.saturating_sub(width(text) as u16);
                let indent = match align {
                    Alignment::Left => 0,
                    Alignment::Center => spare / 2,
                    Alignment::Right => spare,
                };
                write(area, area.x + indent, text, Style::new(), buffer);
            }
            Content::Keys(keys) => footer(area, keys, look, buffer),
            Content::Rank(line) => line.render(area, look, buffer),
            Content::Chart(bars, tone) => {
                fill(area, look.style(*tone), buffer);
                Sparkline::default()
                    .max(100)
                    .data(bars.iter().map(|&bar| u64::from(bar)))
                    .render(area, buffer);
            }
        }
    }
}

fn fill(area: Rect, style: Style, buffer: &mut Buffer) {
    for position in area.intersection(buffer.area).positions() {
        let cell = &mut buffer[position];
        cell.reset();
        cell.set_style(style);
    }
}

/// Writes from column `x` as far as the area reaches, and gives the next column.
fn write(area: Rect, x: u16, text: &str, style: Style, buffer: &mut Buffer) -> u16 {
    if x >= area.right() {
        return x;
    }
    buffer.set_stringn(x, area.y, text, (area.right() - x).into(), style).0
}

fn tile(area: Rect, exponent: u8, fresh: bool, ruled: bool, look: Look, buffer: &mut Buffer) {
    let style = look.tile(exponent, fresh);
    fill(area, style, buffer);
    if ruled && exponent > 0 {
        let bottom = Rect { y: area.bottom() - 1, height: 1, ..area };
        buffer.set_style(bottom, Style::new().add_modifier(Modifier::UNDERLINED));
    }
    let value = value_of(exponent);
    let label = match (exponent, look.is_rich()) {
        (0, true) => return,
        (0, false) => ".".to_owned(),
        (_, false) if fresh && value.ilog10() + 3 <= area.width.into() => format!("[{value}]"),
        _ if value.ilog10() < area.width.into() => value.to_string(),
        // Only the miniature boards of rivals are too narrow for their digits.
        (10.., _) => format!("{}k", value >> 10),
        (_, rich) => if rich { "" } else { "##" }.to_owned(),
    };
    let (x, y) =
        (area.x + area.width.saturating_sub(label.len() as u16).div_ceil(2), area.y + (area.height - 1) / 2);
    for (x, digit) in (x..area.right()).zip(label.chars()) {
        if let Some(cell) = buffer.cell_mut((x, y)) {
            cell.set_char(digit);
        }
    }
}

/// When not all fit, the last ones stay: they lead to the menu, to help and out.
fn footer(area: Rect, keys: Keys, look: Look, buffer: &mut Buffer) {
    fill(area, Style::new(), buffer);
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
        x = write(area, x, key, look.style(Tone::Strong), buffer) + 1;
        x = write(area, x, does, look.style(Tone::Faint), buffer) + gap;
    }
}

impl RankLine {
    fn render(&self, area: Rect, look: Look, buffer: &mut Buffer) {
        fill(area, look.style(self.tone), buffer);
        // On a plain line the name and the score stand out. Any other line is all of its own tone.
        let aside = |tone| if self.tone == Tone::Plain { look.style(tone) } else { Style::new() };
        let rank = format!("{:>1$} ", self.rank, self.rank_width.into());
        let (score, details) = match (area.width, self.moves) {
            (_, Some(moves)) => {
                let details = format!("{:>10}{:>11}  ", value_of(self.exponent), number(moves.into()));
                (format!("{:>12}", number(self.score)), details)
            }
            (32.., None) => {
                (format!("{:>7}", number(self.score)), format!(" {:>5}", value_of(self.exponent)))
            }
            _ => (format!("{:>7}", number(self.score)), String::new()),
        };
        let room = usize::from(area.width).saturating_sub(rank.len() + 3 + score.len() + details.len());
        let x = write(area, area.x, &rank, aside(Tone::Faint), buffer);
        let x = write(area, x, &fit(self.name.as_str(), room), Style::new(), buffer);
        let x = write(area, x, if self.live { " ● " } else { "   " }, aside(Tone::Good), buffer);
        let x = write(area, x, &score, Style::new(), buffer);
        write(area, x, &details, aside(Tone::Faint), buffer);
    }
}

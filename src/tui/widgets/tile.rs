//! How a tile looks.

use std::borrow::Cow;
use std::sync::LazyLock;

use ratatui::style::{Color, Style};

use crate::game::value_of;
use crate::term::{Font, SolidBox};
use crate::tui::layout::Grid;
use crate::tui::theme::{StyleRole, Theme};

/// The number on each tile, by its exponent, so that a frame allocates none.
static DIGITS: LazyLock<Vec<String>> = LazyLock::new(|| {
    (0..u64::BITS as u8)
        .map(|exponent| value_of(exponent).to_string())
        .collect()
});

pub(super) fn digits_of(exponent: u8) -> &'static str {
    DIGITS.get(usize::from(exponent)).map_or("", String::as_str)
}

/// The exponent of 512k. Block digits have no other unit.
const LARGEST_IN_THOUSANDS: u8 = 19;

/// A maker of the widgets for the tiles of one grid.
#[derive(Clone, Copy)]
pub(crate) struct TileStyler {
    theme: Theme,
    columns: usize,
    font: Font,
    half_rows_on: Option<Color>,
    /// Whether empty cells get a dot, on a board where colour does not tell them apart.
    dots_empty_cells: bool,
    empty_style: Style,
}

impl TileStyler {
    pub fn new(theme: Theme, grid: Grid) -> TileStyler {
        let board_colour = theme.style(StyleRole::Board).bg;
        TileStyler {
            theme,
            columns: grid.tile_size().width.into(),
            font: grid.font(),
            half_rows_on: board_colour.filter(|_| grid.has_half_rows()),
            dots_empty_cells: !theme.has_many_colours() || !grid.has_gaps_between_rows(),
            empty_style: match grid.has_gaps_between_rows() {
                true => theme.tile(0),
                false => theme.style(StyleRole::Board),
            },
        }
    }

    /// Makes a tile, or an empty cell for exponent 0.
    pub fn tile(self, exponent: u8) -> SolidBox {
        let mut tile = match exponent {
            0 if self.dots_empty_cells => SolidBox::labelled(self.empty_style, ".".into()),
            0 => SolidBox::blank(self.empty_style),
            _ => {
                let (label, font) = self.number(exponent);
                let tile = SolidBox::labelled(self.theme.tile(exponent), label);
                SolidBox { font, ..tile }
            }
        };
        tile.half_rows_on = self.half_rows_on;
        tile
    }

    /// Returns a tile's number and its font. One that is too long for the grid's font gets a
    /// smaller one, or else is shortened.
    fn number(self, exponent: u8) -> (Cow<'static, str>, Font) {
        let digits = digits_of(exponent);
        let fits = |font: Font| {
            let padding = if font == Font::Plain { 0 } else { 2 };
            usize::from(font.size_of(digits.len() as u16).width + padding) <= self.columns
        };
        match self.font {
            font if fits(font) => (digits.into(), font),
            Font::Large if fits(Font::Small) => (digits.into(), Font::Small),
            font if font == Font::Plain || exponent <= LARGEST_IN_THOUSANDS => {
                (shortened(exponent, self.columns).into(), font)
            }
            _ => (digits.into(), Font::Plain),
        }
    }
}

/// Shortens a tile's number to `64k` or `128k`, or in three columns to `.1M`.
fn shortened(exponent: u8, columns: usize) -> String {
    let unit = |power: u8| char::from(b" kMGTPE?"[usize::from(power)]);
    match (exponent / 10, value_of(exponent % 10).max(1)) {
        (power, count) if count < 100 || columns > 3 => format!("{count}{}", unit(power)),
        (power, count) => format!(".{}{}", count / 100, unit(power + 1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_numbers_are_shortened() {
        let labels = [10, 16, 17, 19, 20, 63].map(|exponent| shortened(exponent, 3));
        assert_eq!(labels, ["1k", "64k", ".1M", ".5M", "1M", "8E"]);
        assert_eq!(shortened(17, 4), "128k");
    }
}

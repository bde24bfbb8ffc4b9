//! How a tile looks.

use std::borrow::Cow;
use std::sync::LazyLock;

use ratatui::style::{Color, Style};

use crate::game::value_of;
use crate::term::{Font, SolidBox};
use crate::tui::layout::Grid;
use crate::tui::theme::{StyleRole, Theme};

/// The number on a tile, by its exponent. Every frame has a board of these, and so allocates none.
static DIGITS: LazyLock<Vec<String>> = LazyLock::new(|| {
    (0..u64::BITS as u8)
        .map(|exponent| value_of(exponent).to_string())
        .collect()
});

/// Makes the widgets for the tiles of one grid.
#[derive(Clone, Copy)]
pub(crate) struct TileStyler {
    theme: Theme,
    columns: usize,
    font: Font,
    half_rows_on: Option<Color>,
    /// For a board on which colour does not tell empty cells apart.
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

    /// A tile, or an empty cell for exponent 0.
    pub fn tile(self, exponent: u8) -> SolidBox {
        let (style, font) = match exponent {
            0 => (self.empty_style, Font::Plain),
            _ => (self.theme.tile(exponent), self.font),
        };
        SolidBox {
            style,
            label: self.label(exponent),
            font,
            is_marked: false,
            half_rows_on: self.half_rows_on,
        }
    }

    fn label(self, exponent: u8) -> Option<Cow<'static, str>> {
        match (exponent, DIGITS.get(usize::from(exponent))?) {
            (0, _) => self.dots_empty_cells.then_some(".".into()),
            (_, digits) if digits.len() <= self.columns => Some(digits.as_str().into()),
            _ => Some(shortened(exponent, self.columns).into()),
        }
    }
}

/// `64k`, `128k`, or in three columns `.1M`.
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

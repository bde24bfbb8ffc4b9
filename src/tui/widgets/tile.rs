//! How a tile looks.

use std::borrow::Cow;
use std::sync::LazyLock;

use crate::game::value_of;
use crate::term::SolidBox;
use crate::tui::theme::Theme;

/// The number on a tile, by its exponent. Every frame has a board of these, and so allocates none.
static DIGITS: LazyLock<Vec<String>> = LazyLock::new(|| {
    (0..u64::BITS as u8)
        .map(|exponent| value_of(exponent).to_string())
        .collect()
});

/// Makes the widgets for tiles of one width.
#[derive(Clone, Copy)]
pub(crate) struct TileStyler {
    theme: Theme,
    columns: usize,
    dots_empty_cells: bool,
}

impl TileStyler {
    pub fn new(theme: Theme, columns: u16) -> TileStyler {
        TileStyler {
            theme,
            columns: columns.into(),
            dots_empty_cells: !theme.has_many_colours(),
        }
    }

    /// For a board on which empty cells would run into each other.
    pub fn with_dots(self) -> TileStyler {
        TileStyler {
            dots_empty_cells: true,
            ..self
        }
    }

    /// A tile, or an empty cell for exponent 0.
    pub fn tile(self, exponent: u8) -> SolidBox {
        SolidBox {
            style: self.theme.tile(exponent),
            label: self.label(exponent),
        }
    }

    /// The tile that has just appeared. Where colour cannot mark it, brackets do.
    pub fn new_tile(self, exponent: u8) -> SolidBox {
        let mut label = self.label(exponent);
        if let Some(text) = &mut label
            && !self.theme.has_many_colours()
            && text.len() + 2 <= self.columns
        {
            *text = format!("[{text}]").into();
        }
        SolidBox {
            style: self.theme.new_tile(exponent),
            label,
        }
    }

    fn label(self, exponent: u8) -> Option<Cow<'static, str>> {
        let digits = DIGITS
            .get(usize::from(exponent))
            .filter(|digits| digits.len() <= self.columns);
        Some(match (exponent, digits) {
            (0, _) if self.dots_empty_cells => ".".into(),
            (0, _) => return None,
            (_, Some(digits)) => digits.as_str().into(),
            (1..20, None) => format!("{}k", value_of(exponent) >> 10).into(),
            (20..30, None) => format!("{}M", value_of(exponent) >> 20).into(),
            (30.., None) => format!("{}G", value_of(exponent) >> 30).into(),
        })
    }
}

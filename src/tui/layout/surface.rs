//! What a terminal offers a board: its size, and the ways of drawing that work on it.

use ratatui::layout::Size;

use crate::term::{Font, Symbols};
use crate::tui::appearance::Appearance;

/// A terminal that is no larger has plain digits.
const LARGEST_WITH_PLAIN_DIGITS: Size = Size::new(100, 30);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Surface {
    pub size: Size,
    /// How many of its rows go to the site's own lines.
    pub banner_rows: u16,
    /// The block digits that it can show, largest first.
    pub fonts: &'static [Font],
    /// Whether a tile can end halfway through a row. That needs a character of certain width.
    pub has_half_rows: bool,
}

impl Surface {
    pub fn new(size: Size, appearance: Appearance) -> Surface {
        let is_small = size.width <= LARGEST_WITH_PLAIN_DIGITS.width
            && size.height <= LARGEST_WITH_PLAIN_DIGITS.height;
        let fonts: &[Font] = match appearance.symbols {
            _ if is_small => &[],
            Symbols::Narrow | Symbols::Unmeasured => &[Font::Large, Font::Small],
            Symbols::Wide | Symbols::Ascii => &[Font::Tall],
        };
        Surface {
            size,
            banner_rows: 0,
            fonts,
            has_half_rows: appearance.symbols == Symbols::Narrow && appearance.theme.has_colours(),
        }
    }

    pub fn smallest_block_font(self) -> Option<Font> {
        self.fonts.last().copied()
    }
}

//! The size of a terminal, from what its client claims.

use ratatui::layout::Size;

pub(crate) const DEFAULT_SIZE: Size = Size::new(80, 24);
/// A larger terminal is used only this far.
const MAX_SIZE: Size = Size::new(500, 200);

/// The size to draw at. A side of 0 means that the client does not know.
pub(crate) fn usable_size(columns: u32, rows: u32) -> Size {
    let side = |claimed: u32, default: u16, max: u16| match claimed {
        0 => default,
        _ => claimed.min(max.into()) as u16,
    };
    Size::new(
        side(columns, DEFAULT_SIZE.width, MAX_SIZE.width),
        side(rows, DEFAULT_SIZE.height, MAX_SIZE.height),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_that_is_unknown_or_huge_is_replaced() {
        assert_eq!(usable_size(0, 0), DEFAULT_SIZE);
        assert_eq!(usable_size(1, 0), Size::new(1, 24));
        assert_eq!(usable_size(132, 43), Size::new(132, 43));
        assert_eq!(usable_size(u32::MAX, 65_536), MAX_SIZE);
    }
}

//! A countdown in block digits, to be read from the back of a hall.

use ratatui::layout::{Rect, Size};

use crate::model::time::Millis;
use crate::term::SolidBox;
use crate::text::format::countdown;
use crate::tui::frame::Frame;
use crate::tui::layout::split_at;

pub(super) const SIZE: Size = Size::new(32, 7);
const GAP: u16 = 2;
/// The clock has the colours of the tile 2048.
const TILE_EXPONENT: u8 = 11;

/// Draws the minutes and the seconds as two tiles, at the top right of an area.
pub(super) fn view(frame: &mut Frame, area: Rect, time_left: Millis) {
    let (_, mut rest) = split_at(area, area.width.saturating_sub(SIZE.width));
    rest.height = rest.height.min(SIZE.height);
    let font = frame.info().surface.fonts.first().copied();
    for figure in countdown(time_left).split(':') {
        let mut tile =
            SolidBox::labelled(frame.theme().tile(TILE_EXPONENT), figure.to_owned().into());
        tile.font = font.unwrap_or_default();
        let (place, after) = split_at(rest, (SIZE.width - GAP) / 2);
        frame.add(tile, place);
        rest = split_at(after, GAP).1;
    }
}

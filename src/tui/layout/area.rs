//! Simple cuts of an area, cheap enough for each frame. A part that does not fit is empty.

use ratatui::layout::Rect;

/// One row, counted from 0.
pub(crate) fn row(area: Rect, index: u16) -> Rect {
    top(below(area, index), 1)
}

pub(crate) fn top(area: Rect, rows: u16) -> Rect {
    Rect {
        height: rows.min(area.height),
        ..area
    }
}

/// What is left below the first `rows`.
pub(crate) fn below(area: Rect, rows: u16) -> Rect {
    Rect {
        y: area.y.saturating_add(rows),
        height: area.height.saturating_sub(rows),
        ..area
    }
}

/// The first `columns`, and the rest.
pub(crate) fn split_at(area: Rect, columns: u16) -> (Rect, Rect) {
    let width = columns.min(area.width);
    (
        Rect { width, ..area },
        Rect {
            x: area.x + width,
            width: area.width - width,
            ..area
        },
    )
}

/// A box of this size in the middle, or as much of it as fits. A spare cell goes right and below.
pub(crate) fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let width = width.min(area.width);
    let height = height.min(area.height);
    Rect::new(
        area.x + (area.width - width) / 2,
        area.y + (area.height - height) / 2,
        width,
        height,
    )
}

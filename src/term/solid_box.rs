//! A rectangle of one colour with a short label: a tile, or the board behind the tiles.

use std::borrow::Cow;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::Widget;

/// Most of each frame is these. Unlike text, one can be partly covered or rendered in part.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SolidBox {
    pub style: Style,
    /// ASCII, shown in the middle.
    pub label: Option<Cow<'static, str>>,
}

impl SolidBox {
    pub fn blank(style: Style) -> SolidBox {
        SolidBox { style, label: None }
    }
}

impl Widget for &SolidBox {
    /// Sets the cells directly, which is much faster than having ratatui split text into graphemes.
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let visible = area.intersection(buffer.area);
        if visible.is_empty() {
            return;
        }
        let mut blank = Cell::EMPTY;
        blank.set_style(self.style);
        for y in visible.top()..visible.bottom() {
            let start = buffer.index_of(visible.x, y);
            buffer.content[start..][..visible.width.into()].fill(blank.clone());
        }

        let Some(label) = &self.label else {
            return;
        };
        let indent = area.width.saturating_sub(label.len() as u16) / 2;
        let y = area.y + (area.height - 1) / 2;
        for (x, c) in (area.x + indent..area.right()).zip(label.chars()) {
            if let Some(cell) = buffer.cell_mut((x, y)) {
                cell.set_char(c);
            }
        }
    }
}

//! The pieces that a screen is made of, and what they paint on.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::Widget;

use super::solid_box::SolidBox;
use crate::model::time::Timestamp;

/// What a [`Part`] draws on. Each call hides whatever was in its area.
///
/// All is drawn by ratatui widgets. A painter may take a shorter way to the same cells for boxes and text.
pub(crate) trait Painter {
    fn widget(&mut self, area: Rect, render: &dyn Fn(Rect, &mut Buffer));

    fn solid(&mut self, area: Rect, solid: &SolidBox) {
        self.widget(area, &|area, buffer| solid.render(area, buffer));
    }

    /// Draws text on the first row of an area, and blanks the rest of that row.
    fn text(&mut self, area: Rect, style: Style, text: &str) {
        let span = Span::styled(text, style);
        self.widget(first_row(area), &|area, buffer| {
            (&span).render(area, buffer)
        });
    }
}

pub(super) fn first_row(area: Rect) -> Rect {
    Rect {
        height: area.height.min(1),
        ..area
    }
}

/// A piece of a screen, such as a board. It owns all that decides how it looks, so it is painted only when
/// it differs from the last frame's.
pub(crate) trait Part: PartialEq + Send + 'static {
    /// Whether each of the part's rows is a line of text, for [`super::View::remove_lines_in`].
    const IS_LINES: bool = false;

    fn paint(&self, area: Rect, painter: &mut dyn Painter);

    /// Lists the pieces that differ from those of `old`, which is quicker than painting both parts whole.
    /// Returns false, and lists nothing, if more than such pieces has changed.
    fn list_changes(&self, _old: &Self, _area: Rect, _changes: &mut dyn Changes) -> bool {
        false
    }

    /// Returns when an animated part will next look different.
    fn next_frame(&self) -> Option<Timestamp> {
        None
    }

    /// Moves an animated part on to this time, so that its frames need no new view.
    fn advance(&mut self, _now: Timestamp) {}
}

pub(crate) type Paint<'a> = dyn Fn(&mut dyn Painter) + 'a;

/// What a [`Part`] lists its changes to. No two of the areas may overlap, and nothing else of the part may
/// show in them.
pub(crate) trait Changes {
    fn repaint(&mut self, area: Rect, old: &Paint, new: &Paint);

    /// Draws every cell of a box, whatever was there.
    fn replace_all(&mut self, area: Rect, solid: &SolidBox);
}

impl dyn Changes + '_ {
    /// Lists a piece that is itself a part, if it has changed.
    pub fn piece<P: Part>(&mut self, area: Rect, old: &P, new: &P) {
        if old != new && !new.list_changes(old, area, self) {
            self.repaint(area, &|painter| old.paint(area, painter), &|painter| {
                new.paint(area, painter)
            });
        }
    }
}

/// Makes a part of any ratatui widget that owns its data, such as a `Line` or a `Table`.
#[derive(PartialEq)]
pub(crate) struct WidgetPart<W>(pub W);

impl<W> Part for WidgetPart<W>
where
    W: PartialEq + Send + 'static,
    for<'a> &'a W: Widget,
{
    fn paint(&self, area: Rect, painter: &mut dyn Painter) {
        painter.widget(area, &|area, buffer| (&self.0).render(area, buffer));
    }
}

impl Part for SolidBox {
    fn paint(&self, area: Rect, painter: &mut dyn Painter) {
        painter.solid(area, self);
    }

    fn list_changes(&self, old: &SolidBox, area: Rect, changes: &mut dyn Changes) -> bool {
        let is_recoloured = self.style.bg != old.style.bg;
        if is_recoloured {
            changes.replace_all(area, self);
        }
        is_recoloured
    }
}

impl Part for Span<'static> {
    fn paint(&self, area: Rect, painter: &mut dyn Painter) {
        painter.text(area, self.style, &self.content);
    }
}

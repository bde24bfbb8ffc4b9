//! What one frame shows, as a list of widgets.

use std::any::Any;
use std::cell::Cell;

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::text::Span;
use ratatui::widgets::{Clear, Widget};

use super::solid_box::SolidBox;

/// This many widgets are enough for a board and its panel.
const USUAL_LENGTH: usize = 48;

/// Any ratatui widget that owns its data and can be compared, such as a `Line` or a `Table`.
pub(crate) trait ComparableWidget: Any + Send {
    fn render(&self, area: Rect, buffer: &mut Buffer);

    fn equals(&self, other: &dyn Any) -> bool;
}

impl<W> ComparableWidget for W
where
    W: Any + Send + PartialEq,
    for<'a> &'a W: Widget,
{
    fn render(&self, area: Rect, buffer: &mut Buffer) {
        Widget::render(self, area, buffer);
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// A widget in a view. The two most common kinds are kept without an allocation.
enum ViewWidget {
    Solid(SolidBox),
    Span(Span<'static>),
    Other(Box<dyn ComparableWidget>),
}

/// A widget and its area.
pub(super) struct PlacedWidget {
    pub area: Rect,
    widget: ViewWidget,
    /// This is set once `damage` has found that the widget can be drawn by itself, so that it need
    /// not look again.
    pub stands_alone: Cell<bool>,
}

impl PlacedWidget {
    pub fn as_solid(&self) -> Option<&SolidBox> {
        match &self.widget {
            ViewWidget::Solid(solid) => Some(solid),
            _ => None,
        }
    }

    pub fn has_same_widget(&self, other: &PlacedWidget) -> bool {
        match (&self.widget, &other.widget) {
            (ViewWidget::Solid(own), ViewWidget::Solid(other)) => own == other,
            (ViewWidget::Span(own), ViewWidget::Span(other)) => own == other,
            (ViewWidget::Other(own), ViewWidget::Other(other)) => own.equals(other.as_ref()),
            _ => false,
        }
    }

    /// Sets every cell of the widget's area. Unless the widget is solid, the buffer must hold all
    /// of that area.
    pub fn render(&self, buffer: &mut Buffer) {
        match &self.widget {
            ViewWidget::Solid(solid) => Widget::render(solid, self.area, buffer),
            ViewWidget::Span(span) => {
                clear(self.area, buffer);
                Widget::render(span, self.area, buffer);
            }
            ViewWidget::Other(widget) => {
                clear(self.area, buffer);
                widget.as_ref().render(self.area, buffer);
            }
        }
    }
}

fn clear(area: Rect, buffer: &mut Buffer) {
    // `Clear` finds each cell by its position, which is several times slower.
    if area == buffer.area {
        buffer.reset();
    } else {
        Clear.render(area, buffer);
    }
}

/// Widgets and their areas. Each hides whatever was added to its area before it.
pub(crate) struct View {
    area: Rect,
    widgets: Vec<PlacedWidget>,
}

impl View {
    pub fn new(size: Size) -> View {
        View {
            area: Rect::new(0, 0, size.width, size.height),
            widgets: Vec::with_capacity(USUAL_LENGTH),
        }
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    pub fn add(&mut self, widget: impl ComparableWidget, area: Rect) {
        self.place(ViewWidget::Other(Box::new(widget)), area);
    }

    /// Adds a solid box, which is cheaper to keep, to compare and to render than other widgets.
    pub fn add_solid(&mut self, solid: SolidBox, area: Rect) {
        self.place(ViewWidget::Solid(solid), area);
    }

    /// Adds a span, which is cheaper to keep and to compare than other widgets.
    pub fn add_span(&mut self, span: Span<'static>, area: Rect) {
        self.place(ViewWidget::Span(span), area);
    }

    /// Removes the single lines of text that reach into an area, so that no scraps of them show
    /// beside whatever is put there next.
    pub fn remove_lines_in(&mut self, area: Rect) {
        self.widgets.retain(|placed| {
            let is_line = placed.area.height == 1 && placed.as_solid().is_none();
            !(is_line && placed.area.intersects(area))
        });
    }

    pub(super) fn widgets(&self) -> &[PlacedWidget] {
        &self.widgets
    }

    fn place(&mut self, widget: ViewWidget, area: Rect) {
        let area = area.intersection(self.area);
        if !area.is_empty() {
            self.widgets.push(PlacedWidget {
                area,
                widget,
                stands_alone: Cell::new(false),
            });
        }
    }
}

/// Renders the whole view. It is for tests, whose buffer must be as large as the view.
#[cfg(test)]
impl View {
    pub fn to_buffer(&self) -> Buffer {
        let mut buffer = Buffer::empty(self.area);
        for placed in &self.widgets {
            placed.render(&mut buffer);
        }
        buffer
    }
}

//! What one frame shows, as a short list of values that can be compared with the last frame's.

use std::any::Any;

use ratatui::layout::{Rect, Size};
use ratatui::style::Style;

use super::part::{Changes, Painter, Part};
use super::solid_box::SolidBox;
use crate::model::time::Timestamp;

/// This many parts are enough for a board and its panel.
const USUAL_LENGTH: usize = 10;

/// A [`Part`] of any type.
trait AnyPart: Any + Send {
    fn paint(&self, area: Rect, painter: &mut dyn Painter);

    fn list_changes(&self, old: &dyn Any, area: Rect, changes: &mut dyn Changes) -> bool;

    fn equals(&self, other: &dyn Any) -> bool;

    /// Advances the part, and returns the time of its next frame.
    fn advance(&mut self, now: Timestamp) -> Option<Timestamp>;
}

impl<P: Part> AnyPart for P {
    fn paint(&self, area: Rect, painter: &mut dyn Painter) {
        Part::paint(self, area, painter);
    }

    fn list_changes(&self, old: &dyn Any, area: Rect, changes: &mut dyn Changes) -> bool {
        old.downcast_ref()
            .is_some_and(|old| Part::list_changes(self, old, area, changes))
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn advance(&mut self, now: Timestamp) -> Option<Timestamp> {
        Part::advance(self, now);
        self.next_frame()
    }
}

/// A part and its area.
pub(super) struct PlacedPart {
    pub area: Rect,
    is_lines: bool,
    /// When the part will next look different, if it is animated.
    pub next_frame: Option<Timestamp>,
    part: Box<dyn AnyPart>,
}

impl PlacedPart {
    pub fn has_same_part(&self, other: &PlacedPart) -> bool {
        self.part.equals(other.part.as_ref())
    }

    pub fn paint(&self, painter: &mut dyn Painter) {
        self.part.paint(self.area, painter);
    }

    pub fn list_changes(&self, old: &PlacedPart, changes: &mut dyn Changes) -> bool {
        self.part
            .list_changes(old.part.as_ref(), self.area, changes)
    }
}

/// Parts and their areas. Each hides whatever was added to its area before it.
pub(crate) struct View {
    area: Rect,
    parts: Vec<PlacedPart>,
}

impl View {
    pub fn new(size: Size) -> View {
        View {
            area: Rect::new(0, 0, size.width, size.height),
            parts: Vec::with_capacity(USUAL_LENGTH),
        }
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    pub fn add<P: Part>(&mut self, part: P, area: Rect) {
        let area = area.intersection(self.area);
        if !area.is_empty() {
            self.parts.push(PlacedPart {
                area,
                is_lines: P::IS_LINES,
                next_frame: part.next_frame(),
                part: Box::new(part),
            });
        }
    }

    /// Removes the lines of text that reach into an area, so that no scraps of them show beside
    /// whatever is put there next.
    pub fn remove_lines_in(&mut self, area: Rect) {
        self.parts
            .retain(|placed| placed.area.height > 1 || !placed.area.intersects(area));
        let rows_of = |placed: &PlacedPart| {
            let shared = placed.area.intersection(area);
            (placed.is_lines && !shared.is_empty()).then_some(Rect {
                y: shared.y,
                height: shared.height,
                ..placed.area
            })
        };
        for rows in Vec::from_iter(self.parts.iter().filter_map(rows_of)) {
            self.add(SolidBox::blank(Style::new()), rows);
        }
    }

    pub(super) fn parts(&self) -> &[PlacedPart] {
        &self.parts
    }

    /// Moves the animated parts on to this time.
    pub(super) fn advance(&mut self, now: Timestamp) {
        for placed in self.parts.iter_mut().filter(|it| it.next_frame.is_some()) {
            placed.next_frame = placed.part.advance(now);
        }
    }
}

#[cfg(test)]
mod full_way {
    use ratatui::buffer::Buffer;

    use super::*;

    /// A part, or its painter, whose boxes and text are all rendered by their ratatui widgets.
    struct FullWay<T>(T);

    impl PartialEq for FullWay<PlacedPart> {
        fn eq(&self, _: &Self) -> bool {
            false
        }
    }

    impl Part for FullWay<PlacedPart> {
        fn paint(&self, _: Rect, painter: &mut dyn Painter) {
            self.0.paint(&mut FullWay(painter));
        }
    }

    impl Painter for FullWay<&mut dyn Painter> {
        fn widget(&mut self, area: Rect, render: &dyn Fn(Rect, &mut Buffer)) {
            self.0.widget(area, render);
        }
    }

    impl View {
        pub fn without_short_ways(self) -> View {
            let mut view = View::new(self.area.as_size());
            for placed in self.parts {
                let area = placed.area;
                view.add(FullWay(placed), area);
            }
            view
        }
    }
}

//! Works out the cells that differ between old parts and new ones, and gives them to the encoder.

use foldhash::HashMap;
use ratatui::layout::{Position, Rect, Size};

use super::canvas::{Canvas, CellMaker};
use super::cells::Cell;
use super::encoder::{Encoder, Encoding, Runs};
use super::part::{Changes, Paint};
use super::solid_box::SolidBox;
use super::view::{PlacedPart, View};
use crate::model::time::Timestamp;

/// The changes of one frame. One of these serves many terminals in turn.
#[derive(Default)]
pub(super) struct FrameChanges {
    maker: CellMaker,
    before: Canvas,
    after: Canvas,
    encoder: Encoder,
    /// The runs that draw each box whole. They are dropped with the maker's cells.
    boxes: HashMap<(SolidBox, Size, Encoding), Runs>,
    /// The area of the part whose pieces are being listed.
    bounds: Rect,
}

impl FrameChanges {
    pub fn begin(&mut self, encoding: Encoding) {
        if self.maker.is_full() {
            *self = FrameChanges::default();
        }
        self.encoder.begin_frame(encoding);
    }

    /// Adds the changes in a region. Each part must lie wholly inside it, or wholly outside.
    pub fn add_region(&mut self, region: Rect, old: &[PlacedPart], new: &[PlacedPart]) {
        self.bounds = region;
        let pair = only_part_in(old, region).zip(only_part_in(new, region));
        if !pair.is_some_and(|(old, new)| new.list_changes(old, self)) {
            self.maker.paint_parts(old, region, &mut self.before);
            self.maker.paint_parts(new, region, &mut self.after);
            self.add_canvases(region.as_position());
        }
    }

    /// Advances a view, and adds the changes in the region that holds its animation.
    pub fn add_animation(&mut self, region: Rect, view: &mut View, now: Timestamp) {
        self.maker
            .paint_parts(view.parts(), region, &mut self.before);
        view.advance(now);
        self.maker
            .paint_parts(view.parts(), region, &mut self.after);
        self.add_canvases(region.as_position());
    }

    pub fn finish(&mut self, clears: bool) -> Vec<u8> {
        self.encoder.finish(clears, self.maker.table())
    }

    fn add_canvases(&mut self, origin: Position) {
        let rows = self.before.rows().zip(self.after.rows());
        for (y, (old, new)) in (origin.y..).zip(rows) {
            self.encoder
                .add_row(Position::new(origin.x, y), old, new, self.maker.table());
        }
    }
}

impl Changes for FrameChanges {
    fn repaint(&mut self, area: Rect, old: &Paint, new: &Paint) {
        let area = area.intersection(self.bounds);
        self.maker.paint(old, area, &mut self.before);
        self.maker.paint(new, area, &mut self.after);
        self.add_canvases(area.as_position());
    }

    /// Adds the box's runs, which are worked out only the first time.
    fn replace_all(&mut self, area: Rect, solid: &SolidBox) {
        let area = area.intersection(self.bounds);
        let key = (solid.clone(), area.as_size(), self.encoder.encoding());
        if let Some(runs) = self.boxes.get(&key) {
            return self.encoder.add_runs(runs, area.as_position());
        }
        let mut alone = Encoder::default();
        alone.begin_frame(key.2);
        self.maker
            .paint(&|painter| painter.solid(area, solid), area, &mut self.after);
        for (y, row) in (0..).zip(self.after.rows()) {
            let mut unknown = vec![Cell::UNKNOWN; row.len()];
            alone.add_row(Position::new(0, y), &mut unknown, row, self.maker.table());
        }
        let runs = self.boxes.entry(key).or_insert(alone.into_runs());
        self.encoder.add_runs(runs, area.as_position());
    }
}

/// Returns the part that fills a region, if no other part is in it.
fn only_part_in(parts: &[PlacedPart], region: Rect) -> Option<&PlacedPart> {
    let mut inside = parts.iter().filter(|part| part.area.intersects(region));
    inside
        .next()
        .filter(|part| part.area == region && inside.next().is_none())
}

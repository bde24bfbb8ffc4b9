//! From two scenes to the bytes that turn one into the other.

use std::cell::RefCell;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::ansi::Changes;
use super::part::Part;
use super::{Look, Scene};

/// Buffers belong to the thread, not to a terminal, and stay warm in its cache.
#[derive(Default)]
struct Workbench {
    before: Buffer,
    after: Buffer,
    changes: Changes,
}

thread_local! {
    static WORKBENCH: RefCell<Workbench> = RefCell::default();
}

/// Knows what one terminal shows. Every byte that it gives must reach that terminal.
#[derive(Default)]
pub(crate) struct Painter {
    parts: Vec<Part>,
    /// `None` when the terminal's content is unknown.
    shown: Option<(Rect, Look)>,
}

impl Painter {
    /// Makes the next frame a whole one.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    pub fn paint(&mut self, scene: Scene, look: Look, out: &mut Vec<u8>) {
        if self.shown.replace((scene.area, look)) != Some((scene.area, look)) {
            out.extend(b"\x1b[m\x1b[2J");
            self.parts.clear();
        }
        WORKBENCH.with_borrow_mut(|Workbench { before, after, changes }| {
            for region in damage(&self.parts, &scene.parts) {
                render(&self.parts, region, look, before);
                render(&scene.parts, region, look, after);
                changes.compare(before, after, look.ascii);
            }
            changes.encode(out);
        });
        self.parts = scene.parts;
    }
}

/// Regions that hold every difference between two lists of parts. No two overlap, and each holds
/// the whole of any text that it touches.
fn damage(old: &[Part], new: &[Part]) -> Vec<Rect> {
    let mut regions = Vec::new();
    // Unchanged parts are matched in order, since order decides which covers which.
    let mut rest = old;
    for part in new {
        match rest.iter().position(|earlier| earlier.area == part.area && earlier.content == part.content) {
            Some(found) => {
                rest[..found].iter().for_each(|gone| include(&mut regions, gone.area));
                rest = &rest[found + 1..];
            }
            None => include(&mut regions, part.area),
        }
    }
    rest.iter().for_each(|gone| include(&mut regions, gone.area));

    let is_cut = |part: &&Part, regions: &[Rect]| {
        !part.can_be_clipped()
            && regions.iter().any(|&region| region.intersects(part.area) && region.union(part.area) != region)
    };
    while let Some(part) = old.iter().chain(new).find(|part| is_cut(part, &regions)) {
        include(&mut regions, part.area);
    }
    regions
}

fn include(regions: &mut Vec<Rect>, mut area: Rect) {
    while let Some(touched) = regions.iter().position(|region| region.intersects(area)) {
        area = area.union(regions.swap_remove(touched));
    }
    regions.push(area);
}

fn render(parts: &[Part], region: Rect, look: Look, buffer: &mut Buffer) {
    buffer.resize(region);
    // Nothing beneath a part that covers the whole region can show.
    let floor = parts.iter().rposition(|part| part.area.union(region) == part.area);
    if floor.is_none() {
        buffer.reset();
    }
    for part in parts[floor.unwrap_or(0)..].iter().filter(|part| part.area.intersects(region)) {
        part.render(look, buffer);
    }
}

//! From two scenes to the bytes that turn one into the other.

use std::cell::RefCell;

use ratatui::layout::Rect;

use super::ansi::Changes;
use super::canvas::Canvas;
use super::part::Part;
use super::{Look, Scene};

/// Canvases belong to the thread, not to a terminal, and stay warm in its cache.
#[derive(Default)]
struct Workbench {
    before: Canvas,
    after: Canvas,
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

    /// Whether the next frame in this look would be a whole one.
    pub fn would_repaint(&self, look: Look) -> bool {
        self.shown.is_some_and(|(_, shown)| shown != look)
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

/// Regions that hold every difference between two lists of parts. No two overlap.
fn damage(old: &[Part], new: &[Part]) -> Vec<Rect> {
    let mut regions = Vec::with_capacity(16);
    // Parts are paired by their areas and in order, since order decides which covers which.
    let mut rest = old;
    for part in new {
        let Some(found) = rest.iter().position(|earlier| earlier.area == part.area) else {
            include(&mut regions, part.area);
            continue;
        };
        rest[..found].iter().for_each(|gone| include(&mut regions, gone.area));
        if rest[found].content != part.content {
            include(&mut regions, part.area);
        }
        rest = &rest[found + 1..];
    }
    rest.iter().for_each(|gone| include(&mut regions, gone.area));
    regions
}

/// As `Rect::intersects`, without its branches: this runs a thousand times a frame.
fn overlap(a: Rect, b: Rect) -> bool {
    (a.x < b.x + b.width) & (b.x < a.x + a.width) & (a.y < b.y + b.height) & (b.y < a.y + a.height)
}

fn include(regions: &mut Vec<Rect>, mut area: Rect) {
    while let Some(touched) = regions.iter().position(|region| overlap(*region, area)) {
        area = area.union(regions.swap_remove(touched));
    }
    regions.push(area);
}

fn render(parts: &[Part], region: Rect, look: Look, canvas: &mut Canvas) {
    canvas.clear(region);
    // Mostly a region is one part's area, and nothing beneath that part can show.
    let floor = parts.iter().position(|part| part.area == region).unwrap_or(0);
    for part in parts[floor..].iter().filter(|part| overlap(part.area, region)) {
        part.render(look, canvas);
    }
}

//! From two scenes to the bytes that turn one into the other.

use std::cell::RefCell;

use ratatui::layout::Rect;

use super::ansi::Changes;
use super::canvas::{Canvas, Pen};
use super::format::Digits;
use super::part::{Part, label_position};
use super::{Scene, Theme};
use crate::game::value_of;

/// Canvases belong to the thread, not to a terminal, and stay warm in its cache.
#[derive(Default)]
struct Scratch {
    before: Canvas,
    after: Canvas,
    changes: Changes,
}

thread_local! {
    static WORKBENCH: RefCell<Scratch> = RefCell::default();
}

/// Knows what one terminal shows. Every byte that it gives must reach that terminal.
#[derive(Default)]
pub(crate) struct Painter {
    parts: Vec<Part>,
    /// `None` when the terminal's content is unknown.
    shown: Option<(Rect, Theme)>,
}

impl Painter {
    /// Makes the next frame a whole one.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    /// Whether the next frame in this look would be a whole one.
    pub fn would_repaint(&self, look: Theme) -> bool {
        self.shown.is_some_and(|(_, shown)| shown != look)
    }

    pub fn paint(&mut self, scene: Scene, look: Theme, out: &mut Vec<u8>) {
        if self.shown.replace((scene.area, look)) != Some((scene.area, look)) {
            out.extend(b"\x1b[m\x1b[2J");
            self.parts.clear();
        }
        WORKBENCH.with_borrow_mut(|Scratch { before, after, changes }| {
            for region in damage(&self.parts, &scene.parts) {
                let (old, new) = (showing(&self.parts, region), showing(&scene.parts, region));
                if let Some((pen, exponent)) = recoloured_tile(old, new, region, look) {
                    let digits = Digits::plain(value_of(exponent));
                    let label = if exponent == 0 { "" } else { &digits };
                    changes.fill(region, pen, label, label_position(region, label));
                } else {
                    render(old, region, look, before);
                    render(new, region, look, after);
                    changes.compare(before, after, look.ascii);
                }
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

/// The parts that may show in a region. Mostly that is one part, whose area the region is.
fn showing(parts: &[Part], region: Rect) -> &[Part] {
    let Some(top) = parts.iter().rposition(|part| overlap(part.area, region)) else { return &[] };
    &parts[parts[..=top].iter().rposition(|part| part.area == region).unwrap_or(0)..=top]
}

/// Most of a move is tiles that change colour. All their cells differ, so there is nothing to compare.
fn recoloured_tile(old: &[Part], new: &[Part], region: Rect, look: Theme) -> Option<(Pen, u8)> {
    let tile = |parts: &[Part]| parts.last().filter(|top| top.area == region)?.as_flat_tile(look);
    let (old_pen, _) = tile(old)?;
    tile(new).filter(|(pen, _)| pen.bg != old_pen.bg)
}

fn render(parts: &[Part], region: Rect, look: Theme, canvas: &mut Canvas) {
    canvas.clear(region);
    for part in parts.iter().filter(|part| overlap(part.area, region)) {
        part.render(look, canvas);
    }
}

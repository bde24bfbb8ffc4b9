//! Finds the regions of the screen in which two views differ.

use ratatui::layout::Rect;

use super::view::PlacedPart;

/// Finds regions that hold every difference between two lists of parts.
///
/// No two regions overlap, and each part lies wholly inside one region or outside all of them.
pub(super) fn changed_regions(old: &[PlacedPart], new: &[PlacedPart]) -> Vec<Rect> {
    let mut regions = Vec::new();
    let mut add = |area| add_region(&mut regions, area, new);
    // Parts are paired by their areas and in order, since order decides which hides which.
    let mut unpaired = old;
    for part in new {
        let Some(index) = unpaired.iter().position(|old| old.area == part.area) else {
            add(part.area);
            continue;
        };
        for removed in &unpaired[..index] {
            add(removed.area);
        }
        if !unpaired[index].has_same_part(part) {
            add(part.area);
        }
        unpaired = &unpaired[index + 1..];
    }
    for removed in unpaired {
        add(removed.area);
    }
    regions
}

/// Adds an area, which grows to hold the regions and the parts that it overlaps.
fn add_region(regions: &mut Vec<Rect>, mut area: Rect, parts: &[PlacedPart]) {
    loop {
        let is_cut =
            |part: &&PlacedPart| part.area.intersects(area) && part.area.union(area) != area;
        if let Some(index) = regions.iter().position(|region| region.intersects(area)) {
            area = area.union(regions.swap_remove(index));
        } else if let Some(part) = parts.iter().find(is_cut) {
            area = area.union(part.area);
        } else {
            return regions.push(area);
        }
    }
}

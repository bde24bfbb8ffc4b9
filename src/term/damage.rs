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
        area = region_around(area, parts);
        match regions.iter().position(|region| region.intersects(area)) {
            Some(index) => area = area.union(regions.swap_remove(index)),
            None => return regions.push(area),
        }
    }
}

/// Grows an area until each part lies wholly inside it, or wholly outside.
pub(super) fn region_around(mut area: Rect, parts: &[PlacedPart]) -> Rect {
    let is_cut = |part: Rect, area: Rect| part.intersects(area) && part.union(area) != area;
    while let Some(part) = parts.iter().find(|part| is_cut(part.area, area)) {
        area = area.union(part.area);
    }
    area
}

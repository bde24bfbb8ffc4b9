//! Finds the regions of the screen in which two views differ.

use ratatui::layout::Rect;

use super::view::PlacedWidget;

/// Regions that hold every difference between two lists of widgets.
///
/// No two regions overlap. A widget that is not solid lies wholly inside one region or outside all
/// of them, since ratatui's widgets lay themselves out in whatever part of their area a buffer has.
pub(super) fn changed_regions(old: &[PlacedWidget], new: &[PlacedWidget]) -> Vec<Rect> {
    let mut regions = Vec::with_capacity(16);
    // Widgets are paired by their areas and in order, since order decides which hides which.
    let mut unpaired = old;
    for widget in new {
        let Some(index) = unpaired.iter().position(|old| old.area == widget.area) else {
            add_region(&mut regions, widget.area);
            continue;
        };
        for removed in &unpaired[..index] {
            add_region(&mut regions, removed.area);
        }
        if !unpaired[index].has_same_widget(widget) {
            add_region(&mut regions, widget.area);
        }
        unpaired = &unpaired[index + 1..];
    }
    for removed in unpaired {
        add_region(&mut regions, removed.area);
    }
    while let Some(area) = partly_covered(new, &regions) {
        add_region(&mut regions, area);
    }
    regions
}

/// The widgets that can show in a region, lowest first. Usually one widget fills the region.
pub(super) fn visible_in(widgets: &[PlacedWidget], region: Rect) -> &[PlacedWidget] {
    let Some(highest) = widgets
        .iter()
        .rposition(|widget| overlap(widget.area, region))
    else {
        return &[];
    };
    let widgets = &widgets[..=highest];
    let hides_the_rest = widgets
        .iter()
        .rposition(|widget| contains(widget.area, region));
    &widgets[hides_the_rest.unwrap_or(0)..]
}

/// The area of a widget that is not solid, and that some region holds only a part of.
fn partly_covered(widgets: &[PlacedWidget], regions: &[Rect]) -> Option<Rect> {
    let not_solid = widgets.iter().filter(|widget| widget.as_solid().is_none());
    let mut areas = not_solid.map(|widget| widget.area);
    areas.find(|&area| {
        regions
            .iter()
            .any(|&region| overlap(region, area) && !contains(region, area))
    })
}

/// Merges the area with the regions that it overlaps.
fn add_region(regions: &mut Vec<Rect>, mut area: Rect) {
    while let Some(index) = regions.iter().position(|&region| overlap(region, area)) {
        area = area.union(regions.swap_remove(index));
    }
    regions.push(area);
}

/// As `Rect::intersects`, without its branches: this runs a thousand times a frame.
pub(super) fn overlap(a: Rect, b: Rect) -> bool {
    (a.x < b.x + b.width) & (b.x < a.x + a.width) & (a.y < b.y + b.height) & (b.y < a.y + a.height)
}

pub(super) fn contains(outer: Rect, inner: Rect) -> bool {
    outer.x <= inner.x
        && outer.y <= inner.y
        && inner.right() <= outer.right()
        && inner.bottom() <= outer.bottom()
}

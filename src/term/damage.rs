//! Finds the regions of the screen in which two views differ.

use std::iter::zip;

use ratatui::layout::Rect;

use super::view::PlacedWidget;

/// Enough for an ordinary move.
const USUAL_REGIONS: usize = 24;

/// A part of the screen, and the widgets that can show in it before and after, lowest first.
pub(super) struct Region<'a> {
    pub area: Rect,
    pub old: &'a [PlacedWidget],
    pub new: &'a [PlacedWidget],
}

/// Regions that hold every difference between two lists of widgets.
///
/// No two regions overlap. A widget that is not solid lies wholly inside one region or outside all
/// of them, since ratatui's widgets lay themselves out in whatever part of their area a buffer has.
pub(super) fn changed_regions<'a>(
    old: &'a [PlacedWidget],
    new: &'a [PlacedWidget],
) -> Vec<Region<'a>> {
    if let Some(regions) = changes_in_place(old, new) {
        return regions;
    }
    let region = |area| Region {
        area,
        old: visible_in(old, area),
        new: visible_in(new, area),
    };
    changed_areas(old, new).into_iter().map(region).collect()
}

/// The usual case: no widget has moved, and each one that changed is a region by itself.
fn changes_in_place<'a>(
    old: &'a [PlacedWidget],
    new: &'a [PlacedWidget],
) -> Option<Vec<Region<'a>>> {
    if old.len() != new.len() || !zip(old, new).all(|(old, new)| has_same_shape(old, new)) {
        return None;
    }
    let mut regions = Vec::with_capacity(USUAL_REGIONS);
    for (index, widget) in new.iter().enumerate() {
        widget.stands_alone.set(old[index].stands_alone.get());
        if old[index].has_same_widget(widget) {
            continue;
        }
        if !widget.stands_alone.get() && !stands_alone(new, index) {
            return None;
        }
        widget.stands_alone.set(true);
        regions.push(Region {
            area: widget.area,
            old: &old[index..=index],
            new: &new[index..=index],
        });
    }
    Some(regions)
}

fn has_same_shape(old: &PlacedWidget, new: &PlacedWidget) -> bool {
    old.area == new.area && old.as_solid().is_some() == new.as_solid().is_some()
}

/// Whether nothing is above a widget, and only solid boxes are beneath it.
fn stands_alone(widgets: &[PlacedWidget], index: usize) -> bool {
    let overlaps = |other: &PlacedWidget| overlap(other.area, widgets[index].area);
    let mut not_solid_beneath = widgets[..index]
        .iter()
        .filter(|widget| widget.as_solid().is_none());
    !widgets[index + 1..].iter().any(overlaps) && !not_solid_beneath.any(overlaps)
}

fn changed_areas(old: &[PlacedWidget], new: &[PlacedWidget]) -> Vec<Rect> {
    let mut regions = Vec::with_capacity(USUAL_REGIONS);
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

/// The widgets that can show in a region, lowest first.
fn visible_in(widgets: &[PlacedWidget], region: Rect) -> &[PlacedWidget] {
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

/// As `Rect::intersects`, without its branches: an animated frame calls this many times.
pub(super) fn overlap(a: Rect, b: Rect) -> bool {
    (a.x < b.x + b.width) & (b.x < a.x + a.width) & (a.y < b.y + b.height) & (b.y < a.y + a.height)
}

pub(super) fn contains(outer: Rect, inner: Rect) -> bool {
    outer.x <= inner.x
        && outer.y <= inner.y
        && inner.right() <= outer.right()
        && inner.bottom() <= outer.bottom()
}

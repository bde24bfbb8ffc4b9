//! Finds the regions of the screen in which two views differ, and the cells to send for each.
//!
//! ratatui's own diff is not used, because it counts a space whose text colour has changed, and
//! most spaces in a frame are such.

use std::iter::zip;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect};
use ratatui::style::Modifier;
use unicode_width::UnicodeWidthStr;

use super::view::PlacedWidget;

/// An ordinary move changes fewer regions than this.
const USUAL_REGIONS: usize = 24;

/// A part of the screen, and the widgets that can show in it before and after, lowest first.
pub(super) struct Region<'a> {
    pub area: Rect,
    pub old: &'a [PlacedWidget],
    pub new: &'a [PlacedWidget],
}

/// Finds regions that hold every difference between two lists of widgets.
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

/// Finds the regions in the usual case, in which no widget has moved and each one that changed is a
/// region by itself.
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

/// Returns the widgets that can show in a region, lowest first.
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

/// Finds a widget that is not solid and that some region holds only a part of, and returns its
/// area.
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

/// Does what `Rect::intersects` does, without its branches, since an animated frame calls this many
/// times.
pub(super) fn overlap(a: Rect, b: Rect) -> bool {
    (a.x < b.x + b.width) & (b.x < a.x + a.width) & (a.y < b.y + b.height) & (b.y < a.y + a.height)
}

pub(super) fn contains(outer: Rect, inner: Rect) -> bool {
    outer.x <= inner.x
        && outer.y <= inner.y
        && inner.right() <= outer.right()
        && inner.bottom() <= outer.bottom()
}

/// Up to this many unchanged cells between two changes take fewer bytes to send than to jump over.
const MAX_RESENT_CELLS: usize = 3;
/// A character takes at most this many columns. A syllable of Devanagari is one character to
/// ratatui, and can take several.
const WIDEST_CHARACTER: usize = 16;

/// Adds the positions of the cells to send, row by row. Both buffers have the same area.
pub(super) fn changed_cells(before: &Buffer, after: &Buffer, changed: &mut Vec<Position>) {
    let area = after.area;
    let old_rows = before.content.chunks(area.width.into());
    let new_rows = after.content.chunks(area.width.into());
    for (y, (old, new)) in (area.y..).zip(old_rows.zip(new_rows)) {
        let position = |index: usize| Position::new(area.x + index as u16, y);
        let row_start = changed.len();
        let mut beside_blocks = Vec::new();
        changed_in_row(old, new, |index| {
            changed.push(position(index));
            if matches!(old[index].symbol(), "█" | "▀" | "▄") {
                beside_blocks.extend(blanks_beside(new, index).map(position));
            }
        });
        // In some fonts a block reaches a pixel into its neighbours, and would leave a line there.
        if !beside_blocks.is_empty() {
            beside_blocks.extend(changed.drain(row_start..));
            beside_blocks.sort_unstable_by_key(|position| position.x);
            beside_blocks.dedup();
            changed.extend(beside_blocks);
        }
    }
}

/// Lists the neighbours of a cell that are spaces, and not covered by a wide character.
fn blanks_beside(row: &[Cell], index: usize) -> impl Iterator<Item = usize> {
    let is_blank = |&index: &usize| {
        let mut before = (1..).zip(row[..index].iter().rev().take(WIDEST_CHARACTER));
        let is_covered = before.any(|(distance, cell)| columns(cell) > distance);
        !is_covered && row.get(index).is_some_and(|cell| cell.symbol() == " ")
    };
    let neighbours = [index.checked_sub(1), Some(index + 1)];
    neighbours.into_iter().flatten().filter(is_blank)
}

fn changed_in_row(old: &[Cell], new: &[Cell], mut send: impl FnMut(usize)) {
    // A wide character covers the cells after it. These are the first that are not covered.
    let mut old_uncovered = 0;
    let mut new_uncovered = 0;
    let mut last_sent = None;
    for index in 0..new.len() {
        let was_covered = index < old_uncovered;
        if !was_covered && is_same_ascii(&old[index], &new[index]) {
            continue;
        }
        if !was_covered {
            old_uncovered = index + columns(&old[index]);
        }
        if index < new_uncovered {
            continue;
        }
        new_uncovered = index + columns(&new[index]);
        if !was_covered && look_the_same(&old[index], &new[index]) {
            continue;
        }
        if let Some(last) = last_sent
            && is_cheap_to_resend(&new[last], &new[last + 1..index])
        {
            for unchanged in last + 1..index {
                send(unchanged);
            }
        }
        send(index);
        last_sent = Some(index);
    }
}

/// Returns how many columns a terminal fills for a cell. ratatui may have left more, and those must
/// be sent as blanks.
fn columns(cell: &Cell) -> usize {
    match cell.symbol() {
        symbol if symbol.len() == 1 => 1,
        symbol => symbol.width(),
    }
}

/// Whether the cells that follow `sent` are few, and need no change of style.
fn is_cheap_to_resend(sent: &Cell, following: &[Cell]) -> bool {
    let is_ascii = |cell: &Cell| cell.symbol().is_ascii();
    following.len() <= MAX_RESENT_CELLS
        && is_ascii(sent)
        && following
            .iter()
            .all(|cell| is_ascii(cell) && looks_the_same_in_style_of(cell, sent))
}

/// Whether two cells are the same ASCII character. Most are, and this spares measuring their width.
fn is_same_ascii(old: &Cell, new: &Cell) -> bool {
    let ([old_byte], [new_byte]) = (old.symbol().as_bytes(), new.symbol().as_bytes()) else {
        return false;
    };
    old_byte == new_byte && old.fg == new.fg && old.bg == new.bg && old.modifier == new.modifier
}

fn look_the_same(old: &Cell, new: &Cell) -> bool {
    old.symbol() == new.symbol() && looks_the_same_in_style_of(new, old)
}

/// Whether a cell would look the same in another's style. A space that is not reversed shows only
/// its background.
fn looks_the_same_in_style_of(cell: &Cell, other: &Cell) -> bool {
    let either_is_reversed = (cell.modifier | other.modifier).contains(Modifier::REVERSED);
    if cell.symbol() == " " && !either_is_reversed {
        return cell.bg == other.bg;
    }
    cell.bg == other.bg && cell.fg == other.fg && cell.modifier == other.modifier
}

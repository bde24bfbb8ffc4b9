//! Finds the cells to send, given a region before and after a change.
//!
//! ratatui's own diff counts a space whose text colour changed, and that is most spaces in a frame.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Position;
use ratatui::style::Modifier;
use unicode_width::UnicodeWidthStr;

/// Up to this many unchanged cells between two changes take fewer bytes to send than to jump over.
const MAX_RESENT_CELLS: usize = 3;
/// In columns. A syllable of Devanagari is one character to ratatui, and can take several.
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

/// The neighbours of a cell that are spaces, and not covered by a wide character.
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

/// How many columns a terminal fills. ratatui may have left more, and those must be sent as blanks.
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

/// Most cells are these, and this spares measuring their width.
fn is_same_ascii(old: &Cell, new: &Cell) -> bool {
    let ([old_byte], [new_byte]) = (old.symbol().as_bytes(), new.symbol().as_bytes()) else {
        return false;
    };
    old_byte == new_byte && old.fg == new.fg && old.bg == new.bg && old.modifier == new.modifier
}

fn look_the_same(old: &Cell, new: &Cell) -> bool {
    old.symbol() == new.symbol() && looks_the_same_in_style_of(new, old)
}

/// Of a space that is not reversed, only the background shows.
fn looks_the_same_in_style_of(cell: &Cell, other: &Cell) -> bool {
    let either_is_reversed = (cell.modifier | other.modifier).contains(Modifier::REVERSED);
    if cell.symbol() == " " && !either_is_reversed {
        return cell.bg == other.bg;
    }
    cell.bg == other.bg && cell.fg == other.fg && cell.modifier == other.modifier
}

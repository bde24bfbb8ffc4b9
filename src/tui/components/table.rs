//! Draws a table, in columns that are as wide as their text in any language.

use std::borrow::Cow;
use std::iter::zip;

use ratatui::layout::{Alignment, Constraint, Margin, Rect};
use ratatui::text::Line;
use ratatui::widgets::{self, Row};

use crate::text::Message;
use crate::text::table::{Column, ColumnKind, Table, Tone, WhenNarrow};
use crate::tui::frame::Frame;
use crate::tui::layout::{below, top};
use crate::tui::theme::StyleRole;
use crate::tui::widgets::{aligned_line, width, wrap};

/// The least gap between columns. It grows where there is room.
const GAP: u16 = 2;
const WIDEST_GAP: u16 = 5;
/// A row has a column at its start, and one at its end for an arrow.
const SIDE_COLUMNS: u16 = 2;

/// A line of a list on the screen.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ListLine {
    /// The item with this index.
    Item(usize),
    Group(Message),
    Gap,
}

/// The part of a list that is in view.
pub(super) struct VisibleLines<'a> {
    pub lines: &'a [ListLine],
    /// The index of the item that is the table's first row.
    pub first_item: usize,
    pub chosen_item: usize,
    pub has_headings: bool,
    pub has_more_above: bool,
    pub has_more_below: bool,
}

type Cells = Vec<Cow<'static, str>>;

pub(super) fn view(frame: &mut Frame, area: Rect, table: &Table, visible: VisibleLines) {
    let columns = &table.columns[..];
    let headings: Cells = columns
        .iter()
        .map(|column| frame.translate(column.heading.clone()))
        .collect();
    let cells_of = |line: &ListLine| match *line {
        ListLine::Item(index) => {
            let cells = columns
                .iter()
                .map(|column| &column.cells[index - visible.first_item]);
            cells.map(|cell| frame.translate(cell.text())).collect()
        }
        ListLine::Group(name) => vec![frame.translate(name)],
        ListLine::Gap => Vec::new(),
    };
    let cells: Vec<Cells> = visible.lines.iter().map(cells_of).collect();
    let widths = fit_widths(columns, &headings, &cells, area.width);
    let chosen = visible
        .lines
        .iter()
        .position(|&line| line == ListLine::Item(visible.chosen_item));

    let mut rows = Vec::new();
    if visible.has_headings {
        rows.push(row(
            frame,
            columns,
            &widths,
            &headings,
            Some(StyleRole::Faint),
            "",
        ));
    }
    for (index, (line, cells)) in zip(visible.lines, &cells).enumerate() {
        let role = match line {
            ListLine::Group(_) => Some(StyleRole::Accent),
            _ => (chosen == Some(index)).then_some(StyleRole::Badge),
        };
        let arrow = match index {
            0 if visible.has_more_above => "↑",
            _ if visible.has_more_below && index + 1 == visible.lines.len() => "↓",
            _ => "",
        };
        rows.push(row(frame, columns, &widths, cells, role, arrow));
    }
    let height = rows.len() as u16;
    let table = widgets::Table::new(rows, constraints(&widths, area.width)).column_spacing(0);
    frame.render_widget(table, top(area, height));

    let has_moved = |&i: &usize| columns[i].when_narrow == WhenNarrow::MoveBelow && widths[i] == 0;
    if let Some(column) = (0..columns.len()).find(has_moved)
        && let Some(text) = chosen.and_then(|row| cells[row].get(column))
    {
        view_description(frame, below(area, height + 1), text.clone());
    }
}

/// Makes a row with a cell for each of the [`constraints`]. A `role` replaces the columns' tones.
fn row(
    frame: &Frame,
    columns: &[Column],
    widths: &[u16],
    cells: &Cells,
    role: Option<StyleRole>,
    arrow: &'static str,
) -> Row<'static> {
    let mut lines = Vec::new();
    for (index, (column, &width)) in zip(columns, widths).enumerate() {
        let own_role = match column.tone {
            Tone::Plain => StyleRole::Plain,
            Tone::Faint => StyleRole::Faint,
            Tone::Good => StyleRole::Good,
            Tone::Accent => StyleRole::Accent,
        };
        let alignment = match column.kind {
            ColumnKind::Text => Alignment::Left,
            ColumnKind::Rank | ColumnKind::Number => Alignment::Right,
        };
        if width > 0 {
            let text = cells.get(index).cloned().unwrap_or_default();
            let line =
                aligned_line(text, alignment, width).style(frame.style(role.unwrap_or(own_role)));
            lines.extend([Line::default(), line]);
        }
    }
    lines.push(Line::raw(arrow).right_aligned());
    Row::new(lines).style(frame.style(role.unwrap_or(StyleRole::Plain)))
}

/// Returns the width of each column, which is 0 for one that is dropped.
fn fit_widths(columns: &[Column], headings: &Cells, rows: &[Cells], room: u16) -> Vec<u16> {
    let widest = |index: usize| {
        let cells = rows
            .iter()
            .chain([headings])
            .filter_map(|row| row.get(index));
        let widths = cells.map(|cell| width(cell) as u16);
        widths.fold(columns[index].min_width, u16::max)
    };
    let mut widths: Vec<_> = (0..columns.len()).map(widest).collect();
    let excess = |widths: &[u16]| {
        let with_gaps = widths
            .iter()
            .filter(|&&width| width > 0)
            .map(|width| width + GAP);
        (with_gaps.sum::<u16>() + SIDE_COLUMNS).saturating_sub(room + GAP)
    };
    for (index, column) in columns.iter().enumerate().rev() {
        if excess(&widths) > 0 && column.when_narrow != WhenNarrow::Shorten {
            widths[index] = 0;
        }
    }
    let is_text = |&index: &usize| columns[index].kind == ColumnKind::Text;
    for _ in 0..excess(&widths) {
        if let Some(index) = (0..widths.len()).filter(is_text).max_by_key(|&i| widths[i]) {
            widths[index] = widths[index].saturating_sub(1);
        }
    }
    widths
}

/// Returns the table's constraints. Each column that is shown has a blank one before it, and the
/// arrow's column takes the rest.
fn constraints(widths: &[u16], room: u16) -> Vec<Constraint> {
    let shown = widths.iter().copied().filter(|&width| width > 0);
    let spare = room.saturating_sub(shown.clone().sum::<u16>() + SIDE_COLUMNS);
    let gaps = shown.clone().skip(1).count().max(1) as u16;
    let gap = (spare / gaps).clamp(GAP, WIDEST_GAP);
    let mut constraints = Vec::new();
    for width in shown {
        let gap = if constraints.is_empty() { 1 } else { gap };
        constraints.extend([gap, width].map(Constraint::Length));
    }
    constraints.push(Constraint::Fill(1));
    constraints
}

/// Draws the chosen row's description, whole or not at all.
fn view_description(frame: &mut Frame, area: Rect, text: Cow<'static, str>) {
    let area = area.inner(Margin::new(1, 0));
    if !area.is_empty() && wrap(&text, area.width).len() <= area.height.into() {
        frame.paragraph(area, StyleRole::Faint, text);
    }
}

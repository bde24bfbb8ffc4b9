//! Rows in columns that are as wide as their text, in any language.

use std::borrow::Cow;
use std::iter::zip;

use ratatui::layout::{Alignment, Constraint, Margin, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Row, Table};

use crate::text::{Message, Text};
use crate::tui::frame::Frame;
use crate::tui::layout::{below, top};
use crate::tui::theme::StyleRole;
use crate::tui::widgets::{aligned_line, width, wrap};

/// Between columns. It is wider where there is room.
const GAP: u16 = 2;
const WIDEST_GAP: u16 = 5;
/// A row has a column at its start, and one at its end for an arrow.
const SIDE_COLUMNS: u16 = 2;

#[derive(Clone, Copy, PartialEq)]
enum WhenNarrow {
    Shorten,
    Drop,
    /// The column is dropped, and the chosen row's cell is shown below the table.
    MoveBelow,
}

#[derive(Clone, Copy)]
pub(crate) struct TableColumn {
    heading: Option<Message>,
    alignment: Alignment,
    role: StyleRole,
    when_narrow: WhenNarrow,
    min_width: u16,
}

impl TableColumn {
    pub const TEXT: TableColumn = TableColumn {
        heading: None,
        alignment: Alignment::Left,
        role: StyleRole::Plain,
        when_narrow: WhenNarrow::Shorten,
        min_width: 0,
    };
    pub const NUMBER: TableColumn = TableColumn {
        alignment: Alignment::Right,
        ..TableColumn::TEXT
    };
    pub const DESCRIPTION: TableColumn = TableColumn {
        role: StyleRole::Faint,
        when_narrow: WhenNarrow::MoveBelow,
        ..TableColumn::TEXT
    };

    pub const fn headed(mut self, heading: Message) -> TableColumn {
        self.heading = Some(heading);
        self
    }

    pub const fn styled(mut self, role: StyleRole) -> TableColumn {
        self.role = role;
        self
    }

    /// It is faint, and is dropped if there is no room for it. The last of these goes first.
    pub const fn minor(mut self) -> TableColumn {
        self.when_narrow = WhenNarrow::Drop;
        self.styled(StyleRole::Faint)
    }

    /// So that the columns after it stay in place while its text changes.
    pub const fn at_least(mut self, columns: u16) -> TableColumn {
        self.min_width = columns;
        self
    }
}

pub(crate) enum TableRow {
    /// One for each column.
    Cells(Vec<Text>),
    Group(Message),
    Gap,
}

/// The rows in view.
pub(crate) struct VisibleRows {
    pub rows: Vec<TableRow>,
    /// An index into `rows`.
    pub chosen: Option<usize>,
    pub has_more_above: bool,
    pub has_more_below: bool,
}

impl VisibleRows {
    /// `None` for a row whose cells have the roles of their columns.
    fn role_of(&self, index: usize) -> Option<StyleRole> {
        match self.rows[index] {
            TableRow::Group(_) => Some(StyleRole::Accent),
            _ => (self.chosen == Some(index)).then_some(StyleRole::Badge),
        }
    }

    fn arrow_on(&self, index: usize) -> &'static str {
        match index {
            0 if self.has_more_above => "↑",
            _ if self.has_more_below && index + 1 == self.rows.len() => "↓",
            _ => "",
        }
    }
}

type Cells = Vec<Cow<'static, str>>;

/// How many rows a table has above its first.
pub(crate) fn heading_rows(columns: &[TableColumn]) -> u16 {
    columns.iter().any(|column| column.heading.is_some()).into()
}

pub(crate) fn view(frame: &mut Frame, area: Rect, columns: &[TableColumn], visible: VisibleRows) {
    let heading =
        |column: &TableColumn| frame.translate(column.heading.map_or(Text::EMPTY, Text::from));
    let headings: Cells = columns.iter().map(heading).collect();
    let cells: Vec<_> = visible
        .rows
        .iter()
        .map(|row| translate(frame, row))
        .collect();
    let widths = fit_widths(columns, &headings, &cells, area.width);

    let shown = ShownColumns {
        columns,
        widths: &widths,
    };
    let mut rows = Vec::new();
    if heading_rows(columns) > 0 {
        rows.push(shown.row(frame, &headings, Some(StyleRole::Faint), ""));
    }
    for (index, cells) in cells.iter().enumerate() {
        rows.push(shown.row(
            frame,
            cells,
            visible.role_of(index),
            visible.arrow_on(index),
        ));
    }
    let height = rows.len() as u16;
    let table = Table::new(rows, constraints(&widths, area.width)).column_spacing(0);
    frame.render_widget(table, top(area, height));

    let has_moved = |&i: &usize| columns[i].when_narrow == WhenNarrow::MoveBelow && widths[i] == 0;
    if let Some(column) = (0..columns.len()).find(has_moved)
        && let Some(text) = visible.chosen.and_then(|row| cells[row].get(column))
    {
        view_description(frame, below(area, height + 1), text.clone());
    }
}

fn translate(frame: &Frame, row: &TableRow) -> Cells {
    match row {
        TableRow::Cells(cells) => cells
            .iter()
            .map(|cell| frame.translate(cell.clone()))
            .collect(),
        TableRow::Group(name) => vec![frame.translate(*name)],
        TableRow::Gap => Vec::new(),
    }
}

/// The width of each column. One that is dropped has 0.
fn fit_widths(columns: &[TableColumn], headings: &Cells, rows: &[Cells], room: u16) -> Vec<u16> {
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
    let is_text = |&index: &usize| columns[index].alignment == Alignment::Left;
    for _ in 0..excess(&widths) {
        if let Some(index) = (0..widths.len()).filter(is_text).max_by_key(|&i| widths[i]) {
            widths[index] = widths[index].saturating_sub(1);
        }
    }
    widths
}

/// Each column that is shown has a blank one before it. The arrow's column takes the rest.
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

struct ShownColumns<'a> {
    columns: &'a [TableColumn],
    widths: &'a [u16],
}

impl ShownColumns<'_> {
    /// It has a cell for each of the [`constraints`]. A role takes the place of the columns' own.
    fn row(
        &self,
        frame: &Frame,
        cells: &Cells,
        role: Option<StyleRole>,
        arrow: &'static str,
    ) -> Row<'static> {
        let mut lines = Vec::new();
        for (index, (column, &width)) in zip(self.columns, self.widths).enumerate() {
            if width > 0 {
                let text = cells.get(index).cloned().unwrap_or_default();
                let style = frame.style(role.unwrap_or(column.role));
                let line = aligned_line(text, column.alignment, width).style(style);
                lines.extend([Line::default(), line]);
            }
        }
        lines.push(Line::raw(arrow).right_aligned());
        Row::new(lines).style(frame.style(role.unwrap_or(StyleRole::Plain)))
    }
}

/// It is shown whole or not at all.
fn view_description(frame: &mut Frame, area: Rect, text: Cow<'static, str>) {
    let area = area.inner(Margin::new(1, 0));
    if !area.is_empty() && wrap(&text, area.width).len() <= area.height.into() {
        frame.paragraph(area, StyleRole::Faint, text);
    }
}

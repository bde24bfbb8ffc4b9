//! A table to choose a row from, by key or by mouse.

use ratatui::layout::Rect;

use super::selection::Selection;
use super::table::{self, TableColumn, TableRow, VisibleRows};
use crate::term::Key;
use crate::text::{Message, Text};
use crate::tui::action::Action;
use crate::tui::frame::Frame;
use crate::tui::layout::{below, row};
use crate::tui::target::MouseTarget;
use crate::tui::theme::StyleRole;

#[derive(Clone, Copy, PartialEq)]
enum ListLine {
    Item(usize),
    Group(Message),
    Gap,
}

/// Its screen calls [`SelectList::place`] in each update.
pub(crate) struct SelectList<T> {
    columns: &'static [TableColumn],
    items: Vec<T>,
    /// Among the items.
    selection: Selection,
    /// The name of each group, and the index of its first item.
    groups: Vec<(Message, usize)>,
    lines: Vec<ListLine>,
    /// Among the lines.
    window: Selection,
    when_empty: Option<Message>,
    click: fn(usize) -> MouseTarget,
    area: Rect,
}

impl<T> SelectList<T> {
    pub fn new(columns: &'static [TableColumn], items: Vec<T>) -> SelectList<T> {
        SelectList {
            columns,
            items,
            selection: Selection::default(),
            groups: Vec::new(),
            lines: Vec::new(),
            window: Selection::default(),
            when_empty: None,
            click: MouseTarget::RowToOpen,
            area: Rect::ZERO,
        }
    }

    pub fn add_group(&mut self, name: Message, items: impl IntoIterator<Item = T>) {
        self.groups.push((name, self.items.len()));
        self.items.extend(items);
    }

    /// Sets what is shown while there is nothing to choose.
    pub fn when_empty(mut self, text: Message) -> SelectList<T> {
        self.when_empty = Some(text);
        self
    }

    /// A click then chooses a row, and does not open it.
    pub fn opened_only_by_enter(mut self) -> SelectList<T> {
        self.click = MouseTarget::RowToChoose;
        self
    }

    pub fn replace_items(&mut self, items: Vec<T>) {
        self.items = items;
    }

    pub fn chosen(&self) -> Option<&T> {
        self.items.get(self.selection.chosen())
    }

    /// Chooses the first item that matches, if any does.
    pub fn choose(&mut self, matches: impl Fn(&T) -> bool) {
        if let Some(index) = self.items.iter().position(matches) {
            self.choose_row(index);
        }
    }

    pub fn choose_row(&mut self, index: usize) {
        self.selection.choose(index);
    }

    /// Handles the keys that move through a list.
    pub fn input(&mut self, key: Key) -> Option<Action> {
        self.selection
            .input(key, self.items.len())
            .then_some(Action::Stay)
    }

    pub fn place(&mut self, area: Rect) {
        let height = area
            .height
            .saturating_sub(table::heading_rows(self.columns));
        self.area = area;
        self.selection.scroll(self.items.len(), height);
        self.lay_out_lines(height);
        // The name of a group comes into view with its first item.
        let chosen = ListLine::Item(self.selection.chosen());
        let line = self
            .lines
            .iter()
            .position(|&line| line == chosen)
            .unwrap_or(0);
        if line > 0 && matches!(self.lines[line - 1], ListLine::Group(_)) {
            self.window.choose(line - 1);
            self.window.scroll(self.lines.len(), height);
        }
        self.window.choose(line);
        self.window.scroll(self.lines.len(), height);
    }

    /// `describe` gives an item's cells, one for each column.
    pub fn view(&self, frame: &mut Frame, describe: impl Fn(&T) -> Vec<Text>) {
        if self.items.is_empty() || self.area.is_empty() {
            if let Some(text) = self.when_empty {
                frame.paragraph(self.area, StyleRole::Plain, text);
            }
            return;
        }
        let range = self.window.visible(self.lines.len());
        let lines = &self.lines[range.clone()];
        let to_row = |line: &ListLine| match *line {
            ListLine::Item(index) => TableRow::Cells(describe(&self.items[index])),
            ListLine::Group(name) => TableRow::Group(name),
            ListLine::Gap => TableRow::Gap,
        };
        let visible = VisibleRows {
            rows: lines.iter().map(to_row).collect(),
            chosen: Some(self.window.chosen() - range.start),
            has_more_above: range.start > 0,
            has_more_below: range.end < self.lines.len(),
        };
        table::view(frame, self.area, self.columns, visible);

        frame.scroll_with_wheel();
        let rows = below(self.area, table::heading_rows(self.columns));
        for (number, line) in (0..).zip(lines) {
            if let ListLine::Item(index) = *line {
                frame.add_target(row(rows, number), (self.click)(index));
            }
        }
    }

    /// Groups have gaps between them only if all lines then fit.
    fn lay_out_lines(&mut self, height: u16) {
        let has_gaps = self.items.len() + 2 * self.groups.len() <= usize::from(height) + 1;
        self.lines.clear();
        for index in 0..self.items.len() {
            if let Some(&(name, _)) = self.groups.iter().find(|(_, first)| *first == index) {
                self.lines
                    .extend((has_gaps && index > 0).then_some(ListLine::Gap));
                self.lines.push(ListLine::Group(name));
            }
            self.lines.push(ListLine::Item(index));
        }
    }
}

//! A table to choose a row from, by key or by mouse.

use ratatui::layout::Rect;

use super::selection::Selection;
use super::table::{self, ListLine, VisibleLines};
use crate::term::Key;
use crate::text::Message;
use crate::text::table::Table;
use crate::tui::action::Action;
use crate::tui::frame::Frame;
use crate::tui::layout::{below, row};
use crate::tui::target::MouseTarget;
use crate::tui::theme::StyleRole;

/// Its screen calls [`SelectList::place`] in each update.
pub(crate) struct SelectList<T> {
    has_headings: bool,
    items: Vec<T>,
    /// Among the items.
    selection: Selection,
    /// The name of each group, and the index of its first item.
    groups: Vec<(Message, usize)>,
    lines: Vec<ListLine>,
    /// Among the lines.
    window: Selection,

    click: fn(usize) -> MouseTarget,
    area: Rect,
}

impl<T> SelectList<T> {
    pub fn new(items: Vec<T>) -> SelectList<T> {
        SelectList {
            has_headings: false,
            items,
            selection: Selection::default(),
            groups: Vec::new(),
            lines: Vec::new(),
            window: Selection::default(),

            click: MouseTarget::RowToOpen,
            area: Rect::ZERO,
        }
    }

    /// Makes a list whose table has a row of headings.
    pub fn headed(items: Vec<T>) -> SelectList<T> {
        SelectList {
            has_headings: true,
            ..SelectList::new(items)
        }
    }

    pub fn add_group(&mut self, name: Message, items: impl IntoIterator<Item = T>) {
        self.groups.push((name, self.items.len()));
        self.items.extend(items);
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
        let height = area.height.saturating_sub(self.has_headings.into());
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

    /// `describe` makes a table of the items that are in view.
    pub fn view(&self, frame: &mut Frame, describe: impl Fn(&[T]) -> Table) {
        if self.items.is_empty() || self.area.is_empty() {
            frame.paragraph(self.area, StyleRole::Plain, describe(&[]).if_empty);
            return;
        }
        let range = self.window.visible(self.lines.len());
        let lines = &self.lines[range.clone()];
        let is_item = |line: &&ListLine| matches!(line, ListLine::Item(_));
        let first_item = self.lines[..range.start].iter().filter(is_item).count();
        let table = describe(&self.items[first_item..][..lines.iter().filter(is_item).count()]);
        let visible = VisibleLines {
            lines,
            first_item,
            chosen_item: self.selection.chosen(),
            has_headings: self.has_headings,
            has_more_above: range.start > 0,
            has_more_below: range.end < self.lines.len(),
        };
        table::view(frame, self.area, &table, visible);

        frame.scroll_with_wheel();
        let rows = below(self.area, self.has_headings.into());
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

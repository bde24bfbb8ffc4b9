//! A list to choose from, drawn as a `Table` of labels and details.

use ratatui::layout::{Constraint, Rect};
use ratatui::text::Span;
use ratatui::widgets::{Row, Table};

use super::selection::Selection;
use crate::term::Key;
use crate::tui::action::Action;
use crate::tui::frame::Frame;
use crate::tui::layout::top;
use crate::tui::theme::{StyleRole, Theme};
use crate::tui::widgets::fit;

pub(crate) struct ListFormat {
    /// A narrow terminal gives labels half its width at most.
    pub label_width: u16,
    /// Above the labels, and above the details.
    pub headings: Option<[&'static str; 2]>,
    /// What is shown when there is nothing to choose.
    pub when_empty: &'static str,
}

pub(crate) struct ListRow {
    label: String,
    detail: String,
}

impl ListRow {
    pub fn new(label: impl Into<String>, detail: impl Into<String>) -> ListRow {
        ListRow {
            label: label.into(),
            detail: detail.into(),
        }
    }
}

/// Its screen calls [`SelectList::place`] in each update.
pub(crate) struct SelectList<T> {
    format: &'static ListFormat,
    items: Vec<T>,
    selection: Selection,
    area: Rect,
}

impl<T> SelectList<T> {
    pub fn new(format: &'static ListFormat, items: Vec<T>) -> SelectList<T> {
        SelectList {
            format,
            items,
            selection: Selection::default(),
            area: Rect::ZERO,
        }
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
            self.selection.choose(index);
        }
    }

    /// Handles the keys that move through a list.
    pub fn input(&mut self, key: Key) -> Option<Action> {
        self.selection
            .input(key, self.items.len())
            .then_some(Action::Stay)
    }

    pub fn place(&mut self, area: Rect) {
        let heading_rows = u16::from(self.format.headings.is_some());
        self.selection
            .scroll(self.items.len(), area.height.saturating_sub(heading_rows));
        self.area = area;
    }

    pub fn view(&self, frame: &mut Frame, describe: impl Fn(&T) -> ListRow) {
        if self.items.is_empty() {
            frame.paragraph(self.area, StyleRole::Plain, self.format.when_empty);
            return;
        }
        let columns = ListColumns::new(self.area, self.format.label_width.min(self.area.width / 2));
        let mut table = columns.table(&self.items, &self.selection, describe, frame.theme());
        let mut height = self.selection.visible(self.items.len()).len() as u16;
        if let Some([label, detail]) = self.format.headings {
            let headings = Row::new([format!(" {label}"), detail.to_owned()]);
            table = table.header(headings.style(frame.style(StyleRole::Faint)));
            height += 1;
        }
        frame.render_widget(table, top(self.area, height));
    }
}

/// The widths of a list's two columns.
pub(super) struct ListColumns {
    label: u16,
    detail: u16,
}

impl ListColumns {
    pub fn new(area: Rect, label_width: u16) -> ListColumns {
        // A label has a space on each side.
        let label = (label_width + 2).min(area.width);
        ListColumns {
            label,
            detail: area.width - label,
        }
    }

    /// The visible rows. An arrow at the end of the first or the last says that there are more.
    pub fn table<T>(
        &self,
        items: &[T],
        selection: &Selection,
        describe: impl Fn(&T) -> ListRow,
        theme: Theme,
    ) -> Table<'static> {
        let visible = selection.visible(items.len());
        let row = |index: usize| {
            let arrow = match index {
                1.. if index == visible.start => '↑',
                _ if index + 1 == visible.end && visible.end < items.len() => '↓',
                _ => ' ',
            };
            let ListRow { label, detail } = describe(&items[index]);
            let label = Span::raw(format!(" {label}"));
            let detail = Span::raw(format!(
                "{}{arrow}",
                fit(&detail, self.detail.saturating_sub(1).into())
            ));
            if index == selection.chosen() {
                Row::new([label, detail]).style(theme.style(StyleRole::Badge))
            } else {
                Row::new([label, detail.style(theme.style(StyleRole::Faint))])
            }
        };
        let widths = [self.label, self.detail].map(Constraint::Length);
        Table::new(visible.clone().map(row), widths).column_spacing(0)
    }
}

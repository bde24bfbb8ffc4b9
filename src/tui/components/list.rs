//! Choosing by key or by mouse: a row of a list, or a tab.
//!
//! ratatui's `TableState` is not used, because it scrolls while it renders, and a view here changes
//! nothing.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::widgets::Tabs;

use super::table::{self, ListLine, VisibleLines};
use crate::game::Direction;
use crate::term::Key;
use crate::text::Message;
use crate::text::table::Table;
use crate::tui::frame::{Frame, MouseTarget};
use crate::tui::layout::{below, row, split_at};
use crate::tui::screen::Action;
use crate::tui::theme::StyleRole;
use crate::tui::widgets::width;

/// A list to choose a row from. Its screen calls [`SelectList::place`] in each update.
pub(crate) struct SelectList<T> {
    has_headings: bool,
    items: Vec<T>,
    /// The chosen item.
    selection: Selection,
    /// The name of each group, and the index of its first item.
    groups: Vec<(Message, usize)>,
    lines: Vec<ListLine>,
    /// The lines that are in view.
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

    /// Adds items under a name. A group with no items is left out.
    pub fn add_group(&mut self, name: Message, items: impl IntoIterator<Item = T>) {
        let first = self.items.len();
        self.items.extend(items);
        self.groups
            .extend((self.items.len() > first).then_some((name, first)));
    }

    /// Makes a click only choose a row, and not open it.
    pub fn opened_only_by_enter(mut self) -> SelectList<T> {
        self.click = MouseTarget::RowToChoose;
        self
    }

    pub fn replace_items(&mut self, items: Vec<T>) {
        self.items = items;
    }

    pub fn items(&self) -> &[T] {
        &self.items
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

    /// Draws the list. `describe` makes a table of the items that are in view.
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

    /// Works out the lines. Groups have gaps between them only if all lines then fit.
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

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Selection {
    chosen: usize,
    first_visible: usize,
    height: usize,
}

impl Selection {
    pub fn chosen(&self) -> usize {
        self.chosen
    }

    pub fn choose(&mut self, index: usize) {
        self.chosen = index;
    }

    /// Handles a key, and returns false if it is not one that moves through a list.
    pub fn input(&mut self, key: Key, length: usize) -> bool {
        let wanted = match (key, key.direction()) {
            (_, Some(Direction::Up)) => self.chosen.saturating_sub(1),
            (_, Some(Direction::Down)) => self.chosen + 1,
            (Key::PageUp, _) => self.chosen.saturating_sub(self.height),
            (Key::PageDown, _) => self.chosen + self.height,
            (Key::ClickRow(index), _) => index as usize,
            (Key::Home, _) => 0,
            (Key::End, _) => length,
            _ => return false,
        };
        self.chosen = wanted.min(length.saturating_sub(1));
        true
    }

    /// Scrolls as little as keeps the chosen row in view, and leaves no room unused.
    pub fn scroll(&mut self, length: usize, height: u16) {
        self.height = usize::from(height).max(1);
        self.chosen = self.chosen.min(length.saturating_sub(1));
        let earliest_first = (self.chosen + 1).saturating_sub(self.height);
        let latest_first = self.chosen.min(length.saturating_sub(self.height));
        self.first_visible = self.first_visible.clamp(earliest_first, latest_first);
    }

    pub fn visible(&self, length: usize) -> Range<usize> {
        self.first_visible..length.min(self.first_visible + self.height)
    }
}

/// Returns the option to the left of the current one, or else to its right. The two ends are
/// neighbours.
pub(crate) fn neighbour<T: Copy + PartialEq>(options: &[T], current: T, side: Direction) -> T {
    let Some(index) = options.iter().position(|&option| option == current) else {
        return current;
    };
    let step = if side == Direction::Left {
        options.len() - 1
    } else {
        1
    };
    options[(index + step) % options.len()]
}

/// Draws all tabs if they fit, and otherwise the chosen one between arrows that lead to the others.
pub(crate) fn view_tabs(frame: &mut Frame, area: Rect, names: &[Message], mut chosen: usize) {
    let title = |name: &Message| format!(" {} ", frame.translate(*name));
    let mut titles: Vec<_> = names.iter().map(title).collect();
    let mut targets: Vec<_> = (0..names.len()).map(MouseTarget::Tab).collect();
    if titles.iter().map(|title| width(title)).sum::<usize>() >= area.width.into() {
        let press = |direction| MouseTarget::Key(Key::Arrow(direction));
        titles = vec![
            "← ".to_owned(),
            titles.swap_remove(chosen),
            " → ".to_owned(),
        ];
        targets = [Direction::Left, Direction::Right, Direction::Right]
            .map(press)
            .into();
        chosen = 1;
    }

    let mut rest = row(area, 0);
    for (title, target) in titles.iter().zip(targets) {
        let (tab, after) = split_at(rest, width(title) as u16);
        frame.add_target(tab, target);
        rest = after;
    }
    let tabs = Tabs::new(titles)
        .select(chosen)
        .style(frame.style(StyleRole::Faint))
        .highlight_style(frame.style(StyleRole::Badge))
        .padding("", "")
        .divider("");
    frame.render_widget(tabs, row(area, 0));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const KEYS: [Key; 6] = [
        Key::Char('j'),
        Key::Char('k'),
        Key::PageUp,
        Key::PageDown,
        Key::Home,
        Key::End,
    ];

    #[test]
    fn it_scrolls_only_when_the_chosen_row_would_leave_the_view() {
        let mut selection = Selection::default();
        for (key, visible) in [
            ('j', 0..3),
            ('j', 0..3),
            ('j', 1..4),
            ('k', 1..4),
            ('k', 1..4),
            ('k', 0..3),
        ] {
            selection.input(Key::Char(key), 10);
            selection.scroll(10, 3);
            assert_eq!(selection.visible(10), visible);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn the_view_is_full_and_holds_the_chosen_row(
            steps in prop::collection::vec(
                (prop::sample::select(&KEYS[..]), 0..30usize, 1..12u16),
                1..20,
            ),
        ) {
            let mut selection = Selection::default();
            for (key, length, height) in steps {
                selection.input(key, length);
                selection.scroll(length, height);
                let visible = selection.visible(length);
                prop_assert_eq!(visible.len(), length.min(height.into()));
                prop_assert!(length == 0 || visible.contains(&selection.chosen()));
            }
        }
    }
}

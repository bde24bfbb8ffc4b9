//! The chosen row of a list, and which rows are in view.
//!
//! ratatui's `TableState` scrolls while it renders, and a view here changes nothing.

use std::ops::Range;

use crate::game::Direction;
use crate::term::Key;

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

    /// Returns whether the key is one that moves through a list.
    pub fn input(&mut self, key: Key, length: usize) -> bool {
        let wanted = match (key, key.direction()) {
            (_, Some(Direction::Up)) => self.chosen.saturating_sub(1),
            (_, Some(Direction::Down)) => self.chosen + 1,
            (Key::PageUp, _) => self.chosen.saturating_sub(self.height),
            (Key::PageDown, _) => self.chosen + self.height,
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

/// The option to the left of the current one, or else to its right. The two ends are neighbours.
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

//! What the mouse can act on.

use ratatui::layout::{Position, Rect};

use crate::term::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MouseTarget {
    /// A click presses this key.
    Key(Key),
    /// A click chooses this row of a list, and presses Enter on it.
    RowToOpen(usize),
    RowToChoose(usize),
    Tab(usize),
    /// A drag on this area presses an arrow key, and so does a click near an edge of it.
    Board(Rect),
    /// A drag copies it, and leaves the mouse to the terminal.
    TextToCopy,
    /// It hides whatever is beneath it from the mouse.
    Card,
}

/// The targets of one frame, lowest first.
#[derive(Default)]
pub(super) struct MouseTargets {
    areas: Vec<(Rect, MouseTarget)>,
    has_list: bool,
}

impl MouseTargets {
    pub fn add(&mut self, area: Rect, target: MouseTarget) {
        self.areas.push((area, target));
    }

    pub fn at(&self, position: Position) -> Option<MouseTarget> {
        let (_, target) = self
            .areas
            .iter()
            .rfind(|(area, _)| area.contains(position))?;
        Some(*target)
    }

    pub fn add_list(&mut self) {
        self.has_list = true;
    }

    /// Whether the wheel, wherever the pointer is, presses the up and down keys.
    pub fn has_list(&self) -> bool {
        self.has_list
    }
}

//! The screens that one terminal has open.

use super::screen::Screen;

/// Screens that lead to each other could otherwise pile up without end.
const MAX_SCREENS: usize = 5;

/// The screen that is shown, and those that Esc goes back to.
///
/// - There is always at least one screen, and never more than [`MAX_SCREENS`].
/// - Only the lowest can be a game.
pub(super) struct ScreenStack {
    top: Box<dyn Screen>,
    /// Lowest first.
    beneath: Vec<Box<dyn Screen>>,
}

impl ScreenStack {
    pub fn new(first: Box<dyn Screen>) -> ScreenStack {
        ScreenStack {
            top: first,
            beneath: Vec::new(),
        }
    }

    pub fn top(&self) -> &dyn Screen {
        self.top.as_ref()
    }

    pub fn top_mut(&mut self) -> &mut dyn Screen {
        self.top.as_mut()
    }

    pub fn lowest(&self) -> &dyn Screen {
        self.hidden_game().unwrap_or(self.top())
    }

    /// The lowest screen, if others hide it. It is the player's game, if they have one.
    pub fn hidden_game(&self) -> Option<&dyn Screen> {
        self.beneath.first().map(Box::as_ref)
    }

    pub fn hidden_game_mut(&mut self) -> Option<&mut dyn Screen> {
        self.beneath.first_mut().map(Box::as_mut)
    }

    /// Lowest first.
    pub fn iter(&self) -> impl Iterator<Item = &dyn Screen> {
        self.beneath.iter().chain([&self.top]).map(Box::as_ref)
    }

    /// A game replaces all other screens. Any other screen opens on top of them.
    pub fn push(&mut self, screen: Box<dyn Screen>) {
        let previous = std::mem::replace(&mut self.top, screen);
        self.beneath.push(previous);
        if self.top.kind().is_game() {
            self.beneath.clear();
        } else if self.beneath.len() == MAX_SCREENS {
            // The lowest screen is the game, which must stay.
            self.beneath.remove(1);
        }
    }

    /// Closes the top screen, unless it is the only one. Says whether it did.
    pub fn pop(&mut self) -> bool {
        let Some(previous) = self.beneath.pop() else {
            return false;
        };
        self.top = previous;
        true
    }

    pub fn close_all_but_lowest(&mut self) {
        self.beneath.truncate(1);
        self.pop();
    }
}

//! The screens. Each turns keys into calls on the hub, and the hub's answers into a scene.

mod chooser;
mod context;
mod field;
pub(super) mod games;
pub(super) mod leaderboard;
pub(super) mod live;
pub(super) mod lobby;
pub(super) mod menu;
pub(super) mod pages;
pub(super) mod past_races;
pub(super) mod play;
pub(super) mod practice;
pub(super) mod prompt;
pub(super) mod replay;
pub(super) mod review;
pub(super) mod track;
pub(super) mod watch;

pub(super) use context::Context;

use super::destination::{Route, Task};
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::ui::frame::Card;
use crate::ui::{Key, Scene};

/// What a screen wants done next. Whatever must wait for the database is done outside it.
pub(super) enum Action {
    Stay,
    Back,
    Open(Route),
    Do(Task),
    Ask(Question),
}

/// Only `y` says yes.
#[derive(Clone, Copy)]
pub(super) enum Question {
    NewGame,
    Quit,
}

impl Question {
    pub fn card(self) -> Card {
        match self {
            Question::NewGame => Card::new("Start a new game?", ["This one ends here.", "y: yes    n: no"]),
            Question::Quit => Card::new("Leave the race?", ["The clock keeps running.", "y: yes    n: no"]),
        }
    }
}

/// A screen's part of the farewell.
pub(super) struct ExitSummary {
    pub summary: String,
    /// The command that leads back to it, if a bare `ssh` does not.
    pub screen: Option<String>,
}

pub(super) trait Screen: Send {
    /// `None` leaves the key to the keys that work everywhere.
    fn key(&mut self, key: Key, cx: &mut Context) -> Option<Action>;

    /// Called before each frame.
    fn update(&mut self, _: &mut Context) -> Action {
        Action::Stay
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context);

    /// When it will look different even if nothing happens.
    fn next_frame(&self, _now: Timestamp) -> Option<Timestamp> {
        None
    }

    /// Asked of a game that other screens are covering. If it says yes, they are closed.
    fn needs_attention(&mut self, _: &Context) -> bool {
        false
    }

    /// Called when [`Question::NewGame`] is answered yes.
    fn start_again(&mut self, _: &mut Context) -> Action {
        Action::Stay
    }

    fn parting(&self, _: &Context) -> Option<ExitSummary> {
        None
    }

    fn takes_text(&self) -> bool {
        false
    }

    /// Whether a game is being shown, so that the viewer is not idle.
    fn is_showing(&self) -> bool {
        false
    }

    /// Whether leaving would cost a race.
    fn is_racing(&self, _now: Timestamp) -> bool {
        false
    }
}

/// How long the win is marked on the screen.
const CELEBRATION: Millis = 6 * SECOND;

/// The earliest of some times.
fn soonest<const N: usize>(times: [Option<Timestamp>; N]) -> Option<Timestamp> {
    times.into_iter().flatten().min()
}

/// When a clock that counts whole seconds down to `end` next changes.
fn next_tick(end: Timestamp, now: Timestamp) -> Option<Timestamp> {
    (now < end).then(|| now + ((end - now - 1) % SECOND + 1))
}

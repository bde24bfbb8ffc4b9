//! The stack of screens that a terminal shows, and the keys that work on all of them.

use super::destination::{Route, Task};
use super::screens::{Action, Context, Question, Screen};
use crate::client::ConnectCommand;
use crate::client::StopReason;
use crate::model::disconnect::DisconnectReason;
use crate::model::time::Timestamp;
use crate::service::{PlayerSession, RequestError};
use crate::ui::terminal::Capabilities;
use crate::ui::{Key, Scene, StyleRole, Theme};

/// Screens that lead to each other could otherwise pile up without end.
const MAX_DEPTH: usize = 5;

pub(super) struct App {
    /// Never empty. The last one is shown.
    stack: Vec<Box<dyn Screen>>,
    question: Option<Question>,
    cx: Context,
}

impl App {
    pub async fn open(
        destination: Route,
        visit: PlayerSession,
        contact: ConnectCommand,
        capabilities: Capabilities,
    ) -> Result<App, RequestError> {
        let mut cx = Context::new(visit, contact, capabilities);
        let destination = match (destination, crate::service::race::unfinished(&cx.visit)) {
            (Route::Play(None) | Route::Race { room: None, .. }, Some(race)) => Route::Track(Box::new(race)),
            (destination, _) => destination,
        };
        cx.welcoming = !crate::service::account::is_kept(&cx.visit)
            && matches!(destination, Route::Play(_) | Route::Daily | Route::Practice(_));
        let screen = destination.open(&mut cx).await?;
        Ok(App { stack: vec![screen], question: None, cx })
    }

    pub fn visit(&self) -> &PlayerSession {
        &self.cx.visit
    }

    pub fn contact(&self) -> &ConnectCommand {
        &self.cx.contact
    }

    pub fn look(&self) -> Theme {
        self.cx.look
    }

    pub fn begin_turn(&mut self, now: Timestamp) {
        self.cx.now = now;
    }

    pub async fn key(&mut self, key: Key) -> Result<(), StopReason> {
        let Some(screen) = self.stack.last_mut() else { return Ok(()) };
        match key {
            Key::Leave => return Err(StopReason::Quit),
            Key::Redraw => return Ok(()),
            Key::Pasted(_) if !screen.takes_text() => return Ok(()),
            _ => self.cx.clear_notice(),
        }
        let step = match (self.question.take(), key.letter()) {
            (Some(Question::Quit), Some('y')) => return Err(StopReason::Quit),
            (Some(Question::NewGame), Some('y')) => screen.start_again(&mut self.cx),
            (Some(_), _) => Action::Stay,
            (None, letter) => match (screen.key(key, &mut self.cx), key, letter) {
                (Some(step), ..) => step,
                (None, _, Some('q')) if self.stack.iter().any(|screen| screen.is_racing(self.cx.now)) => {
                    Action::Ask(Question::Quit)
                }
                (None, _, Some('q')) => return Err(StopReason::Quit),
                (None, Key::Escape, _) => Action::Back,
                (None, Key::Tab, _) | (None, _, Some('t')) => Action::Open(Route::Leaderboard),
                (None, _, Some('m')) => Action::Open(Route::Menu),
                (None, _, Some('?')) => Action::Open(Route::Help),
                (None, ..) => Action::Stay,
            },
        };
        self.take(step).await;
        self.cx.welcoming = false;
        Ok(())
    }

    /// Brings the shown screen up to date, before it is drawn.
    pub async fn update(&mut self) {
        if let [game, _, ..] = &mut self.stack[..]
            && game.needs_attention(&self.cx)
        {
            self.stack.truncate(1);
        }
        // A screen that leads straight to another needs a second pass.
        for _ in 0..2 {
            self.cx.begin_frame();
            match self.stack.last_mut().map(|screen| screen.update(&mut self.cx)) {
                Some(Action::Stay) | None => break,
                Some(step) => self.take(step).await,
            }
        }
    }

    async fn take(&mut self, step: Action) {
        match step {
            Action::Stay => {}
            Action::Ask(question) => self.question = Some(question),
            // Boxed, so that a session that is only making moves does not carry this future's size.
            step => {
                let services = self.cx.visit.services().clone();
                let navigating = async {
                    tokio::select! { biased; done = self.navigate(step) => done, () = crate::service::lifecycle::closing(&services) => Ok(()) }
                };
                if let Err(refusal) = Box::pin(navigating).await {
                    self.cx.refuse(&refusal);
                }
                self.cx.now = self.cx.visit.services().now();
                self.cx.refresh_next();
            }
        }
    }

    async fn navigate(&mut self, step: Action) -> Result<(), RequestError> {
        let destination = match step {
            Action::Open(destination) => destination,
            Action::Do(errand) => {
                let closes_screen = matches!(errand, Task::Rename(_));
                errand.run(&mut self.cx).await?;
                self.stack.truncate(if closes_screen { 1 } else { MAX_DEPTH });
                return Ok(());
            }
            Action::Back if self.stack.len() == 1 => Route::Menu,
            Action::Back => {
                self.stack.pop();
                return Ok(());
            }
            Action::Stay | Action::Ask(_) => return Ok(()),
        };
        let replaces_all = destination.is_game();
        let screen = destination.open(&mut self.cx).await?;
        if replaces_all {
            self.stack.clear();
        } else if self.stack.len() == MAX_DEPTH {
            self.stack.remove(1);
        }
        self.stack.push(screen);
        self.question = None;
        Ok(())
    }

    pub fn draw(&mut self, scene: &mut Scene) {
        if let Some(screen) = self.stack.last_mut() {
            screen.draw(scene, &self.cx);
        }
        if let [game, _, ..] = &self.stack[..]
            && game.is_racing(self.cx.now)
        {
            scene.notice(StyleRole::Accent, "Your race's clock is running. Esc goes back to it.");
        }
        if let Some(question) = self.question {
            scene.card(&question.card());
        }
        self.cx.end_frame(scene);
    }

    pub fn next_frame(&self) -> Option<Timestamp> {
        let screen = self.stack.last().and_then(|screen| screen.next_frame(self.cx.now));
        screen.into_iter().chain(self.cx.announcement_ends()).min()
    }

    /// Whether there is something to watch, so that no key need be pressed.
    pub fn is_entertained(&self) -> bool {
        self.stack.last().is_some_and(|screen| screen.is_showing())
    }

    /// What stays on the terminal afterwards: the score, and how to come back.
    pub fn farewell(&self, stop: StopReason) -> String {
        if let StopReason::Disconnected(
            DisconnectReason::Banned(_) | DisconnectReason::Forgotten | DisconnectReason::Unlinked,
        ) = stop
        {
            return String::new();
        }
        let Context { contact, name, visit, share, .. } = &self.cx;
        let parting = self.stack.iter().find_map(|screen| screen.parting(&self.cx));
        let summary = parting.as_ref().map(|parting| format!(" {}", parting.summary)).unwrap_or_default();
        let share = share.as_ref().map(|share| format!("\n{share}\n")).unwrap_or_default();
        let command = match parting.and_then(|parting| parting.screen) {
            // A guest who did nothing is not saved, and their pass with them.
            _ if contact.is_new_guest()
                && !crate::service::account::is_kept(&visit)
                && stop != StopReason::Disconnected(DisconnectReason::Linked) =>
            {
                contact.public()
            }
            Some(screen) => contact.own_to(&screen),
            None => contact.own(),
        };
        format!("Thanks for playing, {name}.{summary}\n{share}Come back with:  {command}\n")
    }
}

//! One terminal's stack of screens, and the keys that work on all of them.

use std::task::Poll;

use futures_util::future::BoxFuture;
use futures_util::{FutureExt, TryFutureExt};
use ratatui::layout::Size;

use super::action::{Action, Question};
use super::context::Context;
use super::frame::Frame;
use super::pending::Pending;
use super::route::Route;
use super::screen::Screen;
use super::theme::{StyleRole, Theme};
use super::widgets::Card;
use super::{farewell, router};
use crate::client::{ConnectCommand, StopReason};
use crate::model::time::{Timestamp, earliest};
use crate::service::{PlayerSession, RequestError, account, race};
use crate::term::{Capabilities, Key, View};

/// Screens that lead to each other could otherwise pile up without end.
const MAX_SCREENS: usize = 5;

/// What a task that may wait for the database ends with.
enum TaskOutput {
    Screen(Box<dyn Screen>),
    Action(Action),
}

type TaskResult = Result<TaskOutput, RequestError>;

pub(crate) struct App {
    /// The screen that is shown.
    top: Box<dyn Screen>,
    /// The screens that Esc goes back to, lowest first.
    beneath: Vec<Box<dyn Screen>>,
    question: Option<Question>,
    pending: Option<Pending<TaskResult>>,
    cx: Context,
}

impl App {
    pub async fn open(
        route: Route,
        session: PlayerSession,
        connect: ConnectCommand,
        capabilities: Capabilities,
    ) -> Result<App, RequestError> {
        // Someone who lost their connection in a race gets back into it.
        let route = match (route, race::unfinished(&session)) {
            (Route::Play(None) | Route::Lobby { room: None, .. }, Some(race)) => {
                Route::Race(Box::new(race))
            }
            (route, _) => route,
        };
        let is_newcomer = !account::is_kept(&session);
        let mut cx = Context::new(session, connect, capabilities);
        if is_newcomer && matches!(route, Route::Play(_) | Route::Daily | Route::Practice(_)) {
            cx.notices_mut().welcome();
        }
        let mut top = router::open(route, &cx).await?;
        cx.set_time(cx.session().services().now());
        top.opened(&mut cx);
        let mut app = App {
            top,
            beneath: Vec::new(),
            question: None,
            pending: None,
            cx,
        };
        app.update_top();
        Ok(app)
    }

    /// Sets the time for the calls that follow, and finishes a task whose result has come in.
    pub fn begin_frame(&mut self, now: Timestamp) {
        self.cx.set_time(now);
        if let Some(pending) = &mut self.pending
            && let Poll::Ready(result) = pending.poll()
        {
            self.pending = None;
            self.finish_task(result);
        }
    }

    /// While a task waits for the database, keys must wait too: they are meant for what it opens.
    pub fn takes_keys(&self) -> bool {
        self.pending.is_none()
    }

    /// Returns an error if the key ends the session.
    pub fn input(&mut self, key: Key) -> Result<(), StopReason> {
        match key {
            Key::Interrupt => return Err(StopReason::Quit),
            Key::Pasted(_) if !self.top.takes_text() => return Ok(()),
            _ => {}
        }
        self.cx.notices_mut().clear();
        if let Some(question) = self.question.take() {
            return self.answer(question, key);
        }
        let action = match self.top.input(key, &mut self.cx) {
            Some(action) => action,
            None => self.global_key(key)?,
        };
        self.apply(action);
        self.cx.notices_mut().end_welcome();
        Ok(())
    }

    /// Brings the shown screen up to date. Call it before [`App::view`].
    pub fn update(&mut self) {
        if self
            .beneath
            .first_mut()
            .is_some_and(|game| game.needs_attention(&self.cx))
        {
            self.close_all_but_lowest();
        }
        self.update_top();
        if self.pending.is_none()
            && let Some(route) = self.top.redirect(&self.cx)
        {
            self.apply(Action::Open(route));
        }
    }

    pub fn resize(&mut self, size: Size) {
        if size != self.cx.frame_info().size {
            self.cx.resize(size);
            self.update_top();
        }
    }

    pub fn view(&self) -> View {
        Frame::build(self.cx.frame_info(), |frame| {
            self.top.view(frame);
            if self
                .beneath
                .first()
                .is_some_and(|game| game.is_racing(self.cx.now()))
            {
                frame.notice(
                    StyleRole::Accent,
                    "Your race's clock is running. Esc goes back to it.",
                );
            }
            if let Some(question) = self.question {
                frame.popup(question_card(question));
            }
            self.cx.notices().view(frame);
        })
    }

    /// When the view will next change by itself.
    pub fn next_frame(&self) -> Option<Timestamp> {
        earliest([
            self.top.next_frame(self.cx.now()),
            self.cx.notices().next_change(),
        ])
    }

    /// Whether there is something to watch, so that a player who presses no key is not idle.
    pub fn is_showing_game(&self) -> bool {
        self.top.is_showing_game()
    }

    pub fn theme(&self) -> Theme {
        self.cx.frame_info().theme
    }

    /// Ends the session, and returns the text that stays on the terminal.
    pub fn close(self, reason: StopReason) -> String {
        let summary = self
            .screens()
            .find_map(|screen| screen.exit_summary(&self.cx));
        farewell::text(reason, summary, &self.cx)
    }

    /// Lowest first.
    fn screens(&self) -> impl Iterator<Item = &dyn Screen> {
        self.beneath.iter().chain([&self.top]).map(Box::as_ref)
    }

    fn global_key(&self, key: Key) -> Result<Action, StopReason> {
        let is_racing = || self.screens().any(|screen| screen.is_racing(self.cx.now()));
        Ok(match key.lowercase() {
            Key::Char('q') if is_racing() => Action::Ask(Question::LeaveRace),
            Key::Char('q') => return Err(StopReason::Quit),
            Key::Escape => Action::Back,
            Key::Tab | Key::Char('t') => Action::Open(Route::Leaderboard),
            Key::Char('m') => Action::Open(Route::Menu),
            Key::Char('?') => Action::Open(Route::Help),
            _ => Action::Stay,
        })
    }

    fn answer(&mut self, question: Question, key: Key) -> Result<(), StopReason> {
        if key.lowercase() == Key::Char('y') {
            match question {
                Question::NewGame => self.top.start_new_game(&mut self.cx),
                Question::LeaveRace => return Err(StopReason::Quit),
            }
        }
        Ok(())
    }

    fn apply(&mut self, action: Action) {
        match action {
            Action::Stay => {}
            Action::Ask(question) => self.question = Some(question),
            Action::Back => match self.beneath.pop() {
                Some(previous) => self.return_to(previous),
                None => self.apply(Action::Open(Route::Menu)),
            },
            Action::Finish(news) => {
                self.cx.say(StyleRole::Good, news);
                self.close_all_but_lowest();
            }
            Action::Open(route) => {
                let loading = router::open(route, &self.cx);
                self.start_task(loading.map_ok(TaskOutput::Screen).boxed());
            }
            Action::Run(task) => self.start_task(task.map_ok(TaskOutput::Action).boxed()),
        }
    }

    /// Most screens need nothing from the database, and open at once.
    fn start_task(&mut self, mut task: BoxFuture<'static, TaskResult>) {
        match task.as_mut().now_or_never() {
            Some(result) => self.finish_task(result),
            None => self.pending = Some(Pending::spawn(task, self.cx.session())),
        }
    }

    fn finish_task(&mut self, result: TaskResult) {
        self.cx.refresh_next_frame();
        match result {
            Ok(TaskOutput::Screen(screen)) => self.show(screen),
            Ok(TaskOutput::Action(action)) => self.apply(action),
            Err(error) => self.cx.show_error(&error),
        }
    }

    fn show(&mut self, screen: Box<dyn Screen>) {
        let previous = std::mem::replace(&mut self.top, screen);
        self.beneath.push(previous);
        if self.top.is_game() {
            self.beneath.clear();
        } else if self.beneath.len() == MAX_SCREENS {
            // The lowest screen is the game, which must stay.
            self.beneath.remove(1);
        }
        self.question = None;
        self.top.opened(&mut self.cx);
        self.update_top();
    }

    fn close_all_but_lowest(&mut self) {
        self.beneath.truncate(1);
        if let Some(lowest) = self.beneath.pop() {
            self.return_to(lowest);
        }
    }

    fn return_to(&mut self, screen: Box<dyn Screen>) {
        self.top = screen;
        self.cx.refresh_next_frame();
    }

    fn update_top(&mut self) {
        self.cx.begin_update();
        self.top.update(&mut self.cx);
    }
}

fn question_card(question: Question) -> Card {
    let keys = "y: yes    n: no";
    match question {
        Question::NewGame => Card::new("Start a new game?", ["This one ends here.", keys]),
        Question::LeaveRace => Card::new("Leave the race?", ["The clock keeps running.", keys]),
    }
}

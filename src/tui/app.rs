//! Gives keys to one terminal's top screen, and carries out the actions that it asks for.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use futures_util::{FutureExt, TryFutureExt};
use ratatui::layout::Size;
use tokio::time::timeout;

use super::action::{Action, Question};
use super::context::Context;
use super::frame::Frame;
use super::pending::{Pending, WAITING};
use super::route::Route;
use super::screen::Screen;
use super::stack::ScreenStack;
use super::theme::{StyleRole, Theme};
use super::widgets::Card;
use super::{farewell, key_layout, router};
use crate::client::{ConnectCommand, LinkState, StopReason};
use crate::model::player::{KeyLayout, PreferenceChange};
use crate::model::time::{Timestamp, earliest};
use crate::service::{PlayerSession, RequestError, account, login, race, status};
use crate::term::{Capabilities, Key, View};

const OTHER_SCRIPT: &str = "That key does nothing here. Use the arrow keys.";

/// What a task that may wait for the database ends with.
enum TaskOutput {
    Screen(Box<dyn Screen>),
    Action(Action),
}

type TaskResult = Result<TaskOutput, RequestError>;

pub(crate) struct App {
    screens: ScreenStack,
    question: Option<Question>,
    pending: Option<Pending<TaskResult>>,
    has_failed_slowly: bool,
    cx: Context,
}

impl App {
    pub async fn open(
        route: Route,
        session: Arc<PlayerSession>,
        connect: ConnectCommand,
        capabilities: Capabilities,
    ) -> Result<App, RequestError> {
        let route = first_route(route, &session).await;
        let is_newcomer = !account::is_registered(&session);
        let mut cx = Context::new(session, connect, capabilities);
        if is_newcomer && matches!(route, Route::Play(_) | Route::Daily | Route::Practice(_)) {
            cx.notices_mut().welcome();
        }
        let mut top = router::open(route, &cx).await?;
        cx.set_time(cx.session().services().now());
        top.opened(&mut cx);
        if let Some(note) = cx.connect().key_note() {
            cx.warn(note);
        }
        let mut app = App {
            screens: ScreenStack::new(top),
            question: None,
            pending: None,
            has_failed_slowly: false,
            cx,
        };
        app.update_top();
        Ok(app)
    }

    /// Sets the time for the calls that follow, and finishes a task whose result has come in.
    pub fn begin_pass(&mut self, now: Timestamp, link: LinkState) {
        self.cx.set_link(link);
        self.cx.set_time(now);
        if let Some(pending) = &mut self.pending
            && let Some(result) = pending.try_take()
        {
            self.has_failed_slowly = result.is_err() && pending.slow_at() <= now;
            self.pending = None;
            self.finish_task(result);
        }
    }

    /// While a task waits for the database, keys must wait too: they are meant for what it opens.
    pub fn takes_keys(&self) -> bool {
        self.pending.is_none()
    }

    /// Whether a task has just failed after a long wait. The keys that were pressed meanwhile were
    /// meant for what it would have opened, and would only start the wait again.
    pub fn take_failure(&mut self) -> bool {
        std::mem::take(&mut self.has_failed_slowly)
    }

    /// Whether `q` would ask to leave, and not be typed or move.
    pub fn quits_on_q(&self) -> bool {
        !self.screens.top().takes_text() && self.cx.preferences().keys == KeyLayout::Qwerty
    }

    /// Returns an error if the key ends the session.
    pub fn input(&mut self, pressed: Key) -> Result<(), StopReason> {
        let key = match pressed {
            Key::Interrupt => return Err(StopReason::Quit),
            _ if self.screens.top().takes_text() => pressed,
            Key::Pasted(_) => return Ok(()),
            _ => key_layout::translate(pressed, self.cx.preferences().keys),
        };
        self.cx.notices_mut().clear();
        if let Some(question) = self.question.take() {
            return self.answer(question, key);
        }
        let action = match self.screens.top_mut().input(key, &mut self.cx) {
            Some(action) => action,
            None if pressed.lowercase() == Key::Char('z') && key == pressed => {
                Action::Ask(Question::UseAzerty)
            }
            None => self.global_key(key, pressed)?,
        };
        self.apply(action);
        self.cx.notices_mut().end_welcome();
        Ok(())
    }

    /// Brings the shown screen up to date. Call it before [`App::view`].
    pub fn update(&mut self) {
        if let Some(game) = self.screens.hidden_game_mut()
            && game.needs_attention(&self.cx)
        {
            self.return_to_game();
        }
        self.update_top();
        if self.pending.is_none()
            && let Some(route) = self.screens.top_mut().redirect(&self.cx)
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
            self.screens.top().view(frame);
            if let Some(game) = self.screens.hidden_game()
                && game.is_racing(self.cx.now())
            {
                frame.notice(
                    StyleRole::Accent,
                    "Your race's clock is running. Esc goes back to it.",
                );
            }
            if let Some(question) = self.question {
                frame.popup(question_card(question));
            }
            if self.slow_at().is_some_and(|at| at <= self.cx.now()) {
                frame.notice(StyleRole::Accent, WAITING);
            } else {
                self.cx.notices().view(frame);
            }
        })
    }

    /// When the view will next change by itself.
    pub fn next_frame(&self) -> Option<Timestamp> {
        earliest([
            self.screens.top().next_frame(self.cx.now()),
            self.cx.notices().next_change(),
            self.slow_at().filter(|&at| self.cx.now() < at),
        ])
    }

    fn slow_at(&self) -> Option<Timestamp> {
        self.pending.as_ref().map(Pending::slow_at)
    }

    /// Whether there is something to watch, so that a player who presses no key is not idle.
    pub fn is_showing_game(&self) -> bool {
        self.screens.top().is_showing_game()
    }

    pub fn theme(&self) -> Theme {
        self.cx.frame_info().theme
    }

    /// Ends the session, and returns the text that stays on the terminal.
    pub async fn close(mut self, reason: StopReason) -> String {
        // A task that is not slow is waited for, so that the farewell can show its result.
        let clock = self.cx.session().services().clock();
        if let Some(pending) = self.pending.take()
            && let Ok(Some(result)) = timeout(clock.until(pending.slow_at()), pending.wait()).await
        {
            self.finish_task(result);
            self.update_top();
        }
        // A task that is still waiting shares the session, so dropping it here is not enough.
        login::stop_playing(self.cx.session());
        let summary = self
            .screens
            .iter()
            .find_map(|screen| screen.exit_summary(&self.cx));
        let safety = status::safety_of_moves(self.cx.session()).await;
        farewell::text(reason, summary, safety, &self.cx)
    }

    fn global_key(&mut self, key: Key, pressed: Key) -> Result<Action, StopReason> {
        let is_racing = || {
            self.screens
                .iter()
                .any(|screen| screen.is_racing(self.cx.now()))
        };
        Ok(match key.lowercase() {
            Key::Char('q') if is_racing() => Action::Ask(Question::LeaveRace),
            Key::Char('q') => return Err(StopReason::Quit),
            Key::Escape => Action::Back,
            Key::Tab | Key::Char('t') => Action::Open(Route::Leaderboard),
            Key::Char('m') => Action::Open(Route::Menu),
            Key::Char('?') => Action::Open(Route::Help),
            _ if matches!(pressed, Key::Char(c) if !c.is_ascii()) => {
                self.cx.inform(OTHER_SCRIPT);
                Action::Stay
            }
            _ => Action::Stay,
        })
    }

    fn answer(&mut self, question: Question, key: Key) -> Result<(), StopReason> {
        match (question, key.lowercase()) {
            (Question::NewGame, Key::Char('y')) => {
                self.screens.top_mut().start_new_game(&mut self.cx)
            }
            (Question::LeaveRace, Key::Char('y')) => return Err(StopReason::Quit),
            (Question::UseAzerty, Key::Char('y') | Key::Enter) => self
                .cx
                .change_preference(PreferenceChange::Keys(KeyLayout::Azerty)),
            // A hand that goes on playing must not close the card, and then quit with its next q.
            (Question::UseAzerty, Key::Char('z' | 'q' | 's' | 'd')) => {
                self.question = Some(question)
            }
            _ => {}
        }
        Ok(())
    }

    fn apply(&mut self, action: Action) {
        match action {
            Action::Stay => {}
            Action::Ask(question) => self.question = Some(question),
            Action::Back => {
                if self.screens.pop() {
                    self.cx.refresh_next_frame();
                } else {
                    self.apply(Action::Open(Route::Menu));
                }
            }
            Action::ReturnToGame(news) => {
                self.cx.report_success(news);
                self.return_to_game();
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
            None => {
                let session = self.cx.session();
                self.pending = Some(Pending::spawn(task, session.services(), session.waker()));
            }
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
        self.screens.push(screen);
        self.question = None;
        self.screens.top_mut().opened(&mut self.cx);
        self.update_top();
    }

    fn return_to_game(&mut self) {
        self.screens.close_all_but_lowest();
        self.cx.refresh_next_frame();
    }

    fn update_top(&mut self) {
        self.cx.begin_update();
        self.screens.top_mut().update(&mut self.cx);
    }
}

/// Someone who lost their connection in a race or a challenge gets back into it.
async fn first_route(asked: Route, session: &PlayerSession) -> Route {
    match (asked, race::unfinished(session)) {
        (Route::Play(None) | Route::Lobby { room: None, .. }, Some(race)) => {
            Route::Race(Box::new(race))
        }
        (Route::Play(None), None) => {
            let challenge = race::unfinished_challenge(session).await;
            challenge.map_or(Route::Play(None), Route::Challenge)
        }
        (asked, _) => asked,
    }
}

fn question_card(question: Question) -> Card {
    let keys = "y: yes    n: no";
    match question {
        Question::NewGame => Card::new("Start a new game?", ["This one ends here.", keys]),
        Question::LeaveRace => Card::new("Leave the race?", ["The clock keeps running.", keys]),
        Question::UseAzerty => Card::new(
            "AZERTY keyboard?",
            ["Move with Z Q S D,", "and quit with Ctrl-C.", keys],
        ),
    }
}

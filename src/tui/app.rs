//! Gives keys to one terminal's top screen, and carries out the actions that it asks for.

use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::{FutureExt, TryFutureExt};
use ratatui::layout::Size;
use tokio::time::timeout;

use super::action::{Action, Question};
use super::context::Context;
use super::frame::Frame;
use super::pending::Pending;
use super::route::Route;
use super::screen::Screen;
use super::stack::ScreenStack;
use super::theme::{StyleRole, Theme};
use super::widgets::Card;
use super::{farewell, router};
use crate::client::{ConnectCommand, StopReason};
use crate::model::time::{Timestamp, earliest};
use crate::service::{PlayerSession, RequestError, account, login, race};
use crate::term::{Capabilities, Key, View};

/// How long a session that is ending waits for its task, so that the farewell can show the result.
const LAST_TASK_TIMEOUT: Duration = Duration::from_secs(1);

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
        let is_newcomer = !account::is_registered(&session);
        let mut cx = Context::new(session, connect, capabilities);
        if is_newcomer && matches!(route, Route::Play(_) | Route::Daily | Route::Practice(_)) {
            cx.notices_mut().welcome();
        }
        let mut top = router::open(route, &cx).await?;
        cx.set_time(cx.session().services().now());
        top.opened(&mut cx);
        let mut app = App {
            screens: ScreenStack::new(top),
            question: None,
            pending: None,
            cx,
        };
        app.update_top();
        Ok(app)
    }

    /// Sets the time for the calls that follow, and finishes a task whose result has come in.
    pub fn begin_pass(&mut self, now: Timestamp) {
        self.cx.set_time(now);
        if let Some(pending) = &mut self.pending
            && let Some(result) = pending.try_take()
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
            Key::Pasted(_) if !self.screens.top().takes_text() => return Ok(()),
            _ => {}
        }
        self.cx.notices_mut().clear();
        if let Some(question) = self.question.take() {
            return self.answer(question, key);
        }
        let action = match self.screens.top_mut().input(key, &mut self.cx) {
            Some(action) => action,
            None => self.global_key(key)?,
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
            self.cx.notices().view(frame);
        })
    }

    /// When the view will next change by itself.
    pub fn next_frame(&self) -> Option<Timestamp> {
        earliest([
            self.screens.top().next_frame(self.cx.now()),
            self.cx.notices().next_change(),
        ])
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
        if let Some(pending) = self.pending.take()
            && let Ok(Some(result)) = timeout(LAST_TASK_TIMEOUT, pending.wait()).await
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
        farewell::text(reason, summary, &self.cx)
    }

    fn global_key(&self, key: Key) -> Result<Action, StopReason> {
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
            _ => Action::Stay,
        })
    }

    fn answer(&mut self, question: Question, key: Key) -> Result<(), StopReason> {
        if key.lowercase() == Key::Char('y') {
            match question {
                Question::NewGame => self.screens.top_mut().start_new_game(&mut self.cx),
                Question::LeaveRace => return Err(StopReason::Quit),
            }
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

fn question_card(question: Question) -> Card {
    let keys = "y: yes    n: no";
    match question {
        Question::NewGame => Card::new("Start a new game?", ["This one ends here.", keys]),
        Question::LeaveRace => Card::new("Leave the race?", ["The clock keeps running.", keys]),
    }
}

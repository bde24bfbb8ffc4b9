//! Gives keys and clicks to one terminal's top screen, and carries out the actions that it asks for.

mod input;
mod news_line;
mod race_offers;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use futures_util::{FutureExt, TryFutureExt};
use ratatui::layout::Size;
use tokio::time::timeout;

use self::news_line::{NewsLine, NewsRoom};
use self::race_offers::{OfferAudience, RaceOffers};
use super::appearance::Appearance;
use super::context::Context;
use super::frame::{Frame, Priority};
use super::pending::Pending;
use super::route::Route;
use super::router::{self, ScreenStack};
use super::screen::{Action, Question, Screen, ScreenKind};
use super::theme::StyleRole;
use crate::client::{ConnectCommand, LinkState};
use crate::model::accounts::{ClientLocale, KeyLayout, PreferenceChange};
use crate::model::id::PlayerId;
use crate::model::time::{Timestamp, earliest};
use crate::service::races::{self, running};
use crate::service::{PlayerSession, RequestError, accounts};
use crate::term::{Capabilities, TerminalReply, View};
use crate::text::{ExitSummary, Message, Text};

/// The result of a task that may wait for the database.
enum TaskOutput {
    Screen(Box<dyn Screen>),
    Action(Action),
}

type TaskResult = Result<TaskOutput, RequestError>;

pub(crate) struct App {
    screens: ScreenStack,
    /// The open question, with the action that a yes takes.
    question: Option<(Question, Action)>,
    offers: RaceOffers,
    news: NewsLine,
    pending: Pending<TaskResult>,
    has_failed_slowly: bool,
    /// Whether the last thing that the player did was with the mouse.
    is_using_mouse: bool,
    /// Until when the mouse is left to the terminal, after a drag on text to copy.
    selecting_until: Timestamp,
    cx: Context,
}

impl App {
    pub async fn open(
        route: Route,
        session: Arc<PlayerSession>,
        connect: ConnectCommand,
        capabilities: Capabilities,
        locale: ClientLocale,
    ) -> Result<App, RequestError> {
        let is_bare = matches!(route, Route::Play(None));
        let (route, note) = first_route(route, &session).await;
        let is_newcomer = !accounts::is_registered(&session);
        let mut cx = Context::new(session, connect, capabilities, locale);
        if is_newcomer && matches!(route, Route::Play(_) | Route::Daily | Route::Practice(_)) {
            cx.notices_mut().welcome();
        }
        let mut top = match router::open(route.clone(), &cx).await {
            // A lobby that the player has not asked for must not keep them from their own game.
            Err(_) if is_bare && matches!(route, Route::Lobby(..)) => {
                router::open(Route::Play(None), &cx).await?
            }
            opened => opened?,
        };
        // The offer comes last, so that nobody is refused a screen and entered in a race all the same.
        let mut offers = RaceOffers::default();
        if let Route::FindRival(invited) = route {
            races::offers::ask(cx.session(), invited).await?;
            offers.start_waiting(invited, &cx);
        }
        cx.set_time(cx.session().services().now());
        top.opened(&mut cx);
        if let Some(note) = note.or(cx.connect().key_note()) {
            cx.warn(note);
        }
        let mut app = App {
            screens: ScreenStack::new(top),
            question: None,
            offers,
            news: NewsLine::default(),
            pending: Pending::default(),
            has_failed_slowly: false,
            is_using_mouse: false,
            selecting_until: Timestamp::default(),
            cx,
        };
        app.update_top();
        Ok(app)
    }

    /// Sets the time for the calls that follow, and finishes a task whose result has come in. `has_change` says
    /// that a service or a task has woken the session.
    pub fn begin_pass(&mut self, now: Timestamp, link: LinkState, has_change: bool) {
        self.cx.begin_pass(link, has_change);
        self.cx.set_time(now);
        let slow_at = self.pending.slow_at();
        if let Some(result) = self.pending.take() {
            self.has_failed_slowly = result.is_err() && slow_at <= Some(now);
            self.finish_task(result);
        }
    }

    /// Whether keys are handled now. They wait while a task waits for the database, since they are
    /// meant for what it opens.
    pub fn takes_keys(&self) -> bool {
        !self.pending.is_running()
    }

    /// Whether a task has just failed after a long wait. The keys that were pressed meanwhile were
    /// meant for what it would have opened, and would only start the wait again.
    pub fn take_failure(&mut self) -> bool {
        std::mem::take(&mut self.has_failed_slowly)
    }

    pub fn learn(&mut self, reply: TerminalReply) {
        self.cx.learn(reply);
    }

    /// Brings the shown screen up to date. Call it before [`App::view`].
    pub fn update(&mut self) {
        if let Some(game) = self.screens.hidden_game_mut()
            && game.needs_attention(&self.cx)
        {
            self.return_to_game();
        }
        self.update_top();
        if !self.pending.is_running() {
            self.act_on_offers_and_redirects();
        }
        let is_on_board = self.screens.top().kind().is_board();
        let room = if self.offers.has_line() || self.cx.notices().has_any() {
            NewsRoom::Taken
        } else if is_on_board {
            NewsRoom::ForAny
        } else {
            NewsRoom::ForAdmins
        };
        self.news.update(room, &self.cx);
    }

    fn act_on_offers_and_redirects(&mut self) {
        let paired = self.offers.update(self.offer_audience(), &mut self.cx);
        if let Some(route) = paired.or_else(|| self.screens.top_mut().redirect(&self.cx)) {
            self.apply(Action::Open(route));
        }
    }

    fn offer_audience(&self) -> OfferAudience {
        let top = self.screens.top();
        if !self.cx.preferences().offers || top.kind().takes_text() || self.is_racing() {
            OfferAudience::Closed
        } else if top.kind().is_board() {
            OfferAudience::AnyOffer
        } else {
            OfferAudience::Invitations
        }
    }

    fn is_racing(&self) -> bool {
        let mut screens = self.screens.iter();
        screens.any(|screen| screen.is_racing(self.cx.now()))
    }

    pub fn resize(&mut self, size: Size) {
        if size != self.cx.surface().size {
            self.cx.resize(size);
            self.update_top();
        }
    }

    pub fn view(&self) -> View {
        Frame::build(self.cx.frame_info(), |frame| self.draw(frame))
    }

    fn draw(&self, frame: &mut Frame) {
        let screen = self.screens.top();
        screen.view(frame);
        let hidden = self.screens.hidden_game();
        let hidden = hidden.filter(|game| {
            !matches!(screen.kind(), ScreenKind::Room) || game.is_racing(self.cx.now())
        });
        if let Some(text) = hidden.and_then(|game| game.notice_when_hidden(self.cx.now())) {
            frame.announce(Priority::HiddenGame, StyleRole::Accent, text);
        }
        if let Some((question, _)) = &self.question {
            question.view(frame);
        }
        match self.pending.notice(self.cx.now()) {
            Some(text @ Message::Loading) => {
                frame.announce(Priority::Loading, StyleRole::Faint, text)
            }
            Some(text) => frame.announce(Priority::Waiting, StyleRole::Accent, text),
            None => {}
        }
        self.offers.view(frame);
        self.news.view(frame);
        let tells_guest = screen.kind().is_game() && self.cx.connect().has_pass();
        self.cx.notices().view(frame, tells_guest);
        self.cx.site_lines().view(frame);
    }

    /// Returns when a new view is next needed. The animation of a move needs none.
    pub fn next_frame(&self) -> Option<Timestamp> {
        // A race's clocks run on behind other screens, and may call the player back.
        let hidden = self.screens.hidden_game();
        let hidden_race = hidden.filter(|game| matches!(game.kind(), ScreenKind::Race));
        earliest([
            hidden_race.and_then(|race| race.next_frame(self.cx.now())),
            self.screens.top().next_frame(self.cx.now()),
            self.cx.notices().next_change(),
            self.cx.site_lines().next_change(),
            self.news.next_change(),
            self.offers.next_change(self.cx.now()),
            Some(self.selecting_until).filter(|&at| self.cx.now() < at),
            self.pending.next_notice(self.cx.now()),
        ])
    }

    /// Whether there is something to watch, so that a player who presses no key is not idle.
    pub fn is_showing_game(&self) -> bool {
        self.screens.top().is_showing_game()
    }

    pub fn appearance(&self) -> Appearance {
        self.cx.frame_info().appearance
    }

    pub fn take_copied_text(&mut self) -> Option<String> {
        self.cx.take_copied_text()
    }

    /// Waits for a task that is not slow, so that the farewell can show its result.
    pub async fn finish_quick_task(&mut self) {
        let clock = self.cx.session().services().clock();
        if let Some(slow_at) = self.pending.slow_at()
            && let Ok(Some(result)) = timeout(clock.until(slow_at), self.pending.wait()).await
        {
            self.finish_task(result);
            self.update_top();
        }
    }

    pub fn exit_summary(&self) -> Option<ExitSummary> {
        let mut screens = self.screens.iter();
        screens.find_map(|screen| screen.exit_summary(&self.cx))
    }

    pub fn daily_result(&self) -> Option<&str> {
        self.cx.daily_result()
    }

    fn apply(&mut self, action: Action) {
        match action {
            // Only a key can quit, and it does not come this far.
            Action::Stay | Action::Quit => {}
            Action::Ask(question, if_yes) => self.question = Some((question, *if_yes)),
            Action::EndGame => self.screens.top_mut().end_game(&mut self.cx),
            Action::UseAzerty => self
                .cx
                .change_preference(PreferenceChange::Keys(KeyLayout::Azerty)),
            Action::AwaitRival(invited) => self.await_rival(invited),
            Action::Open(Route::FindRival(invited)) => {
                self.apply(race_offers::ask(invited, &self.cx))
            }
            Action::Back => {
                if self.screens.pop() {
                    self.screens.top_mut().uncovered(&mut self.cx);
                    self.cx.refresh_next_frame();
                } else {
                    self.apply(Action::Open(Route::Menu));
                }
            }
            Action::Report(news) => self.cx.report_success(news),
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

    /// Starts a task, and finishes it at once if it needs nothing from the database, as most
    /// screens do.
    fn start_task(&mut self, mut task: BoxFuture<'static, TaskResult>) {
        match task.as_mut().now_or_never() {
            Some(result) => self.finish_task(result),
            None => self.pending.start(self.cx.session(), |_| task),
        }
    }

    fn finish_task(&mut self, result: TaskResult) {
        self.cx.refresh_next_frame();
        match result {
            Ok(TaskOutput::Screen(screen)) => self.show(screen),
            Ok(TaskOutput::Action(action)) => self.apply(action),
            Err(error) => {
                self.cx.show_error(&error);
                match error {
                    RequestError::InRace(race) => self.apply(Action::Open(Route::Race(race))),
                    RequestError::InChallenge(race) => {
                        self.apply(Action::Open(Route::Challenge(race)));
                    }
                    _ => {}
                }
            }
        }
    }

    fn await_rival(&mut self, invited: Option<PlayerId>) {
        self.offers.start_waiting(invited, &self.cx);
        if self.screens.lowest().kind().is_board() {
            self.return_to_game();
        } else {
            self.apply(Action::Open(self.cx.own_game()));
        }
    }

    fn show(&mut self, screen: Box<dyn Screen>) {
        if let ScreenKind::Board(route) = self.screens.lowest().kind() {
            self.cx.set_own_game(route);
        }
        if screen.is_racing(self.cx.now()) {
            self.offers.stop_waiting();
        }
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

/// Chooses the first screen. Someone who lost their connection in a race, a challenge or an event gets back
/// into it, and if they asked for another race, a note says why they are not in that.
async fn first_route(asked: Route, session: &PlayerSession) -> (Route, Option<Text>) {
    let own = running::own_race(session).and_then(|id| races::current(session.viewer(), id));
    let Some(own) = own else {
        if let Route::Play(None) = asked
            && let Some(race) = running::own_challenge(session).await
        {
            return (Route::Challenge(race), None);
        }
        if let Route::Play(None) = asked
            && let Some(room) = races::events::own_room_between_rounds(session)
        {
            return (Route::lobby(room), None);
        }
        return (asked, None);
    };
    let is_as_asked = match &asked {
        Route::Play(None) => true,
        Route::FindRival(_) => own.room().is_none(),
        Route::Lobby(room, _) => own.room() == Some(room),
        Route::Challenge(_) => false,
        _ => return (asked, None),
    };
    let note = (!is_as_asked).then(|| RequestError::InRace(own.id).text());
    (Route::Race(own.id), note)
}

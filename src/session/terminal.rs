//! A terminal's loop: handle keys, draw a frame, send it, wait.
//!
//! A frame is the bytes that bring the terminal up to date. While a slow link is full, none is
//! drawn. Keys and changes collect, and the next frame covers them all.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;

use super::display::TerminalDisplay;
use super::farewell::Farewell;
use super::input_queue::InputQueue;
use crate::client::{ClientIo, ConnectCommand, LinkState, Output, StopReason, Stream, WaitEnd};
use crate::clock::Moment;
use crate::commands::CommandError;
use crate::model::accounts::{ClientLocale, DisconnectReason};
use crate::model::limits::Rate;
use crate::model::time::{Millis, SECOND, Timestamp, earliest};
use crate::service::accounts::{self, login};
use crate::service::{PlayerSession, Services};
use crate::term::{Capabilities, Key, TerminalInput, escape};
use crate::text::{Language, Text};
use crate::tui::route::Route;
use crate::tui::{App, Appearance, Pending};

/// One pass handles keys for at most this long, before it draws and lets other sessions run.
const TIME_FOR_KEYS: Duration = Duration::from_micros(500);

/// Shows screens until the session ends, and returns its exit status.
pub(super) async fn run(
    route: Route,
    session: PlayerSession,
    connect: ConnectCommand,
    capabilities: Capabilities,
    locale: ClientLocale,
    io: &mut ClientIo<impl Output>,
) -> Result<u32, CommandError> {
    let session = Arc::new(session);
    // Opening is boxed, so that a session holds no memory for it afterwards.
    let opening = Box::pin(open(route, &session, &connect, capabilities, locale, io));
    let mut terminal = opening.await?;
    io.inbox().stop_watching_for_ctrl_c();
    let Err(reason) = terminal.run_until_stopped(io).await;
    let why = (reason != StopReason::Quit).then(|| Text::from(reason.clone()).to_string());
    tracing::info!(why, "left");
    let farewell = Box::pin(terminal.close(reason.clone(), &session, &connect)).await;
    drop(session);
    io.try_print(Stream::Output, &farewell).await;
    Ok(reason.exit_status())
}

async fn open(
    route: Route,
    session: &Arc<PlayerSession>,
    connect: &ConnectCommand,
    capabilities: Capabilities,
    locale: ClientLocale,
    io: &mut ClientIo<impl Output>,
) -> Result<Box<TerminalLoop>, CommandError> {
    login::start_playing(session)?;
    let services = session.services().clone();
    let language = accounts::language(session, &locale);
    let opening = App::open(
        route,
        session.clone(),
        connect.clone(),
        capabilities,
        locale,
    );
    let opened = wait_for(opening, &services, io, language).await;
    if opened.is_err() {
        login::stop_playing(session);
    }
    let terminal = Box::new(TerminalLoop::new(services, opened??, capabilities));
    let name = accounts::profile(session).name;
    tracing::info!(player = %session.player(), name = name.as_str(), "playing");
    if connect.is_new_guest() {
        io.print(Stream::Output, &connect.pass_note(language))
            .await?;
    }
    Ok(terminal)
}

struct TerminalLoop {
    services: Arc<Services>,
    app: App,
    inputs: InputQueue,
    display: TerminalDisplay,
    /// The server's uptime at the last key, or when there was last a game to watch.
    active_at: Millis,
}

impl TerminalLoop {
    fn new(services: Arc<Services>, app: App, capabilities: Capabilities) -> TerminalLoop {
        TerminalLoop {
            display: TerminalDisplay::new(capabilities, app.appearance()),
            inputs: InputQueue::default(),
            active_at: services.clock().uptime(),
            services,
            app,
        }
    }

    async fn run_until_stopped(
        &mut self,
        io: &mut ClientIo<impl Output>,
    ) -> Result<Infallible, StopReason> {
        loop {
            let moment = self.services.clock().read();
            let now = moment.time;
            let link = io.link_state(moment);
            self.app
                .begin_pass(now, link, io.inbox().waker().take_change());
            self.handle_input(io, moment)?;
            let idle_at = self.check_idle(moment)?;

            self.app.update();
            let (frame_at, animation_at) = if let LinkState::Full(wait) = link {
                let room_at = wait.map(|wait| now + wait);
                (earliest([room_at, self.app.next_frame()]), None)
            } else {
                let frame = self.draw(io, link, now);
                self.send(frame, io, moment).await?;
                let frame_at = self.display.redraw_allowed_at().or(self.app.next_frame());
                (frame_at, self.display.next_animation_frame())
            };

            if self.has_input_left() {
                tokio::task::yield_now().await;
            } else {
                let pass_at = earliest([self.inputs.deadline(), self.quit_at(), frame_at, idle_at]);
                self.animate_until(pass_at, animation_at, io).await?;
            }
        }
    }

    /// Waits for a wake-up, or until the next pass is due. Meanwhile it sends the frames of an animation,
    /// which need nothing from the app.
    async fn animate_until(
        &mut self,
        pass_at: Option<Timestamp>,
        mut animation_at: Option<Timestamp>,
        io: &mut ClientIo<impl Output>,
    ) -> Result<(), StopReason> {
        loop {
            let deadline = earliest([pass_at, animation_at]);
            if io.wait(deadline).await == WaitEnd::Woken || deadline == pass_at {
                return Ok(());
            }
            let moment = self.services.clock().read();
            if let LinkState::Full(_) = io.link_state(moment) {
                return Ok(());
            }
            let frame = self.display.animation_frame(moment.time);
            self.send(frame, io, moment).await?;
            animation_at = self.display.next_animation_frame();
        }
    }

    /// Sends a frame that was begun at this moment, unless it is empty.
    async fn send(
        &mut self,
        frame: Vec<u8>,
        io: &mut ClientIo<impl Output>,
        begun: Moment,
    ) -> Result<(), StopReason> {
        if frame.is_empty() {
            return Ok(());
        }
        let seconds = begun.instant.elapsed().as_secs_f64();
        self.services.metrics().frame_seconds.observe(seconds);
        io.send_frame(frame, begun).await
    }

    /// Gives the waiting keys to the app. Returns an error if the session must end.
    fn handle_input(
        &mut self,
        io: &mut ClientIo<impl Output>,
        moment: Moment,
    ) -> Result<(), StopReason> {
        let now = moment.time;
        let stop = io.inbox().stop_reason();
        if let Some(reason @ StopReason::Disconnected(_)) = stop {
            return Err(reason);
        }
        self.inputs.read(io.inbox(), now)?;
        if self.app.take_failure() {
            let had_quit = self.inputs.discard();
            if had_quit && self.app.quits_on_q() {
                self.app.press(Key::Char('q'))?;
            }
        }
        let rate = Rate {
            count: self.services.settings().limits().keys_per_second,
            per: SECOND,
        };
        while self.app.takes_keys()
            && let Some(input) = self.inputs.next(rate, now)
        {
            io.check_reading(moment)?;
            self.active_at = moment.uptime;
            match input {
                TerminalInput::Key(Key::Redraw) => self.display.request_redraw(),
                TerminalInput::Key(key) => self.app.press(key)?,
                TerminalInput::Mouse(gesture) => self.app.use_mouse(gesture)?,
                TerminalInput::Reply(reply) => self.app.learn(reply),
            }
            if self.inputs.has_key_ready() && moment.instant.elapsed() > TIME_FOR_KEYS {
                break;
            }
        }

        let has_ended = self.inputs.is_empty() && self.app.takes_keys() && io.inbox().is_drained();
        let is_quit_overdue = self.quit_at().is_some_and(|at| at <= now);
        match stop {
            _ if is_quit_overdue => Err(StopReason::Quit),
            // Keys that a client sent before it left still count, unless they would have to wait.
            _ if self.has_input_left() => Ok(()),
            Some(reason) => Err(reason),
            None if has_ended || self.inputs.is_interrupted() => Err(StopReason::Quit),
            None => Ok(()),
        }
    }

    /// Whether this pass left input that the next can handle at once.
    fn has_input_left(&self) -> bool {
        self.inputs.is_behind() || (self.inputs.has_key_ready() && self.app.takes_keys())
    }

    /// Returns when a `q` that is waiting behind other keys ends the session anyway.
    fn quit_at(&self) -> Option<Timestamp> {
        let overdue_at = self.inputs.quit_overdue_at()?;
        self.app.quits_on_q().then_some(overdue_at)
    }

    /// Returns when the session will count as idle, or an error if it does by now.
    fn check_idle(&mut self, now: Moment) -> Result<Option<Timestamp>, StopReason> {
        if self.app.is_showing_game() {
            self.active_at = now.uptime;
        }
        match self.services.idle_at(self.active_at, now) {
            Some(idle_at) if idle_at <= now.time => Err(StopReason::Idle),
            idle_at => Ok(idle_at),
        }
    }

    fn draw(&mut self, io: &ClientIo<impl Output>, link: LinkState, now: Timestamp) -> Vec<u8> {
        if let Some(size) = io.inbox().take_size() {
            self.display.resize(size);
        }
        self.display.frame(&mut self.app, link, now)
    }

    /// Returns what restores the terminal, and the text that then stays on it.
    async fn close(
        mut self,
        reason: StopReason,
        session: &PlayerSession,
        connect: &ConnectCommand,
    ) -> String {
        self.app.finish_quick_task().await;
        let Appearance {
            language, symbols, ..
        } = self.app.appearance();
        let farewell = Farewell {
            reason,
            summary: self.app.exit_summary(),
            daily_result: self.app.daily_result().map(str::to_owned),
            session,
            connect,
        };
        let text = symbols.convert(&farewell.stop_playing(language).await);
        if self.display.has_entered() {
            [escape::CLEAR, escape::LEAVE, &text].concat()
        } else {
            text
        }
    }
}

/// Runs `work`. If it takes long, the player is told so meanwhile, and can leave without its result.
pub(super) async fn wait_for<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
    services: &Arc<Services>,
    io: &mut ClientIo<impl Output>,
    language: Language,
) -> Result<T, StopReason> {
    let mut work = work.boxed();
    if let Some(result) = work.as_mut().now_or_never() {
        return Ok(result);
    }
    let mut pending = Pending::default();
    pending.start_for(services, io.inbox().waker(), work);
    let mut shown = None;
    let outcome = loop {
        if let Some(result) = pending.take() {
            break Ok(result);
        }
        if services.is_closing() {
            break Err(StopReason::Disconnected(DisconnectReason::Shutdown));
        }
        let now = services.now();
        // Until the work is slow, a client that typed ahead and left still gets its keys played.
        if let Some(reason) = io
            .inbox()
            .stop_reason()
            .filter(|_| pending.slow_at() <= Some(now))
        {
            break Err(reason);
        }
        if let Some(notice) = pending.notice(now).filter(|&notice| shown != Some(notice)) {
            shown = Some(notice);
            io.try_print(
                Stream::Output,
                &escape::status_line(notice.translate(language)),
            )
            .await;
        }
        io.wait(pending.next_notice(now)).await;
    };
    if shown.is_some() {
        io.try_print(Stream::Output, escape::ERASE_LINE).await;
    }
    outcome
}

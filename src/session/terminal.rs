//! A terminal's loop: handle keys, draw a frame, send it, wait.
//!
//! A frame is the bytes that bring the terminal up to date. One is in flight at a time. While a
//! slow client takes it, keys and changes collect, and the next frame covers them all.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Instant;

use super::display::TerminalDisplay;
use super::keyboard::Keyboard;
use crate::client::{ClientIo, ConnectCommand, Output, StopReason, Stream};
use crate::commands::CommandError;
use crate::model::disconnect::DisconnectReason;
use crate::model::rate::Rate;
use crate::model::time::{SECOND, Timestamp, earliest};
use crate::service::{PlayerSession, Services, account, login};
use crate::term::{Capabilities, Key, escape};
use crate::tui::App;
use crate::tui::route::Route;

/// Shows screens until the session ends, and returns its exit status.
pub(super) async fn run(
    route: Route,
    session: PlayerSession,
    connect: ConnectCommand,
    capabilities: Capabilities,
    io: &mut ClientIo<impl Output>,
) -> Result<u32, CommandError> {
    login::start_playing(&session)?;
    let services = session.services().clone();
    let player = session.player();
    let name = account::profile(&session).name;
    let pass_note = connect.is_new_guest().then(|| connect.pass_note());

    let app = Box::pin(App::open(route, session, connect, capabilities)).await?;
    tracing::info!(%player, name = name.as_str(), "playing");
    let mut terminal = TerminalLoop::new(services, app, capabilities);
    if let Some(note) = pass_note {
        io.print(Stream::Output, &note).await?;
    }

    let Err(reason) = terminal.run_until_stopped(io).await;
    let why = (reason != StopReason::Quit).then(|| reason.to_string());
    tracing::info!(why, "left");
    let farewell = Box::pin(terminal.close(reason)).await;
    io.print_last(Stream::Output, &farewell).await;
    Ok(exit_status(reason))
}

fn exit_status(reason: StopReason) -> u32 {
    match reason {
        StopReason::Quit
        | StopReason::Idle
        | StopReason::Disconnected(DisconnectReason::Shutdown) => 0,
        _ => 1,
    }
}

struct TerminalLoop {
    services: Arc<Services>,
    app: App,
    keyboard: Keyboard,
    display: TerminalDisplay,
    /// Whether the terminal has been switched to its alternate screen.
    has_entered: bool,
    last_active_at: Timestamp,
}

impl TerminalLoop {
    fn new(services: Arc<Services>, app: App, capabilities: Capabilities) -> TerminalLoop {
        TerminalLoop {
            display: TerminalDisplay::new(capabilities, app.theme()),
            keyboard: Keyboard::default(),
            has_entered: false,
            last_active_at: services.now(),
            services,
            app,
        }
    }

    async fn run_until_stopped(
        &mut self,
        io: &mut ClientIo<impl Output>,
    ) -> Result<Infallible, StopReason> {
        loop {
            let started = Instant::now();
            let now = self.services.now();
            self.app.begin_pass(now);
            self.handle_input(io, now)?;
            let idle_at = self.check_idle(now)?;

            self.app.update();
            let frame = self.draw(io, now);
            if !frame.is_empty() {
                self.services.metrics().count_frame(started.elapsed());
                io.send(Stream::Output, frame).await?;
            }

            let key_at = self.keyboard.deadline().filter(|_| self.app.takes_keys());
            let frame_at = self.display.redraw_allowed_at().or(self.app.next_frame());
            if key_at == Some(now) {
                // Input is left over from this pass. Other tasks run first, and then it goes on.
                tokio::task::yield_now().await;
            } else {
                io.wait(earliest([key_at, frame_at, idle_at])).await;
            }
        }
    }

    /// Gives the waiting keys to the app. Returns an error if the session must end.
    fn handle_input(
        &mut self,
        io: &ClientIo<impl Output>,
        now: Timestamp,
    ) -> Result<(), StopReason> {
        let inbox = io.inbox();
        // Keys that a client sent before it left still count, unless the server ended the session.
        // Those that are behind a task that waits for the database are dropped.
        let stop = inbox.stop_reason();
        if let Some(reason @ StopReason::Disconnected(_)) = stop {
            return Err(reason);
        }
        let rate = Rate {
            count: self.services.settings().limits().keys_per_second,
            per: SECOND,
        };
        self.keyboard.begin_pass();
        while self.app.takes_keys()
            && let Some(key) = self.keyboard.next_key(inbox, rate, now)
        {
            self.last_active_at = now;
            match key {
                Key::Redraw => self.display.request_redraw(),
                key => self.app.input(key)?,
            }
        }
        let has_handled_all = self.app.takes_keys() && !self.keyboard.is_holding_input();
        match stop {
            Some(reason) => Err(reason),
            None if has_handled_all && inbox.is_drained() => Err(StopReason::Quit),
            None => Ok(()),
        }
    }

    /// Returns when the session will count as idle, or an error if it does by now.
    fn check_idle(&mut self, now: Timestamp) -> Result<Option<Timestamp>, StopReason> {
        if self.app.is_showing_game() {
            self.last_active_at = now;
        }
        match self.services.settings().idle_at(self.last_active_at) {
            Some(idle_at) if idle_at <= now => Err(StopReason::Idle),
            idle_at => Ok(idle_at),
        }
    }

    fn draw(&mut self, io: &ClientIo<impl Output>, now: Timestamp) -> Vec<u8> {
        if let Some(size) = io.inbox().take_size() {
            self.display.resize(size);
        }
        let frame = self.display.frame(&mut self.app, now);
        if self.has_entered || frame.is_empty() {
            return frame;
        }
        // The switch goes out with the first frame, to save a packet.
        self.has_entered = true;
        [escape::ENTER.as_bytes(), &frame].concat()
    }

    /// Returns what restores the terminal, and the text that then stays on it.
    async fn close(self, reason: StopReason) -> String {
        let farewell = self.app.close(reason).await;
        if self.has_entered {
            [escape::CLEAR, escape::LEAVE, &farewell].concat()
        } else {
            farewell
        }
    }
}

//! A terminal's loop: take keys, draw a frame, send it, wait.
//!
//! One frame is in flight at a time. While a slow client takes it, keys and news
//! collect, and the next frame covers them all.

use std::collections::VecDeque;
use std::time::Instant;

use ratatui::layout::Size;

use super::app::App;
use super::destination::Route;
use crate::client::ConnectCommand;
use crate::client::{ClientIo, StopReason};
use crate::client::{Inbox, Output, Stream};
use crate::commands::CommandError;
use crate::model::disconnect::DisconnectReason;
use crate::model::rate::{Rate, RateLimiter};
use crate::model::time::{SECOND, Timestamp};
use crate::service::PlayerSession;
use crate::ui::keys::Decoder;
use crate::ui::terminal::{CLEAR, Capabilities, ENTER, LEAVE, usable_size};
use crate::ui::{Key, Painter, Scene};

/// Input handled before a frame is drawn and other sessions get their turn.
const BYTES_PER_TURN: usize = 512;
/// A whole frame costs many ordinary ones, so resizes, themes and Ctrl-L are paced.
const REPAINTS: Rate = Rate { count: 20, per: SECOND };

/// Keys, at the pace that the limit allows.
#[derive(Default)]
struct Keyboard {
    decoder: Decoder,
    decoded: VecDeque<Key>,
    allowance: RateLimiter,
    /// When the keys that are being held back may go on.
    resume_at: Option<Timestamp>,
}

impl Keyboard {
    fn next(&mut self, inbox: &Inbox, budget: &mut usize, rate: Rate, now: Timestamp) -> Option<Key> {
        self.resume_at = None;
        while self.decoded.is_empty() {
            let Some(left) = budget.checked_sub(1) else {
                self.resume_at = Some(now);
                return None;
            };
            *budget = left;
            let Some(byte) = inbox.pop() else {
                self.decoder.expire(now, &mut self.decoded);
                break;
            };
            self.decoder.push(byte, now, &mut self.decoded);
        }
        // Pasted text makes no moves, so a long paste need not hold up the keys behind it.
        if !matches!(self.decoded.front()?, Key::Pasted(_)) {
            self.resume_at = self.allowance.take(rate, now).err();
        }
        self.decoded.pop_front_if(|_| self.resume_at.is_none())
    }
}

/// The terminal's content and size.
struct Display {
    painter: Painter,
    size: Size,
    /// A whole frame is owed, and nothing else is drawn until it may be.
    repaint_owed: bool,
    repaints: RateLimiter,
}

impl Display {
    /// The bytes of the next frame, or when to ask again.
    fn frame(&mut self, app: &mut App, now: Timestamp) -> Result<Vec<u8>, Timestamp> {
        if self.repaint_owed || self.painter.would_repaint(app.look()) {
            self.repaints.take(REPAINTS, now)?;
            self.repaint_owed = false;
            self.painter.forget();
        }
        let (mut scene, mut bytes) = (Scene::new(self.size), Vec::with_capacity(1024));
        app.draw(&mut scene);
        self.painter.paint(scene, app.look(), &mut bytes);
        Ok(bytes)
    }
}

pub(super) async fn run(
    destination: Route,
    visit: PlayerSession,
    contact: ConnectCommand,
    capabilities: Capabilities,
    link: &mut ClientIo<impl Output>,
) -> Result<u32, CommandError> {
    crate::service::login::start_playing(&visit)?;
    let mut app = Box::pin(App::open(destination, visit, contact, capabilities)).await?;
    tracing::info!(player = %app.visit().player(), name = crate::service::account::profile(&app.visit(), ).name.as_str(), "playing");
    if app.contact().is_new_guest() {
        link.print(Stream::Output, &app.contact().pass_note()).await?;
    }
    // It goes out with the first frame, to save a packet.
    let mut prologue = ENTER;
    let Err(stop) = converse(&mut app, &mut prologue, link).await;
    let reason = if stop == StopReason::Quit { String::new() } else { format!("{stop}\n") };
    tracing::info!(why = Some(reason.trim()).filter(|why| !why.is_empty()), "left");
    let farewell = format!("{reason}{}", app.farewell(stop));
    drop(app);
    let restore = if prologue.is_empty() { [CLEAR, LEAVE].concat() } else { String::new() };
    link.print_last(Stream::Output, &(restore + &farewell)).await;
    Ok(u32::from(!matches!(
        stop,
        StopReason::Quit | StopReason::Idle | StopReason::Disconnected(DisconnectReason::Shutdown)
    )))
}

async fn converse(
    app: &mut App,
    prologue: &mut &str,
    link: &mut ClientIo<impl Output>,
) -> Result<std::convert::Infallible, StopReason> {
    let services = app.visit().services().clone();
    let mut keyboard = Keyboard::default();
    let size = usable_size(0, 0);
    let mut display =
        Display { painter: Painter::default(), size, repaint_owed: false, repaints: RateLimiter::default() };
    let mut active_at = services.now();
    loop {
        let (started, now) = (Instant::now(), services.now());
        let stop = link.inbox().stop_reason();
        if let Some(stop @ StopReason::Disconnected(_)) = stop {
            return Err(stop);
        }
        app.begin_turn(now);
        let rate = Rate { count: services.settings().limits().keys_per_second, per: SECOND };
        let mut budget = BYTES_PER_TURN;
        while let Some(key) = keyboard.next(link.inbox(), &mut budget, rate, now) {
            active_at = now;
            display.repaint_owed |= key == Key::Redraw;
            app.key(key).await?;
        }
        if app.is_entertained() {
            active_at = now;
        }
        let idle_at = services.settings().idle_at(active_at);
        let drained = (keyboard.resume_at.is_none() && link.inbox().is_drained()).then_some(StopReason::Quit);
        if let Some(stop) =
            stop.or(drained).or(idle_at.filter(|&idle_at| idle_at <= now).map(|_| StopReason::Idle))
        {
            return Err(stop);
        }

        app.update().await;
        if let Some(size) = link.inbox().take_size() {
            (display.size, display.repaint_owed) = (size, true);
        }
        let frame = display.frame(app, now);
        let repaint_at = frame.as_ref().err().copied();
        if let Some(mut bytes) = frame.ok().filter(|bytes| !bytes.is_empty()) {
            if !prologue.is_empty() {
                bytes.splice(..0, std::mem::take(prologue).bytes());
            }
            services.metrics().count_frame(started.elapsed());
            link.send(Stream::Output, bytes).await?;
        }
        if keyboard.resume_at == Some(now) {
            tokio::task::yield_now().await;
        } else {
            let typing = keyboard.resume_at.or(keyboard.decoder.deadline());
            link.wait([typing, repaint_at.or(app.next_frame()), idle_at].into_iter().flatten().min()).await;
        }
    }
}

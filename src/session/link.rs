//! A session's way to its client: one write at a time, and never an endless wait.

use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use tokio::time::{Instant, Sleep, sleep, timeout};

use super::inbox::{Inbox, MAX_WAITING_INPUT};
use crate::hub::Hub;
use crate::model::event::DisconnectReason;
use crate::model::time::{MINUTE, Millis, Timestamp};

/// A client that takes none of our output for this long is dropped.
const STALL: Millis = MINUTE;
/// How long a write may go on once the session has been told to end.
const GRACE: Millis = 300;
const LAST_WORDS: Duration = Duration::from_secs(1);
/// Long output is sent in pieces, each of which gets the full [`STALL`].
pub(super) const PIECE: usize = 16 * 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stream {
    Output,
    Errors,
}

/// The sending half of a channel.
pub(crate) trait Output: Send + Sync {
    /// Waits while the client is not reading. Says whether the channel is still open.
    fn send(&self, stream: Stream, bytes: Bytes) -> impl Future<Output = bool> + Send;
}

/// Why a session ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Stop {
    #[error("Interrupted.")]
    Quit,
    #[error("The connection was lost.")]
    Gone,
    #[error("Closed, as nothing that was sent to you was being read.")]
    Stalled,
    #[error("Closed, as too much input was waiting (over {} KiB). Send it more slowly.", MAX_WAITING_INPUT / 1024)]
    Flooded,
    #[error("Closed, as you were idle for a while.")]
    Idle,
    #[error(transparent)]
    Dismissed(DisconnectReason),
}

pub(super) struct ClientIo<O> {
    pub inbox: Arc<Inbox>,
    hub: Arc<Hub>,
    output: O,
    is_terminal: bool,
    alarm: Pin<Box<Sleep>>,
}

impl<O: Output> ClientIo<O> {
    pub fn new(hub: Arc<Hub>, inbox: Arc<Inbox>, output: O, is_terminal: bool) -> ClientIo<O> {
        ClientIo { inbox, hub, output, is_terminal, alarm: Box::pin(sleep(Duration::ZERO)) }
    }

    pub async fn send(&self, stream: Stream, bytes: Vec<u8>) -> Result<(), Stop> {
        let mut sending =
            pin!(self.output.send(stream, bytes.into()).map(|open| open.then_some(()).ok_or(Stop::Gone)));
        if let Some(sent) = sending.as_mut().now_or_never() {
            return sent;
        }
        // The bell may ring for other reasons meanwhile, and whoever waits next must hear of it.
        let mut give_up_at = self.hub.now() + STALL;
        let sent = loop {
            tokio::select! {
                biased;
                sent = &mut sending => break sent,
                _ = timeout(self.hub.clock().until(give_up_at), self.inbox.waker.wait()) => {}
            }
            let (stop, now) = (self.inbox.stop(), self.hub.now());
            // `forget` and `link` end their own visit, and their answer must still get out.
            give_up_at = give_up_at.min(now + if stop.is_some() { GRACE } else { STALL });
            if now >= give_up_at {
                break Err(stop.unwrap_or(Stop::Stalled));
            }
        };
        self.inbox.waker.wake();
        sent
    }

    /// On a terminal, lines end in CRLF.
    fn lines(&self, text: &str) -> String {
        if self.is_terminal { text.replace('\n', "\r\n") } else { text.to_owned() }
    }

    pub async fn say(&self, stream: Stream, text: &str) -> Result<(), Stop> {
        for piece in self.lines(text).as_bytes().chunks(PIECE) {
            self.send(stream, piece.to_vec()).await?;
        }
        Ok(())
    }

    /// Sends `prefix` and `text` if the client will take them soon.
    pub async fn last_words(&self, stream: Stream, prefix: &str, text: &str) {
        if !self.inbox.is_hung_up() {
            let words = format!("{prefix}{}", self.lines(text));
            let _ = timeout(LAST_WORDS, self.output.send(stream, words.into())).await;
        }
    }

    /// When a session that was last active at this time is idle.
    pub fn idle_at(&self, active_at: Timestamp) -> Option<Timestamp> {
        let minutes = self.hub.settings().limits.idle_minutes;
        (minutes > 0).then(|| active_at + Millis::from(minutes) * MINUTE)
    }

    /// Waits for the bell, or for `deadline` at the latest. It may return early.
    pub async fn wait(&mut self, deadline: Option<Timestamp>) {
        // Waking now and then picks up a changed idle limit.
        const LONGEST: Duration = Duration::from_secs(300);
        let due = Instant::now()
            + deadline.map_or(LONGEST, |deadline| self.hub.clock().until(deadline).min(LONGEST));
        // An alarm that is set too early is left to ring: that is cheaper than moving it at every key.
        if self.alarm.is_elapsed() || due < self.alarm.deadline() {
            self.alarm.as_mut().reset(due);
        }
        tokio::select! {
            biased;
            () = self.inbox.waker.wait() => {}
            () = &mut self.alarm => {}
        }
    }
}

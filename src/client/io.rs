//! Sending to a client and waiting for it. One write is in flight at a time, and every wait ends.

use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use tokio::time::{Instant, Sleep, sleep, timeout};

use super::inbox::{Inbox, StopReason};
use crate::clock::Clock;
use crate::model::time::{MINUTE, Millis, Timestamp};

/// A client that takes none of a write for this long is dropped.
const STALL_TIMEOUT: Millis = MINUTE;
/// How long a write may go on once the session has been told to end.
const STOP_TIMEOUT: Millis = 300;
const LAST_WRITE_TIMEOUT: Duration = Duration::from_secs(1);
/// A session wakes at least this often, and so notices a changed idle limit.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// Long text is sent in writes of this size, each with the full [`STALL_TIMEOUT`].
pub(crate) const MAX_WRITE: usize = 16 * 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stream {
    Output,
    Errors,
}

/// The sending half of a transport's channel.
pub(crate) trait Output: Send + Sync {
    /// Waits while the client is not reading. Says whether the channel is still open.
    fn send(&self, stream: Stream, bytes: Bytes) -> impl Future<Output = bool> + Send;
}

pub(crate) struct ClientIo<O> {
    inbox: Arc<Inbox>,
    output: O,
    clock: Clock,
    is_terminal: bool,
    timer: Pin<Box<Sleep>>,
}

impl<O: Output> ClientIo<O> {
    pub fn new(inbox: Arc<Inbox>, output: O, clock: Clock, is_terminal: bool) -> ClientIo<O> {
        ClientIo {
            inbox,
            output,
            clock,
            is_terminal,
            timer: Box::pin(sleep(Duration::ZERO)),
        }
    }

    pub fn inbox(&self) -> &Inbox {
        &self.inbox
    }

    /// Returns once the transport has taken the bytes.
    pub async fn send(&self, stream: Stream, bytes: Vec<u8>) -> Result<(), StopReason> {
        let mut sending = pin!(self.output.send(stream, bytes.into()));
        let is_open = match sending.as_mut().now_or_never() {
            Some(is_open) => is_open,
            None => self.wait_for_slow_client(sending).await?,
        };
        if is_open {
            Ok(())
        } else {
            Err(StopReason::ConnectionLost)
        }
    }

    async fn wait_for_slow_client(
        &self,
        mut sending: Pin<&mut impl Future<Output = bool>>,
    ) -> Result<bool, StopReason> {
        let waker = self.inbox.waker();
        let mut give_up_at = self.clock.now() + STALL_TIMEOUT;
        let sent = loop {
            tokio::select! {
                biased;
                is_open = &mut sending => break Ok(is_open),
                _ = timeout(self.clock.until(give_up_at), waker.woken()) => {}
            }
            let now = self.clock.now();
            let stop = self.inbox.stop_reason();
            // `forget` and `link` end their own session, and their answer must still get out.
            let time_left = if stop.is_some() {
                STOP_TIMEOUT
            } else {
                STALL_TIMEOUT
            };
            give_up_at = give_up_at.min(now + time_left);
            if now >= give_up_at {
                break Err(stop.unwrap_or(StopReason::Stalled));
            }
        };
        // The loop may have used up a wake-up that was meant for the next wait.
        waker.wake();
        sent
    }

    pub async fn print(&self, stream: Stream, text: &str) -> Result<(), StopReason> {
        for piece in self.with_line_endings(text).as_bytes().chunks(MAX_WRITE) {
            self.send(stream, piece.to_vec()).await?;
        }
        Ok(())
    }

    /// Prints the last text of a session, if the client takes it soon.
    pub async fn print_last(&self, stream: Stream, text: &str) {
        if !self.inbox.is_closed() {
            let sending = self
                .output
                .send(stream, self.with_line_endings(text).into());
            let _ = timeout(LAST_WRITE_TIMEOUT, sending).await;
        }
    }

    fn with_line_endings(&self, text: &str) -> String {
        if self.is_terminal {
            text.replace('\n', "\r\n")
        } else {
            text.to_owned()
        }
    }

    /// Waits for a wake-up, or until `deadline`. It may return early.
    pub async fn wait(&mut self, deadline: Option<Timestamp>) {
        let until_deadline = deadline.map_or(LONGEST_WAIT, |deadline| self.clock.until(deadline));
        let due = Instant::now() + until_deadline.min(LONGEST_WAIT);
        // A timer that is set too early is left to fire, which is cheaper than moving it each key.
        if self.timer.is_elapsed() || due < self.timer.deadline() {
            self.timer.as_mut().reset(due);
        }
        tokio::select! {
            biased;
            () = self.inbox.waker().woken() => {}
            () = &mut self.timer => {}
        }
    }
}

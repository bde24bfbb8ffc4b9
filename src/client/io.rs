//! Sending to a client and waiting for it. One write is in flight at a time, and every wait ends.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use tokio::time::{Sleep, sleep, timeout};

use super::inbox::{Inbox, StopReason};
use super::pacer::{LinkState, Pacer};
use crate::clock::{Clock, Moment};
use crate::model::time::{MINUTE, Millis, Timestamp};

/// A client that takes none of a write for this long is dropped.
const STALL_TIMEOUT: Millis = MINUTE;
/// How long a write may go on once the session has been told to end.
const STOP_TIMEOUT: Millis = 300;
const LAST_WRITE_TIMEOUT: Duration = Duration::from_secs(1);
/// A session wakes at least this often, and so notices a changed idle limit.
const LONGEST_WAIT: Millis = 5 * MINUTE;
/// Long text is sent in writes of this size, each with the full [`STALL_TIMEOUT`].
pub(crate) const MAX_WRITE: usize = 16 * 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stream {
    Output,
    Errors,
}

/// Why [`ClientIo::wait`] has returned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WaitEnd {
    Woken,
    /// Only time has passed.
    Timer,
}

/// The sending half of a transport's channel.
pub(crate) trait Output: Send + Sync {
    /// Sends bytes, and waits while the client is not reading. Returns false if the channel has
    /// closed.
    fn send(&self, stream: Stream, bytes: Bytes) -> impl Future<Output = bool> + Send;

    /// Returns once the client has read all that was sent before the future's first poll, or is
    /// gone.
    fn probe(&self) -> impl Future<Output = ()> + Send + 'static;
}

pub(crate) struct ClientIo<O> {
    inbox: Arc<Inbox>,
    output: O,
    clock: Clock,
    is_terminal: bool,
    timer: Pin<Box<Sleep>>,
    link: Mutex<Link>,
}

/// The pacer, and the probes whose answers it is waiting for.
#[derive(Default)]
struct Link {
    pacer: Pacer,
    probes: Vec<BoxFuture<'static, ()>>,
}

impl<O: Output> ClientIo<O> {
    pub fn new(inbox: Arc<Inbox>, output: O, clock: Clock, is_terminal: bool) -> ClientIo<O> {
        ClientIo {
            inbox,
            output,
            clock,
            is_terminal,
            timer: Box::pin(sleep(Duration::ZERO)),
            link: Mutex::default(),
        }
    }

    pub fn inbox(&self) -> &Inbox {
        &self.inbox
    }

    /// Whether the client has a terminal, which shows only what it is sent, and not what is typed.
    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Judges the link by all the answers that have come. A wait that a key ends has not read them.
    pub fn link_state(&mut self, now: Moment) -> LinkState {
        link_opens(&self.link, &self.clock).now_or_never();
        self.link.get_mut().pacer.state(now.uptime)
    }

    /// Fails if the client goes on typing and reads nothing. Call it for each key.
    pub fn check_reading(&mut self, now: Moment) -> Result<(), StopReason> {
        if self.link.get_mut().pacer.is_typing_blind(now.uptime) {
            return Err(StopReason::Stalled);
        }
        Ok(())
    }

    /// Sends a terminal's frame, and the probes from which [`ClientIo::link_state`] is judged.
    pub async fn send_frame(&mut self, frame: Vec<u8>, now: Moment) -> Result<(), StopReason> {
        let bytes = frame.len();
        if self.link.get_mut().pacer.probe_before_frame(now.uptime) {
            self.send_probe();
        }
        self.send(Stream::Output, frame).await?;
        if self
            .link
            .get_mut()
            .pacer
            .probe_after_frame(bytes, now.uptime)
        {
            self.send_probe();
        }
        Ok(())
    }

    fn send_probe(&mut self) {
        self.link.get_mut().probes.push(self.output.probe().boxed());
        // The first poll gives the probe its place among the frames, unless the transport's queue is full.
        if link_opens(&self.link, &self.clock).now_or_never().is_some() {
            self.inbox.waker().wake();
        }
    }

    /// Sends bytes, and returns once the transport has taken them.
    pub async fn send(&self, stream: Stream, bytes: Vec<u8>) -> Result<(), StopReason> {
        // Both futures are boxed, so that a session holds no memory for them between frames.
        let mut sending = Box::pin(self.output.send(stream, bytes.into()));
        let is_open = match sending.as_mut().now_or_never() {
            Some(is_open) => is_open,
            None => Box::pin(self.wait_for_slow_client(sending.as_mut())).await?,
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
        let mut give_up_at = self.clock.uptime() + STALL_TIMEOUT;
        let sent = loop {
            let deadline = self.clock.now() + (give_up_at - self.clock.uptime());
            tokio::select! {
                biased;
                is_open = &mut sending => break Ok(is_open),
                () = link_opens(&self.link, &self.clock) => {}
                _ = timeout(self.clock.until(deadline), waker.woken()) => {}
            }
            let now = self.clock.uptime();
            let stop = self.inbox.stop_reason();
            // `forget` and `link` end their own session, and their answer must still get out.
            let time_left = if stop.is_some() {
                STOP_TIMEOUT
            } else {
                STALL_TIMEOUT
            };
            give_up_at = give_up_at.min(now + time_left);
            if now >= give_up_at {
                break match stop {
                    Some(reason) => Err(reason),
                    // The time may have passed while the server itself was paused, so the client
                    // gets a last chance.
                    None => timeout(LAST_WRITE_TIMEOUT, sending)
                        .await
                        .or(Err(StopReason::Stalled)),
                };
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

    /// Prints text if the client takes it soon. The session goes on, or ends, either way.
    pub async fn try_print(&self, stream: Stream, text: &str) {
        if !self.inbox.is_closed() {
            let sending = self
                .output
                .send(stream, self.with_line_endings(text).into());
            let _ = Box::pin(timeout(LAST_WRITE_TIMEOUT, sending)).await;
        }
    }

    fn with_line_endings(&self, text: &str) -> String {
        if self.is_terminal {
            text.replace('\n', "\r\n")
        } else {
            text.to_owned()
        }
    }

    /// Waits for a wake-up, for a full link to have room, or until `deadline`. It may return early.
    pub async fn wait(&mut self, deadline: Option<Timestamp>) -> WaitEnd {
        let now = self.clock.read();
        let left = deadline.map_or(LONGEST_WAIT, |deadline| deadline - now.time);
        let due = now.instant + Duration::from_millis(left.clamp(0, LONGEST_WAIT) as u64);
        // tokio moves a timer to a later time without a lock. One left to fire would cost a frame.
        self.timer.as_mut().reset(due.into());
        tokio::select! {
            biased;
            () = self.inbox.waker().woken() => WaitEnd::Woken,
            () = link_opens(&self.link, &self.clock) => WaitEnd::Woken,
            () = &mut self.timer => WaitEnd::Timer,
        }
    }
}

/// Gives the pacer the answers to its probes, and returns once frames were being held back for one.
async fn link_opens(link: &Mutex<Link>, clock: &Clock) {
    poll_fn(|cx| {
        let Link { pacer, probes } = &mut *link.lock();
        let mut opens = Poll::Pending;
        for _ in probes.extract_if(.., |probe| probe.poll_unpin(cx).is_ready()) {
            if pacer.take_answer(clock.uptime()) {
                opens = Poll::Ready(());
            }
        }
        opens
    })
    .await
}

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use tokio::sync::{Notify, watch};

    use super::*;

    /// A client that takes every write, and answers its probes once the sender is dropped.
    impl Output for watch::Receiver<()> {
        async fn send(&self, _: Stream, _: Bytes) -> bool {
            true
        }

        fn probe(&self) -> impl Future<Output = ()> + Send + 'static {
            let mut client = self.clone();
            async move { client.changed().await.unwrap_or_default() }
        }
    }

    #[tokio::test]
    async fn answers_that_come_with_a_key_count_before_the_link_is_judged() {
        let ((silence, client), clock) = (watch::channel(()), Clock::stopped_at(0));
        let mut io = ClientIo::new(Arc::default(), client, clock.clone(), true);
        let sent = io.send_frame(vec![b' '; MAX_WRITE], clock.read()).await;
        assert_eq!(sent, Ok(()));
        assert!(matches!(io.link_state(clock.read()), LinkState::Full(_)));

        drop(silence);
        io.inbox().waker().wake();
        io.wait(None).await;
        assert_eq!(io.link_state(clock.read()), LinkState::Fast);
    }

    /// A client that takes one write each time it is notified.
    impl Output for Arc<Notify> {
        async fn send(&self, _: Stream, _: Bytes) -> bool {
            self.notified().await;
            true
        }

        fn probe(&self) -> impl Future<Output = ()> + Send + 'static {
            std::future::ready(())
        }
    }

    #[tokio::test]
    async fn a_pause_of_the_server_during_a_write_does_not_count_against_the_client() {
        let (client, clock) = (Arc::new(Notify::new()), Clock::stopped_at(0));
        let io = ClientIo::new(Arc::default(), client.clone(), clock.clone(), true);
        let mut sending = pin!(io.send(Stream::Output, b"frame".to_vec()));
        assert!(sending.as_mut().now_or_never().is_none());

        clock.advance(Duration::from_millis(2 * STALL_TIMEOUT as u64));
        io.inbox().waker().wake();
        assert!(sending.as_mut().now_or_never().is_none());
        client.notify_one();
        assert_eq!(sending.await, Ok(()));
    }
}

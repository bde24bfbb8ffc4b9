//! Runs a connection's SSH and its sessions in one task, so that a key is read, played and answered in a
//! single poll.
//!
//! A session still sends through russh's queue, which keeps the order and counts the client's window.
//! `Session::data` in a callback would save that step, but it overtakes the queue and skips the count.

use std::future::poll_fn;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::AcqRel;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Wake, Waker};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use russh::Error;
use tokio::sync::oneshot;

use super::shutdown::Shutdown;

/// A future of the lane may be able to go on.
const WOKEN: u8 = 1;
/// The task is being polled, and will see [`WOKEN`] without being scheduled again.
const POLLING: u8 = 2;
const HAS_NEW_FUTURES: u8 = 4;
const CANCELLED: u8 = 8;

/// Futures that share a waker. This is the part of them that other tasks can reach.
#[derive(Default)]
struct Lane {
    flags: AtomicU8,
    task: OnceLock<Waker>,
    new_futures: Mutex<Vec<BoxFuture<'static, ()>>>,
}

impl Lane {
    fn raise(&self, flags: u8) {
        let was_polling = self.flags.fetch_or(flags | WOKEN, AcqRel) & POLLING != 0;
        if !was_polling && let Some(task) = self.task.get() {
            task.wake_by_ref();
        }
    }

    fn add(&self, future: BoxFuture<'static, ()>) {
        self.new_futures.lock().push(future);
        self.raise(HAS_NEW_FUTURES);
    }
}

impl Wake for Lane {
    fn wake(self: Arc<Self>) {
        self.raise(0);
    }

    fn wake_by_ref(self: &Arc<Self>) {
        self.raise(0);
    }
}

struct RunningLane {
    lane: Arc<Lane>,
    waker: Waker,
    futures: Vec<BoxFuture<'static, ()>>,
}

impl RunningLane {
    fn new(lane: Arc<Lane>, task: &Waker) -> RunningLane {
        lane.task.get_or_init(|| task.clone());
        RunningLane {
            waker: lane.clone().into(),
            futures: Vec::new(),
            lane,
        }
    }

    fn poll_if_woken(&mut self) {
        let flags = self.lane.flags.swap(POLLING, AcqRel);
        if flags & HAS_NEW_FUTURES != 0 {
            self.futures
                .extend(std::mem::take(&mut *self.lane.new_futures.lock()));
        }
        if flags & CANCELLED != 0 {
            self.futures.clear();
        }
        if flags & WOKEN != 0 {
            let mut cx = Context::from_waker(&self.waker);
            self.futures
                .retain_mut(|future| future.poll_unpin(&mut cx).is_pending());
        }
    }

    /// Ends the task's poll, and returns true if the lane has been woken since its turn. Another future
    /// goes first in the next poll.
    fn end_poll(&mut self) -> bool {
        let first = self.futures.len().min(1);
        self.futures.rotate_left(first);
        self.lane.flags.fetch_and(!POLLING, AcqRel) & WOKEN != 0
    }
}

/// A handle to a connection's task. Clones share the task.
#[derive(Clone, Default)]
pub(super) struct ConnectionTask {
    ssh: Arc<Lane>,
    sessions: Arc<Lane>,
}

impl ConnectionTask {
    /// Adds a session, from one of russh's callbacks. The session must not panic, since that would end the others.
    pub fn start_session(&self, session: BoxFuture<'static, ()>) {
        self.sessions.add(session);
    }

    /// Starts the task. It ends when `ssh` and every session have, and a shutdown waits for that.
    pub fn spawn(
        self,
        ssh: impl Future<Output = Result<(), Error>> + Send + 'static,
        shutdown: &Shutdown,
    ) -> RunningSsh {
        let (sender, result) = oneshot::channel();
        // A panic in russh must leave the sessions to end properly.
        let ssh = AssertUnwindSafe(ssh)
            .catch_unwind()
            .map(|ended| drop(sender.send(ended.ok())));
        let lane = self.ssh.clone();
        shutdown.spawn(self.run(ssh.boxed()));
        RunningSsh { lane, result }
    }

    async fn run(self, ssh: BoxFuture<'static, ()>) {
        self.ssh.add(ssh);
        // A spawned task has the same waker for all its life.
        let task = poll_fn(|cx| Poll::Ready(cx.waker().clone())).await;
        let mut ssh = RunningLane::new(self.ssh, &task);
        let mut sessions = RunningLane::new(self.sessions, &task);
        poll_fn(|cx| {
            let has_ssh_work = ssh.lane.flags.fetch_or(POLLING, AcqRel) & WOKEN != 0;
            // The futures share tokio's budget for one poll, and a client that never pauses has russh use it up.
            // A waiting session may hold a lock that others need, so it goes first.
            sessions.poll_if_woken();
            // A frame that answers no key waits for the next poll. The timers of many connections fire
            // together, and it is cheaper to draw all their frames before sending any.
            if has_ssh_work {
                // These three turns read a key, answer it, and send the answer.
                ssh.poll_if_woken();
                sessions.poll_if_woken();
                ssh.poll_if_woken();
            }
            if ssh.end_poll() | sessions.end_poll() {
                cx.waker().wake_by_ref();
            } else if ssh.futures.is_empty() && sessions.futures.is_empty() {
                return Poll::Ready(());
            }
            Poll::Pending
        })
        .await;
    }
}

/// russh's side of a connection's task. Dropping this closes the socket, and the sessions go on until
/// they have noticed.
pub(super) struct RunningSsh {
    lane: Arc<Lane>,
    result: oneshot::Receiver<Option<Result<(), Error>>>,
}

impl RunningSsh {
    pub async fn ended(&mut self) -> Result<(), Error> {
        (&mut self.result)
            .await
            .ok()
            .flatten()
            .unwrap_or(Err(Error::Inconsistent))
    }
}

impl Drop for RunningSsh {
    fn drop(&mut self) {
        self.lane.raise(CANCELLED);
    }
}

#[cfg(test)]
mod tests {
    use std::future::pending;
    use std::pin::pin;
    use std::time::Duration;

    use tokio::task::coop::consume_budget;
    use tokio::task::yield_now;
    use tokio::time::timeout;

    use super::*;

    #[test]
    fn a_key_is_answered_in_one_poll_and_a_session_outlives_its_connection() {
        let task = ConnectionTask::default();
        let [
            (press, pressed),
            (hand_on, key),
            (answer, answered),
            (send, mut sent),
            (end, ended),
        ] = [(); 5].map(|()| oneshot::channel::<u8>());
        let session = async move {
            answer.send(key.await.unwrap() + 1).unwrap();
            ended.await.unwrap();
        };
        task.start_session(session.boxed());
        let ssh = async move {
            hand_on.send(pressed.await.unwrap()).unwrap();
            send.send(answered.await.unwrap()).unwrap();
            pending().await
        };
        let mut running = pin!(task.clone().run(ssh.boxed()));
        assert!(running.as_mut().now_or_never().is_none());

        press.send(7).unwrap();
        assert!(running.as_mut().now_or_never().is_none());
        assert_eq!(sent.try_recv(), Ok(8));

        task.ssh.raise(CANCELLED);
        assert!(running.as_mut().now_or_never().is_none());
        end.send(0).unwrap();
        assert!(running.now_or_never().is_some());
    }

    #[tokio::test]
    async fn neither_a_busy_client_nor_a_busy_session_starves_another_session() {
        let busy = || {
            async {
                loop {
                    consume_budget().await;
                }
            }
            .boxed()
        };
        let (task, (ask, asked), (answer, answered)) = (
            ConnectionTask::default(),
            oneshot::channel(),
            oneshot::channel(),
        );
        task.start_session(busy());
        task.start_session(async { answer.send(asked.await.unwrap()).unwrap() }.boxed());
        tokio::spawn(task.run(busy()));
        yield_now().await;
        ask.send(7).unwrap();
        assert_eq!(timeout(Duration::from_secs(10), answered).await, Ok(Ok(7)));
    }
}

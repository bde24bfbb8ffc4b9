//! Work that waits for the database, run beside a terminal's loop.

use std::panic::{AssertUnwindSafe, resume_unwind};
use std::task::Poll;
use std::thread;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::sync::oneshot::{self, error::TryRecvError};
use tracing::Instrument;

use crate::service::{PlayerSession, lifecycle};

/// How long work may go on after its session has ended, so that a rename and a quick Ctrl-C both
/// count.
const TIME_AFTER_SESSION: Duration = Duration::from_secs(10);

/// The result of work that goes on in a task of its own. The session is woken when it is in.
pub(super) struct Pending<T> {
    result: oneshot::Receiver<thread::Result<T>>,
}

impl<T: Send + 'static> Pending<T> {
    pub fn spawn(work: BoxFuture<'static, T>, session: &PlayerSession) -> Pending<T> {
        let (mut sender, result) = oneshot::channel();
        let services = session.services().clone();
        let waker = session.waker().clone();
        let task = async move {
            let abandoned = async {
                sender.closed().await;
                tokio::time::sleep(TIME_AFTER_SESSION).await;
            };
            let result = tokio::select! {
                biased;
                result = AssertUnwindSafe(work).catch_unwind() => result,
                () = abandoned => return,
                () = lifecycle::closing(&services) => return,
            };
            if sender.send(result).is_ok() {
                waker.wake();
            }
        };
        tokio::spawn(task.in_current_span());
        Pending { result }
    }

    /// A panic in the work continues here, and so ends the session as any other panic would.
    pub fn poll(&mut self) -> Poll<T> {
        match self.result.try_recv() {
            Ok(Ok(result)) => Poll::Ready(result),
            Ok(Err(panic)) => resume_unwind(panic),
            // Only a shutdown closes the channel, and it ends the session too.
            Err(TryRecvError::Empty | TryRecvError::Closed) => Poll::Pending,
        }
    }
}

//! Work that waits for the database, run beside a terminal's loop.

use std::panic::{AssertUnwindSafe, resume_unwind};
use std::thread;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::sync::oneshot;
use tracing::Instrument;

use crate::service::{PlayerSession, lifecycle};

/// The result of work that goes on in a task of its own. The session is woken when it is in.
///
/// Dropping this does not cancel the work, since a write that is cancelled during its commit would
/// leave memory behind the database. The store's timeouts bound how long it goes on.
pub(super) struct Pending<T> {
    result: oneshot::Receiver<thread::Result<T>>,
}

impl<T: Send + 'static> Pending<T> {
    pub fn spawn(work: BoxFuture<'static, T>, session: &PlayerSession) -> Pending<T> {
        let (sender, result) = oneshot::channel();
        let services = session.services().clone();
        let waker = session.waker().clone();
        let task = async move {
            let result = tokio::select! {
                biased;
                result = AssertUnwindSafe(work).catch_unwind() => result,
                () = lifecycle::closing(&services) => return,
            };
            if sender.send(result).is_ok() {
                waker.wake();
            }
        };
        tokio::spawn(task.in_current_span());
        Pending { result }
    }

    /// `None` until the result is in.
    pub fn try_take(&mut self) -> Option<T> {
        self.result.try_recv().ok().map(resume_if_panicked)
    }

    /// `None` if a shutdown has ended the work.
    pub async fn wait(self) -> Option<T> {
        self.result.await.ok().map(resume_if_panicked)
    }
}

/// A panic in the work ends the session, as any other panic would.
fn resume_if_panicked<T>(result: thread::Result<T>) -> T {
    result.unwrap_or_else(|panic| resume_unwind(panic))
}

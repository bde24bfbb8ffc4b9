//! Work that waits for the database, run beside a terminal's loop.

use std::panic::{AssertUnwindSafe, resume_unwind};
use std::sync::Arc;
use std::thread;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::sync::oneshot;
use tracing::Instrument;

use crate::model::time::{Millis, Timestamp};
use crate::service::{Services, Waker, lifecycle};

const SLOW_AFTER: Millis = 400;

/// The result of work that goes on in a task of its own. The session is woken when it is in.
///
/// Dropping this does not cancel the work, since a write that is cancelled during its commit would
/// leave memory behind the database. The store's timeouts bound how long it goes on.
pub(crate) struct Pending<T> {
    result: oneshot::Receiver<thread::Result<T>>,
    slow_at: Timestamp,
}

impl<T: Send + 'static> Pending<T> {
    pub fn spawn(
        work: BoxFuture<'static, T>,
        services: &Arc<Services>,
        waker: &Arc<Waker>,
    ) -> Pending<T> {
        let (sender, result) = oneshot::channel();
        let slow_at = services.now() + SLOW_AFTER;
        let services = services.clone();
        let waker = waker.clone();
        let task = async move {
            let result = tokio::select! {
                biased;
                result = AssertUnwindSafe(work).catch_unwind() => result,
                () = lifecycle::closing(&services) => return waker.wake(),
            };
            if sender.send(result).is_ok() {
                waker.wake();
            }
        };
        tokio::spawn(task.in_current_span());
        Pending { result, slow_at }
    }

    /// When the player should be told that they are waiting.
    pub fn slow_at(&self) -> Timestamp {
        self.slow_at
    }

    /// `None` until the result is in.
    pub fn try_take(&mut self) -> Option<T> {
        self.result.try_recv().ok().map(resume_if_panicked)
    }

    /// `None` if a shutdown has ended the work.
    pub async fn wait(self) -> Option<T> {
        // A receiver panics if it is awaited after `try_take` has found it closed.
        if self.result.is_terminated() {
            return None;
        }
        self.result.await.ok().map(resume_if_panicked)
    }
}

/// A panic in the work ends the session, as any other panic would.
fn resume_if_panicked<T>(result: thread::Result<T>) -> T {
    result.unwrap_or_else(|panic| resume_unwind(panic))
}

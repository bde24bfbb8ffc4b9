//! Work that waits for the database or the coach, run beside a terminal's loop.

use std::panic::{AssertUnwindSafe, resume_unwind};
use std::sync::Arc;
use std::thread;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;
use tracing::Instrument;

use crate::model::time::{Millis, NOTICEABLE_WAIT, Timestamp};
use crate::service::{PlayerSession, Services, Waker, site};
use crate::text::Message;

const SLOW_AFTER: Millis = 400;

/// A place for one piece of work, which goes on in a task of its own. The session is woken when the
/// result is in. Nothing new starts while work is running, so keys cannot pile up queries.
pub(crate) struct Pending<T> {
    running: Option<RunningWork<T>>,
}

struct RunningWork<T> {
    result: oneshot::Receiver<thread::Result<T>>,
    started_at: Timestamp,
    /// This cancels a search when it is dropped. Other work runs to its end.
    _search: Option<AbortOnDropHandle<()>>,
}

impl<T> Default for Pending<T> {
    fn default() -> Pending<T> {
        Pending { running: None }
    }
}

impl<T: Send + 'static> Pending<T> {
    /// Starts work that runs to its end even if this is dropped, since a write that is cancelled during
    /// its commit would leave memory behind the database. The store's timeouts bound how long it takes.
    pub fn start<F>(
        &mut self,
        session: &Arc<PlayerSession>,
        work: impl FnOnce(Arc<PlayerSession>) -> F,
    ) where
        F: Future<Output = T> + Send + 'static,
    {
        self.start_for(
            session.services(),
            session.waker(),
            work(session.clone()).boxed(),
        );
    }

    /// Starts a search by the coach, which stops if this is dropped.
    pub fn start_search(
        &mut self,
        session: &PlayerSession,
        search: impl Future<Output = T> + Send + 'static,
    ) {
        let task = self.start_for(session.services(), session.waker(), search.boxed());
        if let (Some(running), Some(task)) = (&mut self.running, task) {
            running._search = Some(AbortOnDropHandle::new(task));
        }
    }

    /// Starts work, and returns its task. This needs no session, so it also serves a login.
    pub fn start_for(
        &mut self,
        services: &Arc<Services>,
        waker: &Arc<Waker>,
        work: BoxFuture<'static, T>,
    ) -> Option<tokio::task::JoinHandle<()>> {
        if self.is_running() {
            return None;
        }
        let (sender, result) = oneshot::channel();
        self.running = Some(RunningWork {
            result,
            started_at: services.now(),
            _search: None,
        });
        let (services, waker) = (services.clone(), waker.clone());
        let task = async move {
            let result = tokio::select! {
                biased;
                result = AssertUnwindSafe(work).catch_unwind() => result,
                () = site::closing(&services) => return waker.wake(),
            };
            if sender.send(result).is_ok() {
                waker.wake();
            }
        };
        Some(tokio::spawn(task.in_current_span()))
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Returns what to tell the player of their wait by now.
    pub fn notice(&self, now: Timestamp) -> Option<Message> {
        match now - self.running.as_ref()?.started_at {
            ..NOTICEABLE_WAIT => None,
            NOTICEABLE_WAIT..SLOW_AFTER => Some(Message::Loading),
            SLOW_AFTER.. => Some(Message::Waiting),
        }
    }

    /// Returns when [`Pending::notice`] will next change.
    pub fn next_notice(&self, now: Timestamp) -> Option<Timestamp> {
        let started_at = self.running.as_ref()?.started_at;
        let times = [NOTICEABLE_WAIT, SLOW_AFTER].map(|wait| started_at + wait);
        times.into_iter().find(|&at| now < at)
    }

    /// Returns when the running work will count as slow.
    pub fn slow_at(&self) -> Option<Timestamp> {
        Some(self.running.as_ref()?.started_at + SLOW_AFTER)
    }

    /// Takes the result, if it is in.
    pub fn take(&mut self) -> Option<T> {
        let result = self.running.as_mut()?.result.try_recv().ok()?;
        self.running = None;
        Some(resume_if_panicked(result))
    }

    /// Waits for the result. Returns `None` if nothing is running, or a shutdown has ended the work.
    pub async fn wait(&mut self) -> Option<T> {
        // A receiver panics if it is awaited after `take` has found it closed.
        let running = self
            .running
            .take()
            .filter(|it| !it.result.is_terminated())?;
        running.result.await.ok().map(resume_if_panicked)
    }
}

/// Resumes a panic of the work, which then ends the session as any other panic would.
fn resume_if_panicked<T>(result: thread::Result<T>) -> T {
    result.unwrap_or_else(|panic| resume_unwind(panic))
}

//! A thread of low priority, for work that would hold up moves if a runtime thread did it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc;
use std::{io, thread};

use tokio::sync::oneshot;

/// The highest niceness, which is the lowest priority.
const LOWEST_PRIORITY: i32 = 19;

type BackgroundJob = Box<dyn FnOnce() + Send>;

/// The background thread. Jobs run in order, so each should take a few milliseconds at most. Each
/// caller waits for its job, which bounds the queue. Dropping this stops the thread.
pub(crate) struct Background {
    jobs: mpsc::Sender<BackgroundJob>,
}

impl Background {
    pub(super) fn start() -> io::Result<Background> {
        let (jobs, queue) = mpsc::channel::<BackgroundJob>();
        spawn_low_priority("background", LOWEST_PRIORITY, move || {
            for job in queue {
                job();
            }
        })?;
        Ok(Background { jobs })
    }

    /// Runs `work` on the thread. It must take no lock that a move needs, since the thread may be
    /// descheduled while it holds one. If it panics, so does the caller.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> T {
        let (sender, result) = oneshot::channel();
        let job = move || {
            if !sender.is_closed() {
                let _ = sender.send(catch_unwind(AssertUnwindSafe(work)));
            }
        };
        let _ = self.jobs.send(Box::new(job));
        let result = result.await.expect("the thread runs while `self` exists");
        result.unwrap_or_else(|panic| resume_unwind(panic))
    }
}

pub(crate) fn spawn_low_priority(
    name: &str,
    niceness: i32,
    work: impl FnOnce() + Send + 'static,
) -> io::Result<()> {
    let run = move || {
        lower_thread_priority(niceness);
        work();
    };
    thread::Builder::new().name(name.into()).spawn(run)?;
    Ok(())
}

/// Lowers the calling thread's priority. Only Linux has one for each thread, so elsewhere the
/// thread competes with play.
pub(crate) fn lower_thread_priority(niceness: i32) {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(Some(rustix::thread::gettid()), niceness);
    #[cfg(not(target_os = "linux"))]
    let _ = niceness;
}

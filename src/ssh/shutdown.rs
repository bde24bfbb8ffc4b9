//! Keeps track of connections and sessions, so that they can be ended together.

use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// The tasks of all connections and sessions. Clones share one set.
#[derive(Clone, Default)]
pub(super) struct Shutdown {
    tasks: TaskTracker,
    begun: CancellationToken,
    out_of_time: CancellationToken,
}

impl Shutdown {
    /// Spawns a task that a shutdown waits for.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(task);
    }

    pub fn has_begun(&self) -> bool {
        self.begun.is_cancelled()
    }

    pub fn begun(&self) -> impl Future<Output = ()> {
        self.begun.cancelled()
    }

    /// Returns when the tasks that are still running must stop at once.
    pub fn out_of_time(&self) -> impl Future<Output = ()> {
        self.out_of_time.cancelled()
    }

    /// Lets the tasks finish by themselves until `grace` ends, and then tells them to stop.
    pub async fn run(&self, grace: impl Future<Output = ()>) {
        self.begun.cancel();
        self.tasks.close();
        tokio::select! {
            () = self.tasks.wait() => {}
            () = grace => {}
        }
        self.out_of_time.cancel();
    }
}

//! Reading the game's state on the game's own threads, within a bounded share of their time.
//!
//! The web site's thread must not do so itself. Its priority is low, so it may be kept from running
//! while it holds a lock for which a move is waiting.

use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{Instant, sleep, timeout};

use super::error::{WebError, WebLimit};
use crate::service::Services;

const MAX_WAITING: usize = 128;
const MAX_WAIT: Duration = Duration::from_secs(2);
/// After a read, its queue rests for as long as the read took, within these bounds.
const SHORTEST_REST: Duration = Duration::from_millis(2);
const LONGEST_REST: Duration = Duration::from_millis(200);

/// Each has one read running at most. They are apart so that a slow kind holds up no other.
#[derive(Clone, Copy)]
pub(super) enum ReadQueue {
    FrontPage,
    Lists,
    Games,
    Viewers,
}

struct QueueState {
    waiting: Semaphore,
    running: Arc<Semaphore>,
}

pub(super) struct GameReader {
    services: Arc<Services>,
    game_runtime: Handle,
    queues: [QueueState; 4],
}

impl GameReader {
    pub fn new(services: Arc<Services>, game_runtime: Handle) -> GameReader {
        let queue = |_| QueueState {
            waiting: Semaphore::new(MAX_WAITING),
            running: Arc::new(Semaphore::new(1)),
        };
        GameReader {
            services,
            game_runtime,
            queues: std::array::from_fn(queue),
        }
    }

    /// Waits its turn, unless that would take long. A read that has begun runs to its end, and
    /// keeps its turn, even if its visitor leaves.
    pub async fn read<T, F>(
        &self,
        queue: ReadQueue,
        read: impl FnOnce(Arc<Services>) -> F,
    ) -> Result<T, WebError>
    where
        T: Send + 'static,
        F: Future<Output = Result<T, WebError>> + Send + 'static,
    {
        let queue = &self.queues[queue as usize];
        let _place = queue.waiting.try_acquire().or(Err(WebLimit::Backlog))?;
        let Ok(Ok(turn)) = timeout(MAX_WAIT, queue.running.clone().acquire_owned()).await else {
            return Err(WebLimit::Backlog.into());
        };
        let reading = read(self.services.clone());
        let (sender, result) = oneshot::channel();
        self.game_runtime.spawn(async move {
            let started = Instant::now();
            let _ = sender.send(reading.await);
            sleep(started.elapsed().clamp(SHORTEST_REST, LONGEST_REST)).await;
            drop(turn);
        });
        result.await.or(Err(WebLimit::Backlog))?
    }

    /// For work that its caller paces. `None` if the server is stopping.
    pub async fn run_at_once<F>(&self, work: impl FnOnce(Arc<Services>) -> F) -> Option<F::Output>
    where
        F: Future + Send + 'static,
        F::Output: Send,
    {
        let working = work(self.services.clone());
        self.game_runtime.spawn(working).await.ok()
    }
}

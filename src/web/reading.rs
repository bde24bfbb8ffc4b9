//! Reading the game's state for browsers, within a bounded share of the game's threads. An answer is
//! kept for a second, and shared by all who ask for the same thing.
//!
//! The web site's own thread must not read that state. Its priority is low, so it could be kept
//! from running while it holds a lock that a move is waiting for.

use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use moka::future::Cache;
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{Instant, sleep, timeout};

use super::layout::PageVariant;
use super::query::PageQuery;
use super::reply::{WebError, WebLimit, WebReply};
use crate::model::id::PlayerId;

const MAX_WAITING: usize = 128;
const MAX_WAIT: Duration = Duration::from_secs(2);
/// After a read, its queue pauses for as long as the read took, and for at least this long.
const SHORTEST_REST: Duration = Duration::from_millis(2);
/// A read that takes longer than this lets the next one start, if one of the few places for slow
/// reads is free. Such a read is mostly waiting, as for a long game to be replayed in the
/// background.
const SLOW_READ: Duration = Duration::from_millis(100);
const MAX_SLOW_READS: usize = 2;

/// The queues in which reads take turns. They are separate so that a rush for one kind holds up no
/// other.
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
    game_runtime: Handle,
    queues: [QueueState; 4],
    slow_reads: Arc<Semaphore>,
}

impl GameReader {
    pub fn new(game_runtime: Handle) -> GameReader {
        let queue = |_| QueueState {
            waiting: Semaphore::new(MAX_WAITING),
            running: Arc::new(Semaphore::new(1)),
        };
        GameReader {
            game_runtime,
            queues: std::array::from_fn(queue),
            slow_reads: Arc::new(Semaphore::new(MAX_SLOW_READS)),
        }
    }

    /// Runs a read when its turn comes, or refuses if that would take long. A read that has begun
    /// runs to its end, even if its visitor leaves.
    pub async fn read<T: Send + 'static>(
        &self,
        queue: ReadQueue,
        reading: impl Future<Output = Result<T, WebError>> + Send + 'static,
    ) -> Result<T, WebError> {
        let queue = &self.queues[queue as usize];
        let place = queue.waiting.try_acquire().or(Err(WebLimit::Backlog))?;
        let Ok(Ok(mut turn)) = timeout(MAX_WAIT, queue.running.clone().acquire_owned()).await
        else {
            return Err(WebLimit::Backlog.into());
        };
        drop(place);
        let slow_reads = self.slow_reads.clone();
        let mut reading = reading.boxed();
        let (sender, result) = oneshot::channel();
        let run = async move {
            let started = Instant::now();
            let found = match timeout(SLOW_READ, &mut reading).await {
                Ok(found) => found,
                Err(_is_slow) => {
                    if let Ok(place_aside) = slow_reads.try_acquire_owned() {
                        turn = place_aside;
                    }
                    reading.await
                }
            };
            let _ = sender.send(found);
            sleep(started.elapsed().max(SHORTEST_REST)).await;
            drop(turn);
        };
        self.game_runtime.spawn(run.boxed());
        result.await.or(Err(WebError::Failed))?
    }

    /// Runs work without a queue, for a caller that paces itself.
    pub async fn run_at_once<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Result<T, WebError> {
        self.game_runtime
            .spawn(work)
            .await
            .or(Err(WebError::Failed))
    }
}

/// Answers are cached this long, so a ban or a change of privacy shows within this time.
const MAX_AGE: Duration = Duration::from_secs(1);
const MAX_REPLY_BYTES: u64 = 32 << 20;
const MAX_PLAYERS: u64 = 1000;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct PageKey {
    pub path: String,
    pub query: PageQuery,
    pub variant: PageVariant,
}

pub(super) struct WebCache {
    replies: Cache<PageKey, WebReply>,
    players: Cache<String, PlayerId>,
}

impl WebCache {
    pub fn new() -> WebCache {
        let size = |key: &PageKey, reply: &WebReply| (key.path.len() + reply.size()) as u32;
        let replies = Cache::builder().weigher(size).max_capacity(MAX_REPLY_BYTES);
        let players = Cache::builder().max_capacity(MAX_PLAYERS);
        WebCache {
            replies: replies.time_to_live(MAX_AGE).build(),
            players: players.time_to_live(MAX_AGE).build(),
        }
    }

    pub async fn reply(
        &self,
        key: PageKey,
        make: impl Future<Output = Result<WebReply, WebError>> + Send + 'static,
    ) -> Result<WebReply, WebError> {
        get_or_make(&self.replies, key, make.boxed()).await
    }

    pub async fn player(
        &self,
        name: String,
        find: impl Future<Output = Result<PlayerId, WebError>> + Send + 'static,
    ) -> Result<PlayerId, WebError> {
        get_or_make(&self.players, name, find.boxed()).await
    }

    /// Drops expired entries. The caches have no thread, and would otherwise keep them until the
    /// next request.
    pub async fn drop_expired(&self) {
        self.replies.run_pending_tasks().await;
        self.players.run_pending_tasks().await;
    }
}

/// Returns a cached value, or makes it. An error is not cached. The value is made in a task of its
/// own, so that the work goes on if the first visitor who waits for it leaves.
async fn get_or_make<K, V>(
    cache: &Cache<K, V>,
    key: K,
    make: BoxFuture<'static, Result<V, WebError>>,
) -> Result<V, WebError>
where
    K: Eq + Hash + Send + Sync + 'static,
    V: Clone + Send + Sync + 'static,
{
    if let Some(value) = cache.get(&key).await {
        return Ok(value);
    }
    let cache = cache.clone();
    let making = tokio::spawn(async move { cache.try_get_with(key, make).await });
    let made = making.await.or(Err(WebError::Failed))?;
    made.map_err(|error| WebError::clone(&error))
}

#[cfg(test)]
mod tests {
    use std::future::{pending, ready};

    use super::*;

    #[tokio::test]
    async fn reads_that_never_end_step_aside_until_there_is_no_room_and_then_a_queue_fills() {
        let reader = GameReader::new(Handle::current());
        let endless = || Box::pin(reader.read(ReadQueue::Games, pending::<Result<(), _>>()));
        let quick = |queue| reader.read(queue, ready(Ok(7)));
        for _ in 0..MAX_SLOW_READS {
            let turn = reader.queues[ReadQueue::Games as usize].running.acquire();
            drop(turn.await);
            assert!(endless().now_or_never().is_none());
            assert_eq!(quick(ReadQueue::Games).await.unwrap(), 7);
        }

        let mut waiting: Vec<_> = (0..MAX_WAITING).map(|_| endless()).collect();
        for read in &mut waiting {
            assert!(tokio::task::unconstrained(read).now_or_never().is_none());
        }
        let one_more = quick(ReadQueue::Games).now_or_never();
        assert!(matches!(
            one_more,
            Some(Err(WebError::Limit(WebLimit::Backlog)))
        ));
        assert_eq!(quick(ReadQueue::FrontPage).await.unwrap(), 7);
    }
}

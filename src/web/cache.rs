//! What was read in the last second. All who ask for the same thing meanwhile share one reading.

use std::hash::Hash;
use std::time::Duration;

use moka::future::Cache;

use super::context::PageVariant;
use super::error::WebError;
use super::query::PageQuery;
use super::reply::WebReply;
use crate::model::id::PlayerId;

/// A ban or a change of privacy shows within this time.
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
        get_or_make(&self.replies, key, make).await
    }

    pub async fn player(
        &self,
        name: String,
        find: impl Future<Output = Result<PlayerId, WebError>> + Send + 'static,
    ) -> Result<PlayerId, WebError> {
        get_or_make(&self.players, name, find).await
    }

    /// The caches have no thread, and would otherwise keep their entries until the next request.
    pub async fn drop_expired(&self) {
        self.replies.run_pending_tasks().await;
        self.players.run_pending_tasks().await;
    }
}

/// An error is not kept. The making has a task of its own, since it would otherwise start again
/// whenever the first of those who wait for it left.
async fn get_or_make<K, V>(
    cache: &Cache<K, V>,
    key: K,
    make: impl Future<Output = Result<V, WebError>> + Send + 'static,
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

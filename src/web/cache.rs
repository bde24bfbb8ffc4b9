//! What was read in the last second. All who ask for the same thing meanwhile share one reading.

use std::hash::Hash;
use std::time::Duration;

use moka::future::Cache;

use super::context::PageVariant;
use super::error::WebError;
use super::query::PageQuery;
use super::reply::WebReply;
use crate::model::player::WatchTarget;

/// A ban or a change of privacy shows within this time.
const MAX_AGE: Duration = Duration::from_secs(1);
const MAX_REPLY_BYTES: u64 = 32 << 20;
const MAX_TARGETS: u64 = 1000;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct PageKey {
    pub path: String,
    pub query: PageQuery,
    pub variant: PageVariant,
}

pub(super) struct WebCache {
    replies: Cache<PageKey, WebReply>,
    targets: Cache<PageKey, WatchTarget>,
}

impl WebCache {
    pub fn new() -> WebCache {
        let size = |key: &PageKey, reply: &WebReply| (key.path.len() + reply.size()) as u32;
        let replies = Cache::builder().weigher(size).max_capacity(MAX_REPLY_BYTES);
        let targets = Cache::builder().max_capacity(MAX_TARGETS);
        WebCache {
            replies: replies.time_to_live(MAX_AGE).build(),
            targets: targets.time_to_live(MAX_AGE).build(),
        }
    }

    pub async fn reply(
        &self,
        key: PageKey,
        make: impl Future<Output = Result<WebReply, WebError>>,
    ) -> Result<WebReply, WebError> {
        get_or_make(&self.replies, key, make).await
    }

    pub async fn watch_target(
        &self,
        key: PageKey,
        find: impl Future<Output = Result<WatchTarget, WebError>>,
    ) -> Result<WatchTarget, WebError> {
        get_or_make(&self.targets, key, find).await
    }

    /// The caches have no thread, and would otherwise keep their entries until the next request.
    pub async fn drop_expired(&self) {
        self.replies.run_pending_tasks().await;
        self.targets.run_pending_tasks().await;
    }
}

/// An error is not kept.
async fn get_or_make<K, V>(
    cache: &Cache<K, V>,
    key: K,
    make: impl Future<Output = Result<V, WebError>>,
) -> Result<V, WebError>
where
    K: Eq + Hash + Send + Sync + 'static,
    V: Clone + Send + Sync + 'static,
{
    let found = cache.try_get_with(key, make).await;
    found.map_err(|error| WebError::clone(&error))
}

//! What all requests share.

use std::sync::Arc;

use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use super::admission::WebAdmission;
use super::cache::WebCache;
use super::context::SshDetails;
use super::feeds::Feeds;
use super::reader::GameReader;
use crate::service::Services;

/// Of the games that are being downloaded at once. It is a fifth of what the server may have
/// loaded, so that players' replays always have room.
const MAX_MOVES_IN_DOWNLOADS: usize = 10_000_000;

pub(super) struct WebSite {
    /// Only for the settings, the clock and the metrics. The rest is read through `reader`.
    pub services: Arc<Services>,
    pub ssh: Arc<SshDetails>,
    pub admission: Arc<WebAdmission>,
    pub reader: Arc<GameReader>,
    pub cache: WebCache,
    pub feeds: Arc<Feeds>,
    pub moves_in_downloads: Arc<Semaphore>,
}

impl WebSite {
    pub fn new(services: Arc<Services>, game_runtime: Handle, ssh: SshDetails) -> WebSite {
        let admission = Arc::new(WebAdmission::new(services.clone()));
        let reader = Arc::new(GameReader::new(services.clone(), game_runtime));
        WebSite {
            services,
            ssh: Arc::new(ssh),
            feeds: Arc::new(Feeds::new(reader.clone(), admission.clone())),
            admission,
            reader,
            cache: WebCache::new(),
            moves_in_downloads: Arc::new(Semaphore::new(MAX_MOVES_IN_DOWNLOADS)),
        }
    }
}

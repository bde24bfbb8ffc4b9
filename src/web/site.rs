//! What all requests share.

use std::sync::Arc;

use tokio::runtime::Handle;

use super::admission::WebAdmission;
use super::feeds::Feeds;
use super::layout::SshDetails;
use super::reading::{GameReader, WebCache};
use crate::service::Services;

pub(super) struct WebSite {
    /// The web site's thread uses only the settings, the clock and the metrics. The rest is read
    /// through `reader`.
    pub services: Arc<Services>,
    pub ssh: Arc<SshDetails>,
    pub admission: Arc<WebAdmission>,
    pub reader: Arc<GameReader>,
    pub cache: WebCache,
    pub feeds: Arc<Feeds>,
}

impl WebSite {
    pub fn new(services: Arc<Services>, game_runtime: Handle, ssh: SshDetails) -> WebSite {
        let admission = Arc::new(WebAdmission::new(services.clone()));
        let reader = Arc::new(GameReader::new(game_runtime));
        let feeds = Feeds::new(services.clone(), reader.clone(), admission.clone());
        WebSite {
            services,
            ssh: Arc::new(ssh),
            feeds: Arc::new(feeds),
            admission,
            reader,
            cache: WebCache::new(),
        }
    }
}

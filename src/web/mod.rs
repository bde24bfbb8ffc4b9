//! The read-only web site: pages, the API, and live games as server-sent events.
//!
//! It runs on one thread of its own, at low priority, so that a rush of visitors slows only itself.
//! That thread never takes the play core's lock: [`reading`] does all reading on the game's
//! threads, a little at a time.
//!
//! A page is a [`Resource`](request::Resource) in `pages/`, a template in `web/templates/`, and a
//! line in [`routes`].

mod admission;
mod api;
mod assets;
mod calendar;
mod connections;
mod events;
mod feeds;
mod headers;
mod layout;
pub(super) mod pages;
pub(super) mod parts;
mod query;
mod reading;
mod reply;
mod request;
mod routes;
mod site;

use std::io;
use std::panic::resume_unwind;
use std::sync::Arc;

use tokio::runtime::{Builder, Handle, Runtime};

use self::site::WebSite;
use crate::listener::Listener;
use crate::service::{Services, lower_thread_priority};

pub(crate) use self::layout::SshDetails;

/// The niceness of the web site's thread. On a full core, it gets about a tenth of the time.
const PRIORITY: i32 = 10;

/// The web site's thread and its socket. Dropping it closes every connection.
pub(crate) struct WebServer {
    runtime: WebRuntime,
    listener: Listener,
}

impl WebServer {
    pub fn new(listener: Listener) -> io::Result<WebServer> {
        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .thread_name("web")
            .on_thread_start(|| lower_thread_priority(PRIORITY))
            .enable_all()
            .build()?;
        let runtime = WebRuntime {
            handle: runtime.handle().clone(),
            owned: Some(runtime),
        };
        let listener = {
            let _in_runtime = runtime.handle.enter();
            Listener::adopt(listener.into_std()?)?
        };
        Ok(WebServer { runtime, listener })
    }

    pub fn listener(&self) -> &Listener {
        &self.listener
    }

    /// Serves the web site. Call it on the game's runtime.
    pub async fn serve(self, services: Arc<Services>, ssh: SshDetails) {
        let site = Arc::new(WebSite::new(services, Handle::current(), ssh));
        let serving = connections::serve(site, self.listener);
        if let Err(error) = self.runtime.handle.spawn(serving).await
            && let Ok(panic) = error.try_into_panic()
        {
            resume_unwind(panic);
        }
    }
}

/// A runtime that may be dropped inside another, where tokio's own drop would panic.
struct WebRuntime {
    handle: Handle,
    owned: Option<Runtime>,
}

impl Drop for WebRuntime {
    fn drop(&mut self) {
        if let Some(runtime) = self.owned.take() {
            runtime.shutdown_background();
        }
    }
}

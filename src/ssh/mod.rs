//! SSH: listening, refusing, authenticating, and carrying sessions. The only user of russh.
//!
//! Each connection is one task, and each session on it another. The connection's
//! task never waits for a session: it puts input into the session's bounded
//! inbox, and goes on.

mod auth;
mod channel;
mod connection;
mod handler;
mod keys;
mod listener;
mod protocol;
mod proxy;
mod turn_away;

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub(crate) use keys::{HostKey, HostKeyError, credential_of_line};
pub(crate) use listener::{accept, bind};

use crate::service::Services;

/// Sockets that may wait for a PROXY header, and refused ones that may wait to be read.
const MAX_UNIDENTIFIED: usize = 512;
const MAX_LINGERING: usize = 32;

/// What all connections share.
pub(crate) struct SshServer {
    services: Arc<Services>,
    host_key: HostKey,
    /// russh's settings, and the `login_seconds` that they were made for.
    protocol: Mutex<Option<(u32, Arc<russh::server::Config>)>>,
    unidentified: Semaphore,
    lingering: Semaphore,
    tasks: TaskTracker,
    closing: CancellationToken,
    closed: CancellationToken,
}

impl SshServer {
    pub fn new(services: Arc<Services>, host_key: HostKey) -> Arc<SshServer> {
        Arc::new(SshServer {
            services,
            host_key,
            protocol: Mutex::new(None),
            unidentified: Semaphore::new(MAX_UNIDENTIFIED),
            lingering: Semaphore::new(MAX_LINGERING),
            tasks: TaskTracker::new(),
            closing: CancellationToken::new(),
            closed: CancellationToken::new(),
        })
    }

    /// Gives connections `grace` to finish by themselves, and then cuts them off.
    pub async fn drain(&self, grace: std::time::Duration) {
        self.closing.cancel();
        self.tasks.close();
        let _ = tokio::time::timeout(grace, self.tasks.wait()).await;
        self.closed.cancel();
    }
}

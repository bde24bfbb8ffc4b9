//! The SSH transport: admitting connections, authenticating, and carrying sessions. It is the only
//! user of russh.
//!
//! Each connection runs in a task of its own, and each session on it in another. The connection
//! never waits for a session: `handler.rs` puts input into the session's bounded inbox, and goes
//! on.

mod auth;
mod channel;
mod handler;
mod host_key;
mod protocol;
mod proxy;
mod server;
mod shutdown;
mod spare;
mod task;

pub(crate) use self::host_key::{HostKey, HostKeyError};
pub(crate) use self::server::SshServer;

//! The SSH transport: admitting connections, authenticating, and carrying sessions. It is the only
//! user of russh.
//!
//! Each connection runs in a task of its own, and each session on it in another. The connection
//! never waits for a session: `handler.rs` puts input into the session's bounded inbox, and goes
//! on.

mod auth;
mod channel;
mod connection;
mod handler;
mod host_key;
mod keys;
mod probe;
mod protocol;
mod proxy;
mod refusal;
mod server;
mod shutdown;
mod spare;

pub(crate) use host_key::{HostKey, HostKeyError};
pub(crate) use keys::read_authorized_key;
pub(crate) use server::SshServer;

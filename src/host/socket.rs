//! Where a server's socket is, and who may use it.
//!
//! The socket is in Linux's abstract namespace. So it needs no folder that the server can write,
//! and a crash leaves no file behind.

use std::io;
use std::os::unix::fs::MetadataExt;

use tokio::net::UnixStream;

use crate::config::{Config, Database};
use crate::model::digest::digest;

/// Several servers of a site may run on one host.
const SHARED_NAMES: u32 = 16;

/// They follow from the database, which is all that a server and a command are sure to agree on.
pub(super) struct SocketNames {
    /// That of the server which has the same `listen` too.
    pub own: String,
    /// Each server also takes the first of these that is free.
    pub shared: Vec<String>,
}

pub(super) fn names(config: &Config) -> io::Result<SocketNames> {
    let site = match &config.database {
        Database::Sqlite(path) => {
            let file = path.metadata()?;
            format!("{} {}", file.dev(), file.ino())
        }
        Database::Memory => config.host_key.canonicalize()?.display().to_string(),
        // This form has no password.
        postgres => postgres.to_string(),
    };
    let name = |server: String| format!("\0ssh2048/{}", digest(&format!("{site} {server}")));
    let addresses: Vec<_> = config.listen.iter().map(ToString::to_string).collect();
    Ok(SocketNames {
        own: name(addresses.join(" ")),
        shared: (0..SHARED_NAMES)
            .map(|number| name(number.to_string()))
            .collect(),
    })
}

pub(super) fn is_own_user(peer: &UnixStream) -> bool {
    let own = rustix::process::geteuid().as_raw();
    peer.peer_cred().is_ok_and(|peer| peer.uid() == own)
}

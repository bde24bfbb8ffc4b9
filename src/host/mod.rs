//! `ssh2048 admin …`: the admin commands on the server's own host, with no key.
//!
//! The command goes to the running server over a Unix socket. Each end asks the kernel who the other
//! is, and talks only to its own user.
//!
//! The socket is in Linux's abstract namespace, so it needs no folder that the server can write,
//! and a crash leaves no file behind.
//!
//! A request is the command line, a zero byte and the command's standard input. The reply is a series
//! of frames, each with a kind, a length of four bytes and that many bytes.

mod listener;
mod sender;

use std::io;
use std::os::unix::fs::MetadataExt;

use tokio::net::UnixStream;

use crate::config::{Config, Database};
use crate::model::plain_text::digest;

pub(crate) use self::listener::HostListener;
pub use self::sender::{HostCommand, HostError, with_servers_variables};

/// The kinds of frame. The last frame holds the exit status.
const OUTPUT: u8 = 1;
const ERRORS: u8 = 2;
const STATUS: u8 = 3;

/// This command line asks for the server's variables that a backup holds, as JSON.
const ASK_FOR_VARIABLES: &str = "variables";

/// This is more than a command and its input may have, so that either is refused and not cut short.
const MAX_REQUEST_BYTES: u64 = 128 * 1024;

/// Up to this many servers of one site may run on one host.
const SHARED_NAMES: u32 = 16;

/// The names of a site's sockets. They are derived from the database, which is all that a server
/// and a command are sure to agree on.
struct SocketNames {
    /// The socket of the server that also has the same `listen`.
    pub own: String,
    /// Each server also takes the first of these that is free.
    pub shared: Vec<String>,
}

fn names(config: &Config) -> io::Result<SocketNames> {
    let site = match &config.database {
        Database::Sqlite(path) => {
            let file = path.metadata()?;
            format!("{} {}", file.dev(), file.ino())
        }
        Database::Memory => config.host_key.canonicalize()?.display().to_string(),
        // A URL is displayed without its password.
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

fn is_own_user(peer: &UnixStream) -> bool {
    let own = rustix::process::geteuid().as_raw();
    peer.peer_cred().is_ok_and(|peer| peer.uid() == own)
}

//! `ssh2048 admin …`: the admin commands on the server's own host, with no key.
//!
//! The command goes to the running server over a Unix socket. Each end asks the kernel who the other
//! is, and talks only to its own user.

mod client;
mod server;
mod socket;

use serde::{Deserialize, Serialize};

pub use client::run_admin;
pub(crate) use server::HostListener;

use crate::commands::CommandError;

/// How a command ended. It is also the server's reply, as JSON.
#[derive(Debug, Serialize, Deserialize)]
pub struct AdminOutcome {
    /// For standard output if the status is 0, and else for standard error.
    pub text: String,
    /// The exit status.
    pub status: u8,
}

impl From<Result<String, CommandError>> for AdminOutcome {
    fn from(result: Result<String, CommandError>) -> AdminOutcome {
        match result {
            Ok(text) => AdminOutcome { text, status: 0 },
            Err(error) => AdminOutcome {
                text: format!("{}\n", error.text()),
                status: error.exit_status() as u8,
            },
        }
    }
}

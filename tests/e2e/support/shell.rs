//! Running other programs.

use std::io::Write;
use std::process::Stdio;

use super::{Folder, Outcome};

/// OpenSSH's client, without this machine's settings and keys.
pub const OPENSSH: &str = "ssh -F /dev/null -o StrictHostKeyChecking=no \
    -o UserKnownHostsFile=/dev/null -o LogLevel=INFO -o IdentitiesOnly=yes -o IdentityAgent=none";

/// Runs a line of shell in the folder, which is also its home, with `input` typed ahead.
pub fn shell(folder: &Folder, line: &str, input: &str) -> Outcome {
    let mut command = folder.program("timeout");
    command
        .args(["60", "sh", "-c", line])
        .env("HOME", folder.path(""))
        .env("TERM", "xterm")
        .env_remove("SSH_AUTH_SOCK");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    child.wait_with_output().unwrap().into()
}

//! The command's end: it finds the server, and hands it a command line.

use std::io;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;

use super::{AdminOutcome, socket};
use crate::commands::{self, Request};
use crate::config::Config;

/// Why a command did not reach a server.
#[derive(Debug, thiserror::Error)]
pub enum HostError {
    #[error(
        "no server is running on this host with the database {0}; \
         start it, or give this command the same --config"
    )]
    NotRunning(String),
    #[error(
        "`admin` is for the user that the server runs as; \
         become that user, as in `sudo -u ssh2048 ssh2048 admin …`"
    )]
    OtherUser,
    #[error("the server did not answer, and may have stopped; `admin log` shows what was done")]
    NoAnswer,
}

/// Runs `admin` and these words on the server that has this configuration.
pub async fn run_admin(config: &Config, words: &[String]) -> Result<AdminOutcome, HostError> {
    let line = format!("admin {}", words.join(" "));
    // Help and mistakes need no server.
    let mut outcome = match commands::parse(line.as_bytes()) {
        Ok(Request::Help(text)) => AdminOutcome::from(Ok(text)),
        Err(error) => AdminOutcome::from(Err(error)),
        Ok(_) => {
            let sending = send(connect(config).await?, &line);
            return sending.await.or(Err(HostError::NoAnswer));
        }
    };
    outcome.text = outcome.text.replace("ssh HOST", "ssh2048");
    Ok(outcome)
}

async fn connect(config: &Config) -> Result<UnixStream, HostError> {
    let mut problem = HostError::NotRunning(config.database.to_string());
    let names = match socket::names(config) {
        Ok(names) => names,
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            return Err(HostError::OtherUser);
        }
        Err(_) => return Err(problem),
    };
    for name in names {
        match UnixStream::connect(name).await {
            Ok(stream) if socket::is_own_user(&stream) => return Ok(stream),
            Ok(_) => problem = HostError::OtherUser,
            Err(_) => {}
        }
    }
    Err(problem)
}

async fn send(mut stream: UnixStream, line: &str) -> io::Result<AdminOutcome> {
    stream.write_all(line.as_bytes()).await?;
    stream.shutdown().await?;
    let mut reply = Vec::new();
    stream.read_to_end(&mut reply).await?;
    Ok(serde_json::from_slice(&reply)?)
}

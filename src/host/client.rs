//! The command's end: it finds the server, and hands it a command line.

use std::io;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;

use super::{AdminOutcome, socket};
use crate::commands::{self, AdminCommand, Request};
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
        "the database {0} is not there, so either no server is running or its file has been moved; \
         start it, put the file back, or give this command the same --config"
    )]
    NoFile(String),
    #[error(
        "`admin` is for the user that the server runs as; \
         become that user, as in `sudo -u ssh2048 ssh2048 admin …`"
    )]
    OtherUser,
    #[error(
        "several servers of this site run on this host; \
         say which, as in `ssh2048 --listen ADDR admin …`"
    )]
    SeveralServers,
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
        Ok(request) => {
            let mut servers = connect(config).await?;
            let is_for_one = matches!(
                request,
                Request::Admin(AdminCommand::Drain(_) | AdminCommand::Reload(_), _)
            );
            if servers.len() > 1 && is_for_one {
                return Err(HostError::SeveralServers);
            }
            return send(servers.remove(0), &line)
                .await
                .or(Err(HostError::NoAnswer));
        }
    };
    outcome.text = outcome.text.replace("ssh HOST", "ssh2048");
    Ok(outcome)
}

/// The server that has the same `listen`, or else all of the site's on this host. Never none.
async fn connect(config: &Config) -> Result<Vec<UnixStream>, HostError> {
    let mut problem = HostError::NotRunning(config.database.to_string());
    let names = match socket::names(config) {
        Ok(names) => names,
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            return Err(HostError::OtherUser);
        }
        Err(_) => return Err(HostError::NoFile(config.database.to_string())),
    };
    for group in [vec![names.own], names.shared] {
        let mut servers = Vec::new();
        for name in group {
            match UnixStream::connect(name).await {
                Ok(stream) if socket::is_own_user(&stream) => servers.push(stream),
                Ok(_) => problem = HostError::OtherUser,
                Err(_) => {}
            }
        }
        if !servers.is_empty() {
            return Ok(servers);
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

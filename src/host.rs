//! `ssh2048 admin …`: the admin commands on the server's own host, with no key.
//!
//! The command goes to the running server over a Unix socket. Each end asks the kernel who the other
//! is, and talks only to its own user.
//!
//! The socket is in Linux's abstract namespace, so it needs no folder that the server can write,
//! and a crash leaves no file behind.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::commands::{
    self, AdminCommand, AdminContext, CommandError, Request, RunAsAdmin, with_progress,
};
use crate::config::{Config, Database, PublicAddress};
use crate::model::plain_text::digest;
use crate::service::Services;
use crate::service::moderation::Admin;

/// How a command ended. It is also the server's reply, as JSON.
#[derive(Debug, Serialize, Deserialize)]
pub struct AdminOutcome {
    /// The text is for standard output if the status is 0, and otherwise for standard error.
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

/// Runs `admin` and these words on the server that has this configuration. `tell` gets a line to show
/// if the answer is slow.
pub async fn run_admin(
    config: &Config,
    words: &[String],
    tell: impl FnOnce(&str),
) -> Result<AdminOutcome, HostError> {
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
            let sending = send(servers.remove(0), &line);
            let answer =
                with_progress(sending, request.answers_in_text(), async |text| tell(text)).await;
            return answer.or(Err(HostError::NoAnswer));
        }
    };
    outcome.text = outcome.text.replace("ssh HOST", "ssh2048");
    Ok(outcome)
}

/// Connects to the server that has the same `listen`, or else to all of the site's servers on this
/// host. The list is never empty.
async fn connect(config: &Config) -> Result<Vec<UnixStream>, HostError> {
    let mut problem = HostError::NotRunning(config.database.to_string());
    let names = match names(config) {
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
                Ok(stream) if is_own_user(&stream) => servers.push(stream),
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

/// This many commands run at once. Further ones wait in the kernel's queue.
const MAX_AT_ONCE: usize = 8;
/// This is more than a command may have, so that a long one is refused and not cut short.
const MAX_BYTES_READ: u64 = 64 * 1024;
const TRANSFER_TIME: Duration = Duration::from_secs(5);
const RETRY_AFTER: Duration = Duration::from_millis(100);

pub(crate) struct HostListener(Vec<UnixListener>);

impl HostListener {
    /// Takes the site's sockets. The database and the host key must exist by now.
    pub fn bind(config: &Config) -> io::Result<HostListener> {
        let names = names(config)?;
        let bind = |name| UnixListener::bind(name).ok();
        let shared = names.shared.into_iter().find_map(bind);
        let listeners: Vec<_> = bind(names.own).into_iter().chain(shared).collect();
        if listeners.is_empty() {
            return Err(io::ErrorKind::AddrInUse.into());
        }
        Ok(HostListener(listeners))
    }

    /// Answers commands until the future is dropped.
    pub async fn serve(self, services: Arc<Services>, ssh_port: u16) {
        let serve = |listener| accept_all(listener, services.clone(), ssh_port);
        JoinSet::from_iter(self.0.into_iter().map(serve))
            .join_all()
            .await;
    }
}

async fn accept_all(listener: UnixListener, services: Arc<Services>, ssh_port: u16) {
    let mut running = JoinSet::new();
    loop {
        while running.try_join_next().is_some() {}
        if running.len() >= MAX_AT_ONCE {
            running.join_next().await;
        }
        match listener.accept().await {
            Ok((stream, _)) if is_own_user(&stream) => {
                running.spawn(answer(stream, services.clone(), ssh_port));
            }
            Ok(_) => services.metrics().count_refusal("host_user"),
            Err(_) => sleep(RETRY_AFTER).await,
        }
    }
}

async fn answer(mut stream: UnixStream, services: Arc<Services>, ssh_port: u16) -> io::Result<()> {
    let mut line = Vec::new();
    let mut request = (&mut stream).take(MAX_BYTES_READ);
    timeout(TRANSFER_TIME, request.read_to_end(&mut line)).await??;
    let outcome = AdminOutcome::from(run(&line, &services, ssh_port).await);
    let reply = serde_json::to_vec(&outcome)?;
    timeout(TRANSFER_TIME, stream.write_all(&reply)).await?
}

async fn run(line: &[u8], services: &Arc<Services>, ssh_port: u16) -> Result<String, CommandError> {
    let Request::Admin(command, format) = commands::parse(line)? else {
        return Err(CommandError::Usage(
            "Only `admin` commands run here.".into(),
        ));
    };
    let address = services.settings().public_address().cloned();
    let address = address.unwrap_or_else(|| PublicAddress::unknown_host(ssh_port));
    let cx = AdminContext {
        admin: Admin::on_host(services),
        address,
    };
    Ok(command.run(cx).await?.into_output(format))
}

//! The server's end: it reads a command line, runs it, and replies.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::{AdminOutcome, socket};
use crate::commands::{self, AdminContext, CommandError, Request, RunAsAdmin};
use crate::config::{Config, PublicAddress};
use crate::service::Services;
use crate::service::moderate::Admin;

/// Further commands wait in the kernel's queue.
const MAX_AT_ONCE: usize = 8;
/// More than a command may have, so that a long one is refused and not cut short.
const MAX_BYTES_READ: u64 = 64 * 1024;
const TRANSFER_TIME: Duration = Duration::from_secs(5);
const RETRY_AFTER: Duration = Duration::from_millis(100);

pub(crate) struct HostListener(Vec<UnixListener>);

impl HostListener {
    /// The database and the host key must exist by now.
    pub fn bind(config: &Config) -> io::Result<HostListener> {
        let names = socket::names(config)?;
        let bind = |name| UnixListener::bind(name).ok();
        let shared = names.shared.into_iter().find_map(bind);
        let listeners: Vec<_> = bind(names.own).into_iter().chain(shared).collect();
        if listeners.is_empty() {
            return Err(io::ErrorKind::AddrInUse.into());
        }
        Ok(HostListener(listeners))
    }

    /// Runs until it is dropped.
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
            Ok((stream, _)) if socket::is_own_user(&stream) => {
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
        public_command: address.command(None, None),
    };
    Ok(command.run(&cx).await?.into_output(format))
}

//! The server's end of the socket.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::{ASK_FOR_VARIABLES, ERRORS, MAX_REQUEST_BYTES, OUTPUT, STATUS, is_own_user, names};
use crate::client::{ClientIo, Inbox, Output, Stream};
use crate::commands::{self, AdminContext, CommandError, Request};
use crate::config::{Config, PublicAddress};
use crate::service::Services;
use crate::service::moderation::Admin;

/// This many commands run at once. Further ones wait in the kernel's queue.
const MAX_AT_ONCE: usize = 8;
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

/// A connection on which a reply is sent.
#[derive(Clone)]
struct Reply(Arc<Mutex<UnixStream>>);

impl Reply {
    async fn send_frame(&self, kind: u8, bytes: &[u8]) -> io::Result<()> {
        let frame = [&[kind][..], &(bytes.len() as u32).to_be_bytes(), bytes].concat();
        self.0.lock().await.write_all(&frame).await
    }
}

impl Output for Reply {
    async fn send(&self, stream: Stream, bytes: Bytes) -> bool {
        let kind = if stream == Stream::Output {
            OUTPUT
        } else {
            ERRORS
        };
        self.send_frame(kind, &bytes).await.is_ok()
    }

    fn probe(&self) -> impl Future<Output = ()> + Send + 'static {
        std::future::ready(())
    }
}

async fn answer(mut stream: UnixStream, services: Arc<Services>, ssh_port: u16) -> io::Result<()> {
    let mut request = Vec::new();
    let mut limited = (&mut stream).take(MAX_REQUEST_BYTES);
    timeout(TRANSFER_TIME, limited.read_to_end(&mut request)).await??;
    let mut parts = request.splitn(2, |&byte| byte == 0);
    let line = parts.next().unwrap_or_default();
    let inbox = Arc::new(Inbox::default());
    inbox.push(parts.next().unwrap_or_default(), false);
    inbox.end_input();
    let reply = Reply(Arc::new(Mutex::new(stream)));
    let mut io = ClientIo::new(inbox, reply.clone(), services.clock().clone(), false);
    let status = match run(line, &services, ssh_port, &mut io).await {
        Ok(()) => 0,
        Err(error) => {
            io.try_print(Stream::Errors, &format!("{}\n", error.text()))
                .await;
            error.exit_status() as u8
        }
    };
    timeout(TRANSFER_TIME, reply.send_frame(STATUS, &[status])).await?
}

async fn run(
    line: &[u8],
    services: &Arc<Services>,
    ssh_port: u16,
    io: &mut ClientIo<Reply>,
) -> Result<(), CommandError> {
    if line == ASK_FOR_VARIABLES.as_bytes() {
        let variables = serde_json::json!(services.settings().config().source.variables());
        return Ok(io.print(Stream::Output, &variables.to_string()).await?);
    }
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
    command.serve(cx, format, io).await
}

//! One connection, from its socket to its end.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use russh::Disconnect;
use socket2::{SockRef, TcpKeepalive};
use tokio::io::BufReader;
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_util::task::AbortOnDropHandle;
use tracing::{Instrument, debug, info_span, warn};

use super::handler::Handler;
use super::{SshServer, proxy};
use crate::service::admission;

const PROXY_HEADER_WAIT: Duration = Duration::from_secs(5);
/// For the last words of a connection to get out.
const FLUSH: Duration = Duration::from_millis(300);
/// The kernel's own probes find a vanished client even when `login_seconds = 0` turns SSH's off.
const TCP_KEEPALIVE: Duration = Duration::from_secs(300);
/// russh reads a packet's length, its body, and then finds nothing more. With a buffer that holds a
/// key's whole packet, those three system calls are one.
const READ_BUFFER: usize = 256;

pub(super) async fn serve(server: Arc<SshServer>, mut socket: TcpStream, peer: SocketAddr) {
    let Some(address) = Box::pin(client_address(&server, &mut socket, peer.ip().to_canonical())).await else {
        return;
    };
    let span = info_span!("connection", %address, port = peer.port());
    match admission::admit(&server.services, address) {
        Err(refusal) => Box::pin(server.turn_away(socket, &refusal).instrument(span)).await,
        Ok(_place) => {
            if let Err(error) = run_ssh(&server, socket, address).instrument(span.clone()).await {
                debug!(parent: &span, %error, "the connection failed");
            }
        }
    }
}

/// The peer's address, or the one that it passes on if it is a trusted proxy.
async fn client_address(server: &SshServer, socket: &mut TcpStream, peer: IpAddr) -> Option<IpAddr> {
    if !server.services.settings().is_proxy(peer) {
        return Some(peer);
    }
    let _permit = server.unidentified.try_acquire().ok()?;
    match timeout(PROXY_HEADER_WAIT, proxy::read_source(socket)).await {
        Ok(Ok(source)) => return Some(source.unwrap_or(peer).to_canonical()),
        // A balancer's health check connects, and leaves at once.
        Ok(Err(error)) if error.kind() != std::io::ErrorKind::InvalidData => return None,
        _ => warn!(%peer, "no PROXY header from a peer in proxy_protocol_from"),
    }
    server.services.metrics().count_refusal("proxy_header");
    None
}

async fn run_ssh(server: &Arc<SshServer>, socket: TcpStream, address: IpAddr) -> Result<(), russh::Error> {
    socket.set_nodelay(true)?;
    SockRef::from(&socket).set_tcp_keepalive(&TcpKeepalive::new().with_time(TCP_KEEPALIVE))?;
    let login_seconds = server.services.settings().limits().login_seconds;
    let login_timeout = Duration::from_secs(if login_seconds == 0 { u32::MAX } else { login_seconds }.into());
    let mut deadline = Instant::now() + login_timeout;

    let (sessions, mut running) = watch::channel(0);
    let handler = Handler::new(server.clone(), address, socket.local_addr()?, sessions);
    let socket = BufReader::with_capacity(READ_BUFFER, socket);
    // russh's futures are large, and poll at every packet. In a task of its own, the connection is
    // held once, and does not drag the timers below through the cache at each key.
    let start = Box::pin(async {
        let (handle, ssh) =
            russh::server::start_stream(server.protocol(login_seconds), socket, handler).await?;
        Ok::<_, russh::Error>((handle, AbortOnDropHandle::new(tokio::spawn(ssh))))
    });
    let (handle, mut ssh) = tokio::select! {
        started = start => started?,
        () = sleep_until(deadline) => {
            server.services.metrics().count_refusal("login_seconds");
            return Err(russh::Error::ConnectionTimeout);
        }
        () = server.closing.cancelled() => return Ok(()),
    };

    // A connection earns its place by having a session on it.
    let unused = async {
        loop {
            tokio::select! {
                _ = running.wait_for(|&sessions| sessions > 0) => {}
                () = sleep_until(deadline) => break "No session was started in time. Please connect again.",
                () = async { server.closing.cancelled().await; sleep(FLUSH).await } => break "The server is shutting down.",
            }
            let _ = running.wait_for(|&sessions| sessions == 0).await;
            deadline = Instant::now() + login_timeout;
        }
    };
    let why = tokio::select! {
        biased;
        ended = &mut ssh => return ended.unwrap_or(Err(russh::Error::Inconsistent)),
        why = unused => why,
        () = server.closed.cancelled() => return Ok(()),
    };
    if !server.closing.is_cancelled() {
        server.services.metrics().count_refusal("login_seconds");
    }
    let _ = timeout(FLUSH, async {
        tokio::join!(handle.disconnect(Disconnect::ByApplication, why.into(), String::new()), ssh)
    })
    .await;
    Ok(())
}

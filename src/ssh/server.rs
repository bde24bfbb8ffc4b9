//! Accepts connections, finds out whose they are, and admits or refuses each.

use std::future::pending;
use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::Either;
use russh::{Disconnect, Error};
use socket2::{SockRef, TcpKeepalive};
use tokio::io::BufReader;
use tokio::net::TcpStream;
use tokio::sync::{Semaphore, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tracing::{Instrument, debug, info_span, warn};

use super::handler::Handler;
use super::host_key::HostKey;
use super::protocol::{Protocol, refusal_bytes};
use super::proxy;
use super::shutdown::Shutdown;
use super::spare::SpareEntry;
use super::task::ConnectionTask;
use crate::listener::{Listener, Refusals};
use crate::service::site::admission::{self, SparePlace};
use crate::service::{RequestError, Services};

const PROXY_HEADER_TIMEOUT: Duration = Duration::from_secs(5);
/// At most this many connections wait for their PROXY header. They have no address yet, so no other
/// limit counts them.
const MAX_AWAITING_PROXY_HEADER: usize = 512;
/// At most this much is logged of the list of algorithms that a client offers.
const MAX_LOGGED_BYTES: usize = 300;

pub(crate) struct SshServer {
    services: Arc<Services>,
    protocol: Protocol,
    refusals: Refusals,
    awaiting_proxy_header: Semaphore,
    shutdown: Shutdown,
}

impl SshServer {
    pub fn new(services: Arc<Services>, host_key: HostKey) -> Arc<SshServer> {
        Arc::new(SshServer {
            services,
            protocol: Protocol::new(host_key),
            refusals: Refusals::new(),
            awaiting_proxy_header: Semaphore::new(MAX_AWAITING_PROXY_HEADER),
            shutdown: Shutdown::default(),
        })
    }

    /// Accepts connections until the future is dropped.
    pub async fn listen(self: Arc<Self>, mut listener: Listener) {
        loop {
            let (socket, peer) = listener.accept().await;
            self.shutdown.spawn(self.clone().serve(socket, peer));
            // A key exchange costs as much as dozens of moves, so waiting moves go first.
            tokio::task::yield_now().await;
        }
    }

    /// Lets connections finish by themselves until `grace` ends, and then cuts them off.
    pub async fn shut_down(&self, grace: impl Future<Output = ()>) {
        self.shutdown.run(grace).await;
    }

    /// Serves one connection. The steps that are soon over are boxed, so that a long connection
    /// holds no memory for them.
    async fn serve(self: Arc<Self>, mut socket: TcpStream, peer: SocketAddr) {
        let finding_address = self.client_address(&mut socket, peer);
        let Some(client) = Box::pin(finding_address).await else {
            return;
        };
        let address = client.ip().to_canonical();
        let span = info_span!("connection", %address, port = client.port());
        match admission::admit(&self.services, address) {
            Ok(_permit) => self.run(socket, address, None).instrument(span).await,
            Err(refusal) => Box::pin(self.refuse(socket, address, refusal).instrument(span)).await,
        }
    }

    async fn run(&self, socket: TcpStream, address: IpAddr, spare: Option<Arc<SpareEntry>>) {
        let running = run_connection(
            socket,
            address,
            spare,
            &self.services,
            &self.protocol,
            &self.shutdown,
        );
        if let Err(error) = running.await {
            self.log_failure(&error);
        }
    }

    /// Refuses the client, unless there is a spare place and it logs in there as an admin.
    async fn refuse(&self, socket: TcpStream, address: IpAddr, refusal: RequestError) {
        let text = admission::explain(&self.services, &refusal);
        let place = SparePlace::take(&self.services, address);
        if let Some(spare) = place.map(|place| {
            Arc::new(SpareEntry {
                place,
                refusal: text.clone(),
            })
        }) && spare.hears_from(&socket).await
        {
            self.run(socket, address, Some(spare.clone())).await;
            if !spare.has_let_in() {
                self.services.metrics().count_error(&refusal);
            }
            return;
        }
        self.services.metrics().count_error(&refusal);
        self.refusals.send(socket, &refusal_bytes(&text));
    }

    fn log_failure(&self, error: &russh::Error) {
        let russh::Error::NoCommonAlgo { kind, theirs, .. } = error else {
            return debug!(%error, "the connection failed");
        };
        let mut offered = theirs.join(",");
        offered.truncate(offered.floor_char_boundary(MAX_LOGGED_BYTES));
        let detail = format!("no {kind:?} algorithm in common; the client offers {offered}");
        self.services
            .metrics()
            .count_refusal_with("algorithms", Some(&detail));
    }

    /// Returns the peer's address, or the one that it passes on if it is a trusted proxy.
    async fn client_address(&self, socket: &mut TcpStream, peer: SocketAddr) -> Option<SocketAddr> {
        if !self.services.settings().is_proxy(peer.ip().to_canonical()) {
            return Some(peer);
        }
        let _permit = self.awaiting_proxy_header.try_acquire().ok()?;
        match timeout(PROXY_HEADER_TIMEOUT, proxy::read_source(socket)).await {
            Ok(Ok(source)) => Some(source.unwrap_or(peer)),
            // A balancer's health check connects, and leaves at once.
            Ok(Err(error)) if error.kind() != ErrorKind::InvalidData => None,
            _ => {
                warn!(%peer, "no PROXY header from a peer in proxy_protocol_from");
                self.services.metrics().count_refusal("proxy_header");
                None
            }
        }
    }
}

/// How long the last bytes of a connection have to get out.
const FLUSH_TIME: Duration = Duration::from_millis(300);
/// The kernel probes an idle socket after this long, which finds a vanished client even when
/// `login_seconds = 0` turns SSH's keepalives off.
const TCP_KEEPALIVE: Duration = Duration::from_secs(300);
/// This buffer holds a key's whole packet. Without it, russh makes three system calls for each.
const READ_BUFFER: usize = 256;

pub(super) async fn run_connection(
    socket: TcpStream,
    address: IpAddr,
    spare: Option<Arc<SpareEntry>>,
    services: &Arc<Services>,
    protocol: &Protocol,
    shutdown: &Shutdown,
) -> Result<(), Error> {
    socket.set_nodelay(true)?;
    SockRef::from(&socket).set_tcp_keepalive(&TcpKeepalive::new().with_time(TCP_KEEPALIVE))?;
    let login_seconds = services.settings().limits().login_seconds;
    let login_time = match login_seconds {
        0 => Duration::from_secs(u32::MAX.into()),
        _ => Duration::from_secs(login_seconds.into()),
    };
    let login_deadline = Instant::now() + login_time;

    let (session_counter, session_count) = watch::channel(0);
    let task = ConnectionTask::default();
    let handler = Handler::new(
        services.clone(),
        task.clone(),
        address,
        socket.local_addr()?,
        session_counter,
        spare.clone(),
    );
    let socket = BufReader::with_capacity(READ_BUFFER, socket);
    // The connection has a task of its own, so that a key does not also poll the timers below.
    let starting = Box::pin(async {
        let config = protocol.config(login_seconds);
        let (handle, ssh) = russh::server::start_stream(config, socket, handler).await?;
        Ok::<_, Error>((handle, task.spawn(ssh, shutdown)))
    });
    // Few connections have a spare place, so the others hold no memory for this future.
    let mut refused = match &spare {
        Some(spare) => Either::Left(Box::pin(spare.expired())),
        None => Either::Right(pending()),
    };
    let (handle, mut ssh) = tokio::select! {
        started = starting => started?,
        _ = &mut refused => return Ok(()),
        () = sleep_until(login_deadline) => {
            services.metrics().count_refusal("login_seconds");
            return Err(Error::ConnectionTimeout);
        }
        () = shutdown.begun() => return Ok(()),
    };

    let reason = tokio::select! {
        biased;
        ended = ssh.ended() => return ended,
        reason = until_unused(session_count, login_deadline, login_time, shutdown) => {
            if !shutdown.has_begun() {
                services.metrics().count_refusal("login_seconds");
            }
            reason
        }
        refusal = refused => refusal,
        () = shutdown.out_of_time() => return Ok(()),
    };
    let closing = async {
        let disconnecting =
            handle.disconnect(Disconnect::ByApplication, reason.into(), String::new());
        tokio::join!(disconnecting, ssh.ended())
    };
    let _ = Box::pin(timeout(FLUSH_TIME, closing)).await;
    Ok(())
}

/// Waits until the connection has had no session for `login_time`, or has none during a shutdown.
/// Returns what to tell the client.
async fn until_unused(
    mut session_count: watch::Receiver<usize>,
    mut deadline: Instant,
    login_time: Duration,
    shutdown: &Shutdown,
) -> &'static str {
    loop {
        let shutting_down = async {
            shutdown.begun().await;
            sleep(FLUSH_TIME).await;
        };
        tokio::select! {
            _ = session_count.wait_for(|&count| count > 0) => {}
            () = sleep_until(deadline) => {
                return "No session was started in time. Please connect again.";
            }
            () = shutting_down => return "The server is shutting down.",
        }
        let _ = session_count.wait_for(|&count| count == 0).await;
        deadline = Instant::now() + login_time;
    }
}

//! Accepts connections, finds out whose they are, and admits or refuses each.

use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tracing::{Instrument, debug, info_span, warn};

use super::host_key::HostKey;
use super::protocol::Protocol;
use super::refusal::refusal_bytes;
use super::shutdown::Shutdown;
use super::spare::SpareEntry;
use super::{connection, proxy};
use crate::listener::{Listener, Refusals};
use crate::service::spare_place::SparePlace;
use crate::service::{RequestError, Services, admission};

const PROXY_HEADER_TIMEOUT: Duration = Duration::from_secs(5);
/// These connections have no address yet, so no other limit counts them.
const MAX_AWAITING_PROXY_HEADER: usize = 512;
/// Of the list of algorithms that a client offers.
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

    /// Accepts connections until it is dropped.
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

    /// The steps that are soon over are boxed, so that a long connection holds no memory for them.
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
        let running = connection::run(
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
        if let Some(spare) = place.map(|place| Arc::new(SpareEntry::new(place, text.clone())))
            && spare.hears_from(&socket).await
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

    /// The peer's address, or the one that it passes on if it is a trusted proxy.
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

//! The web site's limits on connections, viewers and requests. They are apart from those of SSH.

use std::net::IpAddr;
use std::sync::Arc;

use ipnet::IpNet;
use parking_lot::Mutex;

use super::reply::WebLimit;
use crate::model::limits::{ConnectionCounts, ConnectionLimits, NoRoom, Rate, RateLimiters};
use crate::model::moderation::network_of;
use crate::model::time::{Millis, SECOND};
use crate::service::Services;

/// This many seconds' worth of requests may come at once, since a page brings several.
const BURST_SECONDS: u32 = 5;
/// The limits on downloads of long games. Ten of the longest are a fifth of what the server may
/// have loaded, so players' replays always have room.
const LONG_DOWNLOADS: ConnectionLimits = ConnectionLimits {
    total: 10,
    per_address: 2,
};

/// What is counted for as long as it is open.
#[derive(Clone, Copy)]
enum Held {
    Connection,
    Viewer,
    LongDownload,
}

#[derive(Default)]
struct WebUsage {
    connections: ConnectionCounts,
    viewers: ConnectionCounts,
    long_downloads: ConnectionCounts,
    requests: RateLimiters<IpNet>,
}

impl WebUsage {
    fn counts(&mut self, held: Held) -> &mut ConnectionCounts {
        match held {
            Held::Connection => &mut self.connections,
            Held::Viewer => &mut self.viewers,
            Held::LongDownload => &mut self.long_downloads,
        }
    }
}

pub(super) struct WebAdmission {
    services: Arc<Services>,
    usage: Mutex<WebUsage>,
}

/// Counts one connection, viewer or download, until it is dropped.
pub(super) struct WebPermit {
    admission: Arc<WebAdmission>,
    held: Held,
    address: IpAddr,
}

impl WebAdmission {
    pub fn new(services: Arc<Services>) -> WebAdmission {
        WebAdmission {
            services,
            usage: Mutex::default(),
        }
    }

    /// Admits a connection. A proxy's connections are those of many visitors, so only their total
    /// is limited.
    pub fn connect(self: &Arc<Self>, peer: IpAddr) -> Result<WebPermit, WebLimit> {
        let settings = self.services.settings();
        let mut limits = self.connection_limits();
        if settings.is_web_proxy(peer) {
            limits.per_address = 0;
        }
        self.hold(Held::Connection, peer, limits)
    }

    /// Admits a viewer of a live game. Viewers stay long, so they leave a quarter of the
    /// connections to pages.
    pub fn watch(self: &Arc<Self>, visitor: IpAddr) -> Result<WebPermit, WebLimit> {
        let mut limits = self.connection_limits();
        limits.total -= limits.total / 4;
        self.hold(Held::Viewer, visitor, limits)
    }

    pub fn download_long_game(self: &Arc<Self>, visitor: IpAddr) -> Result<WebPermit, WebLimit> {
        self.hold(Held::LongDownload, visitor, LONG_DOWNLOADS)
    }

    pub fn count_request(&self, visitor: IpAddr) -> Result<(), WebLimit> {
        self.services.metrics().web_requests.inc();
        let limits = self.services.settings().limits();
        let each_second = limits.web_requests_per_second_per_ip;
        let rate = Rate {
            count: each_second.saturating_mul(BURST_SECONDS),
            per: Millis::from(BURST_SECONDS) * SECOND,
        };
        let requests = &mut self.usage.lock().requests;
        let taken = requests.take(network_of(visitor), rate, self.services.now());
        taken.map_err(|_| WebLimit::RequestsOfAddress)
    }

    pub fn viewer_count(&self) -> u32 {
        self.usage.lock().viewers.total()
    }

    pub fn drop_expired(&self) {
        self.usage.lock().requests.drop_expired(self.services.now());
    }

    fn connection_limits(&self) -> ConnectionLimits {
        let limits = self.services.settings().limits();
        ConnectionLimits {
            total: limits.web_connections,
            per_address: limits.web_connections_per_ip,
        }
    }

    fn hold(
        self: &Arc<Self>,
        held: Held,
        address: IpAddr,
        limits: ConnectionLimits,
    ) -> Result<WebPermit, WebLimit> {
        let mut usage = self.usage.lock();
        match usage.counts(held).check_room(address, limits) {
            Ok(()) => usage.counts(held).add(address),
            Err(NoRoom::OnServer) => return Err(WebLimit::Connections),
            Err(NoRoom::ForAddress) => return Err(WebLimit::ConnectionsOfAddress),
        }
        self.report(&usage);
        Ok(WebPermit {
            admission: self.clone(),
            held,
            address,
        })
    }

    fn report(&self, usage: &WebUsage) {
        let metrics = self.services.metrics();
        metrics
            .web_connections
            .set(usage.connections.total().into());
        metrics.web_viewers.set(usage.viewers.total().into());
    }
}

impl Drop for WebPermit {
    fn drop(&mut self) {
        let mut usage = self.admission.usage.lock();
        usage.counts(self.held).remove(self.address);
        self.admission.report(&usage);
    }
}

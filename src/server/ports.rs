//! Checking and taking the addresses that a server listens on.

use std::io;
use std::net::{Ipv6Addr, SocketAddr, TcpListener};

use super::error::ServerError;
use crate::config::Config;
use crate::listener::{self, Listener};
use crate::web::WebServer;

pub(super) fn listen(address: SocketAddr, others: &[SocketAddr]) -> Result<Listener, ServerError> {
    Listener::bind(address, others).map_err(|error| ServerError::listen(address, error))
}

/// Refuses addresses that clash with each other, which the system would report as in use.
pub(super) fn check_addresses(config: &Config) -> Result<(), ServerError> {
    let clash = |[a, b]: [SocketAddr; 2], settings: &str| {
        let problem = format!("{a} has that port already; in {settings}, give each its own");
        Err(ServerError::new(format!("cannot listen on {b}"), problem))
    };
    if let Some(pair) = listener::find_overlap(&config.listen) {
        return clash(pair, "`listen`");
    }
    let mut taken: Vec<_> = config.listen.iter().map(|&at| ("listen", at)).collect();
    for (setting, address) in [
        ("metrics_listen", config.metrics_listen),
        ("web_listen", config.web_listen),
    ] {
        let Some(address) = address else { continue };
        if let Some(&(other, at)) = taken.iter().find(|(_, at)| overlap(*at, address)) {
            return clash([at, address], &format!("`{other}` and `{setting}`"));
        }
        taken.push((setting, address));
    }
    Ok(())
}

/// Between the addresses of two settings, where `[::]` takes IPv4 too.
fn overlap(a: SocketAddr, b: SocketAddr) -> bool {
    let takes_all = |address: SocketAddr| address.ip() == Ipv6Addr::UNSPECIFIED;
    let shares_port = a.port() == b.port() && a.port() != 0;
    let covers = shares_port && (takes_all(a) || takes_all(b));
    covers || listener::find_overlap(&[a, b]).is_some()
}

pub(super) fn listen_for_web(address: SocketAddr) -> Result<WebServer, ServerError> {
    let web = WebServer::new(listen(address, &[])?);
    web.map_err(|cause| ServerError::new("cannot start the web site's thread", cause))
}

/// The sockets that were handed over, or else those that the settings name.
pub(super) fn listeners(
    config: &Config,
    given: Vec<TcpListener>,
) -> Result<Vec<Listener>, ServerError> {
    if given.is_empty() {
        let addresses = config.listen.iter();
        return addresses.map(|&at| listen(at, &config.listen)).collect();
    }
    let adopted: io::Result<_> = given.into_iter().map(Listener::adopt).collect();
    adopted.map_err(|cause| ServerError::new("cannot use the sockets that were passed in", cause))
}

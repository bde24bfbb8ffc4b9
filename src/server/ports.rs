//! Checking and taking the addresses that a server listens on.

use std::io;
use std::net::{Ipv6Addr, SocketAddr, TcpListener};

use super::error::ServerError;
use crate::config::Config;
use crate::listener::{self, Listener};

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
    let Some(metrics) = config.metrics_listen else {
        return Ok(());
    };
    for &ssh in &config.listen {
        // Here `[::]` takes IPv4 too.
        let takes_all = |address: SocketAddr| address.ip() == Ipv6Addr::UNSPECIFIED;
        let shares_port = ssh.port() == metrics.port() && ssh.port() != 0;
        let covers = shares_port && (takes_all(ssh) || takes_all(metrics));
        if covers || listener::find_overlap(&[ssh, metrics]).is_some() {
            return clash([ssh, metrics], "`listen` and `metrics_listen`");
        }
    }
    Ok(())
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

//! The error of everything that an operator starts.

use std::error::Error;
use std::io;
use std::net::SocketAddr;
use std::path::Path;

use crate::config::Config;
use crate::ssh::HostKeyError;
use crate::store::StoreError;

/// Why a server could not start, reload or stop cleanly. Its text says what failed, and why.
#[derive(Debug, thiserror::Error)]
#[error("{doing}: {cause}")]
pub struct ServerError {
    doing: String,
    cause: Box<dyn Error + Send + Sync>,
}

impl ServerError {
    pub(crate) fn new(
        doing: impl Into<String>,
        cause: impl Into<Box<dyn Error + Send + Sync>>,
    ) -> ServerError {
        ServerError {
            doing: doing.into(),
            cause: cause.into(),
        }
    }

    pub(crate) fn database(config: &Config) -> impl Fn(StoreError) -> ServerError {
        |cause| {
            ServerError::new(
                format!("cannot use the database {}", config.database),
                cause,
            )
        }
    }

    pub(crate) fn listen(address: SocketAddr, error: io::Error) -> ServerError {
        let cure = match error.kind() {
            io::ErrorKind::AddrInUse => "stop what is using the port, or choose another",
            io::ErrorKind::PermissionDenied => "ports below 1024 need CAP_NET_BIND_SERVICE",
            _ => "choose an address that this host has",
        };
        ServerError::new(
            format!("cannot listen on {address}"),
            format!("{error}; {cure}"),
        )
    }

    pub(crate) fn host_key(config: &Config) -> impl Fn(HostKeyError) -> ServerError {
        |cause| {
            ServerError::new(
                format!("cannot use the host key {}", config.host_key.display()),
                cause,
            )
        }
    }

    pub(crate) fn file(doing: &str, path: &Path) -> impl Fn(io::Error) -> ServerError {
        move |cause| ServerError::new(format!("cannot {doing} {}", path.display()), cause)
    }
}

//! A listening socket that outlasts errors.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::io::Errno;
use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};

const BACKLOG: i32 = 4096;
const RETRY_AFTER: Duration = Duration::from_millis(100);
const LOG_ERRORS_EVERY: Duration = Duration::from_secs(10);

pub(crate) struct Listener {
    socket: TcpListener,
    logged_error_at: Option<Instant>,
}

impl Listener {
    /// `[::]` takes IPv4 too, unless one of `others` does. On a host without IPv6 it takes only
    /// IPv4.
    pub fn bind(address: SocketAddr, others: &[SocketAddr]) -> io::Result<Listener> {
        let ipv4_is_taken = others
            .iter()
            .any(|other| other.is_ipv4() && other.port() == address.port());
        let wants_ipv4_too = address.is_ipv6() && address.ip().is_unspecified() && !ipv4_is_taken;
        let socket = match listen(address, ipv4_is_taken) {
            Err(error) if wants_ipv4_too && means_no_ipv6(&error) => {
                listen((Ipv4Addr::UNSPECIFIED, address.port()).into(), false)?
            }
            result => result?,
        };
        Ok(Listener {
            socket,
            logged_error_at: None,
        })
    }

    /// With the real port, if port 0 was asked for.
    pub fn address(&self) -> Option<SocketAddr> {
        self.socket.local_addr().ok()
    }

    /// The next connection. After an error, such as running out of descriptors, it tries again.
    pub async fn accept(&mut self) -> (TcpStream, SocketAddr) {
        loop {
            match self.socket.accept().await {
                Ok(accepted) => return accepted,
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    self.log(&error);
                    tokio::time::sleep(RETRY_AFTER).await;
                }
            }
        }
    }

    fn log(&mut self, error: &io::Error) {
        if self
            .logged_error_at
            .is_none_or(|at| at.elapsed() >= LOG_ERRORS_EVERY)
        {
            self.logged_error_at = Some(Instant::now());
            tracing::error!(%error, "cannot accept connections for now");
        }
    }
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

fn listen(address: SocketAddr, only_ipv6: bool) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(only_ipv6)?;
    }
    socket.set_reuse_address(true)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}

fn means_no_ipv6(error: &io::Error) -> bool {
    matches!(
        Errno::from_io_error(error),
        Some(Errno::AFNOSUPPORT | Errno::ADDRNOTAVAIL)
    )
}

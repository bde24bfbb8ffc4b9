//! A listening socket that outlasts errors.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::io::Errno;
use socket2::{Domain, SockRef, Socket, Type};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;

const BACKLOG: i32 = 4096;
const RETRY_AFTER: Duration = Duration::from_millis(100);
const LOG_ERRORS_EVERY: Duration = Duration::from_secs(10);

pub(crate) struct Listener {
    socket: TcpListener,
    logged_error_at: Option<Instant>,
}

impl Listener {
    /// Listens on an address. `[::]` takes IPv4 too, unless one of `others` does. On a host without
    /// IPv6 it takes only IPv4.
    pub fn bind(address: SocketAddr, others: &[SocketAddr]) -> io::Result<Listener> {
        let socket = bind_socket(address, others)?;
        socket.listen(BACKLOG)?;
        Listener::adopt(socket.into())
    }

    /// Takes a socket that is listening already.
    pub fn adopt(socket: std::net::TcpListener) -> io::Result<Listener> {
        socket.set_nonblocking(true)?;
        Ok(Listener {
            socket: TcpListener::from_std(socket)?,
            logged_error_at: None,
        })
    }

    /// Gives up the socket, for another runtime to [adopt](Listener::adopt).
    pub fn into_std(self) -> io::Result<std::net::TcpListener> {
        self.socket.into_std()
    }

    /// Returns the address, with the real port if port 0 was asked for.
    pub fn address(&self) -> Option<SocketAddr> {
        self.socket.local_addr().ok()
    }

    /// Waits for the next connection. After an error, such as running out of descriptors, it tries
    /// again.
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

/// Fails as [`Listener::bind`] would, and takes no connection.
pub(crate) fn try_address(address: SocketAddr, others: &[SocketAddr]) -> io::Result<()> {
    bind_socket(address, others).map(drop)
}

/// Returns two of the addresses that cannot both be bound, if there are such.
pub(crate) fn find_overlap(addresses: &[SocketAddr]) -> Option<[SocketAddr; 2]> {
    let overlaps = |a: SocketAddr, b: SocketAddr| {
        let has_wildcard = a.ip().is_unspecified() || b.ip().is_unspecified();
        let shares_host = a.ip() == b.ip() || (has_wildcard && a.is_ipv4() == b.is_ipv4());
        shares_host && a.port() == b.port() && a.port() != 0
    };
    addresses.iter().enumerate().find_map(|(index, &later)| {
        let mut earlier = addresses[..index].iter();
        Some([*earlier.find(|&&other| overlaps(other, later))?, later])
    })
}

fn bind_socket(address: SocketAddr, others: &[SocketAddr]) -> io::Result<Socket> {
    let ipv4_is_taken = others
        .iter()
        .any(|other| other.is_ipv4() && other.port() == address.port());
    let wants_ipv4_too = address.is_ipv6() && address.ip().is_unspecified() && !ipv4_is_taken;
    match new_socket(address, ipv4_is_taken) {
        Err(error) if wants_ipv4_too && means_no_ipv6(&error) => {
            new_socket((Ipv4Addr::UNSPECIFIED, address.port()).into(), false)
        }
        result => result,
    }
}

fn new_socket(address: SocketAddr, only_ipv6: bool) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(only_ipv6)?;
    }
    socket.set_reuse_address(true)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    Ok(socket)
}

fn means_no_ipv6(error: &io::Error) -> bool {
    matches!(
        Errno::from_io_error(error),
        Some(Errno::AFNOSUPPORT | Errno::ADDRNOTAVAIL)
    )
}

const TIMEOUT: Duration = Duration::from_secs(2);
/// How many refused sockets may stay open to be read, and how much is read from each.
const MAX_BEING_READ: usize = 32;
const MAX_BYTES_READ: u64 = 16 * 1024;

pub(crate) struct Refusals {
    being_read: Arc<Semaphore>,
}

impl Refusals {
    pub fn new() -> Refusals {
        Refusals {
            being_read: Arc::new(Semaphore::new(MAX_BEING_READ)),
        }
    }

    /// Sends a refusal, and closes the socket. It never waits, so refused sockets cannot pile up.
    pub fn send(&self, socket: TcpStream, bytes: &[u8]) {
        write_at_once(&socket, bytes);
        if let Ok(permit) = self.being_read.clone().try_acquire_owned() {
            tokio::spawn(async move {
                let _ = timeout(TIMEOUT, read_until_closed(socket)).await;
                drop(permit);
            });
        }
    }

    /// Sends a refusal after the client's first byte, because an HTTP client reports an earlier
    /// answer as a broken connection. When too many sockets are open, it sends at once.
    pub fn send_when_asked(&self, socket: TcpStream, text: String) {
        let Ok(permit) = self.being_read.clone().try_acquire_owned() else {
            return write_at_once(&socket, text.as_bytes());
        };
        tokio::spawn(async move {
            let _ = timeout(TIMEOUT, socket.peek(&mut [0])).await;
            write_at_once(&socket, text.as_bytes());
            let _ = timeout(TIMEOUT, read_until_closed(socket)).await;
            drop(permit);
        });
    }
}

/// Writes without blocking. A new socket always has room for a refusal.
fn write_at_once(socket: &TcpStream, bytes: &[u8]) {
    let _ = SockRef::from(socket).send(bytes);
}

/// Reads until the client closes. Closing on unread input would reset the connection, and the
/// client might never see the refusal.
async fn read_until_closed(mut socket: TcpStream) -> io::Result<u64> {
    socket.shutdown().await?;
    tokio::io::copy(&mut socket.take(MAX_BYTES_READ), &mut tokio::io::sink()).await
}

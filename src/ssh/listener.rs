//! Listening sockets, and an accept loop that outlasts errors.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::io::Errno;
use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};

use super::{SshServer, connection};

const BACKLOG: i32 = 4096;
const RETRY_AFTER: Duration = Duration::from_millis(100);
const COMPLAIN_EVERY: Duration = Duration::from_secs(10);

/// `[::]` takes IPv4 too, unless one of `others` does, and falls back to IPv4 on a host without IPv6.
pub(crate) fn bind(address: SocketAddr, others: &[SocketAddr]) -> io::Result<TcpListener> {
    let ipv4_is_taken = others.iter().any(|other| other.is_ipv4() && other.port() == address.port());
    let listen = |address: SocketAddr| {
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        if address.is_ipv6() {
            socket.set_only_v6(ipv4_is_taken)?;
        }
        socket.set_reuse_address(true)?;
        socket.set_nonblocking(true)?;
        socket.bind(&address.into())?;
        socket.listen(BACKLOG)?;
        TcpListener::from_std(socket.into())
    };
    listen(address).or_else(|error| match Errno::from_io_error(&error) {
        Some(Errno::AFNOSUPPORT | Errno::ADDRNOTAVAIL)
            if address.is_ipv6() && address.ip().is_unspecified() && !ipv4_is_taken =>
        {
            listen((Ipv4Addr::UNSPECIFIED, address.port()).into())
        }
        _ => Err(error),
    })
}

/// The next connection. Errors, such as running out of descriptors, pass in time, and are waited out.
pub(crate) async fn accept(
    listener: &TcpListener,
    complained_at: &mut Option<Instant>,
) -> (TcpStream, SocketAddr) {
    loop {
        match listener.accept().await {
            Ok(accepted) => return accepted,
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
            Err(error) => {
                if complained_at.is_none_or(|at| at.elapsed() >= COMPLAIN_EVERY) {
                    *complained_at = Some(Instant::now());
                    tracing::error!(%error, "cannot accept connections for now");
                }
                tokio::time::sleep(RETRY_AFTER).await;
            }
        }
    }
}

impl SshServer {
    /// Accepts connections until it is dropped.
    pub async fn listen(self: Arc<Self>, listener: TcpListener) {
        let mut complained_at = None;
        loop {
            let (socket, peer) = accept(&listener, &mut complained_at).await;
            self.tasks.spawn(connection::serve(self.clone(), socket, peer));
            // A key exchange costs as much as dozens of moves, so a crowd at the door lets those go first.
            tokio::task::yield_now().await;
        }
    }
}

//! Closing a connection so that its client still sees why.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use socket2::SockRef;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::time::timeout;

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

    /// It never waits, so refused sockets cannot pile up.
    pub fn send(&self, socket: TcpStream, bytes: &[u8]) {
        write_at_once(&socket, bytes);
        if let Ok(permit) = self.being_read.clone().try_acquire_owned() {
            tokio::spawn(async move {
                let _ = timeout(TIMEOUT, read_until_closed(socket)).await;
                drop(permit);
            });
        }
    }

    /// Waits for the client's first byte, because an HTTP client reports an answer that comes before
    /// its request as a broken connection. When too many sockets are open, it sends at once.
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

/// A new socket has room for a refusal, so the write does not block.
fn write_at_once(socket: &TcpStream, bytes: &[u8]) {
    let _ = SockRef::from(socket).send(bytes);
}

/// Closing on unread input resets the connection, and the client may then never see the text.
async fn read_until_closed(mut socket: TcpStream) -> io::Result<u64> {
    socket.shutdown().await?;
    tokio::io::copy(&mut socket.take(MAX_BYTES_READ), &mut tokio::io::sink()).await
}

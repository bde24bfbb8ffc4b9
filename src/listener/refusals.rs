//! Closing a connection so that its client still sees why.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::Semaphore;

const TIMEOUT: Duration = Duration::from_secs(2);
/// How many refused sockets may stay open to be read, and how much is read from each.
const MAX_BEING_READ: usize = 32;
const MAX_BYTES_READ: u64 = 16 * 1024;

pub(crate) struct Refusals {
    being_read: Semaphore,
}

impl Refusals {
    pub fn new() -> Refusals {
        Refusals {
            being_read: Semaphore::new(MAX_BEING_READ),
        }
    }

    pub async fn send(&self, socket: TcpStream, bytes: &[u8]) {
        let _ = tokio::time::timeout(TIMEOUT, self.send_and_close(socket, bytes)).await;
    }

    async fn send_and_close(&self, mut socket: TcpStream, bytes: &[u8]) -> io::Result<()> {
        socket.write_all(bytes).await?;
        // Closing on unread input resets the connection, and the client may then never see the
        // text.
        if let Ok(_permit) = self.being_read.try_acquire() {
            socket.shutdown().await?;
            tokio::io::copy(&mut socket.take(MAX_BYTES_READ), &mut tokio::io::sink()).await?;
        }
        Ok(())
    }
}

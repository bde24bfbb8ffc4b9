//! Tells a client why it is refused, at no cost in cryptography.
//!
//! SSH allows an unencrypted disconnect message before the key exchange, and clients show it.

use std::io;
use std::time::Duration;

use russh::Disconnect;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::Semaphore;

use super::protocol::SERVER_ID;

const TIMEOUT: Duration = Duration::from_secs(2);
/// How many refused sockets may stay open to be read, and how much is read from each.
const MAX_BEING_READ: usize = 32;
const MAX_BYTES_READ: u64 = 16 * 1024;

pub(super) struct Refusals {
    being_read: Semaphore,
}

impl Refusals {
    pub fn new() -> Refusals {
        Refusals {
            being_read: Semaphore::new(MAX_BEING_READ),
        }
    }

    pub async fn send(&self, socket: TcpStream, text: String) {
        let _ = tokio::time::timeout(TIMEOUT, self.send_and_close(socket, &text)).await;
    }

    async fn send_and_close(&self, mut socket: TcpStream, text: &str) -> io::Result<()> {
        let bytes = [SERVER_ID.as_bytes(), b"\r\n", &disconnect_packet(text)].concat();
        socket.write_all(&bytes).await?;
        // Closing on unread input resets the connection, and the client may then never see the
        // text.
        if let Ok(_permit) = self.being_read.try_acquire() {
            socket.shutdown().await?;
            tokio::io::copy(&mut socket.take(MAX_BYTES_READ), &mut tokio::io::sink()).await?;
        }
        Ok(())
    }
}

/// See RFC 4253, sections 6 and 11.1.
fn disconnect_packet(text: &str) -> Vec<u8> {
    const SSH_MSG_DISCONNECT: u8 = 1;
    const NO_LANGUAGE: [u8; 4] = [0; 4];
    /// The lengths of the packet and of its padding.
    const HEADER_BYTES: usize = 5;
    const MIN_PADDING: usize = 4;
    const BLOCK_BYTES: usize = 8;

    let mut payload = vec![SSH_MSG_DISCONNECT];
    payload.extend((Disconnect::TooManyConnections as u32).to_be_bytes());
    payload.extend((text.len() as u32).to_be_bytes());
    payload.extend(text.as_bytes());
    payload.extend(NO_LANGUAGE);

    let unpadded = HEADER_BYTES + payload.len();
    let padding = (unpadded + MIN_PADDING).next_multiple_of(BLOCK_BYTES) - unpadded;
    let length = (1 + payload.len() + padding) as u32;
    [
        &length.to_be_bytes()[..],
        &[padding as u8],
        &payload,
        &vec![0; padding],
    ]
    .concat()
}

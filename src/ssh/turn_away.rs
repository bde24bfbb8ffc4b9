//! Telling a client why it is refused, at no cost in cryptography.
//!
//! SSH allows a disconnect message before the key exchange, in the clear, and
//! clients show its text.

use std::time::Duration;

use russh::Disconnect;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::SshServer;
use super::protocol::SERVER_ID;
use crate::service::RequestError;

const LINGER: Duration = Duration::from_secs(2);
const MAX_READ: u64 = 16 * 1024;

/// The version line, and an `SSH_MSG_DISCONNECT` packet (RFC 4253, sections 6 and 11.1).
fn farewell(text: &str) -> Vec<u8> {
    const DISCONNECT: u8 = 1;
    let reason = (Disconnect::TooManyConnections as u32).to_be_bytes();
    let no_language = [0; 4];
    let payload =
        [&[DISCONNECT][..], &reason, &(text.len() as u32).to_be_bytes(), text.as_bytes(), &no_language]
            .concat();
    let padding = (payload.len() + 9).next_multiple_of(8) - payload.len() - 5;
    let length = (1 + payload.len() + padding) as u32;
    [SERVER_ID.as_bytes(), b"\r\n", &length.to_be_bytes(), &[padding as u8], &payload, &vec![0; padding]]
        .concat()
}

impl SshServer {
    pub(super) async fn turn_away(&self, mut socket: TcpStream, refusal: &RequestError) {
        self.services.metrics().count_error(refusal);
        let telling = async {
            socket.write_all(&farewell(&refusal.to_string())).await?;
            // Closing on unread input resets the connection, and the client may then never see the text.
            if let Ok(_permit) = self.lingering.try_acquire() {
                socket.shutdown().await?;
                tokio::io::copy(&mut (&mut socket).take(MAX_READ), &mut tokio::io::sink()).await?;
            }
            std::io::Result::Ok(())
        };
        let _ = tokio::time::timeout(LINGER, telling).await;
    }
}

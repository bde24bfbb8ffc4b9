//! Tells a client why it is refused, at no cost in cryptography.
//!
//! SSH allows an unencrypted disconnect message before the key exchange, and clients show it.

use russh::Disconnect;

use super::protocol::SERVER_ID;

/// All that a refused client is sent.
pub(super) fn refusal_bytes(text: &str) -> Vec<u8> {
    [SERVER_ID.as_bytes(), b"\r\n", &disconnect_packet(text)].concat()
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

//! Encrypting a message, since it may hold seeds and addresses, and cutting it into packets that a
//! transport can carry.
//!
//! Any role on a PostgreSQL cluster may LISTEN, and other programs may share a NATS. The key
//! follows from the site's secret, so only those who can read the tables can read or forge a
//! message.
//!
//! A packet is a line of text: `SENDER SERIAL INDEX COUNT TEXT`. The serial numbers the sender's
//! messages, and the index counts a message's packets from 0.

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use sha2::{Digest, Sha256};

use crate::game::Seed;
use crate::model::id::{IdMap, ServerId};

/// A packet's header has room for a subject, and the four numbers before the text.
const MAX_HEADER_BYTES: usize = 160;
const MAX_MESSAGE_BYTES: usize = 16 << 20;
/// At most this many messages are kept unfinished. Past that, some are from servers that died in
/// mid-message.
const MAX_UNFINISHED: usize = 1024;

pub(super) fn split(sender: ServerId, serial: u64, text: &str, max_bytes: usize) -> Vec<String> {
    let mut parts = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let part;
        (part, rest) = rest.split_at(rest.floor_char_boundary(max_bytes - MAX_HEADER_BYTES));
        parts.push(part);
    }
    let count = parts.len();
    let packet = |(index, part)| format!("{} {serial} {index} {count} {part}", sender.0);
    parts.into_iter().enumerate().map(packet).collect()
}

#[derive(Default)]
struct Unfinished {
    packets: usize,
    text: String,
}

/// The messages whose packets are still arriving, by sender and serial.
#[derive(Default)]
pub(super) struct Joiner(IdMap<(ServerId, u64), Unfinished>);

impl Joiner {
    /// Adds a packet. Returns the sender and the text if it completes a message of which no packet
    /// was lost.
    pub fn add(&mut self, packet: &str) -> Option<(ServerId, String)> {
        let mut fields = packet.splitn(5, ' ');
        let sender = ServerId(fields.next()?.parse().ok()?);
        let serial = fields.next()?.parse().ok()?;
        let index: usize = fields.next()?.parse().ok()?;
        let count: usize = fields.next()?.parse().ok()?;

        let mut message = self.0.remove(&(sender, serial)).unwrap_or_default();
        if message.packets != index || message.text.len() > MAX_MESSAGE_BYTES {
            return None;
        }
        message.packets += 1;
        message.text += fields.next()?;
        if message.packets == count {
            return Some((sender, message.text));
        }
        if self.0.len() >= MAX_UNFINISHED {
            self.0.clear();
        }
        self.0.insert((sender, serial), message);
        None
    }
}

/// Nonces this long can be drawn at random for ever.
const NONCE_BYTES: usize = 24;

pub(super) struct Seal(XChaCha20Poly1305);

/// Derives a value from the site's secret. Each label gives its own, which tells nothing of the
/// secret or of the others.
fn derive(label: &str, secret: Seed) -> [u8; 32] {
    let hash = Sha256::new().chain_update(label);
    hash.chain_update(secret.bytes()).finalize().into()
}

/// Returns the name that tells one site's subjects from another's.
pub(super) fn site_name(secret: Seed) -> String {
    let bytes = derive("bus name", secret);
    let hex = bytes[..6].iter().map(|byte| format!("{byte:02x}"));
    hex.collect()
}

impl Seal {
    pub fn new(secret: Seed) -> Seal {
        Seal(XChaCha20Poly1305::new(&derive("bus key", secret).into()))
    }

    /// Returns the nonce and the encrypted message, in Base64.
    pub fn close(&self, sender: ServerId, text: &str) -> Option<String> {
        let nonce: [u8; NONCE_BYTES] = rand::random();
        let payload = Payload {
            msg: text.as_bytes(),
            aad: &sender.0.to_be_bytes(),
        };
        let encrypted = self.0.encrypt(&nonce.into(), payload).ok()?;
        Some(BASE64_STANDARD_NO_PAD.encode([&nonce, &*encrypted].concat()))
    }

    /// Decrypts a message. Returns `None` unless `sender` has encrypted it, on this site.
    pub fn open(&self, sender: ServerId, sealed: &str) -> Option<String> {
        let bytes = BASE64_STANDARD_NO_PAD.decode(sealed).ok()?;
        let (nonce, msg) = bytes.split_first_chunk::<NONCE_BYTES>()?;
        let aad = &sender.0.to_be_bytes();
        let text = self.0.decrypt(nonce.into(), Payload { msg, aad }).ok()?;
        String::from_utf8(text).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SENDER: ServerId = ServerId(3);

    #[test]
    fn a_message_arrives_whole_or_not_at_all() {
        let text = "数字 2048 ".repeat(100);
        let packets = split(SENDER, 9, &text, 200);
        assert!(packets.iter().all(|packet| packet.len() <= 200));
        for lost in 0..=packets.len() {
            let mut joiner = Joiner::default();
            let sent = packets.iter().enumerate();
            let arrived = sent.filter(|&(index, _)| index != lost);
            let joined: Vec<_> = arrived.flat_map(|(_, packet)| joiner.add(packet)).collect();
            let whole = (lost == packets.len()).then(|| (SENDER, text.clone()));
            assert_eq!(joined, Vec::from_iter(whole));
        }
    }

    #[test]
    fn a_message_opens_only_unchanged_on_its_site_and_from_its_sender() {
        let [ours, theirs] = [1, 2].map(|byte| Seal::new(Seed::from([byte; 32])));
        let sealed = ours.close(ServerId(3), "a seed").unwrap();
        assert_eq!(ours.open(ServerId(3), &sealed).unwrap(), "a seed");
        assert_ne!(ours.close(ServerId(3), "a seed").unwrap(), sealed);
        assert_eq!(theirs.open(ServerId(3), &sealed), None);
        assert_eq!(ours.open(ServerId(4), &sealed), None);
        for length in 0..sealed.len() {
            assert_eq!(ours.open(ServerId(3), &sealed[..length]), None);
        }
    }
}

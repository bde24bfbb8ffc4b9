//! Encrypting messages, since they hold seeds and addresses.
//!
//! Any role on a PostgreSQL cluster may LISTEN, and others may share a NATS. The key follows from the
//! site's secret, so only those who can read the tables can read a message or make one up.

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use sha2::{Digest, Sha256};

use crate::game::Seed;
use crate::model::id::ServerId;

/// Nonces this long can be drawn at random for ever.
const NONCE_BYTES: usize = 24;

pub(super) struct Seal(XChaCha20Poly1305);

/// Each label gives a value of its own, which tells nothing of the secret or of the others.
fn derive(label: &str, secret: Seed) -> [u8; 32] {
    let hash = Sha256::new().chain_update(label);
    hash.chain_update(secret.bytes()).finalize().into()
}

/// Tells one site's subjects from another's.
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

    /// `None` unless `sender` has closed it, on this site.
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

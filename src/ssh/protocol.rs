//! What russh is told to offer, and the two things that are sent outside a channel: a refusal that
//! costs no cryptography, and a probe that finds out when a client has read all that was sent.
//!
//! SSH allows an unencrypted disconnect message before the key exchange, and clients show it.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use russh::keys::Algorithm;
use russh::server::{Config, Handle};
use russh::{Disconnect, MethodKind, MethodSet, Preferred, SshId, cipher, kex};

use super::host_key::HostKey;

pub(super) const SERVER_ID: &str = "SSH-2.0-ssh2048";
/// The shortest interval between keepalives. A client that answers none of about three is gone.
const MIN_KEEPALIVE: Duration = Duration::from_secs(60);

pub(super) fn methods() -> MethodSet {
    MethodSet::from(
        &[
            MethodKind::PublicKey,
            MethodKind::KeyboardInteractive,
            MethodKind::Password,
        ][..],
    )
}

fn algorithms() -> Preferred {
    let mut preferred = Preferred::DEFAULT;
    // ML-KEM stays first. These two are for older clients.
    preferred.kex.to_mut().push(kex::ECDH_SHA2_NISTP256);
    preferred.cipher.to_mut().push(cipher::AES_128_GCM);
    // This list is also sent as the signatures that users may log in with.
    preferred
        .key
        .to_mut()
        .extend([Algorithm::SkEd25519, Algorithm::SkEcdsaSha2NistP256]);
    preferred
}

/// Makes russh's settings, and shares one copy among all connections.
pub(super) struct Protocol {
    host_key: HostKey,
    /// The latest settings, and the `login_seconds` that they were made for.
    cached: Mutex<Option<(u32, Arc<Config>)>>,
}

impl Protocol {
    pub fn new(host_key: HostKey) -> Protocol {
        Protocol {
            host_key,
            cached: Mutex::new(None),
        }
    }

    pub fn config(&self, login_seconds: u32) -> Arc<Config> {
        let mut cached = self.cached.lock();
        if let Some((made_for, config)) = &*cached
            && *made_for == login_seconds
        {
            return config.clone();
        }
        let config = Arc::new(self.configure(login_seconds));
        *cached = Some((login_seconds, config.clone()));
        config
    }

    fn configure(&self, login_seconds: u32) -> Config {
        // OpenSSH quits on a keepalive that comes before its login, so none is sent that early.
        let after_login = Duration::from_secs(u64::from(login_seconds) + 10);
        let keepalive = (login_seconds > 0).then_some(MIN_KEEPALIVE.max(after_login));
        Config {
            server_id: SshId::Standard(SERVER_ID.into()),
            methods: methods(),
            keys: self.host_key.private_keys(),
            preferred: algorithms(),
            // Nothing here can be guessed, so a pause after a rejection would only slow logins.
            auth_rejection_time: Duration::ZERO,
            auth_rejection_time_initial: Some(Duration::ZERO),
            keepalive_interval: keepalive,
            keepalive_max: 2,
            inactivity_timeout: keepalive.map(|keepalive| 4 * keepalive),
            // These bound what russh holds for a client that floods, or does not read.
            window_size: 128 * 1024,
            event_buffer_size: 4,
            ..Config::default()
        }
    }
}

/// Returns all the bytes that a refused client is sent.
pub(super) fn refusal_bytes(text: &str) -> Vec<u8> {
    [SERVER_ID.as_bytes(), b"\r\n", &disconnect_packet(text)].concat()
}

/// Encodes a disconnect message, as in RFC 4253, sections 6 and 11.1.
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

/// Returns when the client has answered a global request, or is gone. The request travels behind
/// all the data that was queued before the first poll.
///
/// A keepalive would be the natural request, but russh can send one only from inside a callback,
/// and a watcher causes none. This is the only harmless request that a `Handle` can send. Clients
/// refuse it, as RFC 4254 tells them to, and a refusal is an answer.
pub(super) async fn probe_round_trip(connection: Handle) {
    let _ = connection.cancel_forward_tcpip(String::new(), 0).await;
}

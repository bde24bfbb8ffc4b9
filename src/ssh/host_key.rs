//! The host key's file, and the ECDSA key that follows from it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use russh::keys::ssh_key::LineEnding;
use russh::keys::ssh_key::private::EcdsaKeypair;
use russh::keys::{Algorithm, HashAlg, PrivateKey};
use sha2::{Digest, Sha256};

use crate::model::site::HostFingerprint;

/// Clients remember the ECDSA key, so neither this nor its use may ever change.
const ECDSA_LABEL: &str = "ssh2048 ecdsa-sha2-nistp256 host key";

#[derive(Debug, thiserror::Error)]
pub(crate) enum HostKeyError {
    #[error("{0}")]
    File(#[from] io::Error),
    #[error(
        "it is not an OpenSSH private key ({0}); \
         restore it from a backup, or move it away to have a new one made"
    )]
    Invalid(#[from] russh::keys::ssh_key::Error),
    #[error("it has a passphrase; remove that with `ssh-keygen -p`")]
    Encrypted,
}

pub(crate) struct HostKey {
    stored: PrivateKey,
    /// For clients that have no Ed25519. A stored key of any other kind is the only one, since a
    /// client that knows it might prefer an ECDSA key, and then warn of an impostor.
    ecdsa: Option<PrivateKey>,
}

impl HostKey {
    fn new(stored: PrivateKey) -> HostKey {
        let seed = stored.key_data().ed25519();
        let ecdsa = seed.and_then(|pair| derive_ecdsa(pair.private.as_ref()));
        HostKey { stored, ecdsa }
    }

    /// `None` if there is no such file.
    pub fn load(path: &Path) -> Result<Option<HostKey>, HostKeyError> {
        if path
            .symlink_metadata()
            .is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
        {
            return Ok(None);
        }
        let key = PrivateKey::from_openssh(fs::read(path)?)?;
        if key.is_encrypted() {
            Err(HostKeyError::Encrypted)
        } else {
            Ok(Some(HostKey::new(key)))
        }
    }

    /// The file appears whole or not at all, and never takes the place of another.
    pub fn create(path: &Path) -> Result<HostKey, HostKeyError> {
        let key = PrivateKey::random(&mut rand::rng(), Algorithm::Ed25519)?;
        fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
        let draft = path.with_added_extension(format!("{:08x}", rand::random::<u32>()));
        let mut file = File::options()
            .write(true)
            .create_new(true)
            .mode(0o600)
            .open(&draft)?;
        let text = key.to_openssh(LineEnding::LF)?;
        let placed = file
            .write_all(text.as_bytes())
            .and_then(|()| file.sync_all())
            .and_then(|()| fs::hard_link(&draft, path));
        fs::remove_file(&draft)?;
        match placed {
            Ok(()) => Ok(HostKey::new(key)),
            // Another server that shares the file made it first.
            Err(error) => HostKey::load(path)?.ok_or(error.into()),
        }
    }

    pub(super) fn private_keys(&self) -> Vec<PrivateKey> {
        let mut keys = vec![self.stored.clone()];
        keys.extend(self.ecdsa.clone());
        keys
    }

    /// Of the stored key.
    pub fn fingerprint(&self) -> String {
        fingerprint(&self.stored)
    }

    pub fn all_fingerprints(&self) -> Vec<HostFingerprint> {
        let name = |key: &PrivateKey| match key.algorithm() {
            Algorithm::Ed25519 => "ED25519",
            Algorithm::Ecdsa { .. } => "ECDSA",
            Algorithm::Rsa { .. } => "RSA",
            _ => "KEY",
        };
        let keys = [&self.stored].into_iter().chain(&self.ecdsa);
        let describe = |key| HostFingerprint {
            key_kind: name(key),
            hash: fingerprint(key),
        };
        keys.map(describe).collect()
    }

    pub fn ecdsa_fingerprint(&self) -> Option<String> {
        self.ecdsa.as_ref().map(fingerprint)
    }
}

fn fingerprint(key: &PrivateKey) -> String {
    key.fingerprint(HashAlg::Sha256).to_string()
}

/// The hash is one-way, so this key gives nothing of the seed away. `None` for the one hash in
/// four billion that is too large for the curve.
fn derive_ecdsa(seed: &[u8; 32]) -> Option<PrivateKey> {
    let hash = Sha256::new().chain_update(ECDSA_LABEL).chain_update(seed);
    let secret = p256::SecretKey::from_slice(&hash.finalize()).ok()?;
    let pair = EcdsaKeypair::NistP256 {
        public: secret.public_key().into(),
        private: secret.into(),
    };
    Some(pair.into())
}

//! The host key's file, and the ECDSA key that follows from it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use russh::keys::ssh_key::LineEnding;
use russh::keys::ssh_key::private::EcdsaKeypair;
use russh::keys::{Algorithm, HashAlg, PrivateKey};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::model::site::HostFingerprint;

/// Clients remember the ECDSA key, so neither this nor its use may ever change.
const ECDSA_LABEL: &str = "ssh2048 ecdsa-sha2-nistp256 host key";

#[derive(Debug, thiserror::Error)]
pub(crate) enum HostKeyError {
    #[error("{0}")]
    File(#[from] io::Error),
    #[error(
        "it is not a private key that can be used: Ed25519, ECDSA or RSA, in OpenSSH's format or PEM \
         ({0}); convert it, or restore it from a backup"
    )]
    Invalid(#[from] russh::keys::Error),
    #[error("it has a passphrase; remove that with `ssh-keygen -p -N '' -f FILE`")]
    Encrypted,
    #[error("it is a public key; name the private one, whose file has no .pub")]
    Public,
    #[error("it is PuTTY's; convert it with `puttygen FILE -O private-openssh-new -o NEW_FILE`")]
    Putty,
    #[error(
        "its mode is {0:04o}, so other users can read or change it, and pose as this server; \
         run `chmod 600` on it"
    )]
    Exposed(u32),
}

pub(crate) struct HostKey {
    stored: PrivateKey,
    /// A second key, for clients that have no Ed25519. A stored key of another kind gets none,
    /// since a client that knows it might prefer ECDSA, and then warn of an impostor.
    ecdsa: Option<PrivateKey>,
}

impl HostKey {
    fn new(stored: PrivateKey) -> HostKey {
        let seed = stored.key_data().ed25519();
        let ecdsa = seed.and_then(|pair| derive_ecdsa(pair.private.as_ref()));
        HostKey { stored, ecdsa }
    }

    /// Reads the key. Returns `None` if there is no such file.
    pub fn load(path: &Path) -> Result<Option<HostKey>, HostKeyError> {
        if path
            .symlink_metadata()
            .is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
        {
            return Ok(None);
        }
        let key = decode(&encoding_rs::UTF_8.decode(&fs::read(path)?).0)?;
        check_private(path)?;
        Ok(Some(HostKey::new(key)))
    }

    /// Makes a new key. Its file appears whole or not at all, and survives a power cut.
    pub fn create(path: &Path) -> Result<HostKey, HostKeyError> {
        let key = PrivateKey::random(&mut rand::rng(), Algorithm::Ed25519);
        let text = key.and_then(|key| key.to_openssh(LineEnding::LF));
        let text = text.map_err(russh::keys::Error::from)?;
        let folder = path.with_file_name(".");
        fs::create_dir_all(folder.components())?;
        let mut draft = NamedTempFile::new_in(&folder)?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        // A key that another server has just made stays. Only a volume that can neither link nor
        // rename without replacing needs the second try.
        if let Err(refused) = draft.persist_noclobber(path)
            && !path.exists()
        {
            refused.file.persist(path).map_err(io::Error::from)?;
        }
        // Not every file system can sync a folder.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        HostKey::load(path)?.ok_or(io::Error::from(io::ErrorKind::NotFound).into())
    }

    pub(super) fn private_keys(&self) -> Vec<PrivateKey> {
        let mut keys = vec![self.stored.clone()];
        keys.extend(self.ecdsa.clone());
        keys
    }

    /// Returns the fingerprint of the stored key.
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

/// Reads OpenSSH's format and PEM.
fn decode(text: &str) -> Result<PrivateKey, HostKeyError> {
    match russh::keys::decode_secret_key(text, None) {
        Ok(key) => Ok(key),
        Err(russh::keys::Error::KeyIsEncrypted) => Err(HostKeyError::Encrypted),
        Err(_) if text.contains("ENCRYPTED") => Err(HostKeyError::Encrypted),
        Err(_) if text.contains("PuTTY-User-Key-File") => Err(HostKeyError::Putty),
        Err(_) if text.contains(" AAAA") || text.contains("PUBLIC KEY") => {
            Err(HostKeyError::Public)
        }
        Err(error) => Err(error.into()),
    }
}

/// Refuses a key that other users can read. A group may read a key that belongs to another user,
/// since secrets are often mounted so.
fn check_private(path: &Path) -> Result<(), HostKeyError> {
    let file = path.metadata()?;
    let is_ours = file.uid() == rustix::process::geteuid().as_raw();
    let forbidden = if is_ours { 0o066 } else { 0o026 };
    if file.mode() & forbidden == 0 || has_fixed_mode(path, file.mode()) {
        return Ok(());
    }
    Err(HostKeyError::Exposed(file.mode() & 0o777))
}

/// Whether the volume gives this mode to every file, as FAT and some shares do. Its mount then
/// decides who may read, and no `chmod` would help.
fn has_fixed_mode(path: &Path, mode: u32) -> bool {
    let draft = NamedTempFile::new_in(path.with_file_name("."));
    draft
        .and_then(|draft| draft.path().metadata())
        .is_ok_and(|draft| draft.mode() == mode)
}

fn fingerprint(key: &PrivateKey) -> String {
    key.fingerprint(HashAlg::Sha256).to_string()
}

/// Derives the ECDSA key by a one-way hash, so that it gives nothing of the seed away. Returns
/// `None` for the one hash in four billion that is too large for the curve.
fn derive_ecdsa(seed: &[u8; 32]) -> Option<PrivateKey> {
    let hash = Sha256::new().chain_update(ECDSA_LABEL).chain_update(seed);
    let secret = p256::SecretKey::from_slice(&hash.finalize()).ok()?;
    let pair = EcdsaKeypair::NistP256 {
        public: secret.public_key().into(),
        private: secret.into(),
    };
    Some(pair.into())
}

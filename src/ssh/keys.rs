//! The host key, and the fingerprints of players' keys.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use russh::keys::ssh_key::public::KeyData;
use russh::keys::ssh_key::{AuthorizedKeys, LineEnding};
use russh::keys::{Algorithm, HashAlg, PrivateKey, PublicKey};

use crate::model::credential::Credential;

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

pub(crate) struct HostKey(PrivateKey);

impl HostKey {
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
            Ok(Some(HostKey(key)))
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
            Ok(()) => Ok(HostKey(key)),
            // Another server that shares the file made it first.
            Err(error) => HostKey::load(path)?.ok_or(error.into()),
        }
    }

    pub(super) fn private_key(&self) -> &PrivateKey {
        &self.0
    }

    pub fn fingerprint(&self) -> String {
        self.0.fingerprint(HashAlg::Sha256).to_string()
    }
}

pub(super) fn credential_of(key: &KeyData) -> Credential {
    Credential(key.fingerprint(HashAlg::Sha256).to_string().into())
}

/// Reads a line of `authorized_keys`.
pub(crate) fn credential_of_line(line: &str) -> Option<Credential> {
    let line = line.trim();
    if let Ok(key) = PublicKey::from_openssh(line) {
        return Some(credential_of(key.key_data()));
    }
    let with_options = AuthorizedKeys::new(line).next()?.ok()?;
    Some(credential_of(with_options.public_key().key_data()))
}

//! What proves that a connection is a player: keys, passes and link codes.

use std::net::IpAddr;
use std::{fmt, sync::Arc};

use ipnet::IpNet;
use sha2::{Digest, Sha256};

use super::digest::digest;
use super::name::Name;
use super::time::Timestamp;

const PASS_PREFIX: &str = "guest-";
const MIN_PASS_LENGTH: usize = 16;

/// Letters and digits that are hard to misread, five bits each.
fn readable_text(random: &[u8]) -> String {
    random
        .iter()
        .map(|&byte| char::from(b"23456789abcdefghijkmnpqrstuvwxyz"[usize::from(byte % 32)]))
        .collect()
}

/// A key's fingerprint (`SHA256:…`) or the hash of a pass (`pass:…`). Neither is a secret.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Credential(pub Arc<str>);

impl Credential {
    pub fn is_key(&self) -> bool {
        self.0.starts_with("SHA256:")
    }

    /// A number that is always the same for this credential and `variant`, and looks random.
    pub fn hash_number(&self, variant: u32) -> u64 {
        let hash = Sha256::new()
            .chain_update(&*self.0)
            .chain_update(variant.to_be_bytes())
            .finalize();
        hash.iter()
            .fold(0, |number, &byte| number << 8 | u64::from(byte))
    }

    /// What `keys` shows and `unlink` takes.
    pub fn label(&self) -> &str {
        if self.is_key() {
            &self.0
        } else {
            self.0.get(..13).unwrap_or(&self.0)
        }
    }

    /// Whether `text` is its label, with or without the prefix.
    pub fn has_label(&self, text: &str) -> bool {
        let label = self.label();
        label == text || label.split_once(':').is_some_and(|(_, rest)| rest == text)
    }
}

/// A credential that logs in as a player.
pub(crate) struct LinkedCredential {
    pub credential: Credential,
    pub added_at: Timestamp,
}

/// A key that may run admin commands.
#[derive(Debug)]
pub(crate) struct AdminKey {
    pub credential: Credential,
    /// Where it may do so from. `None` is anywhere.
    pub sources: Option<Vec<IpNet>>,
}

impl AdminKey {
    pub fn allows(&self, credential: &Credential, address: IpAddr) -> bool {
        let holds_address =
            |ranges: &Vec<IpNet>| ranges.iter().any(|range| range.contains(&address));
        self.credential == *credential && self.sources.as_ref().is_none_or(holds_address)
    }
}

/// A kind of key whose signatures cannot be checked here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum UnusableKey {
    #[error("an RSA key of {0} bits")]
    Rsa(u32),
    #[error("a DSA key")]
    Dsa,
    #[error("that kind of key")]
    UnknownKind,
}

/// A guest's secret user name. It has no `Debug` or `Display`, so that it cannot slip into a log.
#[derive(Clone)]
pub(crate) struct Pass(Arc<str>);

impl Pass {
    pub fn new(random: [u8; 20]) -> Pass {
        Pass(format!("{PASS_PREFIX}{}", readable_text(&random)).into())
    }

    pub fn from_login(user: &str) -> Option<Pass> {
        let secret = user.strip_prefix(PASS_PREFIX)?;
        let fits = secret.len() >= MIN_PASS_LENGTH
            && secret.bytes().all(|byte| byte.is_ascii_alphanumeric());
        fits.then(|| Pass(user.into()))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// A plain hash is enough: a pass is 100 random bits, not a password.
    pub fn credential(&self) -> Credential {
        Credential(format!("pass:{}", digest(&self.0)).into())
    }
}

/// How a connection logged in.
#[derive(Clone)]
pub(crate) enum Login {
    Key {
        credential: Credential,
        suggested_name: Option<Name>,
    },
    /// A guest who came back with their pass.
    Pass(Pass),
    /// A guest who has just been given one.
    NewGuest {
        pass: Pass,
        suggested_name: Option<Name>,
    },
}

impl Login {
    pub fn credential(&self) -> Credential {
        match self {
            Login::Key { credential, .. } => credential.clone(),
            Login::Pass(pass) | Login::NewGuest { pass, .. } => pass.credential(),
        }
    }

    pub fn pass(&self) -> Option<&Pass> {
        match self {
            Login::Key { .. } => None,
            Login::Pass(pass) | Login::NewGuest { pass, .. } => Some(pass),
        }
    }
}

/// A one-time code that joins another key to a player.
#[derive(Clone)]
pub(crate) struct LinkCode(String);

impl LinkCode {
    pub fn new(random: [u8; 10]) -> LinkCode {
        LinkCode(readable_text(&random))
    }

    /// Accepts capitals, and a missing hyphen.
    pub fn typed(text: &str) -> LinkCode {
        LinkCode(text.replace('-', "").to_ascii_lowercase())
    }

    pub fn hash(&self) -> String {
        digest(&self.0)
    }
}

impl fmt::Display for LinkCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, second) = self.0.split_at_checked(5).unwrap_or((&self.0, ""));
        write!(f, "{first}-{second}")
    }
}

//! What proves that a connection is a player: keys, passes and codes.

use std::collections::BTreeMap;
use std::fmt;
use std::net::IpAddr;
use std::sync::Arc;

use ipnet::IpNet;
use sha2::{Digest, Sha256};

use super::name::Name;
use crate::model::plain_text::digest;
use crate::model::time::Timestamp;

const PASS_PREFIX: &str = "guest-";
const MIN_PASS_LENGTH: usize = 16;
/// The length of a SHA-256 hash in Base64 with no padding.
const FINGERPRINT_LENGTH: usize = 43;

/// Turns random bytes into letters and digits that are hard to misread, each worth five bits.
fn readable_text(random: &[u8]) -> String {
    random
        .iter()
        .map(|&byte| char::from(b"23456789abcdefghijkmnpqrstuvwxyz"[usize::from(byte % 32)]))
        .collect()
}

/// A key's fingerprint (`SHA256:…`) or the hash of a pass (`pass:…`). Neither is a secret.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Credential(pub Arc<str>);

impl Credential {
    /// Reads a whole fingerprint, with or without its prefix.
    pub fn from_fingerprint(text: &str) -> Option<Credential> {
        let hash = text.strip_prefix("SHA256:").unwrap_or(text);
        let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/".contains(&byte);
        let is_hash = hash.len() == FINGERPRINT_LENGTH && hash.bytes().all(is_base64);
        is_hash.then(|| Credential(format!("SHA256:{hash}").into()))
    }

    pub fn is_key(&self) -> bool {
        self.0.starts_with("SHA256:")
    }

    /// Returns a number that looks random, and is always the same for this credential and
    /// `variant`.
    pub fn hash_number(&self, variant: u32) -> u64 {
        let hash = Sha256::new()
            .chain_update(&*self.0)
            .chain_update(variant.to_be_bytes())
            .finalize();
        hash.iter()
            .fold(0, |number, &byte| number << 8 | u64::from(byte))
    }

    /// Returns `key` or `pass`.
    pub fn kind(&self) -> &'static str {
        if self.is_key() { "key" } else { "pass" }
    }

    /// Returns the text that `keys` shows and `unlink` takes.
    pub fn label(&self) -> &str {
        if self.is_key() {
            &self.0
        } else {
            self.0.get(..13).unwrap_or(&self.0)
        }
    }

    /// Whether `text` is this credential's label, with or without the prefix.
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

/// A line of `authorized_keys`, which makes its key an admin or a member.
#[derive(Debug)]
pub(crate) struct AuthorizedKey {
    pub credential: Credential,
    /// The addresses from which the key counts. `None` allows any address.
    pub sources: Option<Vec<IpNet>>,
    /// The line's comment, which is safe to show.
    pub comment: String,
}

/// The lines of an `authorized_keys` file. Several may name one key, and any of them can allow it.
#[derive(Debug, Default)]
pub(crate) struct AuthorizedKeys(BTreeMap<Credential, Vec<AuthorizedKey>>);

impl FromIterator<AuthorizedKey> for AuthorizedKeys {
    fn from_iter<T: IntoIterator<Item = AuthorizedKey>>(lines: T) -> AuthorizedKeys {
        let mut by_key = BTreeMap::<_, Vec<_>>::new();
        for line in lines {
            by_key
                .entry(line.credential.clone())
                .or_default()
                .push(line);
        }
        AuthorizedKeys(by_key)
    }
}

impl AuthorizedKeys {
    pub fn allows(&self, credential: &Credential, address: IpAddr) -> bool {
        let holds_address =
            |ranges: &Vec<IpNet>| ranges.iter().any(|range| range.contains(&address));
        let mut lines = self.0.get(credential).into_iter().flatten();
        lines.any(|line| line.sources.as_ref().is_none_or(holds_address))
    }

    /// Returns the key's first line, whichever addresses it allows.
    pub fn get(&self, credential: &Credential) -> Option<&AuthorizedKey> {
        self.0.get(credential)?.first()
    }

    /// Lists the keys whose line ends with this comment, in any case.
    pub fn with_comment(&self, comment: &str) -> Vec<Credential> {
        let has_it = |line: &AuthorizedKey| line.comment.eq_ignore_ascii_case(comment);
        let keys = self.0.iter().filter(|(_, lines)| lines.iter().any(has_it));
        keys.map(|(credential, _)| credential.clone()).collect()
    }

    pub fn credentials(&self) -> impl ExactSizeIterator<Item = &Credential> {
        self.0.keys()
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

    /// Hashes the pass. A plain hash is enough, since a pass is 100 random bits and not a password.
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
    /// A guest who has just been given a pass.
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

    pub fn suggested_name(&self) -> Option<&Name> {
        match self {
            Login::Key { suggested_name, .. } | Login::NewGuest { suggested_name, .. } => {
                suggested_name.as_ref()
            }
            Login::Pass(_) => None,
        }
    }

    pub fn pass(&self) -> Option<&Pass> {
        match self {
            Login::Key { .. } => None,
            Login::Pass(pass) | Login::NewGuest { pass, .. } => Some(pass),
        }
    }
}

/// A code that a person is given to type: a link code, or an invitation.
#[derive(Clone)]
pub(crate) struct SecretCode(String);

impl SecretCode {
    pub fn new(random: [u8; 10]) -> SecretCode {
        SecretCode(readable_text(&random))
    }

    /// Reads a code as it was typed, in any case and with or without its hyphen.
    pub fn typed(text: &str) -> SecretCode {
        SecretCode(text.replace('-', "").to_ascii_lowercase())
    }

    pub fn hash(&self) -> String {
        digest(&self.0)
    }
}

impl fmt::Display for SecretCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, second) = self.0.split_at_checked(5).unwrap_or((&self.0, ""));
        write!(f, "{first}-{second}")
    }
}

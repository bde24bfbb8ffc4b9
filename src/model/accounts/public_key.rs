//! Reading public keys, as people write them down and hand them over.

use std::net::IpAddr;
use std::ops::RangeInclusive;

use ipnet::IpNet;
use ssh_key::public::KeyData;
use ssh_key::{HashAlg, PublicKey};

use super::credential::{AuthorizedKey, Credential, UnusableKey};
use crate::model::plain_text::safe_to_show;

/// The sizes of RSA keys whose signatures russh can check.
const RSA_BITS: RangeInclusive<u32> = 1024..=8192;
/// These options of `authorized_keys` are ignored, since they concern only features that this
/// server lacks.
const HARMLESS_OPTIONS: [&str; 16] = [
    "restrict",
    "pty",
    "no-pty",
    "agent-forwarding",
    "no-agent-forwarding",
    "port-forwarding",
    "no-port-forwarding",
    "x11-forwarding",
    "no-x11-forwarding",
    "user-rc",
    "no-user-rc",
    "permitopen",
    "permitlisten",
    "tunnel",
    "environment",
    "no-touch-required",
];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum AuthorizedKeyError {
    #[error("not a public key; paste the whole line of a .pub file")]
    NotAKey,
    #[error(
        "this is a private key; take it out, have its owner replace it, and paste the line of the \
         new key's .pub file"
    )]
    Private,
    #[error(
        "this public key is in another format; save it by itself as FILE, and put the line that \
         `{0} -f FILE` prints here"
    )]
    OtherFormat(&'static str),
    #[error("it holds more than one key; give each an entry of its own")]
    SeveralKeys,
    #[error("{0} cannot log in here; make another with `ssh-keygen -t ed25519`")]
    Unusable(UnusableKey),
    #[error("the option {0:?} is not supported here; remove it, or use another key")]
    Option(String),
    #[error("{0:?} in from= is not supported; list addresses or ranges, like 192.0.2.0/24")]
    Source(String),
}

pub(crate) fn credential_of(key: &KeyData) -> Credential {
    Credential(key.fingerprint(HashAlg::Sha256).to_string().into())
}

/// Refuses a key whose signature russh would fail to check.
pub(crate) fn check_usable(key: &KeyData) -> Result<(), UnusableKey> {
    match key {
        KeyData::Rsa(rsa) if !RSA_BITS.contains(&rsa.key_size()) => {
            Err(UnusableKey::Rsa(rsa.key_size()))
        }
        KeyData::Dsa(_) => Err(UnusableKey::Dsa),
        KeyData::Other(_) => Err(UnusableKey::UnknownKind),
        _ => Ok(()),
    }
}

/// Reads a line of `authorized_keys`. ssh-key's own parser takes no spaces in an option, and takes
/// options for a key if there is no comment.
pub(crate) fn read_authorized_key(line: &str) -> Result<AuthorizedKey, AuthorizedKeyError> {
    let words = split_outside_quotes(line, char::is_whitespace);
    let key_at = |index: usize| {
        let [kind, data] = words.get(index..)?.first_chunk()?;
        let key = PublicKey::from_openssh(&format!("{kind} {data}")).ok()?;
        Some((index, key))
    };
    let (index, key) = key_at(0)
        .or_else(|| key_at(1))
        .ok_or_else(|| what_is(line))?;
    let comment = &words[index + 2..];
    if comment.iter().any(|word| word.starts_with("AAAA")) {
        return Err(AuthorizedKeyError::SeveralKeys);
    }
    check_usable(key.key_data()).map_err(AuthorizedKeyError::Unusable)?;
    Ok(AuthorizedKey {
        credential: credential_of(key.key_data()),
        sources: read_options(&words[..index].concat())?,
        comment: safe_to_show(&comment.join(" ")),
    })
}

/// A line that is not a usable key.
#[derive(Debug, thiserror::Error)]
#[error("line {number}: {problem}")]
pub(crate) struct BadLine {
    pub number: usize,
    pub problem: AuthorizedKeyError,
}

/// Reads a `.pub` file, a `.keys` file or an `authorized_keys` file. Each key comes with its line.
pub(crate) fn read_key_file(text: &str) -> Result<Vec<(AuthorizedKey, &str)>, BadLine> {
    // Joining files that Windows wrote leaves a byte order mark at the start of each.
    let lines = text.lines();
    let lines = lines.map(|line| line.trim_start_matches('\u{feff}').trim());
    let has_key = |(_, line): &(usize, &str)| !line.is_empty() && !line.starts_with('#');
    let read = |(number, line)| match read_authorized_key(line) {
        Ok(key) => Ok((key, line)),
        Err(problem) => Err(BadLine { number, problem }),
    };
    (1..).zip(lines).filter(has_key).map(read).collect()
}

/// Names what has been pasted in place of a public key, by its first line.
fn what_is(line: &str) -> AuthorizedKeyError {
    // The last mark is how the body of an OpenSSH private key starts.
    let of_private_keys = ["PRIVATE KEY", "PuTTY-User-Key-File", "b3BlbnNzaC1rZXktdjE"];
    if of_private_keys.iter().any(|mark| line.contains(mark)) {
        AuthorizedKeyError::Private
    } else if line.contains("BEGIN SSH2 PUBLIC KEY") {
        AuthorizedKeyError::OtherFormat("ssh-keygen -i")
    } else if line.contains("BEGIN RSA PUBLIC KEY") {
        AuthorizedKeyError::OtherFormat("ssh-keygen -i -m PEM")
    } else if line.contains("BEGIN PUBLIC KEY") {
        AuthorizedKeyError::OtherFormat("ssh-keygen -i -m PKCS8")
    } else {
        AuthorizedKeyError::NotAKey
    }
}

/// Returns the ranges of `from`, if it is among the options.
fn read_options(options: &str) -> Result<Option<Vec<IpNet>>, AuthorizedKeyError> {
    let mut sources = None;
    for option in split_outside_quotes(options, |c| c == ',') {
        let (name, value) = option.split_once('=').unwrap_or((option, ""));
        let name = name.to_ascii_lowercase();
        if name == "from" && sources.is_none() {
            let ranges = value.trim_matches('"').split(',').map(read_source);
            sources = Some(ranges.collect::<Result<_, _>>()?);
        } else if !HARMLESS_OPTIONS.contains(&name.as_str()) {
            return Err(AuthorizedKeyError::Option(name));
        }
    }
    Ok(sources)
}

fn read_source(text: &str) -> Result<IpNet, AuthorizedKeyError> {
    let text = text.trim();
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| AuthorizedKeyError::Source(text.to_owned()))
}

/// Splits text at the separators outside quotes, and leaves out empty parts.
fn split_outside_quotes(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut is_quoted = false;
    let mut previous = ' ';
    let separates = |c: char| {
        is_quoted ^= c == '"' && previous != '\\';
        previous = c;
        !is_quoted && is_separator(c)
    };
    let parts = text.split(separates);
    parts.filter(|part| !part.is_empty()).collect()
}

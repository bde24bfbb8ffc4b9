//! Settings that are more than a number or a string, with errors that show the right form.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::str::FromStr;

use derive_more::Display;
use ipnet::IpNet;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::Value;
use url::Url;

const SSH_PORT: u16 = 22;
pub(super) const BETWEEN_ADDRESSES: &[char] = &['\n', ',', ' '];
const BETWEEN_WORDS: &[char] = &['\n', ',', ';', '，', '、'];

/// The host and port that players type, as in `play.example.org:22`. The port defaults to 22.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct PublicAddress {
    host: String,
    port: u16,
}

impl PublicAddress {
    /// Makes the address of SSH on a URL's host, if that is a name or an IP address.
    pub(crate) fn on_host(host: &str, port: u16) -> Option<PublicAddress> {
        let address = PublicAddress::try_from(format!("{host}:{SSH_PORT}")).ok()?;
        (!host.starts_with('-')).then_some(PublicAddress { port, ..address })
    }

    /// Makes an address with a word in place of the host, for the reader to fill in.
    pub(crate) fn unknown_host(port: u16) -> PublicAddress {
        PublicAddress {
            host: "HOST".to_owned(),
            port,
        }
    }

    /// Returns the `ssh` command that reaches this address, as `user` and running `screen` if those
    /// are given.
    pub(crate) fn command(&self, user: Option<&str>, screen: Option<&str>) -> String {
        let terminal = if screen.is_some() { " -t" } else { "" };
        let port = if self.port == SSH_PORT {
            String::new()
        } else {
            format!(" -p {}", self.port)
        };
        let user = user.map(|user| format!("{user}@")).unwrap_or_default();
        let screen = screen
            .map(|screen| format!(" {screen}"))
            .unwrap_or_default();
        format!("ssh{terminal}{port} {user}{}{screen}", self.host)
    }
}

impl From<SocketAddr> for PublicAddress {
    fn from(address: SocketAddr) -> Self {
        PublicAddress {
            host: address.ip().to_canonical().to_string(),
            port: address.port(),
        }
    }
}

impl TryFrom<String> for PublicAddress {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, &'static str> {
        if let Ok(address) = text
            .parse()
            .or_else(|_| text.parse().map(|ip| SocketAddr::new(ip, SSH_PORT)))
        {
            return Ok(address.into());
        }
        let (host, port) = match text.split_once(':') {
            Some((host, port)) => (host, port.parse()),
            None => (&*text, Ok(SSH_PORT)),
        };
        let is_host = !host.is_empty()
            && host
                .chars()
                .all(|c| c.is_alphanumeric() || "-._".contains(c));
        match port {
            Ok(port @ 1..) if is_host => Ok(PublicAddress {
                host: host.to_owned(),
                port,
            }),
            _ => Err("expected a host and an optional port, like \"play.example.org:22\""),
        }
    }
}

fn socket_address<E: Error>(text: &str) -> Result<SocketAddr, E> {
    text.parse().map_err(|_| {
        E::custom(format!(
            "{text:?} is not an IP address and a port, like \"0.0.0.0:2048\" or \"[::]:2048\""
        ))
    })
}

/// Reads a list, or one string that stands for a list. Any item may hold several, with `separators`
/// between them. Blank parts and comments are left out.
pub(super) fn list<'de, D: Deserializer<'de>>(
    from: D,
    separators: &[char],
) -> Result<Vec<String>, D::Error> {
    let items = match Value::deserialize(from)? {
        Value::String(text) => vec![text],
        list => list
            .try_into()
            .map_err(|error| Error::custom(toml::de::Error::message(&error)))?,
    };
    let parts = items
        .iter()
        .flat_map(|item| item.split(separators))
        .map(str::trim);
    Ok(parts
        .filter(|part| !part.is_empty() && !part.starts_with("# "))
        .map(String::from)
        .collect())
}

pub(super) fn lines<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    list(from, &['\n'])
}

pub(super) fn address<'de, D: Deserializer<'de>>(from: D) -> Result<Option<SocketAddr>, D::Error> {
    match listen(from)?[..] {
        [address] => Ok(Some(address)),
        _ => Err(Error::custom("expected one address")),
    }
}

pub(super) fn listen<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<SocketAddr>, D::Error> {
    let texts = match Value::deserialize(from)? {
        // As text, a bare port gets the error that shows the right form.
        Value::Integer(port) => vec![port.to_string()],
        other => list(other, BETWEEN_ADDRESSES).map_err(|error| Error::custom(error.message()))?,
    };
    if texts.is_empty() {
        return Err(Error::custom("expected at least one address"));
    }
    texts.iter().map(|text| socket_address(text)).collect()
}

pub(super) fn ranges<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<IpNet>, D::Error> {
    let range = |text: &String| {
        let range = IpNet::from_str(text).or_else(|_| IpAddr::from_str(text).map(IpNet::from));
        range.map_err(|_| {
            Error::custom(format!(
                "{text:?} is not an address or a range, like \"10.0.0.0/8\""
            ))
        })
    };
    list(from, BETWEEN_ADDRESSES)?.iter().map(range).collect()
}

/// Reads the forbidden words, and refuses one that would match nothing.
pub(super) fn words<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let words = list(from, BETWEEN_WORDS)?;
    for word in &words {
        check_word(word.trim()).map_err(|problem| Error::custom(format!("{word:?} {problem}")))?;
    }
    Ok(words)
}

fn check_word(word: &str) -> Result<(), &'static str> {
    // Stars in a row stand for letters, as in `f***`, and a name can be written that way.
    let has_wildcard = (word.starts_with('*') || word.ends_with('*')) && !word.contains("**");
    if word.contains(char::is_whitespace) {
        Err("has a space, and no name does; list its words apart, like [\"one\", \"two\"]")
    } else if has_wildcard {
        Err("has a wildcard; leave it out, since a word is found anywhere in a name")
    } else if word.ends_with(".txt") {
        Err("names a file, and none is read; list the words here, like [\"one\", \"two\"]")
    } else {
        Ok(())
    }
}

/// Reads the reserved names, and refuses one that nobody could have.
pub(super) fn names<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let names = list(from, BETWEEN_WORDS)?;
    for name in &names {
        let problem = if name.contains(char::is_whitespace) {
            "has a space, and no name does; list names apart, like [\"one\", \"two\"]"
        } else if name.contains('*') {
            "has a wildcard; list whole names here, and parts of names in `blocked_names`"
        } else {
            continue;
        };
        return Err(Error::custom(format!("{name:?} {problem}")));
    }
    Ok(names)
}

pub(super) fn members_path<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<PathBuf>, D::Error> {
    let text = String::deserialize(from)?;
    if text.contains(" AAAA") || text.contains("PRIVATE KEY") {
        return Err(Error::custom(
            "expected the path of a file; put the keys in one, a line each",
        ));
    }
    check_path(&text).map_err(Error::custom)?;
    Ok(Some(text.into()))
}

pub(super) fn key_path<'de, D: Deserializer<'de>>(from: D) -> Result<PathBuf, D::Error> {
    let text = String::deserialize(from)?;
    if text.contains("PRIVATE KEY") {
        return Err(Error::custom(
            "expected the path of a file, not the key itself",
        ));
    }
    check_path(&text).map_err(Error::custom)?;
    Ok(text.into())
}

pub(super) fn folder_path<'de, D: Deserializer<'de>>(from: D) -> Result<Option<PathBuf>, D::Error> {
    let text = String::deserialize(from)?;
    if text.contains("://") {
        return Err(Error::custom(
            "expected a folder; for a remote store, mount it, or pipe `ssh2048 backup -` to it",
        ));
    }
    check_path(text.trim_end_matches('/'))
        .map_err(|problem| Error::custom(problem.replace("a file", "a folder")))?;
    Ok(Some(text.into()))
}

/// Refuses a folder, and what a shell or a template should have replaced.
pub(super) fn check_path(text: &str) -> Result<(), &'static str> {
    if text.starts_with("~/") || text.starts_with(['$', '%', '{', '<']) {
        return Err(
            "~ and variables are not expanded here; write the whole path, \
                    or start it with ./ if that is really its name",
        );
    }
    if text.trim().is_empty() || text.contains(char::is_control) {
        return Err("expected the path of a file");
    }
    if text.ends_with('/') {
        return Err("this is a folder; name a file in it");
    }
    Ok(())
}

const FORM: &str = "expected an address like \"https://play.example.org\"";

/// A scheme, a host and an optional port, as in `https://play.example.org`. The scheme defaults
/// to `https`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Display)]
#[serde(try_from = "String")]
#[display("{origin}")]
pub struct WebAddress {
    origin: String,
    host: String,
}

impl WebAddress {
    pub(crate) fn host(&self) -> &str {
        &self.host
    }
}

impl TryFrom<String> for WebAddress {
    type Error = &'static str;

    fn try_from(text: String) -> Result<WebAddress, &'static str> {
        let text = text.trim();
        let url = if text.contains("://") {
            Url::parse(text)
        } else {
            Url::parse(&format!("https://{text}"))
        };
        let url = url.map_err(|_| FORM)?;
        let host = url.host_str().ok_or(FORM)?;
        let is_web = matches!(url.scheme(), "http" | "https");
        if !is_web || !url.username().is_empty() || host.contains(['$', '{', '"', '\'', ',']) {
            return Err(FORM);
        }
        if url.path() != "/" || url.query().is_some() || url.fragment().is_some() {
            return Err("the site needs a host of its own; leave out what follows the host");
        }
        Ok(WebAddress {
            origin: url.origin().ascii_serialization(),
            host: host.to_owned(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, &'static str> {
        WebAddress::try_from(text.to_owned()).map(|address| address.to_string())
    }

    #[test]
    fn an_address_is_read_as_people_write_it() {
        for text in [
            "https://play.example.org",
            " HTTPS://Play.Example.org:443/ ",
            "play.example.org",
        ] {
            assert_eq!(read(text).unwrap(), "https://play.example.org");
        }
        assert_eq!(read("http://[::1]:8048").unwrap(), "http://[::1]:8048");
        for text in [
            "",
            "ssh://example.org",
            "https://a:b@example.org",
            "${HOST}",
        ] {
            assert_eq!(read(text), Err(FORM), "{text}");
        }
        assert!(read("example.org/2048").unwrap_err().contains("of its own"));
    }
}

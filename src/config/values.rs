//! Settings that are more than a number or a string, with errors that show the right form.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::{fmt, str::FromStr};

use ipnet::IpNet;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

const SSH_PORT: u16 = 22;

/// Where players and games are kept. Neither `Debug` nor `Display` shows a password.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
#[non_exhaustive]
pub enum Database {
    /// A SQLite file, for one server.
    Sqlite(PathBuf),
    /// Nowhere: all is lost when the server stops.
    Memory,
    /// A PostgreSQL URL, for any number of servers.
    Postgres(String),
}

impl TryFrom<String> for Database {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, &'static str> {
        match text.split_once("://") {
            Some(("postgres" | "postgresql", _)) => Ok(Database::Postgres(text)),
            None if text == ":memory:" => Ok(Database::Memory),
            None if !text.trim().is_empty() && !text.contains(char::is_control) => {
                Ok(Database::Sqlite(text.into()))
            }
            _ => Err("expected the path of a SQLite file, \":memory:\" or \"postgres://…\""),
        }
    }
}

impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Database::Sqlite(path) => path.display().fmt(f),
            Database::Memory => f.write_str(":memory:"),
            Database::Postgres(url) => {
                let after_user = url.rsplit('@').next().unwrap_or_default();
                let place = after_user.rsplit("://").next().unwrap_or_default();
                write!(
                    f,
                    "postgres://{}",
                    place.split('?').next().unwrap_or_default()
                )
            }
        }
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The host and port that players type, as in `play.example.org:22`. The port defaults to 22.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct PublicAddress {
    host: String,
    port: u16,
}

impl PublicAddress {
    /// The `ssh` command that reaches it, as `user` if given, and running `screen` if given.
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

pub(super) fn address<'de, D: Deserializer<'de>>(from: D) -> Result<Option<SocketAddr>, D::Error> {
    socket_address(&String::deserialize(from)?).map(Some)
}

pub(super) fn listen<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<SocketAddr>, D::Error> {
    #[derive(Deserialize)]
    #[serde(
        untagged,
        expecting = "expected an address like \"[::]:2048\", or a list of them"
    )]
    enum OneOrMany {
        One(String),
        Many(Vec<String>),
    }
    match OneOrMany::deserialize(from)? {
        OneOrMany::One(text) => Ok(vec![socket_address(&text)?]),
        OneOrMany::Many(texts) if texts.is_empty() => {
            Err(Error::custom("expected at least one address"))
        }
        OneOrMany::Many(texts) => texts.iter().map(|text| socket_address(text)).collect(),
    }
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
    Vec::<String>::deserialize(from)?
        .iter()
        .map(range)
        .collect()
}

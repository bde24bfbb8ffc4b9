//! The `bus` setting. No message here quotes it, since it may hold a password.

use std::fmt;

use percent_encoding::percent_decode_str;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use url::Url;

const DEFAULT_PORT: u16 = 4222;
const NOT_A_URL: &str = "expected a URL like \"nats://user:password@host:4222\", or tls:// for \
    TLS; in a password, percent-encode @ / ? # , % and spaces";

/// One NATS server. Neither `Debug` nor `Display` shows its login.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct BusAddress {
    /// As `scheme://host:port`.
    server: String,
    login: Option<BusLogin>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum BusLogin {
    Password { user: String, password: String },
    Token(String),
}

impl BusAddress {
    pub(crate) fn login(&self) -> Option<&BusLogin> {
        self.login.as_ref()
    }
}

impl TryFrom<String> for BusAddress {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, &'static str> {
        let scheme = if text.contains("://") { "" } else { "nats://" };
        let url = Url::parse(&format!("{scheme}{}", text.trim())).map_err(|_| NOT_A_URL)?;
        let has_more = url.path().len() > 1 || url.query().or(url.fragment()).is_some();
        if has_more || !["nats", "tls"].contains(&url.scheme()) {
            return Err(NOT_A_URL);
        }
        let host = url.host_str().ok_or(NOT_A_URL)?;
        let port = url.port().unwrap_or(DEFAULT_PORT);
        let decode = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let login = match (url.username(), url.password()) {
            ("", None) => None,
            (token, None) => Some(BusLogin::Token(decode(token))),
            (user, Some(password)) => Some(BusLogin::Password {
                user: decode(user),
                password: decode(password),
            }),
        };
        Ok(BusAddress {
            server: format!("{}://{host}:{port}", url.scheme()),
            login,
        })
    }
}

pub(super) fn addresses<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<BusAddress>, D::Error> {
    let texts = super::values::list(from, super::values::BETWEEN_ADDRESSES)?.into_iter();
    let addresses: Vec<_> = texts
        .map(BusAddress::try_from)
        .collect::<Result<_, _>>()
        .map_err(D::Error::custom)?;
    let logins: Vec<_> = addresses.iter().filter_map(BusAddress::login).collect();
    if logins.iter().any(|login| *login != logins[0]) {
        return Err(D::Error::custom(
            "the logins differ; list the servers of one NATS cluster, with one login",
        ));
    }
    Ok(addresses)
}

impl fmt::Display for BusAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.server)
    }
}

impl fmt::Debug for BusAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<BusAddress, &'static str> {
        BusAddress::try_from(text.to_owned())
    }

    #[test]
    fn an_address_is_shown_without_its_login() {
        for (text, shown) in [
            ("NATS://ada:s%40cret@bus:1/", "nats://bus:1"),
            (" tls://token@[::1]", "tls://[::1]:4222"),
            ("bus.example.org", "nats://bus.example.org:4222"),
        ] {
            assert_eq!(format!("{:?}", parse(text).unwrap()), shown);
        }
        let login = BusLogin::Password {
            user: "ada".into(),
            password: "s@cret".into(),
        };
        assert!(parse("ada:s%40cret@bus").unwrap().login == Some(login));
    }

    #[test]
    fn what_would_dial_another_host_is_refused() {
        for text in [
            "nats://ada:12/34@bus",
            "nats://ada:12#34@bus",
            "nats://ada:secret",
            "postgres://db",
            "nats://",
        ] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}

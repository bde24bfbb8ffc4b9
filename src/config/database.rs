//! The `database` and `bus` settings. No message here quotes either, since they may hold passwords.

use std::fmt;
use std::path::PathBuf;

use derive_more::Display;
use percent_encoding::percent_decode_str;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use url::Url;

use super::postgres_url::{PostgresUrl, is_parameter};
use super::values::check_path;

const NOT_A_FILE: &str = "expected the path of a SQLite file, \":memory:\" or a URL like \
    \"postgres://user:password@host:5432/name\"; if it is a file, start it with ./";
/// The names of engines, as people put them before a path or an address.
const SCHEMES: [&str; 8] = [
    "postgres",
    "postgresql",
    "pg",
    "psql",
    "jdbc",
    "mysql",
    "sqlite",
    "sqlite3",
];
/// The keys of other drivers' connection strings. `is_parameter` knows libpq's.
const OTHER_KEYS: [&str; 7] = [
    "server", "database", "source", "id", "uid", "username", "pwd",
];

/// Where players and games are kept. Neither `Debug` nor `Display` shows a password.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
#[non_exhaustive]
pub enum Database {
    /// A SQLite file, for one server.
    Sqlite(PathBuf),
    /// Memory only, so that all is lost when the server stops.
    Memory,
    /// A PostgreSQL URL, for any number of servers.
    Postgres(String),
}

impl TryFrom<String> for Database {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, &'static str> {
        let lowercase = text.trim().to_lowercase();
        match lowercase.split_once("://") {
            Some(("postgres" | "postgresql", _)) => Ok(Database::Postgres(text.trim().into())),
            None if lowercase == ":memory:" => Ok(Database::Memory),
            None if is_file_name(&lowercase) => {
                check_path(&text)?;
                Ok(Database::Sqlite(text.into()))
            }
            _ => Err(NOT_A_FILE),
        }
    }
}

/// Whether text is meant as a file's name, and not as a connection string or the name of an engine.
fn is_file_name(text: &str) -> bool {
    if text.contains("password=") {
        return false;
    }
    if text.starts_with(['/', '.']) {
        return true;
    }
    let first_part = text.split('/').next().unwrap_or_default();
    let first_word = first_part.split([':', ' ']).next().unwrap_or_default();
    let names_engine = match text.strip_prefix(first_word) {
        Some(rest) if rest.starts_with(':') => {
            SCHEMES.contains(&first_word) || first_word == "file"
        }
        // `postgres/game.db` is a file in a folder.
        Some(rest) if rest.starts_with('/') && !rest.starts_with("//") => false,
        _ => SCHEMES.contains(&first_word),
    };
    let has_extension = [".db", ".sqlite", ".sqlite3"]
        .iter()
        .any(|extension| text.ends_with(extension));
    let has_login = text.contains(':') && text.contains('@');
    let is_address = has_login || (first_part.contains([':', '@', '=']) && !has_extension);
    let means_no_file = matches!(text, "" | "-" | "memory" | "none" | "null");
    !(names_engine || is_address || has_key_and_value(text) || means_no_file)
}

fn has_key_and_value(text: &str) -> bool {
    let is_key = |before: &str| {
        let last_word = before.trim_end().rsplit([' ', ';', '&', '?', ',']).next();
        last_word.is_some_and(|word| is_parameter(word) || OTHER_KEYS.contains(&word))
    };
    text.match_indices('=').any(|(at, _)| is_key(&text[..at]))
}

impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Database::Sqlite(path) => path.display().fmt(f),
            Database::Memory => f.write_str(":memory:"),
            Database::Postgres(url) => match PostgresUrl::parse(url) {
                Ok(url) => url.fmt(f),
                Err(_) => f.write_str("postgres://…"),
            },
        }
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

const DEFAULT_PORT: u16 = 4222;
const NOT_A_URL: &str = "expected a URL like \"nats://user:password@host:4222\", or tls:// for \
    TLS; in a password, percent-encode @ / ? # , % and spaces";

/// One NATS server. Neither `Debug` nor `Display` shows its login.
#[derive(Clone, PartialEq, Eq, Deserialize, Display)]
#[serde(try_from = "String")]
#[display("{server}")]
pub struct BusAddress {
    /// The server's address, as `scheme://host:port`.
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

pub(super) fn bus_addresses<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<Vec<BusAddress>, D::Error> {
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

impl fmt::Debug for BusAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_connection_string_never_becomes_a_file() {
        for text in [
            "host=db user=u password=s3cret",
            "host = /run/postgresql dbname=game",
            "Server=db;User Id=u;Password=s3cret",
            "dbname=game.db",
            "PGHOST=db PGPASSWORD=s3cret PGDATABASE=game.db",
            "hostname=db pass=s3cret",
            "postgres:u:s3cret@db/game",
            "postgres:/u:s3cret@db/game",
            "postgres//db/game",
            "Postgres",
            "psql -h db game",
            "jdbc:postgresql://db/game",
            "u:s3cret@db/game",
            "u:s3/cret@db/game.db",
            "u@db/game",
            "db.example.org:5432/game",
            "sqlite:game.db",
            "file:game.db",
            ":memory",
            "memory",
            "$DATABASE_URL",
            "{{ database }}",
            "~/game.db",
            " ",
        ] {
            assert!(Database::try_from(text.to_owned()).is_err(), "{text}");
        }
    }

    #[test]
    fn an_unusual_file_name_is_still_one() {
        for text in [
            "game",
            "my games/a=b.db",
            "a=b.db",
            "postgres/game.db",
            "sqlite.db",
            "site@home.db",
            "copy-12:30.db",
            "./host=db",
            "/srv/a:b/c@d",
        ] {
            let database = Database::try_from(text.to_owned());
            assert_eq!(database, Ok(Database::Sqlite(text.into())));
        }
    }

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

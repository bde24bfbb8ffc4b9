//! The `database` setting. No message here quotes it, since it may hold a password.

use std::fmt;
use std::path::PathBuf;

use serde::Deserialize;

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
    /// Nowhere: all is lost when the server stops.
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

/// False for whatever is plainly meant as a connection string, or as the name of an engine.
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
}

//! Reading the file and the environment.

use std::path::{Path, PathBuf};
use std::{fs, io};

use toml::{Table, Value};

use super::{Config, Database};

const DEFAULT_FILE: &str = "config.toml";
const PREFIX: &str = "SSH2048_";

/// Why the settings could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigError {
    /// The file could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A setting is unknown, or has a wrong value.
    #[error("{place}: {problem}")]
    #[non_exhaustive]
    Invalid {
        /// The file, line and key, or the variable.
        place: String,
        /// What is wrong there.
        problem: String,
    },
}

impl Config {
    /// Loads `file`, or else the working directory's `config.toml` if there is one,
    /// and then the `SSH2048_*` variables.
    pub fn load(file: Option<&Path>) -> Result<Config, ConfigError> {
        let path = file.unwrap_or(Path::new(DEFAULT_FILE));
        let text = match fs::read(path).and_then(decode) {
            Err(error) if file.is_none() && error.kind() == io::ErrorKind::NotFound => {
                String::new()
            }
            read => read.map_err(|cause| ConfigError::Unreadable {
                path: path.into(),
                cause,
            })?,
        };
        let lossy = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        let variables = std::env::vars_os().map(|(name, value)| (lossy(name), lossy(value)));
        Config::parse(&text, path, variables)
    }

    fn parse(
        text: &str,
        path: &Path,
        variables: impl Iterator<Item = (String, String)>,
    ) -> Result<Config, ConfigError> {
        let in_file = |error| error_in_file(&error, text, path);
        let mut config: Config = toml::from_str(text).map_err(in_file)?;
        let mut table: Table = toml::from_str(text).map_err(in_file)?;
        for (name, value) in variables {
            let Some(key) = name.strip_prefix(PREFIX).map(str::to_lowercase) else {
                continue;
            };
            let invalid = |problem: &str| ConfigError::Invalid {
                place: name.clone(),
                problem: problem.to_owned(),
            };
            set(&mut table, &key, value).map_err(invalid)?;
            config = table
                .clone()
                .try_into()
                .map_err(|error| invalid(&describe(&error)))?;
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        config.host_key = folder.join(&config.host_key);
        if let Database::Sqlite(file) = &mut config.database {
            *file = folder.join(&*file);
        }
        Ok(config)
    }
}

/// Reads UTF-8, or the encoding that a byte order mark names, as Windows programs write one.
fn decode(bytes: Vec<u8>) -> io::Result<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        return Err(io::Error::new(
            io::ErrorKind::InvalidData,
            "it is not Unicode text; save it as UTF-8",
        ));
    }
    Ok(text.into_owned())
}

/// Sets `key`, or `section__key`, from the text of a variable.
fn set(table: &mut Table, key: &str, text: String) -> Result<(), &'static str> {
    if let Some((section, key)) = key.split_once("__") {
        let section = table.entry(section).or_insert(Table::new().into());
        let section = section.as_table_mut().ok_or("that setting has no parts")?;
        section.insert(key.to_owned(), value_of(text));
    } else {
        table.insert(key.to_owned(), value_of(text));
    }
    Ok(())
}

/// Numbers, booleans and lists are written as in the file. Anything else is a string.
fn value_of(text: String) -> Value {
    text.parse().unwrap_or(Value::String(text))
}

/// serde's message, in the words that an operator knows.
fn describe(error: &toml::de::Error) -> String {
    error
        .message()
        .replace("unknown field", "unknown setting")
        .replace("u32", "a whole number, 0 or more")
}

/// Names the line and its key, but does not quote it: it may hold a password.
fn error_in_file(error: &toml::de::Error, text: &str, path: &Path) -> ConfigError {
    let before = error
        .span()
        .and_then(|span| text.get(..span.start))
        .unwrap_or_default();
    let number = before.matches('\n').count();
    let key = text
        .lines()
        .nth(number)
        .and_then(|line| line.split_once('='));
    let key = key
        .map(|(key, _)| format!(" ({})", key.trim().escape_debug()))
        .unwrap_or_default();
    ConfigError::Invalid {
        place: format!("{}, line {}{key}", path.display(), number + 1),
        problem: describe(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHIPPED: &str = include_str!("../../config.toml");

    fn parse(text: &str, variables: &[(&str, &str)]) -> Result<Config, String> {
        let variables = variables
            .iter()
            .map(|&(name, value)| (name.to_owned(), value.to_owned()));
        Config::parse(text, Path::new(DEFAULT_FILE), variables).map_err(|error| error.to_string())
    }

    #[test]
    fn the_shipped_file_is_the_defaults_however_windows_saves_it() {
        let windows = format!("\u{feff}{}", SHIPPED.replace('\n', "\r\n"));
        let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [SHIPPED.into(), windows.into_bytes(), utf16] {
            assert_eq!(parse(&decode(bytes).unwrap(), &[]), Ok(Config::default()));
        }
    }

    #[test]
    fn variables_override_the_file() {
        let variables = [
            ("SSH2048_LIMITS__IDLE_MINUTES", "5"),
            ("SSH2048_LISTEN", "[::1]:22"),
            ("HOME", "/"),
        ];
        let config = parse("[limits]\nidle_minutes = 1\nconnections = 7", &variables).unwrap();
        assert_eq!(
            (config.limits.idle_minutes, config.limits.connections),
            (5, 7)
        );
        assert_eq!(config.listen, ["[::1]:22".parse().unwrap()]);
    }

    #[test]
    fn paths_start_from_the_files_folder() {
        let config = Config::parse("", Path::new("/etc/game/a.toml"), std::iter::empty()).unwrap();
        assert_eq!(config.host_key, Path::new("/etc/game/keys/host_ed25519"));
        assert_eq!(
            config.database,
            Database::Sqlite("/etc/game/data/ssh2048.db".into())
        );
    }

    #[test]
    fn errors_name_the_place_and_the_cure() {
        for (text, expected) in [
            (
                "\nlistn = 1",
                "line 2 (listn): unknown setting `listn`, expected one of `listen`",
            ),
            (
                "[limits]\nconnections = -1",
                "expected a whole number, 0 or more",
            ),
            ("listen = \"2048\"", "like \"0.0.0.0:2048\""),
            (
                "database = \"mysql://me:secret@host\"",
                "line 1 (database): expected the path",
            ),
        ] {
            let error = parse(text, &[]).unwrap_err();
            assert!(
                error.contains(expected) && !error.contains("secret"),
                "{error}"
            );
        }
        assert!(
            parse("", &[("SSH2048_LIMITS__IDLE", "1")])
                .unwrap_err()
                .starts_with("SSH2048_LIMITS__IDLE: unknown")
        );
    }

    #[test]
    fn a_database_password_is_never_shown() {
        let database = Database::Postgres("postgres://me:se@cret@db:5432/game?password=x".into());
        assert_eq!(format!("{database:?}"), "postgres://db:5432/game");
    }
}

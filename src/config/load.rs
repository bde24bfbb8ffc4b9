//! Reading the file and the environment.

use std::path::Path;
use std::{fs, io};

use toml::{Table, Value};

use super::setting::Setting;
use super::sources::{self, Assignment, ConfigError};
use super::{Config, Database, SettingsFile};
use crate::model::plain_text::decode;

impl Config {
    /// The file that is read if none is named.
    pub const DEFAULT_FILE: &str = "config.toml";

    /// Loads `file`, or else the working directory's `config.toml` if there is one,
    /// and then the `SSH2048_*` variables.
    pub fn load(file: Option<&Path>) -> Result<Config, ConfigError> {
        let path = file.unwrap_or(Path::new(Config::DEFAULT_FILE));
        let text = match read_text(path) {
            Err(error) if file.is_none() && error.kind() == io::ErrorKind::NotFound => {
                String::new()
            }
            read => read.map_err(|cause| ConfigError::Unreadable {
                path: path.into(),
                cause,
            })?,
        };
        Config::from_text(&text, path)
    }

    /// Loads the settings as if the file at `path` held this text.
    pub(crate) fn from_text(text: &str, path: &Path) -> Result<Config, ConfigError> {
        let lossy = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        let variables = std::env::vars_os().map(|(name, value)| (lossy(name), lossy(value)));
        Config::parse(text, path, variables)
    }

    fn parse(
        text: &str,
        path: &Path,
        variables: impl Iterator<Item = (String, String)>,
    ) -> Result<Config, ConfigError> {
        let mut assignments = sources::from_file(text, path)?;
        let in_file = assignments.len();
        for (name, value) in variables {
            assignments.extend(sources::from_variable(&name, value)?);
        }
        let mut source = SettingsFile::new(text);
        let mut table = Table::new();
        for (
            index,
            Assignment {
                setting,
                value,
                place,
            },
        ) in assignments.into_iter().enumerate()
        {
            let value = fitted(setting, value)
                .map_err(|error| ConfigError::invalid(place, describe(&error)))?;
            if index >= in_file {
                source.add_variable(setting.name, &value);
            }
            set(&mut table, setting, value);
        }
        let config = table.try_into::<Config>();
        let mut config = config
            .map_err(|error| ConfigError::invalid(path.display().to_string(), describe(&error)))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        config.host_key = folder.join(&config.host_key);
        config.members_file = config.members_file.map(|file| folder.join(file));
        if let Database::Sqlite(file) = &mut config.database {
            *file = folder.join(&*file);
        }
        config.backups.folder = config.backups.folder.map(|path| folder.join(path));
        config.source = source;
        Ok(config)
    }
}

/// Reads a file that an operator has written.
pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    decode(&fs::read(path)?).map_err(io::Error::other)
}

/// Checks one value on its own. Text that does not fit is tried as the number, switch or keyword that
/// it spells, since every variable is text and people put quotes around anything.
fn fitted(setting: Setting, value: Value) -> Result<Value, toml::de::Error> {
    let check = |value: Value| {
        let mut table = Table::new();
        set(&mut table, setting, value.clone());
        table.try_into::<Config>().map(|_| value)
    };
    let word = value.as_str().map(|text| text.trim().to_lowercase());
    let word = word.filter(|word| word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
    check(value).or_else(|error| match word {
        Some(word) => check(word.parse().unwrap_or(Value::String(word))).map_err(|_| error),
        None => Err(error),
    })
}

fn set(table: &mut Table, setting: Setting, value: Value) {
    let table = match setting.section {
        Some(section) => table
            .entry(section)
            .or_insert(Table::new().into())
            .as_table_mut(),
        None => Some(table),
    };
    if let Some(table) = table {
        table.insert(setting.name.to_owned(), value);
    }
}

/// Puts serde's message into the words that an operator knows.
fn describe(error: &toml::de::Error) -> String {
    error
        .message()
        .replace("u32", "a whole number, 0 or more, of at most 9 digits")
        .replace("a boolean", "true or false")
        .replace("a sequence", "a list, like [\"one\", \"two\"]")
        .replace("a string", "text in quotes")
        .replace("unknown variant", "unknown value")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::setting::is_section;

    const SHIPPED: &str = SettingsFile::COMMENTED;

    fn parse(text: &str, variables: &[(&str, &str)]) -> Result<Config, String> {
        let variables = variables
            .iter()
            .map(|&(name, value)| (name.to_owned(), value.to_owned()));
        Config::parse(text, Path::new(Config::DEFAULT_FILE), variables)
            .map_err(|error| error.to_string())
    }

    #[test]
    fn the_shipped_file_is_the_defaults_however_windows_saves_it() {
        let windows = format!("\u{feff}{}", SHIPPED.replace('\n', "\r\n"));
        let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let old_mac = SHIPPED.replace('\n', "\r").into();
        for bytes in [SHIPPED.into(), windows.into_bytes(), utf16, old_mac] {
            assert_eq!(parse(&decode(&bytes).unwrap(), &[]), Ok(Config::default()));
        }
    }

    #[test]
    fn every_field_is_a_setting_and_is_in_the_shipped_file() {
        let defaults = format!("{:#?}", Config::default());
        let fields = defaults.lines().filter_map(|line| line.split_once(": "));
        let mut fields: Vec<_> = fields.map(|(name, _)| name.trim()).collect();
        fields.retain(|name| !is_section(name) && *name != "source");
        assert_eq!(
            fields,
            Vec::from_iter(Setting::all().map(|setting| setting.name))
        );
        for name in fields {
            assert!(SHIPPED.contains(&format!("{name} = ")), "{name}");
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
    fn an_empty_variable_is_unset_for_every_setting() {
        let file = "admins = ['key']\naccess = 'members'\n[site]\nwelcome = 'Hello'";
        for setting in Setting::all() {
            let name = format!("SSH2048_{}", setting.variable());
            for empty in ["", " "] {
                assert_eq!(parse(file, &[(&name, empty)]), parse(file, &[]), "{name}");
            }
        }
        let cleared = [("SSH2048_ADMINS", "[]"), ("SSH2048_SITE__WELCOME", "''")];
        assert_eq!(parse(file, &cleared), parse("access = 'members'", &[]));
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
                "line 2 (listn): unknown setting; did you mean `listen`?",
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
}

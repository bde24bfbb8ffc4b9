//! Finds the settings that a file and the environment give, and where each stands.

use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use super::setting::{Setting, is_section, normal_name};

const PREFIX: &str = "SSH2048_";
const SEE_ALL: &str = "the manual's config.toml lists them all";

/// One setting's value.
pub(super) struct Assignment {
    pub setting: Setting,
    pub value: Value,
    /// The file, line and key, or the variable.
    pub place: String,
}

pub(super) fn from_file(text: &str, path: &Path) -> Result<Vec<Assignment>, ConfigError> {
    let mut file = FileReader {
        text,
        path,
        found: Vec::new(),
    };
    let values: Table = toml::from_str(text).map_err(|error| file.syntax_error(&error))?;
    // This is the same table, with the position of each key.
    let keys = DeTable::parse(text).map_err(|error| file.syntax_error(&error))?;
    file.read_table(None, keys.get_ref(), &values)?;
    Ok(file.found)
}

struct FileReader<'a> {
    text: &'a str,
    path: &'a Path,
    found: Vec<Assignment>,
}

impl FileReader<'_> {
    fn read_table(
        &mut self,
        section: Option<&str>,
        keys: &DeTable,
        values: &Table,
    ) -> Result<(), ConfigError> {
        for (key, inner_keys) in keys {
            let name = normal_name(key.get_ref());
            let place = self.place(key.span().start);
            match (inner_keys.get_ref(), values.get(key.get_ref().as_ref())) {
                (DeValue::Table(keys), Some(Value::Table(values))) if section.is_none() => {
                    if !is_section(&name) {
                        let problem =
                            "unknown section; there are [site], [limits], [ui] and [backups]";
                        return Err(ConfigError::invalid(place, problem));
                    }
                    self.read_table(Some(&name), keys, values)?;
                }
                (_, Some(value)) => self.add(section, &name, value.clone(), place)?,
                (_, None) => {}
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        section: Option<&str>,
        name: &str,
        value: Value,
        place: String,
    ) -> Result<(), ConfigError> {
        let Some(setting) = Setting::find(section, name) else {
            return Err(ConfigError::invalid(place, unknown_in_file(section, name)));
        };
        if let Some(earlier) = self.found.iter().find(|found| found.setting == setting) {
            let problem = format!("this is set twice; see also {}", earlier.place);
            return Err(ConfigError::invalid(place, problem));
        }
        self.found.push(Assignment {
            setting,
            value,
            place,
        });
        Ok(())
    }

    fn syntax_error(&self, error: &toml::de::Error) -> ConfigError {
        let offset = error.span().unwrap_or_default().start;
        let (_, line) = self.line_at(offset);
        let is_unusual_space = |c: char| c.is_whitespace() && !c.is_ascii();
        let problem = if line.contains(['“', '”', '‘', '’']) {
            "these quotes are curly; use straight ones, like \"this\""
        } else if line.contains(is_unusual_space) {
            "this line has a non-breaking or wide space; type its spaces again"
        } else if line.contains("\"from=\"") {
            "this key has quotes in it; put single ones around it, like 'from=\"…\" ssh-ed25519 …'"
        } else if line.contains("://") && !line.contains(['"', '\'']) {
            "put a URL in quotes, like \"this\""
        } else if has_grouped_digits(line) {
            "write a number with no commas or spaces, like 10000"
        } else {
            error.message()
        };
        ConfigError::invalid(self.place(offset), problem)
    }

    /// Returns the number of the line at an offset, counted from 1, and its text.
    fn line_at(&self, offset: usize) -> (usize, &str) {
        let before = self.text.get(..offset).unwrap_or_default();
        let index = before.matches('\n').count();
        (index + 1, self.text.lines().nth(index).unwrap_or_default())
    }

    /// Names the line and its key, but quotes nothing else of it: it may hold a password.
    fn place(&self, offset: usize) -> String {
        let (number, line) = self.line_at(offset);
        let is_plain = |key: &&str| {
            key.chars()
                .all(|c| c.is_alphanumeric() || "_-.".contains(c))
        };
        let key = line.split_once('=').map(|(key, _)| key.trim());
        let key = key.filter(is_plain).map(|key| format!(" ({key})"));
        let path = self.path.display();
        format!("{path}, line {number}{}", key.unwrap_or_default())
    }
}

fn has_grouped_digits(line: &str) -> bool {
    let value = line.split_once('=').map_or("", |(_, value)| value.trim());
    let mut groups = value.split([',', ' ']);
    value.contains([',', ' ']) && groups.all(|group| group.parse::<u32>().is_ok())
}

/// Returns what to use in place of a setting that other servers have.
fn counterpart(name: &str) -> Option<&'static str> {
    match name {
        "port" | "host" | "address" | "bind" => Some("`listen` has the address and the port"),
        "log_level" | "loglevel" | "log" => Some("the variable RUST_LOG sets the log's level"),
        "config" | "config_file" => Some("the flag --config names the file"),
        _ => None,
    }
}

fn unknown_in_file(section: Option<&str>, name: &str) -> String {
    if let Some(counterpart) = counterpart(name) {
        return format!("unknown setting; {counterpart}");
    }
    let Some(meant) = Setting::most_like(name) else {
        return format!("unknown setting; {SEE_ALL}");
    };
    let place = meant.place_in_file();
    if meant.name == name {
        format!("`{name}` belongs {place}; move it there")
    } else if meant.section == section {
        format!("unknown setting; did you mean `{}`?", meant.name)
    } else {
        format!("unknown setting; did you mean `{}`, {place}?", meant.name)
    }
}

/// Reads one variable. One that is not ours sets nothing, and nor does an empty one, since Compose
/// and shells pass an unset variable that way.
pub(super) fn from_variable(name: &str, text: String) -> Result<Vec<Assignment>, ConfigError> {
    let key = name.strip_prefix(PREFIX).map(normal_name);
    let Some(key) = key.filter(|_| !text.trim().is_empty()) else {
        return Ok(Vec::new());
    };
    if is_section(&key)
        && let Ok(Value::Table(table)) = text.parse()
    {
        return from_section_variable(name, &key, table);
    }
    let setting = match key.split_once("__") {
        Some((section, name)) => Setting::find(Some(section), name),
        None => Setting::find(None, &key),
    };
    match setting {
        Some(setting) => Ok(vec![Assignment {
            setting,
            value: value_of(text),
            place: name.to_owned(),
        }]),
        None if is_from_kubernetes(&key, &text) => Ok(Vec::new()),
        None => Err(ConfigError::invalid(
            name.to_owned(),
            unknown_variable(&key),
        )),
    }
}

/// Reads a variable like `SSH2048_UI={ animation = false }`.
fn from_section_variable(
    variable: &str,
    section: &str,
    table: Table,
) -> Result<Vec<Assignment>, ConfigError> {
    let assign = |(key, value): (String, Value)| {
        let name = normal_name(&key);
        let place = format!("{variable} ({key})");
        let Some(setting) = Setting::find(Some(section), &name) else {
            let problem = unknown_in_file(Some(section), &name);
            return Err(ConfigError::invalid(place, problem));
        };
        Ok(Assignment {
            setting,
            value,
            place,
        })
    };
    table.into_iter().map(assign).collect()
}

/// Parses a variable's value. Lists and quoted strings are written as in the file, and anything
/// else is taken as it stands.
fn value_of(text: String) -> Value {
    match text.parse() {
        Ok(value @ (Value::Array(_) | Value::String(_))) => value,
        _ => Value::String(text),
    }
}

/// Whether Kubernetes has set a variable. It describes each service in variables that start with
/// its name, such as `SSH2048_SERVICE_HOST`, `SSH2048_DB_PORT=tcp://…` and
/// `SSH2048_PORT_22_TCP_ADDR`.
fn is_from_kubernetes(key: &str, value: &str) -> bool {
    let words: Vec<_> = key.split('_').collect();
    let is_protocol = |word: &str| matches!(word, "tcp" | "udp" | "sctp");
    let has_protocol = value
        .split_once("://")
        .is_some_and(|(scheme, _)| is_protocol(scheme));
    (0..words.len()).any(|start| match words[start..] {
        ["service", "host"] | ["service", "port", ..] => true,
        ["port"] => has_protocol,
        ["port", number, protocol, ..] => number.parse::<u16>().is_ok() && is_protocol(protocol),
        _ => false,
    })
}

fn unknown_variable(key: &str) -> String {
    let name = match key.split_once('_') {
        Some((section, name)) if is_section(section) => name.trim_start_matches('_'),
        _ => key,
    };
    if let Some(counterpart) = counterpart(name) {
        return format!("unknown setting; {counterpart}");
    }
    match Setting::most_like(name) {
        Some(meant) => format!(
            "unknown setting; did you mean {PREFIX}{}?",
            meant.variable()
        ),
        None => format!("unknown setting; {SEE_ALL}"),
    }
}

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
        cause: std::io::Error,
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

impl ConfigError {
    pub(super) fn invalid(place: String, problem: impl Into<String>) -> ConfigError {
        ConfigError::Invalid {
            place,
            problem: problem.into(),
        }
    }
}

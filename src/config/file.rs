//! The text of a settings file, and changes to it that keep its comments.

use std::fmt;
use std::path::{Component, Path};

use toml_edit::{DocumentMut, Item, TableLike};

use super::setting::{Setting, normal_name};
use super::sources;
use super::{Config, Database};

/// The name that a members file gets when it is moved into the settings' folder.
const MEMBERS_FILE: &str = "members.keys";

/// The text of a settings file. It may hold passwords, so `Debug` shows none of it.
#[derive(Clone, Default)]
pub(crate) struct SettingsFile {
    text: String,
    /// The settings in the text that variables have given.
    variables: toml::Table,
}

impl fmt::Debug for SettingsFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// Settings are equal if their values are, however they were written.
impl PartialEq for SettingsFile {
    fn eq(&self, _: &SettingsFile) -> bool {
        true
    }
}

impl SettingsFile {
    /// Every setting at its default, with its explanation.
    pub const COMMENTED: &str = include_str!("../../config.toml");
    /// The file that the package installs.
    const PACKAGED: &str = include_str!("../../deploy/config.toml");

    pub fn new(text: &str) -> SettingsFile {
        SettingsFile {
            text: text.to_owned(),
            variables: toml::Table::new(),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn variables(&self) -> &toml::Table {
        &self.variables
    }

    /// Writes a variable's value into the text. `database` and `bus` are left out, since they are often
    /// in variables so that their passwords are in no file.
    pub(super) fn add_variable(&mut self, name: &str, value: &toml::Value) {
        if !["database", "bus"].contains(&name) {
            self.set(name, value.clone());
            self.variables.insert(name.to_owned(), value.clone());
        }
    }

    /// Whether a new file may take this path: either there is none, or there is the package's, which
    /// nobody has changed.
    pub fn is_place_free(path: &Path) -> bool {
        path.symlink_metadata().is_err()
            || std::fs::read(path).is_ok_and(|text| text == SettingsFile::PACKAGED.as_bytes())
    }

    /// Returns a setting's value, if the file has it.
    pub fn get(&self, name: &str) -> Option<toml::Value> {
        let all = sources::from_file(&self.text, Path::new("")).ok()?;
        Some(all.into_iter().find(|it| it.setting.name == name)?.value)
    }

    /// Gives a setting a value. Text that is not valid settings may stay as it is, and then fails to load.
    pub fn set(&mut self, name: &str, value: impl Into<toml::Value>) {
        let changed = || {
            let mut document: DocumentMut = self.text.parse().ok()?;
            let setting = Setting::all().find(|setting| setting.name == name)?;
            let mut table: &mut dyn TableLike = document.as_table_mut();
            if let Some(section) = setting.section {
                table = entry(table, section, toml_edit::table()).as_table_like_mut()?;
            }
            let mut value: toml_edit::Value = value.into().to_string().parse().ok()?;
            let item = entry(table, name, toml_edit::value(""));
            *value.decor_mut() = item.as_value()?.decor().clone();
            *item = value.into();
            Some(document.to_string())
        };
        self.text = changed().unwrap_or(self.text.clone());
    }

    /// Fits settings from elsewhere to the file at `path`, for which `local` has been loaded, so that
    /// they name no file, database or bus of another copy of the site. Returns the names of the
    /// settings that it has changed.
    pub fn move_to(&mut self, path: &Path, local: &Config) -> Vec<&'static str> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut changed = Vec::new();
        let defaults = places_of(&Config::default(), folder);
        for ((name, here), (_, default)) in places_of(local, folder).into_iter().zip(defaults) {
            let written = self.get(name).and_then(|it| Some(it.as_str()?.to_owned()));
            let Some(old) = written.or(default.clone()) else {
                continue;
            };
            // A place that `local` has chosen wins. Otherwise one within the folder stays as it is.
            let stays = here == default && is_within_folder(&old);
            let new = here.unwrap_or(MEMBERS_FILE.to_owned());
            if !stays && new != old {
                self.set(name, new);
                changed.push(name);
            }
        }
        let no_bus = toml::Value::Array(Vec::new());
        let bus = local.source.get("bus").unwrap_or(no_bus);
        if self.get("bus").is_some_and(|old| old != bus) {
            self.set("bus", bus);
            changed.push("bus");
        }
        changed
    }
}

/// Returns where the site's data is, as a file in `folder` would write it. The password of a URL that
/// came in a variable is left out.
fn places_of(config: &Config, folder: &Path) -> [(&'static str, Option<String>); 3] {
    let written = |file: &Path| {
        file.strip_prefix(folder)
            .unwrap_or(file)
            .display()
            .to_string()
    };
    let database = match &config.database {
        Database::Sqlite(file) => written(file),
        Database::Postgres(url) if config.source.text.contains(url) => url.clone(),
        other => other.to_string(),
    };
    [
        ("host_key", Some(written(&config.host_key))),
        ("database", Some(database)),
        ("members_file", config.members_file.as_deref().map(written)),
    ]
}

/// Finds a key however it is spelt, or else adds it with this item.
fn entry<'a>(table: &'a mut dyn TableLike, name: &str, new: Item) -> &'a mut Item {
    let spelt = table.iter().find(|(key, _)| normal_name(key) == name);
    let key = spelt.map_or(name, |(key, _)| key).to_owned();
    table.entry(&key).or_insert(new)
}

fn is_within_folder(path: &str) -> bool {
    let stays = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    !path.contains(':') && Path::new(path).components().all(stays)
}

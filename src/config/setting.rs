//! The names of the settings, which come from the fields of [`Config`], and suggestions for mistyped
//! ones.

use serde::Deserializer;
use serde::de::{DeserializeOwned, Error, Visitor, value};

use super::{Backups, Config, Limits, Site, Ui};

/// How alike a mistyped name must be to a real one for that to be suggested, from 0 to 1.
const MIN_LIKENESS: f64 = 0.8;

/// One setting. No two have the same name, even in different sections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Setting {
    pub section: Option<&'static str>,
    pub name: &'static str,
}

/// Lists the fields of a struct, as its derived `Deserialize` names them.
fn fields_of<T: DeserializeOwned>() -> &'static [&'static str] {
    struct Probe<'a>(&'a mut &'static [&'static str]);

    impl<'de> Deserializer<'de> for Probe<'_> {
        type Error = value::Error;

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &str,
            fields: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, value::Error> {
            *self.0 = fields;
            self.deserialize_any(visitor)
        }

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, value::Error> {
            Err(Error::custom("only the names were wanted"))
        }

        serde::forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
            unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }

    let mut fields = &[][..];
    let _ = T::deserialize(Probe(&mut fields));
    fields
}

/// Spells a name as the code does, whatever its case, and whether it has hyphens or underscores.
pub(super) fn normal_name(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

/// Finds the one of `names` that was most likely meant, if any is close.
pub(super) fn closest(
    names: impl IntoIterator<Item = &'static str>,
    typed: &str,
) -> Option<&'static str> {
    let likeness = |name: &str| strsim::jaro_winkler(name, typed);
    let close = names
        .into_iter()
        .filter(|name| likeness(name) >= MIN_LIKENESS);
    close.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

pub(super) fn is_section(name: &str) -> bool {
    Setting::all().any(|setting| setting.section == Some(name))
}

impl Setting {
    pub fn all() -> impl Iterator<Item = Setting> {
        let in_section = |section, names: &'static [&str]| {
            Vec::from_iter(names.iter().map(|name| Setting {
                section: Some(section),
                name,
            }))
        };
        fields_of::<Config>()
            .iter()
            .flat_map(move |&name| match name {
                "site" => in_section(name, fields_of::<Site>()),
                "limits" => in_section(name, fields_of::<Limits>()),
                "ui" => in_section(name, fields_of::<Ui>()),
                "backups" => in_section(name, fields_of::<Backups>()),
                _ => vec![Setting {
                    section: None,
                    name,
                }],
            })
    }

    pub fn find(section: Option<&str>, name: &str) -> Option<Setting> {
        Setting::all().find(|setting| setting.section == section && setting.name == name)
    }

    /// Finds the setting, in any section, that was most likely meant.
    pub fn most_like(name: &str) -> Option<Setting> {
        let meant = closest(Setting::all().map(|setting| setting.name), name)?;
        Setting::all().find(|setting| setting.name == meant)
    }

    /// Says where the setting belongs in the file.
    pub fn place_in_file(self) -> String {
        match self.section {
            Some(section) => format!("under [{section}]"),
            None => "at the top of the file, before any [section]".to_owned(),
        }
    }

    /// Returns the name of the setting's variable, after the prefix.
    pub fn variable(self) -> String {
        let section = self.section.map(|section| format!("{section}__"));
        (section.unwrap_or_default() + self.name).to_uppercase()
    }
}

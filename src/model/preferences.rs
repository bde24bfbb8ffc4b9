//! How a player likes their screen.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::locale::LanguageTag;
use crate::game::Mode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ThemeName {
    Dark,
    Light,
    ColourBlind,
}

/// How many colours a terminal shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ColourDepth {
    True,
    Indexed,
    Sixteen,
    Mono,
}

/// Which letters move tiles, besides `wasd` and `hjkl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum KeyLayout {
    #[default]
    Qwerty,
    /// `z` moves up, and `q` moves left and does not quit.
    Azerty,
}

/// Choices that are remembered. `None` leaves one to the terminal or the operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    pub theme: Option<ThemeName>,
    pub depth: Option<ColourDepth>,
    pub animation: Option<bool>,
    /// The mode that a bare `ssh host` resumes.
    pub mode: Mode,
    pub keys: KeyLayout,
    pub language: Option<LanguageTag>,
    pub mouse: bool,
    /// Whether to draw without block, box and arrow characters.
    pub ascii: Option<bool>,
    /// Whether others' offers of a race are shown.
    pub offers: bool,
}

impl Default for Preferences {
    fn default() -> Preferences {
        Preferences {
            theme: None,
            depth: None,
            animation: None,
            mode: Mode::default(),
            keys: KeyLayout::default(),
            language: None,
            mouse: true,
            ascii: None,
            offers: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PreferenceChange {
    Language(Option<LanguageTag>),
    Theme(Option<ThemeName>),
    Depth(Option<ColourDepth>),
    Animation(bool),
    Mouse(bool),
    Keys(KeyLayout),
    Ascii(Option<bool>),
    Offers(bool),
}

type Fields = Map<String, Value>;

fn parse_fields(json: &str) -> Fields {
    serde_json::from_str(json).unwrap_or_default()
}

impl Preferences {
    /// Reads the stored form. A choice that this release does not know has its default.
    pub fn from_json(json: &str) -> Preferences {
        let mut fields = parse_fields(json);
        fields.retain(|name, value| Preferences::deserialize(json!({ name: value })).is_ok());
        Preferences::deserialize(Value::Object(fields)).unwrap_or_default()
    }

    /// Writes the choices that differ from `earlier` into a stored form. The rest of it stays as it
    /// is, since another server or a newer release may have written it.
    pub fn write_changes(self, earlier: Preferences, json: &str) -> String {
        let mut stored = parse_fields(json);
        let earlier = earlier.fields();
        for (name, value) in self.fields() {
            if earlier.get(&name) != Some(&value) {
                stored.insert(name, value);
            }
        }
        Value::Object(stored).to_string()
    }

    pub fn to_json(self) -> String {
        json!(self).to_string()
    }

    fn fields(self) -> Fields {
        parse_fields(&self.to_json())
    }

    pub fn apply(&mut self, change: PreferenceChange) {
        match change {
            PreferenceChange::Language(tag) => self.language = tag,
            PreferenceChange::Theme(theme) => self.theme = theme,
            PreferenceChange::Depth(depth) => self.depth = depth,
            PreferenceChange::Animation(is_on) => self.animation = Some(is_on),
            PreferenceChange::Mouse(is_on) => self.mouse = is_on,
            PreferenceChange::Keys(layout) => self.keys = layout,
            PreferenceChange::Ascii(is_on) => self.ascii = is_on,
            PreferenceChange::Offers(is_on) => self.offers = is_on,
        }
    }

    /// Whether the change has been made already.
    pub fn has(self, change: PreferenceChange) -> bool {
        let mut changed = self;
        changed.apply(change);
        changed == self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn those_stored_by_the_first_release_are_kept() {
        let stored = r#"{"theme":"dark","depth":"sixteen","animation":false,"mode":"5x5"}"#;
        let expected = Preferences {
            theme: Some(ThemeName::Dark),
            depth: Some(ColourDepth::Sixteen),
            animation: Some(false),
            mode: Mode::Five,
            ..Preferences::default()
        };
        assert_eq!(Preferences::from_json(stored), expected);
    }

    #[test]
    fn those_of_a_newer_release_survive_a_change() {
        let stored = r#"{"mouse":false,"sound":true,"theme":"neon"}"#;
        let earlier = Preferences::from_json(stored);
        assert_eq!((earlier.mouse, earlier.theme), (false, None));
        let mut changed = earlier;
        changed.apply(PreferenceChange::Ascii(Some(true)));
        assert_eq!(
            changed.write_changes(earlier, stored),
            r#"{"ascii":true,"mouse":false,"sound":true,"theme":"neon"}"#
        );
    }
}

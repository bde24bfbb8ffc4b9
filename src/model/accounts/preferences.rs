//! How a player likes their screen, and which language their client asks for.

use std::str::FromStr;

use derive_more::Display;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use unic_langid::{LanguageIdentifier, subtags};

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

/// A player's choices. `None` leaves a choice to the terminal or the operator.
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

    /// Writes the choices that differ from `earlier` into stored JSON. The rest of the JSON stays
    /// as it is, since another server or a newer release may have written it.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AnimationDetail {
    /// The move takes one frame.
    Off,
    /// One frame shows the tiles on their way.
    Brief,
    Full,
}

/// Names a language, which the game may or may not speak: `en`, `zh-Hant` or `pt-BR`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(into = "String", try_from = "String")]
#[display("{}", self.identifier())]
pub(crate) struct LanguageTag {
    language: subtags::Language,
    script: Option<subtags::Script>,
    region: Option<subtags::Region>,
}

impl LanguageTag {
    pub fn identifier(self) -> LanguageIdentifier {
        LanguageIdentifier::from_parts(self.language, self.script, self.region, &[])
    }

    /// Whether two tags have the same language and script, as `zh-TW` and `zh-Hant` do.
    pub fn is_written_like(self, other: LanguageTag) -> bool {
        let [own, other] = [self, other].map(LanguageTag::completed);
        own.language == other.language && own.script == other.script
    }

    pub fn has_region_of(self, other: LanguageTag) -> bool {
        self.completed().region == other.completed().region
    }

    /// Returns the tag with the likeliest script and region in place of missing ones.
    fn completed(self) -> LanguageIdentifier {
        let mut identifier = self.identifier();
        identifier.maximize();
        identifier
    }
}

/// Reads a tag, or the name of a locale such as `zh_TW.UTF-8`, in any case.
impl FromStr for LanguageTag {
    type Err = unic_langid::LanguageIdentifierError;

    fn from_str(text: &str) -> Result<LanguageTag, Self::Err> {
        let tag = text.trim().split(['.', '@']).next().unwrap_or_default();
        let (language, script, region, _) = LanguageIdentifier::from_str(tag)?.into_parts();
        Ok(LanguageTag {
            language,
            script,
            region,
        })
    }
}

impl TryFrom<String> for LanguageTag {
    type Error = unic_langid::LanguageIdentifierError;

    fn try_from(text: String) -> Result<LanguageTag, Self::Error> {
        text.parse()
    }
}

impl From<LanguageTag> for String {
    fn from(tag: LanguageTag) -> String {
        tag.to_string()
    }
}

#[derive(Clone, Copy, Debug)]
struct LocaleName {
    language: Option<LanguageTag>,
    is_utf8: bool,
}

impl LocaleName {
    /// An empty variable counts as unset.
    fn parse(name: &str) -> Option<LocaleName> {
        // A name with no encoding, such as `zh_TW`, stands for one that is older than UTF-8.
        let is_utf8 = name.to_ascii_lowercase().replace('-', "").contains("utf8");
        let language = name.parse().ok();
        (!name.is_empty()).then_some(LocaleName { language, is_utf8 })
    }
}

/// The locale variables that a client has sent. They override each other as POSIX says.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ClientLocale {
    all: Option<LocaleName>,
    messages: Option<LocaleName>,
    characters: Option<LocaleName>,
    lang: Option<LocaleName>,
}

impl ClientLocale {
    /// Records a variable, and returns false if it is not about the locale.
    pub fn set_variable(&mut self, name: &str, value: &str) -> bool {
        let variable = match name {
            "LC_ALL" => &mut self.all,
            "LC_MESSAGES" => &mut self.messages,
            "LC_CTYPE" => &mut self.characters,
            "LANG" => &mut self.lang,
            _ => return false,
        };
        *variable = LocaleName::parse(value);
        true
    }

    pub fn language(&self) -> Option<LanguageTag> {
        self.all.or(self.messages).or(self.lang)?.language
    }

    /// Whether the client shows UTF-8. Nearly all of those that send no locale do.
    pub fn is_utf8(&self) -> bool {
        let name = self.all.or(self.characters).or(self.lang);
        name.is_none_or(|name| name.is_utf8)
    }

    /// Whether the locale is Chinese, Japanese or Korean, whose terminals often draw symbols wide.
    pub fn is_east_asian(&self) -> bool {
        let name = self.all.or(self.characters).or(self.lang);
        let tag = name.and_then(|name| name.language);
        tag.is_some_and(|tag| matches!(tag.language.as_str(), "zh" | "ja" | "ko"))
    }
}

#[cfg(test)]
impl ClientLocale {
    /// Makes a locale from variables like `LANG=C LC_ALL=zh_TW.UTF-8`.
    pub fn of(variables: &str) -> ClientLocale {
        let mut locale = ClientLocale::default();
        for (name, value) in variables.split(' ').filter_map(|v| v.split_once('=')) {
            assert!(locale.set_variable(name, value));
        }
        locale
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

    #[test]
    fn the_encoding_is_that_of_the_strongest_variable() {
        for (variables, is_utf8) in [
            ("", true),
            ("LANG=en_GB.utf8", true),
            ("LANG=C LC_CTYPE=UTF-8", true),
            ("LANG=C.UTF-8 LC_ALL=", true),
            ("LANG=en_US.UTF-8 LC_ALL=POSIX", false),
            ("LANG=zh_CN.GBK LC_MESSAGES=C.UTF-8", false),
            ("LANG=de_DE@euro", false),
        ] {
            let found = ClientLocale::of(variables).is_utf8();
            assert_eq!(found, is_utf8, "{variables}");
        }
    }
}

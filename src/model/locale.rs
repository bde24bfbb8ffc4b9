//! Names of languages, and what a client's locale variables say.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use unic_langid::{LanguageIdentifier, subtags};

/// Names a language, which the game may or may not speak: `en`, `zh-Hant` or `pt-BR`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct LanguageTag {
    language: subtags::Language,
    script: Option<subtags::Script>,
    region: Option<subtags::Region>,
}

impl LanguageTag {
    pub fn identifier(self) -> LanguageIdentifier {
        LanguageIdentifier::from_parts(self.language, self.script, self.region, &[])
    }

    /// Whether a reader of one can read the other. `zh-TW` and `zh-Hant` are the same in this way.
    pub fn is_written_like(self, other: LanguageTag) -> bool {
        let [own, other] = [self, other].map(LanguageTag::completed);
        own.language == other.language && own.script == other.script
    }

    pub fn has_region_of(self, other: LanguageTag) -> bool {
        self.completed().region == other.completed().region
    }

    /// With the likeliest script and region in place of missing ones.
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

impl fmt::Display for LanguageTag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.identifier().fmt(f)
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
    /// Returns whether the variable is one that matters.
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

    /// Many clients send no locale, and nearly all of those show UTF-8.
    pub fn is_utf8(&self) -> bool {
        let name = self.all.or(self.characters).or(self.lang);
        name.is_none_or(|name| name.is_utf8)
    }

    /// Whether it is Chinese, Japanese or Korean, whose terminals often draw symbols wide.
    pub fn is_east_asian(&self) -> bool {
        let name = self.all.or(self.characters).or(self.lang);
        let tag = name.and_then(|name| name.language);
        tag.is_some_and(|tag| matches!(tag.language.as_str(), "zh" | "ja" | "ko"))
    }
}

#[cfg(test)]
impl ClientLocale {
    /// From variables like `LANG=C LC_ALL=zh_TW.UTF-8`.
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

//! The languages that the game speaks, and which one a player gets.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use fluent::concurrent::FluentBundle;
use fluent::{FluentArgs, FluentResource, FluentValue};
use serde::Deserialize;

use super::format::number;
use super::{IDS, Message};
use crate::model::accounts::{ClientLocale, LanguageTag};

/// A language that the game speaks. It is read from and shown as a tag, such as `zh-Hans`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Language(u8);

impl Language {
    /// The language of commands and logs, and the default for players.
    pub const ENGLISH: Language = Language(0);

    pub(crate) fn all() -> impl Iterator<Item = Language> {
        (0..FILES.len() as u8).map(Language)
    }

    /// Chooses the player's language: their own choice, or else their locale's, or else the site's.
    pub(crate) fn for_player(
        chosen: Option<LanguageTag>,
        locale: &ClientLocale,
        of_site: Language,
    ) -> Language {
        if let Some(language) = chosen.and_then(Language::nearest) {
            return language;
        }
        // All text is sent as UTF-8, of which such a terminal shows only the ASCII.
        if !locale.is_utf8() {
            return Language::ENGLISH;
        }
        let of_locale = locale.language().and_then(Language::nearest);
        of_locale.unwrap_or(of_site)
    }

    /// Finds a language that a reader of `wanted` can read, from their own region if there are
    /// several.
    fn nearest(wanted: LanguageTag) -> Option<Language> {
        let readable = Language::all().filter(|language| language.tag().is_written_like(wanted));
        readable.min_by_key(|language| !language.tag().has_region_of(wanted))
    }

    pub(crate) fn tag(self) -> LanguageTag {
        self.catalogue().tag()
    }

    pub(super) fn catalogue(self) -> &'static Catalogue {
        &CATALOGUES[usize::from(self.0)]
    }
}

/// This also reads the names of locales, such as `zh_TW.UTF-8`.
impl FromStr for Language {
    type Err = String;

    fn from_str(text: &str) -> Result<Language, String> {
        let language = text.parse().ok().and_then(Language::nearest);
        language.ok_or_else(|| {
            let tags: Vec<_> = FILES.iter().map(|(tag, _)| *tag).collect();
            format!("expected one of {}", tags.join(", "))
        })
    }
}

impl TryFrom<String> for Language {
    type Error = String;

    fn try_from(text: String) -> Result<Language, String> {
        text.parse()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tag().fmt(f)
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The name and the text of each file in `locales/`. English is first.
pub(super) const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/locales.rs"));

/// The catalogues, in the order of [`FILES`].
pub(super) static CATALOGUES: LazyLock<Vec<Catalogue>> = LazyLock::new(|| {
    let load = |&(name, source): &(&str, &str)| Catalogue::new(name, source);
    FILES.iter().map(load).collect()
});

pub(super) struct Catalogue {
    tag: LanguageTag,
    bundle: FluentBundle<FluentResource>,
    /// Each message that has no variables, by its number. Frames show these without formatting
    /// anything.
    fixed: Vec<Option<String>>,
}

impl Catalogue {
    /// Parses a language's file. The files are built in and tested, so a fault here only loses its
    /// message.
    fn new(name: &str, source: &str) -> Catalogue {
        let tag: LanguageTag = name.parse().unwrap_or_default();
        let resource = FluentResource::try_new(source.to_owned());
        let mut bundle = FluentBundle::new_concurrent(vec![tag.identifier()]);
        // Terminals show the marks that isolate a variable's direction as boxes.
        bundle.set_use_isolating(false);
        bundle.set_formatter(Some(|value, _| grouped_digits(value)));
        bundle.add_builtins().expect("the bundle has no functions");
        bundle.add_resource_overriding(resource.unwrap_or_else(|(rest, _)| rest));
        let no_variables = FluentArgs::new();
        let fixed = IDS.iter().map(|id| format(&bundle, id, &no_variables));
        Catalogue {
            tag,
            fixed: fixed.collect(),
            bundle,
        }
    }

    pub fn tag(&self) -> LanguageTag {
        self.tag
    }

    /// Returns a message's text, unless it needs variables.
    pub fn fixed(&self, message: Message) -> Option<&str> {
        self.fixed[message as usize].as_deref()
    }

    /// Formats a message. Returns `None` if it or one of its variables is missing.
    pub fn format(&self, id: &str, variables: &FluentArgs) -> Option<String> {
        format(&self.bundle, id, variables)
    }
}

fn format(
    bundle: &FluentBundle<FluentResource>,
    id: &str,
    variables: &FluentArgs,
) -> Option<String> {
    let pattern = bundle.get_message(id)?.value()?;
    let mut errors = Vec::new();
    let text = bundle.format_pattern(pattern, Some(variables), &mut errors);
    errors.is_empty().then(|| text.into_owned())
}

fn grouped_digits(value: &FluentValue) -> Option<String> {
    match value {
        FluentValue::Number(amount) => Some(number(amount.value as u64)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn language(chosen: &str, variables: &str, of_site: &str) -> String {
        let locale = ClientLocale::of(variables);
        let chosen = Some(chosen).filter(|tag| *tag != "auto");
        let chosen = chosen.map(|tag| tag.parse().unwrap());
        Language::for_player(chosen, &locale, of_site.parse().unwrap()).to_string()
    }

    #[test]
    fn the_choice_comes_before_the_locale_and_that_before_the_site() {
        for (chosen, variables, of_site, expected) in [
            ("auto", "", "en", "en"),
            ("auto", "", "zh-Hant", "zh-Hant"),
            ("auto", "LANG=C.UTF-8", "zh", "zh-Hans"),
            ("auto", "LANG=tlh_XX.UTF-8", "zh", "zh-Hans"),
            ("auto", "LANG=en_GB.UTF-8", "zh", "en"),
            ("auto", "LANG=zh_SG.utf8", "en", "zh-Hans"),
            ("auto", "LANG=zh_HK.UTF-8", "en", "zh-Hant"),
            ("auto", "LANG=zh_TW", "zh", "en"),
            ("auto", "LANG=C.UTF-8 LC_MESSAGES=zh_TW", "en", "zh-Hant"),
            (
                "auto",
                "LC_MESSAGES=zh_TW LC_ALL=zh_CN.UTF-8",
                "en",
                "zh-Hans",
            ),
            ("auto", "LANG=zh_CN.GBK", "zh", "en"),
            ("zh-Hant", "LANG=C", "en", "zh-Hant"),
            ("tlh", "LANG=zh_CN.UTF-8", "en", "zh-Hans"),
        ] {
            assert_eq!(
                language(chosen, variables, of_site),
                expected,
                "{variables}"
            );
        }
    }
}

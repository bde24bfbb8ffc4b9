//! How screens look on one terminal, from the player's preferences and what the terminal can do.

use super::theme::Theme;
use crate::model::accounts::{ClientLocale, Preferences};
use crate::term::{Capabilities, SymbolWidth, Symbols};
use crate::text::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Appearance {
    pub theme: Theme,
    pub symbols: Symbols,
    pub language: Language,
}

impl Appearance {
    pub(super) fn new(
        preferences: Preferences,
        capabilities: Capabilities,
        locale: &ClientLocale,
        site_language: Language,
    ) -> Appearance {
        let depth = preferences.depth.unwrap_or(capabilities.depth());
        Appearance {
            theme: Theme::new(preferences.theme, depth, capabilities.background()),
            symbols: symbols(preferences.ascii, capabilities, locale),
            language: Language::for_player(preferences.language, locale, site_language),
        }
    }
}

fn symbols(ascii: Option<bool>, capabilities: Capabilities, locale: &ClientLocale) -> Symbols {
    let needs_ascii = !locale.is_utf8() || capabilities.symbol_width() == Some(SymbolWidth::Wide);
    match capabilities.symbol_width() {
        _ if ascii.unwrap_or(needs_ascii) => Symbols::Ascii,
        Some(SymbolWidth::Narrow) => Symbols::Narrow,
        Some(SymbolWidth::Wide) => Symbols::Wide,
        None if locale.is_east_asian() => Symbols::Wide,
        None => Symbols::Unmeasured,
    }
}

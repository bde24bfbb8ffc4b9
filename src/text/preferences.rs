//! What a player can set, and the values of each, for the `settings` command and its screen.

use super::Message;
use super::language::Language;
use super::value::Text;
use crate::model::accounts::{ColourDepth, KeyLayout, PreferenceChange, Preferences, ThemeName};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase", const_into_str)]
pub(crate) enum Preference {
    Language,
    Theme,
    Colours,
    Animation,
    Mouse,
    Keys,
    Ascii,
    Offers,
}

/// One value of a [`Preference`].
#[derive(Clone)]
pub(crate) struct Choice {
    /// The value as it is typed, and as it stands in JSON.
    pub word: String,
    pub label: Text,
    pub change: PreferenceChange,
}

impl Preference {
    pub const ALL: [Preference; 8] = [
        Preference::Language,
        Preference::Theme,
        Preference::Colours,
        Preference::Animation,
        Preference::Mouse,
        Preference::Keys,
        Preference::Ascii,
        Preference::Offers,
    ];

    pub fn label_and_description(self) -> (Message, Message) {
        match self {
            Preference::Language => (Message::SettingLanguage, Message::AboutLanguage),
            Preference::Theme => (Message::SettingTheme, Message::AboutTheme),
            Preference::Colours => (Message::SettingColours, Message::AboutColours),
            Preference::Animation => (Message::SettingAnimation, Message::AboutAnimation),
            Preference::Mouse => (Message::SettingMouse, Message::AboutMouse),
            Preference::Keys => (Message::SettingKeys, Message::AboutKeys),
            Preference::Ascii => (Message::SettingAscii, Message::AboutAscii),
            Preference::Offers => (Message::SettingOffers, Message::AboutOffers),
        }
    }

    /// Lists the values, of which there is always at least one.
    pub fn choices(self) -> Vec<Choice> {
        use PreferenceChange::{Animation, Ascii, Depth, Keys, Mouse, Offers, Theme};
        let auto = |change| choice("auto", Message::ValueAuto, change);
        let on = |change| choice("on", Message::ValueOn, change);
        let off = |change| choice("off", Message::ValueOff, change);
        let theme = |word, label: Message, name| choice(word, label, Theme(Some(name)));
        let depth = |word, label: Message, depth| choice(word, label, Depth(Some(depth)));
        match self {
            Preference::Language => {
                let mut choices = vec![auto(PreferenceChange::Language(None))];
                choices.extend(Language::all().map(language_choice));
                choices
            }
            Preference::Theme => vec![
                auto(Theme(None)),
                theme("dark", Message::ValueDark, ThemeName::Dark),
                theme("light", Message::ValueLight, ThemeName::Light),
                theme(
                    "colour-blind",
                    Message::ValueColourBlind,
                    ThemeName::ColourBlind,
                ),
            ],
            Preference::Colours => vec![
                auto(Depth(None)),
                depth("true", Message::ValueTrueColour, ColourDepth::True),
                depth("256", Message::ValueIndexed, ColourDepth::Indexed),
                depth("16", Message::ValueSixteen, ColourDepth::Sixteen),
                depth("none", Message::ValueNoColour, ColourDepth::Mono),
            ],
            Preference::Animation => vec![on(Animation(true)), off(Animation(false))],
            Preference::Mouse => vec![on(Mouse(true)), off(Mouse(false))],
            Preference::Offers => vec![on(Offers(true)), off(Offers(false))],
            Preference::Keys => vec![
                choice("qwerty", "QWERTY", Keys(KeyLayout::Qwerty)),
                choice("azerty", "AZERTY", Keys(KeyLayout::Azerty)),
            ],
            Preference::Ascii => vec![
                auto(Ascii(None)),
                on(Ascii(Some(true))),
                off(Ascii(Some(false))),
            ],
        }
    }

    /// Returns the chosen value. A stored language that the game does not speak counts as `auto`.
    pub fn current(self, preferences: Preferences) -> Choice {
        let mut choices = self.choices();
        let is_current = |choice: &Choice| preferences.has(choice.change);
        let index = choices.iter().position(is_current).unwrap_or(0);
        choices.swap_remove(index)
    }
}

fn choice(word: &str, label: impl Into<Text>, change: PreferenceChange) -> Choice {
    Choice {
        word: word.to_owned(),
        label: label.into(),
        change,
    }
}

/// Names a language in itself, so that its readers find it from any other.
fn language_choice(language: Language) -> Choice {
    let name = Message::LanguageName.translate(language);
    let change = PreferenceChange::Language(Some(language.tag()));
    choice(&language.to_string(), name, change)
}

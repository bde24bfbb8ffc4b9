//! `settings`.

use std::collections::BTreeMap;

use super::command::{Answer, Command, CommandContext, CommandError};
use crate::commands::command::table;
use crate::model::preferences::{PreferenceChange, Preferences};
use crate::service::account;
use crate::text::Language;
use crate::text::preferences::Preference;

/// Show your settings, or change one
#[derive(clap::Args)]
pub(crate) struct SettingsCommand {
    /// language, theme, colours, animation, mouse, keys, ascii or offers
    #[arg(value_parser = preference_named)]
    name: Option<Preference>,
    /// `settings` alone lists the values of each
    value: Option<String>,
}

impl Command for SettingsCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        if let Some(preference) = self.name {
            let value = self.value.unwrap_or_default();
            let change = change_to(preference, &value).ok_or_else(|| {
                let name = preference.word();
                CommandError::Usage(format!(
                    "After `{name}`, give one of: {}.",
                    values_of(preference)
                ))
            })?;
            account::store_preference(cx.session, change).await?;
        }
        Ok(answer(account::preferences(cx.session)))
    }
}

fn answer(preferences: Preferences) -> Answer {
    let value = |preference: Preference| preference.current(preferences).word;
    let json = Preference::ALL.map(|preference| (preference.word(), value(preference)));
    let table = table(&Preference::ALL)
        .text("NAME", |it| it.word())
        .text("VALUE", |&it| value(it))
        .text("CHOICES", |&it| values_of(it));
    Answer::new(table.build(), BTreeMap::from(json))
}

fn values_of(preference: Preference) -> String {
    let words = preference.choices().into_iter().map(|choice| choice.word);
    words.collect::<Vec<_>>().join(", ")
}

/// A word without its capitals, its hyphens or its American spelling.
fn normal_word(word: &str) -> String {
    let word = word.to_lowercase().replace(['-', '_'], "");
    word.replace("color", "colour")
}

fn preference_named(name: &str) -> Result<Preference, String> {
    let name = normal_word(name);
    let is_named = |preference: &Preference| {
        let word = preference.word();
        word == name || word.strip_suffix('s') == Some(&name)
    };
    let found = Preference::ALL.into_iter().find(is_named);
    found.ok_or_else(|| {
        let names = Preference::ALL.map(Preference::word);
        format!(
            "give one of {}; privacy has the command `private`",
            names.join(", ")
        )
    })
}

fn change_to(preference: Preference, value: &str) -> Option<PreferenceChange> {
    if preference == Preference::Language
        && let Ok(language) = value.parse::<Language>()
    {
        return Some(PreferenceChange::Language(Some(language.tag())));
    }
    let value = normal_word(value);
    let synonym = match value.as_str() {
        "true" | "yes" => "on",
        "false" | "no" => "off",
        "truecolour" | "24bit" => "true",
        other => other,
    };
    let mut choices = preference.choices().into_iter();
    let choice =
        choices.find(|choice| normal_word(&choice.word) == value || choice.word == synonym);
    Some(choice?.change)
}

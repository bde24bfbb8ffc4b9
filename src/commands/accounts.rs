//! The commands for one's own player: its name, settings and keys, joining, and being forgotten.

use std::collections::BTreeMap;

use serde_json::json;

use super::command::{Answer, Command, CommandContext, CommandError, table};
use super::play::GameJson;
use crate::model::accounts::{LinkedCredential, PreferenceChange, Preferences, SecretCode};
use crate::model::play::GameRecord;
use crate::model::time::Timestamp;
use crate::service::accounts::link::{self, LinkOutcome};
use crate::service::accounts::{self, members, own_data};
use crate::service::play::history;
use crate::service::{Latest, PlayerSession, RequestError};
use crate::text::Language;
use crate::text::format::{count, number};
use crate::text::preferences::Preference;

/// Show your name, key and last game
#[derive(clap::Args)]
pub(crate) struct MeCommand;

impl Command for MeCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let session = cx.session;
        let profile = accounts::profile(session);
        let key = session
            .credential()
            .is_key()
            .then(|| session.credential().label());
        let is_guest = is_guest(session).await?;
        let last_game = history::last_game(session).await?;
        let days = Latest::of(session.services(), session.player())
            .daily_days()
            .await
            .map_err(RequestError::from)?;
        let now = session.services().now();
        let streak = now.day().streak(&days);

        let mut lines = vec![format!(
            "Name    {}{}",
            profile.name,
            if is_guest { " (guest)" } else { "" }
        )];
        if let Some(key) = key {
            lines.push(format!("Key     {key}"));
        } else if accounts::is_registered(session) {
            lines.push(format!("Pass    {}", cx.connect.own()));
        }
        if streak > 0 {
            lines.push(format!("Streak  {}", count(streak.into(), "day")));
        }
        lines.push(format!("Game    {}", describe(last_game.as_ref(), now)));

        let json = json!({
            "name": profile.name,
            "guest": is_guest,
            "game": last_game.map(|record| GameJson::seen_by(session.viewer(), &record)),
            "fingerprint": key,
            "private": profile.private,
            "streak": streak,
        });
        Ok(Answer::new(lines.join("\n"), json))
    }
}

/// Whether the player is a guest, who has no key even on another machine.
async fn is_guest(session: &PlayerSession) -> Result<bool, RequestError> {
    if session.credential().is_key() {
        return Ok(false);
    }
    let all = link::credentials(session).await?;
    Ok(!all.iter().any(|linked| linked.credential.is_key()))
}

fn describe(record: Option<&GameRecord>, now: Timestamp) -> String {
    let Some(record) = record else {
        return "none yet".into();
    };
    let state = if record.is_over(now) {
        "over"
    } else {
        "in progress"
    };
    let score = number(record.game.score());
    let moves = count(record.game.moves().into(), "move");
    format!(
        "{} ({}, {state}): score {score} after {moves}",
        record.id,
        record.slot().title()
    )
}

/// Change your name
#[derive(clap::Args)]
pub(crate) struct NameCommand {
    /// The new name
    #[arg(required = true)]
    new: Vec<String>,
}

impl Command for NameCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let name = accounts::rename(cx.session, &self.new.join(" ")).await?;
        Ok(Answer::new(
            format!("You are now {name}."),
            json!({ "name": name }),
        ))
    }
}

/// Show or set whether your games in progress are hidden from others
#[derive(clap::Args)]
pub(crate) struct PrivateCommand {
    #[arg(ignore_case = true, value_name = "on|off")]
    setting: Option<Switch>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Switch {
    On,
    Off,
}

impl Command for PrivateCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        if let Some(setting) = self.setting {
            accounts::set_private(cx.session, setting == Switch::On).await?;
        }
        let private = accounts::profile(cx.session).private;
        let text = if private {
            "Your play is private: nobody can watch it."
        } else {
            "Your play is public: others can watch it."
        };
        Ok(Answer::new(text, json!({ "private": private })))
    }
}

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
                let name = preference.into_str();
                CommandError::Usage(format!(
                    "After `{name}`, give one of: {}.",
                    values_of(preference)
                ))
            })?;
            accounts::store_preference(cx.session, change).await?;
        }
        Ok(settings_answer(accounts::preferences(cx.session)))
    }
}

fn settings_answer(preferences: Preferences) -> Answer {
    let value = |preference: Preference| preference.current(preferences).word;
    let json = Preference::ALL.map(|preference| (preference.into_str(), value(preference)));
    let table = table(&Preference::ALL)
        .text("NAME", |it| it.into_str())
        .text("VALUE", |&it| value(it))
        .text("CHOICES", |&it| values_of(it));
    Answer::new(table.build(), BTreeMap::from(json))
}

fn values_of(preference: Preference) -> String {
    let words = preference.choices().into_iter().map(|choice| choice.word);
    words.collect::<Vec<_>>().join(", ")
}

/// Spells a word without capitals, hyphens or American spelling.
fn normal_word(word: &str) -> String {
    let word = word.to_lowercase().replace(['-', '_'], "");
    word.replace("color", "colour")
}

fn preference_named(name: &str) -> Result<Preference, String> {
    let name = normal_word(name);
    let is_named = |preference: &Preference| {
        let word = preference.into_str();
        word == name || word.strip_suffix('s') == Some(&name)
    };
    let found = Preference::ALL.into_iter().find(is_named);
    found.ok_or_else(|| {
        let names = Preference::ALL.map(<&str>::from);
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

/// Make a code, or use one to join this key to the player who made it
#[derive(clap::Args)]
pub(crate) struct LinkCommand {
    code: Option<String>,
    /// Agree to move this key's games to that player
    #[arg(long, requires = "code")]
    yes: bool,
}

impl Command for LinkCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let Some(code) = self.code else {
            return make_code(cx).await;
        };
        let joiner = accounts::profile(cx.session).name;
        match link::use_code(cx.session, &SecretCode::typed(&code), self.yes).await? {
            LinkOutcome::Joined { host } => Ok(Answer::new(
                format!("Linked. You now play as {host}."),
                json!({ "name": host }),
            )),
            LinkOutcome::NeedsConsent { host, games } => Err(CommandError::refused(format!(
                "You already play as {joiner}, with {}. {host} would take in {joiner}: \
                 the results move to {host}, {joiner}'s games in progress end, \
                 and the name {joiner} is given up.\n\
                 Of two attempts at one daily or race, only the earlier will rank.\n\
                 To go ahead, add --yes.",
                count(games as u64, "game")
            ))),
        }
    }
}

async fn make_code(cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
    let code = link::make_code(cx.session).await?;
    let name = accounts::profile(cx.session).name;
    let mut text = format!(
        "To play as {name} with another key, run this with that key within 10 minutes:\n\n    \
         {} link {code}\n",
        cx.connect.public()
    );
    if cx.session.services().settings().is_members_only() {
        text += "\nThis site is for members, so that key must `join` first.";
    }
    Ok(Answer::new(text, json!({ "code": code.to_string() })))
}

/// List the keys and passes that play as you
#[derive(clap::Args)]
pub(crate) struct KeysCommand;

impl Command for KeysCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let all = link::credentials(cx.session).await?;
        let is_current = |linked: &LinkedCredential| linked.credential == *cx.session.credential();

        let object = |linked: &LinkedCredential| {
            json!({
                "fingerprint": linked.credential.label(),
                "kind": linked.credential.kind(),
                "current": is_current(linked),
            })
        };
        let table = table(&all)
            .text("FINGERPRINT", |it| it.credential.label().to_owned())
            .text("ADDED (UTC)", |it| it.added_at.to_string())
            .text("", |it| is_current(it).then_some("in use"));
        Ok(Answer::list(table.build(), &all, object))
    }
}

/// Remove one of your keys
#[derive(clap::Args)]
pub(crate) struct UnlinkCommand {
    fingerprint: String,
}

impl Command for UnlinkCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        link::unlink(cx.session, &self.fingerprint).await?;
        let json = json!({ "unlinked": self.fingerprint });
        Ok(Answer::new("Unlinked. It no longer plays as you.", json))
    }
}

/// Become a member, by an invitation
#[derive(clap::Args)]
pub(crate) struct JoinCommand {
    #[arg(required = true)]
    code: Vec<String>,
}

impl Command for JoinCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let code = SecretCode::typed(&self.code.concat());
        members::join(cx.session, &code).await?;
        let name = accounts::profile(cx.session).name;
        let settings = cx.session.services().settings();
        let advice = if cx.connect.has_pass() {
            "You came with no key, so keep this command. It is your only way in"
        } else {
            "To play, run"
        };
        let text = format!(
            "You are a member of {}, as {name}.\n{advice}:\n\n    {}\n",
            settings.site().name_or_default(),
            cx.connect.own()
        );
        Ok(Answer::new(text, json!({ "name": name })))
    }
}

/// Delete your player and all your games
#[derive(clap::Args)]
pub(crate) struct ForgetCommand {
    /// Confirm it; there is no undoing
    #[arg(long)]
    yes: bool,
}

impl Command for ForgetCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let name = accounts::profile(cx.session).name;
        if !self.yes {
            let membership = if cx.session.services().settings().is_members_only() {
                "\nIf you joined by an invitation, you will need another to come back."
            } else {
                ""
            };
            return Err(CommandError::refused(format!(
                "This deletes {name} and all of their games, for good. To go ahead, add --yes.\
                 {membership}"
            )));
        }
        if !own_data::forget(cx.session).await? {
            let text = "No player is stored for this key, so nothing was deleted. \
                If you played with another key, or as a guest, connect that way and run this again.";
            return Ok(Answer::new(text, json!({ "forgotten": null })));
        }
        let text = format!("{name} and all of their games are deleted.");
        Ok(Answer::new(text, json!({ "forgotten": name })))
    }
}

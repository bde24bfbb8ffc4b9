//! Commands about the player themselves.

use serde_json::json;

use super::json::GameJson;
use super::syntax::Switch;
use super::{Answer, table};
use crate::hub::{Linking, PlayerSession};
use crate::model::credential::{Credential, LinkCode};
use crate::model::time::Timestamp;
use crate::session::Failure;
use crate::session::contact::ConnectCommand;
use crate::ui::format::{count, number};

pub(super) async fn me(visit: &PlayerSession, contact: &ConnectCommand) -> Result<Answer, Failure> {
    let (profile, record) = (visit.profile(), visit.last_game().await?);
    let key = visit.credential.is_key().then(|| visit.credential.label());
    let guest =
        key.is_none() && !visit.credentials().await?.iter().any(|(credential, _)| credential.is_key());
    let streak = visit.hub.now().day().streak(&visit.daily_days().await?);

    let mut text = format!("Name    {}{}\n", profile.name, if guest { " (guest)" } else { "" });
    text += &match key {
        Some(key) => format!("Key     {key}\n"),
        None if visit.is_kept() => format!("Pass    {}\n", contact.come_back()),
        None => String::new(),
    };
    if streak > 0 {
        text += &format!("Streak  {}\n", count(streak.into(), "day"));
    }
    text += &record.as_ref().map_or("Game    none yet".into(), |record| {
        let (score, moves) = (number(record.game.score()), count(record.game.moves().into(), "move"));
        let state = if record.is_over(visit.hub.now()) { "over" } else { "in progress" };
        format!("Game    {} ({}, {state}): score {score} after {moves}", record.id, record.slot().title())
    });
    let game = record.map(|record| GameJson::seen_by(visit, &record));
    let object = json!({ "name": profile.name, "guest": guest, "game": game, "fingerprint": key, "private": profile.private, "streak": streak });
    Ok(Answer::new(text, object))
}

pub(super) async fn rename(new: &str, visit: &PlayerSession) -> Result<Answer, Failure> {
    let name = visit.rename(new).await?;
    Ok(Answer::new(format!("You are now {name}."), json!({ "name": name })))
}

pub(super) async fn privacy(setting: Option<Switch>, visit: &PlayerSession) -> Result<Answer, Failure> {
    if let Some(setting) = setting {
        visit.set_private(setting == Switch::On).await?;
    }
    let private = visit.profile().private;
    let text = if private {
        "Your play is private: nobody can watch it."
    } else {
        "Your play is public: others can watch it."
    };
    Ok(Answer::new(text, json!({ "private": private })))
}

pub(super) async fn make_code(visit: &PlayerSession, contact: &ConnectCommand) -> Result<Answer, Failure> {
    let (code, name) = (visit.make_link_code().await?, visit.profile().name);
    let text = format!(
        "To play as {name} with another key, run this with that key within 10 minutes:\n\n    {} link {code}\n",
        contact.public()
    );
    Ok(Answer::new(text, json!({ "code": code.to_string() })))
}

pub(super) async fn link(code: &str, consent: bool, visit: &PlayerSession) -> Result<Answer, Failure> {
    let joiner = visit.profile().name;
    match visit.link(&LinkCode::typed(code), consent).await? {
        Linking::Joined(host) => {
            Ok(Answer::new(format!("Linked. You now play as {host}."), json!({ "name": host })))
        }
        Linking::NeedsConsent(host, games) => Err(Failure::Declined(format!(
            "You already play as {joiner}, with {}. {host} would take in {joiner}: the results move to {host}, \
             {joiner}'s games in progress end, and the name {joiner} is given up.\nOf two attempts at one daily or race, only the earlier will rank.\nTo go ahead, add --yes.",
            count(games as u64, "game")
        ))),
    }
}

pub(super) async fn keys(visit: &PlayerSession) -> Result<Answer, Failure> {
    let all = visit.credentials().await?;
    let in_use = |credential: &Credential| *credential == visit.credential;
    let line = |(credential, added): &(Credential, Timestamp)| {
        [
            credential.label().to_owned(),
            added.to_string(),
            if in_use(credential) { "in use" } else { "" }.to_owned(),
        ]
    };
    let object = |(credential, _): &(Credential, _)| json!({ "fingerprint": credential.label(), "kind": if credential.is_key() { "key" } else { "pass" }, "current": in_use(credential) });
    Ok(Answer::new(
        table(["FINGERPRINT", "ADDED (UTC)", ""], all.iter().map(line), ""),
        all.iter().map(object).collect::<Vec<_>>(),
    ))
}

pub(super) async fn unlink(fingerprint: &str, visit: &PlayerSession) -> Result<Answer, Failure> {
    visit.unlink(fingerprint).await?;
    Ok(Answer::new("Unlinked. It no longer plays as you.", json!({ "unlinked": fingerprint })))
}

pub(super) async fn forget(confirmed: bool, visit: &PlayerSession) -> Result<Answer, Failure> {
    let name = visit.profile().name;
    if !confirmed {
        return Err(Failure::Declined(format!(
            "This deletes {name} and all of their games, for good. To go ahead, add --yes."
        )));
    }
    visit.forget().await?;
    Ok(Answer::new(format!("{name} and all of their games are deleted."), json!({ "forgotten": name })))
}

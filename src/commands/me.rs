//! `me`.

use serde_json::json;

use super::command::{Answer, Command, CommandContext, CommandError};
use super::game_json::GameJson;
use crate::model::record::GameRecord;
use crate::model::time::Timestamp;
use crate::service::{Latest, PlayerSession, RequestError, account, history, link};
use crate::text::format::{count, number};

/// Show your name, key and last game
#[derive(clap::Args)]
pub(crate) struct MeCommand;

impl Command for MeCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let session = cx.session;
        let profile = account::profile(session);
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
        } else if account::is_registered(session) {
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

/// A guest has no key, not even on another machine.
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

//! `admin player`.

use serde_json::{Value, json};

use super::{AdminContext, RunAsAdmin, log};
use crate::commands::command::{Answer, CommandError};
use crate::commands::game_json::GameJson;
use crate::commands::player_json;
use crate::model::name::Name;
use crate::model::player::{ADDRESS_KEPT_FOR, NameLock};
use crate::model::record::GameRecord;
use crate::model::time::{DAY, Timestamp};
use crate::service::moderate::players::{self, PlayerReport};
use crate::service::player_file::{FiledKey, PlayerFile};
use crate::text::format::count;
use crate::text::table::Medium;
use crate::text::tables;

/// Show a player's names, keys, address, bans and games
#[derive(clap::Args)]
pub(crate) struct PlayerCommand {
    /// Their name, a former name, a key's fingerprint, or their last address
    name: String,
}

impl RunAsAdmin for PlayerCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let report = players::report(&cx.admin, &self.name).await?;
        let now = cx.admin.services().now();
        Ok(Answer::new(text(&report, now), object(&report, now)))
    }
}

fn text(report: &PlayerReport, now: Timestamp) -> String {
    let file = &report.file;
    let former = file.former_names.iter();
    let former = former.map(|former| format!("{}, until {} UTC", former.name, former.until));
    let mut text = String::new();
    for (label, values) in [
        ("Name", vec![describe_name(file)]),
        ("Formerly", former.collect()),
        ("Keys", file.keys.iter().map(describe_key).collect()),
        ("Last seen", vec![describe_last_seen(report)]),
        ("Address", describe_address(report)),
        ("Bans", describe_bans(file)),
        ("Games", vec![describe_games(report)]),
    ] {
        for (index, value) in values.iter().enumerate() {
            let label = if index == 0 { label } else { "" };
            text += &format!("{label:<11}{value}\n");
        }
    }
    if !report.games.is_empty() {
        text += &format!(
            "\n{}\n",
            tables::games(Medium::Command, &report.games, &[], now)
        );
    }
    if !file.actions.is_empty() {
        text += &format!("\n{}\n", log::text(&file.actions));
    }
    text.trim_end().to_owned()
}

fn describe_name(file: &PlayerFile) -> String {
    let mut text = file.profile.name.to_string();
    if file.name_lock == NameLock::Locked {
        text += ", chosen by an admin";
    }
    if file.profile.private {
        text += ", plays in private";
    }
    text
}

fn describe_key(key: &FiledKey) -> String {
    let label = key.linked.credential.label();
    let membership = player_json::membership(key).map(|word| format!(", {word}"));
    let added = key.linked.added_at.day();
    format!("{label}  {added}{}", membership.unwrap_or_default())
}

fn describe_last_seen(report: &PlayerReport) -> String {
    match report.file.last_seen {
        _ if report.is_playing => "playing now".to_owned(),
        Some(time) => format!("{time} UTC"),
        None => "has only run commands".to_owned(),
    }
}

fn describe_address(report: &PlayerReport) -> Vec<String> {
    let Some(last) = report.file.last_address else {
        return vec![format!("none in the last {} days", ADDRESS_KEPT_FOR / DAY)];
    };
    let mut lines = vec![last.address.to_string()];
    let mut others: Vec<_> = report.same_address.iter().map(Name::to_string).collect();
    if report.same_address_count > others.len() {
        others.push(format!(
            "and {} more",
            report.same_address_count - others.len()
        ));
    }
    if !others.is_empty() {
        lines.push(format!("also that of {}", others.join(", ")));
    }
    lines
}

fn describe_bans(file: &PlayerFile) -> Vec<String> {
    let mut lines = Vec::new();
    for (target, ban) in &file.bans {
        let target = player_json::ban_target(file, target);
        let reason = ban.reason.text().map(|reason| format!(": {reason}"));
        lines.push(format!(
            "{target} {}{}",
            ban.expiry,
            reason.unwrap_or_default()
        ));
    }
    if lines.is_empty() {
        lines.push("none".to_owned());
    }
    lines
}

fn describe_games(report: &PlayerReport) -> String {
    let all = count(report.game_count as u64, "game");
    if report.game_count > report.games.len() {
        format!("{all}, of which these are the latest")
    } else {
        all
    }
}

fn object(report: &PlayerReport, now: Timestamp) -> Value {
    // Not even an admin sees the board of today's daily.
    let game = |record: &GameRecord| {
        let is_visible = !record.kind.is_todays_daily(now);
        GameJson::new(&record.summary(), now).with_board_if(is_visible)
    };
    let mut object = player_json::file(&report.file);
    object["playing"] = report.is_playing.into();
    object["same_address"] = json!(report.same_address);
    object["games"] = json!(report.games.iter().map(game).collect::<Vec<_>>());
    object["game_count"] = report.game_count.into();
    object["actions"] = Value::from_iter(report.file.actions.iter().map(log::object));
    object
}

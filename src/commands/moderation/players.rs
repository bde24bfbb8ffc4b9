//! The admin commands about players: `who`, `player`, `kick`, `rename`, `forget` and `prune`.

use serde_json::{Value, json};

use super::{AdminContext, RunAsAdmin};
use crate::commands::command::{Answer, CommandError, answer_list, table};
use crate::commands::play::GameJson;
use crate::commands::usage::number_in;
use crate::commands::{export, moderation};
use crate::model::accounts::{ADDRESS_KEPT_FOR, Name, NameLock};
use crate::model::play::GameRecord;
use crate::model::site::RosterEntry;
use crate::model::time::{DAY, Millis, SECOND, Timestamp};
use crate::service::accounts::own_data::{FiledKey, PlayerFile};
use crate::service::moderation::players::{self, NamedPlayer, PlayerReport};
use crate::service::site::peers;
use crate::service::{RequestError, Viewer};
use crate::text::format::{clock, count};
use crate::text::table::Medium;
use crate::text::tables;

/// List who is playing, and from where
#[derive(clap::Args)]
pub(crate) struct WhoCommand;

impl RunAsAdmin for WhoCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let services = cx.admin.services();
        let everyone = peers::everyone(&cx.admin).await.playing;
        let now = services.now();
        Ok(answer_list(services, everyone, move |everyone| {
            who_answer(everyone, now)
        })
        .await)
    }
}

fn who_answer(everyone: &[RosterEntry], now: Timestamp) -> Answer {
    let object = |entry: &RosterEntry| {
        json!({
            "name": entry.name,
            "address": entry.address,
            "seconds": (now - entry.since) / SECOND,
            "server": entry.server,
        })
    };
    let table = table(everyone)
        .player(|it| &it.name)
        .text("ADDRESS", |it| it.address.to_string())
        .number("FOR", |it| clock(now - it.since))
        .number("SERVER", |it| it.server.0.to_string())
        .or_else("Nobody is playing.");
    Answer::list(table, everyone, object)
}

/// Show a player's names, keys, address, bans and games
#[derive(clap::Args)]
pub(crate) struct PlayerCommand {
    /// Their name, a former name, a key's fingerprint, or their last address
    name: String,
}

impl RunAsAdmin for PlayerCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let report = players::report(&cx.admin, &self.name).await?;
        let now = cx.admin.services().now();
        Ok(Answer::new(
            report_text(&report, now),
            report_json(&report, now),
        ))
    }
}

fn report_text(report: &PlayerReport, now: Timestamp) -> String {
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
        text += &format!("\n{}\n", moderation::log_table(&file.actions));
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
    let membership = export::membership(key).map(|word| format!(", {word}"));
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
        let target = export::ban_target(file, target);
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

fn report_json(report: &PlayerReport, now: Timestamp) -> Value {
    // Not even an admin sees the board of today's daily.
    let game = |record: &GameRecord| {
        let is_visible = !record.kind.is_todays_daily(now);
        GameJson::new(&record.summary(), now).with_board_if(is_visible)
    };
    let mut object = export::file_json(&report.file);
    object["playing"] = report.is_playing.into();
    object["same_address"] = json!(report.same_address);
    object["games"] = json!(report.games.iter().map(game).collect::<Vec<_>>());
    object["game_count"] = report.game_count.into();
    object["actions"] = Value::from_iter(report.file.actions.iter().map(moderation::log_json));
    object
}

/// End a player's sessions
#[derive(clap::Args)]
pub(crate) struct KickCommand {
    name: String,
}

impl RunAsAdmin for KickCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let name = players::kick(&cx.admin, &self.name).await?;
        Ok(Answer::done(format!("Kicked {name}.")))
    }
}

/// Rename a player, who cannot change it back; renaming them back undoes it
#[derive(clap::Args)]
pub(crate) struct RenameCommand {
    name: String,
    new: String,
    /// Let the player choose their name again
    #[arg(long)]
    unlock: bool,
}

impl RunAsAdmin for RenameCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let player = players::find(&cx.admin, &self.name).await?;
        let new: Name = self.new.parse().map_err(RequestError::refused)?;
        let lock = if self.unlock {
            NameLock::Unlocked
        } else {
            NameLock::Locked
        };
        let may = match players::rename(&cx.admin, &player, &new, lock).await? {
            NameLock::Unlocked => "may",
            NameLock::Locked => "cannot",
        };
        Ok(Answer::done(format!(
            "Renamed {} to {new}. They {may} change it.",
            player.name
        )))
    }
}

/// Erase a player and all their games; a ban stays on their keys
#[derive(clap::Args)]
pub(crate) struct ForgetPlayerCommand {
    /// A name, or `id:` and an id from the server's log
    name: String,
    /// Confirm it; there is no undoing
    #[arg(long)]
    yes: bool,
}

impl RunAsAdmin for ForgetPlayerCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let NamedPlayer { id, name } = players::find(&cx.admin, &self.name).await?;
        let games = count(players::count_games(&cx.admin, id).await? as u64, "game");
        if !self.yes {
            return Err(CommandError::refused(format!(
                "This erases {name} and their {games}, for good. To go ahead, add --yes."
            )));
        }
        players::forget(&cx.admin, id).await?;
        let text = format!("Erased {name} and their {games}.");
        Ok(Answer::done_with(text, json!({ "forgotten": name })))
    }
}

const GUESTS_NAMED: usize = 20;

/// Delete guests who are long gone; without --yes, only show them
#[derive(clap::Args)]
pub(crate) struct PruneCommand {
    /// How many days they must have been away
    #[arg(long, value_name = "N", default_value_t = 90, value_parser = number_in::<0, 65_535>)]
    days: u16,
    /// Really delete them
    #[arg(long)]
    yes: bool,
}

impl RunAsAdmin for PruneCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let admin = &cx.admin;
        let since = admin.services().now() - Millis::from(self.days) * DAY;
        let guests = players::absent_guests(admin, since).await?;
        let games: u64 = guests.iter().map(|guest| guest.games).sum();
        let named = guests.iter().take(GUESTS_NAMED);
        let names: Vec<_> = named
            .map(|guest| {
                Viewer::new(admin.services(), None)
                    .name_of(guest.player)
                    .to_string()
            })
            .collect();

        let days = count(self.days.into(), "day");
        let what = format!(
            "{} not seen for {days}, with {}",
            count(guests.len() as u64, "guest"),
            count(games, "game")
        );
        let text = if guests.is_empty() {
            format!("No guest has been away for {days}.")
        } else if self.yes {
            players::delete_guests(admin, &guests).await?;
            format!("Deleted {what}.")
        } else {
            let more = if guests.len() > names.len() {
                ", …"
            } else {
                ""
            };
            format!(
                "This would delete {what}:\n{}{more}\nTo go ahead, add --yes.",
                names.join(", ")
            )
        };
        let json = json!({
            "guests": guests.len(),
            "games": games,
            "names": names,
            "deleted": self.yes,
        });
        Ok(Answer::new(text, json))
    }
}

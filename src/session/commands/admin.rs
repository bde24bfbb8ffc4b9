//! `admin …`.

use serde_json::json;

use super::syntax::Admin as Command;
use super::{Answer, table};
use crate::hub::{Admin, Hub, PlayerSession, RequestError};
use crate::model::ban::{BanExpiry, BanTarget};
use crate::model::name::{plain_text, width};
use crate::model::time::{DAY, Millis};
use crate::session::Failure;
use crate::store::RosterEntry;
use crate::ui::format::{clock, count};

const MAX_ANNOUNCEMENT: usize = 140;
const GUESTS_NAMED: usize = 20;

fn done(text: String) -> Answer {
    Answer::new(&*text, json!({ "done": text }))
}

pub(super) async fn run(command: Command, visit: &PlayerSession) -> Result<Answer, Failure> {
    let admin = visit.as_admin()?;
    Ok(match command {
        Command::Status => status(&visit.hub),
        Command::Who => who(&admin.who().await?, visit),
        Command::Kick { name } => done(format!("Kicked {}.", admin.kick(&name).await?)),
        Command::Ban { target, span } => {
            let (target, term) = admin.ban(&target, span).await?;
            done(format!("Banned {target} {term}."))
        }
        Command::Unban { target } => done(format!("Unbanned {}.", admin.unban(&target).await?)),
        Command::Bans => bans(&admin, visit),
        Command::Rename { name, new, unlock } => {
            let name = admin.rename(&name, &new, !unlock).await?;
            done(format!("Renamed to {name}. They {} change it.", if unlock { "may" } else { "cannot" }))
        }
        Command::Remove { id } => {
            let game = id.parse().map_err(|_| RequestError::UnknownGame)?;
            done(format!("Game {game} by {} is off the leaderboards for good.", admin.remove(game).await?))
        }
        Command::Prune { days, yes } => prune(days, yes, &admin, visit).await?,
        Command::Announce { text } => {
            let text = plain_text(&text.join(" ")).map_err(|error| Failure::Declined(error.to_string()))?;
            if width(&text) > MAX_ANNOUNCEMENT {
                return Err(Failure::Declined(format!(
                    "An announcement is at most {MAX_ANNOUNCEMENT} characters. Shorten it."
                )));
            }
            admin.announce(text).await?;
            done("Announced.".into())
        }
    })
}

pub(super) fn status(hub: &Hub) -> Answer {
    let status = json!(hub.status());
    let line = |(name, value): (&String, &serde_json::Value)| {
        format!("{:<16}{}", name.replace('_', " "), value.to_string().trim_matches('"'))
    };
    Answer::new(status.as_object().into_iter().flatten().map(line).collect::<Vec<_>>().join("\n"), &status)
}

fn who(visitors: &[RosterEntry], visit: &PlayerSession) -> Answer {
    let stay = |visitor: &RosterEntry| visit.hub.now() - visitor.since;
    let line = |who: &RosterEntry| {
        [who.name.to_string(), who.address.to_string(), clock(stay(who)), who.server.0.to_string()]
    };
    let object = |who: &RosterEntry| json!({ "name": who.name, "address": who.address, "seconds": stay(who) / 1000, "server": who.server });
    let text = table(["NAME", "ADDRESS", ">FOR", ">SERVER"], visitors.iter().map(line), "Nobody is playing.");
    Answer::new(text, visitors.iter().map(object).collect::<Vec<_>>())
}

fn bans(admin: &Admin, visit: &PlayerSession) -> Answer {
    let bans = admin.bans().0;
    let line = |(&banned, term): (&BanTarget, &BanExpiry)| [visit.hub.describe(banned), term.to_string()];
    let object = |(&banned, term): (&BanTarget, &BanExpiry)| json!({ "target": visit.hub.describe(banned), "until": term.0.map(|until| until.0 / 1000) });
    Answer::new(
        table(["BANNED", ""], bans.iter().map(line), "Nobody is banned."),
        bans.iter().map(object).collect::<Vec<_>>(),
    )
}

async fn prune(
    days: u16,
    confirmed: bool,
    admin: &Admin<'_>,
    visit: &PlayerSession,
) -> Result<Answer, RequestError> {
    let guests = admin.guests_unseen_since(visit.hub.now() + -Millis::from(days) * DAY).await?;
    let games: u64 = guests.iter().map(|(_, games)| games).sum();
    let names: Vec<_> =
        guests.iter().take(GUESTS_NAMED).map(|&(guest, _)| visit.hub.name_of(guest).to_string()).collect();
    let what = format!(
        "{} not seen for {}, with {}",
        count(guests.len() as u64, "guest"),
        count(days.into(), "day"),
        count(games, "game")
    );
    let text = if guests.is_empty() {
        format!("No guest has been away for {}.", count(days.into(), "day"))
    } else if confirmed {
        admin.prune(&guests).await?;
        format!("Deleted {what}.")
    } else {
        let more = if guests.len() > names.len() { ", …" } else { "" };
        format!("This would delete {what}:\n{}{more}\nTo go ahead, add --yes.", names.join(", "))
    };
    Ok(Answer::new(
        text,
        json!({ "guests": guests.len(), "games": games, "names": names, "deleted": confirmed }),
    ))
}

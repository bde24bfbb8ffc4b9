//! `export`, and the JSON of a player's file, which `admin player` gives too.

use serde_json::{Value, json};

use super::command::CommandError;
use super::long_json::LongJson;
use super::play::{self, GameJson};
use super::progress::with_progress;
use super::{friends, races};
use crate::client::{ClientIo, Output, Stream};
use crate::game::value_of;
use crate::model::accounts::NameLock;
use crate::model::coaching::{Accuracy, PuzzlePosition};
use crate::model::id::GameId;
use crate::model::moderation::{Ban, BanTarget, LogEntry, Membership};
use crate::model::play::GameRecord;
use crate::model::races::{PER_POINT, Rating, points};
use crate::model::time::{SECOND, Timestamp};
use crate::service::accounts::own_data::{self, Export, ExportedGame, FiledKey, PlayerFile};
use crate::service::{PlayerSession, RequestError, Viewer};

pub(crate) async fn print_own(
    session: &PlayerSession,
    io: &ClientIo<impl Output>,
) -> Result<(), CommandError> {
    print(own_data::start_export(session), session.viewer(), io).await
}

/// Prints an export. It holds one game in memory at a time, and none of them as text.
pub(super) async fn print(
    reading: impl Future<Output = Result<Export, RequestError>>,
    viewer: Viewer<'_>,
    io: &ClientIo<impl Output>,
) -> Result<(), CommandError> {
    let services = viewer.services();
    let now = services.now();
    let tell = |text| io.print(Stream::Errors, text);
    let export = with_progress(reading, true, tell).await?;
    let head = LongJson::new(head(&export, now));
    let races = export.races.into_iter().map(|race| races::race_json(&race));
    let accuracy = |it: Accuracy| json!({ "game": it.game.to_string(), "accuracy": it.percent });
    let reviews = export.accuracies.into_iter().map(accuracy);
    let head = head.with_list("reviews", reviews).with_list("races", races);
    head.print_between("", r#","games":["#, services, io)
        .await?;
    let mut separator = "";
    for id in export.games {
        if let Some(game) = own_data::exported_game(viewer, export.player, id).await? {
            game_json(id, game, now)
                .print_between(separator, "}", services, io)
                .await?;
            separator = ",";
        }
    }
    Ok(io.print(Stream::Output, "]}\n").await?)
}

fn head(export: &Export, now: Timestamp) -> Value {
    let fastest = export.fastest.iter().flat_map(|(mode, times)| {
        times.iter().map(
            move |time| json!({ "mode": mode, "tile": value_of(time.exponent), "ms": time.ms }),
        )
    });
    let best_places = export.best_places.iter();
    let best_places = best_places.map(|best| json!({ "mode": best.mode, "rank": best.place }));
    let news = export
        .news
        .iter()
        .map(|item| friends::news_json(item, now.day()));
    json!({
        "exported": now.rfc_3339(),
        "player": file_json(&export.file),
        "settings": export.preferences,
        "admin_actions": Value::from_iter(export.file.actions.iter().map(action_json)),
        "rating": export.rating.map(rating),
        "fastest": Value::from_iter(fastest),
        "best_places": Value::from_iter(best_places),
        "following": export.following,
        "blocked": export.blocked,
        "news": Value::from_iter(news),
        "puzzles": {
            "answered": export.puzzle_progress.answered,
            "solved": export.puzzle_progress.solved,
            "rating": (export.puzzle_progress.is_rated())
                .then(|| points(export.puzzle_progress.rating.strength.value)),
            "streak": export.puzzle_progress.streak,
            "best_streak": export.puzzle_progress.best_streak,
            "waiting": Value::from_iter(export.puzzles.iter().map(puzzle)),
        },
    })
}

fn rating(rating: Rating) -> Value {
    json!({
        "value": points(rating.strength.value),
        "deviation": rating.strength.deviation / PER_POINT,
        "races": rating.races,
    })
}

fn puzzle(position: &PuzzlePosition) -> Value {
    json!({
        "mode": position.mode,
        "board": position.board.rows(),
        "game": position.origin.map(|own| own.game.to_string()),
        "missed": position.was_missed,
    })
}

/// Returns a game's JSON. Its seed is never given out, since that tells the tiles to come.
fn game_json(id: GameId, game: ExportedGame, now: Timestamp) -> LongJson {
    let fields_of = |record: &GameRecord| {
        let mut fields = json!(GameJson::new(&record.summary(), now));
        fields["started"] = record.started_at.rfc_3339().into();
        fields["race"] = json!(record.kind.race().map(|race| race.to_string()));
        fields
    };
    let mut damaged = match game {
        ExportedGame::Whole(record, playback) => {
            let mut fields = fields_of(&record);
            fields["start"] = json!(playback.game().board().tiles().collect::<Vec<_>>());
            return LongJson::new(fields).with_list("history", play::moves(playback));
        }
        ExportedGame::WithoutMoves(record) => fields_of(&record),
        ExportedGame::Unreadable => json!({ "id": id.to_string() }),
    };
    damaged["damaged"] = true.into();
    LongJson::new(damaged)
}

/// Returns a player's file as an object, without the admins' actions.
pub(super) fn file_json(file: &PlayerFile) -> Value {
    let former_names = file.former_names.iter().map(|former| json!(former.name));
    let renames = file.former_names.iter();
    let renames =
        renames.map(|former| json!({ "from": former.name, "at": former.until.rfc_3339() }));
    let bans = file.bans.iter();
    let bans = bans.map(|(target, terms)| ban_json(&ban_target(file, target), terms));
    json!({
        "name": file.profile.name,
        "name_locked": file.name_lock == NameLock::Locked,
        "private": file.profile.private,
        "former_names": Value::from_iter(former_names),
        "renames": Value::from_iter(renames),
        "keys": Value::from_iter(file.keys.iter().map(key)),
        "last_seen": file.last_seen.map(Timestamp::rfc_3339),
        "last_address": file.last_address.map(|last| last.address),
        "last_address_at": file.last_address.map(|last| last.at.rfc_3339()),
        "bans": Value::from_iter(bans),
    })
}

pub(super) fn ban_target(file: &PlayerFile, target: &BanTarget) -> String {
    target.describe(|_| file.profile.name.clone())
}

/// Returns a ban's JSON, in which `reason` is left out if there is none.
pub(super) fn ban_json(target: &str, ban: &Ban) -> Value {
    let unix_seconds = ban.expiry.0.map(|until| until.0 / SECOND);
    let mut object = json!({ "target": target, "until": unix_seconds });
    if let Some(reason) = ban.reason.text() {
        object["reason"] = reason.into();
    }
    object
}

pub(super) fn membership(key: &FiledKey) -> Option<&'static str> {
    Some(match key.membership.as_ref()?.membership {
        Membership::Admitted => "admitted",
        Membership::Revoked(_) => "revoked",
    })
}

fn key(key: &FiledKey) -> Value {
    let credential = &key.linked.credential;
    let stored = key.membership.as_ref();
    json!({
        "fingerprint": credential.label(),
        "kind": credential.kind(),
        "added": key.linked.added_at.rfc_3339(),
        "membership": membership(key),
        "membership_since": stored.map(|stored| stored.since.rfc_3339()),
        "invitation": stored.and_then(|stored| stored.invitation).map(|id| id.to_string()),
    })
}

/// Returns an admin's action as JSON, without the admin, whose name a player is not told.
pub(super) fn action_json(entry: &LogEntry) -> Value {
    json!({
        "at": entry.at.rfc_3339(),
        "action": entry.action.command,
        "target": entry.action.target,
        "detail": entry.action.detail,
        "reason": entry.action.reason,
    })
}

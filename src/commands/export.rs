//! `export`.

use serde_json::{Value, json};

use super::command::CommandError;
use super::game_json::GameJson;
use super::long_json::LongJson;
use super::{news, player_json, races, replay};
use crate::client::{ClientIo, Output, Stream};
use crate::game::value_of;
use crate::model::id::GameId;
use crate::model::puzzle::PuzzlePosition;
use crate::model::rating::{PER_POINT, Rating, points};
use crate::model::record::GameRecord;
use crate::model::time::Timestamp;
use crate::service::PlayerSession;
use crate::service::export::{self, Export, ExportedGame};

/// Holds one game in memory at a time, and none of them as text.
pub(crate) async fn print(
    session: &PlayerSession,
    io: &ClientIo<impl Output>,
) -> Result<(), CommandError> {
    let services = session.services();
    let now = services.now();
    let export = export::start(session).await?;
    let head = LongJson::new(head(&export, now));
    let races = export.races.into_iter().map(|race| races::object(&race));
    let head = head.with_list("races", races);
    head.print_between("", r#","games":["#, services, io)
        .await?;
    let mut separator = "";
    for id in export.games {
        if let Some(game) = export::game(session, id).await? {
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
    let news = export.news.iter().map(|item| news::object(item, now.day()));
    json!({
        "exported": now.rfc_3339(),
        "player": player_json::file(&export.file),
        "settings": export.preferences,
        "admin_actions": Value::from_iter(export.file.actions.iter().map(player_json::action)),
        "rating": export.rating.map(rating),
        "fastest": Value::from_iter(fastest),
        "best_places": Value::from_iter(best_places),
        "following": export.following,
        "blocked": export.blocked,
        "news": Value::from_iter(news),
        "puzzles": {
            "answered": export.puzzle_progress.answered,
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

/// A seed is never given out, since it tells a game's tiles to come.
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
            return LongJson::new(fields).with_list("history", replay::moves(playback));
        }
        ExportedGame::WithoutMoves(record) => fields_of(&record),
        ExportedGame::Unreadable => json!({ "id": id.to_string() }),
    };
    damaged["damaged"] = true.into();
    LongJson::new(damaged)
}

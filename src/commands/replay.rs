//! `replay ID --json`.

use serde::Serialize;
use serde_json::json;

use super::command::CommandError;
use super::long_json::LongJson;
use crate::client::{ClientIo, Output};
use crate::game::playback::Playback;
use crate::game::{Direction, Tile};
use crate::service::{Recording, Viewer, history};

#[derive(Serialize)]
struct MoveJson {
    dir: Direction,
    ms: u64,
    tile: Tile,
}

/// Writes the moves as it replays them, so that a million of them are never in memory as text.
pub(crate) async fn print(
    id: &str,
    viewer: Viewer<'_>,
    io: &ClientIo<impl Output>,
) -> Result<(), CommandError> {
    let id = history::game_id(id)?;
    let recording = history::recording(viewer, id).await?;
    json(viewer, recording).print(viewer.services(), io).await
}

pub(crate) fn json(viewer: Viewer, Recording { record, playback }: Recording) -> LongJson {
    let head = json!({
        "id": record.id.to_string(),
        "name": viewer.name_of(record.player),
        "kind": record.kind.name(),
        "mode": record.game.mode(),
        "score": record.game.score(),
        "start": playback.game().board().tiles().collect::<Vec<_>>(),
    });
    LongJson::new(head).with_list("moves", moves(playback))
}

/// The moves after the playback's cursor.
pub(super) fn moves(mut playback: Playback) -> impl Iterator<Item = impl Serialize> + Send {
    std::iter::from_fn(move || {
        let turn = playback.advance()?;
        Some(MoveJson {
            dir: turn.dir,
            ms: playback.ms(),
            tile: turn.tile,
        })
    })
}

//! `replay ID --json`.

use serde::Serialize;
use serde_json::json;

use super::command::CommandError;
use crate::client::{ClientIo, MAX_WRITE, Output, Stream};
use crate::game::{Direction, Tile};
use crate::service::history::{self, Recording};
use crate::service::{RequestError, Viewer};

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
    let id = id.parse().map_err(|_| RequestError::UnknownGame)?;
    let Recording {
        record,
        mut playback,
    } = history::recording(viewer, id).await?;
    let head = json!({
        "id": record.id.to_string(),
        "name": viewer.name_of(record.player),
        "kind": record.kind.name(),
        "mode": record.game.mode(),
        "score": record.game.score(),
        "start": playback.game().board().tiles().collect::<Vec<_>>(),
    });
    // The object is opened again, for its last field.
    let mut text = head.to_string();
    text.pop();
    text += r#","moves":["#;
    let mut separator = "";
    while let Some(turn) = playback.advance() {
        let made = MoveJson {
            dir: turn.dir,
            ms: playback.ms(),
            tile: turn.tile,
        };
        text += separator;
        text += &serde_json::to_string(&made).unwrap_or_default();
        separator = ",";
        if text.len() >= MAX_WRITE {
            io.send(Stream::Output, std::mem::take(&mut text).into())
                .await?;
            tokio::task::yield_now().await;
        }
    }
    text += "]}\n";
    Ok(io.print(Stream::Output, &text).await?)
}

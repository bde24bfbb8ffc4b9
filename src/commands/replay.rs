//! `replay ID --json`.

use serde::Serialize;
use serde_json::json;

use super::command::CommandError;
use crate::client::{ClientIo, MAX_WRITE, Output, Stream};
use crate::game::playback::Playback;
use crate::game::{Direction, Tile};
use crate::service::{Recording, RequestError, Viewer, history};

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
    let Recording { record, playback } = history::recording(viewer, id).await?;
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
    let mut writer = MoveWriter { playback, text };
    loop {
        let filling = move || {
            writer.fill();
            writer
        };
        writer = viewer.services().background().run(filling).await;
        let text = std::mem::take(&mut writer.text);
        if text.len() < MAX_WRITE {
            let last_part = text + "]}\n";
            return Ok(io.print(Stream::Output, &last_part).await?);
        }
        io.send(Stream::Output, text.into()).await?;
    }
}

struct MoveWriter {
    playback: Playback,
    text: String,
}

impl MoveWriter {
    /// Adds moves until the text is enough for one write, or the game ends.
    fn fill(&mut self) {
        while self.text.len() < MAX_WRITE
            && let Some(turn) = self.playback.advance()
        {
            if self.playback.game().moves() > 1 {
                self.text.push(',');
            }
            let made = MoveJson {
                dir: turn.dir,
                ms: self.playback.ms(),
                tile: turn.tile,
            };
            self.text += &serde_json::to_string(&made).unwrap_or_default();
        }
    }
}

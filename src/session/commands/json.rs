//! The JSON that programs rely on. Fields may be added, and never renamed or removed.

use std::fmt::Write;

use serde::Serialize;

use crate::game::{Game, Mode};
use crate::hub::{PlayerSession, RequestError};
use crate::model::id::GameId;
use crate::model::record::{GameRecord, GameSlot};
use crate::session::link::{ClientIo, PIECE};
use crate::session::{Failure, Output, Stream};

#[derive(Serialize)]
pub(in crate::session) struct GameJson {
    id: String,
    kind: &'static str,
    mode: Mode,
    /// Null while the game is hidden from whoever asks.
    board: Option<Vec<Vec<u64>>>,
    score: u64,
    max_tile: u64,
    moves: u32,
    won: bool,
    over: bool,
}

impl GameJson {
    pub fn new(id: GameId, slot: GameSlot, game: &Game, over: bool) -> GameJson {
        GameJson {
            id: id.to_string(),
            kind: slot.kind.name(),
            mode: slot.mode,
            board: Some(game.board().rows()),
            score: game.score(),
            max_tile: game.board().max_tile(),
            moves: game.moves(),
            won: game.is_won(),
            over,
        }
    }

    pub(super) fn seen_by(visit: &PlayerSession, record: &GameRecord) -> GameJson {
        let game = GameJson::new(record.id, record.slot(), &record.game, record.is_over(visit.hub.now()));
        GameJson { board: game.board.filter(|_| visit.check_visible(record).is_ok()), ..game }
    }
}

/// Writes a game's moves as they are replayed, so that a million of them take no more memory than ten.
pub(super) async fn replay(
    id: Option<GameId>,
    visit: &PlayerSession,
    link: &ClientIo<impl Output>,
) -> Result<(), Failure> {
    let (record, mut playback) = visit.recording(id.ok_or(RequestError::UnknownGame)?).await?;
    let head = serde_json::json!({
        "id": record.id.to_string(),
        "name": visit.hub.name_of(record.player),
        "kind": record.kind.name(),
        "mode": record.game.mode(),
        "score": record.game.score(),
        "start": playback.game().board().tiles().collect::<Vec<_>>(),
    });
    let mut text = head.to_string();
    text.pop();
    text += r#","moves":["#;
    while let Some(turn) = playback.advance() {
        let (comma, tile) = (
            if playback.game().moves() > 1 { "," } else { "" },
            serde_json::to_string(&turn.tile).unwrap_or_default(),
        );
        let _ =
            write!(text, r#"{comma}{{"dir":"{}","ms":{},"tile":{tile}}}"#, turn.dir.name(), playback.ms());
        if text.len() >= PIECE {
            link.send(Stream::Output, std::mem::take(&mut text).into()).await?;
            tokio::task::yield_now().await;
        }
    }
    Ok(link.say(Stream::Output, &(text + "]}\n")).await?)
}

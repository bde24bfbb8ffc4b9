//! The JSON that programs rely on. Fields may be added, and never renamed or removed.

use std::fmt::Write;

use serde::Serialize;

use crate::game::{Game, Mode};
use crate::hub::{Refusal, Visit};
use crate::model::id::GameId;
use crate::model::run::{Run, Slot};
use crate::session::link::{Link, PIECE};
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
    pub fn new(id: GameId, slot: Slot, game: &Game, over: bool) -> GameJson {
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

    pub(super) fn seen_by(visit: &Visit, run: &Run) -> GameJson {
        let game = GameJson::new(run.id, run.slot(), &run.game, run.is_over(visit.hub.now()));
        GameJson { board: game.board.filter(|_| visit.check_visible(run).is_ok()), ..game }
    }
}

/// Writes a game's moves as they are replayed, so that a million of them take no more memory than ten.
pub(super) async fn replay(
    id: Option<GameId>,
    visit: &Visit,
    link: &Link<impl Output>,
) -> Result<(), Failure> {
    let (run, mut feed) = visit.recording(id.ok_or(Refusal::UnknownGame)?).await?;
    let head = serde_json::json!({
        "id": run.id.to_string(),
        "name": visit.hub.name_of(run.player),
        "kind": run.kind.name(),
        "mode": run.game.mode(),
        "score": run.game.score(),
        "start": feed.game().board().tiles().collect::<Vec<_>>(),
    });
    let mut text = head.to_string();
    text.pop();
    text += r#","moves":["#;
    while let Some(turn) = feed.advance() {
        let (comma, tile) = (
            if feed.game().moves() > 1 { "," } else { "" },
            serde_json::to_string(&turn.tile).unwrap_or_default(),
        );
        let _ = write!(text, r#"{comma}{{"dir":"{}","ms":{},"tile":{tile}}}"#, turn.dir.name(), feed.ms());
        if text.len() >= PIECE {
            link.send(Stream::Output, std::mem::take(&mut text).into()).await?;
            tokio::task::yield_now().await;
        }
    }
    Ok(link.say(Stream::Output, &(text + "]}\n")).await?)
}

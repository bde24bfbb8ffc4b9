//! A game, as `me`, `games` and `bot` give it.

use serde::Serialize;

use crate::game::Mode;
use crate::model::record::{GameRecord, GameSummary};
use crate::model::time::Timestamp;
use crate::service::Viewer;

#[derive(Serialize)]
pub(super) struct GameJson {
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
    pub fn new(summary: &GameSummary, now: Timestamp) -> GameJson {
        let game = &summary.game;
        GameJson {
            id: summary.id.to_string(),
            kind: summary.slot.kind.name(),
            mode: summary.slot.mode,
            board: Some(game.board().rows()),
            score: game.score(),
            max_tile: game.board().max_tile(),
            moves: game.moves(),
            won: game.is_won(),
            over: summary.is_over(now),
        }
    }

    pub fn seen_by(viewer: Viewer, record: &GameRecord) -> GameJson {
        let mut json = GameJson::new(&record.summary(), viewer.services().now());
        if viewer.check_game(record).is_err() {
            json.board = None;
        }
        json
    }
}

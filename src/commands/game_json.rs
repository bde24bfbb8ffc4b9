//! A game, as `me`, `games` and `bot` give it.

use serde::Serialize;

use crate::game::Mode;
use crate::model::record::{GameRecord, GameSummary, RankStatus};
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
    /// Whether an admin has taken it off the leaderboards. It is left out if not.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    removed: bool,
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
            removed: summary.rank_status == RankStatus::Removed,
        }
    }

    pub fn seen_by(viewer: Viewer, record: &GameRecord) -> GameJson {
        let json = GameJson::new(&record.summary(), viewer.services().now());
        json.with_board_if(viewer.check_game(record).is_ok())
    }

    pub fn with_board_if(mut self, is_visible: bool) -> GameJson {
        self.board = self.board.filter(|_| is_visible);
        self
    }
}

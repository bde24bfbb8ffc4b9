//! A position, as the pages' scripts get it. It says where each tile slid, so they need no rules.

use serde::Serialize;

use crate::game::playback::Playback;
use crate::game::{Direction, value_of};

/// `web/assets/board.js` calls it a `Position`. Cells count from 0, in reading order.
#[derive(Serialize)]
pub(super) struct PositionJson {
    moves: u32,
    score: u64,
    /// The play time.
    ms: u64,
    /// 0 is an empty cell.
    tiles: Vec<u64>,
    /// The move that led here, if it is known.
    dir: Option<Direction>,
    /// For each tile of the position before, the cell that it left and the one that it reached.
    /// It is empty if that position is unknown.
    slides: Vec<[usize; 2]>,
}

impl PositionJson {
    pub fn at_cursor(playback: &Playback) -> PositionJson {
        let game = playback.game();
        let exponents = game.board().exponents().iter();
        PositionJson {
            moves: game.moves(),
            score: game.score(),
            ms: playback.ms(),
            tiles: exponents.copied().map(value_of).collect(),
            dir: None,
            slides: Vec::new(),
        }
    }

    /// The position after each further move.
    pub fn after_cursor(playback: &mut Playback) -> impl Iterator<Item = PositionJson> {
        std::iter::from_fn(|| {
            let turn = playback.advance()?;
            let mut position = PositionJson::at_cursor(playback);
            position.dir = Some(turn.dir);
            let add_slide = |from, to| position.slides.push([from, to]);
            turn.before
                .trace(playback.game().mode(), turn.dir, add_slide);
            Some(position)
        })
    }
}

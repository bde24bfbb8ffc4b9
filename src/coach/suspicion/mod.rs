//! Looking for what is beyond a person in a game: its pace, its rhythm, and its choices.
//!
//! The thresholds are set so that a person is hardly ever named. A script that takes care to look
//! human passes.

mod agreement;
#[cfg(test)]
mod simulation;
mod timing;

use self::agreement::AgreementCheck;
use super::engine::Coach;
use crate::game::playback::Playback;
use crate::model::suspicion::Suspicion;

/// Of a longer game, only this many last moves are looked at.
const MAX_MOVES: u32 = 50_000;

pub(crate) struct Inspection {
    playback: Playback,
    skipped: u32,
    agreement: AgreementCheck,
}

impl Inspection {
    /// `length` is the number of moves in the game.
    pub fn new(playback: Playback, length: u32) -> Inspection {
        let skipped = length.saturating_sub(MAX_MOVES);
        Inspection {
            playback,
            skipped,
            agreement: AgreementCheck::of_moves(skipped..length),
        }
    }

    /// Searches one more position, and gives all that it has found after the last.
    pub fn step(&mut self, coach: &mut Coach) -> Option<Vec<Suspicion>> {
        if self.agreement.check_next(coach, &mut self.playback) {
            return None;
        }
        let moves = self.playback.moves().iter();
        let moves: Vec<_> = moves.skip(self.skipped as usize).collect();
        let found = [
            timing::pace(&moves),
            timing::rhythm(&moves),
            self.agreement.suspicion(),
        ];
        Some(found.into_iter().flatten().collect())
    }
}

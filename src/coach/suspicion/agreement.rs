//! How often a game's choices are the coach's.

use std::ops::Range;

use crate::coach::engine::Coach;
use crate::coach::grading;
use crate::game::playback::Playback;
use crate::model::advice::Grade;
use crate::model::suspicion::Suspicion;

/// This many positions are checked, spread evenly over the game.
const SAMPLE: u32 = 100;
/// With fewer choices than this, agreement can be luck.
const MIN_CHOICES: usize = 60;
const MIN_PERCENT: usize = 93;
/// After more than this many, the rest of the sample cannot make up for them.
const MAX_DISAGREEMENTS: usize = SAMPLE as usize * (100 - MIN_PERCENT) / 100;

pub(super) struct AgreementCheck {
    /// The numbers of the moves that are still to be checked, from 0.
    sample: Vec<u32>,
    agreed: usize,
    disagreed: usize,
}

impl AgreementCheck {
    pub fn of_moves(moves: Range<u32>) -> AgreementCheck {
        let length = moves.len() as u32;
        let size = if moves.len() < MIN_CHOICES {
            0
        } else {
            length.min(SAMPLE)
        };
        let sample = (0..size).map(|index| moves.start + index * length / size);
        AgreementCheck {
            sample: sample.collect(),
            agreed: 0,
            disagreed: 0,
        }
    }

    /// False if there was nothing left to check.
    pub fn check_next(&mut self, coach: &mut Coach, playback: &mut Playback) -> bool {
        let next = self.sample.pop();
        let Some(number) = next.filter(|_| self.disagreed <= MAX_DISAGREEMENTS) else {
            return false;
        };
        playback.seek(number);
        match is_coachs_move(coach, playback) {
            Some(true) => self.agreed += 1,
            Some(false) => self.disagreed += 1,
            None => {}
        }
        true
    }

    pub fn suspicion(&self) -> Option<Suspicion> {
        let agreed = self.agreed;
        let of = agreed + self.disagreed;
        let is_suspect = of >= MIN_CHOICES && 100 * agreed >= MIN_PERCENT * of;
        is_suspect.then_some(Suspicion::Agreement { agreed, of })
    }
}

/// `None` if the next move was no choice, since every legal move was as good as the best.
fn is_coachs_move(coach: &mut Coach, playback: &Playback) -> Option<bool> {
    let game = playback.game();
    let played = playback.peek()?.dir;
    let estimates = coach.estimate(game.mode(), game.board());
    let best = estimates.first()?;
    let is_best = |estimate| grading::grade(game.mode(), estimate, best).grade == Grade::Best;
    let made = estimates.iter().find(|estimate| estimate.dir == played)?;
    (!estimates.iter().all(is_best)).then(|| is_best(made))
}

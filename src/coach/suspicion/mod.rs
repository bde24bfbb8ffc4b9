//! Looking for what is beyond a person in a game: its pace, its rhythm, and its choices.
//!
//! The thresholds are set so that a person is hardly ever named. A script that takes care to look
//! human passes.

#[cfg(test)]
mod simulation;

use std::ops::Range;

use super::{Coach, grading};
use crate::game::play::Move;
use crate::game::playback::Playback;
use crate::model::coaching::Suspicion;
use crate::model::play::MAX_PAUSE;

/// Of a longer game, only this many last moves are looked at.
const MAX_MOVES: u32 = 50_000;

pub(crate) struct Inspection {
    playback: Playback,
    skipped: u32,
    agreement: AgreementCheck,
}

impl Inspection {
    /// Starts on a game of `length` moves.
    pub fn new(playback: Playback, length: u32) -> Inspection {
        let skipped = length.saturating_sub(MAX_MOVES);
        Inspection {
            playback,
            skipped,
            agreement: AgreementCheck::of_moves(skipped..length),
        }
    }

    /// Searches one more position, and returns all that it has found after the last.
    pub fn step(&mut self, coach: &mut Coach) -> Option<Vec<Suspicion>> {
        if self.agreement.check_next(coach, &mut self.playback) {
            return None;
        }
        let moves = self.playback.moves().iter();
        let moves: Vec<_> = moves.skip(self.skipped as usize).collect();
        let found = [pace(&moves), rhythm(&moves), self.agreement.suspicion()];
        Some(found.into_iter().flatten().collect())
    }
}

/// Numbers of changes of direction in a row, each with the rate a second that no hand keeps up for
/// so long. The longest run is first.
const PACES: [(usize, u64); 3] = [(250, 18), (100, 25), (50, 60)];
/// Moves that are at most this far apart arrived together, as they do after a link has stalled.
const BURST_MS: u32 = 12;

/// With fewer changes of direction than this, a rhythm can be luck.
const MIN_CHANGES: usize = 100;
const MIN_PERCENT_ON_BEAT: usize = 80;
/// Multiples of a beat count only from this beat up. A key that moves nothing leaves a gap of
/// several beats, but OpenSSH sends anyone's keys on a beat of 20 ms.
const MIN_BEAT_WITH_MULTIPLES: u32 = 60;

/// Lists the indices of the moves that differ from the one before, the first move included. Pace
/// and rhythm go by these, since a key that is held repeats as fast and as evenly as any script.
fn changes(moves: &[Move]) -> impl Iterator<Item = usize> {
    (0..moves.len()).filter(|&index| index == 0 || moves[index].dir != moves[index - 1].dir)
}

/// Finds the fastest stretch, if it is too fast for a hand.
fn pace(moves: &[Move]) -> Option<Suspicion> {
    let changes: Vec<_> = changes(moves).collect();
    // A move that arrived in a burst may have been typed at any time in the pause before that.
    let mut typed_from = Vec::with_capacity(moves.len());
    let mut arrived_at = Vec::with_capacity(moves.len());
    let mut pause_began = 0;
    let mut clock = 0;
    for made in moves {
        if made.after_ms > BURST_MS {
            pause_began = clock;
        }
        clock += u64::from(made.after_ms);
        typed_from.push(pause_began);
        arrived_at.push(clock);
    }
    let too_fast = |(count, per_second): (usize, u64)| {
        let stretches = changes.windows(count).map(|stretch| {
            let (first, last) = (stretch[0], stretch[count - 1]);
            (arrived_at[last] - typed_from[first], last - first + 1)
        });
        let (ms, moves) = stretches.min()?;
        (ms * per_second <= 1000 * count as u64).then_some(Suspicion::Pace { moves, ms })
    };
    PACES.into_iter().find_map(too_fast)
}

fn rhythm(moves: &[Move]) -> Option<Suspicion> {
    let gaps = changes(moves).map(|index| moves[index].after_ms);
    // Longer pauses are all recorded as the same.
    let mut gaps: Vec<_> = gaps.filter(|&gap| i64::from(gap) < MAX_PAUSE).collect();
    gaps.sort_unstable();
    let of = gaps.len();
    let beat_ms = *gaps.get(of / 2)?;
    if of < MIN_CHANGES || beat_ms <= BURST_MS {
        return None;
    }
    let on_beat = gaps.iter().filter(|&&gap| is_on_beat(gap, beat_ms)).count();
    let is_suspect = 100 * on_beat >= MIN_PERCENT_ON_BEAT * of;
    is_suspect.then_some(Suspicion::Rhythm {
        on_beat,
        of,
        beat_ms,
    })
}

fn is_on_beat(gap_ms: u32, beat_ms: u32) -> bool {
    let tolerance = (beat_ms * 3 / 100).clamp(4, 10);
    let beats = if beat_ms >= MIN_BEAT_WITH_MULTIPLES {
        ((gap_ms + beat_ms / 2) / beat_ms).max(1)
    } else {
        1
    };
    gap_ms.abs_diff(beats * beat_ms) <= tolerance
}

/// This many positions are checked, spread evenly over the game.
const SAMPLE: u32 = 100;
/// With fewer choices than this, agreement can be luck.
const MIN_CHOICES: usize = 60;
const MIN_PERCENT: usize = 93;
/// After more disagreements than this, the rest of the sample cannot make up for them.
const MAX_DISAGREEMENTS: usize = SAMPLE as usize * (100 - MIN_PERCENT) / 100;

struct AgreementCheck {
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

    /// Checks one more position. Returns false if there was none left.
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

/// Whether the next move is the coach's. Returns `None` if it was no choice, since every legal move
/// was as good as the best.
fn is_coachs_move(coach: &mut Coach, playback: &Playback) -> Option<bool> {
    let game = playback.game();
    let played = playback.peek()?.dir;
    let estimates = coach.estimate(game.mode(), game.board());
    let best = estimates.first()?;
    let is_best = |estimate| grading::is_as_good(game.mode(), estimate, best);
    let made = estimates.iter().find(|estimate| estimate.dir == played)?;
    (!estimates.iter().all(is_best)).then(|| is_best(made))
}

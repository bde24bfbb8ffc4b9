//! A game's pace and rhythm.
//!
//! Both go by changes of direction, since a key that is held repeats as fast and as evenly as any
//! script.

use crate::game::moves::Move;
use crate::model::record::MAX_PAUSE;
use crate::model::suspicion::Suspicion;

/// So many changes of direction in a row, and the rate a second that no hand keeps up for them.
/// The longest is first.
const PACES: [(usize, u64); 3] = [(250, 18), (100, 25), (50, 60)];
/// Moves that are at most this far apart arrived together, as they do after a link has stalled.
const BURST_MS: u32 = 12;

/// With fewer changes of direction than this, a rhythm can be luck.
const MIN_CHANGES: usize = 100;
const MIN_PERCENT_ON_BEAT: usize = 80;
/// A key that moves nothing leaves a gap of several beats. A faster beat's multiples are not
/// counted, since OpenSSH sends anyone's keys on a beat of 20 ms.
const MIN_BEAT_WITH_MULTIPLES: u32 = 60;

/// The indices of the moves that differ from the one before. The first move is one of them.
fn changes(moves: &[Move]) -> impl Iterator<Item = usize> {
    (0..moves.len()).filter(|&index| index == 0 || moves[index].dir != moves[index - 1].dir)
}

/// The fastest stretch, if it is too fast.
pub(super) fn pace(moves: &[Move]) -> Option<Suspicion> {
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

pub(super) fn rhythm(moves: &[Move]) -> Option<Suspicion> {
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

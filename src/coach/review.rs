//! Grading a move by what it gives up, and going over a finished game one move at a time.

use super::search::Estimate;
use super::{Coach, reasons};
use crate::game::playback::Playback;
use crate::game::{Board, Mode};
use crate::model::coaching::{Advice, Grade, GradedMove, Review, ReviewedMove, TurningPoint};

/// The least share of the stake that each grade gives up in classic, worst first.
const GRADES: [(f32, Grade); 3] = [
    (0.01, Grade::Blunder),
    (0.0025, Grade::Mistake),
    (0.0006, Grade::Inaccuracy),
];
/// Moves that are mirror images of each other differ by less than this share, through rounding.
const TIE: f32 = 0.000_005;
/// In a game that is all but lost, the stake counts as this strength. Otherwise its last few points
/// would make blunders.
const MIN_STAKE: f32 = 0.25;
/// A move that gives up this share in classic scores 50 for accuracy.
const HALF_ACCURATE: f32 = 0.0003;

/// Grades a board's moves from their estimates, which are sorted best first.
pub(super) fn advice(mode: Mode, board: &Board, estimates: &[Estimate]) -> Advice {
    let graded = |estimate| explained(mode, board, estimate, &estimates[0]);
    Advice {
        moves: estimates.iter().map(graded).collect(),
    }
}

/// Grades a move as [`grade`] does, and adds a reason where there is one.
pub(super) fn explained(mode: Mode, board: &Board, made: &Estimate, best: &Estimate) -> GradedMove {
    let mut graded = grade(mode, made, best);
    if graded.grade > Grade::Good {
        graded.reason = reasons::against(mode, board, made.dir, best.dir);
    }
    graded
}

pub(super) fn grade(mode: Mode, made: &Estimate, best: &Estimate) -> GradedMove {
    let share_lost = (best.strength - made.strength) / best.strength.max(MIN_STAKE);
    let reached = GRADES
        .into_iter()
        .find(|&(least, _)| share_lost >= least * leniency(mode));
    let grade = match reached {
        Some((_, grade)) => grade,
        None if share_lost < TIE => Grade::Best,
        None => Grade::Good,
    };
    let points = |estimate: &Estimate| estimate.expected.map(|points| points.round() as u32);
    let expected = points(if grade == Grade::Best { best } else { made });
    GradedMove {
        dir: made.dir,
        value: 100.0 * (1.0 - 0.1f32.powf(made.strength)),
        expected,
        loss: points(best)
            .zip(expected)
            .map(|(best, made)| best.saturating_sub(made)),
        share_lost,
        grade,
        reason: None,
    }
}

/// Scores a move from 0 to 100. A game's accuracy is the mean of this, over the moves in which it
/// had a choice.
pub(super) fn accuracy(mode: Mode, graded: &GradedMove) -> f32 {
    100.0 / (1.0 + graded.share_lost / (HALF_ACCURATE * leniency(mode)))
}

/// Returns how many times more a move may give up than in classic, for the same grade. The modes
/// differ in how much one careless move costs, and these factors make random play score about the
/// same in each.
fn leniency(mode: Mode) -> f32 {
    match mode {
        Mode::Classic | Mode::Retro => 1.0,
        Mode::Three | Mode::Five | Mode::Six => 4.0,
        Mode::Step => 16.0,
    }
}

/// Of a longer game, only this many last moves are reviewed. A 32768 tile takes 15,000.
const MAX_MOVES: u32 = 50_000;
/// A position of this strength stands well.
const HEALTHY: f32 = 0.85;
/// A mistake is not what lost the game if one new tile cost this many times as much.
const LUCK_RATIO: f32 = 30.0;

/// The strength of a position with the best move, and with the one that was played.
#[derive(Clone, Copy)]
struct Strengths {
    best: f32,
    played: f32,
}

pub(crate) struct Reviewer {
    playback: Playback,
    skipped: u32,
    moves: Vec<ReviewedMove>,
    strengths: Vec<Strengths>,
    /// The accuracy of each move that was not the only legal one.
    accuracies: Vec<f32>,
}

impl Reviewer {
    /// Starts on a game of `length` moves.
    pub fn new(mut playback: Playback, length: u32) -> Reviewer {
        let skipped = length - Reviewer::span(length);
        playback.seek(skipped);
        Reviewer {
            playback,
            skipped,
            moves: Vec::new(),
            strengths: Vec::new(),
            accuracies: Vec::new(),
        }
    }

    /// Returns how many moves a review of a game this long covers.
    pub fn span(length: u32) -> u32 {
        length.min(MAX_MOVES)
    }

    /// Reviews one more move, and returns the review after the last.
    pub fn step(&mut self, coach: &mut Coach) -> Option<Review> {
        match self.review_next(coach) {
            Some(()) => None,
            None => Some(self.finish()),
        }
    }

    fn review_next(&mut self, coach: &mut Coach) -> Option<()> {
        let mode = self.playback.game().mode();
        let turn = self.playback.advance()?;
        let estimates = coach.estimate(mode, &turn.before);
        let best = estimates.first()?;
        let made = estimates.iter().find(|estimate| estimate.dir == turn.dir)?;
        let played = explained(mode, &turn.before, made, best);
        self.moves.push(ReviewedMove {
            played,
            best: if played.grade == Grade::Best {
                played.dir
            } else {
                best.dir
            },
        });
        self.strengths.push(Strengths {
            best: best.strength,
            played: made.strength,
        });
        if estimates.len() > 1 {
            self.accuracies.push(accuracy(mode, &played));
        }
        Some(())
    }

    fn finish(&mut self) -> Review {
        self.moves.shrink_to_fit();
        let game = self.playback.game();
        let is_lost = game.board().is_blocked(game.mode());
        let total: f64 = self.accuracies.iter().copied().map(f64::from).sum();
        Review {
            skipped: self.skipped,
            accuracy: match self.accuracies.len() {
                0 => 100.0,
                choices => (total / choices as f64) as f32,
            },
            turning_point: self.turning_point().filter(|_| is_lost),
            moves: std::mem::take(&mut self.moves),
        }
    }

    /// Finds the turning point. Only the last decline counts, since the game recovered from every
    /// earlier one.
    fn turning_point(&self) -> Option<TurningPoint> {
        let strengths = &self.strengths;
        let last_healthy = strengths.iter().rposition(|at| at.best >= HEALTHY);
        let decline = last_healthy.unwrap_or(0)..strengths.len();
        let lost_by_move = |index: usize| strengths[index].best - strengths[index].played;
        let lost_by_tile = |index: usize| {
            let next = strengths.get(index + 1).map_or(0.0, |next| next.best);
            strengths[index].played - next
        };
        let is_mistake = |&index: &usize| self.moves[index].played.grade >= Grade::Mistake;
        let unluckiest = greatest(decline.clone(), lost_by_tile)?;
        let matters = |index: &usize| {
            *index == unluckiest || LUCK_RATIO * lost_by_move(*index) >= lost_by_tile(unluckiest)
        };
        let mistake = greatest(decline.filter(is_mistake).filter(matters), lost_by_move);
        Some(mistake.map_or(TurningPoint::BadLuck(unluckiest), TurningPoint::Mistake))
    }
}

fn greatest(indices: impl Iterator<Item = usize>, by: impl Fn(usize) -> f32) -> Option<usize> {
    indices.max_by(|&a, &b| by(a).total_cmp(&by(b)))
}

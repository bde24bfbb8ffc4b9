//! Finding positions in which one move is clearly best.

use super::search::{Budget, Estimate};
use super::{Coach, review};
use crate::game::playback::Playback;
use crate::game::{Board, Game, Mode, Seed};
use crate::model::coaching::{Grade, OwnMove, Puzzle, PuzzlePosition};
use crate::model::id::GameId;

/// The confirming search has this many times the usual budget, which takes it a move further.
const DEEPER: u32 = 12;
/// Of a longer game, only this many last moves are looked through.
const MAX_MOVES: u32 = 10_000;
const MAX_PER_GAME: usize = 3;
/// Two puzzles from one game are at least this many moves apart, or they would look too much alike.
const MIN_MOVES_APART: u32 = 20;
/// The coach's puzzles come from these moves of its games, whose largest tiles are 256 to 4096.
const COACH_MOVES: std::ops::Range<u32> = 150..2400;

/// Returns the puzzle in a position, if the usual search and a deeper one agree that it has one.
pub(crate) fn confirm(coach: &mut Coach, position: PuzzlePosition) -> Option<Puzzle> {
    let PuzzlePosition { mode, board, .. } = position;
    let usual = coach.estimate(mode, &board);
    let answer = clearly_best(mode, &usual)?;
    let Budget(budget) = Coach::usual_budget(mode, &board);
    let deeper = coach.estimate_with(mode, &board, Budget(DEEPER * budget));
    if clearly_best(mode, &deeper)?.dir != answer.dir {
        return None;
    }
    // The usual search's figures are shown, so that they are those of a hint and of the review.
    let advice = review::advice(mode, &board, &usual);
    Some(Puzzle { position, advice })
}

/// Returns the best move, if there are others and each of them is a mistake that has a cost in
/// points.
fn clearly_best(mode: Mode, estimates: &[Estimate]) -> Option<&Estimate> {
    let [best, second, ..] = estimates else {
        return None;
    };
    let second = review::grade(mode, second, best);
    (second.grade >= Grade::Mistake && second.loss.is_some()).then_some(best)
}

/// Runs a short search, which rules out nearly all positions.
fn glance(coach: &mut Coach, mode: Mode, board: &Board) -> Vec<Estimate> {
    coach.estimate_with(mode, board, Budget(200))
}

/// A search through a player's game, one move at a time, for its costliest missed puzzles.
pub(crate) struct BlunderFinder {
    game: GameId,
    playback: Playback,
    found: Vec<MissedPuzzle>,
}

struct MissedPuzzle {
    position: PuzzlePosition,
    number: u32,
    share_lost: f32,
}

impl BlunderFinder {
    /// Starts on a game of `length` moves.
    pub fn new(game: GameId, mut playback: Playback, length: u32) -> BlunderFinder {
        playback.seek(length.saturating_sub(MAX_MOVES));
        BlunderFinder {
            game,
            playback,
            found: Vec::new(),
        }
    }

    /// Looks at one more move. After the last, it returns what it has found, costliest first.
    pub fn step(&mut self, coach: &mut Coach) -> Option<Vec<PuzzlePosition>> {
        let Some(turn) = self.playback.advance() else {
            return Some(self.costliest());
        };
        let game = self.playback.game();
        let number = game.moves();
        let position = PuzzlePosition {
            mode: game.mode(),
            board: turn.before,
            origin: Some(OwnMove {
                game: self.game,
                number,
                played: turn.dir,
            }),
            was_missed: false,
        };
        let estimates = glance(coach, position.mode, &position.board);
        if clearly_best(position.mode, &estimates).is_some_and(|best| best.dir != turn.dir)
            && let Some(puzzle) = confirm(coach, position)
            && let Some(played) = puzzle.advice.on(turn.dir)
            && played.grade >= Grade::Mistake
        {
            self.found.push(MissedPuzzle {
                position,
                number,
                share_lost: played.share_lost,
            });
        }
        None
    }

    fn costliest(&mut self) -> Vec<PuzzlePosition> {
        self.found
            .sort_by(|a, b| b.share_lost.total_cmp(&a.share_lost));
        let mut chosen: Vec<&MissedPuzzle> = Vec::new();
        for missed in &self.found {
            let is_near =
                |other: &&MissedPuzzle| other.number.abs_diff(missed.number) < MIN_MOVES_APART;
            if chosen.len() < MAX_PER_GAME && !chosen.iter().any(is_near) {
                chosen.push(missed);
            }
        }
        chosen.iter().map(|missed| missed.position).collect()
    }
}

/// A search that plays the coach's own games, one move at a time, until it meets a puzzle.
pub(crate) struct CoachPuzzleFinder {
    number: u32,
    games: u32,
    game: Game,
}

impl CoachPuzzleFinder {
    /// Starts the search for a puzzle. The same number always gives the same one.
    pub fn new(number: u32) -> CoachPuzzleFinder {
        CoachPuzzleFinder {
            number,
            games: 1,
            game: coach_game(number, 0),
        }
    }

    /// Makes one more move, and returns the puzzle once there is one.
    pub fn step(&mut self, coach: &mut Coach) -> Option<Puzzle> {
        if self.game.is_over() || self.game.moves() >= COACH_MOVES.end {
            self.game = coach_game(self.number, self.games);
            self.games += 1;
        }
        let mode = self.game.mode();
        let board = *self.game.board();
        let estimates = coach.estimate_with(mode, &board, Budget::NO_SEARCH);
        self.game.play(estimates.first()?.dir);
        // With only two legal moves, the answer could be guessed.
        if self.game.moves() < self.first_move() || estimates.len() < 3 {
            return None;
        }
        clearly_best(mode, &estimates)?;
        let position = PuzzlePosition {
            mode,
            board,
            origin: None,
            was_missed: false,
        };
        let is_explained = |puzzle: &Puzzle| {
            let mut worse = puzzle.advice.moves.iter().skip(1);
            worse.all(|graded| graded.reason.is_some())
        };
        confirm(coach, position).filter(is_explained)
    }

    /// Returns the move from which to look, so that successive puzzles come from different parts of
    /// a game.
    fn first_move(&self) -> u32 {
        COACH_MOVES.start + 200 * (self.number % 8)
    }
}

fn coach_game(puzzle: u32, attempt: u32) -> Game {
    let mut seed = [0; 32];
    seed[24..28].copy_from_slice(&attempt.to_le_bytes());
    seed[28..].copy_from_slice(&(!puzzle).to_le_bytes());
    Game::new(Mode::Classic, Seed::from(seed))
}

//! Finding positions in which one move is clearly best, and saying how hard they are.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;

use super::learned::{Chances, PackedBoard, PackedRules, Person};
use super::{Budget, Coach, grading};
use crate::game::{Board, Direction, Game, Mode, Seed};
use crate::model::coaching::{Advice, Grade, OwnMove, PlayedGame, Puzzle, PuzzlePosition, Skill};
use crate::model::id::GameId;

/// The confirming search has this many times the usual budget, which takes it a move further.
const DEEPER: u32 = 8;
/// Of a longer game, only this many last moves are looked through.
pub(crate) const MAX_MOVES: u32 = 10_000;
const MAX_PER_GAME: usize = 3;
/// Two puzzles from one game are at least this many moves apart, or they would look too much alike.
const MIN_MOVES_APART: u32 = 20;
/// The difficulty of a puzzle that has two moves, and that every shortcut solves.
const EASIEST: i64 = 900;
/// Only a player under this rating gets puzzles of two legal moves, whose answer can be guessed.
const BEGINNER: i64 = 1200;
/// A made puzzle's difficulty is at most this far from the player's rating. The limit grows by as
/// much for each puzzle that is passed over, so that the search ends soon for any rating.
const NEAR: i64 = 60;

/// Returns the puzzle in a position, if the usual search and a deeper one agree that it has one.
pub(crate) fn confirm(coach: &mut Coach, position: PuzzlePosition) -> Option<Puzzle> {
    let PuzzlePosition { mode, board, .. } = position;
    // The usual search's grades are shown, so that they are those of a hint.
    let advice = coach.advise(mode, &board, None);
    let answer = clearly_best(&advice)?;
    let Budget(budget) = Coach::usual_budget(mode, &board);
    let deeper = grades(coach, mode, &board, Budget(DEEPER * budget));
    (clearly_best(&deeper)? == answer).then(|| Puzzle {
        position,
        difficulty: difficulty(coach, mode, &board, &advice),
        advice,
    })
}

fn grades(coach: &mut Coach, mode: Mode, board: &Board, budget: Budget) -> Advice {
    let skill = grading::enough_for(mode, board, Skill::USUAL);
    grading::grade(
        mode,
        board,
        &coach.estimate_with(mode, board, budget),
        skill,
    )
}

/// Returns the best move, if there are others, each of them is a mistake, and a network vouches for
/// that.
fn clearly_best(advice: &Advice) -> Option<Direction> {
    let [best, second, ..] = &advice.moves[..] else {
        return None;
    };
    (second.grade >= Grade::Mistake && second.chance.is_some()).then_some(best.dir)
}

/// Rates a puzzle by how many moves there are to choose from, and by how many of the shortcuts that
/// a player might take lead to a wrong one.
fn difficulty(coach: &mut Coach, mode: Mode, board: &Board, advice: &Advice) -> i64 {
    let answer = advice.moves[0].dir;
    let wrong = &advice.moves[1..];
    let misleads = |appeal: &dyn Fn(Direction) -> f32| {
        (wrong.iter()).any(|graded| appeal(graded.dir) > appeal(answer))
    };
    let points = |dir| board.shift(mode, dir).map_or(0.0, |(_, it)| it as f32);
    let keeps_corner = |dir| f32::from(super::reasons::leaving_corner(mode, board, dir).is_none());
    let chances = Chances::of(mode, board);
    let looks = |dir| chances.map_or(0.0, |it| it.after(board, dir, Skill::USUAL));
    let at_once = coach.estimate_with(mode, board, Budget::NO_SEARCH);
    let safe = wrong.iter().filter(|it| keeps_corner(it.dir) > 0.0).count();
    let surcharges = [
        (100, wrong.len() > 1),
        (200, safe > 0),
        (150, safe > 1),
        (250, misleads(&points)),
        (300, misleads(&keeps_corner)),
        (300, misleads(&looks)),
        (300, at_once.first().is_some_and(|best| best.dir != answer)),
        (150, wrong[0].grade < Grade::Blunder),
    ];
    let due = surcharges.into_iter().filter(|&(_, applies)| applies);
    EASIEST + due.map(|(points, _)| points).sum::<i64>()
}

/// Runs a short search, which rules out nearly all positions.
fn likely_answer(coach: &mut Coach, mode: Mode, board: &Board) -> Option<Direction> {
    clearly_best(&grades(coach, mode, board, Budget::GLANCE))
}

/// A search through a player's game, one move at a time, for its costliest missed puzzles.
pub(crate) struct BlunderFinder {
    id: GameId,
    game: PlayedGame,
    /// The positions found so far, each with what the player's move gave up.
    found: Vec<(f32, OwnMove, PuzzlePosition)>,
}

impl BlunderFinder {
    pub fn new(id: GameId, game: PlayedGame) -> BlunderFinder {
        let found = Vec::new();
        BlunderFinder { id, game, found }
    }

    /// Looks at one more move. After the last, it returns what it has found, costliest first.
    pub fn step(&mut self, coach: &mut Coach) -> Option<Vec<PuzzlePosition>> {
        let Some(made) = self.game.moves.pop() else {
            return Some(self.costliest());
        };
        let own = OwnMove {
            game: self.id,
            number: self.game.number_of(self.game.moves.len()),
            played: made.dir,
        };
        let position = PuzzlePosition {
            mode: self.game.mode,
            board: made.board,
            origin: Some(own),
            was_missed: false,
        };
        if likely_answer(coach, position.mode, &made.board).is_some_and(|best| best != made.dir)
            && let Some(puzzle) = confirm(coach, position)
            && let Some(played) = puzzle.advice.on(made.dir)
            && played.grade >= Grade::Mistake
            && played.reason.is_some()
        {
            self.found.push((played.share_lost, own, position));
        }
        None
    }

    fn costliest(&mut self) -> Vec<PuzzlePosition> {
        self.found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut chosen = Vec::new();
        while chosen.len() < MAX_PER_GAME
            && let Some(&(_, taken, position)) = self.found.first()
        {
            chosen.push(position);
            (self.found).retain(|(_, own, _)| own.number.abs_diff(taken.number) >= MIN_MOVES_APART);
        }
        chosen
    }
}

/// A search that plays a simulated person's games, one move at a time, until it meets a puzzle.
pub(crate) struct PuzzleMaker {
    random: ChaCha8Rng,
    game: Game,
    rating: i64,
    /// How far from the rating the difficulty may be.
    leeway: i64,
}

impl PuzzleMaker {
    /// Starts the search for a puzzle. The same number and rating always give the same one.
    pub fn new(number: u32, rating: i64) -> PuzzleMaker {
        let mut random = ChaCha8Rng::seed_from_u64(number.into());
        PuzzleMaker {
            game: new_game(&mut random),
            random,
            rating,
            leeway: NEAR,
        }
    }

    /// Makes one more move, and returns the puzzle once there is one.
    pub fn step(&mut self, coach: &mut Coach) -> Option<Puzzle> {
        let (mode, board) = (self.game.mode(), *self.game.board());
        let (rules, packed) = (PackedRules::of(mode), PackedBoard::new(&board));
        match Person::careful(0.02).choose(rules, packed, &mut self.random) {
            Some((dir, _)) => _ = self.game.play(dir),
            None => self.game = new_game(&mut self.random),
        }
        let least_moves = if self.rating < BEGINNER { 2 } else { 3 };
        if board.max_tile() < 256 || rules.moves(packed).count() < least_moves {
            return None;
        }
        likely_answer(coach, mode, &board)?;
        let position = PuzzlePosition {
            mode,
            board,
            origin: None,
            was_missed: false,
        };
        let puzzle = confirm(coach, position)?;
        (puzzle.advice.moves[1..].iter()).try_for_each(|graded| graded.reason.map(drop))?;
        let is_near = (puzzle.difficulty - self.rating).abs() <= self.leeway;
        self.leeway += NEAR;
        is_near.then_some(puzzle)
    }
}

fn new_game(random: &mut ChaCha8Rng) -> Game {
    Game::new(
        Mode::Classic,
        Seed::from(ChaCha8Rng::from_rng(random).get_seed()),
    )
}

//! Episodes for the engine's networks, in which a network plays by its own values without search.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use ssh2048::game::Mode;
use ssh2048::internals::{DISCOUNT, PackedBoard, PackedRules, Person, Shape, Survival};

use crate::Lesson;
use crate::starts::Starts;
use crate::weights::{Episode, Step, Weights};

/// An episode of this length reaches the next level from any start.
const EPISODE_MOVES: usize = 340;
/// A mess is cleared or lost within about this many moves.
const MESS_MOVES: usize = 80;
/// The weight of a level by the number of its binary ones, each of which is a tile that takes room.
const LEVEL_WEIGHTS: [f32; 7] = [10.0, 8.0, 10.0, 16.0, 28.0, 45.0, 110.0];
/// Ways to lay six tiles in a 2×3 block, largest first. Strong people play such blocks.
const BLOCKS: [[usize; 6]; 4] = [
    [0, 1, 2, 6, 5, 4],
    [0, 1, 2, 6, 5, 4],
    [0, 1, 2, 4, 5, 6],
    [0, 4, 5, 1, 2, 6],
];

pub struct SurvivalLesson {
    survival: Survival,
    rules: &'static PackedRules,
    starts: Starts,
}

impl SurvivalLesson {
    pub fn new(mode: Mode) -> SurvivalLesson {
        let (unit, levels) = match mode {
            Mode::Three => (64, 16),
            Mode::Step => (1, 1),
            _ => (512, 120),
        };
        SurvivalLesson {
            survival: Survival::new(mode),
            rules: PackedRules::of(mode),
            starts: Starts::new(mode, unit, levels),
        }
    }

    /// Returns a board that a careless person is about to lose. The coach mostly sees people's
    /// boards, and its own play never leads to those.
    fn mess(&self, random: &mut ChaCha8Rng) -> PackedBoard {
        let by_level = |level| 1.0 / (1.0 + level as f32).powf(1.3);
        let start = self.starts.draw(random, by_level);
        let mut boards = vec![start];
        let mut board = start;
        while let Some((_, after)) = Person::hasty(0.1).choose(self.rules, board, random) {
            board = self.rules.with_tile(after, random.random());
            boards.push(board);
        }
        boards[boards.len().saturating_sub(random.random_range(4..24))]
    }
}

impl Lesson for SurvivalLesson {
    const OUTPUT: fn(f32) -> f32 = |sum| sum;

    fn shape(&self) -> &Shape {
        self.survival.shape()
    }

    fn play(&mut self, weights: &Weights, random: &mut ChaCha8Rng, episode: &mut Episode) {
        let is_classic = self.rules.mode() == Mode::Classic;
        // Few games pass 32768, which is level 64.
        let by_level = |level: usize| {
            LEVEL_WEIGHTS[(level % 64).count_ones() as usize] / if level < 64 { 1.0 } else { 8.0 }
        };
        let start = self.starts.draw(random, by_level);
        let (mut board, moves) = if random.random_bool(0.15) {
            (self.mess(random), MESS_MOVES)
        } else if is_classic && random.random_bool(0.05) {
            (block(random), EPISODE_MOVES)
        } else {
            (start, EPISODE_MOVES)
        };
        let is_own_game = board == start;
        for _ in 0..moves {
            let value = |after| weights.value(&self.survival.select(after));
            let valued = (self.rules.moves(board)).map(|(_, after)| (value(after), after));
            let Some((_, after)) = valued.max_by(|a, b| a.0.total_cmp(&b.0)) else {
                episode.is_over = true;
                return;
            };
            episode.steps.push(Step {
                selection: self.survival.select(after),
                reward: self.survival.reward(after),
                carry: DISCOUNT,
            });
            let next = self.rules.with_tile(after, random.random());
            if is_own_game {
                self.starts.note(board, next);
            }
            board = next;
        }
    }
}

/// Returns a block of the tiles from 16384 to 512, with some of the next tiles in a chain beside it.
/// Those start the episode nearer to 32768, which a network would otherwise never reach to learn from.
fn block(random: &mut ChaCha8Rng) -> PackedBoard {
    let block = BLOCKS[random.random_range(..BLOCKS.len())];
    let mut exponents = [0; 16];
    for (cell, exponent) in block.into_iter().zip((9..=14).rev()) {
        exponents[cell] = exponent;
    }
    let mut end = block[5];
    for exponent in (1..=8).rev() {
        let distance = |cell: &usize| (cell / 4).abs_diff(end / 4) + (cell % 4).abs_diff(end % 4);
        let free = (0..16).filter(|cell| exponents[*cell] == 0 && distance(cell) == 1);
        if let Some(&cell) = Vec::from_iter(free).choose(random)
            && random.random_bool(0.5)
        {
            exponents[cell] = exponent;
            end = cell;
        }
    }
    PackedBoard::from_exponents(exponents)
}

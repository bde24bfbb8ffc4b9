//! Temporal-difference learning of the value of afterstates, with temporal coherence.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use ssh2048::game::{Direction, Game, Seed};
use ssh2048::internals::{PackedBoard, PackedRules, SelectedWeights};

use crate::recipe::Recipe;
use crate::state::State;

/// How much of an afterstate's target is the later return, and not the next afterstate's value.
const LAMBDA: f32 = 0.5;
/// A longer game is played again from its midpoint, so that the hard end gets most of the practice.
const RESTART_MOVES: usize = 200;

/// One move of a game that is to be learned from.
#[derive(Clone, Copy)]
struct Step {
    before: PackedBoard,
    after: PackedBoard,
    points: f32,
}

/// Plays without search, and learns from each game when it has ended.
pub struct Learner<'a> {
    recipe: &'a Recipe,
    state: &'a mut State,
    rules: PackedRules,
    random: ChaCha8Rng,
}

impl<'a> Learner<'a> {
    /// Each round has a stream of its own, so a run that is resumed gives the same weights.
    pub fn new(recipe: &'a Recipe, state: &'a mut State, seed: u64) -> Learner<'a> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(state.rounds.into());
        Learner {
            recipe,
            state,
            rules: PackedRules::new(recipe.shape.mode, recipe.shape.top),
            random,
        }
    }

    /// Learns for one round, and gives the mean score of the games that began on a new board.
    pub fn run_round(&mut self) -> f64 {
        let mut moves = 0;
        let mut scores = Vec::new();
        while moves < self.recipe.moves_per_round {
            let board = self.new_board();
            let mut steps = self.play(board);
            scores.push(steps.iter().map(|step| f64::from(step.points)).sum::<f64>());
            loop {
                self.learn_from(&steps);
                moves += steps.len();
                if steps.len() <= RESTART_MOVES {
                    break;
                }
                steps = self.play(steps[steps.len() / 2].before);
            }
        }
        scores.iter().sum::<f64>() / scores.len() as f64
    }

    fn new_board(&mut self) -> PackedBoard {
        let seed = Seed::from(self.random.random::<[u8; 32]>());
        PackedBoard::new(Game::new(self.recipe.shape.mode, seed).board())
    }

    fn play(&mut self, mut board: PackedBoard) -> Vec<Step> {
        let mut steps = Vec::new();
        while let Some(step) = self.best_step(board) {
            steps.push(step);
            board = self.with_new_tile(step.after);
        }
        steps
    }

    fn best_step(&self, before: PackedBoard) -> Option<Step> {
        // All indices are worked out before any weight is read. See `SelectedWeights`.
        let moves = Direction::ALL.map(|dir| {
            let (after, points) = self.rules.shift(before, dir)?;
            Some((
                Step {
                    before,
                    after,
                    points,
                },
                self.select(after),
            ))
        });
        let is_guided = self.state.rounds < self.recipe.corner_rounds;
        let ranked = moves.iter().flatten().map(|(step, selection)| {
            let is_preferred = is_guided && step.after.has_largest_in_corner();
            (is_preferred, step.points + self.value(selection), step)
        });
        let (.., best) = ranked.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        Some(*best)
    }

    fn with_new_tile(&mut self, after: PackedBoard) -> PackedBoard {
        let mut remaining: f32 = self.random.random();
        let mut chosen = after;
        self.rules.each_tile(after, |next, probability| {
            if remaining >= 0.0 {
                chosen = next;
            }
            remaining -= probability;
        });
        chosen
    }

    /// Goes backward, so that one pass carries the end of the game to its start.
    fn learn_from(&mut self, steps: &[Step]) {
        let mut target = 0.0;
        for step in steps.iter().rev() {
            let selection = self.select(step.after);
            let error = target - self.value(&selection);
            self.correct(&selection, error);
            target = step.points + LAMBDA * target + (1.0 - LAMBDA) * self.value(&selection);
        }
    }

    fn select(&self, after: PackedBoard) -> SelectedWeights {
        let shape = self.recipe.shape;
        let is_shared = self.state.rounds < self.recipe.shared_rounds;
        shape.select(after, if is_shared { 0 } else { shape.stage(after) })
    }

    fn value(&self, selection: &SelectedWeights) -> f32 {
        selection.sum(&self.state.weights)
    }

    /// Shares an error among an afterstate's weights.
    fn correct(&mut self, selection: &SelectedWeights, error: f32) {
        let share = error / self.recipe.shape.weights_selected() as f32;
        let weights = self.state.weights.as_mut_slice();
        let errors = self.state.errors.as_mut_slice();
        for index in selection.indices() {
            let [signed, absolute] = &mut errors[index];
            // Errors that keep their sign call for large steps, and errors that cancel for small.
            let coherence = signed.abs() / *absolute;
            *signed += share;
            *absolute += share.abs();
            weights[index] += coherence * share;
        }
    }
}

//! Episodes for the networks of chances, in which simulated people play.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use ssh2048::game::Mode;
use ssh2048::internals::{Goals, PackedRules, Person, Shape, logistic};

use crate::Lesson;
use crate::starts::Starts;
use crate::weights::{Episode, Step, Weights};

const EPISODE_MOVES: usize = 400;

pub struct ChancesLesson {
    goals: Goals,
    rules: &'static PackedRules,
    /// The positions that each person has reached.
    starts: [Starts; Person::ALL.len()],
}

impl ChancesLesson {
    pub fn new(mode: Mode) -> ChancesLesson {
        let (unit, levels) = match mode {
            Mode::Three => (64, 16),
            Mode::Step => (1, 1),
            _ => (512, 64),
        };
        ChancesLesson {
            goals: Goals::new(mode),
            rules: PackedRules::of(mode),
            starts: Person::ALL.map(|_| Starts::new(mode, unit, levels)),
        }
    }
}

impl Lesson for ChancesLesson {
    const OUTPUT: fn(f32) -> f32 = logistic;

    fn shape(&self) -> &Shape {
        self.goals.shape()
    }

    fn play(&mut self, _: &Weights, random: &mut ChaCha8Rng, episode: &mut Episode) {
        let person = random.random_range(..Person::ALL.len());
        let starts = &mut self.starts[person];
        // Each goal takes twice the levels of the last, and gets about the same practice.
        let mut board = starts.draw(random, |level| 1.0 / (1.0 + level as f32));
        for _ in 0..EPISODE_MOVES {
            let Some((_, after)) = Person::ALL[person].choose(self.rules, board, random) else {
                episode.is_over = true;
                return;
            };
            let largest = self.rules.unmarked(after).max_exponent();
            if largest > board.max_exponent()
                && let Some(last) = episode.steps.last_mut()
            {
                (last.reward, last.carry) = (1.0, 0.0);
            }
            if !self.goals.covers(largest) {
                episode.is_over = true;
                return;
            }
            episode.steps.push(Step {
                selection: self.goals.select(after, largest, person),
                reward: 0.0,
                carry: 1.0,
            });
            let next = self.rules.with_tile(after, random.random());
            starts.note(board, next);
            board = next;
        }
    }
}

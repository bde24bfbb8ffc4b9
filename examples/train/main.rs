//! Trains the coach's networks, and calibrates them. Run it from the top of the source.
//!
//!     cargo run --release --example train -- engine classic      writes weights/classic.engine
//!     cargo run --release --example train -- chances classic     writes weights/classic.chances
//!     cargo run --release --example train -- calibrate classic   writes weights/classic.json
//!
//! The last two play with the engine that is built in, so they must follow a build with it.

mod calibrate;
mod chances;
mod starts;
mod survival;
mod weights;

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::{Parser, value_parser};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use ssh2048::game::Mode;
use ssh2048::internals::Shape;

use crate::calibrate::MIN_GAMES;
use crate::chances::ChancesLesson;
use crate::survival::SurvivalLesson;
use crate::weights::{Episode, Weights};

const CHECKPOINTS: &str = "target/train";

/// Trains the coach's networks, and calibrates them. Training that was stopped goes on from its last
/// round
#[derive(Parser)]
enum Task {
    /// Learn the network that finds a mode's best moves
    Engine { mode: Mode },
    /// Learn people's chances of the next tile in a mode
    Chances { mode: Mode },
    /// Measure what the coach really scores from positions of each kind
    Calibrate {
        mode: Mode,
        #[arg(long, default_value_t = 60, value_parser = value_parser!(u32).range(MIN_GAMES as i64..))]
        games: u32,
    },
}

/// What a network is to learn.
trait Lesson {
    /// Turns a sum of weights into a value.
    const OUTPUT: fn(f32) -> f32;

    fn shape(&self) -> &Shape;

    /// Plays into an empty episode.
    fn play(&mut self, weights: &Weights, random: &mut ChaCha8Rng, episode: &mut Episode);
}

/// How long a network is trained, and how small its file is made.
struct Recipe {
    rounds: u32,
    moves_per_round: usize,
    rate: f32,
    /// The last of the rounds drops the weights that it sees less often than this.
    least_sightings: u8,
    /// This many more rounds then train the others at a low rate, which evens out their noise.
    settling_rounds: u32,
    /// Weights are stored as whole multiples of this.
    unit: f32,
}

impl Recipe {
    fn of_engine(mode: Mode) -> Recipe {
        let (rounds, moves_per_round, least_sightings, unit) = match mode {
            Mode::Three => (30, 10_000_000, 2, 0.000_03),
            Mode::Step => (10, 10_000_000, 4, 0.000_05),
            _ => (70, 40_000_000, 3, 0.0002),
        };
        Recipe {
            rounds,
            moves_per_round,
            rate: 1.0,
            least_sightings,
            settling_rounds: 4,
            unit,
        }
    }

    fn of_chances(mode: Mode) -> Recipe {
        Recipe {
            rounds: if mode == Mode::Classic { 8 } else { 3 },
            moves_per_round: 10_000_000,
            // A chance moves by at most a quarter of what its sum does.
            rate: 2.0,
            least_sightings: 2,
            settling_rounds: 2,
            unit: 0.01,
        }
    }

    fn rate_in(&self, round: u32) -> f32 {
        match round {
            _ if round <= self.rounds / 2 => self.rate,
            _ if round <= self.rounds => 0.5 * self.rate,
            _ if round < self.rounds + self.settling_rounds => 0.1 * self.rate,
            _ => 0.03 * self.rate,
        }
    }
}

fn main() -> Result<()> {
    let task = Task::parse();
    let (Task::Engine { mode } | Task::Chances { mode } | Task::Calibrate { mode, .. }) = task;
    ensure!(mode.size() <= 4, "{mode} has no network");
    let (name, contents) = match task {
        Task::Engine { .. } => {
            ensure!(mode != Mode::Retro, "retro plays with classic's engine");
            let name = format!("{mode}.engine");
            let file = train(SurvivalLesson::new(mode), &Recipe::of_engine(mode), &name)?;
            (name, file)
        }
        Task::Chances { .. } => {
            let name = format!("{mode}.chances");
            let file = train(ChancesLesson::new(mode), &Recipe::of_chances(mode), &name)?;
            (name, file)
        }
        Task::Calibrate { games, .. } => {
            let rows = calibrate::measure(mode, games);
            (format!("{mode}.json"), calibrate::to_json(&rows).into())
        }
    };
    let path = format!("weights/{name}");
    fs::write(&path, &contents).with_context(|| format!("cannot write {path}"))?;
    println!("wrote {path}, {} bytes", contents.len());
    Ok(())
}

/// Trains a network from its checkpoint on, and returns the contents of its file.
fn train<L: Lesson>(mut lesson: L, recipe: &Recipe, name: &str) -> Result<Vec<u8>> {
    fs::create_dir_all(CHECKPOINTS)?;
    let checkpoint = Path::new(CHECKPOINTS).join(name);
    let count = lesson.shape().weight_count();
    let mut weights = Weights::open(&checkpoint, count, L::OUTPUT)
        .with_context(|| format!("cannot read {CHECKPOINTS}/{name}; delete it to start again"))?;
    let (started, last) = (Instant::now(), recipe.rounds + recipe.settling_rounds);
    let mut episode = Episode::default();
    for round in weights.rounds + 1..=last {
        let mut random = ChaCha8Rng::seed_from_u64(round.into());
        let mut sightings = (round == recipe.rounds).then(|| vec![0u8; count]);
        let (mut moves, mut ends) = (0, 0);
        while moves < recipe.moves_per_round {
            episode.steps.clear();
            episode.is_over = false;
            lesson.play(&weights, &mut random, &mut episode);
            weights.learn(&episode, recipe.rate_in(round));
            moves += episode.steps.len();
            ends += usize::from(episode.is_over);
            if let Some(sightings) = &mut sightings {
                for &index in episode.steps.iter().flat_map(|it| it.selection.indices()) {
                    sightings[index as usize] = sightings[index as usize].saturating_add(1);
                }
            }
        }
        if let Some(sightings) = sightings {
            weights.prune(&sightings, recipe.least_sightings);
        }
        weights.rounds = round;
        weights.save(&checkpoint)?;
        let (seconds, lasted) = (started.elapsed().as_secs(), moves / ends.max(1));
        println!("round {round} of {last}, after {seconds} s: a game ends every {lasted} moves");
    }
    Ok(weights.rounded(recipe.unit).to_bytes())
}

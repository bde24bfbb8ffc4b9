//! Trains the coach's networks, and calibrates them. Run it from the top of the source.
//!
//!     cargo run --release --example train -- learn classic       writes weights/classic.bin
//!     cargo run --release --example train -- calibrate classic   writes weights/classic.json
//!
//! Calibration plays with the weights that are built in, so it must follow a build with them.

mod calibrate;
mod learner;
mod recipe;
mod state;

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::{Parser, value_parser};
use ssh2048::game::Mode;
use ssh2048::internals::Network;

use crate::calibrate::MIN_GAMES;
use crate::learner::Learner;
use crate::recipe::Recipe;
use crate::state::State;

const CHECKPOINTS: &str = "target/train";

/// Trains the coach's networks, and calibrates them
#[derive(Parser)]
enum Task {
    /// Learn a mode's network. A run that was stopped goes on from its last round
    Learn {
        mode: Mode,
        #[arg(long, default_value_t = 2048)]
        seed: u64,
    },
    /// Measure what the coach really scores from positions of each kind
    Calibrate {
        mode: Mode,
        #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(MIN_GAMES as i64..))]
        games: u32,
    },
}

fn main() -> Result<()> {
    let task = Task::parse();
    let (Task::Learn { mode, .. } | Task::Calibrate { mode, .. }) = task;
    let recipe = Recipe::of(mode).with_context(|| format!("{mode} has no network"))?;
    let (path, contents) = match task {
        Task::Learn { seed, .. } => {
            let network = learn(&recipe, seed)?;
            (
                format!("weights/{}.bin", recipe.shape.mode),
                network.to_bytes(),
            )
        }
        Task::Calibrate { games, .. } => {
            let rows = calibrate::measure(mode, recipe.shape, games);
            (
                format!("weights/{mode}.json"),
                calibrate::to_json(&rows).into_bytes(),
            )
        }
    };
    fs::write(&path, &contents).with_context(|| format!("cannot write {path}"))?;
    println!("wrote {path}, {} bytes", contents.len());
    Ok(())
}

fn learn(recipe: &Recipe, seed: u64) -> Result<Network> {
    fs::create_dir_all(CHECKPOINTS)?;
    let checkpoint = PathBuf::from(CHECKPOINTS).join(format!("{}-{seed}", recipe.shape.mode));
    let mut state = State::open(recipe, &checkpoint).with_context(|| {
        format!(
            "cannot read {}; delete it to start again",
            checkpoint.display()
        )
    })?;
    let started = Instant::now();
    while state.rounds < recipe.rounds {
        if state.rounds == recipe.shared_rounds {
            state.split_into_stages(recipe.shape.stage_len());
        }
        let mean = Learner::new(recipe, &mut state, seed).run_round();
        state.rounds += 1;
        state.save(&checkpoint)?;
        println!(
            "round {} of {}, after {} s: a mean of {mean:.0} without search",
            state.rounds,
            recipe.rounds,
            started.elapsed().as_secs()
        );
    }
    let in_units = |weight: &f32| (weight / recipe.unit).round() as i16;
    let weights = state.weights.iter().map(in_units).collect();
    Ok(Network::new(recipe.shape, recipe.unit, weights))
}

//! All that training has learned so far, and its checkpoint file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::recipe::Recipe;

/// Not quite zero, so that the ratio of the two is 1.
const NO_ERRORS: [f32; 2] = [1e-6; 2];

pub struct State {
    /// How many rounds are complete.
    pub rounds: u32,
    pub weights: Vec<f32>,
    /// For each weight, the sum of its errors and the sum of their sizes.
    pub errors: Vec<[f32; 2]>,
}

impl State {
    /// The state in this checkpoint, or a new one if there is no such file.
    pub fn open(recipe: &Recipe, path: &Path) -> io::Result<State> {
        let count = recipe.shape.weight_count();
        let mut state = State {
            rounds: 0,
            weights: vec![0.0; count],
            errors: vec![NO_ERRORS; count],
        };
        if path.exists() {
            let mut file = File::open(path)?;
            file.read_exact(bytemuck::bytes_of_mut(&mut state.rounds))?;
            file.read_exact(cast_slice_mut(&mut state.weights))?;
            file.read_exact(cast_slice_mut(&mut state.errors))?;
        }
        Ok(state)
    }

    /// Replaces the checkpoint in one step, so that a run can be stopped at any time.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let unfinished = path.with_extension("new");
        let mut file = File::create(&unfinished)?;
        file.write_all(bytemuck::bytes_of(&self.rounds))?;
        file.write_all(cast_slice(&self.weights))?;
        file.write_all(cast_slice(&self.errors))?;
        fs::rename(unfinished, path)
    }

    /// Starts every stage as a copy of the first.
    pub fn split_into_stages(&mut self, stage_len: usize) {
        for start in (stage_len..self.weights.len()).step_by(stage_len) {
            self.weights.copy_within(..stage_len, start);
            self.errors.copy_within(..stage_len, start);
        }
    }
}

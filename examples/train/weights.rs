//! A network in training: temporal-difference learning with temporal coherence, and its checkpoint.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use bytemuck::{cast_slice, cast_slice_mut};
use ssh2048::internals::{Network, Selection};

/// How much of an afterstate's target is the later return, and not the next afterstate's value.
const LAMBDA: f32 = 0.5;
/// Not quite zero, so that the ratio of the two is 1.
const NO_ERRORS: [f32; 2] = [1e-12; 2];
/// The ratio of these stays 0, so their weight never changes.
const FROZEN: [f32; 2] = [0.0, f32::INFINITY];

/// An afterstate to learn from. It is worth `reward`, and `carry` times the next one's value.
pub struct Step {
    pub selection: Selection,
    pub reward: f32,
    pub carry: f32,
}

/// Consecutive afterstates of one game.
#[derive(Default)]
pub struct Episode {
    pub steps: Vec<Step>,
    /// Whether nothing follows the last step. Otherwise the game was only stopped there.
    pub is_over: bool,
}

pub struct Weights {
    /// How many rounds of training are complete.
    pub rounds: u32,
    /// Turns a sum of weights into a value.
    output: fn(f32) -> f32,
    weights: Vec<f32>,
    /// For each weight, the sum of its errors and the sum of their sizes.
    errors: Vec<[f32; 2]>,
}

impl Weights {
    /// Reads a checkpoint, or starts from zero if there is no such file.
    pub fn open(path: &Path, count: usize, output: fn(f32) -> f32) -> io::Result<Weights> {
        let mut opened = Weights {
            rounds: 0,
            output,
            weights: vec![0.0; count],
            errors: vec![NO_ERRORS; count],
        };
        if path.exists() {
            let mut file = File::open(path)?;
            file.read_exact(bytemuck::bytes_of_mut(&mut opened.rounds))?;
            file.read_exact(cast_slice_mut(&mut opened.weights))?;
            file.read_exact(cast_slice_mut(&mut opened.errors))?;
        }
        Ok(opened)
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

    pub fn value(&self, selection: &Selection) -> f32 {
        // Eight partial sums keep one addition from waiting for the last.
        let mut sums = [0.0; 8];
        for indices in selection.indices().chunks_exact(8) {
            for (sum, &index) in sums.iter_mut().zip(indices) {
                *sum += self.weights[index as usize];
            }
        }
        (self.output)(sums.iter().sum())
    }

    /// Goes backward, so that one pass carries the end of an episode to its start.
    pub fn learn(&mut self, episode: &Episode, rate: f32) {
        let mut steps = episode.steps.iter().rev();
        let unfinished = (!episode.is_over).then(|| steps.next()).flatten();
        let mut next = unfinished.map_or(0.0, |last| self.value(&last.selection));
        for step in steps {
            let target = step.reward + step.carry * next;
            let value = self.value(&step.selection);
            self.correct(step.selection.indices(), rate * (target - value));
            next = LAMBDA * target + (1.0 - LAMBDA) * value;
        }
    }

    /// Shares an error among an afterstate's weights.
    fn correct(&mut self, indices: &[u32], error: f32) {
        let share = error / indices.len() as f32;
        let weights = self.weights.as_mut_slice();
        let errors = self.errors.as_mut_slice();
        for &index in indices {
            let [signed, absolute] = &mut errors[index as usize];
            // Errors that keep their sign call for large steps, and errors that cancel for small.
            let coherence = signed.abs() / *absolute;
            *signed += share;
            *absolute += share.abs();
            weights[index as usize] += coherence * share;
        }
    }

    /// Fixes the weights that were seen fewer than `least` times at zero, which takes no room in
    /// the file. The others start to learn afresh, so that they can make up for those.
    pub fn prune(&mut self, sightings: &[u8], least: u8) {
        for (index, &seen) in sightings.iter().enumerate() {
            self.errors[index] = if seen < least { FROZEN } else { NO_ERRORS };
            self.weights[index] *= f32::from(seen >= least);
        }
    }

    pub fn rounded(&self, unit: f32) -> Network {
        Network::rounded(&self.weights, unit)
    }
}

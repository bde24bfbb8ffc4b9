//! How each network is trained. These made the files in `weights/`.

use ssh2048::game::Mode;
use ssh2048::internals::Shape;

pub struct Recipe {
    pub shape: &'static Shape,
    pub rounds: u32,
    pub moves_per_round: usize,
    /// In this many first rounds, play keeps the largest tile in a corner whenever it can. Left to
    /// itself, a network can settle on the middle of an edge, which is weaker and teaches badly.
    pub corner_rounds: u32,
    /// In this many first rounds, all stages of a game use the first stage's weights.
    pub shared_rounds: u32,
    /// Weights are stored as whole multiples of this many points.
    pub unit: f32,
}

impl Recipe {
    /// `None` for a mode that has no network.
    pub fn of(mode: Mode) -> Option<Recipe> {
        Some(match mode {
            Mode::Classic | Mode::Retro => Recipe {
                shape: &Shape::CLASSIC,
                rounds: 50,
                moves_per_round: 25_000_000,
                corner_rounds: 2,
                shared_rounds: 20,
                unit: 88.0,
            },
            Mode::Three => Recipe {
                shape: &Shape::THREE,
                rounds: 25,
                moves_per_round: 10_000_000,
                corner_rounds: 0,
                shared_rounds: 2,
                unit: 1.0,
            },
            Mode::Step => Recipe {
                shape: &Shape::STEP,
                rounds: 10,
                moves_per_round: 10_000_000,
                corner_rounds: 0,
                shared_rounds: 0,
                unit: 32.0,
            },
            _ => return None,
        })
    }
}

//! Evaluation by n-tuple networks, which `examples/train` has trained and calibrated.

mod network;
mod packed;
mod shape;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use self::network::Scale;
use super::search::{Budget, Estimate, Rules, Searcher};
use crate::game::{Board, Direction, Mode, STEP_MAX_EXPONENT};

pub use self::network::{CalibrationRow, Network, calibration_index};
pub use self::packed::{PackedBoard, PackedRules};
pub use self::shape::{SelectedWeights, Shape};

static CLASSIC_FILE: &[u8] = include_bytes!("../../../weights/classic.bin");
static THREE_FILE: &[u8] = include_bytes!("../../../weights/3x3.bin");
static STEP_FILE: &[u8] = include_bytes!("../../../weights/step.bin");

static CLASSIC_NETWORK: LazyLock<Network> = LazyLock::new(|| unpack(&Shape::CLASSIC, CLASSIC_FILE));
static THREE_NETWORK: LazyLock<Network> = LazyLock::new(|| unpack(&Shape::THREE, THREE_FILE));
static STEP_NETWORK: LazyLock<Network> = LazyLock::new(|| unpack(&Shape::STEP, STEP_FILE));

static CLASSIC: LazyLock<Model> = LazyLock::new(|| {
    Model::new(
        Mode::Classic,
        &CLASSIC_NETWORK,
        include_str!("../../../weights/classic.json"),
    )
});
static RETRO: LazyLock<Model> = LazyLock::new(|| {
    Model::new(
        Mode::Retro,
        &CLASSIC_NETWORK,
        include_str!("../../../weights/retro.json"),
    )
});
static THREE: LazyLock<Model> = LazyLock::new(|| {
    Model::new(
        Mode::Three,
        &THREE_NETWORK,
        include_str!("../../../weights/3x3.json"),
    )
});
static STEP: LazyLock<Model> = LazyLock::new(|| {
    Model::new(
        Mode::Step,
        &STEP_NETWORK,
        include_str!("../../../weights/step.json"),
    )
});

fn unpack(shape: &'static Shape, file: &[u8]) -> Network {
    Network::from_bytes(shape, file).expect("the built-in weights fit their shape")
}

/// All that has been learned about one mode.
pub(super) struct Model {
    mode: Mode,
    network: &'static Network,
    rules: PackedRules,
    /// What a point of this mode is worth in the one that the network was trained on.
    network_points: f32,
    /// The calibration, by [`calibration_index`]. It is never empty.
    calibration: Vec<CalibrationRow>,
}

impl Model {
    /// Returns a mode's model. The first call unpacks its network, which takes up to a few tenths
    /// of a second.
    pub fn of(mode: Mode) -> Option<&'static Model> {
        match mode {
            Mode::Classic => Some(&CLASSIC),
            Mode::Retro => Some(&RETRO),
            Mode::Three => Some(&THREE),
            Mode::Step => Some(&STEP),
            Mode::Five | Mode::Six => None,
        }
    }

    fn new(mode: Mode, network: &'static Network, calibration: &str) -> Model {
        let shape = network.shape();
        Model {
            mode,
            network,
            rules: PackedRules::new(mode, shape.top),
            network_points: shape.mode.points_for(4) as f32 / mode.points_for(4) as f32,
            calibration: serde_json::from_str(calibration).expect("the built-in rows are valid"),
        }
    }

    /// Estimates the legal moves, best first. Returns `None` if the network can make nothing of
    /// this board.
    pub fn estimate(
        &self,
        searcher: &mut Searcher,
        board: &Board,
        budget: Budget,
    ) -> Option<Vec<Estimate>> {
        let known = self.with_known_tiles(board)?;
        let scale = Scale::new(self.network.shape(), &self.calibration, &known);
        let rules = ScaledRules { model: self, scale };
        let estimate = |(dir, expected)| {
            let mut estimate = scale.estimate(dir, expected);
            // Halved tiles choose the right move, but score other points.
            estimate.expected = estimate.expected.filter(|_| known == *board);
            estimate
        };
        let values = searcher.search(&rules, PackedBoard::new(&known), budget);
        Some(values.into_iter().map(estimate).collect())
    }

    /// Returns a board that plays like this one, and has no tile too large for the network.
    ///
    /// Where a value is missing from a board, halving every tile above that value changes no move
    /// until the missing one is made. It returns `None` if only values that are soon made are
    /// missing.
    fn with_known_tiles(&self, board: &Board) -> Option<Board> {
        let smallest_gap = if self.mode == Mode::Step {
            STEP_MAX_EXPONENT + 1
        } else {
            4
        };
        let mut board = *board;
        while board.max_exponent() > self.network.shape().top {
            let is_missing = |exponent: &u8| !board.exponents().contains(exponent);
            let gap = (smallest_gap..board.max_exponent()).rfind(is_missing)?;
            for cell in 0..board.exponents().len() {
                let exponent = board.exponents()[cell];
                board.set(cell, exponent - u8::from(exponent > gap));
            }
        }
        Some(board)
    }
}

/// A model as one search sees it. Its values are expected points.
struct ScaledRules<'a> {
    model: &'a Model,
    scale: Scale,
}

impl Rules for ScaledRules<'_> {
    type Position = PackedBoard;

    #[inline]
    fn shift(&self, board: PackedBoard, dir: Direction) -> Option<(PackedBoard, f32)> {
        self.model.rules.shift(board, dir)
    }

    #[inline]
    fn each_tile(&self, after: PackedBoard, each: impl FnMut(PackedBoard, f32)) {
        self.model.rules.each_tile(after, each);
    }

    /// Values an afterstate. The network counts the points of merges that are soon to come, so
    /// those just made are added before scaling, and a merge is worth the same whenever it is made.
    #[inline]
    fn evaluate(&self, after: PackedBoard, points: f32) -> f32 {
        let to_come = self.model.network.value(after).max(0.0);
        self.scale
            .expected(points * self.model.network_points + to_come)
    }

    fn lost(&self, points: f32) -> f32 {
        points
    }

    fn key(&self, after: PackedBoard) -> u64 {
        after.0
    }
}

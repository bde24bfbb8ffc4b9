//! The engine's networks, as the search uses them, and how their values become points.

use std::sync::LazyLock;

use serde::Deserialize;

use super::network::Network;
use super::packed::{PackedBoard, PackedRules};
use super::survival::{DISCOUNT, Survival};
use crate::coach::Estimate;
use crate::coach::search::{Budget, Rules, Searcher};
use crate::game::{Board, Direction, Mode, STEP_MAX_EXPONENT, value_of};

pub(super) static CLASSIC_FILE: &[u8] = include_bytes!("../../../weights/classic.engine");
pub(super) static THREE_FILE: &[u8] = include_bytes!("../../../weights/3x3.engine");
pub(super) static STEP_FILE: &[u8] = include_bytes!("../../../weights/step.engine");

static CLASSIC_NETWORK: LazyLock<Network> = LazyLock::new(|| unpack(Mode::Classic, CLASSIC_FILE));
static THREE_NETWORK: LazyLock<Network> = LazyLock::new(|| unpack(Mode::Three, THREE_FILE));
static STEP_NETWORK: LazyLock<Network> = LazyLock::new(|| unpack(Mode::Step, STEP_FILE));

static CLASSIC: LazyLock<Engine> = LazyLock::new(|| {
    let rows = include_str!("../../../weights/classic.json");
    Engine::new(Mode::Classic, &CLASSIC_NETWORK, rows)
});
static RETRO: LazyLock<Engine> = LazyLock::new(|| {
    let rows = include_str!("../../../weights/retro.json");
    Engine::new(Mode::Retro, &CLASSIC_NETWORK, rows)
});
static THREE: LazyLock<Engine> = LazyLock::new(|| {
    let rows = include_str!("../../../weights/3x3.json");
    Engine::new(Mode::Three, &THREE_NETWORK, rows)
});
static STEP: LazyLock<Engine> = LazyLock::new(|| {
    let rows = include_str!("../../../weights/step.json");
    Engine::new(Mode::Step, &STEP_NETWORK, rows)
});

fn unpack(mode: Mode, file: &[u8]) -> Network {
    let network = Network::from_bytes(Survival::new(mode).shape(), file);
    network.expect("the built-in weights fit their shape")
}

/// Points are in proportion to strength only within this range. The network is for play without
/// search, and so it rates a weaker board too low.
const KNOWN_POINTS: std::ops::Range<f32> = 0.85..1.15;

/// The means over the positions of the coach's games that have one amount of progress.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct CalibrationRow {
    /// The search's value for the best move.
    pub searched: f32,
    /// The points that really came.
    pub scored: f32,
}

/// Returns the row of the calibration for a board: the sum of its large tiles, in units of the
/// smallest of those.
pub fn calibration_index(mode: Mode, board: &Board) -> usize {
    let smallest = if mode == Mode::Three { 5 } else { 10 };
    let large = board.exponents().iter().filter(|&&tile| tile >= smallest);
    let sum: u64 = large.map(|&tile| value_of(tile)).sum();
    (sum >> smallest) as usize
}

/// All that the engine has learned about one mode.
pub(in crate::coach) struct Engine {
    survival: Survival,
    network: &'static Network,
    rules: &'static PackedRules,
    /// The calibration, by [`calibration_index`].
    calibration: Vec<CalibrationRow>,
}

impl Engine {
    /// Returns a mode's engine. The first call unpacks its network, which takes up to a few tenths
    /// of a second.
    pub fn of(mode: Mode) -> Option<&'static Engine> {
        match mode {
            Mode::Classic => Some(&CLASSIC),
            Mode::Retro => Some(&RETRO),
            Mode::Three => Some(&THREE),
            Mode::Step => Some(&STEP),
            Mode::Five | Mode::Six => None,
        }
    }

    fn new(mode: Mode, network: &'static Network, calibration: &str) -> Engine {
        Engine {
            survival: Survival::new(mode),
            network,
            rules: PackedRules::of(mode),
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
        let known = PackedBoard::new(&self.with_known_tiles(board)?);
        let row = (self.calibration).get(calibration_index(self.rules.mode(), board));
        let usual = row
            .or(self.calibration.last())
            .map_or(1.0, |it| it.searched);
        let estimate = |(dir, searched)| {
            let strength = searched / usual;
            let row = row.filter(|_| KNOWN_POINTS.contains(&strength));
            Estimate {
                dir,
                searched,
                strength,
                expected: row.map(|row| strength * row.scored),
            }
        };
        let values = searcher.search(self, known, budget);
        Some(values.into_iter().map(estimate).collect())
    }

    /// Returns a board that plays like this one, and has no tile too large for the network.
    ///
    /// Where a value is missing from a board, halving every tile above that value changes no move
    /// until the missing one is made. It returns `None` if only values that are soon made are
    /// missing.
    pub(super) fn with_known_tiles(&self, board: &Board) -> Option<Board> {
        let (smallest_gap, largest) = match self.rules.mode() {
            Mode::Step => (STEP_MAX_EXPONENT + 1, 13),
            Mode::Three => (4, 10),
            _ => (4, 15),
        };
        let mut board = *board;
        while board.max_exponent() > largest {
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

impl Rules for Engine {
    type Position = PackedBoard;

    #[inline]
    fn shift(&self, board: PackedBoard, dir: Direction) -> Option<PackedBoard> {
        self.rules.shift(board, dir)
    }

    #[inline]
    fn each_tile(&self, after: PackedBoard, each: impl FnMut(PackedBoard, f32)) {
        self.rules.each_tile(after, each);
    }

    #[inline]
    fn evaluate(&self, after: PackedBoard) -> f32 {
        // Any move is better than none, even if the network's error says otherwise.
        let value = self.network.sum(&self.survival.select(after));
        value.max(f32::MIN_POSITIVE)
    }

    #[inline]
    fn followed_by(&self, after: PackedBoard, next: f32) -> f32 {
        self.survival.reward(after) + DISCOUNT * next
    }

    fn lost(&self) -> f32 {
        0.0
    }

    fn key(&self, after: PackedBoard) -> u64 {
        after.0
    }
}

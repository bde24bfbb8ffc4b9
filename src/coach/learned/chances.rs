//! A person's chance of making the next tile, learned from the games of simulated people.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::network::Network;
use super::packed::{PackedBoard, PackedRules};
use super::person::Person;
use super::shape::{Selection, Shape, Tuple};
use super::survival::ROWS_AND_SQUARES;
use crate::game::{Board, Direction, Mode};
use crate::model::coaching::Skill;

pub(super) static FILES: [(Mode, &[u8]); 4] = [
    (
        Mode::Classic,
        include_bytes!("../../../weights/classic.chances"),
    ),
    (
        Mode::Retro,
        include_bytes!("../../../weights/retro.chances"),
    ),
    (Mode::Three, include_bytes!("../../../weights/3x3.chances")),
    (Mode::Step, include_bytes!("../../../weights/step.chances")),
];

static CHANCES: [LazyLock<Chances>; 4] = [
    LazyLock::new(|| Chances::new(FILES[0])),
    LazyLock::new(|| Chances::new(FILES[1])),
    LazyLock::new(|| Chances::new(FILES[2])),
    LazyLock::new(|| Chances::new(FILES[3])),
];

/// A player who has made a tile is taken to have had at least this chance of making it.
const LEAST_LUCK: f32 = 0.05;

/// Turns the logarithm of odds into a chance.
pub fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The layout of a mode's network. Each largest tile has tables that all people share, and smaller
/// ones for each of [`Person::ALL`].
pub struct Goals {
    shape: Shape,
    /// The exponents of the largest tiles that have tables. Smaller tiles use the first's.
    largest: RangeInclusive<u8>,
}

impl Goals {
    /// Describes the network of a mode that is played on at most 4×4.
    pub fn new(mode: Mode) -> Goals {
        let (shared, own): (&[Tuple], &[Tuple]) = match mode {
            Mode::Three => (
                &[&[0, 1, 2, 4], &[0, 1, 4, 5], &[0, 1, 2, 5], &[0, 4, 5, 6]],
                &[&[0, 1, 2], &[0, 1, 4], &[4, 5, 6]],
            ),
            _ => (
                ROWS_AND_SQUARES,
                &[&[0, 1, 2], &[0, 1, 4], &[4, 5, 6], &[1, 2, 5]],
            ),
        };
        let largest = match mode {
            Mode::Three => 3..=9,
            Mode::Step => 4..=12,
            _ => 4..=14,
        };
        let mut shape = Shape::new(mode.size());
        let mark = u8::from(mode == Mode::Step);
        for exponent in largest.clone() {
            let shared = shape.add_tables(shared, (exponent + mark).min(11));
            for _ in Person::ALL {
                shape.add_set(&shared, own, exponent + mark);
            }
        }
        Goals { shape, largest }
    }

    /// Returns the layout of the weights.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Whether there are tables for a largest tile of this exponent.
    pub fn covers(&self, largest: u8) -> bool {
        largest <= *self.largest.end()
    }

    /// Returns the weights whose sum is the logarithm of a person's odds of doubling the largest
    /// tile. That tile's exponent must be covered, and `person` is a place in [`Person::ALL`].
    #[inline]
    pub fn select(&self, after: PackedBoard, largest: u8, person: usize) -> Selection {
        let goal = usize::from(largest.saturating_sub(*self.largest.start()));
        self.shape.select(after, goal * Person::ALL.len() + person)
    }
}

/// The chances of one mode.
pub(in crate::coach) struct Chances {
    goals: Goals,
    network: Network,
    rules: &'static PackedRules,
}

impl Chances {
    /// Only a move that makes the goal has a higher chance than this.
    pub const ALMOST_SURE: f32 = 1.0 - f32::EPSILON;

    /// Returns the chances that cover this board, if any do.
    pub fn of(mode: Mode, board: &Board) -> Option<&'static Chances> {
        let chances = &*CHANCES[FILES.iter().position(|file| file.0 == mode)?];
        let is_covered = chances.goals.covers(board.max_exponent());
        is_covered.then_some(chances)
    }

    fn new((mode, file): (Mode, &[u8])) -> Chances {
        let goals = Goals::new(mode);
        let network = Network::from_bytes(goals.shape(), file);
        Chances {
            network: network.expect("the built-in weights fit their shape"),
            goals,
            rules: PackedRules::of(mode),
        }
    }

    /// Returns a player's chance of doubling this board's largest tile after a move, or 0 if the
    /// move is not legal.
    ///
    /// It looks one new tile ahead, which evens out the network's errors and sees a sure end.
    pub fn after(&self, board: &Board, dir: Direction, skill: Skill) -> f32 {
        let largest = board.max_exponent();
        let Some(after) = self.rules.shift(PackedBoard::new(board), dir) else {
            return 0.0;
        };
        let is_made = |after| self.rules.unmarked(after).count_from(largest + 1) > 0;
        if is_made(after) {
            return 1.0;
        }
        let chance = |(_, reply)| match is_made(reply) {
            true => 1.0,
            false => self.at(reply, largest, skill),
        };
        let mut mean = 0.0;
        self.rules.each_tile(after, |next, probability| {
            mean += probability * self.rules.moves(next).map(chance).fold(0.0, f32::max);
        });
        mean.min(Chances::ALMOST_SURE)
    }

    /// Returns the network's chance for an afterstate, between those of the two nearest people.
    fn at(&self, after: PackedBoard, largest: u8, Skill(skill): Skill) -> f32 {
        let log_odds = |person| self.network.sum(&self.goals.select(after, largest, person));
        let weaker = (skill as usize).min(Person::ALL.len() - 1);
        let mut sum = log_odds(weaker);
        if skill.fract() > 0.0 && weaker + 1 < Person::ALL.len() {
            sum += skill.fract() * (log_odds(weaker + 1) - sum);
        }
        logistic(sum)
    }

    /// Raises a skill until a player who has it might well have made this board's largest tile.
    pub fn enough_for(&self, board: &Board, mut skill: Skill) -> Skill {
        let half = board.max_exponent().saturating_sub(1);
        let mut fresh = [0; 16];
        fresh[..3].copy_from_slice(&[half, 2, 1]);
        let fresh = PackedBoard::from_exponents(fresh);
        while skill < Skill::HIGHEST && half > 2 && self.at(fresh, half, skill) < LEAST_LUCK {
            skill = Skill((skill.0 + 0.25).min(Skill::HIGHEST.0));
        }
        skill
    }
}

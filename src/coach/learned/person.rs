//! Simulated people, whose games the chances are learned from and the review is checked against.

use rand_chacha::rand_core::Rng;

use super::engine::Engine;
use super::packed::{PackedBoard, PackedRules};
use crate::coach::search::Rules;
use crate::game::Direction;

/// The snake starts in the top left corner. A tile counts double for each of these doublings.
const SNAKE: [u8; 16] = [15, 14, 13, 12, 8, 9, 10, 11, 7, 6, 5, 4, 0, 1, 2, 3];

/// How a person tells a good afterstate from a bad one.
#[derive(Clone, Copy, Debug)]
enum Judgement {
    /// By how well it keeps a snake.
    Snake,
    /// By how well the best reply to each new tile keeps a snake.
    SnakeAhead,
    /// As the engine does without search.
    Expert,
}

/// A player who judges each move in one way, and now and then presses any key.
#[derive(Clone, Copy, Debug)]
pub struct Person {
    judgement: Judgement,
    /// The share of their moves that are made at random.
    slips: f32,
}

impl Person {
    /// The people whose chances are learned, weakest first. A skill is a place in this list.
    pub const ALL: [Person; 7] = [
        Person::careful(1.0),
        Person::careful(0.2),
        Person::careful(0.05),
        Person::careful(0.02),
        Person::careful(0.0),
        Person::expert(0.005),
        Person::expert(0.0),
    ];

    /// Returns someone who keeps a snake and does not look ahead.
    pub const fn hasty(slips: f32) -> Person {
        let judgement = Judgement::Snake;
        Person { judgement, slips }
    }

    /// Returns someone who keeps a snake and looks one move ahead.
    pub const fn careful(slips: f32) -> Person {
        let judgement = Judgement::SnakeAhead;
        Person { judgement, slips }
    }

    /// Returns someone who sees a board as well as the engine, and does not look ahead.
    pub const fn expert(slips: f32) -> Person {
        let judgement = Judgement::Expert;
        Person { judgement, slips }
    }

    /// Returns this person's move and its afterstate, or `None` if the game is over.
    pub fn choose(
        self,
        rules: &PackedRules,
        board: PackedBoard,
        random: &mut impl Rng,
    ) -> Option<(Direction, PackedBoard)> {
        let mut roll = || (random.next_u32() >> 8) as f32 / (1 << 24) as f32;
        let is_slip = roll() < self.slips;
        let mut appeal = |after| match self.judgement {
            _ if is_slip => roll(),
            Judgement::Snake => snake(rules, after),
            Judgement::SnakeAhead => snake_ahead(rules, after),
            Judgement::Expert => Engine::of(rules.mode()).map_or(0.0, |it| it.evaluate(after)),
        };
        let valued = rules.moves(board).map(|choice| (appeal(choice.1), choice));
        Some(valued.max_by(|a, b| a.0.total_cmp(&b.0))?.1)
    }
}

fn snake(rules: &PackedRules, after: PackedBoard) -> f32 {
    let tiles = rules.unmarked(after).exponents();
    let worth = |(exponent, doublings): (u8, u8)| u64::from(exponent > 0) << (exponent + doublings);
    tiles.into_iter().zip(SNAKE).map(worth).sum::<u64>() as f32
}

fn snake_ahead(rules: &PackedRules, after: PackedBoard) -> f32 {
    let mut mean = 0.0;
    rules.each_tile(after, |next, probability| {
        let replies = rules.moves(next).map(|(_, reply)| snake(rules, reply));
        mean += probability * replies.fold(0.0, f32::max);
    });
    mean
}

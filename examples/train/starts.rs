//! Positions for episodes to start from, so that the hard parts of a game get most of the practice.

use std::collections::VecDeque;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use ssh2048::game::{Game, Mode, Seed};
use ssh2048::internals::PackedBoard;

const POOL_SIZE: usize = 1024;

/// The latest positions that reached each level. A level is the sum of the tiles, in units.
pub struct Starts {
    mode: Mode,
    unit: u32,
    pools: Vec<(usize, VecDeque<PackedBoard>)>,
}

impl Starts {
    pub fn new(mode: Mode, unit: u32, levels: usize) -> Starts {
        let pools = (0..levels).map(|level| (level, VecDeque::new())).collect();
        Starts { mode, unit, pools }
    }

    pub fn level(&self, board: PackedBoard) -> usize {
        let values = board.exponents().map(|exponent| 1u32 << exponent & !1);
        (values.iter().sum::<u32>() / self.unit) as usize
    }

    /// Keeps the board after a move, if that move took it to a new level.
    pub fn note(&mut self, before: PackedBoard, after: PackedBoard) {
        let level = self.level(after);
        if level > self.level(before)
            && let Some((_, pool)) = self.pools.get_mut(level)
        {
            pool.truncate(POOL_SIZE - 1);
            pool.push_front(after);
        }
    }

    /// Draws a level that has been reached, by these weights, and then one of its positions. Level
    /// 0 gives a new game.
    pub fn draw(&self, random: &mut ChaCha8Rng, weight: impl Fn(usize) -> f32) -> PackedBoard {
        let weight = |(level, pool): &(usize, VecDeque<_>)| match *level == 0 || !pool.is_empty() {
            true => weight(*level),
            false => 0.0,
        };
        match self.pools.choose_weighted(random, weight) {
            Ok((1.., pool)) => pool[random.random_range(..pool.len())],
            _ => {
                let seed = Seed::from(random.random::<[u8; 32]>());
                PackedBoard::new(Game::new(self.mode, seed).board())
            }
        }
    }
}

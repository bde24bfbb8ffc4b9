//! Expectimax, deepened while the budget lasts.

use crate::game::Direction;

const MAX_DEPTH: u8 = 8;
/// Lines of play less likely than this are evaluated without searching further.
const UNLIKELY: f32 = 0.0004;
/// About how many times more positions the next depth takes.
const GROWTH: u32 = 6;
const CACHE_BITS: u32 = 15;
/// Multiplying by this spreads a number over all 64 bits.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The most positions that one search may look at.
#[derive(Clone, Copy, Debug)]
pub struct Budget(pub u32);

impl Budget {
    /// With this budget, each move is judged by its afterstate alone.
    pub const NO_SEARCH: Budget = Budget(0);
    /// This budget looks one new tile ahead.
    pub const GLANCE: Budget = Budget(200);
}

/// The moves and new tiles that lead to a position of the search.
#[derive(Clone, Copy)]
struct Line {
    /// How many more new tiles to look at.
    depth: u8,
    /// The chance of the line's new tiles.
    odds: f32,
}

/// An entry of the transposition table.
#[derive(Clone, Copy, Default)]
struct CacheEntry {
    key: u64,
    value: f32,
    depth: u8,
    /// The search that made this entry. Those of earlier searches are ignored, or an answer would
    /// depend on what came before.
    search: u16,
}

/// The memory for searches, of which it runs one at a time.
pub(super) struct Searcher {
    cache: Vec<CacheEntry>,
    search: u16,
    spent: u32,
    budget: u32,
}

impl Default for Searcher {
    fn default() -> Searcher {
        Searcher {
            cache: vec![CacheEntry::default(); 1 << CACHE_BITS],
            search: 0,
            spent: 0,
            budget: 0,
        }
    }
}

impl Searcher {
    /// Values each legal move, best first, at the greatest depth that the budget covers in full.
    pub fn search<R: Rules>(
        &mut self,
        rules: &R,
        position: R::Position,
        budget: Budget,
    ) -> Vec<(Direction, f32)> {
        self.begin(budget);
        let mut values = self.values_at_depth(rules, position, 0);
        for depth in 1..=MAX_DEPTH {
            if self.spent.saturating_mul(GROWTH) > self.budget {
                break;
            }
            let deeper = self.values_at_depth(rules, position, depth);
            if self.spent > self.budget {
                break;
            }
            values = deeper;
        }
        values.sort_by(|a, b| b.1.total_cmp(&a.1));
        values
    }

    fn begin(&mut self, budget: Budget) {
        self.spent = 0;
        self.budget = budget.0;
        self.search = self.search.wrapping_add(1);
        if self.search == 0 {
            self.cache.fill(CacheEntry::default());
            self.search = 1;
        }
    }

    fn values_at_depth<R: Rules>(
        &mut self,
        rules: &R,
        position: R::Position,
        depth: u8,
    ) -> Vec<(Direction, f32)> {
        let line = Line { depth, odds: 1.0 };
        let valued = |dir| Some((dir, self.value_of_move(rules, position, dir, line)?));
        Direction::ALL.into_iter().filter_map(valued).collect()
    }

    #[inline]
    fn value_of_move<R: Rules>(
        &mut self,
        rules: &R,
        position: R::Position,
        dir: Direction,
        mut line: Line,
    ) -> Option<f32> {
        let after = rules.shift(position, dir)?;
        self.spent += 1;
        if line.odds < UNLIKELY {
            line.depth = 0;
        }
        let key = rules.key(after);
        let slot = (key.wrapping_mul(MIXER) >> (64 - CACHE_BITS)) as usize;
        let cached = self.cache[slot];
        if cached.key == key && cached.search == self.search && cached.depth >= line.depth {
            return Some(cached.value);
        }
        let value = match line.depth {
            0 => rules.evaluate(after),
            _ => rules.followed_by(after, self.mean_over_tiles(rules, after, line)),
        };
        self.cache[slot] = CacheEntry {
            key,
            value,
            depth: line.depth,
            search: self.search,
        };
        Some(value)
    }

    /// Returns the mean, over the new tiles, of the best reply to each.
    fn mean_over_tiles<R: Rules>(&mut self, rules: &R, after: R::Position, line: Line) -> f32 {
        let mut mean = 0.0;
        // A depth that runs over the budget is thrown away, so its values do not matter.
        if self.spent > self.budget {
            return mean;
        }
        rules.each_tile(after, |next, probability| {
            let longer = Line {
                depth: line.depth - 1,
                odds: line.odds * probability,
            };
            let mut best = rules.lost();
            for dir in Direction::ALL {
                let reply = self.value_of_move(rules, next, dir, longer);
                best = reply.map_or(best, |value| value.max(best));
            }
            mean += probability * best;
        });
        mean
    }
}

/// A game as the search sees it. An afterstate is the position after a move and before its new tile.
pub(super) trait Rules {
    type Position: Copy;

    /// Returns the afterstate of a move, or `None` if it is not legal.
    fn shift(&self, position: Self::Position, dir: Direction) -> Option<Self::Position>;
    /// Visits each position that a new tile can make of an afterstate, with its probability.
    fn each_tile(&self, after: Self::Position, each: impl FnMut(Self::Position, f32));
    /// Values an afterstate without looking further.
    fn evaluate(&self, after: Self::Position) -> f32;
    /// Values an afterstate from the mean value of the move that follows it.
    fn followed_by(&self, _after: Self::Position, next: f32) -> f32 {
        next
    }
    /// Values a position that has no legal move.
    fn lost(&self) -> f32;
    /// Returns a key that is equal for afterstates that have the same future.
    fn key(&self, after: Self::Position) -> u64;
}

//! Expectimax, deepened while the budget lasts.

use super::evaluator::{Evaluator, Weights};
use super::packed::RowTables;
use super::rules::{Rules, Unpacked};
use crate::game::{Board, Direction, Mode};
use crate::model::advice::{Advice, RatedMove};

const MAX_DEPTH: u8 = 8;
/// Lines of play less likely than this are evaluated without searching further.
const UNLIKELY: f32 = 0.0004;
/// About how many times more positions the next depth takes.
const GROWTH: u32 = 6;
/// A blocked board is worth this many times [`Evaluator::scale`] less than a sorted one.
const LOSS: f32 = 40.0;
const CACHE_BITS: u32 = 15;

/// The most positions that one search may look at.
#[derive(Clone, Copy, Debug)]
pub struct Budget(pub u32);

impl Budget {
    /// For playing whole games.
    pub const STANDARD: Budget = Budget(200_000);
    /// For hints and reviews alike, so that the two agree.
    pub(crate) const THOROUGH: Budget = Budget(800_000);
}

/// An entry of the transposition table.
#[derive(Clone, Copy, Default)]
struct CacheEntry {
    key: u64,
    value: f32,
    depth: u8,
    /// Entries of earlier searches are ignored, or an answer would depend on what came before.
    search: u16,
}

/// The engine, with its tables. One serves any number of games, one search at a time.
pub struct Coach {
    evaluator: Evaluator,
    tables: RowTables,
    cache: Vec<CacheEntry>,
    searches: u16,
}

impl Default for Coach {
    fn default() -> Self {
        Coach::with_weights(Weights::TUNED)
    }
}

impl Coach {
    /// A coach with other weights, for tuning.
    pub fn with_weights(weights: Weights) -> Coach {
        let evaluator = Evaluator::new(weights);
        let cache = vec![CacheEntry::default(); 1 << CACHE_BITS];
        Coach {
            tables: RowTables::new(&evaluator),
            evaluator,
            cache,
            searches: 0,
        }
    }

    /// The move that the coach would make.
    pub fn best_move(&mut self, mode: Mode, board: &Board, budget: Budget) -> Option<Direction> {
        // A game is hard to lose while its tiles are small, so those moves get a small share.
        let budget = Budget(budget.0 >> 12u8.saturating_sub(board.max_exponent()).min(3));
        self.advise(mode, board, budget).best().map(|best| best.dir)
    }

    /// Rates every legal move.
    pub(crate) fn advise(&mut self, mode: Mode, board: &Board, budget: Budget) -> Advice {
        self.searches = self.searches.wrapping_add(1);
        if self.searches == 0 {
            self.cache.fill(CacheEntry::default());
            self.searches = 1;
        }
        let sorted = self.evaluator.sorted_board(board);
        let scale = self.evaluator.scale(board);
        let search = Search {
            cache: &mut self.cache,
            id: self.searches,
            lost: sorted - LOSS * scale,
            spent: 0,
            budget: budget.0,
        };
        let mut values = match self.tables.fit(mode, board) {
            Some((rules, packed)) => search.deepen(&rules, packed),
            None => search.deepen(
                &Unpacked {
                    mode,
                    evaluator: &self.evaluator,
                },
                *board,
            ),
        };
        values.sort_by(|a, b| b.1.total_cmp(&a.1));
        let rate = |(dir, value): (Direction, f32)| {
            // A logistic curve: near 100 for a sorted board, and near 0 for a lost one.
            let shortfall = (sorted - value) / scale;
            RatedMove {
                dir,
                value: 100.0 / (1.0 + (0.7 * shortfall - 2.2).exp()),
            }
        };
        Advice {
            moves: values.into_iter().map(rate).collect(),
        }
    }
}

struct Search<'a> {
    cache: &'a mut [CacheEntry],
    id: u16,
    lost: f32,
    spent: u32,
    budget: u32,
}

impl Search<'_> {
    /// The value of each legal move, at the greatest depth that the budget covers in full.
    fn deepen<R: Rules>(mut self, rules: &R, position: R::Position) -> Vec<(Direction, f32)> {
        let legal = || {
            Direction::ALL
                .into_iter()
                .filter_map(|dir| Some((dir, rules.shift(position, dir)?)))
        };
        let mut values: Vec<_> = legal()
            .map(|(dir, after)| (dir, rules.evaluate(after)))
            .collect();
        for depth in 1..=MAX_DEPTH {
            let deeper = legal()
                .map(|(dir, after)| (dir, self.chance(rules, after, dir, depth, 1.0)))
                .collect();
            if self.spent > self.budget {
                break;
            }
            values = deeper;
            if self.spent.saturating_mul(GROWTH) > self.budget {
                break;
            }
        }
        values
    }

    /// The mean over new tiles of the best reply to each.
    fn chance<R: Rules>(
        &mut self,
        rules: &R,
        position: R::Position,
        after: Direction,
        depth: u8,
        odds: f32,
    ) -> f32 {
        let key = rules.key(position, after);
        let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS)) as usize;
        let cached = self.cache[slot];
        if cached.key == key && cached.search == self.id && cached.depth >= depth {
            return cached.value;
        }
        if self.spent > self.budget {
            return 0.0;
        }
        let mut value = 0.0;
        rules.each_tile(position, after, |next, probability| {
            let odds = odds * probability;
            let best = if depth == 1 || odds < UNLIKELY {
                let (best, legal) = rules.evaluate_moves(next, self.lost);
                self.spent += legal * R::COST;
                best
            } else {
                let mut best = self.lost;
                for dir in Direction::ALL {
                    let Some(moved) = rules.shift(next, dir) else {
                        continue;
                    };
                    self.spent += R::COST;
                    best = best.max(self.chance(rules, moved, dir, depth - 1, odds));
                }
                best
            };
            value += probability * best;
        });
        self.cache[slot] = CacheEntry {
            key,
            value,
            depth,
            search: self.id,
        };
        value
    }
}

//! How good a board looks without searching: the sum of a score for each row and column.

use crate::game::{Board, Direction};

/// What the coach values in a line. `cargo bench --bench coach -- tune` searches for these.
#[derive(Clone, Copy, Debug)]
pub struct Weights(pub [f32; 9]);

impl Weights {
    /// The weights that the server plays by, in the order that `Evaluator::new` names them.
    pub const TUNED: Weights =
        Weights([159.60, 239.12, 8.41, 3.42, 34.56, 3.22, 42.58, 0.56, 3.23]);
}

const EXPONENTS: usize = 40;

pub(super) struct Evaluator {
    space: f32,
    pair: f32,
    step: f32,
    /// By exponent: the cost of holding a tile, which is what makes merging pay.
    load: [f32; EXPONENTS],
    /// By exponent: the height that slopes along a line are measured in.
    height: [f32; EXPONENTS],
    /// By exponent: the cost of a tile that touches neither end of its line.
    off_edge: [f32; EXPONENTS],
}

impl Evaluator {
    pub fn new(weights: Weights) -> Evaluator {
        let [
            space,
            pair,
            load,
            load_power,
            height,
            height_power,
            step,
            off_edge,
            off_edge_power,
        ] = weights.0;
        let curve = |scale: f32, power| std::array::from_fn(|at| scale * (at as f32).powf(power));
        Evaluator {
            space,
            pair,
            step,
            load: curve(load, load_power),
            height: curve(height, height_power),
            off_edge: curve(off_edge, off_edge_power),
        }
    }

    pub fn line(&self, line: &[u8]) -> f32 {
        let mut score = 0.0;
        let mut previous = None;
        for (place, &tile) in line.iter().enumerate() {
            if tile == 0 {
                score += self.space;
                continue;
            }
            score -= self.load[usize::from(tile)];
            if place != 0 && place != line.len() - 1 {
                score -= self.off_edge[usize::from(tile)];
            }
            match previous.replace(tile) {
                Some(neighbour) if neighbour == tile => score += self.pair,
                Some(neighbour) => score -= self.step * f32::from(neighbour.abs_diff(tile)),
                None => {}
            }
        }
        // A line should only rise or only fall, so the smaller of the two is a cost.
        let mut rises = 0.0f32;
        let mut falls = 0.0f32;
        for pair in line.windows(2) {
            let slope = self.height[usize::from(pair[1])] - self.height[usize::from(pair[0])];
            rises += slope.max(0.0);
            falls -= slope.min(0.0);
        }
        score - rises.min(falls)
    }

    pub fn board(&self, board: &Board) -> f32 {
        let size = board.size();
        let cells = board.exponents();
        let mut column = [0; 6];
        let mut score = 0.0;
        for (index, row) in cells.chunks(size).enumerate() {
            for (depth, tile) in column[..size].iter_mut().enumerate() {
                *tile = cells[index + depth * size];
            }
            score += self.line(row) + self.line(&column[..size]);
        }
        score
    }

    /// The score of the same tiles laid out largest first, which searches are measured against.
    pub fn sorted_board(&self, board: &Board) -> f32 {
        let mut tiles = board.exponents().to_vec();
        tiles.sort_unstable_by(|a, b| b.cmp(a));
        let mut sorted = *board;
        for (place, tile) in tiles.into_iter().enumerate() {
            sorted.set(
                board.cell_at(Direction::Left, place / board.size(), place % board.size()),
                tile,
            );
        }
        self.board(&sorted)
    }

    /// The size of the differences that matter on this board. They are larger on a larger board.
    pub fn scale(&self, board: &Board) -> f32 {
        let room = (board.exponents().len() as f32 / 16.0).powi(3).max(1.0);
        room * (self.height[usize::from(board.max_exponent())] / 4.0 + 16.0 * self.space)
    }
}

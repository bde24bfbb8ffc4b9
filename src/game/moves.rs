//! The stored form of a list of moves.

use super::Direction;

/// A move, and the play time since the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move {
    pub dir: Direction,
    pub after_ms: u32,
}

/// Moves as bytes: each is `after_ms << 2 | dir` in LEB128, so lists join by concatenation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Moves(pub Vec<u8>);

impl Moves {
    pub fn push(&mut self, made: Move) {
        let mut word = u64::from(made.after_ms) << 2 | made.dir as u64;
        while word >= 0x80 {
            self.0.push(word as u8 | 0x80);
            word >>= 7;
        }
        self.0.push(word as u8);
    }

    /// The move that starts at `offset`, and the offset of the next.
    pub fn read(&self, offset: usize) -> Option<(Move, usize)> {
        let mut word = 0;
        for (index, &byte) in self.0.get(offset..)?.iter().take(5).enumerate() {
            word |= u64::from(byte & 0x7f) << (7 * index);
            if byte < 0x80 {
                let dir = Direction::ALL[(word & 3) as usize];
                return Some((
                    Move {
                        dir,
                        after_ms: (word >> 2) as u32,
                    },
                    offset + index + 1,
                ));
            }
        }
        None
    }

    pub fn iter(&self) -> impl Iterator<Item = Move> + '_ {
        std::iter::successors(self.read(0), |&(_, next)| self.read(next)).map(|(made, _)| made)
    }
}

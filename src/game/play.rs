//! A game in play.

use serde::{Deserialize, Serialize};

use super::{Board, BoardError, Direction, MAX_MOVES, Mode, Seed, Tile};

const STARTING_TILES: u32 = 2;
const WINNING_TILE: u64 = 2048;

/// A position, and the seed that decides its new tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    mode: Mode,
    seed: Seed,
    board: Board,
    score: u64,
    moves: u32,
}

/// What one move did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// The board that the move was made on.
    pub before: Board,
    /// The move.
    pub dir: Direction,
    /// What the move's merges scored.
    pub points: u64,
    /// The tile that appeared after the move.
    pub tile: Tile,
}

impl Game {
    /// Starts a game with its two starting tiles.
    pub fn new(mode: Mode, seed: Seed) -> Game {
        let mut board = Board::empty(mode);
        for number in 0..STARTING_TILES {
            seed.place(number, &mut board, mode, None);
        }
        Game {
            mode,
            seed,
            board,
            score: 0,
            moves: 0,
        }
    }

    /// Starts a game from a given position.
    pub fn from_board(mode: Mode, seed: Seed, board: Board) -> Result<Game, BoardError> {
        Game::resume(mode, seed, board, 0, 0)
    }

    /// Picks a game up where it stood, without replaying it.
    pub fn resume(
        mode: Mode,
        seed: Seed,
        board: Board,
        score: u64,
        moves: u32,
    ) -> Result<Game, BoardError> {
        if board.size() != mode.size() {
            return Err(BoardError::WrongSize(mode));
        }
        Ok(Game {
            mode,
            seed,
            board,
            score,
            moves,
        })
    }

    /// Makes a move. One that changes nothing is not a move, and returns `None`.
    pub fn play(&mut self, dir: Direction) -> Option<Turn> {
        if self.moves >= MAX_MOVES {
            return None;
        }
        let before = self.board;
        let (mut board, points) = before.shift(self.mode, dir)?;
        let tile = self.seed.place(
            STARTING_TILES + self.moves,
            &mut board,
            self.mode,
            Some(dir),
        )?;
        self.board = board;
        self.score = self.score.saturating_add(points);
        self.moves += 1;
        Some(Turn {
            before,
            dir,
            points,
            tile,
        })
    }

    /// Returns the rules that the game is played by.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Returns the tiles as they stand.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Returns the points so far.
    pub fn score(&self) -> u64 {
        self.score
    }

    /// Returns how many moves have been made.
    pub fn moves(&self) -> u32 {
        self.moves
    }

    /// Whether a 2048 tile has been made. Play may go on.
    pub fn is_won(&self) -> bool {
        self.board.max_tile() >= WINNING_TILE
    }

    /// Whether no move is left.
    pub fn is_over(&self) -> bool {
        self.moves >= MAX_MOVES || self.board.is_blocked(self.mode)
    }

    /// Makes a game with no tiles, to show before a real one begins.
    pub(crate) fn empty(mode: Mode) -> Game {
        Game {
            mode,
            seed: Seed::from([0; 32]),
            board: Board::empty(mode),
            score: 0,
            moves: 0,
        }
    }

    /// Returns this game after a move and before its new tile, to be shown. Returns `None` if the
    /// move is not legal.
    pub(crate) fn shifted(&self, dir: Direction) -> Option<Game> {
        let (board, _) = self.board.shift(self.mode, dir)?;
        Some(Game { board, ..*self })
    }

    pub(crate) fn seed(&self) -> Seed {
        self.seed
    }

    /// Returns this game as it stood before its first move.
    pub(crate) fn restarted(&self) -> Game {
        Game::new(self.mode, self.seed)
    }
}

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

    /// Returns the move that starts at `offset`, and the offset of the next.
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

//! The replay files of 2048verse, where competitive players keep their games.
//!
//! A file is `ROWSxCOLS-1_` and then a record for each new tile, the two starting tiles included. A
//! record is three digits of base 128, largest first. From its lowest bit it holds the move in 2
//! bits, the tile's value in 2, its column in 3, its row in 3, and the time of the move in 11.

use encoding_rs::{UTF_8, WINDOWS_1252};

use super::review::{MAX_REVIEWED_MOVES, PlayedGame, PlayedMove};
use crate::game::playback::Playback;
use crate::game::{Board, Direction, Mode, Tile};

/// A file of the most moves fits in this many bytes, in any encoding and with line breaks.
pub(crate) const MAX_BYTES: usize = 7 * MAX_REVIEWED_MOVES as usize;
const STARTING_TILES: usize = 2;
/// A time is a bucket and a count. These are each bucket's first time and its step, in milliseconds.
const BUCKETS: [(u32, u32); 8] = [
    (0, 1),
    (256, 3),
    (1024, 12),
    (4096, 48),
    (16_384, 192),
    (65_536, 768),
    (266_734, 3072),
    (1_053_166, 12_288),
];
const UNKNOWN_TIME: u32 = 0x7ff;

/// Why a file cannot be reviewed. Moves are counted from 1, and rows and columns from the top left.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum VerseError {
    #[error("no replay came. Send one as in `review - < game.vrs`")]
    Empty,
    #[error("it does not start as a 2048verse replay does, with something like `4x4-1_`")]
    NoHeader,
    #[error("its board is {0}x{1}. The sizes here are 3x3, 4x4, 5x5 and 6x6")]
    Size(u8, u8),
    #[error("it goes on past move {MAX_REVIEWED_MOVES}, which is the limit of a review")]
    TooLong,
    #[error(
        "it is over {} kB, and so goes on past move {MAX_REVIEWED_MOVES} if it is a replay at all", MAX_BYTES / 1000
    )]
    TooLarge,
    #[error("{0} has a character that no replay has. Send the file itself, and not a copy as text")]
    Character(Place),
    #[error("it stops in the middle of {0}. Save the whole file again")]
    Cut(Place),
    #[error("move {0} is illegal: nothing can move {dir} there", dir = .1.name())]
    IllegalMove(usize, Direction),
    #[error("{0} is illegal: its tile is not a 2 or a 4 in an empty cell")]
    IllegalTile(Place),
}

/// The index of a record.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Place(usize);

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0.checked_sub(STARTING_TILES) {
            Some(index) => write!(f, "move {}", index + 1),
            None => write!(f, "starting tile {}", self.0 + 1),
        }
    }
}

fn digits() -> impl Iterator<Item = char> {
    let letters = ('0'..='9').chain('a'..='z').chain('A'..='Z');
    letters
        .chain('\u{c0}'..='\u{ff}')
        .chain(['\u{a4}', '\u{be}'])
}

/// Reads a file, and checks each move by the rules.
pub(crate) fn read(bytes: &[u8]) -> Result<PlayedGame, VerseError> {
    // The site saves Latin-1, and a copy as text is UTF-8. A byte order mark overrides either.
    let encoding = str::from_utf8(bytes).map_or(WINDOWS_1252, |_| UTF_8);
    let text: String = encoding.decode(bytes).0.split_whitespace().collect();
    if text.is_empty() {
        return Err(VerseError::Empty);
    }
    let (header, records) = text.split_once('_').ok_or(VerseError::NoHeader)?;
    let mode = mode_of(header)?;
    let mut game = PlayedGame {
        mode,
        skipped: 0,
        moves: Vec::new(),
        last_board: Board::empty(mode),
        score: 0,
    };
    let digits: Vec<char> = digits().collect();
    let records: Vec<char> = records.chars().collect();
    for (index, record) in records.chunks(3).enumerate() {
        let mut number = 0;
        for character in record {
            let digit = digits.iter().position(|digit| digit == character);
            number = number << 7 | digit.ok_or(VerseError::Character(Place(index)))? as u32;
        }
        if record.len() < 3 {
            return Err(VerseError::Cut(Place(index)));
        }
        play_record(&mut game, index, number)?;
    }
    match records.len() / 3 {
        index @ ..STARTING_TILES => Err(VerseError::Cut(Place(index))),
        _ => Ok(game),
    }
}

fn mode_of(header: &str) -> Result<Mode, VerseError> {
    let size = || {
        let (rows, columns) = header.split_once('-')?.0.split_once('x')?;
        rows.parse().ok().zip(columns.parse().ok())
    };
    let (rows, columns): (u8, u8) = size().ok_or(VerseError::NoHeader)?;
    let mode = Mode::for_size(rows.into());
    let is_known = rows == columns && mode.size() == usize::from(rows);
    (is_known.then_some(mode)).ok_or(VerseError::Size(rows, columns))
}

fn play_record(game: &mut PlayedGame, index: usize, record: u32) -> Result<(), VerseError> {
    let field = |lowest: u32, bits: u32| (record >> lowest & ((1 << bits) - 1)) as usize;
    if index >= STARTING_TILES {
        if game.moves.len() >= MAX_REVIEWED_MOVES as usize {
            return Err(VerseError::TooLong);
        }
        let dir = Direction::ALL[field(0, 2)];
        let (first_ms, step) = BUCKETS[field(10, 3)];
        let is_timed = record >> 10 != UNKNOWN_TIME;
        game.moves.push(PlayedMove {
            board: game.last_board,
            score: game.score,
            dir,
            after_ms: is_timed.then(|| first_ms + step * field(13, 8) as u32),
        });
        let shifted = game.last_board.shift(game.mode, dir);
        let (board, points) = shifted.ok_or(VerseError::IllegalMove(game.moves.len(), dir))?;
        game.last_board = board;
        game.score += points;
    }
    let (value, column, row) = (field(2, 2), field(4, 3), field(7, 3));
    let size = game.mode.size();
    let cell = row * size + column;
    if value > 1 || column >= size || game.last_board.exponents().get(cell) != Some(&0) {
        return Err(VerseError::IllegalTile(Place(index)));
    }
    game.last_board.set(cell, value as u8 + 1);
    Ok(())
}

/// Yields a game's file in pieces, from a playback at its start. Returns `None` if 2048verse does
/// not have the game's rules.
pub(crate) fn write(mut playback: Playback) -> Option<impl Iterator<Item = String> + Send> {
    let start = *playback.game();
    let size = start.mode().size();
    let digits: Vec<char> = digits().collect();
    let record = move |dir: Direction, tile: Tile, after_ms: u32| {
        let bucket = BUCKETS.partition_point(|&(first_ms, _)| first_ms <= after_ms) - 1;
        let (first_ms, step) = BUCKETS[bucket];
        let time = (((after_ms - first_ms) / step).min(255) << 3 | bucket as u32) as usize;
        let value = usize::from(tile.value == 4);
        let number = time << 10 | tile.row << 7 | tile.col << 4 | value << 2 | dir as usize;
        String::from_iter([14, 7, 0].map(|lowest| digits[number >> lowest & 127]))
    };
    let tiles = start.board().tiles().map(|it| record(Direction::Up, it, 0));
    let head = format!("{size}x{size}-1_{}", String::from_iter(tiles));
    let moves = std::iter::from_fn(move || {
        let after_ms = playback.peek()?.after_ms;
        let turn = playback.advance()?;
        Some(record(turn.dir, turn.tile, after_ms))
    });
    (Mode::for_size(size) == start.mode()).then(|| std::iter::once(head).chain(moves))
}

/// Encodes a piece of a file as the site does.
pub(crate) fn encode(text: &str) -> Vec<u8> {
    WINDOWS_1252.encode(text).0.into_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::play::{Move, Moves};
    use crate::game::{Game, Seed};

    /// A 2 and a 4 in the top row's middle cells. Then left after 300 ms, with a 2 in the last cell.
    /// Then down after an unknown time, with a 4 in the first.
    const BY_HAND: &str = "4x4-1_00g00A7bO\u{be}\u{fa}5";

    #[test]
    fn a_file_written_from_the_description_is_read_in_each_encoding() {
        let utf16 = BY_HAND.encode_utf16().flat_map(u16::to_le_bytes);
        for bytes in [
            encode(BY_HAND),
            BY_HAND.into(),
            format!("\u{feff}{BY_HAND}\r\n").into(),
            [0xff, 0xfe].into_iter().chain(utf16).collect(),
        ] {
            let game = read(&bytes).unwrap();
            let moves = Vec::from_iter(game.moves.iter().map(|it| (it.dir, it.after_ms)));
            assert_eq!(
                moves,
                [(Direction::Left, Some(298)), (Direction::Down, None)]
            );
            assert_eq!(
                game.last_board.to_string(),
                "4,0,0,0/0,0,0,0/0,0,0,0/2,4,0,2"
            );
        }
    }

    #[test]
    fn a_refusal_says_what_is_wrong_and_where() {
        for (text, wanted) in [
            (" \n", "no replay came"),
            ("{\"id\": 1}", "does not start as"),
            ("2x4-1_00g00A", "its board is 2x4"),
            ("8x8-1_00g00A", "its board is 8x8"),
            ("4x4-1_00g", "middle of starting tile 2"),
            ("4x4-1_00g00A7b", "middle of move 1"),
            ("4x4-1_00g00A7b?", "move 1 has a character"),
            ("4x4-1_00g00g", "starting tile 2 is illegal"),
            ("4x4-1_00g00A7bM", "move 1 is illegal: nothing can move up"),
            ("4x4-1_00g00A002", "move 1 is illegal: its tile"),
        ] {
            let error = read(text.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(wanted), "{text}: {error}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn a_written_game_is_read_back_with_its_times_to_a_step(
            mode in proptest::sample::select(Mode::ALL),
            seed: [u8; 32],
            keys in proptest::collection::vec((0..4usize, 0..200_000u32), 0..300),
        ) {
            let start = Game::new(mode, Seed::from(seed));
            let (mut game, mut moves) = (start, Moves::default());
            for (dir, after_ms) in keys {
                let dir = Direction::ALL[dir];
                if game.play(dir).is_some() {
                    moves.push(Move { dir, after_ms });
                }
            }
            let playback = Playback::new(start, moves);
            let file = write(playback.clone()).map(|pieces| encode(&String::from_iter(pieces)));
            prop_assert_eq!(file.is_none(), matches!(mode, Mode::Retro | Mode::Step));
            let Some(file) = file else { return Ok(()) };
            let mut found = read(&file).unwrap();
            let wanted = PlayedGame::last_moves(playback, game.moves(), u32::MAX);
            for (found, wanted) in found.moves.iter_mut().zip(&wanted.moves) {
                let lost = wanted.after_ms.unwrap() - found.after_ms.unwrap();
                prop_assert!(lost <= wanted.after_ms.unwrap() / 80);
                found.after_ms = wanted.after_ms;
            }
            prop_assert_eq!(found, wanted);
        }

        #[test]
        fn no_file_panics(size in 2..8u8, records in "[0-9a-zA-Z\u{c0}-\u{ff}]{0,30}") {
            let game = read(format!("{size}x{size}-1_{records}").as_bytes());
            prop_assert!(game.is_err() || records.chars().count() % 3 == 0);
        }
    }
}

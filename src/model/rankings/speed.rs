//! How long a game takes to reach each tile.

use std::collections::BTreeMap;

use crate::game::playback::Playback;
use crate::game::{Game, Turn};

/// Tiles are timed from 128 up.
pub(crate) const FIRST_TIMED_EXPONENT: u8 = 7;
/// A table of the fastest first opens at 512, since keys pressed at random win those below it.
pub(crate) const FIRST_OPENED_EXPONENT: u8 = 9;
/// A move counts as at least this long, so that pasted keys set no record.
const SHORTEST_MOVE_MS: u32 = 40;

/// Returns how much a move that took `after_ms` counts towards a record time.
pub(crate) fn counted_ms(after_ms: u32) -> u64 {
    after_ms.max(SHORTEST_MOVE_MS).into()
}

/// The play time at which a game first had a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TileTime {
    pub exponent: u8,
    pub ms: u64,
}

impl TileTime {
    /// Returns the time if this turn made a new largest tile that is timed. `game` and `ms` are
    /// those after the turn.
    pub fn made_by(turn: &Turn, game: &Game, ms: u64) -> Option<TileTime> {
        // The clock of a game that release 0.2.0 began has counted some moves as less.
        let ms = ms.max(counted_ms(0) * u64::from(game.moves()));
        let exponent = game.board().max_exponent();
        let is_new = exponent >= FIRST_TIMED_EXPONENT && exponent > turn.before.max_exponent();
        is_new.then_some(TileTime { exponent, ms })
    }
}

/// A tile that has just been made, and the player's best time to it before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Split {
    pub time: TileTime,
    pub best_ms: Option<u64>,
}

impl Split {
    pub fn is_best(self) -> bool {
        self.best_ms.is_none_or(|best| self.time.ms < best)
    }
}

/// One player's best time to each tile, in one mode.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FastestTimes(BTreeMap<u8, u64>);

impl FastestTimes {
    pub fn add(&mut self, time: TileTime) {
        let best = self.0.entry(time.exponent).or_insert(time.ms);
        *best = time.ms.min(*best);
    }

    pub fn to(&self, exponent: u8) -> Option<u64> {
        self.0.get(&exponent).copied()
    }

    /// Lists the times, smallest tile first.
    pub fn iter(&self) -> impl Iterator<Item = TileTime> {
        self.0
            .iter()
            .map(|(&exponent, &ms)| TileTime { exponent, ms })
    }
}

/// A search for the times in a stored game, which advances some moves at a time.
pub(crate) struct GameTimer {
    playback: Playback,
    /// The exponent of the game's largest tile, after which there is nothing to find.
    last_exponent: u8,
    counted_ms: u64,
    times: Vec<TileTime>,
}

impl GameTimer {
    pub fn new(playback: Playback, last_exponent: u8) -> GameTimer {
        GameTimer {
            playback,
            last_exponent,
            counted_ms: 0,
            times: Vec::new(),
        }
    }

    /// Plays as many moves as `budget` allows, and subtracts them from it. Returns true once all
    /// times are found.
    pub fn advance(&mut self, budget: &mut u32) -> bool {
        while self.playback.game().board().max_exponent() < self.last_exponent {
            if *budget == 0 {
                return false;
            }
            *budget -= 1;
            let Some((next, turn)) = self.playback.peek().zip(self.playback.advance()) else {
                break;
            };
            self.counted_ms += counted_ms(next.after_ms);
            let made = TileTime::made_by(&turn, self.playback.game(), self.counted_ms);
            self.times.extend(made);
        }
        true
    }

    pub fn times(&self) -> &[TileTime] {
        &self.times
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Direction, Mode, Seed};
    use crate::model::id::{GameId, PlayerId};
    use crate::model::play::{GameKind, GameRecord};
    use crate::model::time::Timestamp;

    #[test]
    fn each_move_counts_forty_milliseconds_at_least() {
        let start = Game::new(Mode::Six, Seed::from([5; 32]));
        let mut record =
            GameRecord::new(GameId(1), PlayerId(1), GameKind::Solo, start, Timestamp(0));
        for direction in Direction::ALL.into_iter().cycle() {
            let pause = if record.game.moves() == 1 { 5000 } else { 0 };
            record.play(direction, pause, Timestamp(0));
            if !record.new_tiles.is_empty() {
                break;
            }
        }
        let quick_moves = u64::from(record.game.moves()) - 1;
        assert_eq!(record.new_tiles[0].ms, 5000 + 40 * quick_moves);
    }

    #[test]
    fn a_replay_finds_the_times_that_play_did_however_it_is_sliced() {
        let start = Game::new(Mode::Six, Seed::from([5; 32]));
        let mut record =
            GameRecord::new(GameId(1), PlayerId(1), GameKind::Solo, start, Timestamp(0));
        for (pause, direction) in (0..2000).zip(Direction::ALL.into_iter().cycle()) {
            record.play(direction, pause, Timestamp(0));
        }
        let exponents: Vec<_> = record.new_tiles.iter().map(|time| time.exponent).collect();
        let largest = record.game.board().max_exponent();
        assert!(largest > FIRST_TIMED_EXPONENT);
        assert_eq!(exponents, Vec::from_iter(FIRST_TIMED_EXPONENT..=largest));
        for slice in [1, 7, u32::MAX] {
            let mut timer = GameTimer::new(Playback::new(start, record.tail.clone()), largest);
            while !timer.advance(&mut slice.clone()) {}
            assert_eq!(timer.times(), record.new_tiles);
        }
    }
}

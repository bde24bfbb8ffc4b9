//! What a player has achieved. No figure here mixes two modes.

use std::collections::BTreeMap;

use super::speed::{FIRST_TIMED_EXPONENT, FastestTimes};
use crate::game::Mode;
use crate::model::id::GameId;
use crate::model::play::{GameKind, GameRecord, RankStatus};
use crate::model::races::Rating;
use crate::model::time::Timestamp;

/// A chart of progress has at most this many bars.
const PROGRESS_BARS: usize = 32;

/// What a profile shows.
#[derive(Clone, Debug)]
pub(crate) struct PlayerStats {
    /// The number of days in a row on which the player played the daily.
    pub streak: u32,
    pub rating: Option<Rating>,
    /// The latest ratings in points, oldest first.
    pub rating_history: Vec<i64>,
    pub races: RaceRecord,
    /// The races that the viewer ran too. One is won by finishing ahead of the viewer.
    pub against_viewer: RaceRecord,
    /// The modes that the player has moved in, in the order of [`Mode::ALL`].
    pub modes: Vec<ModeStats>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RaceRecord {
    pub played: u64,
    pub won: u64,
}

/// What a ranked solo game adds to the figures.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SoloGame {
    pub id: GameId,
    pub mode: Mode,
    pub started_at: Timestamp,
    pub ended: bool,
    pub score: u64,
    pub max_exponent: u8,
}

impl SoloGame {
    pub fn of(record: &GameRecord) -> Option<SoloGame> {
        let game = &record.game;
        let counts = record.kind == GameKind::Solo && record.rank_status == RankStatus::Ranked;
        (counts && game.moves() > 0).then(|| SoloGame {
            id: record.id,
            mode: game.mode(),
            started_at: record.started_at,
            ended: record.ended,
            score: game.score(),
            max_exponent: game.board().max_exponent(),
        })
    }
}

/// A player's figures in one mode. Only `best` and `fastest` count a game that is still in play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ModeStats {
    pub mode: Mode,
    pub games: u64,
    pub best: u64,
    pub mean: Option<u64>,
    /// For each exponent from that of 128 up, how many games got at least that far.
    pub reached: BTreeMap<u8, u64>,
    pub fastest: FastestTimes,
    /// The mean scores of equal runs of games, oldest first.
    pub progress: Vec<u64>,
}

impl ModeStats {
    /// Works out a mode's figures from games that are sorted oldest first. Returns `None` if none
    /// is of this mode.
    pub fn new(mode: Mode, games: &[SoloGame], fastest: FastestTimes) -> Option<ModeStats> {
        let in_mode = games.iter().filter(|game| game.mode == mode);
        let best = in_mode.clone().map(|game| game.score).max()?;
        let mut scores = Vec::new();
        let mut reached = BTreeMap::new();
        for game in in_mode.filter(|game| game.ended) {
            scores.push(game.score);
            for exponent in FIRST_TIMED_EXPONENT..=game.max_exponent {
                *reached.entry(exponent).or_default() += 1;
            }
        }
        let games_in_a_bar = scores.len().div_ceil(PROGRESS_BARS).max(1);
        Some(ModeStats {
            mode,
            games: scores.len() as u64,
            best,
            mean: mean(&scores),
            reached,
            fastest,
            progress: scores
                .rchunks(games_in_a_bar)
                .rev()
                .filter_map(mean)
                .collect(),
        })
    }

    /// Lists the timed tiles that any game has reached, smallest first.
    pub fn exponents(&self) -> impl Iterator<Item = u8> + use<> {
        let timed = self.fastest.iter().map(|time| time.exponent);
        let largest = self.reached.keys().copied().chain(timed).max();
        FIRST_TIMED_EXPONENT..=largest.unwrap_or(0)
    }

    pub fn games_reaching(&self, exponent: u8) -> u64 {
        self.reached.get(&exponent).copied().unwrap_or(0)
    }
}

/// Returns the mean, rounded to the nearest whole number.
fn mean(scores: &[u64]) -> Option<u64> {
    let count = scores.len() as u128;
    let sum: u128 = scores.iter().copied().map(u128::from).sum();
    Some((sum + count / 2).checked_div(count)? as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_in_play_counts_only_for_the_best_and_other_modes_for_nothing() {
        let game = |mode, ended, score, max_exponent| SoloGame {
            id: GameId(1),
            mode,
            started_at: Timestamp(0),
            ended,
            score,
            max_exponent,
        };
        let games = [
            game(Mode::Classic, true, 1000, 7),
            game(Mode::Six, true, 90_000, 13),
            game(Mode::Classic, true, 2501, 8),
            game(Mode::Classic, false, 6000, 9),
        ];
        let stats = ModeStats::new(Mode::Classic, &games, FastestTimes::default()).unwrap();
        assert_eq!((stats.games, stats.best, stats.mean), (2, 6000, Some(1751)));
        assert_eq!(stats.reached, [(7, 2), (8, 1)].into());
        assert_eq!(stats.progress, [1000, 2501]);
        assert_eq!(
            ModeStats::new(Mode::Step, &games, FastestTimes::default()),
            None
        );
    }
}

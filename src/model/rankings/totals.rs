//! Totals of a history, whose size does not grow with it: a player's games, and a day's scores.
//!
//! Both are stored as JSON, so never rename a field.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::speed::{FIRST_TIMED_EXPONENT, FastestTimes};
use super::stats::{ModeStats, RaceRecord};
use crate::game::Mode;
use crate::model::id::GameId;
use crate::model::play::{GameKind, GameRecord, RankStatus};
use crate::model::time::Timestamp;

/// A chart of progress has at most this many bars.
const PROGRESS_BARS: u64 = 32;

/// What a ranked solo game adds to the figures.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SoloGame {
    pub id: GameId,
    pub mode: Mode,
    pub started_at: Timestamp,
    pub has_moved: bool,
    pub ended: bool,
    pub score: u64,
    pub max_exponent: u8,
}

impl SoloGame {
    pub fn of(record: &GameRecord) -> Option<SoloGame> {
        let game = &record.game;
        let counts = record.kind == GameKind::Solo && record.rank_status == RankStatus::Ranked;
        counts.then(|| SoloGame {
            id: record.id,
            mode: game.mode(),
            started_at: record.started_at,
            has_moved: game.moves() > 0,
            ended: record.ended,
            score: game.score(),
            max_exponent: game.board().max_exponent(),
        })
    }
}

/// The totals of a player's ranked solo games and races, up to a time.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct PlayerTotals {
    /// The totals hold the games and races that started by this time, except the games in `unended`.
    #[serde(skip)]
    pub until: Timestamp,
    unended: Vec<GameId>,
    modes: BTreeMap<Mode, ModeTotals>,
    races: RaceRecord,
}

impl PlayerTotals {
    /// Lists the games that were still in play when they were added. They must be added again.
    pub fn unended(&self) -> &[GameId] {
        &self.unended
    }

    /// Whether a game is among those that must still be added.
    pub fn lacks(&self, game: &SoloGame) -> bool {
        game.started_at > self.until || self.unended.contains(&game.id)
    }

    /// Adds all the games and races that these totals lack, as far as `until`. The games come oldest first.
    pub fn extend(&mut self, games: &[SoloGame], races: RaceRecord, until: Timestamp) {
        self.unended = games
            .iter()
            .filter(|game| !game.ended)
            .map(|game| game.id)
            .collect();
        for game in games.iter().filter(|game| game.has_moved) {
            self.modes.entry(game.mode).or_default().add(game);
        }
        self.races.played += races.played;
        self.races.won += races.won;
        self.until = until;
    }

    pub fn races(&self) -> RaceRecord {
        self.races
    }

    /// Returns a mode's figures, or `None` if the player has not moved in it.
    pub fn stats(&self, mode: Mode, fastest: FastestTimes) -> Option<ModeStats> {
        let totals = self.modes.get(&mode)?;
        Some(ModeStats {
            mode,
            games: totals.games,
            best: totals.best,
            mean: mean(&totals.run_sums, totals.games),
            reached: totals.reached.clone(),
            fastest,
            progress: totals.progress(),
        })
    }
}

/// The totals of one mode. Only `best` counts a game that is still in play.
#[derive(Default, Serialize, Deserialize)]
struct ModeTotals {
    games: u64,
    best: u64,
    /// For each exponent from that of 128 up, how many games got at least that far.
    reached: BTreeMap<u8, u64>,
    /// The sum of the scores in each run of games, oldest first. Only the last run may be short.
    run_sums: Vec<u64>,
}

impl ModeTotals {
    /// Returns the number of games in a run. It doubles whenever there would be too many runs for a chart.
    fn run_length(&self) -> u64 {
        self.games.div_ceil(PROGRESS_BARS).next_power_of_two()
    }

    fn add(&mut self, game: &SoloGame) {
        self.best = self.best.max(game.score);
        if !game.ended {
            return;
        }
        for exponent in FIRST_TIMED_EXPONENT..=game.max_exponent {
            *self.reached.entry(exponent).or_default() += 1;
        }
        let (earlier_games, old_length) = (self.games, self.run_length());
        self.games += 1;
        if self.run_length() > old_length {
            self.run_sums = self.run_sums.chunks(2).map(sum).collect();
        }
        let starts_run = earlier_games.is_multiple_of(self.run_length());
        match self.run_sums.last_mut() {
            Some(last) if !starts_run => *last = last.saturating_add(game.score),
            _ => self.run_sums.push(game.score),
        }
    }

    /// Returns the mean score of each run. A short last run joins the one before, so that no bar rests on
    /// fewer games than the others.
    fn progress(&self) -> Vec<u64> {
        let length = self.run_length();
        let all_but_last = (self.games / length).saturating_sub(1);
        let (earlier, last) = self
            .run_sums
            .split_at_checked(all_but_last as usize)
            .unwrap_or_default();
        let earlier = earlier.iter().map(|&run| mean(&[run], length));
        earlier
            .chain([mean(last, self.games - all_but_last * length)])
            .flatten()
            .collect()
    }
}

fn sum(scores: &[u64]) -> u64 {
    scores
        .iter()
        .fold(0, |sum, &score| sum.saturating_add(score))
}

/// Returns the mean score of the games in these runs, rounded to the nearest whole number.
fn mean(run_sums: &[u64], games: u64) -> Option<u64> {
    sum(run_sums).saturating_add(games / 2).checked_div(games)
}

/// How many players made each score in a daily.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ScoreCounts(Vec<(u64, usize)>);

impl FromIterator<(u64, usize)> for ScoreCounts {
    fn from_iter<Counts: IntoIterator<Item = (u64, usize)>>(counts: Counts) -> ScoreCounts {
        let mut by_score = BTreeMap::<u64, usize>::new();
        for (score, count) in counts {
            *by_score.entry(score).or_default() += count;
        }
        ScoreCounts(by_score.into_iter().rev().collect())
    }
}

impl ScoreCounts {
    /// Lists each score that someone made with its count, highest first.
    pub fn iter(&self) -> impl Iterator<Item = (u64, usize)> {
        self.0.iter().copied().filter(|&(_, count)| count > 0)
    }

    pub fn remove_one(&mut self, score: u64) {
        if let Ok(index) = self.0.binary_search_by(|(other, _)| score.cmp(other)) {
            self.0[index].1 = self.0[index].1.saturating_sub(1);
        }
    }

    pub fn total(&self) -> usize {
        self.iter().map(|(_, count)| count).sum()
    }

    pub fn count_above(&self, score: u64) -> usize {
        self.iter()
            .take_while(|&(other, _)| other > score)
            .map(|(_, count)| count)
            .sum()
    }

    /// Returns the score of the player who has this many others ahead of them, if there is one.
    pub fn score_at(&self, index: usize) -> Option<u64> {
        let mut passed = 0;
        let found = self.iter().find(|&(_, count)| {
            passed += count;
            passed > index
        });
        found.map(|(score, _)| score)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(id: i64, mode: Mode, ended: bool, score: u64, max_exponent: u8) -> SoloGame {
        SoloGame {
            id: GameId(id),
            mode,
            started_at: Timestamp(id),
            has_moved: true,
            ended,
            score,
            max_exponent,
        }
    }

    fn stats_of(totals: &PlayerTotals, mode: Mode) -> Option<ModeStats> {
        totals.stats(mode, FastestTimes::default())
    }

    #[test]
    fn a_game_in_play_counts_only_for_the_best_until_it_is_added_again() {
        let games = [
            game(1, Mode::Classic, true, 1000, 7),
            game(2, Mode::Six, true, 90_000, 13),
            game(3, Mode::Classic, true, 2501, 8),
            game(4, Mode::Classic, false, 6000, 9),
        ];
        let mut totals = PlayerTotals::default();
        totals.extend(&games, RaceRecord::default(), Timestamp(4));
        let stats = stats_of(&totals, Mode::Classic).unwrap();
        assert_eq!((stats.games, stats.best, stats.mean), (2, 6000, Some(1751)));
        assert_eq!(stats.reached, [(7, 2), (8, 1)].into());
        assert_eq!(stats.progress, [1000, 2501]);
        assert_eq!(stats_of(&totals, Mode::Step), None);
        assert_eq!(
            games.map(|game| totals.lacks(&game)),
            [false, false, false, true]
        );

        totals.extend(
            &[game(4, Mode::Classic, true, 7000, 9)],
            RaceRecord::default(),
            Timestamp(9),
        );
        assert_eq!(
            stats_of(&totals, Mode::Classic).unwrap().progress,
            [1000, 2501, 7000]
        );
        assert_eq!(totals.unended(), []);
    }

    #[test]
    fn the_chart_has_the_means_of_equal_runs_at_any_length() {
        let mut totals = PlayerTotals::default();
        for count in 1..=600 {
            let next = game(count as i64, Mode::Classic, true, 2 * count, 1);
            totals.extend(&[next], RaceRecord::default(), next.started_at);
            let stats = stats_of(&totals, Mode::Classic).unwrap();
            let bars = stats.progress.len() as u64;
            assert!((count.min(16)..=PROGRESS_BARS).contains(&bars), "{count}");
            // The scores are 2, 4, 6 and so on, so a run's mean is the sum of its first and last number.
            let length = 1 << (count / bars).ilog2();
            let last_of = |bar| if bar == bars { count } else { bar * length };
            let means = (1..=bars).map(|bar| (bar - 1) * length + 1 + last_of(bar));
            assert_eq!(stats.progress, Vec::from_iter(means), "{count}");
            assert_eq!(stats.mean, Some(count + 1));
        }
    }

    #[test]
    fn counts_give_each_place_its_score() {
        let mut counts = ScoreCounts::from_iter([(8, 1), (20, 1), (4, 1), (8, 1)]);
        assert_eq!(
            [0, 1, 2, 3, 4].map(|index| counts.score_at(index)),
            [Some(20), Some(8), Some(8), Some(4), None]
        );
        counts.remove_one(20);
        assert_eq!(
            (counts.total(), counts.count_above(4), counts.score_at(0)),
            (3, 2, Some(8))
        );
    }
}

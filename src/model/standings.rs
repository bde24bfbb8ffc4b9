//! Who came where in a race. Every screen, command and page shows these standings.

use super::id::PlayerId;
use super::leaderboard::Placing;
use super::name::Name;
use super::race::{Departure, Race, RaceKind};
use super::race_result::{RaceOutcome, RaceResult};
use super::rating::RatingChange;
use super::runner::{Runner, RunnerRole};

#[derive(Clone, Debug)]
pub(crate) struct Standing {
    /// From 1. There is none before the race is settled, and none for a challenger.
    pub place: Option<usize>,
    /// The score that was counted. A live copy of the runner's game can lag behind it.
    pub score: u64,
    pub rating_change: Option<RatingChange>,
    pub runner: Runner,
}

/// What a race comes to, for one who looks at it.
#[derive(Clone, Debug)]
pub(crate) enum RaceVerdict {
    Pending,
    /// With whoever left or stayed away, unless both did, or they have been erased or banned.
    CalledOff(Option<(Name, Departure)>),
    Void,
    NobodyScored,
    Placed(Placing),
    /// For a challenger: the place that their score would have had in the race.
    WouldHavePlaced(Placing),
    WonBy(Standing),
    /// The winner has been erased or banned.
    WinnerGone,
}

/// The results of a race with these runners: its entrants, and the house bot if it ran. They have no
/// changes of rating yet. A race that was run, and in which nobody scored, has none.
pub(crate) fn results(race: &Race, mut runners: Vec<Runner>) -> Vec<RaceResult> {
    let is_forfeit = race.kind == RaceKind::Rated && runners.iter().any(Runner::has_resigned);
    let has_winner = is_forfeit || runners.iter().any(|runner| runner.game.score() > 0);
    if race.outcome == Some(RaceOutcome::Finished) && !has_winner {
        return Vec::new();
    }
    runners.sort_by(Runner::compare);
    let result = |(place, runner): (usize, Runner)| {
        Some(RaceResult {
            player: runner.player()?,
            game: runner.game_id,
            place,
            score: runner.game.score(),
            rating_change: None,
        })
    };
    (1..).zip(runners).filter_map(result).collect()
}

/// The best is first. An entrant whose game an admin has removed is left out.
pub(crate) fn standings(race: &Race, mut runners: Vec<Runner>) -> Vec<Standing> {
    runners.sort_by(Runner::compare);
    let mut rows: Vec<Standing> = Vec::new();
    let mut others = Vec::new();
    for runner in runners {
        match runner.role {
            RunnerRole::Entrant(player) if !race.results.is_empty() => {
                rows.extend(race.result_of(player).map(|result| Standing {
                    place: Some(result.place),
                    score: result.score,
                    rating_change: result.rating_change,
                    runner: Runner {
                        game_id: result.game,
                        ..runner
                    },
                }));
            }
            _ => others.push(runner),
        }
    }
    rows.sort_by_key(|row| row.place);
    for runner in others {
        insert(race, &mut rows, runner);
    }
    rows
}

/// A house bot and an erased runner have no stored result. Each takes the first place that is free
/// behind those who beat them. Nobody else takes one.
fn insert(race: &Race, rows: &mut Vec<Standing>, runner: Runner) {
    let is_ahead = |row: &Standing| row.runner.compare(&runner).is_le();
    let mut index = rows.iter().rposition(is_ahead).map_or(0, |last| last + 1);
    let has_places = !race.results.is_empty() || runner.game.score() > 0;
    let mut place = None;
    if runner.player().is_none() && race.outcome.is_some() && has_places {
        let stored = race.results.iter().map(|result| result.place);
        let taken: Vec<_> = stored
            .chain(rows.iter().filter_map(|row| row.place))
            .collect();
        let last_ahead = rows[..index].iter().filter_map(|row| row.place).max();
        place = (last_ahead.unwrap_or(0) + 1..).find(|place| !taken.contains(place));
        let is_higher = |row: &Standing| row.place.is_some() && row.place < place;
        index = index.max(rows.iter().rposition(is_higher).map_or(0, |last| last + 1));
    }
    let row = Standing {
        place,
        score: runner.game.score(),
        rating_change: None,
        runner,
    };
    rows.insert(index, row);
}

pub(crate) fn verdict(race: &Race, rows: &[Standing], viewer: Option<PlayerId>) -> RaceVerdict {
    let total = rows.iter().filter_map(|row| row.place).max().unwrap_or(0);
    let own = viewer.and_then(|player| rows.iter().position(|row| row.runner.is(player)));
    let is_challenger = |index: usize| matches!(rows[index].runner.role, RunnerRole::Challenger(_));
    match (race.outcome, own.map(|index| (index, rows[index].place))) {
        (None, _) => RaceVerdict::Pending,
        (_, Some((index, _))) if is_challenger(index) => {
            let ahead = rows[..index].iter().filter_map(|row| row.place).max();
            RaceVerdict::WouldHavePlaced(Placing {
                rank: ahead.unwrap_or(0) + 1,
                total: total + 1,
            })
        }
        (Some(RaceOutcome::Void), _) => RaceVerdict::Void,
        (Some(RaceOutcome::CalledOff), _) => RaceVerdict::CalledOff(only_leaver(race, rows)),
        _ if total == 0 => RaceVerdict::NobodyScored,
        (_, Some((_, Some(rank)))) => RaceVerdict::Placed(Placing { rank, total }),
        _ => match rows.iter().find(|row| row.place == Some(1)) {
            Some(winner) => RaceVerdict::WonBy(winner.clone()),
            None => RaceVerdict::WinnerGone,
        },
    }
}

/// Whether a place belongs to someone who has been banned or erased, and is not shown.
pub(crate) fn has_missing_places(rows: &[Standing]) -> bool {
    let places = rows.iter().filter_map(|row| row.place);
    places.clone().max().unwrap_or(0) > places.count()
}

fn only_leaver(race: &Race, rows: &[Standing]) -> Option<(Name, Departure)> {
    let mut leavers = rows.iter().filter_map(|row| {
        let departure = race.entrant(row.runner.player()?)?.departure?;
        Some((row.runner.name.clone(), departure))
    });
    leavers.next().filter(|_| leavers.next().is_none())
}

impl Standing {
    /// Returns the runner's wins in the room's series so far, or `None` outside a room.
    pub fn series_wins(&self, race: &Race) -> Option<u32> {
        Some(race.room_state()?.wins_of(self.runner.player()?))
    }
}

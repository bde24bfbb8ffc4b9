//! The runners of a race, and who came where. Every screen, command and page shows these standings.

use std::cmp::{Ordering, Reverse};

use super::house_bot::HouseBot;
use super::rating::RatingChange;
use super::{Departure, Race, RaceFormat, RaceKind, RaceOutcome, RaceResult};
use crate::game::Game;
use crate::model::accounts::Name;
use crate::model::id::{GameId, PlayerId};
use crate::model::play::{GameSummary, RankStatus};
use crate::model::rankings::Placing;
use crate::model::time::Millis;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RunnerRole {
    Entrant(PlayerId),
    /// Someone who ran the seed after the race.
    Challenger(PlayerId),
    /// A house bot. `None` is the one bot of release 0.1.0.
    HouseBot(Option<HouseBot>),
    /// An entrant who has since been erased. They keep their place.
    Erased,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RunState {
    Running,
    Blocked,
    /// The runner has made the goal tile, and ranks by the time of that.
    AtGoal,
    /// The game has ended with moves left on the board.
    Stopped,
    /// The runner has resigned, and ranks behind all who stay, whatever their score.
    Resigned,
}

/// How one runner stands in a race.
#[derive(Clone, Debug)]
pub(crate) struct Runner {
    pub role: RunnerRole,
    pub name: Name,
    pub game: Game,
    /// This is `None` if the runner has no game of their own to replay.
    pub game_id: Option<GameId>,
    /// How long after its start the score last rose, which settles ties.
    pub scored_after: Millis,
    pub state: RunState,
}

impl Runner {
    /// Makes a runner who stands at this position, and has no stored game.
    pub fn at(
        role: RunnerRole,
        name: Name,
        format: RaceFormat,
        game: Game,
        scored_after: Millis,
    ) -> Runner {
        Runner {
            role,
            name,
            game,
            game_id: None,
            scored_after,
            state: match game.is_over() {
                _ if format.is_goal_reached(&game) => RunState::AtGoal,
                true => RunState::Blocked,
                false => RunState::Running,
            },
        }
    }

    pub fn of(game: &GameSummary, name: Name) -> Runner {
        let role = match game.rank_status {
            RankStatus::Challenge => RunnerRole::Challenger(game.player),
            _ => RunnerRole::Entrant(game.player),
        };
        let format = game.slot.kind.race_format().unwrap_or(RaceFormat::STANDARD);
        let mut runner = Runner::at(
            role,
            name,
            format,
            game.game,
            game.scored_at - game.started_at,
        );
        runner.game_id = Some(game.id);
        if game.ended && runner.state == RunState::Running {
            runner.state = RunState::Stopped;
        }
        runner
    }

    /// Makes a runner of a race's entrant, with their game if they have one.
    pub fn entrant(race: &Race, player: PlayerId, name: Name, game: Option<GameSummary>) -> Runner {
        let runner = match game {
            Some(game) => Runner::of(&game, name),
            None => Runner::at(
                RunnerRole::Entrant(player),
                name,
                race.format,
                race.start(),
                0,
            ),
        };
        runner.in_race(race)
    }

    pub fn erased(format: RaceFormat, game: Game, scored_after: Millis) -> Runner {
        Runner::at(
            RunnerRole::Erased,
            Name::stored("?"),
            format,
            game,
            scored_after,
        )
    }

    /// Adds what the race knows of this runner and their game does not show, such as a resignation.
    pub fn in_race(mut self, race: &Race) -> Runner {
        match self.player().and_then(|player| race.entrant(player)) {
            Some(own) if own.departure == Some(Departure::Resigned) => {
                self.state = RunState::Resigned
            }
            Some(own) if own.is_done() && self.is_running() => self.state = RunState::Stopped,
            _ => {}
        }
        self
    }

    pub fn is_challenger(&self) -> bool {
        matches!(self.role, RunnerRole::Challenger(_))
    }

    pub fn is_running(&self) -> bool {
        self.state == RunState::Running
    }

    pub fn has_resigned(&self) -> bool {
        self.state == RunState::Resigned
    }

    /// Returns the time to the goal tile, if the runner has made it. The merge that makes it is a
    /// run's last move, and scores.
    pub fn goal_ms(&self) -> Option<u64> {
        (self.state == RunState::AtGoal).then_some(self.scored_after.max(1) as u64)
    }

    /// Returns the runner's player. A house bot and an erased runner have none.
    pub fn player(&self) -> Option<PlayerId> {
        match self.role {
            RunnerRole::Entrant(player) | RunnerRole::Challenger(player) => Some(player),
            RunnerRole::HouseBot(_) | RunnerRole::Erased => None,
        }
    }

    pub fn is(&self, player: PlayerId) -> bool {
        self.player() == Some(player)
    }

    /// Orders two runners, with the leader first.
    pub fn compare(&self, other: &Runner) -> Ordering {
        self.sort_key().cmp(&other.sort_key())
    }

    fn sort_key(&self) -> impl Ord {
        let merit = Reverse(merit(self.goal_ms(), self.game.score()));
        (self.has_resigned(), merit, self.scored_after, &self.name)
    }
}

/// Returns a value that is greater for the better run: the goal comes first and the sooner the better,
/// and then the score.
pub(crate) fn merit(goal_ms: Option<u64>, score: u64) -> impl Ord + Copy {
    (goal_ms.map(Reverse), score)
}

/// Returns a player's index among the runners.
pub(crate) fn index_of(player: PlayerId, runners: &[Runner]) -> Option<usize> {
    runners.iter().position(|runner| runner.is(player))
}

#[derive(Clone, Debug)]
pub(crate) struct Standing {
    /// The place, from 1. There is none before the race is settled, and none for a challenger.
    pub place: Option<usize>,
    /// The score that was counted. A live copy of the runner's game can lag behind it.
    pub score: u64,
    /// The time to the goal tile that was counted, if the runner made it.
    pub goal_ms: Option<u64>,
    pub rating_change: Option<RatingChange>,
    pub runner: Runner,
}

/// How a race ended, from one viewer's side.
#[derive(Clone, Debug)]
pub(crate) enum RaceVerdict {
    Pending,
    /// The race was called off. This names who left or stayed away, unless both did or that player
    /// is gone.
    CalledOff(Option<(Name, Departure)>),
    Void,
    NobodyScored,
    Placed(Placing),
    /// The viewer is a challenger, whose score would have had this place in the race.
    WouldHavePlaced(Placing),
    WonBy(Standing),
    /// The winner has been erased or banned.
    WinnerGone,
}

/// Works out the results of a race from its entrants and any house bot, without changes of rating.
/// A finished race in which nobody scored has no results.
pub(crate) fn results(race: &Race, mut runners: Vec<Runner>) -> Vec<RaceResult> {
    let is_forfeit = race.kind == RaceKind::Rated && runners.iter().any(Runner::has_resigned);
    let scorers = runners.iter().filter(|it| it.game.score() > 0).count();
    let has_winner = is_forfeit || scorers > 0;
    if race.outcome == Some(RaceOutcome::Finished) && !has_winner {
        return Vec::new();
    }
    runners.sort_by(Runner::compare);
    let result = |(place, runner): (usize, Runner)| {
        Some(RaceResult {
            player: runner.player()?,
            game: runner.game_id,
            place,
            runners: scorers,
            score: runner.game.score(),
            goal_ms: runner.goal_ms(),
            rating_change: None,
        })
    };
    (1..).zip(runners).filter_map(result).collect()
}

/// Lists a race's standings, best first. An entrant whose game an admin has removed is left out.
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
                    goal_ms: result.goal_ms,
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

/// Inserts a runner who has no stored result. A house bot or an erased runner takes the first free
/// place behind those who beat them, and a challenger takes none.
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
        goal_ms: runner.goal_ms(),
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

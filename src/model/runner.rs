//! One runner's position in a race.

use super::id::PlayerId;
use super::name::Name;
use super::race::{RACE_LENGTH, Race};
use super::record::{GameRecord, RankStatus};
use super::time::Millis;
use crate::game::Game;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RunnerRole {
    Entrant(PlayerId),
    /// Someone who ran the seed after the race.
    Challenger(PlayerId),
    HouseBot,
}

/// How one runner stands in a race.
#[derive(Clone, Debug)]
pub(crate) struct Runner {
    pub role: RunnerRole,
    pub name: Name,
    pub game: Game,
    /// How long after its start the score last rose, which settles ties.
    pub scored_after: Millis,
    /// Whether the board is blocked.
    pub blocked: bool,
}

impl Runner {
    /// A runner who has yet to move.
    pub fn at_start(role: RunnerRole, name: Name, race: &Race) -> Runner {
        Runner {
            role,
            name,
            game: race.start(),
            scored_after: RACE_LENGTH,
            blocked: false,
        }
    }

    /// The house bot at the start. No player can have its name, which holds a space.
    pub fn house_bot(race: &Race) -> Runner {
        Runner::at_start(RunnerRole::HouseBot, Name::stored("house bot"), race)
    }

    pub fn of(record: &GameRecord, name: Name) -> Runner {
        let late = record.rank_status == RankStatus::Challenge;
        Runner {
            role: if late {
                RunnerRole::Challenger(record.player)
            } else {
                RunnerRole::Entrant(record.player)
            },
            name,
            game: record.game,
            scored_after: record.scored_at - record.started_at,
            blocked: record.game.is_over(),
        }
    }

    pub fn is(&self, player: PlayerId) -> bool {
        matches!(self.role, RunnerRole::Entrant(id) | RunnerRole::Challenger(id) if id == player)
    }

    /// Sorts the leader first.
    pub fn sort_key(&self) -> impl Ord + use<> {
        (
            std::cmp::Reverse(self.game.score()),
            self.scored_after,
            self.name.clone(),
        )
    }
}

/// A player's place among the runners, from 1.
pub(crate) fn place_of(player: PlayerId, runners: &[Runner]) -> Option<usize> {
    let own = runners.iter().find(|runner| runner.is(player))?.sort_key();
    let ahead = runners.iter().filter(|runner| runner.sort_key() < own);
    Some(1 + ahead.count())
}

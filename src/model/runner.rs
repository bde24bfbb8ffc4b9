//! One runner's position in a race.

use std::cmp::{Ordering, Reverse};

use super::house_bot::HouseBot;
use super::id::PlayerId;
use super::name::Name;
use super::race::Race;
use super::record::{GameRecord, RankStatus};
use super::time::Millis;
use crate::game::Game;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RunnerRole {
    Entrant(PlayerId),
    /// Someone who ran the seed after the race.
    Challenger(PlayerId),
    /// `None` is the bot of release 0.1.0.
    HouseBot(Option<HouseBot>),
    /// An entrant who has since been erased. They keep their place.
    Erased,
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
            scored_after: 0,
            blocked: false,
        }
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

    pub fn erased(game: Game, scored_after: Millis) -> Runner {
        Runner {
            role: RunnerRole::Erased,
            name: Name::stored("?"),
            game,
            scored_after,
            blocked: game.is_over(),
        }
    }

    /// `None` for a house bot, and for someone who has been erased.
    pub fn player(&self) -> Option<PlayerId> {
        match self.role {
            RunnerRole::Entrant(player) | RunnerRole::Challenger(player) => Some(player),
            RunnerRole::HouseBot(_) | RunnerRole::Erased => None,
        }
    }

    pub fn is(&self, player: PlayerId) -> bool {
        self.player() == Some(player)
    }

    /// Sorts the leader first.
    pub fn compare(&self, other: &Runner) -> Ordering {
        self.sort_key().cmp(&other.sort_key())
    }

    fn sort_key(&self) -> impl Ord {
        (Reverse(self.game.score()), self.scored_after, &self.name)
    }
}

/// A player's index among the runners.
pub(crate) fn index_of(player: PlayerId, runners: &[Runner]) -> Option<usize> {
    runners.iter().position(|runner| runner.is(player))
}

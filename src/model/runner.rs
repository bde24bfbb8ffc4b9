//! One runner's position in a race.

use std::cmp::{Ordering, Reverse};

use super::house_bot::HouseBot;
use super::id::{GameId, PlayerId};
use super::name::Name;
use super::race::{Departure, Race};
use super::record::{GameSummary, RankStatus};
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RunState {
    Running,
    Blocked,
    /// The game has ended with moves left on the board.
    Stopped,
    /// They are behind all who stay, whatever their score.
    Resigned,
}

/// How one runner stands in a race.
#[derive(Clone, Debug)]
pub(crate) struct Runner {
    pub role: RunnerRole,
    pub name: Name,
    pub game: Game,
    /// `None` if they have no game of their own to replay.
    pub game_id: Option<GameId>,
    /// How long after its start the score last rose, which settles ties.
    pub scored_after: Millis,
    pub state: RunState,
}

impl Runner {
    /// A runner who stands at this position, and has no stored game.
    pub fn at(role: RunnerRole, name: Name, game: Game, scored_after: Millis) -> Runner {
        Runner {
            role,
            name,
            game,
            game_id: None,
            scored_after,
            state: match game.is_over() {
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
        let mut runner = Runner::at(role, name, game.game, game.scored_at - game.started_at);
        runner.game_id = Some(game.id);
        if game.ended && runner.state == RunState::Running {
            runner.state = RunState::Stopped;
        }
        runner
    }

    /// One of a race's entrants, with their game if they have one.
    pub fn entrant(race: &Race, player: PlayerId, name: Name, game: Option<GameSummary>) -> Runner {
        let runner = match game {
            Some(game) => Runner::of(&game, name),
            None => Runner::at(RunnerRole::Entrant(player), name, race.start(), 0),
        };
        runner.in_race(race)
    }

    pub fn erased(game: Game, scored_after: Millis) -> Runner {
        Runner::at(RunnerRole::Erased, Name::stored("?"), game, scored_after)
    }

    /// With what the race knows of them, and their game does not say.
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
        let score = Reverse(self.game.score());
        (self.has_resigned(), score, self.scored_after, &self.name)
    }
}

/// A player's index among the runners.
pub(crate) fn index_of(player: PlayerId, runners: &[Runner]) -> Option<usize> {
    runners.iter().position(|runner| runner.is(player))
}

//! A race: a seed, a start time and who is in it.

use super::house_bot::HouseRun;
use super::id::{PlayerId, RaceId, ServerId};
use super::rating::{RatingChange, Strength};
use super::room::{Room, RoomState};
use super::time::{MINUTE, Millis, SECOND, Timestamp};
use crate::game::{Game, Mode, Seed};

pub(crate) const RACE_LENGTH: Millis = 3 * MINUTE;
pub(crate) const COUNTDOWN: Millis = 3 * SECOND;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum RaceKind {
    Room(RoomState),
    /// A quick match.
    Rated,
    /// A race by invitation, or a quick match of release 0.1.0.
    Unrated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entrant {
    pub player: PlayerId,
    /// Where they joined. If that server dies, their place in a lobby is freed.
    pub server: ServerId,
    pub ready: bool,
    /// Whether their board is blocked.
    pub finished: bool,
    /// In a rated race, their rival's at the start. It outlasts a rival who deletes their player.
    pub rival: Option<Strength>,
    /// `None` until a rated race is settled.
    pub rating_change: Option<RatingChange>,
}

impl Entrant {
    /// One who is ready.
    pub fn new(player: PlayerId, server: ServerId) -> Entrant {
        Entrant {
            player,
            server,
            ready: true,
            finished: false,
            rival: None,
            rating_change: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Race {
    pub id: RaceId,
    pub kind: RaceKind,
    pub seed: Seed,
    /// `None` only for a room's lobby.
    pub starts_at: Option<Timestamp>,
    /// In the order that they came.
    pub entrants: Vec<Entrant>,
    pub house_run: Option<HouseRun>,
    /// Whether its results are stored, and have counted for ratings and series.
    pub is_settled: bool,
    /// Who has said "good game", in order. It is not stored.
    pub good_games: Vec<PlayerId>,
}

impl Race {
    pub fn new(id: RaceId, kind: RaceKind, seed: Seed) -> Race {
        Race {
            id,
            kind,
            seed,
            starts_at: None,
            entrants: Vec::new(),
            house_run: None,
            is_settled: false,
            good_games: Vec::new(),
        }
    }

    pub fn room_state(&self) -> Option<&RoomState> {
        match &self.kind {
            RaceKind::Room(room) => Some(room),
            RaceKind::Rated | RaceKind::Unrated => None,
        }
    }

    pub fn room(&self) -> Option<&Room> {
        Some(&self.room_state()?.name)
    }

    /// The room, if this race is not the first of its series.
    pub fn series(&self) -> Option<&RoomState> {
        self.room_state().filter(|room| room.series != self.id)
    }

    /// The position that every runner starts from.
    pub fn start(&self) -> Game {
        Game::new(Mode::Classic, self.seed)
    }

    pub fn entrant(&self, player: PlayerId) -> Option<&Entrant> {
        self.entrants
            .iter()
            .find(|entrant| entrant.player == player)
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.entrants.iter().map(|entrant| entrant.player)
    }

    pub fn ends_at(&self) -> Option<Timestamp> {
        Some(self.starts_at? + RACE_LENGTH)
    }

    pub fn has_started(&self, now: Timestamp) -> bool {
        self.starts_at.is_some_and(|start| start <= now)
    }

    /// Whether its countdown has begun. From then on its start does not change.
    pub fn has_countdown_begun(&self, now: Timestamp) -> bool {
        self.has_started(now + COUNTDOWN)
    }

    pub fn is_over(&self, now: Timestamp) -> bool {
        self.ends_at().is_some_and(|end| end <= now)
            || (self.has_started(now) && self.entrants.iter().all(|entrant| entrant.finished))
    }
}

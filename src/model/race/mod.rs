//! A race, as a state machine. It alone says who may enter, when it ends and whether it counts.
//!
//! ```text
//! gathering ─► counting down ─► running ─► ending ─► finished, called off or void
//! ```
//!
//! This file has the state, and what follows from it. [`lobby`] has the steps of a room that is
//! gathering, and [`running`] has those from the countdown on. A race of two has no lobby.

pub(crate) mod format;
pub(crate) mod lobby;
pub(crate) mod running;
#[cfg(test)]
pub(crate) mod tests;

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use self::format::RaceFormat;
use super::house_bot::HouseRun;
use super::id::{PlayerId, RaceId, ServerId};
use super::race_result::{RaceOutcome, RaceResult};
use super::rating::Strength;
use super::room::{Room, RoomState};
use super::time::{Millis, SECOND, Timestamp};
use crate::game::{Game, Seed};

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
pub(crate) enum RacePhase {
    Gathering,
    CountingDown,
    Running,
    /// No move counts any more, and the runners' servers have yet to save the last ones.
    Ending,
    Settled(RaceOutcome),
}

/// Why an entrant is out of a race. The numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Departure {
    Resigned = 1,
    /// They made no first move in time.
    Absent = 2,
}

impl Departure {
    pub fn from_number(number: i64) -> Option<Departure> {
        let mut all = [Departure::Resigned, Departure::Absent].into_iter();
        all.find(|&departure| departure as i64 == number)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub player: PlayerId,
    /// The server that they wait or run on.
    pub server: ServerId,
    pub ready: bool,
    #[serde(default)]
    pub has_moved: bool,
    /// Whether their game has ended.
    pub finished: bool,
    #[serde(skip)]
    pub departure: Option<Departure>,
    /// In a rated race, their rival's at the start. It outlasts a rival who deletes their player.
    pub rival: Option<Strength>,
}

impl Entrant {
    /// One who is ready.
    pub fn new(player: PlayerId, server: ServerId) -> Entrant {
        Entrant {
            player,
            server,
            ready: true,
            has_moved: false,
            finished: false,
            departure: None,
            rival: None,
        }
    }

    /// A first move that comes as they are being marked absent is too late.
    pub fn has_stayed_away(&self) -> bool {
        !self.has_moved || self.departure == Some(Departure::Absent)
    }

    /// Whether they will make no more moves.
    pub fn is_done(&self) -> bool {
        self.finished || self.departure.is_some()
    }
}

/// A race as it is stored and sent. Only the steps of a [`Race`] change one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RaceData {
    pub id: RaceId,
    pub kind: RaceKind,
    pub seed: Seed,
    /// It is set when the countdown begins, and never changes.
    pub starts_at: Option<Timestamp>,
    /// In the order that they came.
    pub entrants: Vec<Entrant>,
    pub house_run: Option<HouseRun>,
    /// The servers that have had a runner, and have yet to report that all their moves are saved.
    pub awaited: Vec<ServerId>,
    /// Whether an outage has kept a runner from playing, or may have lost their moves.
    pub was_cut: bool,
    /// It is set once, in the transaction that stores the results and changes the ratings.
    pub outcome: Option<RaceOutcome>,
    pub results: Vec<RaceResult>,
    /// Who has said "good game", in order. It is not stored.
    pub good_games: Vec<PlayerId>,
}

impl RaceData {
    pub fn new(id: RaceId, kind: RaceKind, seed: Seed) -> RaceData {
        RaceData {
            id,
            kind,
            seed,
            starts_at: None,
            entrants: Vec::new(),
            house_run: None,
            awaited: Vec::new(),
            was_cut: false,
            outcome: None,
            results: Vec::new(),
            good_games: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Race(RaceData);

impl From<RaceData> for Race {
    fn from(data: RaceData) -> Race {
        Race(data)
    }
}

impl Deref for Race {
    type Target = RaceData;

    fn deref(&self) -> &RaceData {
        &self.0
    }
}

impl Race {
    pub fn phase(&self, now: Timestamp) -> RacePhase {
        match (self.starts_at, self.outcome) {
            (None, _) => RacePhase::Gathering,
            (_, Some(outcome)) => RacePhase::Settled(outcome),
            (Some(start), None) if start + self.format().length <= now || self.is_decided() => {
                RacePhase::Ending
            }
            (Some(start), None) if now < start => RacePhase::CountingDown,
            (Some(_), None) => RacePhase::Running,
        }
    }

    pub fn is_gathering(&self) -> bool {
        self.starts_at.is_none()
    }

    pub fn is_over(&self, now: Timestamp) -> bool {
        matches!(self.phase(now), RacePhase::Ending | RacePhase::Settled(_))
    }

    /// Whether this player's clock is running, or is about to.
    pub fn is_run_by(&self, player: PlayerId, now: Timestamp) -> bool {
        let is_on = !self.is_gathering() && !self.is_over(now);
        is_on && self.entrant(player).is_some_and(|own| !own.is_done())
    }

    pub fn format(&self) -> RaceFormat {
        RaceFormat::STANDARD
    }

    pub fn start(&self) -> Game {
        self.format().start(self.seed)
    }

    pub fn ends_at(&self) -> Option<Timestamp> {
        Some(self.starts_at? + self.format().length)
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

    pub fn entrant(&self, player: PlayerId) -> Option<&Entrant> {
        self.entrants
            .iter()
            .find(|entrant| entrant.player == player)
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.entrants.iter().map(|entrant| entrant.player)
    }

    pub fn result_of(&self, player: PlayerId) -> Option<&RaceResult> {
        self.results.iter().find(|result| result.player == player)
    }

    /// Takes out a player who no longer exists.
    pub fn remove_erased(&mut self, player: PlayerId) {
        self.0.entrants.retain(|entrant| entrant.player != player);
        self.0.results.retain(|result| result.player != player);
    }

    /// Whether all runs have ended, or someone has left a race that two never ran. A runner whom an
    /// outage has thrown out is not waited for once the others are done.
    fn is_decided(&self) -> bool {
        let staying = self.entrants.iter().filter(|it| it.departure.is_none());
        let is_abandoned = staying.count() == 1 && self.entrants.len() > 1;
        let is_thrown_out = |it: &Entrant| self.was_cut && !self.awaited.contains(&it.server);
        let mut awaited = self.entrants.iter().filter(|it| !is_thrown_out(it));
        let has_any_ended = self.entrants.iter().any(Entrant::is_done);
        (is_abandoned && self.lacked_a_runner()) || (has_any_ended && awaited.all(Entrant::is_done))
    }

    fn entrant_mut(&mut self, player: PlayerId) -> Option<&mut Entrant> {
        let mut entrants = self.0.entrants.iter_mut();
        entrants.find(|entrant| entrant.player == player)
    }

    fn begin_countdown(&mut self, now: Timestamp) {
        self.0.starts_at = Some(now + COUNTDOWN);
        for server in Vec::from_iter(self.entrants.iter().map(|entrant| entrant.server)) {
            self.await_server(server);
        }
    }

    fn await_server(&mut self, server: ServerId) {
        if !self.awaited.contains(&server) {
            self.0.awaited.push(server);
        }
    }
}

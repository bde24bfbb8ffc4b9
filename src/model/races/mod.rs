//! A race, as a state machine. It alone says who may enter, when it ends and whether it counts.
//!
//! ```text
//! gathering ─► counting down ─► running ─► ending ─► finished, called off or void
//! ```
//!
//! This file has the state, and what follows from it. [`lobby`] has the steps of a room that is
//! gathering, and [`running`] has those from the countdown on. A race of two has no lobby.

pub(crate) mod house_bot;
pub(crate) mod league;
pub(crate) mod lobby;
pub(crate) mod offer;
pub(crate) mod rating;
pub(crate) mod room;
pub(crate) mod running;
pub(crate) mod schedule;
pub(crate) mod standings;
#[cfg(test)]
pub(crate) mod tests;

use derive_more::{Deref, From};
use serde::{Deserialize, Serialize};
use strum::FromRepr;

use super::id::{GameId, PlayerId, RaceId, ServerId};
use super::time::{Millis, SECOND, Timestamp};
use crate::game::{Game, Seed};

pub(crate) use self::house_bot::{HouseBot, HouseRun};
pub(crate) use self::league::{League, LeagueRow, LeagueSpan, LeagueTotal, RoomHistory};
pub(crate) use self::lobby::{EntryWish, HostAction, LobbyError, MAX_RUNNERS, SERIES_BREAK};
pub(crate) use self::offer::{MAX_BLOCKS, Offer};
pub(crate) use self::rating::{
    PER_POINT, PROVISIONAL_DEVIATION, Rating, RatingChange, Strength, VARIANCE_PER_SECOND, Verdict,
    points,
};
pub(crate) use self::room::{Room, RoomState, Round};
pub(crate) use self::running::{
    CALL_OFFS_COUNT_FOR, FIRST_MOVE_WITHIN, ServerReport, next_rated_race_at,
};
pub(crate) use self::schedule::{
    EventPlan, ListedEvent, OpenEvent, Repeat, Schedule, StartedRound,
};
pub(crate) use self::standings::{
    RaceVerdict, RunState, Runner, RunnerRole, Standing, index_of, standings,
};

pub(crate) use super::race_format::{FormatPart, LONGEST_RACE, RaceFormat};

pub(crate) const COUNTDOWN: Millis = 3 * SECOND;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum RaceKind {
    Room(Box<RoomState>),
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(i64)]
pub(crate) enum Departure {
    Resigned = 1,
    /// The entrant made no first move in time.
    Absent = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub player: PlayerId,
    /// The server that the entrant waits or runs on.
    pub server: ServerId,
    pub ready: bool,
    #[serde(default)]
    pub has_moved: bool,
    /// Whether their game has ended.
    pub finished: bool,
    #[serde(skip)]
    pub departure: Option<Departure>,
    /// In a rated race, the rival's strength at the start. It is kept even if the rival deletes
    /// their player.
    pub rival: Option<Strength>,
}

impl Entrant {
    /// Makes an entrant who is ready.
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

    /// Whether the entrant never ran. A first move that comes as they are being marked absent is
    /// too late.
    pub fn has_stayed_away(&self) -> bool {
        !self.has_moved || self.departure == Some(Departure::Absent)
    }

    /// Whether the entrant will make no more moves.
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
    /// The format changes only in a lobby.
    pub format: RaceFormat,
    /// The start is set when the countdown begins, and never changes.
    pub starts_at: Option<Timestamp>,
    /// The entrants, in the order in which they came.
    pub entrants: Vec<Entrant>,
    pub house_run: Option<HouseRun>,
    /// The servers that have had a runner, and have yet to report that all their moves are saved.
    pub awaited: Vec<ServerId>,
    /// Whether an outage has kept a runner from playing, or may have lost their moves.
    pub was_cut: bool,
    /// The outcome is set once, in the transaction that stores the results and changes the ratings.
    pub outcome: Option<RaceOutcome>,
    pub results: Vec<RaceResult>,
    /// The entrants who have said "good game", in order. This is not stored.
    pub good_games: Vec<PlayerId>,
}

impl RaceData {
    pub fn new(id: RaceId, kind: RaceKind, seed: Seed) -> RaceData {
        RaceData {
            id,
            kind,
            seed,
            format: RaceFormat::STANDARD,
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

#[derive(Clone, Debug, PartialEq, Eq, Deref, From)]
pub(crate) struct Race(RaceData);

impl Race {
    pub fn phase(&self, now: Timestamp) -> RacePhase {
        match (self.starts_at, self.outcome) {
            (None, _) => RacePhase::Gathering,
            (_, Some(outcome)) => RacePhase::Settled(outcome),
            (Some(start), None) if start + self.format.length() <= now || self.is_decided() => {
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

    /// Whether this race keeps its room's next lobby from opening. A round does until its outcome, which
    /// sets the time of the next. An event's `open` round takes the room from any race that is not its own.
    pub fn holds_room(&self, open: Option<Round>, now: Timestamp) -> bool {
        let schedule = self.round().map(|round| round.schedule);
        match schedule {
            _ if self.is_gathering() => true,
            _ if open.is_some_and(|open| Some(open.schedule) != schedule) => false,
            Some(_) => self.outcome.is_none(),
            None => !self.is_over(now),
        }
    }

    /// Whether this player's clock is running, or is about to.
    pub fn is_run_by(&self, player: PlayerId, now: Timestamp) -> bool {
        let is_on = !self.is_gathering() && !self.is_over(now);
        is_on && self.entrant(player).is_some_and(|own| !own.is_done())
    }

    pub fn start(&self) -> Game {
        self.format.start(self.seed)
    }

    pub fn ends_at(&self) -> Option<Timestamp> {
        Some(self.starts_at? + self.format.length())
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

    /// Returns which round of an event this race is, if it is one.
    pub fn round(&self) -> Option<Round> {
        self.room_state()?.round
    }

    /// Returns the room, if this race is not the first of its series.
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

    /// Moves the start later. Only the step that begins the countdown may do this.
    pub fn postpone(&mut self, by: Millis) {
        self.0.starts_at = self.starts_at.map(|start| start + by);
    }

    /// Takes out a player who no longer exists.
    pub fn remove_erased(&mut self, player: PlayerId) {
        self.0.entrants.retain(|entrant| entrant.player != player);
        self.0.results.retain(|result| result.player != player);
    }

    /// Whether all runs have ended, or someone has left a race in which fewer than two ran. A
    /// runner whom an outage has disconnected is not waited for once the others are done.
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

/// How a race ended. Only one that is finished has a winner and counts for ratings and series. The
/// numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RaceOutcome {
    Finished = 0,
    /// A runner did not start, and that left no race to run.
    CalledOff = 1,
    /// An outage cut the race.
    Void = 2,
}

impl RaceOutcome {
    /// Reads a stored outcome. One that only a newer release knows counts as void.
    pub fn from_number(number: i64) -> RaceOutcome {
        match number {
            0 => RaceOutcome::Finished,
            1 => RaceOutcome::CalledOff,
            _ => RaceOutcome::Void,
        }
    }

    /// Returns the name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            RaceOutcome::Finished => "finished",
            RaceOutcome::CalledOff => "called_off",
            RaceOutcome::Void => "void",
        }
    }
}

/// How one entrant came out of a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RaceResult {
    pub player: PlayerId,
    /// This is `None` if the entrant never got to their board.
    pub game: Option<GameId>,
    /// The place, from 1. A house bot takes a place too.
    pub place: usize,
    /// How many runners scored in the race.
    pub runners: usize,
    pub score: u64,
    /// The time to the goal tile, if the runner made it.
    pub goal_ms: Option<u64>,
    pub rating_change: Option<RatingChange>,
}

/// Returns the results without these games, and without these places of erased runners. The runners
/// behind move up, and the race becomes unrated.
pub(crate) fn without(
    results: &[RaceResult],
    games: &[GameId],
    erased_places: &[usize],
) -> Vec<RaceResult> {
    let is_out = |result: &&RaceResult| result.game.is_some_and(|game| games.contains(&game));
    let (out, kept): (Vec<&RaceResult>, Vec<_>) = results.iter().partition(is_out);
    let mut freed: Vec<_> = out.iter().map(|result| result.place).collect();
    freed.extend(erased_places);
    let scorers_out = out.iter().filter(|result| result.score > 0).count() + erased_places.len();
    let corrected = |result: &RaceResult| {
        let freed_ahead = freed.iter().filter(|&&place| place < result.place);
        RaceResult {
            place: result.place.saturating_sub(freed_ahead.count()),
            runners: result.runners.saturating_sub(scorers_out),
            rating_change: result.rating_change.filter(|_| freed.is_empty()),
            ..*result
        }
    };
    kept.into_iter().map(corrected).collect()
}

/// A row of a player's list of races.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RaceEntry {
    pub race: RaceId,
    pub room: Option<Room>,
    pub started_at: Timestamp,
    pub outcome: RaceOutcome,
    pub result: RaceResult,
}

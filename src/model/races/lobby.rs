//! The steps of a room that is gathering: who gets in, when it starts, and what a host may do.

use std::collections::BTreeSet;

use super::room::{Room, RoomState, Round};
use super::schedule::Schedule;
use super::{COUNTDOWN, Entrant, FormatPart, Race, RaceData, RaceFormat, RaceKind};
use crate::game::Seed;
use crate::model::id::{PlayerId, RaceId, ServerId};
use crate::model::time::{MINUTE, Millis, SECOND, Timestamp};

pub(crate) const MAX_RUNNERS: usize = 100;
/// A room's next race is a rematch if its lobby opens this soon after the last one's clock ran out.
pub(crate) const SERIES_BREAK: Millis = 10 * MINUTE;
/// How long the rematch of a small room waits for the rest of the last race's runners.
pub(super) const SHORT_WAIT: Millis = 10 * SECOND;
/// How long a large room's rematch waits once half of its runners are back, and how long any room
/// waits for its host.
pub(super) const LONG_WAIT: Millis = MINUTE;
const MAX_RUNNERS_IN_SMALL_ROOM: usize = 8;
/// Nobody joins this close to the start, so that every server knows the runners in time.
const ENTRY_CLOSES: Millis = SECOND;
/// A room remembers this many removed players. Past that, the first who was removed may come back.
const MAX_REMOVED: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HostAction {
    /// Starts the countdown, and leaves out those who are not ready.
    Begin,
    Remove(PlayerId),
    ToggleLock,
    /// Gives a part of the format its next value.
    Change(FormatPart),
}

/// What a player asks for as they enter a lobby.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EntryWish {
    Nothing,
    /// The player is ready, unless the lobby has another format than this.
    ReadyFor(RaceFormat),
    /// The lobby gets this format, if the player is the first in.
    Format(RaceFormat),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LobbyError {
    Full,
    Started,
    Locked,
    Removed,
    NotHost,
    NobodyReady,
    /// A round cannot begin early without runners who have been told that they are in it.
    RunnersComing,
}

impl Race {
    /// Makes an empty lobby. If the room has had a race lately, the lobby continues that race's
    /// series, in its format.
    pub fn lobby(id: RaceId, seed: Seed, name: Room, last: Option<&Race>, now: Timestamp) -> Race {
        let last = last.filter(|last| last.ends_at() > Some(now - SERIES_BREAK));
        let room = last.and_then(|last| last.room_for_rematch(now));
        let room = room.unwrap_or_else(|| RoomState::new(name, id));
        Race(RaceData {
            format: last.map_or(RaceFormat::STANDARD, |last| last.format),
            ..RaceData::new(id, RaceKind::Room(Box::new(room)), seed)
        })
    }

    /// Makes a lobby the round that its room's schedule has open, or an ordinary lobby if none is.
    /// Each evening is a series of its own, so no earlier host's lock or format gets into it.
    pub fn follow(&mut self, schedule: Option<&Schedule>, now: Timestamp) {
        let RaceData {
            id,
            kind: RaceKind::Room(room),
            starts_at: None,
            format,
            entrants,
            ..
        } = &mut self.0
        else {
            return;
        };
        let open = schedule.and_then(|schedule| schedule.open_round(now));
        let evening_of = |round: Option<Round>| round.map(|it| (it.schedule, it.evening));
        if evening_of(open) != evening_of(room.round) {
            **room = RoomState::new(room.name.clone(), *id);
            *format = open.and(schedule).map_or(*format, |it| it.plan.format);
            entrants.iter_mut().for_each(|it| it.ready = open.is_some());
        }
        // A late round keeps the time that it was first given.
        if room.round.map(|it| it.number) != open.map(|it| it.number) {
            room.round = open;
        }
    }

    /// Returns the host: whoever hosted the series' first race, if they are here. Once they are
    /// overdue, the first player who is ready becomes the host, since one who is not ready may be
    /// away.
    pub fn host(&self, now: Timestamp) -> Option<PlayerId> {
        let room = self.room_state().filter(|room| room.round.is_none())?;
        match room.first_host {
            Some(host) if self.entrant(host).is_some() => Some(host),
            _ if now < room.host_due_by => None,
            None => self.players().next(),
            Some(_) => Some(self.entrants.iter().min_by_key(|it| !it.ready)?.player),
        }
    }

    /// Lists the runners of the last race who have not come back, and still may.
    pub fn missing_runners(&self) -> Vec<PlayerId> {
        let Some(room) = self.room_state() else {
            return Vec::new();
        };
        let is_missing =
            |player: &PlayerId| self.entrant(*player).is_none() && !room.removed.contains(player);
        room.last_runners
            .iter()
            .copied()
            .filter(is_missing)
            .collect()
    }

    /// Lets an admin past the room's lock and its list of removed players.
    pub fn open_to_admin(&mut self, admin: PlayerId) {
        if let RaceKind::Room(room) = &mut self.0.kind {
            room.removed.retain(|&player| player != admin);
            if room.is_locked() && !room.locked_to.contains(&admin) {
                room.locked_to.push(admin);
            }
        }
    }

    /// Adds a runner. If they are in the lobby already, it records which server they now wait on.
    pub fn join(
        &mut self,
        player: PlayerId,
        server: ServerId,
        wish: EntryWish,
        now: Timestamp,
    ) -> Result<(), LobbyError> {
        let ready = self.round().is_some() || wish == EntryWish::ReadyFor(self.format);
        let has_begun = !self.is_gathering();
        match self.entrant_mut(player) {
            Some(_) if has_begun => {}
            Some(entrant) => {
                entrant.server = server;
                entrant.ready |= ready;
            }
            None => {
                self.check_open_to(player, now)?;
                if let EntryWish::Format(format) = wish
                    && self.entrants.is_empty()
                    && self.round().is_none()
                {
                    self.0.format = format;
                }
                self.0.entrants.push(Entrant {
                    ready: ready || has_begun,
                    ..Entrant::new(player, server)
                });
                if has_begun {
                    self.await_server(server);
                }
            }
        }
        self.start_if_due(now);
        Ok(())
    }

    pub fn toggle_ready(&mut self, player: PlayerId, now: Timestamp) {
        if self.is_gathering()
            && self.round().is_none()
            && let Some(entrant) = self.entrant_mut(player)
        {
            entrant.ready = !entrant.ready;
            self.start_if_due(now);
        }
    }

    /// Frees the places of those who have left, and starts the countdown if that is due. Once the
    /// countdown has begun, an entrant keeps their place and may come back.
    pub fn gather(&mut self, has_left: impl Fn(&Entrant) -> bool, now: Timestamp) {
        if self.is_gathering() {
            self.0.entrants.retain(|entrant| !has_left(entrant));
            self.start_if_due(now);
        }
    }

    /// Takes a host's action. An admin is a host in any room, even one that they only watch.
    pub fn act_as_host(
        &mut self,
        host: PlayerId,
        is_admin: bool,
        action: HostAction,
        now: Timestamp,
    ) -> Result<(), LobbyError> {
        if !is_admin && self.host(now) != Some(host) {
            return Err(LobbyError::NotHost);
        }
        if !self.is_gathering() {
            return Err(LobbyError::Started);
        }
        match action {
            HostAction::Begin => self.begin(host, now)?,
            HostAction::Remove(player) if player == host => {}
            HostAction::Remove(player) => self.remove(player, now),
            HostAction::ToggleLock => self.toggle_lock(),
            HostAction::Change(part) => self.change_format(part, now),
        }
        Ok(())
    }

    fn room_for_rematch(&self, now: Timestamp) -> Option<RoomState> {
        let room = self.room_state()?;
        let first_host = room.first_host.or(self.players().next());
        let has_host_run = first_host.is_some_and(|host| self.entrant(host).is_some());
        Some(RoomState {
            first_host,
            host_due_by: if has_host_run {
                now + LONG_WAIT
            } else {
                Timestamp::default()
            },
            last_runners: self.players().collect(),
            rematch_at: None,
            ..room.clone()
        })
    }

    fn check_open_to(&self, player: PlayerId, now: Timestamp) -> Result<(), LobbyError> {
        let room = self.room_state().ok_or(LobbyError::Locked)?;
        let is_closed = self.starts_at.is_some_and(|at| at <= now + ENTRY_CLOSES);
        if room.removed.contains(&player) {
            Err(LobbyError::Removed)
        } else if room.is_locked() && !room.locked_to.contains(&player) {
            Err(LobbyError::Locked)
        } else if is_closed || self.is_over(now) {
            Err(LobbyError::Started)
        } else if self.entrants.len() >= MAX_RUNNERS {
            Err(LobbyError::Full)
        } else {
            Ok(())
        }
    }

    fn begin(&mut self, host: PlayerId, now: Timestamp) -> Result<(), LobbyError> {
        if self.round().is_some() && !self.missing_runners().is_empty() {
            return Err(LobbyError::RunnersComing);
        }
        let runs = |entrant: &&Entrant| entrant.ready || entrant.player == host;
        let fewest = if self.round().is_some() { 1 } else { 2 };
        if self.entrants.iter().filter(runs).count() < fewest {
            return Err(LobbyError::NobodyReady);
        }
        for entrant in &mut self.0.entrants {
            entrant.ready |= entrant.player == host;
        }
        self.0.entrants.retain(|entrant| entrant.ready);
        self.begin_countdown(now);
        Ok(())
    }

    /// Nobody stays ready for a format that they have not agreed to. A round has no readiness.
    fn change_format(&mut self, part: FormatPart, now: Timestamp) {
        self.0.format = self.format.with_next(part);
        let is_round = self.round().is_some();
        self.0
            .entrants
            .iter_mut()
            .for_each(|it| it.ready = is_round);
        self.start_if_due(now);
    }

    fn remove(&mut self, player: PlayerId, now: Timestamp) {
        let RaceKind::Room(room) = &mut self.0.kind else {
            return;
        };
        if !room.removed.contains(&player) {
            room.removed.push(player);
        }
        if room.removed.len() > MAX_REMOVED {
            room.removed.remove(0);
        }
        self.gather(|entrant| entrant.player == player, now);
    }

    fn toggle_lock(&mut self) {
        let present: Vec<_> = self.players().collect();
        let RaceKind::Room(room) = &mut self.0.kind else {
            return;
        };
        let mut members = BTreeSet::new();
        if !room.is_locked() {
            members.extend(
                present
                    .iter()
                    .chain(&room.last_runners)
                    .chain(&room.first_host),
            );
        }
        room.locked_to = members.into_iter().collect();
    }

    /// Starts the countdown once two or more are there and all are ready. A rematch first waits a
    /// while for those who are missing. A round starts at its time, with whoever is there.
    fn start_if_due(&mut self, now: Timestamp) {
        if !self.is_gathering() {
            return;
        }
        if let Some(round) = self.round() {
            if round.starts_at - COUNTDOWN <= now && !self.entrants.is_empty() {
                self.begin_countdown(now);
            }
            return;
        }
        let are_ready = self.entrants.len() >= 2 && self.entrants.iter().all(|it| it.ready);
        let missing = self.missing_runners().len();
        let RaceKind::Room(room) = &mut self.0.kind else {
            return;
        };
        let wait = match room.last_runners.len() {
            _ if !are_ready => None,
            _ if missing == 0 => Some(0),
            ..=MAX_RUNNERS_IN_SMALL_ROOM => Some(SHORT_WAIT),
            runners => (2 * missing <= runners).then_some(LONG_WAIT),
        };
        let earlier = room.rematch_at;
        room.rematch_at = wait.map(|wait| earlier.map_or(now + wait, |at| at.min(now + wait)));
        if room.rematch_at.take_if(|at| *at <= now).is_some() {
            self.begin_countdown(now);
        }
    }
}

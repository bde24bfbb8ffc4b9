//! The rules of a room before its race starts: who gets in, when it starts, and what a host may do.

use std::collections::BTreeSet;

use super::id::{PlayerId, ServerId};
use super::race::{COUNTDOWN, Entrant, Race, RaceKind};
use super::room::RoomState;
use super::time::{MINUTE, Millis, SECOND, Timestamp};

pub(crate) const MAX_RUNNERS: usize = 100;
/// A room's next race is a rematch if its lobby opens this soon after the last one's clock ran out.
pub(crate) const SERIES_BREAK: Millis = 10 * MINUTE;
/// How long a rematch waits for the rest of the last race's runners.
const REMATCH_WAIT: Millis = 10 * SECOND;
/// How long a rematch waits for a host who ran the last race, and may be reading its standings.
const HOST_WAIT: Millis = MINUTE;
/// A larger room's rematch waits for everyone, or for its host.
const MAX_RUNNERS_WITH_TIMED_REMATCH: usize = 8;
/// Nobody joins this close to the start, so that every server knows the runners in time.
const ENTRY_CLOSES: Millis = SECOND;
/// Past this many, the first who was removed may come back.
const MAX_REMOVED: usize = 200;

/// What a player who asks for a rematch brings from the last race.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rematch {
    pub runners: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HostAction {
    /// Starts the countdown, and leaves out those who are not ready.
    Begin,
    Remove(PlayerId),
    ToggleLock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LobbyError {
    Full,
    Started,
    Locked,
    Removed,
    NotHost,
    NobodyReady,
}

impl Race {
    /// The host of the series, if they are there. Once they are overdue, the first who came.
    pub fn host(&self, now: Timestamp) -> Option<PlayerId> {
        let room = self.room_state()?;
        match room.first_host {
            Some(host) if self.entrant(host).is_some() => Some(host),
            _ if now < room.host_due_by => None,
            _ => self.players().next(),
        }
    }

    /// The room as this race hands it to a rematch whose lobby opens now.
    pub fn room_for_rematch(&self, now: Timestamp) -> Option<RoomState> {
        let room = self.room_state()?;
        let first_host = room.first_host.or(self.players().next());
        let has_host_run = first_host.is_some_and(|host| self.entrant(host).is_some());
        Some(RoomState {
            expected: self.entrants.len(),
            first_host,
            host_due_by: if has_host_run {
                now + HOST_WAIT
            } else {
                Timestamp::default()
            },
            last_runners: self.players().collect(),
            ..room.clone()
        })
    }

    /// Adds a runner, or notes the server that one has come back on.
    pub fn join(
        &mut self,
        player: PlayerId,
        server: ServerId,
        ready: bool,
        now: Timestamp,
    ) -> Result<(), LobbyError> {
        let mut entrants = self.entrants.iter_mut();
        if let Some(entrant) = entrants.find(|entrant| entrant.player == player) {
            entrant.server = server;
            entrant.ready |= ready;
        } else {
            self.check_open_to(player, now)?;
            self.entrants.push(Entrant {
                ready: ready || self.starts_at.is_some(),
                ..Entrant::new(player, server)
            });
        }
        self.schedule(now);
        Ok(())
    }

    pub fn toggle_ready(&mut self, player: PlayerId, now: Timestamp) {
        let mut entrants = self.entrants.iter_mut();
        if let Some(entrant) = entrants.find(|entrant| entrant.player == player) {
            entrant.ready = !entrant.ready || self.starts_at.is_some();
        }
        self.schedule(now);
    }

    /// Frees places in the lobby. Once the start is set, an entrant stays one, and may come back.
    pub fn drop_entrants(&mut self, gone: impl Fn(&Entrant) -> bool, now: Timestamp) {
        if self.starts_at.is_none() {
            self.entrants.retain(|entrant| !gone(entrant));
            self.schedule(now);
        }
    }

    pub fn act_as_host(
        &mut self,
        host: PlayerId,
        action: HostAction,
        now: Timestamp,
    ) -> Result<(), LobbyError> {
        if self.host(now) != Some(host) {
            return Err(LobbyError::NotHost);
        }
        if self.has_countdown_begun(now) {
            return Err(LobbyError::Started);
        }
        match action {
            HostAction::Begin => self.begin(host, now)?,
            HostAction::Remove(player) if player == host => {}
            HostAction::Remove(player) => self.remove(player, now),
            HostAction::ToggleLock => self.toggle_lock(),
        }
        Ok(())
    }

    fn check_open_to(&self, player: PlayerId, now: Timestamp) -> Result<(), LobbyError> {
        let room = self.room_state().ok_or(LobbyError::Locked)?;
        if room.removed.contains(&player) {
            Err(LobbyError::Removed)
        } else if room.is_locked() && !room.locked_to.contains(&player) {
            Err(LobbyError::Locked)
        } else if self.has_started(now + ENTRY_CLOSES) {
            Err(LobbyError::Started)
        } else if self.entrants.len() >= MAX_RUNNERS {
            Err(LobbyError::Full)
        } else {
            Ok(())
        }
    }

    fn begin(&mut self, host: PlayerId, now: Timestamp) -> Result<(), LobbyError> {
        let is_ready_rival = |entrant: &Entrant| entrant.ready && entrant.player != host;
        if !self.entrants.iter().any(is_ready_rival) {
            return Err(LobbyError::NobodyReady);
        }
        for entrant in &mut self.entrants {
            entrant.ready |= entrant.player == host;
        }
        self.entrants.retain(|entrant| entrant.ready);
        self.starts_at = Some(now + COUNTDOWN);
        Ok(())
    }

    fn remove(&mut self, player: PlayerId, now: Timestamp) {
        let RaceKind::Room(room) = &mut self.kind else {
            return;
        };
        if !room.removed.contains(&player) {
            room.removed.push(player);
        }
        if room.removed.len() > MAX_REMOVED {
            room.removed.remove(0);
        }
        self.entrants.retain(|entrant| entrant.player != player);
        self.starts_at = None;
        self.schedule(now);
    }

    fn toggle_lock(&mut self) {
        let present: Vec<_> = self.players().collect();
        let RaceKind::Room(room) = &mut self.kind else {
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

    /// Sets the start once two or more are there and all are ready.
    fn schedule(&mut self, now: Timestamp) {
        let Some(room) = self.room_state() else {
            return;
        };
        if self.entrants.len() < 2 || !self.entrants.iter().all(|entrant| entrant.ready) {
            return;
        }
        let start = if self.entrants.len() >= room.expected {
            now + COUNTDOWN
        } else if room.expected <= MAX_RUNNERS_WITH_TIMED_REMATCH {
            now + REMATCH_WAIT
        } else {
            return;
        };
        self.starts_at = Some(self.starts_at.map_or(start, |earlier| earlier.min(start)));
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::game::Seed;
    use crate::model::id::RaceId;

    const HERE: ServerId = ServerId(1);
    const NOON: Timestamp = Timestamp(1_000_000);
    const ADA: PlayerId = PlayerId(1);
    const BOB: PlayerId = PlayerId(2);
    const EVE: PlayerId = PlayerId(3);

    /// The empty lobby of the room `friday`.
    pub fn friday(id: RaceId, expected: usize) -> Race {
        let room = RoomState {
            expected,
            ..RoomState::new("Friday".parse().unwrap(), id)
        };
        Race::new(id, RaceKind::Room(room), Seed::from([0; 32]))
    }

    fn lobby(expected: usize, entrants: &[(PlayerId, bool)]) -> Race {
        let mut race = friday(RaceId(1), expected);
        for &(player, ready) in entrants {
            race.join(player, HERE, ready, NOON).unwrap();
        }
        race
    }

    #[test]
    fn a_lobby_starts_when_the_last_unready_runner_leaves() {
        let mut race = lobby(0, &[(ADA, true), (BOB, false), (EVE, true)]);
        assert_eq!(race.starts_at, None);
        race.drop_entrants(|entrant| entrant.player == BOB, NOON);
        assert_eq!(race.starts_at, Some(NOON + COUNTDOWN));
        assert_eq!(
            race.join(BOB, HERE, true, NOON + COUNTDOWN),
            Err(LobbyError::Started)
        );
        assert_eq!(race.join(EVE, HERE, true, NOON + MINUTE), Ok(()));
        assert_eq!(race.starts_at, Some(NOON + COUNTDOWN));
    }

    #[test]
    fn a_small_rematch_waits_a_while_for_everyone_and_a_large_one_for_its_host() {
        let mut small = lobby(3, &[(ADA, true), (BOB, true)]);
        assert_eq!(small.starts_at, Some(NOON + REMATCH_WAIT));
        small.join(EVE, HERE, true, NOON + SECOND).unwrap();
        assert_eq!(small.starts_at, Some(NOON + SECOND + COUNTDOWN));

        let mut large = lobby(9, &[(ADA, true), (BOB, true)]);
        assert_eq!(large.starts_at, None);
        large.act_as_host(ADA, HostAction::Begin, NOON).unwrap();
        assert_eq!(large.starts_at, Some(NOON + COUNTDOWN));
    }

    #[test]
    fn only_the_host_begins_and_the_unready_are_left_out() {
        let mut race = lobby(0, &[(ADA, false), (BOB, false), (EVE, false)]);
        let begin = |race: &mut Race, player| race.act_as_host(player, HostAction::Begin, NOON);
        assert_eq!(begin(&mut race, ADA), Err(LobbyError::NobodyReady));
        race.toggle_ready(EVE, NOON);
        assert_eq!(begin(&mut race, EVE), Err(LobbyError::NotHost));
        assert_eq!(begin(&mut race, ADA), Ok(()));
        assert_eq!(Vec::from_iter(race.players()), [ADA, EVE]);
        assert_eq!(begin(&mut race, ADA), Err(LobbyError::Started));
    }

    #[test]
    fn the_host_the_lock_and_removals_pass_to_the_rematch() {
        let mut race = lobby(0, &[(ADA, false), (BOB, false), (EVE, false)]);
        race.act_as_host(ADA, HostAction::ToggleLock, NOON).unwrap();
        race.act_as_host(ADA, HostAction::Remove(EVE), NOON)
            .unwrap();
        let room = race.room_for_rematch(NOON).unwrap();
        let mut next = Race::new(RaceId(2), RaceKind::Room(room), race.seed);
        assert_eq!(next.join(EVE, HERE, false, NOON), Err(LobbyError::Removed));
        assert_eq!(
            next.join(PlayerId(4), HERE, false, NOON),
            Err(LobbyError::Locked)
        );
        next.join(BOB, HERE, false, NOON).unwrap();
        assert_eq!(next.host(NOON), None);
        assert_eq!(next.host(NOON + HOST_WAIT), Some(BOB));
        for _ in 0..2 {
            next.act_as_host(BOB, HostAction::ToggleLock, NOON + HOST_WAIT)
                .unwrap();
        }
        next.join(ADA, HERE, false, NOON).unwrap();
        assert_eq!(next.host(NOON + HOST_WAIT), Some(ADA));
    }
}

//! Lobbies, running races, and races that have only just ended.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::games::LoadedGame;
use super::{Core, State};
use crate::model::id::{IdMap, Index, PlayerId, RaceId, ServerId};
use crate::model::play::{GameRecord, StoredGame, Topic};
use crate::model::races::{
    Entrant, Offer, OpenEvent, Race, RaceOutcome, RacePhase, Room, Runner, ServerReport,
};
use crate::model::site::LEASE_LENGTH;
use crate::model::time::{MINUTE, Millis, Timestamp};

/// How long a settled race stays after its clock has run out, for its standings.
const KEPT_FOR: Millis = MINUTE;

/// A copy of each current race. The database decides who is in one, when it starts and how it ends.
///
/// - Every race has at least one entrant.
/// - `by_player` and `by_room` match `races`, and the other two sets name only races that are in it.
#[derive(Default)]
pub(super) struct Races {
    races: IdMap<RaceId, Race>,
    by_player: Index<PlayerId, RaceId>,
    by_room: Index<Room, RaceId>,
    /// The races that are not settled, and those for which this server still has work to do.
    active: BTreeSet<RaceId>,
    /// The races that this server knows to be cut, and that no committed copy has shown as cut yet.
    unsaved_cuts: BTreeSet<RaceId>,
}

impl Races {
    pub fn get(&self, id: RaceId) -> Option<&Race> {
        self.races.get(&id)
    }

    pub fn all(&self) -> impl Iterator<Item = &Race> {
        self.races.values()
    }

    pub fn entered_by(&self, player: PlayerId) -> impl Iterator<Item = &Race> {
        self.by_player.get(player).filter_map(|id| self.get(id))
    }

    /// Returns the race in which a player's clock is running, or is about to.
    pub fn run_by(&self, player: PlayerId, now: Timestamp) -> Option<&Race> {
        self.entered_by(player)
            .find(|race| race.is_run_by(player, now))
    }

    pub fn in_room(&self, room: &Room) -> impl Iterator<Item = &Race> {
        self.by_room.get(room.clone()).filter_map(|id| self.get(id))
    }

    /// Adds or replaces a race. One with no entrants is removed.
    pub fn put(&mut self, mut race: Race) {
        let is_active = race.outcome.is_none() || self.active.contains(&race.id);
        let was_stored_as_cut = race.was_cut;
        if let Some(old) = self.remove(race.id) {
            race.learn_from(&old);
        }
        if race.entrants.is_empty() {
            return;
        }
        if race.was_cut && !was_stored_as_cut {
            self.unsaved_cuts.insert(race.id);
        }
        for entrant in &race.entrants {
            self.by_player.insert(entrant.player, race.id);
        }
        if let Some(room) = race.room() {
            self.by_room.insert(room.clone(), race.id);
        }
        if is_active {
            self.active.insert(race.id);
        }
        self.races.insert(race.id, race);
    }

    pub fn remove(&mut self, id: RaceId) -> Option<Race> {
        let race = self.races.remove(&id)?;
        for entrant in &race.entrants {
            self.by_player.remove(entrant.player, id);
        }
        if let Some(room) = race.room() {
            self.by_room.remove(room.clone(), id);
        }
        self.active.remove(&id);
        self.unsaved_cuts.remove(&id);
        Some(race)
    }

    /// Notes that this server has nothing left to do for a race, if that is settled.
    pub fn mark_wound_up(&mut self, id: RaceId) {
        if self.get(id).is_some_and(|race| race.outcome.is_some()) {
            self.active.remove(&id);
        }
    }

    /// Notes how far a game has got, if it is an entrant's.
    pub fn note_game(&mut self, record: &GameRecord) {
        if let Some(race) = record.kind.race().and_then(|id| self.races.get_mut(&id)) {
            race.note_run(record.player, record.game.moves() > 0, record.ended);
        }
    }

    pub fn mark_finished(&mut self, id: RaceId, player: PlayerId) {
        if let Some(race) = self.races.get_mut(&id) {
            race.note_run(player, false, true);
        }
    }

    pub fn mark_cut(&mut self, id: RaceId) {
        if let Some(race) = self.races.get_mut(&id) {
            race.cut();
            self.unsaved_cuts.extend(race.was_cut.then_some(id));
        }
    }

    pub fn has_unsaved_cut(&self, id: RaceId) -> bool {
        self.unsaved_cuts.contains(&id)
    }

    pub fn add_good_game(&mut self, id: RaceId, player: PlayerId) {
        if let Some(race) = self.races.get_mut(&id) {
            race.add_good_game(player);
        }
    }

    /// Takes a deleted player out of their races, and returns those.
    pub fn remove_player(&mut self, player: PlayerId) -> Vec<RaceId> {
        let entered: Vec<Race> = self.entered_by(player).cloned().collect();
        let ids = entered.iter().map(|race| race.id).collect();
        for mut race in entered {
            let unsaved_cut = self.unsaved_cuts.get(&race.id).copied();
            race.remove_erased(player);
            self.put(race);
            if let Some(id) = unsaved_cut {
                self.mark_cut(id);
            }
        }
        ids
    }

    /// Removes the races that ended a while ago and are not `is_shown`, and returns them.
    pub fn remove_past(
        &mut self,
        now: Timestamp,
        is_shown: impl Fn(RaceId) -> bool,
    ) -> Vec<RaceId> {
        let is_past = |race: &&Race| race.ends_at().is_some_and(|end| end + KEPT_FOR < now);
        let mut past: Vec<_> = self.all().filter(is_past).map(|race| race.id).collect();
        past.retain(|&id| !self.active.contains(&id) && !is_shown(id));
        for &id in &past {
            self.remove(id);
        }
        past
    }
}

/// A server that has stood still for this long has kept its runners from playing.
const LONGEST_STALL: Millis = LEASE_LENGTH;

/// How one player stands with races.
pub(crate) struct Engagement {
    /// The race in which their clock is running, or is about to.
    pub running: Option<RaceId>,
    /// The lobby in which they are waiting, and its room.
    pub lobby: Option<(RaceId, Room)>,
    pub offer: Option<Offer>,
    /// Whether one of their races has no outcome yet.
    pub is_unsettled: bool,
    /// Whether one of their races is over and is being settled.
    pub is_ending: bool,
    /// The room of their latest race that had one.
    pub last_room: Option<Room>,
}

/// Reading.
impl Core {
    /// Returns a race that is on, is being shown, or has only just ended.
    pub fn race(&self, id: RaceId) -> Option<Race> {
        self.lock().races.get(id).cloned()
    }

    /// Returns the room's latest race that has started, while memory has that, and its lobby.
    pub fn races_in(&self, room: &Room) -> (Option<Race>, Option<Race>) {
        let races = &self.lock().races;
        let last = races
            .in_room(room)
            .filter(|it| !it.is_gathering())
            .max_by_key(|it| it.starts_at);
        (
            last.cloned(),
            races
                .in_room(room)
                .filter(|it| it.is_gathering())
                .last()
                .cloned(),
        )
    }

    pub fn engagement(&self, player: PlayerId, now: Timestamp) -> Engagement {
        let state = self.lock();
        let entered = || state.races.entered_by(player);
        let lobby = entered().find(|race| race.is_gathering());
        let last_in_room = entered()
            .filter(|race| race.room().is_some())
            .max_by_key(|race| race.starts_at);
        Engagement {
            running: state.races.run_by(player, now).map(|race| race.id),
            lobby: lobby.and_then(|race| Some((race.id, race.room()?.clone()))),
            offer: state.offers.of(player),
            is_unsettled: entered().any(|race| race.outcome.is_none()),
            is_ending: entered().any(|race| race.phase(now) == RacePhase::Ending),
            last_room: last_in_room.and_then(|race| race.room().cloned()),
        }
    }

    /// Updates a screen's copy of a race, and gives `runners` one for each entrant, in the same order.
    /// A runner whose game is not in memory stays as they were. Those who were erased after the end
    /// come last, with no names.
    pub fn catch_up_with_race(&self, race: &mut Race, runners: &mut Vec<Runner>, now: Timestamp) {
        let state = self.lock();
        match state.races.get(race.id) {
            Some(current) => race.clone_from(current),
            // A lobby is deleted when its last entrant leaves.
            None => race.gather(|_| true, now),
        }
        let earlier = std::mem::replace(runners, Vec::with_capacity(race.entrants.len()));
        for player in race.players() {
            let name = state.directory.name_even_if_banned(player);
            let game = state.games.attempt_at(race.id, player);
            let known = || earlier.iter().find(|runner| runner.is(player)).cloned();
            runners.push(match game.map_or_else(known, |_| None) {
                Some(known) => Runner { name, ..known }.in_race(race),
                None => Runner::entrant(race, player, name, game.map(GameRecord::summary)),
            });
        }
        if race.outcome.is_some() {
            let is_erased =
                |runner: &&Runner| runner.player().is_none_or(|it| !state.directory.exists(it));
            let erased = earlier.iter().filter(is_erased);
            runners.extend(
                erased.map(|runner| Runner::erased(race.format, runner.game, runner.scored_after)),
            );
        }
    }

    /// Lists a race's games in memory: those of `players`, and up to `others` more.
    pub fn games_in_race(
        &self,
        race: RaceId,
        players: impl Iterator<Item = PlayerId>,
        others: usize,
    ) -> Vec<GameRecord> {
        let games = &self.lock().games;
        let attempts = players.filter_map(|player| games.attempt_at(race, player));
        attempts
            .chain(games.in_race(race).take(others))
            .cloned()
            .collect()
    }

    /// Counts the races of the whole site that have started and have no outcome yet.
    pub fn races_running(&self) -> usize {
        let races = &self.lock().races;
        let active = races.active.iter().filter_map(|&id| races.get(id));
        active
            .filter(|race| !race.is_gathering() && race.outcome.is_none())
            .count()
    }

    /// Whether a race waits for this server, someone here waits for a result, or a run is going on.
    pub fn has_race_in_progress(&self, now: Timestamp) -> bool {
        let state = self.lock();
        let has_part = |race: &Race| {
            let is_waiting = |player| state.topics.has_subscriber(Topic::Race(race.id), player);
            race.awaited.contains(&state.here) || race.players().any(is_waiting)
        };
        let mut races = state
            .races
            .active
            .iter()
            .filter_map(|&id| state.races.get(id));
        let is_running = |game: &LoadedGame| game.is_ours() && game.is_being_played(now);
        races.any(|race| !race.is_gathering() && race.outcome.is_none() && has_part(race))
            || state.games.in_any_race().any(is_running)
    }
}

/// Taking a race's steps.
impl Core {
    /// Lists the races that are not settled, and those for which this server still has work to do.
    pub fn active_races(&self) -> Vec<RaceId> {
        self.lock().races.active.iter().copied().collect()
    }

    /// Adds what this server knows to a race as it is stored. A race that is gone leaves memory too.
    pub fn reconcile(&self, id: RaceId, stored: Option<Race>) -> Option<Race> {
        let mut state = self.lock();
        let race = Race::reconciled(stored, state.races.get(id));
        if race.is_none() {
            state.races.remove(id);
            state.race_changed(id);
        }
        race
    }

    /// Has a lobby follow its room's schedule, frees the places of those who have left it, and starts
    /// it if that is due. A `leaver` is about to leave too.
    pub fn gather(&self, race: &mut Race, leaver: Option<PlayerId>, now: Timestamp) {
        self.lock().gather(race, leaver, now);
    }

    /// Returns what this server has to tell a race, given the race's games as they are stored.
    pub fn report(&self, race: &Race, stored: &[StoredGame], now: Timestamp) -> ServerReport {
        self.lock().report(race, stored, now)
    }

    /// Ends the games here whose runs are over, and returns whether a step would change the stored
    /// race. The oldest server tends every race, and the others tend those that concern them.
    pub fn tend_race(&self, id: RaceId, now: Timestamp) -> bool {
        let mut state = self.lock();
        state.end_finished_runs(id, now);
        let Some(race) = state.races.get(id) else {
            return false;
        };
        let has_part = race.awaited.contains(&state.here)
            || race
                .entrants
                .iter()
                .any(|entrant| entrant.server == state.here)
            || state.topics.has_subscribers(Topic::Race(id));
        match race.outcome {
            Some(RaceOutcome::Void) if has_part => true,
            Some(_) => {
                state.races.mark_wound_up(id);
                false
            }
            None if has_part || !state.peers.has_older_than(state.here) => {
                let expected = ServerReport {
                    has_saved_runs: state.unsaved_runs(race).all(|record| record.ended),
                    ..state.report(race, &[], now)
                };
                let mut next = race.clone();
                state.gather(&mut next, None, now);
                next.advance(&expected, now);
                next != *race || state.races.has_unsaved_cut(id)
            }
            None => false,
        }
    }

    /// Notes that this server has nothing left to do for a race, if the race is settled.
    pub fn mark_wound_up(&self, id: RaceId) {
        self.lock().races.mark_wound_up(id);
    }

    /// Cuts the races whose runners could not play here: because this server stood still or is closing,
    /// or because their games are in a database that is out of reach. `run_time` is how long the process
    /// has run. Call this several times a second, since a longer gap counts as standing still.
    pub fn cut_races_in_outage(&self, run_time: Millis, is_closing: bool, now: Timestamp) {
        let mut state = self.lock();
        let gap = run_time - std::mem::replace(&mut state.outages_checked_after, run_time);
        let stall = Some(gap).filter(|&gap| gap >= LONGEST_STALL);
        let has_stopped = stall.is_some() || is_closing;
        if !has_stopped && !state.peers.has_lost_lease(now) {
            return;
        }
        let was_kept_out = |race: &Race, entrant: &Entrant| {
            let attempt = state.games.attempt_at(race.id, entrant.player);
            let has_game_here = attempt.is_some_and(|record| state.games.ours(record.id).is_some());
            entrant.server == state.here
                && race.is_run_by(entrant.player, now - stall.unwrap_or(0))
                && (has_stopped || !has_game_here)
        };
        let is_cut =
            |race: &&Race| !race.was_cut && race.entrants.iter().any(|it| was_kept_out(race, it));
        for race in Vec::from_iter(state.races.all().filter(is_cut).map(|race| race.id)) {
            state.cut_race(race);
        }
    }

    /// Sets the event that boards tell of, and wakes them if it has changed.
    pub fn set_open_event(&self, event: Option<OpenEvent>) {
        let mut state = self.lock();
        if state.open_event.as_deref() != event.as_ref() {
            state.open_event = event.map(Arc::new);
            state.topics.mark_changed(Topic::Header);
        }
    }

    /// Notes that an outage has kept a runner from playing, so that the race will not count.
    pub fn cut_race(&self, id: RaceId) {
        self.lock().cut_race(id);
    }
}

impl State {
    /// Tells a race's screens of a change. If the race has left memory, its games may leave too.
    pub(super) fn race_changed(&mut self, race: RaceId) {
        self.topics.mark_changed(Topic::Race(race));
        if self.races.get(race).is_none() {
            let games: Vec<_> = self.games.in_race(race).map(|record| record.id).collect();
            for game in games {
                self.evict_game_if_idle(game);
            }
        }
    }

    pub(super) fn put_race(&mut self, race: Race) {
        let mut changed = vec![race.id];
        // The standings of a room's last race say who is waiting for the next.
        if let Some(room) = race.room() {
            changed.extend(self.races.in_room(room).map(|other| other.id));
        }
        self.races.put(race);
        for id in changed {
            self.race_changed(id);
        }
    }

    fn cut_race(&mut self, race: RaceId) {
        tracing::warn!(%race, "an outage has cut a race, which will not count");
        self.races.mark_cut(race);
        self.race_changed(race);
    }

    fn gather(&self, race: &mut Race, leaver: Option<PlayerId>, now: Timestamp) {
        let site = self.directory.site();
        race.follow(race.room().and_then(|room| site.schedules.get(room)), now);
        let is_hidden = race
            .room()
            .is_some_and(|it| self.directory.is_room_hidden(it));
        let topic = Topic::Race(race.id);
        let has_left = |entrant: &Entrant| match entrant.server == self.here {
            _ if is_hidden || leaver == Some(entrant.player) => true,
            true => self.is_draining || !self.topics.has_subscriber(topic, entrant.player),
            false => !self.peers.is_alive(entrant.server),
        };
        race.gather(has_left, now);
    }

    fn end_finished_runs(&mut self, id: RaceId, now: Timestamp) {
        let Some(race) = self.races.get(id) else {
            return;
        };
        let over = self
            .unsaved_runs(race)
            .filter(|record| !race.is_run_by(record.player, now));
        for game in Vec::from_iter(over.map(|record| record.id)) {
            self.end_game(game);
        }
    }

    fn report(&self, race: &Race, stored: &[StoredGame], now: Timestamp) -> ServerReport {
        let is_dead = |server: &ServerId| *server != self.here && !self.peers.is_alive(*server);
        let is_open_elsewhere = |game: &&StoredGame| {
            !game.record.ended
                && game
                    .holder
                    .is_some_and(|it| it != self.here && !is_dead(&it))
        };
        let open_elsewhere = stored.iter().filter(is_open_elsewhere);
        ServerReport {
            server: self.here,
            dead: race.awaited.iter().copied().filter(is_dead).collect(),
            may_stop_waiting: self.peers.trusts_leases(now),
            has_saved_runs: self.unsaved_runs(race).next().is_none(),
            open_elsewhere: open_elsewhere.map(|game| game.record.player).collect(),
        }
    }

    /// Lists the entrants' games on this server that have moves to come, or moves that are not saved.
    fn unsaved_runs<'a>(&'a self, race: &'a Race) -> impl Iterator<Item = &'a GameRecord> {
        self.games.in_race(race.id).filter(|record| {
            let is_unsaved = !record.ended || self.games.is_unsaved(record.id);
            is_unsaved
                && self.games.ours(record.id).is_some()
                && race.entrant(record.player).is_some()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::races::tests::{ADA, BOB, lobby, report};
    use crate::model::time::DAY;

    #[test]
    fn a_race_stays_until_it_is_settled_wound_up_and_no_longer_shown() {
        let mut races = Races::default();
        let mut race = lobby(&[(ADA, true), (BOB, true)]);
        let end = race.ends_at().unwrap();
        races.put(race.clone());
        races.mark_wound_up(race.id);
        assert_eq!(races.remove_past(end + DAY, |_| false), []);

        race.advance(&report(), end);
        races.put(race.clone());
        assert_eq!(races.remove_past(end + DAY, |_| false), []);
        races.mark_wound_up(race.id);
        assert_eq!(races.remove_past(end + DAY, |_| true), []);
        assert_eq!(races.remove_past(end + MINUTE, |_| false), []);
        assert_eq!(races.remove_past(end + MINUTE + 1, |_| false), [race.id]);
        assert_eq!(races.by_player.ids().chain(races.by_room.ids()).count(), 0);
    }

    #[test]
    fn a_race_goes_with_its_last_entrant() {
        let mut races = Races::default();
        let race = lobby(&[(ADA, true), (BOB, true)]);
        races.put(race.clone());
        assert_eq!(races.remove_player(ADA), [race.id]);
        assert_eq!(races.entered_by(ADA).count(), 0);
        assert_eq!(races.all().count(), 1);
        races.remove_player(BOB);
        assert_eq!((races.all().count(), races.active.len()), (0, 0));
    }
}

//! Lobbies, running races, and races that have only just ended.

use std::collections::BTreeSet;

use crate::model::id::{IdMap, PlayerId, RaceId};
use crate::model::race::Race;
use crate::model::record::GameRecord;
use crate::model::room::Room;
use crate::model::time::{MINUTE, Millis, Timestamp};

/// How long a settled race stays after its clock has run out, for its standings.
const KEPT_FOR: Millis = MINUTE;
const FIRST: RaceId = RaceId(i64::MIN);
const LAST: RaceId = RaceId(i64::MAX);

/// A copy of each current race. The database decides who is in one, when it starts and how it ends.
///
/// - Every race has at least one entrant.
/// - `by_player` and `by_room` match `races`, and the other two sets name only races that are in it.
#[derive(Default)]
pub(crate) struct Races {
    races: IdMap<RaceId, Race>,
    by_player: BTreeSet<(PlayerId, RaceId)>,
    by_room: BTreeSet<(Room, RaceId)>,
    /// Those that are not settled, and those that this server has yet to wind up.
    active: BTreeSet<RaceId>,
    /// Those that this server knows to be cut, and that no committed copy has shown as cut yet.
    unsaved_cuts: BTreeSet<RaceId>,
}

impl Races {
    pub fn get(&self, id: RaceId) -> Option<&Race> {
        self.races.get(&id)
    }

    pub fn all(&self) -> impl Iterator<Item = &Race> {
        self.races.values()
    }

    pub fn active(&self) -> Vec<RaceId> {
        self.active.iter().copied().collect()
    }

    pub fn entered_by(&self, player: PlayerId) -> impl Iterator<Item = &Race> {
        let ids = self.by_player.range((player, FIRST)..=(player, LAST));
        ids.filter_map(|&(_, id)| self.get(id))
    }

    /// The race in which a player's clock is running, or is about to.
    pub fn run_by(&self, player: PlayerId, now: Timestamp) -> Option<&Race> {
        self.entered_by(player)
            .find(|race| race.is_run_by(player, now))
    }

    /// The lobby in which a player is waiting.
    pub fn lobby_of(&self, player: PlayerId) -> Option<&Race> {
        self.entered_by(player).find(|race| race.is_gathering())
    }

    pub fn in_room(&self, room: &Room) -> impl Iterator<Item = &Race> {
        let ids = self
            .by_room
            .range((room.clone(), FIRST)..=(room.clone(), LAST));
        ids.filter_map(|&(_, id)| self.get(id))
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
            self.by_player.insert((entrant.player, race.id));
        }
        if let Some(room) = race.room() {
            self.by_room.insert((room.clone(), race.id));
        }
        if is_active {
            self.active.insert(race.id);
        }
        self.races.insert(race.id, race);
    }

    pub fn remove(&mut self, id: RaceId) -> Option<Race> {
        let race = self.races.remove(&id)?;
        for entrant in &race.entrants {
            self.by_player.remove(&(entrant.player, id));
        }
        if let Some(room) = race.room() {
            self.by_room.remove(&(room.clone(), id));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::race::tests::{ADA, BOB, lobby, report};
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
        assert!(races.by_player.is_empty() && races.by_room.is_empty());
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
        assert_eq!((races.all().count(), races.active()), (0, vec![]));
    }
}

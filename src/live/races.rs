//! Lobbies, running races, and races that have only just ended.

use std::collections::BTreeSet;

use crate::model::id::{IdMap, PlayerId, RaceId};
use crate::model::race::Race;
use crate::model::room::Room;
use crate::model::time::{HOUR, MINUTE, Millis, Timestamp};

/// How long a race stays after its clock has run out, for its standings.
const KEPT_FOR: Millis = MINUTE;
/// The same for one that is not settled, so that its standings show the outcome after an outage.
const KEPT_UNSETTLED_FOR: Millis = HOUR;
const FIRST: RaceId = RaceId(i64::MIN);
const LAST: RaceId = RaceId(i64::MAX);

/// A copy of each current race. The database decides who is in one, and when it starts.
///
/// - Every race has at least one entrant.
/// - `by_player`, `by_room`, `lobbies` and `unsettled` match `races`.
#[derive(Default)]
pub(crate) struct Races {
    races: IdMap<RaceId, Race>,
    by_player: BTreeSet<(PlayerId, RaceId)>,
    by_room: BTreeSet<(Room, RaceId)>,
    /// The races that have no start time yet.
    lobbies: BTreeSet<RaceId>,
    /// Those that have one, and are not settled.
    unsettled: BTreeSet<RaceId>,
}

impl Races {
    pub fn get(&self, id: RaceId) -> Option<&Race> {
        self.races.get(&id)
    }

    pub fn count(&self) -> usize {
        self.races.len()
    }

    pub fn entered_by(&self, player: PlayerId) -> impl Iterator<Item = &Race> {
        let ids = self.by_player.range((player, FIRST)..=(player, LAST));
        ids.filter_map(|&(_, id)| self.get(id))
    }

    pub fn in_room(&self, room: &Room) -> impl Iterator<Item = &Race> {
        let ids = self
            .by_room
            .range((room.clone(), FIRST)..=(room.clone(), LAST));
        ids.filter_map(|&(_, id)| self.get(id))
    }

    pub fn lobbies(&self) -> impl Iterator<Item = RaceId> {
        self.lobbies.iter().copied()
    }

    pub fn unsettled(&self) -> Vec<RaceId> {
        self.unsettled.iter().copied().collect()
    }

    /// Adds or replaces a race. One with no entrants is removed.
    pub fn put(&mut self, mut race: Race) {
        if let Some(old) = self.get(race.id) {
            race.good_games.clone_from(&old.good_games);
            // The race may have been read just before a run ended.
            for entrant in &mut race.entrants {
                let known = old.entrant(entrant.player);
                entrant.finished |= known.is_some_and(|known| known.finished);
            }
        }
        self.remove(race.id);
        if race.entrants.is_empty() {
            return;
        }
        for entrant in &race.entrants {
            self.by_player.insert((entrant.player, race.id));
        }
        if let Some(room) = race.room() {
            self.by_room.insert((room.clone(), race.id));
        }
        if race.starts_at.is_none() {
            self.lobbies.insert(race.id);
        } else if !race.is_settled {
            self.unsettled.insert(race.id);
        }
        self.races.insert(race.id, race);
    }

    pub fn remove(&mut self, id: RaceId) {
        let Some(race) = self.races.remove(&id) else {
            return;
        };
        for entrant in &race.entrants {
            self.by_player.remove(&(entrant.player, id));
        }
        if let Some(room) = race.room() {
            self.by_room.remove(&(room.clone(), id));
        }
        self.lobbies.remove(&id);
        self.unsettled.remove(&id);
    }

    pub fn mark_finished(&mut self, race: RaceId, player: PlayerId) {
        let Some(race) = self.races.get_mut(&race) else {
            return;
        };
        for entrant in &mut race.entrants {
            entrant.finished |= entrant.player == player;
        }
    }

    /// An entrant says it at most once.
    pub fn add_good_game(&mut self, race: RaceId, player: PlayerId) {
        if let Some(race) = self.races.get_mut(&race)
            && race.entrant(player).is_some()
            && !race.good_games.contains(&player)
        {
            race.good_games.push(player);
        }
    }

    /// Removes every race, and returns them.
    pub fn remove_all(&mut self) -> Vec<RaceId> {
        std::mem::take(self).races.into_keys().collect()
    }

    /// Takes a deleted player out of their races, and returns those.
    pub fn remove_player(&mut self, player: PlayerId) -> Vec<RaceId> {
        let entered: Vec<Race> = self.entered_by(player).cloned().collect();
        let ids = entered.iter().map(|race| race.id).collect();
        for mut race in entered {
            race.entrants.retain(|entrant| entrant.player != player);
            self.put(race);
        }
        ids
    }

    /// Removes the races that ended a while ago, and returns them.
    pub fn remove_past(&mut self, now: Timestamp) -> Vec<RaceId> {
        let is_past = |race: &&Race| {
            let kept_for = if race.is_settled {
                KEPT_FOR
            } else {
                KEPT_UNSETTLED_FOR
            };
            race.ends_at().is_some_and(|end| end + kept_for < now)
        };
        let past: Vec<_> = self
            .races
            .values()
            .filter(is_past)
            .map(|race| race.id)
            .collect();
        for &id in &past {
            self.remove(id);
        }
        past
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::id::ServerId;
    use crate::model::lobby;

    const ADA: PlayerId = PlayerId(1);
    const BOB: PlayerId = PlayerId(2);
    const RACE: RaceId = RaceId(1);
    const NOW: Timestamp = Timestamp(0);

    fn friday() -> Room {
        "friday".parse().unwrap()
    }

    /// Everyone is ready, so with two or more it has a start time.
    fn race(players: &[PlayerId]) -> Race {
        let mut race = lobby::tests::friday(RACE, 0);
        for &player in players {
            race.join(player, ServerId(1), true, NOW).unwrap();
        }
        race
    }

    #[test]
    fn a_lobby_becomes_a_race_and_goes_a_minute_after_its_end_if_it_is_settled() {
        let mut races = Races::default();
        races.put(race(&[ADA]));
        assert_eq!(races.lobbies().count(), 1);
        assert_eq!(races.remove_past(Timestamp(i64::MAX)), []);

        races.put(race(&[ADA, BOB]));
        assert_eq!(races.lobbies().count(), 0);
        assert_eq!(races.in_room(&friday()).count(), 1);
        let end = races.get(RACE).unwrap().ends_at().unwrap();
        assert_eq!(races.remove_past(end + HOUR), []);
        races.put(Race {
            is_settled: true,
            ..race(&[ADA, BOB])
        });
        assert_eq!(races.unsettled(), []);
        assert_eq!(races.remove_past(end + MINUTE), []);
        assert_eq!(races.remove_past(end + MINUTE + 1), [RACE]);
        assert!(races.by_player.is_empty() && races.by_room.is_empty());
    }

    #[test]
    fn a_race_goes_with_its_last_entrant() {
        let mut races = Races::default();
        races.put(race(&[ADA, BOB]));
        assert_eq!(races.remove_player(ADA), [RACE]);
        assert_eq!(races.entered_by(ADA).count(), 0);
        assert_eq!(races.count(), 1);
        races.remove_player(BOB);
        assert_eq!(races.count(), 0);
    }
}

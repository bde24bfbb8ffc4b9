//! Finding games in memory by player, by race and by score.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::model::id::{GameId, PlayerId, RaceId};
use crate::model::record::GameRecord;

const FIRST: GameId = GameId(i64::MIN);
const LAST: GameId = GameId(i64::MAX);

#[derive(Default)]
pub(super) struct GameIndex {
    by_player: BTreeSet<(PlayerId, GameId)>,
    by_race: BTreeSet<(RaceId, GameId)>,
    by_score: BTreeSet<(Reverse<u64>, GameId)>,
}

impl GameIndex {
    pub fn insert(&mut self, record: &GameRecord) {
        self.by_player.insert((record.player, record.id));
        self.by_score
            .insert((Reverse(record.game.score()), record.id));
        if let Some(race) = record.kind.race() {
            self.by_race.insert((race, record.id));
        }
    }

    pub fn remove(&mut self, record: &GameRecord) {
        self.by_player.remove(&(record.player, record.id));
        self.by_score
            .remove(&(Reverse(record.game.score()), record.id));
        if let Some(race) = record.kind.race() {
            self.by_race.remove(&(race, record.id));
        }
    }

    pub fn change_score(&mut self, game: GameId, old: u64, new: u64) {
        if old != new {
            self.by_score.remove(&(Reverse(old), game));
            self.by_score.insert((Reverse(new), game));
        }
    }

    pub fn of_player(&self, player: PlayerId) -> impl Iterator<Item = GameId> {
        self.by_player
            .range((player, FIRST)..=(player, LAST))
            .map(|&(_, game)| game)
    }

    pub fn in_race(&self, race: RaceId) -> impl Iterator<Item = GameId> {
        self.by_race
            .range((race, FIRST)..=(race, LAST))
            .map(|&(_, game)| game)
    }

    pub fn best_first(&self) -> impl Iterator<Item = GameId> {
        self.by_score.iter().map(|&(_, game)| game)
    }
}

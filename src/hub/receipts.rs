//! What a save, or a failure to save, does to memory.

use super::state::{Holder, Live, Registration, State, Unsaved};
use crate::model::event::DisconnectReason;
use crate::model::id::{GameId, PlayerId};
use crate::model::time::Timestamp;
use crate::store::{NewPlayer, SaveOutcome};

/// What to note in memory once a transaction has committed.
pub(super) enum SaveResult {
    Enrolled(PlayerId),
    /// The newcomer turned out to be this player, who had enrolled through another server.
    Duplicate {
        new_player: PlayerId,
        of: PlayerId,
    },
    Game {
        id: GameId,
        changes: u32,
        outcome: SaveOutcome,
    },
    PlayerSettings {
        player: PlayerId,
        changes: u32,
    },
}

impl State {
    pub(super) fn new_player(&self, id: PlayerId) -> Option<NewPlayer> {
        let Registration::NewPlayer { credential } = &self.online.get(&id)?.footing else { return None };
        Some(NewPlayer { id, profile: self.profiles.get(&id)?.clone(), credential: credential.clone() })
    }

    pub(super) fn note(&mut self, receipt: &SaveResult, now: Timestamp) {
        match *receipt {
            SaveResult::Enrolled(player) => {
                self.unsaved.remove(&Unsaved::NewPlayer(player));
                self.unreserve_name(player);
                if let Some(online) = self.online.get_mut(&player) {
                    online.footing = Registration::Enrolled;
                }
            }
            SaveResult::Duplicate { new_player, of } => {
                for id in self.game_ids_of(new_player) {
                    let Some(mut record) = self.remove_game(id) else { continue };
                    (record.player, record.ended) = (of, true);
                    self.insert_game(Live { record, holder: Holder::Nobody, changes: 0, active_at: now });
                    self.game_changed(id);
                    self.rank_game(id, now);
                }
                self.expel(new_player, DisconnectReason::Linked);
            }
            SaveResult::Game { id, outcome: SaveOutcome::Stale, .. } => self.disown(id),
            SaveResult::Game { id, changes, outcome: SaveOutcome::Saved { moved } } => {
                let Some(live) = self.games.get_mut(&id) else { return };
                live.record.tail.0.drain(..moved.min(live.record.tail.0.len()));
                live.record.tail_at += moved as u64;
                if live.changes == changes {
                    self.unsaved.remove(&Unsaved::Game(id));
                    self.evict_game_if_idle(id);
                }
            }
            SaveResult::PlayerSettings { player, changes } => {
                if self.online.get(&player).is_some_and(|online| online.changes == changes) {
                    self.unsaved.remove(&Unsaved::PlayerSettings(player));
                    self.evict_player_if_idle(player);
                }
            }
        }
    }

    /// Gives up on a change. What the database has stands.
    pub(super) fn set_aside(&mut self, row: Unsaved) {
        self.unsaved.remove(&row);
        match row {
            Unsaved::NewPlayer(player) => self.expel(player, DisconnectReason::Unsaved),
            Unsaved::PlayerSettings(player) => self.evict_player_if_idle(player),
            Unsaved::Game(game) => {
                if let Some(Holder::Session { visit, .. }) = self.games.get(&game).map(|live| live.holder) {
                    self.visits
                        .get(&visit)
                        .into_iter()
                        .for_each(|visit| visit.waker.dismiss(DisconnectReason::Unsaved));
                }
                self.disown(game);
            }
        }
    }

    /// Drops our copy of a game, and the scores that only it had.
    fn disown(&mut self, game: GameId) {
        if let Some(record) = self.remove_game(game) {
            self.misranked.insert(record.player);
            self.evict_player_if_idle(record.player);
        }
    }
}

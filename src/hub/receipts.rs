//! What a save, or a failure to save, does to memory.

use super::state::{Footing, Holder, Live, State, Unsaved};
use crate::model::event::Dismissal;
use crate::model::id::{GameId, PlayerId};
use crate::model::time::Timestamp;
use crate::store::{Newcomer, Outcome};

/// What to note in memory once a transaction has committed.
pub(super) enum Receipt {
    Enrolled(PlayerId),
    /// The newcomer turned out to be this player, who had enrolled through another server.
    Duplicate {
        newcomer: PlayerId,
        of: PlayerId,
    },
    Game {
        id: GameId,
        changes: u32,
        outcome: Outcome,
    },
    Habits {
        player: PlayerId,
        changes: u32,
    },
}

impl State {
    pub(super) fn newcomer(&self, id: PlayerId) -> Option<Newcomer> {
        let Footing::Newcomer { credential } = &self.online.get(&id)?.footing else { return None };
        Some(Newcomer { id, profile: self.profiles.get(&id)?.clone(), credential: credential.clone() })
    }

    pub(super) fn note(&mut self, receipt: &Receipt, now: Timestamp) {
        match *receipt {
            Receipt::Enrolled(player) => {
                self.unsaved.remove(&Unsaved::Newcomer(player));
                self.unreserve_name(player);
                if let Some(online) = self.online.get_mut(&player) {
                    online.footing = Footing::Enrolled;
                }
            }
            Receipt::Duplicate { newcomer, of } => {
                for id in self.game_ids_of(newcomer) {
                    let Some(mut run) = self.remove_game(id) else { continue };
                    (run.player, run.ended) = (of, true);
                    self.insert_game(Live { run, holder: Holder::Nobody, changes: 0, active_at: now });
                    self.game_changed(id);
                    self.rank_game(id, now);
                }
                self.expel(newcomer, Dismissal::Linked);
            }
            Receipt::Game { id, outcome: Outcome::Stale, .. } => self.disown(id),
            Receipt::Game { id, changes, outcome: Outcome::Saved { moved } } => {
                let Some(live) = self.games.get_mut(&id) else { return };
                live.run.tail.0.drain(..moved.min(live.run.tail.0.len()));
                live.run.tail_at += moved as u64;
                if live.changes == changes {
                    self.unsaved.remove(&Unsaved::Game(id));
                    self.evict_game_if_idle(id);
                }
            }
            Receipt::Habits { player, changes } => {
                if self.online.get(&player).is_some_and(|online| online.changes == changes) {
                    self.unsaved.remove(&Unsaved::Habits(player));
                    self.evict_player_if_idle(player);
                }
            }
        }
    }

    /// Gives up on a change. What the database has stands.
    pub(super) fn set_aside(&mut self, row: Unsaved) {
        self.unsaved.remove(&row);
        match row {
            Unsaved::Newcomer(player) => self.expel(player, Dismissal::Unsaved),
            Unsaved::Habits(player) => self.evict_player_if_idle(player),
            Unsaved::Game(game) => {
                if let Some(Holder::Seat { visit, .. }) = self.games.get(&game).map(|live| live.holder) {
                    self.visits
                        .get(&visit)
                        .into_iter()
                        .for_each(|visit| visit.bell.dismiss(Dismissal::Unsaved));
                }
                self.disown(game);
            }
        }
    }

    /// Drops our copy of a game, and the scores that only it had.
    fn disown(&mut self, game: GameId) {
        if let Some(run) = self.remove_game(game) {
            self.misranked.insert(run.player);
            self.evict_player_if_idle(run.player);
        }
    }
}

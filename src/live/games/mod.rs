//! The games in memory: those that are open, those not saved yet, and those of current races.

mod index;
mod loaded_game;
#[cfg(test)]
mod tests;

pub(crate) use loaded_game::{GameVersion, LeaseId, LoadedGame};

use self::index::GameIndex;
use self::loaded_game::Holder;
use crate::game::{Direction, Turn};
use crate::model::id::{GameId, IdMap, IdSet, PlayerId, RaceId, ServerId, SessionId};
use crate::model::player::WatchTarget;
use crate::model::record::{GameRecord, GameSummary, RankStatus};
use crate::model::time::Timestamp;

/// A change to a game that screens may show.
#[must_use]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GameChange {
    pub game: GameId,
    pub target: WatchTarget,
    pub race: Option<RaceId>,
    /// The session that had the game open, and no longer has.
    pub taken_from: Option<SessionId>,
}

impl GameChange {
    fn new(record: &GameRecord, taken_from: Option<SessionId>) -> GameChange {
        GameChange {
            game: record.id,
            target: record.watch_target(),
            race: record.kind.race(),
            taken_from,
        }
    }
}

pub(crate) struct PlayedMove {
    pub turn: Turn,
    /// The game after the move.
    pub summary: GameSummary,
    pub change: GameChange,
}

/// What came of taking in another server's game.
pub(crate) struct Copied {
    pub changes: Vec<GameChange>,
    /// Whether it replaced a game of ours, whose unsaved moves are now lost.
    pub replaced_ours: bool,
}

/// Every game in memory.
///
/// - At most one lease on a game is valid, and only that lease moves in it.
/// - A player has at most one game open on this server in each slot.
/// - `index` matches `games`, and `unsaved` names only games that are in it.
/// - A game stays in `unsaved` until a save of its latest version has committed.
pub(crate) struct Games {
    games: IdMap<GameId, LoadedGame>,
    index: GameIndex,
    unsaved: IdSet<GameId>,
    last_lease: u64,
    saves_holders: bool,
}

/// Reading.
impl Games {
    /// With `saves_holders`, opening or closing a game is a change to save.
    pub fn new(saves_holders: bool) -> Games {
        Games {
            games: IdMap::default(),
            index: GameIndex::default(),
            unsaved: IdSet::default(),
            last_lease: 0,
            saves_holders,
        }
    }

    pub fn get(&self, id: GameId) -> Option<&LoadedGame> {
        self.games.get(&id)
    }

    /// The game, if this lease on it is still valid.
    pub fn leased(&self, id: GameId, lease: LeaseId) -> Option<&LoadedGame> {
        let is_held = |game: &&LoadedGame| match game.holder {
            Holder::Session { lease: held, .. } => held == lease,
            _ => false,
        };
        self.get(id).filter(is_held)
    }

    pub fn ids(&self) -> Vec<GameId> {
        self.games.keys().copied().collect()
    }

    pub fn ids_of(&self, player: PlayerId) -> Vec<GameId> {
        self.index.of_player(player).collect()
    }

    /// In order of id.
    pub fn of(&self, player: PlayerId) -> impl Iterator<Item = &LoadedGame> {
        self.index.of_player(player).filter_map(|id| self.get(id))
    }

    /// The games of a race's entrants and challengers.
    pub fn in_race(&self, race: RaceId) -> impl Iterator<Item = &GameRecord> {
        self.index
            .in_race(race)
            .filter_map(|id| self.get(id))
            .map(LoadedGame::record)
    }

    pub fn attempt_at(&self, race: RaceId, player: PlayerId) -> Option<&GameRecord> {
        self.of(player)
            .map(LoadedGame::record)
            .find(|record| record.kind.race() == Some(race))
    }

    pub fn best_first(&self) -> impl Iterator<Item = &LoadedGame> {
        self.index.best_first().filter_map(|id| self.get(id))
    }
}

/// Playing.
impl Games {
    /// Gives a session the right to move in a game, and closes any other game in the same slot.
    /// Without `should_save`, the game is not saved before [`Games::start_saving_all_of`].
    pub fn lease(
        &mut self,
        record: GameRecord,
        session: SessionId,
        should_save: bool,
        now: Timestamp,
    ) -> (LeaseId, Vec<GameChange>) {
        let id = record.id;
        let in_slot = self
            .of(record.player)
            .filter(|other| other.record.slot() == record.slot());
        let others = in_slot.filter(|other| other.is_open() && other.record.id != id);
        let others: Vec<_> = others.map(|other| other.record.id).collect();
        let mut changes: Vec<_> = others
            .into_iter()
            .filter_map(|other| self.release(other))
            .collect();

        // A save may be under way, and must not mistake a later change for the one that it wrote.
        let version = self.get(id).map(LoadedGame::version).unwrap_or_default();
        let is_new = record.game.moves() == 0;
        self.last_lease += 1;
        let lease = LeaseId(self.last_lease);
        let holder = Holder::Session { session, lease };
        changes.push(self.insert(LoadedGame {
            record,
            holder,
            version,
            active_at: now,
            should_save,
        }));
        if is_new || self.saves_holders {
            self.mark_unsaved(id);
        }
        (lease, changes)
    }

    /// Ends the lease on a game. `None` if the game is not ours.
    pub fn release(&mut self, id: GameId) -> Option<GameChange> {
        let game = self.games.get_mut(&id).filter(|game| game.is_ours())?;
        let change = GameChange::new(&game.record, game.session());
        game.holder = Holder::Nobody;
        if self.saves_holders {
            self.mark_unsaved(id);
        }
        Some(change)
    }

    /// `None` if the move changes nothing, or the lease has ended.
    pub fn play(
        &mut self,
        id: GameId,
        lease: LeaseId,
        dir: Direction,
        now: Timestamp,
    ) -> Option<PlayedMove> {
        self.leased(id, lease)?;
        let game = self.games.get_mut(&id)?;
        let old_score = game.record.game.score();
        let turn = game.record.play(dir, now - game.active_at, now)?;
        game.active_at = now;
        self.index
            .change_score(id, old_score, game.record.game.score());
        let change = GameChange::new(&game.record, None);
        let summary = game.record.summary();
        self.mark_unsaved(id);
        Some(PlayedMove {
            turn,
            summary,
            change,
        })
    }

    /// Ends a game that its player gives up.
    pub fn end(&mut self, id: GameId) {
        if let Some(game) = self.games.get_mut(&id) {
            game.record.ended = true;
        }
        self.mark_unsaved(id);
    }

    /// Notes that the database has taken a game off the leaderboards.
    pub fn unrank(&mut self, id: GameId) {
        if let Some(game) = self.games.get_mut(&id) {
            game.record.rank_status = RankStatus::Removed;
        }
    }

    /// Ends a game, and has it saved as another player's.
    pub fn transfer(&mut self, id: GameId, player: PlayerId, now: Timestamp) -> Option<GameChange> {
        let game = self.get(id)?;
        let change = GameChange::new(&game.record, game.session());
        let record = GameRecord {
            player,
            ended: true,
            ..game.record.clone()
        };
        let version = game.version;
        let _ = self.insert(LoadedGame {
            record,
            holder: Holder::Nobody,
            version,
            active_at: now,
            should_save: true,
        });
        self.mark_unsaved(id);
        Some(change)
    }

    /// Drops a game from memory, saved or not.
    pub fn remove(&mut self, id: GameId) -> Option<GameChange> {
        let game = self.games.remove(&id)?;
        self.index.remove(&game.record);
        self.unsaved.remove(&id);
        Some(GameChange::new(&game.record, game.session()))
    }

    fn insert(&mut self, game: LoadedGame) -> GameChange {
        let old = self.games.get(&game.record.id);
        let change = GameChange::new(&game.record, old.and_then(LoadedGame::session));
        if let Some(old) = old {
            self.index.remove(&old.record);
        }
        self.index.insert(&game.record);
        self.games.insert(game.record.id, game);
        change
    }
}

/// Saving.
impl Games {
    /// Starts saving the games of a player who was a visitor.
    pub fn start_saving_all_of(&mut self, player: PlayerId) {
        for id in self.ids_of(player) {
            if let Some(game) = self.games.get_mut(&id) {
                game.should_save = true;
            }
            self.mark_unsaved(id);
        }
    }

    fn mark_unsaved(&mut self, id: GameId) {
        let Some(game) = self.games.get_mut(&id) else {
            return;
        };
        game.version.0 = game.version.0.wrapping_add(1);
        if game.should_save {
            self.unsaved.insert(id);
        }
    }

    pub fn unsaved(&self) -> impl ExactSizeIterator<Item = GameId> {
        self.unsaved.iter().copied()
    }

    pub fn is_unsaved(&self, id: GameId) -> bool {
        self.unsaved.contains(&id)
    }

    /// Notes a committed save of `version`, after which `stored_bytes` of the moves can leave
    /// memory.
    pub fn mark_saved(&mut self, id: GameId, version: GameVersion, stored_bytes: usize) {
        let Some(game) = self.games.get_mut(&id) else {
            return;
        };
        game.record.drop_stored_moves(stored_bytes);
        if game.version == version {
            self.unsaved.remove(&id);
        }
    }
}

/// Copies of other servers' games.
impl Games {
    /// Takes in a game that `server` has saved. `None` if memory already has a newer one.
    pub fn copy(
        &mut self,
        record: GameRecord,
        server: ServerId,
        open: bool,
        now: Timestamp,
    ) -> Option<Copied> {
        let known = self.get(record.id);
        let replaced_ours = known.is_some_and(LoadedGame::is_ours);
        let known_epoch = known.map(|known| known.record.epoch);
        if known_epoch > Some(record.epoch) || (replaced_ours && known_epoch == Some(record.epoch))
        {
            return None;
        }
        let mut changes = Vec::new();
        changes.extend(self.remove(record.id));
        if open
            && !record.ended
            && let Some(older) = self.older_in_slot(&record)
        {
            changes.extend(self.release(older));
        }
        let holder = Holder::OtherServer { server, open };
        let version = GameVersion::default();
        changes.push(self.insert(LoadedGame {
            record,
            holder,
            version,
            active_at: now,
            should_save: true,
        }));
        Some(Copied {
            changes,
            replaced_ours,
        })
    }

    /// The game that a session here still shows in the slot of one opened elsewhere.
    fn older_in_slot(&self, record: &GameRecord) -> Option<GameId> {
        let open_here = self
            .of(record.player)
            .filter(|game| game.session().is_some());
        let mut in_slot = open_here
            .map(LoadedGame::record)
            .filter(|ours| ours.slot() == record.slot());
        let older = in_slot.find(|ours| ours.ended || ours.started_at < record.started_at)?;
        Some(older.id)
    }

    /// Marks the copies from these servers as no longer open, and returns them.
    pub fn close_copies(&mut self, is_from: impl Fn(ServerId) -> bool) -> Vec<GameId> {
        let mut closed = Vec::new();
        for (&id, game) in &mut self.games {
            if let Holder::OtherServer { server, open } = &mut game.holder
                && is_from(*server)
            {
                *open = false;
                closed.push(id);
            }
        }
        closed
    }
}

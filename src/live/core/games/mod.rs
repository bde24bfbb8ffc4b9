//! The games in memory: those that are open, those not saved yet, and those of current races.

mod loaded_game;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use self::loaded_game::Holder;
use super::peers::Peers;
use crate::game::{Direction, Turn};
use crate::model::accounts::WatchTarget;
use crate::model::id::{GameId, IdMap, IdSet, Index, PlayerId, RaceId, SessionId};
use crate::model::play::{GameOrigin, GameRecord, GameSummary, RankStatus, Topic};
use crate::model::time::Timestamp;

pub(crate) use self::loaded_game::{GameSource, LeaseId, LoadedGame, SavedVersion};

/// A change to a game that screens may show.
#[must_use]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GameChange {
    pub game: GameId,
    pub target: WatchTarget,
    pub race: Option<RaceId>,
    /// The session that had the game open, and has lost it.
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

    pub fn topics(self) -> impl Iterator<Item = Topic> {
        let games = Topic::Games(self.target);
        [games].into_iter().chain(self.race.map(Topic::Race))
    }
}

pub(crate) struct PlayedMove {
    pub turn: Turn,
    /// The game after the move.
    pub summary: GameSummary,
    pub change: GameChange,
}

/// Every game in memory.
///
/// - At most one lease on a game is valid, and only that lease moves in it.
/// - A player has at most one game open on this server in each slot.
/// - `index` matches `games`, and `unsaved` names only games that are in it.
/// - A game stays in `unsaved` until a save of its latest version has committed.
#[derive(Default)]
pub(crate) struct Games {
    games: IdMap<GameId, LoadedGame>,
    index: GameIndex,
    unsaved: IdSet<GameId>,
    last_lease: u64,
}

/// Reading.
impl Games {
    pub fn get(&self, id: GameId) -> Option<&LoadedGame> {
        self.games.get(&id)
    }

    /// Returns a game, if this server saves it.
    pub fn ours(&self, id: GameId) -> Option<&LoadedGame> {
        self.get(id).filter(|game| game.is_ours())
    }

    /// Returns a game, if this lease on it is still valid.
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
        self.index.by_player.get(player).collect()
    }

    /// Lists a player's games, in order of id.
    pub fn of(&self, player: PlayerId) -> impl Iterator<Item = &LoadedGame> {
        self.index
            .by_player
            .get(player)
            .filter_map(|id| self.get(id))
    }

    /// Lists the games of a race's entrants and challengers.
    pub fn in_race(&self, race: RaceId) -> impl Iterator<Item = &GameRecord> {
        self.index
            .by_race
            .get(race)
            .filter_map(|id| self.get(id))
            .map(LoadedGame::record)
    }

    pub fn in_any_race(&self) -> impl Iterator<Item = &LoadedGame> {
        self.index.by_race.ids().filter_map(|id| self.get(id))
    }

    pub fn attempt_at(&self, race: RaceId, player: PlayerId) -> Option<&GameRecord> {
        self.of(player)
            .map(LoadedGame::record)
            .find(|record| record.kind.race() == Some(race))
    }

    /// Lists the games that a topic's subscribers are shown: a target's, or those of a race's
    /// entrants.
    pub fn ids_in(&self, topic: Topic) -> Vec<GameId> {
        match topic {
            Topic::Games(target) => {
                let records = self.of(target.player).map(LoadedGame::record);
                let own = records.filter(|record| record.watch_target() == target);
                own.map(|record| record.id).collect()
            }
            Topic::Race(race) => {
                let is_entrants = |record: &&GameRecord| record.rank_status == RankStatus::Ranked;
                let entrants = self.in_race(race).filter(is_entrants);
                entrants.map(|record| record.id).collect()
            }
            Topic::Header | Topic::Scores => Vec::new(),
        }
    }

    /// Whether a game on a leaderboard is being played now, here or on another server.
    pub fn is_live(&self, id: GameId, peers: &Peers, now: Timestamp) -> bool {
        match self.ours(id) {
            Some(game) => game.is_being_played(now),
            None => peers.is_playing(id),
        }
    }

    /// Lists a player's games that this server saves.
    pub fn ours_of(&self, player: PlayerId) -> impl Iterator<Item = &GameRecord> {
        self.of(player)
            .filter(|game| game.is_ours())
            .map(LoadedGame::record)
    }

    /// Lists the open games, highest score first. An index would cost each move more than this costs the
    /// few who ask.
    pub fn open_best_first(&self) -> impl Iterator<Item = &LoadedGame> {
        let open = self.games.values().filter(|game| game.is_open());
        let scores = open.map(|game| (game.record.game.score(), Reverse(game.record.id)));
        let mut scores = BinaryHeap::from_iter(scores);
        std::iter::from_fn(move || self.get(scores.pop()?.1.0))
    }
}

/// Playing.
impl Games {
    /// Gives a session the right to move in a game, and closes any other game in the same slot.
    pub fn lease(
        &mut self,
        record: GameRecord,
        session: SessionId,
        origin: GameOrigin,
        is_registered: bool,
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

        self.last_lease += 1;
        let lease = LeaseId(self.last_lease);
        let holder = Holder::Session { session, lease };
        let is_new = record.game.moves() == 0 && origin != GameOrigin::Claimed;
        let mut game = LoadedGame::new(record, holder, now);
        // A visitor's games wait for `start_saving_all_of`.
        game.should_save = origin == GameOrigin::Claimed || is_registered;
        game.is_stored_open = origin == GameOrigin::Claimed;
        if let Some(old) = self.games.get_mut(&id).filter(|old| old.is_ours()) {
            game.version = old.version;
            game.stored_move_count = old.stored_move_count;
            game.is_stored_open |= old.is_stored_open;
            game.saved_moves = std::mem::take(&mut old.saved_moves);
        }
        changes.push(self.insert(game));
        // A save may be under way, and must not mistake this for the version that it wrote.
        if is_new || self.is_unsaved(id) {
            self.mark_unsaved(id);
        }
        (lease, changes)
    }

    /// Ends the lease on a game. Returns `None` if there is none.
    pub fn release(&mut self, id: GameId) -> Option<GameChange> {
        let game = self.games.get_mut(&id)?;
        let change = GameChange::new(&game.record, Some(game.session()?));
        game.holder = Holder::Nobody;
        if game.is_stored_open || self.unsaved.contains(&id) {
            self.mark_unsaved(id);
        }
        Some(change)
    }

    /// Makes a move. Returns `None` if it changes nothing, or if the lease has ended.
    pub fn play(
        &mut self,
        id: GameId,
        lease: LeaseId,
        dir: Direction,
        now: Timestamp,
    ) -> Option<PlayedMove> {
        self.leased(id, lease)?;
        let game = self.games.get_mut(&id)?;
        let turn = game.record.play(dir, now - game.active_at, now)?;
        game.active_at = now;
        let change = GameChange::new(&game.record, None);
        let summary = game.record.summary();
        self.mark_unsaved(id);
        Some(PlayedMove {
            turn,
            summary,
            change,
        })
    }

    /// Ends a game of this server's that still has moves left. Returns `None` if there is no such
    /// game.
    pub fn end(&mut self, id: GameId) -> Option<GameChange> {
        let game = self.games.get_mut(&id)?;
        if !game.is_ours() || game.record.ended {
            return None;
        }
        game.record.ended = true;
        let change = GameChange::new(&game.record, None);
        self.mark_unsaved(id);
        Some(change)
    }

    /// Notes that an admin has taken a game off the leaderboards, or has put it back.
    pub fn set_rank_status(&mut self, id: GameId, status: RankStatus) {
        if let Some(game) = self.games.get_mut(&id) {
            game.record.rank_status = status;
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
        let mut moved = LoadedGame::new(record, Holder::Nobody, now);
        moved.version = game.version;
        let _ = self.insert(moved);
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

    /// Has the next save write all of a game, if it is this server's.
    pub fn save_again(&mut self, id: GameId) {
        if let Some(game) = self.games.get_mut(&id).filter(|game| game.is_ours()) {
            game.is_stored_open = false;
            self.mark_unsaved(id);
        }
    }

    /// Has the next save write the moves after the first `stored_bytes` again. Returns false if
    /// memory no longer has them all.
    pub fn restore_moves(&mut self, id: GameId, stored_bytes: u64) -> bool {
        self.save_again(id);
        let game = self.games.get_mut(&id);
        game.is_some_and(|game| game.restore_moves(stored_bytes))
    }

    /// Notes a committed save, after which `stored_bytes` of the moves can leave the tail.
    pub fn mark_saved(&mut self, id: GameId, saved: SavedVersion, stored_bytes: usize) {
        let Some(game) = self.games.get_mut(&id).filter(|game| game.is_ours()) else {
            return;
        };
        game.take_stored_moves(stored_bytes);
        game.is_stored_open = saved.was_open;
        game.stored_move_count = saved.move_count;
        game.record
            .new_tiles
            .retain(|time| time.exponent > saved.max_exponent);
        if game.version == saved.version {
            self.unsaved.remove(&id);
            if game.holder == Holder::Nobody {
                game.holder = Holder::Database;
            }
        }
    }
}

/// Copies of other servers' games.
impl Games {
    /// Takes in a copy, unless the game is this server's or memory has a later copy. Returns `None`
    /// if no screen would change.
    pub fn copy(&mut self, record: GameRecord, source: GameSource) -> Option<GameChange> {
        let holder = Holder::OtherServer(source);
        if let Some(known) = self.games.get_mut(&record.id) {
            if known.is_ours() || known.record.version() > record.version() {
                return None;
            }
            if known.record.version() == record.version() {
                let was_open = known.is_open();
                known.holder = holder;
                return (known.is_open() != was_open).then(|| GameChange::new(&record, None));
            }
        }
        Some(self.insert(LoadedGame::new(record, holder, source.heard_at)))
    }

    /// Marks a copy as no longer open, if `is_gone` accepts its source.
    pub fn close_copy(
        &mut self,
        id: GameId,
        is_gone: impl FnOnce(GameSource) -> bool,
    ) -> Option<GameChange> {
        let game = self.games.get_mut(&id).filter(|game| game.is_open())?;
        let source = game.source().filter(|&source| is_gone(source))?;
        game.holder = Holder::OtherServer(GameSource {
            open_on: None,
            ..source
        });
        Some(GameChange::new(&game.record, None))
    }
}

#[derive(Default)]
struct GameIndex {
    by_player: Index<PlayerId, GameId>,
    by_race: Index<RaceId, GameId>,
}

impl GameIndex {
    pub fn insert(&mut self, record: &GameRecord) {
        self.by_player.insert(record.player, record.id);
        if let Some(race) = record.kind.race() {
            self.by_race.insert(race, record.id);
        }
    }

    pub fn remove(&mut self, record: &GameRecord) {
        self.by_player.remove(record.player, record.id);
        if let Some(race) = record.kind.race() {
            self.by_race.remove(race, record.id);
        }
    }
}

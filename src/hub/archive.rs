//! Looking up players and their games. Memory is read first, and wins over the database.

use super::{Hub, PlayerSession, RequestError};
use crate::game::playback::Playback;
use crate::model::id::{GameId, PlayerId};
use crate::model::name::{Name, NameSkeleton};
use crate::model::record::{GameKind, GameRecord};
use crate::model::stats::PlayerStats;
use crate::model::time::Day;
use crate::store::StoreError;

impl Hub {
    pub fn name_of(&self, player: PlayerId) -> Name {
        self.state.lock().name(player)
    }

    /// BanTarget or not.
    pub(super) async fn player_named(&self, name: &str) -> Result<PlayerId, RequestError> {
        let skeleton = NameSkeleton::of(name);
        let visitor = self.state.lock().reserver_of(&skeleton);
        let stored = self.store.read().await?.players_with_skeleton(&skeleton).await?;
        let state = self.state.lock();
        let candidates = stored.into_iter().chain(visitor);
        candidates
            .max_by_key(|&player| state.name(player).as_str() == name)
            .ok_or(RequestError::UnknownPlayer)
    }

    async fn game(&self, id: GameId) -> Result<Option<GameRecord>, StoreError> {
        let live = self.state.lock().games.get(&id).map(|live| live.record.clone());
        let record = match live {
            Some(record) => Some(record),
            None => self.store.read().await?.game(id).await?.map(|(record, _)| record),
        };
        Ok(record.filter(|record| !record.is_discarded()))
    }

    /// A run's moves, from its first position.
    pub(super) async fn playback(&self, record: &GameRecord) -> Result<Playback, StoreError> {
        Ok(Playback::new(record.game.restarted(), self.store.read().await?.moves_of(record).await?))
    }

    pub(super) fn live_runs_of(&self, player: PlayerId) -> Vec<GameRecord> {
        self.state.lock().games_of(player).map(|live| live.record.clone()).collect()
    }
}

impl PlayerSession {
    /// To all but admins, a banned player does not exist.
    pub async fn player_named(&self, name: &str) -> Result<PlayerId, RequestError> {
        let player = self.hub.player_named(name).await?;
        if self.hub.state.lock().bans.on_player(player).is_some() {
            Err(RequestError::UnknownPlayer)
        } else {
            Ok(player)
        }
    }

    /// Whether this visitor may see the run's board and moves.
    pub fn check_visible(&self, record: &GameRecord) -> Result<(), RequestError> {
        let state = self.hub.state.lock();
        if state.bans.on_player(record.player).is_some() {
            return Err(RequestError::UnknownGame);
        }
        state.check_visible(record, self.player, self.hub.now())
    }

    /// A game with all its moves so far.
    pub async fn recording(&self, id: GameId) -> Result<(GameRecord, Playback), RequestError> {
        let record = self.hub.game(id).await?.ok_or(RequestError::UnknownGame)?;
        self.check_visible(&record)?;
        let playback = self.hub.playback(&record).await?;
        Ok((record, playback))
    }

    /// The ranked game that the player opened last.
    pub async fn last_game(&self) -> Result<Option<GameRecord>, RequestError> {
        let Some(id) = self.settings().last_game else { return Ok(None) };
        Ok(self.hub.game(id).await?)
    }

    /// Newest first.
    pub async fn games_of(&self, player: PlayerId, limit: usize) -> Result<Vec<GameRecord>, RequestError> {
        let mut records = self.hub.live_runs_of(player);
        records.extend(self.hub.store.read().await?.games_of(player, limit).await?);
        records.sort_by_key(|record| std::cmp::Reverse((record.started_at, record.id)));
        records.dedup_by_key(|record| record.id);
        records.retain(|record| !record.is_discarded());
        records.truncate(limit);
        Ok(records)
    }

    pub async fn player_stats(&self) -> Result<PlayerStats, RequestError> {
        // More than these are in memory only while the database is away.
        const MAX_LIVE: usize = 256;
        let mut live = self.hub.live_runs_of(self.player);
        live.truncate(MAX_LIVE);
        let ids: Vec<_> = live.iter().map(|record| record.id).collect();
        let mut player_stats = self.hub.store.read().await?.player_stats(self.player, &ids).await?;
        live.iter().for_each(|record| player_stats.add(record));
        Ok(player_stats)
    }

    /// The days on which the player has moved in the daily, newest first.
    pub async fn daily_days(&self) -> Result<Vec<Day>, RequestError> {
        let live = self.hub.live_runs_of(self.player);
        let mut days = self.hub.store.read().await?.daily_days(self.player).await?;
        days.extend(live.iter().filter_map(|record| match record.kind {
            GameKind::Daily(day) if record.game.moves() > 0 => Some(day),
            _ => None,
        }));
        days.sort_unstable_by(|a, b| b.cmp(a));
        days.dedup();
        Ok(days)
    }
}

//! Looking up players and their games. Memory is read first, and wins over the database.

use super::{Hub, Refusal, Visit};
use crate::game::feed::Feed;
use crate::model::id::{GameId, PlayerId};
use crate::model::name::{Likeness, Name};
use crate::model::player::Career;
use crate::model::run::{Kind, Run};
use crate::model::time::Day;
use crate::store::StoreError;

impl Hub {
    pub fn name_of(&self, player: PlayerId) -> Name {
        self.state.lock().name(player)
    }

    /// Banned or not.
    pub(super) async fn player_named(&self, name: &str) -> Result<PlayerId, Refusal> {
        let likeness = Likeness::of(name);
        let visitor = self.state.lock().reserver_of(&likeness);
        let stored = self.store.read().await?.players_like(&likeness).await?;
        let state = self.state.lock();
        let candidates = stored.into_iter().chain(visitor);
        candidates.max_by_key(|&player| state.name(player).as_str() == name).ok_or(Refusal::UnknownPlayer)
    }

    async fn game(&self, id: GameId) -> Result<Option<Run>, StoreError> {
        let live = self.state.lock().games.get(&id).map(|live| live.run.clone());
        let run = match live {
            Some(run) => Some(run),
            None => self.store.read().await?.game(id).await?.map(|(run, _)| run),
        };
        Ok(run.filter(|run| !run.is_void()))
    }

    /// A run's moves, from its first position.
    pub(super) async fn feed(&self, run: &Run) -> Result<Feed, StoreError> {
        Ok(Feed::new(run.game.restarted(), self.store.read().await?.moves_of(run).await?))
    }

    pub(super) fn live_runs_of(&self, player: PlayerId) -> Vec<Run> {
        self.state.lock().games_of(player).map(|live| live.run.clone()).collect()
    }
}

impl Visit {
    /// To all but admins, a banned player does not exist.
    pub async fn player_named(&self, name: &str) -> Result<PlayerId, Refusal> {
        let player = self.hub.player_named(name).await?;
        if self.hub.state.lock().bans.on_player(player).is_some() {
            Err(Refusal::UnknownPlayer)
        } else {
            Ok(player)
        }
    }

    /// Whether this visitor may see the run's board and moves.
    pub fn check_visible(&self, run: &Run) -> Result<(), Refusal> {
        let state = self.hub.state.lock();
        if state.bans.on_player(run.player).is_some() {
            return Err(Refusal::UnknownGame);
        }
        state.check_visible(run, self.player, self.hub.now())
    }

    /// A game with all its moves so far.
    pub async fn recording(&self, id: GameId) -> Result<(Run, Feed), Refusal> {
        let run = self.hub.game(id).await?.ok_or(Refusal::UnknownGame)?;
        self.check_visible(&run)?;
        let feed = self.hub.feed(&run).await?;
        Ok((run, feed))
    }

    /// The ranked game that the player opened last.
    pub async fn last_game(&self) -> Result<Option<Run>, Refusal> {
        let Some(id) = self.habits().last_game else { return Ok(None) };
        Ok(self.hub.game(id).await?)
    }

    /// Newest first.
    pub async fn games_of(&self, player: PlayerId, limit: usize) -> Result<Vec<Run>, Refusal> {
        let mut runs = self.hub.live_runs_of(player);
        runs.extend(self.hub.store.read().await?.games_of(player, limit).await?);
        runs.sort_by_key(|run| std::cmp::Reverse((run.started_at, run.id)));
        runs.dedup_by_key(|run| run.id);
        runs.retain(|run| !run.is_void());
        runs.truncate(limit);
        Ok(runs)
    }

    pub async fn career(&self) -> Result<Career, Refusal> {
        // More than these are in memory only while the database is away.
        const MAX_LIVE: usize = 256;
        let mut live = self.hub.live_runs_of(self.player);
        live.truncate(MAX_LIVE);
        let ids: Vec<_> = live.iter().map(|run| run.id).collect();
        let mut career = self.hub.store.read().await?.career(self.player, &ids).await?;
        live.iter().for_each(|run| career.add(run));
        Ok(career)
    }

    /// The days on which the player has moved in the daily, newest first.
    pub async fn daily_days(&self) -> Result<Vec<Day>, Refusal> {
        let live = self.hub.live_runs_of(self.player);
        let mut days = self.hub.store.read().await?.daily_days(self.player).await?;
        days.extend(live.iter().filter_map(|run| match run.kind {
            Kind::Daily(day) if run.game.moves() > 0 => Some(day),
            _ => None,
        }));
        days.sort_unstable_by(|a, b| b.cmp(a));
        days.dedup();
        Ok(days)
    }
}

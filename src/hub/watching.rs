//! Games in progress, for those who watch them.

use super::herald::Topic;
use super::state::{Live, State};
use super::{PlayerSession, RequestError, Subscription};
use crate::game::playback::Playback;
use crate::model::id::PlayerId;
use crate::model::listing::LiveGame;
use crate::model::name::Name;
use crate::model::player::WatchTarget;
use crate::model::record::{GameRecord, GameSlot};
use crate::model::runner::{Runner, RunnerRole};
use crate::model::time::Timestamp;

/// What a watcher sees beside the moves.
pub(crate) struct WatchedGame {
    pub name: Name,
    pub slot: GameSlot,
    pub over: bool,
    pub deadline: Option<Timestamp>,
    pub audience: usize,
}

impl State {
    /// How many are watching, on all servers. Nobody sees a private player.
    pub(super) fn audience(&self, watch_target: WatchTarget) -> usize {
        let peers = self.peers.values().flat_map(|peer| &peer.presence.watchers);
        let elsewhere: usize =
            peers.filter(|(watched, _)| *watched == watch_target).map(|(_, count)| count).sum();
        match self.topics.count(Topic::WatchTarget(watch_target)) + elsewhere {
            count if count > 0 && !self.is_private(watch_target.player) => count,
            _ => 0,
        }
    }

    fn is_private(&self, player: PlayerId) -> bool {
        self.profiles.get(&player).is_some_and(|profile| profile.private)
    }

    /// Whether `viewer` may see this game while it is in progress.
    pub(super) fn check_visible(
        &self,
        record: &GameRecord,
        viewer: PlayerId,
        now: Timestamp,
    ) -> Result<(), RequestError> {
        if record.is_hidden_daily(viewer, now) {
            Err(RequestError::Sealed)
        } else if viewer != record.player && !record.is_over(now) && self.is_private(record.player) {
            Err(RequestError::Private(self.name(record.player)))
        } else {
            Ok(())
        }
    }

    /// The game that the performer last touched, of those that they have open.
    fn on_stage(
        &self,
        watch_target: WatchTarget,
        viewer: PlayerId,
        now: Timestamp,
    ) -> Result<&Live, RequestError> {
        if viewer != watch_target.player && self.is_private(watch_target.player) {
            return Err(RequestError::Private(self.name(watch_target.player)));
        }
        let open = self
            .games_of(watch_target.player)
            .filter(|live| live.is_held() && live.record.watch_target() == watch_target);
        let live = open
            .max_by_key(|live| live.active_at)
            .ok_or_else(|| RequestError::NotPlaying(self.name(watch_target.player)))?;
        self.check_visible(&live.record, viewer, now).map(|()| live)
    }
}

impl PlayerSession {
    /// The games that can be watched, best first.
    pub fn live_games(&self, limit: usize) -> Vec<LiveGame> {
        let (state, now) = (self.hub.state.lock(), self.hub.now());
        let mut open: Vec<_> =
            state.games.values().filter(|live| live.is_held() && !live.record.is_over(now)).collect();
        open.sort_unstable_by_key(|live| (std::cmp::Reverse(live.record.game.score()), live.record.id));
        let is_shown = |live: &&Live| {
            state
                .on_stage(live.record.watch_target(), self.player, now)
                .is_ok_and(|shown| shown.record.id == live.record.id)
        };
        let line = |Live { record, .. }: &Live| LiveGame {
            watch_target: record.watch_target(),
            name: state.name(record.player),
            slot: record.slot(),
            score: record.game.score(),
        };
        open.into_iter().filter(is_shown).take(limit).map(line).collect()
    }

    /// The player of that name, or their bot if only it is playing.
    pub async fn performer_named(&self, name: &str) -> Result<WatchTarget, RequestError> {
        let player = self.player_named(name).await?;
        let state = self.hub.state.lock();
        let bot = state
            .games_of(player)
            .filter(|live| live.is_held())
            .map(|live| live.record.watch_target().bot)
            .min();
        Ok(WatchTarget { player, bot: bot == Some(true) })
    }

    /// Whether a watcher may see this lane's board.
    pub fn may_watch(&self, runner: &Runner) -> bool {
        !matches!(runner.role, RunnerRole::Entrant(player) if player != self.player && self.hub.state.lock().is_private(player))
    }

    /// Starts following a performer, from where their game stands now.
    pub fn watch(&self, watch_target: WatchTarget) -> Result<(Subscription, Playback), RequestError> {
        let game = self.hub.state.lock().on_stage(watch_target, self.player, self.hub.now())?.record.game;
        Ok((self.subscribe(Topic::WatchTarget(watch_target)), Playback::at(game)))
    }

    /// Aims the feed at the performer's game, which may by now be their next one.
    pub fn follow(
        &self,
        watch_target: WatchTarget,
        playback: &mut Playback,
        now: Timestamp,
    ) -> Result<WatchedGame, RequestError> {
        let state = self.hub.state.lock();
        let Live { record, .. } = state.on_stage(watch_target, self.player, now)?;
        playback.follow(&record.game, &record.tail);
        Ok(WatchedGame {
            name: state.name(record.player),
            slot: record.slot(),
            over: record.is_over(now),
            deadline: record.deadline(),
            audience: state.audience(watch_target),
        })
    }
}

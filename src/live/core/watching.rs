//! What a watcher sees of a game in progress, and the list of such games.

use std::sync::Arc;

use super::games::LoadedGame;
use super::players::Registration;
use super::topics::{Shown, SubscriptionId};
use super::{Core, State};
use crate::game::playback::Playback;
use crate::live::directory::Hidden;
use crate::model::accounts::{Name, WatchTarget};
use crate::model::id::PlayerId;
use crate::model::listing::LiveGame;
use crate::model::play::{GameRecord, GameSummary, Topic};
use crate::model::time::{Millis, Timestamp};

pub(crate) const MAX_LISTED: usize = 1000;
/// The list of live games is never older than this.
pub(crate) const MAX_LIVE_LIST_AGE: Millis = 500;

/// What a watcher is told beside the moves.
pub(crate) struct WatchedGame {
    pub name: Name,
    pub summary: GameSummary,
    pub watchers: usize,
}

/// The games on this server that anyone may watch, best first. All who ask share this snapshot.
#[derive(Default)]
pub(super) struct LiveGames {
    games: Arc<[LiveGame]>,
    made_at: Timestamp,
    is_outdated: bool,
}

impl Core {
    /// Returns the game that a watcher of the target would see.
    pub fn watched_game(
        &self,
        viewer: Option<PlayerId>,
        target: WatchTarget,
        now: Timestamp,
    ) -> Result<GameSummary, Hidden> {
        Ok(self.lock().watched_game(viewer, target, now)?.1.summary())
    }

    /// Queues the target's latest moves in the playback. They may by now be in another game.
    pub fn catch_up_with(
        &self,
        viewer: Option<PlayerId>,
        target: WatchTarget,
        playback: &mut Playback,
        now: Timestamp,
    ) -> Result<WatchedGame, Hidden> {
        let state = self.lock();
        let (name, record) = state.watched_game(viewer, target, now)?;
        // A crowd skips to the latest position, and so has no animation.
        if state.topics.is_crowded(Topic::Games(target)) {
            *playback = Playback::at(record.game);
        } else {
            playback.follow(&record.game, &record.tail);
        }
        Ok(WatchedGame {
            name,
            summary: record.summary(),
            watchers: state.watcher_count(target),
        })
    }

    /// Lists which of a player and their bot have a game open that memory knows of.
    pub fn open_targets(&self, player: PlayerId) -> Vec<WatchTarget> {
        let state = self.lock();
        let open = state.games.of(player).filter(|game| game.is_open());
        open.map(|game| game.record().watch_target()).collect()
    }

    /// Returns the games here that anyone may watch, best first. A change of less than `max_age` ago
    /// may be missing.
    pub fn public_games(&self, max_age: Millis, now: Timestamp) -> Arc<[LiveGame]> {
        let mut state = self.lock();
        let age = now - state.live_games.made_at;
        if age >= MAX_LIVE_LIST_AGE || (age >= max_age && state.live_games.is_outdated) {
            let listed = state
                .games
                .open_best_first()
                .filter_map(|game| state.listing(None, game, now));
            let games = listed.take(MAX_LISTED).collect();
            state.live_games = LiveGames {
                games,
                made_at: now,
                is_outdated: false,
            };
        }
        state.live_games.games.clone()
    }

    /// Lists a player's own games here as they are now, whether or not others may watch them.
    pub fn own_live_games(&self, player: PlayerId, now: Timestamp) -> Vec<LiveGame> {
        let state = self.lock();
        let own = state.games.of(player);
        own.filter_map(|game| state.listing(Some(player), game, now))
            .collect()
    }

    /// Lists the games here that someone on another server could watch. Other servers do not know
    /// the players who are not stored yet.
    pub fn games_for_other_servers(&self, limit: usize, now: Timestamp) -> Vec<LiveGame> {
        let state = self.lock();
        let is_stored = |game: &&LoadedGame| {
            state.players.registration(game.record().player) == Registration::Stored
        };
        let best_first = state.games.open_best_first().filter(is_stored);
        let listed = best_first.filter_map(|game| state.listing(None, game, now));
        listed.take(limit.min(MAX_LISTED)).collect()
    }

    /// Has a screen's subscription to the scores wake it for any change of them.
    pub fn show_all_scores(&self, subscription: SubscriptionId, now: Timestamp) {
        self.lock().topics.mark_read(subscription, Shown::All, now);
    }
}

impl State {
    /// Notes that a leaderboard or the list of live games may have changed.
    pub(super) fn scores_changed(&mut self) {
        self.live_games.is_outdated = true;
        self.topics.mark_changed(Topic::Scores);
    }

    /// Counts the watchers on all servers. Those who wait for a private player see nothing, and are
    /// not counted.
    pub(super) fn watcher_count(&self, target: WatchTarget) -> usize {
        let topic = Topic::Games(target);
        match self.topics.people(topic) + self.remote_subscribers.count(topic) {
            1.. if self.directory.check_live_play(None, target.player).is_err() => 0,
            count => count,
        }
    }

    /// Finds the open game that the target touched last, preferring one that is not over.
    fn watched_game(
        &self,
        viewer: Option<PlayerId>,
        target: WatchTarget,
        now: Timestamp,
    ) -> Result<(Name, &GameRecord), Hidden> {
        let not_playing = || Hidden::NotPlaying(self.directory.name_even_if_banned(target.player));
        let name = match self.directory.check_live_play(viewer, target.player) {
            // A watcher who was already there is not told of a ban.
            Err(Hidden::Player) => return Err(not_playing()),
            checked => checked?,
        };
        let open = self.games.of(target.player).filter(|game| game.is_open());
        let targets = open.filter(|game| game.record().watch_target() == target);
        let latest = targets.max_by_key(|game| (game.is_being_played(now), game.active_at()));
        match latest.ok_or_else(not_playing)?.record() {
            record if record.is_others_daily(viewer, now) => Err(Hidden::TodaysDaily),
            record => Ok((name, record)),
        }
    }

    /// Returns a game's row in the list of live games, if it is this server's and the viewer would
    /// see it by watching its player.
    fn listing(
        &self,
        viewer: Option<PlayerId>,
        game: &LoadedGame,
        now: Timestamp,
    ) -> Option<LiveGame> {
        let record = game.record();
        if !game.is_ours() || !game.is_being_played(now) || record.is_others_daily(viewer, now) {
            return None;
        }
        let target = record.watch_target();
        let (name, shown) = self.watched_game(viewer, target, now).ok()?;
        (shown.id == record.id).then(|| LiveGame {
            player: record.player,
            name,
            slot: record.slot(),
            score: record.game.score(),
        })
    }
}

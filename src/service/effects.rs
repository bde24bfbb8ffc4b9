//! What a change to one subject means for the others. Several use cases share each of these.

use super::State;
use crate::live::games::{GameChange, LoadedGame};
use crate::live::offers::PostedOffer;
use crate::model::announcement::{Announcement, PinnedLine};
use crate::model::ban::BanTarget;
use crate::model::disconnect::DisconnectReason;
use crate::model::id::{GameId, PlayerId, RaceId};
use crate::model::leaderboard::RankedScore;
use crate::model::player::WatchTarget;
use crate::model::time::Timestamp;
use crate::model::topic::Topic;

impl State {
    /// Tells a game's watchers and rivals of a change, and the session that has lost the game.
    pub(super) fn game_changed(&mut self, change: GameChange) {
        if let Some(game) = change.race.and_then(|_| self.games.get(change.game)) {
            self.races.note_game(game.record());
        }
        for topic in change.topics() {
            self.topics.mark_changed(topic);
            if self.remote_followers.count(topic) > 0 {
                self.send_game(topic, change.game);
            }
        }
        if let Some(session) = change.taken_from {
            self.sessions.wake(session);
        }
    }

    /// Has a game sent to the servers that follow a topic, unless it is only a copy.
    pub(super) fn send_game(&mut self, topic: Topic, id: GameId) {
        if self.games.get(id).and_then(LoadedGame::source).is_none() {
            self.remote_followers.mark_to_send(topic, id);
        }
    }

    /// Tells of changes to games that may have been closed, and can then leave memory.
    pub(super) fn games_opened_or_closed(&mut self, changes: impl IntoIterator<Item = GameChange>) {
        for change in changes {
            self.game_changed(change);
            self.evict_game_if_idle(change.game);
        }
    }

    /// Tells a race's screens of a change. If the race has left memory, its games may follow.
    pub(super) fn race_changed(&mut self, race: RaceId) {
        self.topics.mark_changed(Topic::Race(race));
        if self.races.get(race).is_none() {
            let games: Vec<_> = self.games.in_race(race).map(|record| record.id).collect();
            for game in games {
                self.evict_game_if_idle(game);
            }
        }
    }

    /// Closes a player's offer, and tells its asker and those who are shown it.
    pub(super) fn close_offer(&mut self, asker: PlayerId) {
        let Some(PostedOffer { offer, audience }) = self.offers.remove(asker) else {
            return;
        };
        for session in audience {
            self.sessions.wake(session);
        }
        for player in offer.invited.into_iter().chain([asker]) {
            self.sessions.wake_player(player);
        }
    }

    /// Tells a player's own screens, and their watchers', that their profile has changed.
    pub(super) fn profile_changed(&mut self, player: PlayerId) {
        self.sessions.wake_player(player);
        for bot in [false, true] {
            self.topics
                .mark_changed(Topic::Games(WatchTarget { player, bot }));
        }
    }

    /// Screens read it with their lists, so they are woken for it a few at a time.
    pub(super) fn announce(&mut self, announcement: Announcement) {
        self.announcements.announce(announcement);
        self.topics.mark_lists_changed();
    }

    pub(super) fn pin(&mut self, line: PinnedLine) {
        self.announcements.pin(line);
        self.topics.mark_lists_changed();
    }

    /// Lifts a ban whose time is up. A player's scores come back once the database can be read.
    pub(super) fn end_ban(&mut self, target: &BanTarget) {
        self.bans.remove(target);
        if let Some(player) = target.player() {
            self.leaderboards.mark_outdated(player);
        }
    }

    /// Ends a game of ours before its board is blocked. It keeps its score.
    pub(super) fn end_game(&mut self, game: GameId) {
        if let Some(change) = self.games.end(game) {
            self.game_changed(change);
        }
    }

    /// Takes a game from the session that has it open.
    pub(super) fn release_game(&mut self, game: GameId) {
        let change = self.games.release(game);
        self.games_opened_or_closed(change);
    }

    /// Drops a game from memory, saved or not.
    pub(super) fn remove_game(&mut self, game: GameId) {
        if let Some(change) = self.games.remove(game) {
            self.game_changed(change);
        }
    }

    /// Drops our copy of a game. The leaderboards may show a score that only it had.
    pub(super) fn abandon_game(&mut self, id: GameId) {
        let Some(game) = self.games.get(id) else {
            return;
        };
        let player = game.record().player;
        self.remove_game(id);
        self.leaderboards.mark_outdated(player);
        self.evict_player_if_idle(player);
    }

    pub(super) fn rank(&mut self, score: RankedScore, now: Timestamp) {
        let is_banned = self.bans.on_player(score.entry.player).is_some();
        if !is_banned && self.leaderboards.offer(score, now.day()) {
            self.topics.mark_scores_changed();
        }
    }

    pub(super) fn rank_game(&mut self, game: GameId, now: Timestamp) {
        let Some(game) = self.games.ours(game) else {
            return;
        };
        if let Some(score) = RankedScore::of(game.record()) {
            self.rank(score, now);
        }
    }

    /// Replaces a player's entries with their best stored games, and with ours in memory.
    pub(super) fn rerank(&mut self, player: PlayerId, stored: Vec<RankedScore>, now: Timestamp) {
        self.leaderboards.remove(player);
        for score in stored {
            self.rank(score, now);
        }
        for game in self.games.ids_of(player) {
            self.rank_game(game, now);
        }
        self.topics.mark_scores_changed();
    }

    /// Has the next save store a counted visitor, with the games that they have open.
    pub(super) fn register_player(&mut self, player: PlayerId) {
        if self.players.register(player) {
            self.games.start_saving_all_of(player);
        }
    }

    /// Frees a game that is closed and saved, or a copy that nobody here follows. A current race's
    /// games stay, for its standings.
    pub(super) fn evict_game_if_idle(&mut self, id: GameId) {
        let Some(game) = self.games.get(id) else {
            return;
        };
        let player = game.record().player;
        let race = game.record().kind.race();
        let is_needed = if game.source().is_some() {
            let watched = Topic::Games(game.record().watch_target());
            let is_watched = game.is_open() && self.topics.is_followed(watched);
            is_watched || race.is_some_and(|race| self.topics.is_followed(Topic::Race(race)))
        } else {
            let is_in_current_race = race.is_some_and(|race| self.races.get(race).is_some());
            game.is_open() || is_in_current_race || self.games.is_unsaved(id)
        };
        if is_needed {
            return;
        }
        self.remove_game(id);
        self.evict_player_if_idle(player);
    }

    /// Frees a player who has left and has nothing unsaved. A visitor who has left is erased.
    pub(super) fn evict_player_if_idle(&mut self, player: PlayerId) {
        if !self.players.is_online(player) || !self.sessions.ids_of(player).is_empty() {
            return;
        }
        if self.players.registration(player).is_visitor() {
            return self.erase_player(player);
        }
        let has_unsaved_game = self
            .games
            .of(player)
            .any(|game| self.games.is_unsaved(game.record().id));
        if !has_unsaved_game && !self.players.has_unsaved_settings(player) {
            self.players.go_offline(player);
        }
    }

    /// Ends the sessions of a player who no longer exists, and erases them.
    pub(super) fn delete_player(&mut self, player: PlayerId, reason: DisconnectReason) {
        self.sessions.disconnect_player(player, &reason);
        self.profile_changed(player);
        self.close_offer(player);
        for race in self.races.remove_player(player) {
            self.race_changed(race);
        }
        self.erase_player(player);
    }

    fn erase_player(&mut self, player: PlayerId) {
        for game in self.games.ids_of(player) {
            self.remove_game(game);
        }
        self.leaderboards.remove(player);
        self.topics.mark_scores_changed();
        self.players.erase(player);
    }
}

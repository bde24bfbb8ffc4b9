//! Games in progress, for those who watch them.

use super::herald::Topic;
use super::state::{Live, State};
use super::{Refusal, Subscription, Visit};
use crate::game::feed::Feed;
use crate::model::id::PlayerId;
use crate::model::listing::LiveGame;
use crate::model::name::Name;
use crate::model::player::Performer;
use crate::model::race::{Lane, Role};
use crate::model::run::{Run, Slot};
use crate::model::time::Timestamp;

/// What a watcher sees beside the moves.
pub(crate) struct Showing {
    pub name: Name,
    pub slot: Slot,
    pub over: bool,
    pub deadline: Option<Timestamp>,
    pub audience: usize,
}

impl State {
    /// How many are watching, on all servers. Nobody sees a private player.
    pub(super) fn audience(&self, performer: Performer) -> usize {
        let peers = self.peers.values().flat_map(|peer| &peer.presence.watchers);
        let elsewhere: usize =
            peers.filter(|(watched, _)| *watched == performer).map(|(_, count)| count).sum();
        match self.topics.count(Topic::Performer(performer)) + elsewhere {
            count if count > 0 && !self.is_private(performer.player) => count,
            _ => 0,
        }
    }

    fn is_private(&self, player: PlayerId) -> bool {
        self.profiles.get(&player).is_some_and(|profile| profile.private)
    }

    /// Whether `viewer` may see this game while it is in progress.
    pub(super) fn check_visible(&self, run: &Run, viewer: PlayerId, now: Timestamp) -> Result<(), Refusal> {
        if run.is_sealed(viewer, now) {
            Err(Refusal::Sealed)
        } else if viewer != run.player && !run.is_over(now) && self.is_private(run.player) {
            Err(Refusal::Private(self.name(run.player)))
        } else {
            Ok(())
        }
    }

    /// The game that the performer last touched, of those that they have open.
    fn on_stage(&self, performer: Performer, viewer: PlayerId, now: Timestamp) -> Result<&Live, Refusal> {
        if viewer != performer.player && self.is_private(performer.player) {
            return Err(Refusal::Private(self.name(performer.player)));
        }
        let open = self
            .games_of(performer.player)
            .filter(|live| live.is_held() && live.run.performer() == performer);
        let live = open
            .max_by_key(|live| live.active_at)
            .ok_or_else(|| Refusal::NotPlaying(self.name(performer.player)))?;
        self.check_visible(&live.run, viewer, now).map(|()| live)
    }
}

impl Visit {
    /// The games that can be watched, best first.
    pub fn live_games(&self, limit: usize) -> Vec<LiveGame> {
        let (state, now) = (self.hub.state.lock(), self.hub.now());
        let mut open: Vec<_> =
            state.games.values().filter(|live| live.is_held() && !live.run.is_over(now)).collect();
        open.sort_unstable_by_key(|live| (std::cmp::Reverse(live.run.game.score()), live.run.id));
        let is_shown = |live: &&Live| {
            state
                .on_stage(live.run.performer(), self.player, now)
                .is_ok_and(|shown| shown.run.id == live.run.id)
        };
        let line = |Live { run, .. }: &Live| LiveGame {
            performer: run.performer(),
            name: state.name(run.player),
            slot: run.slot(),
            score: run.game.score(),
        };
        open.into_iter().filter(is_shown).take(limit).map(line).collect()
    }

    /// The player of that name, or their bot if only it is playing.
    pub async fn performer_named(&self, name: &str) -> Result<Performer, Refusal> {
        let player = self.player_named(name).await?;
        let state = self.hub.state.lock();
        let bot =
            state.games_of(player).filter(|live| live.is_held()).map(|live| live.run.performer().bot).min();
        Ok(Performer { player, bot: bot == Some(true) })
    }

    /// Whether a watcher may see this lane's board.
    pub fn may_watch(&self, lane: &Lane) -> bool {
        !matches!(lane.role, Role::Entrant(player) if player != self.player && self.hub.state.lock().is_private(player))
    }

    /// Starts following a performer, from where their game stands now.
    pub fn watch(&self, performer: Performer) -> Result<(Subscription, Feed), Refusal> {
        let game = self.hub.state.lock().on_stage(performer, self.player, self.hub.now())?.run.game;
        Ok((self.subscribe(Topic::Performer(performer)), Feed::at(game)))
    }

    /// Aims the feed at the performer's game, which may by now be their next one.
    pub fn follow(&self, performer: Performer, feed: &mut Feed, now: Timestamp) -> Result<Showing, Refusal> {
        let state = self.hub.state.lock();
        let Live { run, .. } = state.on_stage(performer, self.player, now)?;
        feed.follow(&run.game, &run.tail);
        Ok(Showing {
            name: state.name(run.player),
            slot: run.slot(),
            over: run.is_over(now),
            deadline: run.deadline(),
            audience: state.audience(performer),
        })
    }
}

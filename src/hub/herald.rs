//! Telling watchers and rivals of each move, without getting in the way of the next one.

use std::sync::Arc;

use tokio::sync::Notify;
use tokio::task::yield_now;

use super::{Hub, PlayerSession, Waker};
use crate::model::id::{IdMap, IdSet, PlayerId, RaceId};
use crate::model::player::WatchTarget;

/// Screens woken before anyone's key gets a turn again.
const RINGS_AT_ONCE: usize = 8;

/// Something that changes, and that screens follow move by move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    WatchTarget(WatchTarget),
    Race(RaceId),
}

#[derive(Default)]
pub(super) struct Topics {
    followers: IdMap<Topic, IdMap<u64, (PlayerId, Arc<Waker>)>>,
    stirred: IdSet<Topic>,
    news: Arc<Notify>,
}

impl Topics {
    /// Costs the same for one follower as for thousands: the ringing is done elsewhere.
    pub fn stir(&mut self, topic: Topic) {
        if self.followers.contains_key(&topic) && self.stirred.insert(topic) {
            self.news.notify_one();
        }
    }

    pub fn count(&self, topic: Topic) -> usize {
        self.followers.get(&topic).map_or(0, IdMap::len)
    }

    pub fn is_followed_by(&self, topic: Topic, player: PlayerId) -> bool {
        self.followers.get(&topic).is_some_and(|all| all.values().any(|(follower, _)| *follower == player))
    }

    pub fn watchers(&self) -> Vec<(WatchTarget, usize)> {
        let count = |(topic, followers): (&Topic, &IdMap<_, _>)| match topic {
            Topic::WatchTarget(watch_target) => Some((*watch_target, followers.len())),
            Topic::Race(_) => None,
        };
        self.followers.iter().filter_map(count).collect()
    }

    fn take_due(&mut self) -> Vec<Arc<Waker>> {
        let followers = self.stirred.drain().filter_map(|topic| self.followers.get(&topic));
        followers.flat_map(IdMap::values).map(|(_, waker)| waker.clone()).collect()
    }
}

/// Rings a visit's bell when a topic changes, until it is dropped.
pub(crate) struct Subscription {
    hub: Arc<Hub>,
    topic: Topic,
    ticket: u64,
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut state = self.hub.state.lock();
        state.version += 1;
        if let Some(followers) = state.topics.followers.get_mut(&self.topic) {
            followers.remove(&self.ticket);
            if followers.is_empty() {
                state.topics.followers.remove(&self.topic);
            }
        }
    }
}

impl PlayerSession {
    pub(super) fn subscribe(&self, topic: Topic) -> Subscription {
        let mut state = self.hub.state.lock();
        let ticket = state.next_ticket();
        state.version += 1;
        state.topics.followers.entry(topic).or_default().insert(ticket, (self.player, self.waker.clone()));
        Subscription { hub: self.hub.clone(), topic, ticket }
    }
}

async fn ring_gently(bells: Vec<Arc<Waker>>) {
    for bells in bells.chunks(RINGS_AT_ONCE) {
        yield_now().await;
        bells.iter().for_each(|waker| waker.wake());
    }
}

impl Hub {
    /// Passes each move on to those who follow it.
    pub(super) async fn keep_feeds_flowing(self: Arc<Hub>) {
        let news = self.state.lock().topics.news.clone();
        loop {
            news.notified().await;
            let bells = self.state.lock().topics.take_due();
            ring_gently(bells).await;
        }
    }
}

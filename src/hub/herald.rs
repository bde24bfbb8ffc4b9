//! Waking the screens that have something new to show, without getting in the way of moves.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::task::yield_now;
use tokio::time::{Instant, sleep_until};

use super::{Bell, Hub, Visit};
use crate::model::id::{PlayerId, RaceId};
use crate::model::player::Performer;
use crate::model::time::{Millis, Timestamp};

/// Screens woken before anyone's key gets a turn again.
const RINGS_AT_ONCE: usize = 8;
const SWEEP_EVERY: Duration = Duration::from_millis(200);
/// A timer that fires this late means that the server is short of CPU.
const OVERLOAD_LAG: Duration = Duration::from_millis(30);
const OVERLOAD_LASTS: Duration = Duration::from_secs(2);
/// Up to this many players, leaderboards on screen follow every move.
const SMALL_CROWD: usize = 50;
/// How old a screen's leaderboard may be: in a crowd, and under overload.
const CROWDED_AGE: Millis = 1100;
const OVERLOADED_AGE: Millis = 10_000;

/// Something that changes, and that screens follow move by move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    Performer(Performer),
    Race(RaceId),
}

#[derive(Default)]
pub(super) struct Topics {
    followers: HashMap<Topic, HashMap<u64, (PlayerId, Arc<Bell>)>>,
    stirred: HashSet<Topic>,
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
        self.followers.get(&topic).map_or(0, HashMap::len)
    }

    pub fn is_followed_by(&self, topic: Topic, player: PlayerId) -> bool {
        self.followers.get(&topic).is_some_and(|all| all.values().any(|(follower, _)| *follower == player))
    }

    pub fn watchers(&self) -> Vec<(Performer, usize)> {
        let count = |(topic, followers): (&Topic, &HashMap<_, _>)| match topic {
            Topic::Performer(performer) => Some((*performer, followers.len())),
            Topic::Race(_) => None,
        };
        self.followers.iter().filter_map(count).collect()
    }

    fn take_due(&mut self) -> Vec<Arc<Bell>> {
        let followers = self.stirred.drain().filter_map(|topic| self.followers.get(&topic));
        followers.flat_map(HashMap::values).map(|(_, bell)| bell.clone()).collect()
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

/// How much the server can afford beyond moves. Sessions read it without a lock.
#[derive(Default)]
pub(super) struct Pace {
    overloaded: AtomicBool,
    max_age: AtomicI64,
}

impl Visit {
    pub(super) fn subscribe(&self, topic: Topic) -> Subscription {
        let mut state = self.hub.state.lock();
        let ticket = state.next_ticket();
        state.version += 1;
        state.topics.followers.entry(topic).or_default().insert(ticket, (self.player, self.bell.clone()));
        Subscription { hub: self.hub.clone(), topic, ticket }
    }

    /// Whether this frame should bring the leaderboards up to date.
    ///
    /// That is a little before the sweep would wake the screen for it, so a player who keeps moving
    /// gets the news with a frame that is sent anyway.
    pub fn is_refresh_due(&self, now: Timestamp) -> bool {
        self.bell.shown_for(now) >= self.hub.pace.max_age.load(Relaxed) * 3 / 4
    }

    /// Notes that the screen is about to be brought up to date, and gives the number playing.
    pub fn begin_refresh(&self, now: Timestamp) -> usize {
        let state = self.hub.state.lock();
        self.bell.mark_shown(state.version, now);
        state.playing_on_site()
    }
}

async fn ring_gently(bells: Vec<Arc<Bell>>) {
    for bells in bells.chunks(RINGS_AT_ONCE) {
        yield_now().await;
        bells.iter().for_each(|bell| bell.ring());
    }
}

impl Hub {
    /// While this holds, animation is off and leaderboards on screen lag.
    pub fn is_overloaded(&self) -> bool {
        self.pace.overloaded.load(Relaxed)
    }

    /// Passes each move on to those who follow it.
    pub(super) async fn keep_feeds_flowing(self: Arc<Hub>) {
        let news = self.state.lock().topics.news.clone();
        loop {
            news.notified().await;
            let bells = self.state.lock().topics.take_due();
            ring_gently(bells).await;
        }
    }

    /// Wakes screens whose leaderboards are out of date, and watches for overload.
    pub(super) async fn keep_screens_fresh(self: Arc<Hub>) {
        let (mut settled, mut offset, mut calm_at) = (None, self.clock.offset(), Instant::now());
        let mut was_late = false;
        loop {
            let due = Instant::now() + SWEEP_EVERY;
            sleep_until(due).await;
            let late = due.elapsed() > OVERLOAD_LAG;
            if std::mem::replace(&mut was_late, late) && late {
                calm_at = Instant::now() + OVERLOAD_LASTS;
            }
            let overloaded = Instant::now() < calm_at;
            self.pace.overloaded.store(overloaded, Relaxed);
            let clock_jumped = std::mem::replace(&mut offset, self.clock.offset()) != offset;

            let bells = {
                let (state, now) = (self.state.lock(), self.now());
                let max_age = match (overloaded, state.playing) {
                    (true, _) => OVERLOADED_AGE,
                    (false, ..=SMALL_CROWD) => 0,
                    (false, _) => CROWDED_AGE,
                };
                self.pace.max_age.store(max_age, Relaxed);
                // When every screen has seen this version, a sweep costs nothing.
                if settled == Some(state.version) && !clock_jumped {
                    continue;
                }
                settled = Some(state.version);
                let screens = state.visits.values().filter(|visit| visit.playing).map(|visit| &visit.bell);
                let stale = screens
                    .filter(|bell| clock_jumped || !bell.shows(state.version))
                    .inspect(|_| settled = None);
                stale.filter(|bell| clock_jumped || bell.shown_for(now) >= max_age).cloned().collect()
            };
            ring_gently(bells).await;
        }
    }
}

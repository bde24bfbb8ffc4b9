//! Subscriptions, which wake a screen when something that it shows has changed.
//!
//! Marking a topic as changed costs the same for any number of subscribers. A worker then wakes them
//! in a [`Round`], a few at a time, and each reads the state as it is by then.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Core;
use crate::live::waker::Waker;
use crate::model::id::{IdMap, PlayerId};
use crate::model::limits::HeadCount;
use crate::model::play::Topic;
use crate::model::rankings::{LeaderboardEntry, LeaderboardPage};
use crate::model::time::{Millis, Timestamp};

const MAX_SMALL_AUDIENCE: usize = 50;
/// One step of a round looks at no more subscribers than this, since it holds the lock.
const SCANNED_AT_ONCE: usize = 256;

#[derive(Clone, Copy)]
pub(crate) struct SubscriptionId {
    pub topic: Topic,
    number: u64,
}

/// The people behind one subscription.
#[derive(Clone, Copy)]
pub(crate) enum Audience {
    Player(PlayerId),
    /// This many people who only look on, such as the browsers that share a subscription.
    Onlookers(usize),
}

/// What a subscriber shows of its topic. A change to any other part does not wake it.
pub(super) enum Shown {
    All,
    Nothing,
    Page(Arc<LeaderboardPage>),
}

struct Subscriber {
    audience: Audience,
    waker: Arc<Waker>,
    shown: Shown,
    /// The version of the topic that the subscriber is known to show, and when that was last known.
    seen: (u64, Timestamp),
}

/// One topic's subscribers. `players` and `onlookers` add up their audiences.
#[derive(Default)]
struct Subscribers {
    by_number: BTreeMap<u64, Subscriber>,
    players: HeadCount,
    onlookers: usize,
    /// This rises with each change of the topic.
    version: u64,
    /// Whether some subscriber may have missed a change.
    needs_round: bool,
    /// Whether the worker is serving this topic, and will ask for another round by itself.
    is_being_served: bool,
}

impl Subscribers {
    fn add(&mut self, number: u64, subscriber: Subscriber) {
        match subscriber.audience {
            Audience::Player(player) => self.players.add(player),
            Audience::Onlookers(count) => self.onlookers += count,
        }
        self.by_number.insert(number, subscriber);
    }

    fn remove(&mut self, number: u64) -> Option<Subscriber> {
        let subscriber = self.by_number.remove(&number)?;
        match subscriber.audience {
            Audience::Player(player) => self.players.remove(player),
            Audience::Onlookers(count) => self.onlookers -= count,
        }
        Some(subscriber)
    }

    fn people(&self) -> usize {
        self.players.people() + self.onlookers
    }
}

/// One pass through a topic's subscribers.
pub(crate) struct Round {
    topic: Topic,
    /// The number of the first subscriber that is still to be looked at.
    next: u64,
    pub subscribers: usize,
}

impl Round {
    pub fn is_crowded(&self) -> bool {
        self.subscribers > MAX_SMALL_AUDIENCE
    }
}

/// Every topic that has a subscriber on this server.
#[derive(Default)]
pub(super) struct Topics {
    topics: IdMap<Topic, Subscribers>,
    /// The changed topics that the worker has not started to serve.
    newly_changed: Vec<Topic>,
    last_number: u64,
}

impl Topics {
    /// Counts the people who subscribe. A player who subscribes several times counts once.
    pub fn people(&self, topic: Topic) -> usize {
        self.topics.get(&topic).map_or(0, Subscribers::people)
    }

    pub fn has_subscriber(&self, topic: Topic, player: PlayerId) -> bool {
        self.topics
            .get(&topic)
            .is_some_and(|all| all.players.contains(player))
    }

    pub fn has_subscribers(&self, topic: Topic) -> bool {
        self.topics.contains_key(&topic)
    }

    /// Lists the games and races that have subscribers, each with its number of people.
    pub fn watched(&self) -> Vec<(Topic, usize)> {
        let watched = self.topics.iter().filter(|(topic, _)| !topic.is_list());
        watched.map(|(&topic, all)| (topic, all.people())).collect()
    }

    /// Whether a topic has so many subscribers that each should cost less.
    pub fn is_crowded(&self, topic: Topic) -> bool {
        self.topics
            .get(&topic)
            .is_some_and(|all| all.by_number.len() > MAX_SMALL_AUDIENCE)
    }

    pub fn mark_changed(&mut self, topic: Topic) {
        if let Some(all) = self.topics.get_mut(&topic) {
            all.version += 1;
            all.needs_round = true;
            if !std::mem::replace(&mut all.is_being_served, true) {
                self.newly_changed.push(topic);
            }
        }
    }

    pub fn has_newly_changed(&self) -> bool {
        !self.newly_changed.is_empty()
    }

    /// Notes that a subscriber has just read its list, and which part of it.
    pub fn mark_read(&mut self, id: SubscriptionId, shown: Shown, now: Timestamp) {
        if let Some(all) = self.topics.get_mut(&id.topic)
            && let Some(subscriber) = all.by_number.get_mut(&id.number)
        {
            subscriber.shown = shown;
            subscriber.seen = (all.version, now);
        }
    }
}

impl Core {
    pub fn subscribe(&self, topic: Topic, audience: Audience, waker: Arc<Waker>) -> SubscriptionId {
        let topics = &mut self.lock().topics;
        topics.last_number += 1;
        let number = topics.last_number;
        let all = topics.topics.entry(topic).or_default();
        let subscriber = Subscriber {
            audience,
            waker,
            shown: Shown::All,
            seen: (all.version, Timestamp::default()),
        };
        all.add(number, subscriber);
        // Headers count the watchers.
        topics.mark_changed(Topic::Header);
        SubscriptionId { topic, number }
    }

    pub fn set_audience(&self, id: SubscriptionId, audience: Audience) {
        let topics = &mut self.lock().topics;
        if let Some(all) = topics.topics.get_mut(&id.topic)
            && let Some(subscriber) = all.remove(id.number)
        {
            all.add(
                id.number,
                Subscriber {
                    audience,
                    ..subscriber
                },
            );
            topics.mark_changed(Topic::Header);
        }
    }

    /// Ends a subscription. The last one to a topic frees the games that were kept for it.
    pub fn unsubscribe(&self, SubscriptionId { topic, number }: SubscriptionId) {
        let mut state = self.lock();
        state.topics.mark_changed(Topic::Header);
        if let Some(all) = state.topics.topics.get_mut(&topic)
            && all.remove(number).is_some()
            && all.by_number.is_empty()
        {
            state.topics.topics.remove(&topic);
            for game in state.games.ids_in(topic) {
                state.evict_game_if_idle(game);
            }
        }
    }

    pub fn is_subscribed(&self, topic: Topic, player: PlayerId) -> bool {
        self.lock().topics.has_subscriber(topic, player)
    }

    /// Hands the worker the topics that have changed. It must run rounds for each of them until
    /// [`Core::start_round`] returns `None`.
    pub fn take_changed_topics(&self) -> Vec<Topic> {
        std::mem::take(&mut self.lock().topics.newly_changed)
    }

    /// Starts a round, or returns `None` if every subscriber is up to date.
    pub fn start_round(&self, topic: Topic) -> Option<Round> {
        let topics = &mut self.lock().topics;

        let all = topics.topics.get_mut(&topic)?;
        all.is_being_served = std::mem::take(&mut all.needs_round);
        all.is_being_served.then_some(Round {
            topic,
            next: 0,
            subscribers: all.by_number.len(),
        })
    }

    /// Wakes up to `limit` more subscribers, and returns how many. Returns `None` when the round is
    /// over. A subscriber to a list is left alone until what it shows is `max_list_age` old, since a
    /// player who keeps moving reads the list for a frame that is sent anyway.
    pub fn continue_round(
        &self,
        round: &mut Round,
        limit: usize,
        max_list_age: Millis,
        now: Timestamp,
    ) -> Option<usize> {
        let state = &mut *self.lock();
        let all = state.topics.topics.get_mut(&round.topic)?;
        let (mut due, mut woken) = (0, 0);
        let mut rest = all.by_number.range_mut(round.next..).peekable();
        for (&number, subscriber) in rest.by_ref().take(SCANNED_AT_ONCE) {
            round.next = number + 1;
            let (version, seen_at) = subscriber.seen;
            if version == all.version || matches!(subscriber.shown, Shown::Nothing) {
                continue;
            }
            if round.topic.is_list() && now - seen_at < max_list_age {
                all.needs_round = true;
                continue;
            }
            let is_live =
                |entry: &LeaderboardEntry| state.games.is_live(entry.game, &state.peers, now);
            if matches!(&subscriber.shown, Shown::Page(page) if state.leaderboards.still_has(page, is_live))
            {
                subscriber.seen = (all.version, now);
            } else {
                // A list's subscriber is woken in each round until it has read the list again.
                all.needs_round |= round.topic.is_list();
                state.sessions.wake_later(subscriber.waker.clone());
                woken += 1;
            }
            due += 1;
            if due == limit {
                break;
            }
        }
        rest.peek().map(|_| woken)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use futures_util::FutureExt;

    use super::*;
    use crate::live::core::Core;
    use crate::live::waker::Waker;
    use crate::model::id::{PlayerId, RaceId};
    use crate::model::play::Topic;
    use crate::model::time::Timestamp;

    const ADA: Audience = Audience::Player(PlayerId(1));
    const RACE: Topic = Topic::Race(RaceId(1));

    #[test]
    fn changes_are_merged_and_kept_only_for_subscribers() {
        let core = Core::for_tests();
        core.lock().topics.mark_changed(RACE);
        assert_eq!(core.take_changed_topics(), []);

        core.subscribe(RACE, ADA, Arc::default());
        core.lock().topics.mark_changed(RACE);
        core.lock().topics.mark_changed(RACE);
        assert_eq!(core.take_changed_topics(), [RACE]);
        assert!(core.start_round(RACE).is_some());
        assert!(core.start_round(RACE).is_none());
    }

    #[test]
    fn a_topic_goes_with_its_last_subscriber() {
        let core = Core::for_tests();
        let ids = [(); 2].map(|()| core.subscribe(RACE, ADA, Arc::default()));
        core.unsubscribe(ids[0]);
        assert!(core.is_subscribed(RACE, PlayerId(1)));
        assert_eq!(core.lock().topics.watched(), [(RACE, 1)]);
        core.unsubscribe(ids[1]);
        assert_eq!(core.lock().topics.watched(), []);
    }

    #[test]
    fn a_list_wakes_a_screen_that_is_both_behind_and_old_enough() {
        let (core, waker) = (Core::for_tests(), Arc::<Waker>::default());
        let id = core.subscribe(Topic::Scores, ADA, waker.clone());
        let is_woken = |now| {
            let mut round = core.start_round(Topic::Scores).unwrap();
            core.continue_round(&mut round, 1, 500, Timestamp(now));
            waker.woken().now_or_never().is_some()
        };
        core.lock().topics.mark_changed(Topic::Scores);
        core.lock()
            .topics
            .mark_read(id, Shown::All, Timestamp(1000));
        assert!(!is_woken(9000));
        core.lock().topics.mark_changed(Topic::Scores);
        assert_eq!([1499, 1500, 1501].map(is_woken), [false, true, true]);
    }
}

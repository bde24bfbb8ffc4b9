//! What has changed that screens show, and who follows it move by move.

use std::sync::Arc;

use super::waker::Waker;
use crate::model::head_count::HeadCount;
use crate::model::id::{IdMap, IdSet, PlayerId};
use crate::model::listing::ListVersion;
use crate::model::topic::Topic;

const MAX_SMALL_AUDIENCE: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SubscriberId(u64);

/// Who a subscription is for.
#[derive(Clone, Copy)]
pub(crate) enum Subscriber {
    Player(PlayerId),
    /// This many who only look on: browsers, which share it, or one who watches a race.
    Anonymous(usize),
}

/// One topic's subscribers. A clone is a snapshot, and costs the same for any number of them.
#[derive(Clone, Default)]
pub(crate) struct Subscribers(Arc<IdMap<SubscriberId, (Subscriber, Arc<Waker>)>>);

#[derive(Default)]
struct Audience {
    subscribers: Subscribers,
    players: HeadCount,
    anonymous: usize,
}

impl Audience {
    fn add(&mut self, id: SubscriberId, subscriber: Subscriber, waker: Arc<Waker>) {
        Arc::make_mut(&mut self.subscribers.0).insert(id, (subscriber, waker));
        match subscriber {
            Subscriber::Player(player) => self.players.add(player),
            Subscriber::Anonymous(count) => self.anonymous += count,
        }
    }

    fn remove(&mut self, id: SubscriberId) -> Option<Arc<Waker>> {
        let (subscriber, waker) = Arc::make_mut(&mut self.subscribers.0).remove(&id)?;
        match subscriber {
            Subscriber::Player(player) => self.players.remove(player),
            Subscriber::Anonymous(count) => self.anonymous -= count,
        }
        Some(waker)
    }

    fn people(&self) -> usize {
        self.players.people() + self.anonymous
    }
}

impl Subscribers {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn wakers(&self) -> impl Iterator<Item = &Waker> {
        self.0.values().map(|(_, waker)| waker.as_ref())
    }
}

/// Subscriptions to topics, and the version of all the lists that screens poll.
///
/// - A topic is in `audiences` only while it has a subscriber.
/// - Noting a change takes the same time for any number of subscribers. A worker wakes them.
#[derive(Default)]
pub(crate) struct Topics {
    audiences: IdMap<Topic, Audience>,
    changed: IdSet<Topic>,
    last_id: u64,
    list_version: ListVersion,
}

impl Topics {
    /// Headers count watchers, so this changes the lists, as unsubscribing does.
    pub fn subscribe(
        &mut self,
        topic: Topic,
        subscriber: Subscriber,
        waker: Arc<Waker>,
    ) -> SubscriberId {
        self.last_id += 1;
        let id = SubscriberId(self.last_id);
        let audience = self.audiences.entry(topic).or_default();
        audience.add(id, subscriber, waker);
        self.mark_lists_changed();
        id
    }

    pub fn change_subscriber(&mut self, topic: Topic, id: SubscriberId, subscriber: Subscriber) {
        if let Some(audience) = self.audiences.get_mut(&topic)
            && let Some(waker) = audience.remove(id)
        {
            audience.add(id, subscriber, waker);
            self.mark_lists_changed();
        }
    }

    pub fn unsubscribe(&mut self, topic: Topic, id: SubscriberId) {
        self.mark_lists_changed();
        let Some(audience) = self.audiences.get_mut(&topic) else {
            return;
        };
        audience.remove(id);
        if audience.subscribers.0.is_empty() {
            self.audiences.remove(&topic);
        }
    }

    /// A player who subscribes several times counts once.
    pub fn subscriber_count(&self, topic: Topic) -> usize {
        let audience = self.audiences.get(&topic);
        audience.map_or(0, Audience::people)
    }

    pub fn has_subscriber(&self, topic: Topic, player: PlayerId) -> bool {
        let audience = self.audiences.get(&topic);
        audience.is_some_and(|audience| audience.players.contains(player))
    }

    /// Every topic that is followed, and by how many people.
    pub fn followed(&self) -> Vec<(Topic, usize)> {
        let count = |(&topic, audience): (&Topic, &Audience)| (topic, audience.people());
        self.audiences.iter().map(count).collect()
    }

    pub fn is_followed(&self, topic: Topic) -> bool {
        self.audiences.contains_key(&topic)
    }

    /// Whether so many sessions follow a topic that it should cost each of them less.
    pub fn is_crowded(&self, topic: Topic) -> bool {
        let audience = self.audiences.get(&topic);
        audience.is_some_and(|audience| audience.subscribers.len() > MAX_SMALL_AUDIENCE)
    }

    /// Whatever changes a topic may change a score too.
    pub fn mark_changed(&mut self, topic: Topic) {
        self.mark_scores_changed();
        if self.audiences.contains_key(&topic) {
            self.changed.insert(topic);
        }
    }

    pub fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    /// The topics that have changed since the last call.
    pub fn take_changed(&mut self) -> Vec<Topic> {
        self.changed.drain().collect()
    }

    pub fn subscribers(&self, topic: Topic) -> Option<Subscribers> {
        Some(self.audiences.get(&topic)?.subscribers.clone())
    }

    pub fn mark_lists_changed(&mut self) {
        self.list_version.site += 1;
    }

    pub fn mark_scores_changed(&mut self) {
        self.list_version.scores += 1;
    }

    pub fn list_version(&self) -> ListVersion {
        self.list_version
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::id::RaceId;
    use crate::model::player::WatchTarget;

    const ADA: PlayerId = PlayerId(1);
    const TARGET: WatchTarget = WatchTarget {
        player: PlayerId(2),
        bot: false,
    };
    const RACE: Topic = Topic::Race(RaceId(1));

    #[test]
    fn changes_are_merged_and_kept_only_for_subscribers() {
        let mut topics = Topics::default();
        topics.mark_changed(RACE);
        assert!(!topics.has_changes());
        assert_eq!(topics.list_version(), ListVersion { site: 0, scores: 1 });

        topics.subscribe(RACE, Subscriber::Player(ADA), Arc::default());
        topics.mark_changed(RACE);
        topics.mark_changed(RACE);
        assert_eq!(topics.take_changed().len(), 1);
        assert!(!topics.has_changes());
    }

    #[test]
    fn a_topic_goes_with_its_last_subscriber_and_a_snapshot_stays_whole() {
        let mut topics = Topics::default();
        let topic = Topic::Games(TARGET);
        let ids =
            [(); 2].map(|()| topics.subscribe(topic, Subscriber::Player(ADA), Arc::default()));
        let snapshot = topics.subscribers(topic).unwrap();

        topics.unsubscribe(topic, ids[0]);
        assert!(topics.has_subscriber(topic, ADA));
        assert_eq!(topics.followed(), [(topic, 1)]);
        topics.unsubscribe(topic, ids[1]);
        assert_eq!(topics.followed(), []);
        assert_eq!(snapshot.wakers().count(), 2);
    }
}

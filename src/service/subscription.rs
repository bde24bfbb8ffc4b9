//! Following a game or a race move by move.

use std::sync::Arc;

use super::Services;
use super::session::PlayerSession;
use crate::live::topics::{Subscriber, SubscriberId};
use crate::live::waker::Waker;
use crate::model::topic::Topic;

/// Wakes its holder whenever a topic changes, until it is dropped.
pub(crate) struct Subscription {
    services: Arc<Services>,
    topic: Topic,
    id: SubscriberId,
}

impl Subscription {
    pub(super) fn new(session: &PlayerSession, topic: Topic) -> Subscription {
        let subscriber = Subscriber::Player(session.player());
        let services = session.services().clone();
        Subscription::start(services, topic, subscriber, session.waker().clone())
    }

    pub(super) fn anonymous(session: &PlayerSession, topic: Topic) -> Subscription {
        let (services, waker) = (session.services().clone(), session.waker().clone());
        Subscription::start(services, topic, Subscriber::Anonymous(1), waker)
    }

    /// It counts as no watcher until [`Subscription::set_browser_count`].
    pub(super) fn for_browsers(
        services: Arc<Services>,
        topic: Topic,
        waker: Arc<Waker>,
    ) -> Subscription {
        Subscription::start(services, topic, Subscriber::Anonymous(0), waker)
    }

    pub fn set_browser_count(&self, count: usize) {
        let topics = &mut self.services.state().topics;
        topics.change_subscriber(self.topic, self.id, Subscriber::Anonymous(count));
    }

    fn start(
        services: Arc<Services>,
        topic: Topic,
        subscriber: Subscriber,
        waker: Arc<Waker>,
    ) -> Subscription {
        let id = services.state().topics.subscribe(topic, subscriber, waker);
        services.cluster.follow(topic);
        Subscription {
            services,
            topic,
            id,
        }
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.services.cluster.unfollow(self.topic);
        let mut state = self.services.state();
        state.topics.unsubscribe(self.topic, self.id);
        if !state.topics.is_followed(self.topic) {
            for game in state.games.ids_in(self.topic) {
                state.evict_game_if_idle(game);
            }
        }
    }
}

//! Following a game or a race move by move.

use std::sync::Arc;

use super::Services;
use super::session::PlayerSession;
use crate::live::topics::{SubscriberId, Topic};

/// Wakes a session whenever a topic changes, until it is dropped.
pub(crate) struct Subscription {
    services: Arc<Services>,
    topic: Topic,
    id: SubscriberId,
}

impl Subscription {
    pub(super) fn new(session: &PlayerSession, topic: Topic) -> Subscription {
        let services = session.services().clone();
        let id =
            services
                .state()
                .topics
                .subscribe(topic, session.player(), session.waker().clone());
        Subscription {
            services,
            topic,
            id,
        }
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.services
            .state()
            .topics
            .unsubscribe(self.topic, self.id);
    }
}

//! Following a game or a race move by move.

use std::sync::Arc;

use super::Services;
use super::session::PlayerSession;
use crate::live::topics::SubscriberId;
use crate::model::topic::Topic;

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

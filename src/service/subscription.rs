//! Subscribing to a game, a race, or the lists that screens show.

use std::sync::Arc;

use super::play::live_list;
use super::session::{PlayerSession, Viewer};
use super::{Overview, Rows, Services, Waker};
use crate::live::{Audience, SubscriptionId};
use crate::model::id::PlayerId;
use crate::model::listing::LiveGame;
use crate::model::play::Topic;
use crate::model::rankings::{LeaderboardId, LeaderboardPage};
use crate::model::time::Timestamp;

/// Wakes its holder whenever a topic changes, until it is dropped.
pub(crate) struct Subscription {
    services: Arc<Services>,
    id: SubscriptionId,
}

impl Subscription {
    pub(super) fn new(session: &PlayerSession, topic: Topic) -> Subscription {
        let audience = Audience::Player(session.player());
        Subscription::start(
            session.services().clone(),
            topic,
            audience,
            session.waker().clone(),
        )
    }

    pub(super) fn as_onlooker(session: &PlayerSession, topic: Topic) -> Subscription {
        Subscription::start(
            session.services().clone(),
            topic,
            Audience::Onlookers(1),
            session.waker().clone(),
        )
    }

    pub(super) fn start(
        services: Arc<Services>,
        topic: Topic,
        audience: Audience,
        waker: Arc<Waker>,
    ) -> Subscription {
        let id = services.core.subscribe(topic, audience, waker);
        if !topic.is_list() {
            services.cluster.subscribe(topic);
        }
        Subscription { services, id }
    }

    pub fn set_browser_count(&self, count: usize) {
        self.services
            .core
            .set_audience(self.id, Audience::Onlookers(count));
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        if !self.id.topic.is_list() {
            self.services.cluster.unsubscribe(self.id.topic);
        }
        self.services.core.unsubscribe(self.id);
    }
}

/// A screen's way to read the header and the scores. The screen is woken when the header changes, or
/// when the list that it has read since its last [`Lists::overview`] would look different.
pub(crate) struct Lists {
    player: PlayerId,
    header: Subscription,
    scores: Subscription,
    read_at: Timestamp,
}

impl Lists {
    pub fn new(session: &PlayerSession) -> Lists {
        Lists {
            player: session.player(),
            header: Subscription::as_onlooker(session, Topic::Header),
            scores: Subscription::as_onlooker(session, Topic::Scores),
            read_at: Timestamp::default(),
        }
    }

    /// Whether this frame should read the lists again. That is due a little before the screen would
    /// be woken for it, so a player who keeps moving gets them in a frame that is sent anyway.
    pub fn are_due(&self, now: Timestamp) -> bool {
        now - self.read_at >= self.services().load_shedder.max_list_age() * 3 / 4
    }

    pub fn overview(&mut self, now: Timestamp) -> Overview {
        self.read_at = now;
        self.services()
            .core
            .overview(self.player, self.header.id, self.scores.id, now)
    }

    pub fn leaderboard(
        &self,
        id: LeaderboardId,
        rows: Rows,
        now: Timestamp,
    ) -> Arc<LeaderboardPage> {
        self.services()
            .core
            .show_page(self.scores.id, self.player, id, rows, now)
    }

    pub fn live_games(&self, now: Timestamp) -> Vec<LiveGame> {
        self.services().core.show_all_scores(self.scores.id, now);
        live_list::live_games(
            Viewer::new(self.services(), Some(self.player)),
            live_list::MAX_SHOWN,
        )
    }

    pub fn services(&self) -> &Services {
        &self.header.services
    }
}

//! The tasks that talk to the other servers. On a site of one server, they stay idle.

use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::{Interval, MissedTickBehavior, interval, sleep};

use crate::cluster::{self, BusMessage, Subject};
use crate::live::{Chore, Health};
use crate::service::play::live_list;
use crate::service::site::peers;
use crate::service::{Services, map_in_slices};

/// Further requests get no reply until some of these have ended.
const MAX_REQUESTS_AT_ONCE: usize = 1024;
/// Moves that come closer together than this share their messages.
const SEND_GAP: Duration = Duration::from_millis(10);
/// Silent servers are warned of after this many seconds. A server that has died loses its lease
/// sooner, and so causes no warning.
const WARN_AFTER_SECONDS_UNHEARD: u32 = 15;

pub(super) async fn sync_with_database(services: Arc<Services>) {
    cluster::keep_in_sync(&services.cluster, services.as_ref()).await;
}

pub(super) async fn run_bus(services: Arc<Services>) {
    services.cluster.run_bus().await;
}

pub(super) async fn receive(services: Arc<Services>) {
    let mut answering = JoinSet::new();
    loop {
        let (sender, messages) = services.cluster.receive().await;
        let now = services.now();
        services.core.mark_heard(sender, now);
        for message in messages {
            match message {
                BusMessage::Request { id, request } => {
                    while answering.try_join_next().is_some() {}
                    if answering.len() < MAX_REQUESTS_AT_ONCE {
                        let services = services.clone();
                        answering.spawn(async move {
                            peers::answer(&services, sender, id, request).await
                        });
                    }
                }
                message => {
                    if let BusMessage::Game { .. } = message {
                        services.metrics.bus_games.inc();
                    }
                    services.core.hear(sender, message, now);
                }
            }
        }
    }
}

pub(super) async fn send_games(services: Arc<Services>) {
    loop {
        services.core.needs(Chore::SendGames).await;
        for (topic, messages) in services.core.take_games_to_send() {
            services.cluster.send(Subject::Topic(topic), &messages);
        }
        sleep(SEND_GAP).await;
    }
}

pub(super) async fn send_presence(services: Arc<Services>) {
    services.cluster.wait_until_shared().await;
    let mut seconds = each_second();
    let mut seconds_unheard = 0;
    for round in 0.. {
        seconds.tick().await;
        let (core, now) = (&services.core, services.now());
        let scores = map_in_slices(core.games_for_presence(round), |game| {
            core.score_in_play(game, now)
        })
        .await;
        let live_games = core
            .games_for_other_servers(live_list::MAX_SHOWN, now)
            .len();
        let presence = BusMessage::Presence(core.presence(scores, live_games));
        services.cluster.send(Subject::Everyone, &[presence]);
        if round % 2 == 0 {
            core.send_all_again();
        }
        core.close_silent_copies(now);

        let Health {
            unheard_servers: unheard,
            is_cut_off,
            ..
        } = services.health();
        // The saver reports an outage of the database, which may also carry the messages.

        seconds_unheard = if unheard == 0 || is_cut_off {
            0
        } else {
            seconds_unheard + 1
        };
        if seconds_unheard == WARN_AFTER_SECONDS_UNHEARD {
            tracing::warn!(
                servers = unheard,
                "other servers are not heard; check that all have the same release and `bus`, and reach it"
            );
        }
    }
}

/// Fetches the other servers' games. It may wait for the database or for replies, so it does not
/// share a task with the presence.
pub(super) async fn fetch(services: Arc<Services>) {
    services.cluster.wait_until_shared().await;
    let mut seconds = each_second();
    loop {
        seconds.tick().await;
        live_list::fetch_if_wanted(&services).await;
        if let Err(error) = peers::read_if_unheard(&services).await {
            tracing::debug!(%error, "cannot read other servers' games");
        }
    }
}

fn each_second() -> Interval {
    let mut seconds = interval(Duration::from_secs(1));
    seconds.set_missed_tick_behavior(MissedTickBehavior::Delay);
    seconds
}

//! Sending this server's games to the servers that follow them.

use crate::cluster::{BusMessage, Subject};
use crate::model::id::{GameId, IdMap};
use crate::model::topic::Topic;
use crate::service::{Services, State};

/// Has all the games of a topic sent, changed or not.
pub(in crate::service) fn send_topic(state: &mut State, topic: Topic) {
    for game in state.games.ids_in(topic) {
        state.send_game(topic, game);
    }
}

/// Makes up for messages that were lost.
pub(in crate::service) fn send_all_again(services: &Services) {
    let topics = services.state().remote_followers.topics();
    for topic in topics {
        send_topic(&mut services.state(), topic);
    }
}

/// Sends the games that are waiting, as they stand now.
pub(in crate::service) fn send_waiting(services: &Services) {
    let waiting = services.state().remote_followers.take_to_send();
    let mut by_topic = IdMap::<Topic, Vec<BusMessage>>::default();
    for (topic, game) in waiting {
        let message = describe(&services.state(), game);
        by_topic.entry(topic).or_default().push(message);
    }
    for (topic, messages) in by_topic {
        services.cluster.send(Subject::Topic(topic), &messages);
    }
}

fn describe(state: &State, id: GameId) -> BusMessage {
    match state.games.get(id).filter(|game| game.source().is_none()) {
        Some(game) => BusMessage::Game {
            record: game.record().clone(),
            is_open: game.is_open(),
        },
        None => BusMessage::GameGone(id),
    }
}

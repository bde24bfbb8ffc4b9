//! What a server tells all the others each second, and what they do with it.
//!
//! Every server ranks every player, so scores in play are part of it. Those near the top of a
//! leaderboard are sent each time, and the rest in turns. That bounds what a server must hear.

use super::relay;
use crate::cluster::{BusMessage, Subject};
use crate::live::peers::SCORES_REPEAT_SECONDS;
use crate::model::id::{GameId, ServerId};
use crate::model::leaderboard::RankedScore;
use crate::model::presence::Presence;
use crate::model::time::Timestamp;
use crate::model::topic::Topic;
use crate::service::{Services, State, live_list};

/// The scores in this many first places of each leaderboard are sent every second.
const PROMPT_PLACES: usize = 100;

/// `round` counts the seconds.
pub(in crate::service) async fn send(services: &Services, round: i64) {
    let scores = scores_to_send(services, round).await;
    let live_games = live_list::for_others(services, live_list::MAX_SHOWN).len();
    let presence = {
        let state = services.state();
        Presence {
            host_key: state.peers.own_host_key().to_owned(),
            players: state.sessions.people_playing(),
            live_games,
            following: state.topics.followed(),
            scores,
        }
    };
    let message = [BusMessage::Presence(presence)];
    services.cluster.send(Subject::Everyone, &message);
}

async fn scores_to_send(services: &Services, round: i64) -> Vec<RankedScore> {
    let (mut games, all) = {
        let state = services.state();
        // A server that is cut off may not know that a game has been removed or taken.
        if state.peers.count() == 0 || state.peers.is_cut_off() {
            return Vec::new();
        }
        (
            state.leaderboards.top_games(PROMPT_PLACES),
            state.games.ids(),
        )
    };
    let has_turn = |game: &GameId| (game.0 - round) % SCORES_REPEAT_SECONDS == 0;
    games.extend(all.into_iter().filter(has_turn));
    let games: Vec<_> = games.into_iter().collect();
    let now = services.now();
    let score = |state: &State, &game: &GameId| score_in_play(state, game, now);
    services.read_each(&games, score).await
}

/// `None` unless the game is being played here, and stands on a leaderboard.
fn score_in_play(state: &State, id: GameId, now: Timestamp) -> Option<RankedScore> {
    let game = state.games.ours(id)?;
    let score = RankedScore::of(game.record())?;
    let is_shown = state.leaderboards.entries_of(&score).next().is_some();
    (is_shown && game.is_being_played(now)).then_some(score)
}

pub(in crate::service) fn receive(services: &Services, sender: ServerId, presence: &Presence) {
    let now = services.now();
    note_counts(&mut services.state(), sender, presence, now);
    for &score in &presence.scores {
        let mut state = services.state();
        // The player may be deleted, or so new that their name is still on its way.
        if state.players.is_known(score.entry.player) {
            state.rank(score, now);
        }
    }
}

fn note_counts(state: &mut State, sender: ServerId, presence: &Presence, now: Timestamp) {
    let change = state.peers.set_presence(sender, presence, now);
    if change.has_new_count {
        state.topics.mark_lists_changed();
    }
    if change.has_new_ranked_game {
        state.topics.mark_scores_changed();
    }
    if change.has_new_host_key && presence.host_key != state.peers.own_host_key() {
        tracing::warn!(
            server = sender.0,
            ours = state.peers.own_host_key(),
            theirs = presence.host_key,
            "another server has a different host key; give them all the same file"
        );
    }
    for topic in state.remote_followers.replace(sender, &presence.following) {
        followers_changed(state, topic);
    }
}

/// The new followers need the games, and the screens here count the watchers.
pub(in crate::service) fn followers_changed(state: &mut State, topic: Topic) {
    if state.remote_followers.count(topic) > 0 {
        relay::send_topic(state, topic);
    }
    if let Topic::Games(target) = topic {
        state.profile_changed(target.player);
    }
}

//! Watching games in progress.

use std::sync::Arc;

use super::error::RequestError;
use super::peers::copies;
use super::race::lobby;
use super::session::PlayerSession;
use super::subscription::Subscription;
use super::viewer::Viewer;
use super::{Services, State, Waker, history};
use crate::game::playback::Playback;
use crate::model::id::PlayerId;
use crate::model::name::Name;
use crate::model::player::WatchTarget;
use crate::model::record::{GameRecord, GameSummary};
use crate::model::room::Room;
use crate::model::runner::{Runner, RunnerRole};
use crate::model::time::Timestamp;
use crate::model::topic::Topic;

/// What a watcher is told beside the moves.
pub(crate) struct WatchedGame {
    pub name: Name,
    pub summary: GameSummary,
    pub watchers: usize,
}

/// What `watch NAME` finds.
pub(crate) enum Watchable {
    Games(WatchTarget),
    Room(Room),
}

/// A player's games, the lobby that they are waiting in, or else the room of that name.
pub(crate) async fn find(viewer: Viewer<'_>, name: &str) -> Result<Watchable, RequestError> {
    let player = match history::player_named(viewer, name).await {
        Err(RequestError::UnknownPlayer) => {
            let room = name.parse().ok();
            let room = room.filter(|room| lobby::latest_in(viewer, room).is_some());
            return room.map(Watchable::Room).ok_or(RequestError::UnknownPlayer);
        }
        found => found?,
    };
    match lobby::room_of(viewer, player) {
        Some(room) => Ok(Watchable::Room(room)),
        None => Ok(Watchable::Games(target_of(viewer, player).await?)),
    }
}

/// The player, or their bot if only it is playing.
pub(crate) async fn target_of(
    viewer: Viewer<'_>,
    player: PlayerId,
) -> Result<WatchTarget, RequestError> {
    let elsewhere = viewer
        .services()
        .cluster
        .games_open_elsewhere(player)
        .await?;
    let state = viewer.services().state();
    let here = state.games.of(player).filter(|game| game.is_open());
    let open = here.map(|game| game.record());
    let open = open.chain(elsewhere.iter().map(|stored| &stored.record));
    let targets: Vec<_> = open.map(GameRecord::watch_target).collect();
    let has_open_game = |bot| targets.contains(&WatchTarget { player, bot });
    Ok(WatchTarget {
        player,
        bot: has_open_game(true) && !has_open_game(false),
    })
}

/// Starts following a target. The playback stands where their game does now.
pub(crate) async fn start(
    session: &PlayerSession,
    target: WatchTarget,
) -> Result<(Subscription, Playback), RequestError> {
    let services = session.services();
    let position = || {
        let state = services.state();
        current_game(&state, session.viewer(), target, services.now()).map(|record| record.game)
    };
    let subscription = Subscription::new(session, Topic::Games(target));
    if matches!(position(), Err(RequestError::NotPlaying(_))) {
        copies::read_of_player(services, target.player).await?;
    }
    Ok((subscription, Playback::at(position()?)))
}

/// Starts following a target for the web site, whether or not they are playing.
pub(crate) async fn start_for_browsers(
    services: Arc<Services>,
    target: WatchTarget,
    waker: Arc<Waker>,
) -> Subscription {
    let subscription = Subscription::for_browsers(services.clone(), Topic::Games(target), waker);
    // If this fails, another server's game still comes over the bus.
    if let Err(error) = copies::read_of_player(&services, target.player).await {
        tracing::debug!(%error, "cannot read a watched game");
    }
    subscription
}

/// Where the target's game stands, for one who does not follow it.
pub(crate) async fn current(
    viewer: Viewer<'_>,
    target: WatchTarget,
) -> Result<GameSummary, RequestError> {
    let services = viewer.services();
    let now = services.now();
    let here = current_game(&services.state(), viewer, target, now).map(GameRecord::summary);
    if !matches!(here, Err(RequestError::NotPlaying(_))) {
        return here;
    }
    let elsewhere = services.cluster.games_open_elsewhere(target.player).await?;
    let records = elsewhere.iter().map(|stored| &stored.record);
    let targets = records.filter(|record| record.watch_target() == target);
    let Some(latest) = targets.max_by_key(|record| record.scored_at) else {
        return here;
    };
    viewer.check_game(latest)?;
    Ok(latest.summary())
}

/// Queues the target's latest moves in the playback. They may by now be in another game.
pub(crate) fn catch_up(
    viewer: Viewer,
    target: WatchTarget,
    playback: &mut Playback,
    now: Timestamp,
) -> Result<WatchedGame, RequestError> {
    let state = viewer.services().state();
    let record = current_game(&state, viewer, target, now)?;
    // A crowd skips to the latest position, and so has no animation.
    if state.topics.is_crowded(Topic::Games(target)) {
        *playback = Playback::at(record.game);
    } else {
        playback.follow(&record.game, &record.tail);
    }
    Ok(WatchedGame {
        name: state.players.name(record.player),
        summary: record.summary(),
        watchers: watcher_count(&state, target),
    })
}

/// Whether a watcher of a race may see this runner's board.
pub(crate) fn may_see(viewer: Viewer, runner: &Runner) -> bool {
    let RunnerRole::Entrant(player) = runner.role else {
        return true;
    };
    viewer
        .check_privacy(&viewer.services().state(), player)
        .is_ok()
}

/// On all servers. Those who wait for a private player see nothing, and are not counted.
pub(super) fn watcher_count(state: &State, target: WatchTarget) -> usize {
    let topic = Topic::Games(target);
    let count = state.topics.subscriber_count(topic) + state.remote_followers.count(topic);
    if count > 0 && state.players.is_private(target.player) {
        0
    } else {
        count
    }
}

/// Of the games that the target has open, the one last touched. One that is over comes last.
pub(super) fn current_game<'a>(
    state: &'a State,
    viewer: Viewer,
    target: WatchTarget,
    now: Timestamp,
) -> Result<&'a GameRecord, RequestError> {
    viewer.check_privacy(state, target.player)?;
    let open = state.games.of(target.player).filter(|game| game.is_open());
    let targets = open.filter(|game| game.record().watch_target() == target);
    let Some(latest) = targets.max_by_key(|game| (game.is_being_played(now), game.active_at()))
    else {
        return Err(RequestError::NotPlaying(state.players.name(target.player)));
    };
    viewer.check_daily(latest.record(), now)?;
    Ok(latest.record())
}

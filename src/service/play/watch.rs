//! Watching games in progress.

use std::sync::Arc;

use super::history;
use crate::game::playback::Playback;
use crate::live::{Audience, Hidden};
use crate::model::accounts::WatchTarget;
use crate::model::id::PlayerId;
use crate::model::play::{GameSummary, Topic};
use crate::model::races::{Room, Runner, RunnerRole};
use crate::model::time::Timestamp;
use crate::service::error::RequestError;
use crate::service::races::{events, lobby};
use crate::service::session::{PlayerSession, Viewer};
use crate::service::site::peers;
use crate::service::subscription::Subscription;
use crate::service::{Result, Services, Waker, WatchedGame};

/// What `watch NAME` finds.
pub(crate) enum Watchable {
    Games(WatchTarget),
    Room(Room),
}

/// Finds a player's games, the lobby that they are waiting in, or else the room of that name.
pub(crate) async fn find(viewer: Viewer<'_>, name: &str) -> Result<Watchable> {
    let player = match history::player_named(viewer, name).await {
        Err(RequestError::UnknownPlayer) => {
            let room = name.parse().ok();
            let room = room.filter(|room| {
                lobby::races_in(viewer, room) != (None, None)
                    || events::in_room(viewer, room).is_some()
            });
            return room.map(Watchable::Room).ok_or(RequestError::UnknownPlayer);
        }
        found => found?,
    };
    match lobby::room_of(viewer, player) {
        Some(room) => Ok(Watchable::Room(room)),
        None => Ok(Watchable::Games(target_of(viewer, player).await?)),
    }
}

/// Chooses whom to watch: the player, or their bot if only the bot is playing.
pub(crate) async fn target_of(viewer: Viewer<'_>, player: PlayerId) -> Result<WatchTarget> {
    let elsewhere = viewer
        .services()
        .cluster
        .games_open_elsewhere(player)
        .await?;
    let mut targets = viewer.services().core.open_targets(player);
    targets.extend(elsewhere.iter().map(|stored| stored.record.watch_target()));
    let has_open_game = |bot| targets.contains(&WatchTarget { player, bot });
    Ok(WatchTarget {
        player,
        bot: has_open_game(true) && !has_open_game(false),
    })
}

/// Subscribes to a target's games. The playback stands where their game does now.
pub(crate) async fn start(
    session: &PlayerSession,
    target: WatchTarget,
) -> Result<(Subscription, Playback)> {
    let services = session.services();
    let position = || {
        services
            .core
            .watched_game(Some(session.player()), target, services.now())
    };
    let subscription = Subscription::new(session, Topic::Games(target));
    if matches!(position(), Err(Hidden::NotPlaying(_))) {
        peers::read_of_player(services, target.player).await?;
    }
    Ok((subscription, Playback::at(position()?.game)))
}

/// Subscribes to a target's games for the web site, whether or not they are playing.
pub(crate) async fn start_for_browsers(
    services: Arc<Services>,
    target: WatchTarget,
    waker: Arc<Waker>,
) -> Subscription {
    let subscription = Subscription::start(
        services.clone(),
        Topic::Games(target),
        Audience::Onlookers(0),
        waker,
    );
    // If this fails, another server's game still comes over the bus.
    if let Err(error) = peers::read_of_player(&services, target.player).await {
        tracing::debug!(%error, "cannot read a watched game");
    }
    subscription
}

/// Returns where the target's game stands, without subscribing to it.
pub(crate) async fn current(viewer: Viewer<'_>, target: WatchTarget) -> Result<GameSummary> {
    let services = viewer.services();
    let now = services.now();
    let here = services
        .core
        .watched_game(viewer.player(), target, now)
        .map_err(RequestError::from);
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
) -> Result<WatchedGame> {
    Ok(viewer
        .services()
        .core
        .catch_up_with(viewer.player(), target, playback, now)?)
}

/// Whether a watcher of a race may see this runner's board. A banned runner stays in the race
/// that they were in, as one who has resigned.
pub(crate) fn may_see(viewer: Viewer, runner: &Runner) -> bool {
    let RunnerRole::Entrant(player) = runner.role else {
        return true;
    };
    let profile = viewer.services().directory.profile_even_if_banned(player);
    !profile.private || viewer.player() == Some(player)
}

//! Looking up players and their games. Memory has the latest of this server's own.

use std::time::Duration;

use tokio::time::timeout;

use super::latest::Latest;
use super::recordings::{self, Recording};
use crate::game::playback::Playback;
use crate::model::accounts::name::Name;
use crate::model::id::{GameId, PlayerId};
use crate::model::play::GameRecord;
use crate::model::rankings::LeaderboardEntry;
use crate::service::Services;
use crate::service::accounts::names;
use crate::service::error::RequestError;
use crate::service::session::{PlayerSession, Viewer};
use crate::store::StoreError;

const QUICK_READ: Duration = Duration::from_millis(200);

pub(crate) async fn player_named(viewer: Viewer<'_>, name: &str) -> Result<PlayerId, RequestError> {
    let player = names::find_owner_or_holder(viewer.services(), name).await?;
    viewer.check_player(player)?;
    Ok(player)
}

/// The same for a name on one of the player's own lists, whose owner may have been banned since.
pub(crate) async fn listed_player_named(
    session: &PlayerSession,
    name: &str,
) -> Result<PlayerId, RequestError> {
    names::find_owner_or_holder(session.services(), name).await
}

/// Text that is no id is refused as a game that does not exist is.
pub(crate) fn game_id(text: &str) -> Result<GameId, RequestError> {
    text.parse().or(Err(RequestError::UnknownGame))
}

pub(crate) async fn recording(viewer: Viewer<'_>, id: GameId) -> Result<Recording, RequestError> {
    let record = visible_game(viewer, id).await?;
    recordings::load(viewer, record).await
}

/// At least this many, if the game has them. A game that has moved on since it was loaded is not
/// loaded again for moves that it had then.
pub(crate) async fn first_moves(
    viewer: Viewer<'_>,
    id: GameId,
    count: u32,
) -> Result<Playback, RequestError> {
    let record = visible_game(viewer, id).await?;
    let recording = recordings::load_at_least(viewer, record, count).await?;
    Ok(recording.playback)
}

/// Whose a game is, and its score. These are public even while its board is hidden.
pub(crate) async fn owner_and_score(
    viewer: Viewer<'_>,
    id: GameId,
) -> Result<(Name, u64), RequestError> {
    let record = game(viewer.services(), id).await?;
    let record = record.ok_or(RequestError::UnknownGame)?;
    viewer.check_player(record.player)?;
    Ok((viewer.name_of(record.player), record.game.score()))
}

pub(crate) async fn visible_game(
    viewer: Viewer<'_>,
    id: GameId,
) -> Result<GameRecord, RequestError> {
    let record = game(viewer.services(), id)
        .await
        .map_err(RequestError::from_reading_game)?
        .ok_or(RequestError::UnknownGame)?;
    viewer.check_game(&record)?;
    Ok(record)
}

/// The ranked game that the player opened last, unless it cannot be read.
pub(crate) async fn last_game(session: &PlayerSession) -> Result<Option<GameRecord>, RequestError> {
    let settings = session.services().core.settings_of(session.player());
    let Some(id) = settings.and_then(|it| it.last_game) else {
        return Ok(None);
    };
    match game(session.services(), id).await {
        Err(StoreError::NewerGame) => Ok(None),
        Err(error) if error.is_damage() => Ok(None),
        found => Ok(found?),
    }
}

/// Newest first. Check each with [`Viewer::check_game`] before showing its board.
pub(crate) async fn games_of(
    viewer: Viewer<'_>,
    player: PlayerId,
    limit: usize,
) -> Result<Vec<GameRecord>, RequestError> {
    Ok(Latest::of(viewer.services(), player).games(limit).await?)
}

/// Whether a game can still be played on. This never waits long, and says no if it cannot tell.
pub(crate) async fn is_in_progress(viewer: Viewer<'_>, id: GameId) -> bool {
    let services = viewer.services();
    match timeout(QUICK_READ, game(services, id)).await {
        Ok(Ok(Some(record))) => !record.is_over(services.now()),
        _ => false,
    }
}

/// Those of these games whose boards are hidden by their players' privacy. If the database is away,
/// every game of a private player is taken to be.
pub(crate) async fn private_games(
    viewer: Viewer<'_>,
    entries: impl Iterator<Item = LeaderboardEntry>,
) -> Vec<GameId> {
    let services = viewer.services();
    let is_private = |entry: &LeaderboardEntry| {
        services
            .directory
            .check_live_play(None, entry.player)
            .is_err()
    };
    let mut games: Vec<_> = entries.filter(is_private).map(|it| it.game).collect();
    if games.is_empty() {
        return games;
    }
    let reading = async { services.store.read().await?.games_among(&games).await };
    if let Ok(Ok(stored)) = timeout(QUICK_READ, reading).await {
        let shown = stored.iter().filter(|it| viewer.check_game(it).is_ok());
        let shown: Vec<_> = shown.map(|record| record.id).collect();
        games.retain(|game| !shown.contains(game));
    }
    games
}

pub(in crate::service) async fn game(
    services: &Services,
    id: GameId,
) -> Result<Option<GameRecord>, StoreError> {
    let mut record = services.core.own_game(id);
    if record.is_none() {
        let stored = services.store.read().await?.game(id).await?;
        record = stored.map(|stored| stored.record);
    }
    Ok(record.filter(|record| !record.is_discarded()))
}

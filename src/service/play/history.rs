//! Looking up players and their games. A game that is open on this server is read from memory.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;

use super::latest::Latest;
use super::recordings::{self, Recording};
use crate::game::playback::Playback;
use crate::model::accounts::Name;
use crate::model::id::{GameId, PlayerId};
use crate::model::play::{GameRecord, StoredGame};
use crate::model::rankings::LeaderboardEntry;
use crate::service::accounts::names;
use crate::service::batch::Batched;
use crate::service::error::RequestError;
use crate::service::session::{PlayerSession, Viewer};
use crate::service::{Result, Services};
use crate::store::StoreError;

const QUICK_READ: Duration = Duration::from_millis(200);

pub(crate) async fn player_named(viewer: Viewer<'_>, name: &str) -> Result<PlayerId> {
    let player = names::find_owner_or_holder(viewer.services(), name).await?;
    viewer.check_player(player)?;
    Ok(player)
}

/// Finds a player by a name on one of the session's own lists, even if they have been banned since.
pub(crate) async fn listed_player_named(session: &PlayerSession, name: &str) -> Result<PlayerId> {
    names::find_owner_or_holder(session.services(), name).await
}

/// Parses a game's id. Text that is no id gets the same refusal as an unknown game.
pub(crate) fn game_id(text: &str) -> Result<GameId> {
    text.parse().or(Err(RequestError::UnknownGame))
}

pub(crate) async fn recording(viewer: Viewer<'_>, id: GameId) -> Result<Recording> {
    let record = visible_game(viewer, id).await?;
    recordings::load(viewer, record).await
}

/// Loads at least the first `count` moves of a game. A loaded copy that has those moves is used
/// even if the game has moved on.
pub(crate) async fn first_moves(viewer: Viewer<'_>, id: GameId, count: u32) -> Result<Playback> {
    let record = visible_game(viewer, id).await?;
    let recording = recordings::load_at_least(viewer, record, count).await?;
    Ok(recording.playback)
}

/// Returns a game's player and score, which are public even while its board is hidden.
pub(crate) async fn owner_and_score(viewer: Viewer<'_>, id: GameId) -> Result<(Name, u64)> {
    let record = game(viewer.services(), id).await?;
    let record = record.ok_or(RequestError::UnknownGame)?;
    viewer.check_player(record.player)?;
    Ok((viewer.name_of(record.player), record.game.score()))
}

pub(crate) async fn visible_game(viewer: Viewer<'_>, id: GameId) -> Result<GameRecord> {
    let record = game(viewer.services(), id)
        .await
        .map_err(RequestError::from_reading_game)?
        .ok_or(RequestError::UnknownGame)?;
    viewer.check_game(&record)?;
    Ok(record)
}

/// Reads the ranked game that the player opened last, unless it is damaged.
pub(crate) async fn last_game(session: &PlayerSession) -> Result<Option<GameRecord>> {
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

/// Lists a player's games, newest first. Check each with [`Viewer::check_game`] before showing its
/// board.
pub(crate) async fn games_of(
    viewer: Viewer<'_>,
    player: PlayerId,
    limit: usize,
) -> Result<Vec<GameRecord>> {
    Ok(Latest::of(viewer.services(), player).games(limit).await?)
}

/// Whether a game can still be played on. It returns false if the database does not answer quickly.
pub(crate) async fn is_in_progress(viewer: Viewer<'_>, id: GameId) -> bool {
    let services = viewer.services();
    match timeout(QUICK_READ, game(services, id)).await {
        Ok(Ok(Some(record))) => !record.is_over(services.now()),
        _ => false,
    }
}

/// Lists those of these games whose boards are hidden by their players' privacy. If the database is
/// away, every game of a private player counts as hidden.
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
        let stored = services.batchers.game_reads.ask(GameRead(id)).await?;
        record = stored.transpose()?.map(|stored| stored.record);
    }
    Ok(record.filter(|record| !record.is_discarded()))
}

/// A request for one stored game. Everyone who comes back asks for their last.
pub(in crate::service) struct GameRead(GameId);

impl Batched for GameRead {
    type Answer = Option<Result<StoredGame, StoreError>>;

    async fn serve(
        services: &Arc<Services>,
        batch: &[GameRead],
    ) -> Result<Vec<Self::Answer>, StoreError> {
        let ids: Vec<_> = batch.iter().map(|read| read.0).collect();
        let stored = services.store.read_briefly().await?.each_game(&ids).await?;
        Ok(ids.iter().map(|id| stored.get(id).cloned()).collect())
    }
}

//! All that is stored about a player, for that player. Games are read one at a time.

use std::collections::BTreeMap;

use super::error::RequestError;
use super::latest::Latest;
use super::player_file::{self, PlayerFile};
use super::session::PlayerSession;
use super::{admission, history, map_in_slices, members, news, recordings};
use crate::game::Mode;
use crate::game::playback::Playback;
use crate::model::id::GameId;
use crate::model::name::Name;
use crate::model::news::{BestPlace, NamedNews};
use crate::model::preferences::Preferences;
use crate::model::puzzle::{PuzzlePosition, PuzzleProgress};
use crate::model::race_result::RaceEntry;
use crate::model::rating::Rating;
use crate::model::record::GameRecord;
use crate::model::speed::FastestTimes;
use crate::store::StoreError;

pub(crate) struct Export {
    pub file: PlayerFile,
    pub preferences: Preferences,
    pub rating: Option<Rating>,
    pub fastest: BTreeMap<Mode, FastestTimes>,
    pub best_places: Vec<BestPlace>,
    pub following: Vec<Name>,
    pub blocked: Vec<Name>,
    pub news: Vec<NamedNews>,
    pub puzzle_progress: PuzzleProgress,
    pub puzzles: Vec<PuzzlePosition>,
    pub races: Vec<RaceEntry>,
    /// Newest first. [`game`] reads each.
    pub games: Vec<GameId>,
}

pub(crate) enum ExportedGame {
    Whole(GameRecord, Playback),
    WithoutMoves(GameRecord),
    /// It is damaged, or a newer release wrote it.
    Unreadable,
}

pub(crate) async fn start(session: &PlayerSession) -> Result<Export, RequestError> {
    let services = session.services();
    let player = session.player();
    admission::count_change(session)?;
    let latest = Latest::of(services, player);
    latest.save().await?;
    let fastest = latest.fastest().await?;
    let file = player_file::read(services, player).await?;
    let preferences = services
        .core
        .settings_of(player)
        .unwrap_or_default()
        .preferences;
    let mut sql = latest.read().await?;
    let mut friends = sql.friends_of(player).await?;
    let mut blocked = sql.blocked_by(player).await?;
    let name = |player| Some(services.directory.name_even_if_banned(player));
    let mut items = sql.news_of(player).await?;
    // A members' site shows its names only to members.
    let is_stranger = members::check(services, session.credential(), session.address()).is_err();
    if is_stranger {
        friends.clear();
        blocked.clear();
        items.retain(|item| item.happening.overtaker().is_none());
    }
    let mut news = news::with_names(services, &mut sql, &items).await?;
    for race in news.iter_mut().filter_map(|news| news.race.as_mut()) {
        race.rival.take_if(|_| is_stranger);
    }
    Ok(Export {
        file,
        preferences,
        rating: sql.rating(player, services.now()).await?,
        fastest,
        best_places: sql.best_places_of(player).await?,
        following: map_in_slices(friends, name).await,
        blocked: map_in_slices(blocked, name).await,
        news,
        puzzle_progress: sql.puzzle_progress(player).await?,
        puzzles: sql.puzzles_of(player).await?,
        races: sql.races_of(player, usize::MAX).await?,
        games: sql.game_ids_of(player).await?,
    })
}

/// `None` if the game has been deleted since the export began, as a bot's old ones are.
pub(crate) async fn game(
    session: &PlayerSession,
    id: GameId,
) -> Result<Option<ExportedGame>, RequestError> {
    let services = session.services();
    let record = match history::game(services, id).await {
        Err(StoreError::NewerGame | StoreError::Damaged(_)) => {
            return Ok(Some(ExportedGame::Unreadable));
        }
        found => found?,
    };
    let Some(record) = record.filter(|record| record.player == session.player()) else {
        return Ok(None);
    };
    Ok(Some(
        match recordings::load(session.viewer(), record.clone()).await {
            Ok(recording) => ExportedGame::Whole(recording.record, recording.playback),
            Err(RequestError::DamagedGame) => ExportedGame::WithoutMoves(record),
            Err(error) => return Err(error),
        },
    ))
}

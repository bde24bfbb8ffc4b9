//! Working out a player's profile. It shows no board, and nothing that the leaderboards do not.

use super::error::RequestError;
use super::race::advance;
use super::viewer::Viewer;
use super::{history, speed};
use crate::game::Mode;
use crate::model::id::PlayerId;
use crate::model::stats::{ModeStats, PlayerStats, RaceRecord, SoloGame};

/// The chart of a rating goes back this many races.
const RACES_CHARTED: usize = 60;

pub(crate) async fn of(viewer: Viewer<'_>, player: PlayerId) -> Result<PlayerStats, RequestError> {
    let services = viewer.services();
    viewer.check_player(player)?;
    advance::wait_for_races_of(services, player).await;
    let modes = modes_of(viewer, player).await?;
    let days = history::daily_days(viewer, player).await?;
    let mut sql = services.store.read().await?;
    let against_viewer = match viewer.player().filter(|&own| own != player) {
        Some(own) => sql.record_against(player, own).await?,
        None => RaceRecord::default(),
    };
    Ok(PlayerStats {
        streak: services.now().day().streak(&days),
        rating: sql.rating(player, services.now()).await?,
        rating_history: sql.rating_history(player, RACES_CHARTED).await?,
        races: sql.race_record(player).await?,
        against_viewer,
        modes,
    })
}

async fn modes_of(viewer: Viewer<'_>, player: PlayerId) -> Result<Vec<ModeStats>, RequestError> {
    let services = viewer.services();
    let fresh = history::in_memory(services, player);
    let mut games: Vec<_> = fresh.iter().filter_map(SoloGame::of).collect();
    games.extend(
        services
            .store
            .read()
            .await?
            .solo_games_of(&[player])
            .await?,
    );
    // The sort is stable, so of two copies of a game the one from memory is first, and stays.
    games.sort_by_key(|game| (game.started_at, game.id));
    games.dedup_by_key(|game| game.id);
    let mut fastest = speed::fastest_of(services, player).await?;
    let stats =
        |&mode: &Mode| ModeStats::new(mode, &games, fastest.remove(&mode).unwrap_or_default());
    Ok(Mode::ALL.iter().filter_map(stats).collect())
}

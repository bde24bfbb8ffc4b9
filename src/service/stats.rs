//! Working out a player's profile. It shows no board, and nothing that the leaderboards do not.

use super::error::RequestError;
use super::latest::Latest;
use super::viewer::Viewer;
use crate::game::Mode;
use crate::model::id::PlayerId;
use crate::model::stats::{ModeStats, PlayerStats, RaceRecord};

/// The chart of a rating goes back this many races.
const RACES_CHARTED: usize = 60;

pub(crate) async fn of(viewer: Viewer<'_>, player: PlayerId) -> Result<PlayerStats, RequestError> {
    let services = viewer.services();
    viewer.check_player(player)?;
    let latest = Latest::of(services, player);
    let (games, mut fastest) = (latest.solo_games().await?, latest.fastest().await?);
    let stats =
        |&mode: &Mode| ModeStats::new(mode, &games, fastest.remove(&mode).unwrap_or_default());
    let modes = Mode::ALL.iter().filter_map(stats).collect();
    let days = latest.daily_days().await?;
    let mut sql = latest.read().await?;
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

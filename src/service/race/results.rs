//! Reading the results of settled races.

use super::{ghosts, is_blocked, read_finished, settle};
use crate::model::id::{GameId, PlayerId, RaceId};
use crate::model::name::Name;
use crate::model::race_result::RaceEntry;
use crate::model::rating::RatingChange;
use crate::model::runner::RunnerRole;
use crate::service::error::RequestError;
use crate::service::viewer::Viewer;

/// A line of a race's results, as it is shown.
pub(crate) struct ResultLine {
    /// From 1. The places of those who are banned or deleted are missing.
    pub place: usize,
    pub role: RunnerRole,
    pub name: Name,
    pub score: u64,
    pub game: Option<GameId>,
    pub rating_change: Option<RatingChange>,
    /// In all of the room's series so far. `None` outside a room.
    pub series_wins: Option<u32>,
}

/// Text that is no code is refused as a race that does not exist is.
pub(crate) fn race_id(code: &str) -> Result<RaceId, RequestError> {
    code.parse().or(Err(RequestError::UnknownRace))
}

pub(crate) fn has_missing_places(lines: &[ResultLine]) -> bool {
    lines.last().is_some_and(|last| last.place > lines.len())
}

/// A player's finished races, newest first.
pub(crate) async fn races_of(
    viewer: Viewer<'_>,
    player: PlayerId,
    limit: usize,
) -> Result<Vec<RaceEntry>, RequestError> {
    let services = viewer.services();
    settle::wait_for_races_of(services, player).await;
    let mut races = services.store.read().await?.races_of(player, limit).await?;
    races.retain(|race| !is_blocked(services, race.room.as_ref()));
    Ok(races)
}

/// The entrants and the house bot, with the winner first. Banned players are left out.
pub(crate) async fn of_race(
    viewer: Viewer<'_>,
    id: RaceId,
) -> Result<Vec<ResultLine>, RequestError> {
    let services = viewer.services();
    let race = read_finished(services, id).await?;
    if !race.is_settled {
        settle::settle(services, id).await?;
        if let Some(entrant) = race.players().next() {
            settle::wait_for_races_of(services, entrant).await;
        }
    }
    let mut sql = services.store.read().await?;
    let results = sql.results_of(id).await?;
    let race = sql.race(id).await?.ok_or(RequestError::UnknownRace)?;
    let room = race.room_state();

    let has_bot_won = results.first().is_none_or(|first| first.place > 1);
    let mut lines = Vec::new();
    for result in results {
        let state = services.state();
        if state.bans.on_player(result.player).is_none() {
            lines.push(ResultLine {
                place: result.place,
                series_wins: room.map(|room| room.wins_of(result.player)),
                role: RunnerRole::Entrant(result.player),
                name: state.players.name(result.player),
                score: result.score,
                game: result.game,
                rating_change: result.rating_change,
            });
        }
    }
    if let Some(bot) = ghosts::house_bot(&race) {
        let line = ResultLine {
            place: if has_bot_won { 1 } else { 2 },
            series_wins: None,
            role: bot.finish.role,
            name: bot.finish.name,
            score: bot.finish.game.score(),
            game: None,
            rating_change: None,
        };
        lines.push(line);
        lines.sort_by_key(|line| line.place);
    }
    Ok(lines)
}

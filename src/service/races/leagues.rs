//! Reading a room's league.

use std::sync::Arc;

use super::events;
use crate::model::races::{League, LeagueSpan, Room, RoomHistory, league};
use crate::model::rankings::MAX_ROWS;
use crate::service::batch::Batched;
use crate::service::play::latest::Latest;
use crate::service::session::Viewer;
use crate::service::{RequestError, Result, Services};
use crate::store::StoreError;

/// Parses a room's name. Text that is no name gets the same refusal as an unknown room.
pub(crate) fn room(name: &str) -> Result<Room> {
    name.parse().or(Err(RequestError::UnknownRoom))
}

/// Reads a room's table, without banned players.
pub(crate) async fn read(viewer: Viewer<'_>, room: &Room, span: LeagueSpan) -> Result<Arc<League>> {
    let services = viewer.services();
    services
        .directory
        .check_room(room)
        .or(Err(RequestError::UnknownRoom))?;
    // A race that has only just ended is counted first.
    let (last, _) = services.core.races_in(room);
    if let Some(runner) = last.and_then(|race| race.players().next()) {
        Latest::of(services, runner).wait_for_races().await;
    }
    let league = services
        .batchers
        .league_reads
        .ask(LeagueRead(room.clone(), span));
    league.await?.ok_or(RequestError::UnknownRoom)
}

/// A request for a table. Between rounds a whole room asks for the same one, which is read once.
#[derive(PartialEq)]
pub(in crate::service) struct LeagueRead(Room, LeagueSpan);

impl Batched for LeagueRead {
    /// This is `None` for a room that has never been used.
    type Answer = Option<Arc<League>>;

    async fn serve(
        services: &Arc<Services>,
        batch: &[LeagueRead],
    ) -> Result<Vec<Self::Answer>, StoreError> {
        let mut answers: Vec<Self::Answer> = Vec::new();
        for request in batch {
            let earlier = batch[..answers.len()].iter().position(|it| it == request);
            answers.push(match earlier {
                Some(index) => answers[index].clone(),
                None => read_stored(services, &request.0, request.1)
                    .await?
                    .map(Arc::new),
            });
        }
        Ok(answers)
    }
}

async fn read_stored(
    services: &Services,
    room: &Room,
    span: LeagueSpan,
) -> Result<Option<League>, StoreError> {
    let (settings, now) = (services.settings(), services.now());
    let calendar = span.on_calendar(settings.zone(), now);
    let mut sql = services.store.read().await?;
    let history = RoomHistory {
        scheduled_at: events::scheduled_at(services, room),
        last_evening: sql.last_evening_in(room, calendar.times.end).await?,
        last_start: sql.last_start_in(room).await?,
    };
    let (_, lobby) = services.core.races_in(room);
    if history.last_start.is_none() && history.scheduled_at.is_none() && lobby.is_none() {
        return Ok(None);
    }
    let counts_only_rounds = history.counts_only_rounds(&calendar);
    let period = match span {
        LeagueSpan::Evening => history.evening(settings.zone(), now),
        _ => calendar,
    };
    let totals = sql
        .league_totals(room, span, period.times, counts_only_rounds)
        .await?;
    let named = totals
        .into_iter()
        .filter_map(|it| Some((services.directory.visible(it.player)?.name, it)));
    let mut rows = league::ranked(named.collect());
    rows.truncate(MAX_ROWS.into());
    Ok(Some(League {
        room: room.clone(),
        days: period.days,
        counts_only_rounds,
        rows,
    }))
}

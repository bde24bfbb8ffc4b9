//! Reading a room's league.

use jiff::civil::Date;

use super::events;
use crate::model::races::{League, LeagueSpan, Room, league};
use crate::model::rankings::MAX_ROWS;
use crate::model::time::{HOUR, Millis, Timestamp};
use crate::service::play::latest::Latest;
use crate::service::session::Viewer;
use crate::service::{RequestError, Result};

/// Without an event, an evening is the races of one day, and lasts until this hour of the next.
const EVENING_ENDS_AT: i8 = 6;
const EVER: Timestamp = Timestamp(i64::MAX);

/// Parses a room's name. Text that is no name gets the same refusal as an unknown room.
pub(crate) fn room(name: &str) -> Result<Room> {
    name.parse().or(Err(RequestError::UnknownRoom))
}

/// Reads a room's table, without banned players. Once a room has had an event, only rounds count, so
/// nobody can add to its league at other times. A table that ends before then has all its races.
pub(crate) async fn read(viewer: Viewer<'_>, room: &Room, span: LeagueSpan) -> Result<League> {
    let services = viewer.services();
    let directory = &services.directory;
    directory
        .check_room(room)
        .or(Err(RequestError::UnknownRoom))?;
    // A race that has only just ended is counted first.
    let latest = services.core.latest_race_in(room);
    let mut sql = match latest.and_then(|race| race.players().next()) {
        Some(runner) => Latest::of(services, runner).read().await?,
        None => services.store.read().await?,
    };

    let zone = services.settings().zone().clone();
    let mut days = days_of(span, zone.local(services.now()).date());
    let mut start = days.0.map_or(Timestamp(0), |day| zone.hour_on(day, 0));
    let day_after = days.1.and_then(|day| day.tomorrow().ok());
    let end = day_after.map_or(EVER, |day| zone.hour_on(day, 0));

    let has_event = events::in_room(viewer, room).is_some();
    let site = directory.site();
    let was_scheduled = site.schedules.get(room).is_some_and(|it| it.added_at < end);
    let last_evening = sql.last_evening_in(room, end).await?;
    let counts_only_rounds = last_evening.is_some() || (has_event && was_scheduled);
    let last_start = sql.last_start_in(room).await?;
    if last_start.is_none() && !has_event && services.core.latest_race_in(room).is_none() {
        return Err(RequestError::UnknownRoom);
    }
    if span == LeagueSpan::Evening {
        let day = match counts_only_rounds {
            true => last_evening.map(|at| zone.local(at).date()),
            false => {
                last_start.map(|at| zone.local(at - Millis::from(EVENING_ENDS_AT) * HOUR).date())
            }
        };
        let start_of_day = day.map(|day| zone.hour_on(day, EVENING_ENDS_AT));
        start = last_evening.or(start_of_day).unwrap_or(EVER);
        days = (day, day);
    }

    let totals = sql
        .league_totals(room, start..end, counts_only_rounds)
        .await?;
    let named = totals
        .into_iter()
        .filter_map(|it| Some((directory.visible(it.player)?.name, it)));
    let mut rows = league::ranked(named.collect());
    rows.truncate(MAX_ROWS.into());
    Ok(League {
        room: room.clone(),
        days,
        counts_only_rounds,
        rows,
    })
}

/// Returns a span's first day and its last, where the calendar alone decides them.
fn days_of(span: LeagueSpan, today: Date) -> (Option<Date>, Option<Date>) {
    let month_of =
        |day: Option<Date>| (day.map(Date::first_of_month), day.map(Date::last_of_month));
    match span {
        LeagueSpan::AllTime | LeagueSpan::Evening => (None, None),
        LeagueSpan::ThisMonth => month_of(Some(today)),
        LeagueSpan::LastMonth => month_of(today.first_of_month().yesterday().ok()),
        LeagueSpan::Days(from, to) => (from, to),
    }
}

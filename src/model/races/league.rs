//! A room's league: what its results add up to over some time.

use std::ops::Range;

use jiff::civil::Date;

use super::RaceResult;
use super::room::Room;
use crate::model::accounts::Name;
use crate::model::calendar::Zone;
use crate::model::id::PlayerId;
use crate::model::time::{HOUR, Millis, Timestamp};

const WINNER_POINTS: usize = 100;
const LAST_POINTS: usize = 10;

/// Without an event, an evening is the races of one day, and lasts until this hour of the next.
const EVENING_ENDS_AT: i8 = 6;
const EVER: Timestamp = Timestamp(i64::MAX);

/// Returns the league points of one of a race's results. They are spread evenly from the best who scored
/// to the worst, so the mean is the same in a field of any size. A runner who is alone has beaten nobody.
pub(crate) fn points_for(own: &RaceResult, results: &[RaceResult]) -> usize {
    // One who resigned is placed behind those who never scored, and those take no part here.
    let place_of = |result: &RaceResult| {
        let is_idle_ahead = |it: &&RaceResult| it.score == 0 && it.place < result.place;
        result
            .place
            .saturating_sub(results.iter().filter(is_idle_ahead).count())
    };
    let last = results
        .iter()
        .filter(|it| it.score > 0)
        .max_by_key(|it| it.place);
    // Release 0.2.0 does not count the runners.
    let runners = own.runners.max(last.map_or(0, place_of));
    let beaten = runners.saturating_sub(place_of(own));
    let rivals = runners.saturating_sub(1).max(1);
    match own.score {
        0 => 0,
        _ => LAST_POINTS + ((WINNER_POINTS - LAST_POINTS) * beaten + rivals / 2) / rivals,
    }
}

/// The time that a table covers. Days and months are those of the site's time zone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum LeagueSpan {
    #[default]
    AllTime,
    /// The room's latest evening.
    Evening,
    ThisMonth,
    LastMonth,
    /// The first day and the last. A missing one sets no limit.
    Days(Option<Date>, Option<Date>),
}

impl LeagueSpan {
    /// The spans that screens and pages offer.
    pub const USUAL: [LeagueSpan; 4] = [
        LeagueSpan::Evening,
        LeagueSpan::ThisMonth,
        LeagueSpan::LastMonth,
        LeagueSpan::AllTime,
    ];

    /// Joins two options that a request has. Only a first day and a last day go together, and only in
    /// that order.
    pub fn and(self, other: LeagueSpan) -> Option<LeagueSpan> {
        use LeagueSpan::{AllTime, Days};
        match (self, other) {
            (AllTime, only) => Some(only),
            (Days(Some(from), None), Days(None, Some(to)))
            | (Days(None, Some(to)), Days(Some(from), None)) => {
                (from <= to).then_some(Days(Some(from), Some(to)))
            }
            _ => None,
        }
    }

    /// Returns the period as far as the calendar decides it, which for an evening is all time.
    pub fn on_calendar(self, zone: &Zone, now: Timestamp) -> LeaguePeriod {
        let today = zone.local(now).date();
        let month_of =
            |day: Option<Date>| (day.map(Date::first_of_month), day.map(Date::last_of_month));
        let days = match self {
            LeagueSpan::AllTime | LeagueSpan::Evening => (None, None),
            LeagueSpan::ThisMonth => month_of(Some(today)),
            LeagueSpan::LastMonth => month_of(today.first_of_month().yesterday().ok()),
            LeagueSpan::Days(from, to) => (from, to),
        };
        let start = days.0.map_or(Timestamp(0), |day| zone.hour_on(day, 0));
        let day_after = days.1.and_then(|day| day.tomorrow().ok());
        let times = start..day_after.map_or(EVER, |day| zone.hour_on(day, 0));
        LeaguePeriod { days, times }
    }
}

/// A span as a first and a last day, where it has them, and as the times at which its races start.
pub(crate) struct LeaguePeriod {
    pub days: (Option<Date>, Option<Date>),
    pub times: Range<Timestamp>,
}

/// What decides which of a room's races a table counts.
pub(crate) struct RoomHistory {
    /// When the room got the event that it has now.
    pub scheduled_at: Option<Timestamp>,
    /// When the last evening of an event began, of those before the table's end.
    pub last_evening: Option<Timestamp>,
    /// When the room's last race of any kind started.
    pub last_start: Option<Timestamp>,
}

impl RoomHistory {
    /// Once a room has or has held an event, only rounds count, so that nobody can add to its league at
    /// other times. A table that ends before then has all its races.
    pub fn counts_only_rounds(&self, period: &LeaguePeriod) -> bool {
        self.last_evening.is_some() || self.scheduled_at.is_some_and(|at| at < period.times.end)
    }

    /// Returns the room's latest evening. If it has had none, that is today, with no races.
    pub fn evening(&self, zone: &Zone, now: Timestamp) -> LeaguePeriod {
        let day = match (self.last_evening, self.scheduled_at, self.last_start) {
            (Some(start), ..) => Some(zone.local(start).date()),
            (None, None, Some(start)) => Some(
                zone.local(start - Millis::from(EVENING_ENDS_AT) * HOUR)
                    .date(),
            ),
            _ => None,
        };
        let start = self
            .last_evening
            .or(day.map(|day| zone.hour_on(day, EVENING_ENDS_AT)));
        let day = day.or(Some(zone.local(now).date()));
        LeaguePeriod {
            days: (day, day),
            times: start.unwrap_or(EVER)..EVER,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct League {
    pub room: Room,
    /// The first day and the last that the table covers, where it has such a limit.
    pub days: (Option<Date>, Option<Date>),
    /// Whether only an event's rounds count, and no other race in the room.
    pub counts_only_rounds: bool,
    /// The rows, best first.
    pub rows: Vec<LeagueRow>,
}

/// What one player's results add up to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LeagueTotal {
    pub player: PlayerId,
    pub points: u64,
    pub races: u64,
    pub wins: u64,
    /// The best score.
    pub best: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct LeagueRow {
    /// The rank, from 1.
    pub rank: usize,
    pub name: Name,
    pub total: LeagueTotal,
}

/// Ranks players by their points, then their wins, and then their best score. Equals share a rank.
pub(crate) fn ranked(mut totals: Vec<(Name, LeagueTotal)>) -> Vec<LeagueRow> {
    let merit = |total: &LeagueTotal| (total.points, total.wins, total.best);
    totals.sort_by(|a, b| merit(&b.1).cmp(&merit(&a.1)).then_with(|| a.0.cmp(&b.0)));
    let mut rows: Vec<LeagueRow> = Vec::new();
    for (name, total) in totals {
        let equal = rows
            .last()
            .filter(|last| merit(&last.total) == merit(&total));
        let rank = equal.map_or(rows.len() + 1, |last| last.rank);
        rows.push(LeagueRow { rank, name, total });
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::races::MAX_RUNNERS;

    /// Returns the points of runners with these scores, in the order of their places.
    fn points_of(scores: &[u64]) -> Vec<usize> {
        let result = |(place, &score)| RaceResult {
            player: PlayerId(1),
            game: None,
            place,
            runners: scores.iter().filter(|&&score| score > 0).count(),
            score,
            goal_ms: None,
            rating_change: None,
        };
        let results: Vec<_> = (1..).zip(scores).map(result).collect();
        results
            .iter()
            .map(|own| points_for(own, &results))
            .collect()
    }

    fn points(runners: usize) -> Vec<usize> {
        points_of(&vec![4; runners])
    }

    #[test]
    fn one_who_never_scored_takes_nothing_from_those_who_resigned() {
        assert_eq!(points_of(&[80, 0, 200, 4]), [100, 0, 55, 10]);
    }

    #[test]
    fn a_place_by_chance_is_worth_the_same_in_any_field() {
        assert_eq!((points(1), points(4)), (vec![10], vec![100, 70, 40, 10]));
        for runners in 2..=MAX_RUNNERS {
            let mean = points(runners).iter().sum::<usize>() as f64 / runners as f64;
            assert!((mean - 55.0).abs() < 0.3, "{runners}: {mean}");
        }
    }
}

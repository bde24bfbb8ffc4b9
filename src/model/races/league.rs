//! A room's league: what its results add up to over some time.

use jiff::civil::Date;

use super::RaceResult;
use super::room::Room;
use crate::model::accounts::Name;
use crate::model::id::PlayerId;

const WINNER_POINTS: usize = 100;
const LAST_POINTS: usize = 10;

impl RaceResult {
    /// Returns the league points, which are spread evenly from the winner to the last who scored. The
    /// mean is thus the same in a field of any size. A runner who is alone has beaten nobody.
    pub fn points(&self) -> usize {
        let beaten = self.runners.saturating_sub(self.place);
        let rivals = self.runners.saturating_sub(1).max(1);
        match self.score {
            0 => 0,
            _ => LAST_POINTS + ((WINNER_POINTS - LAST_POINTS) * beaten + rivals / 2) / rivals,
        }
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

/// Ranks players by their points, then their wins, and then their best score.
pub(crate) fn ranked(mut totals: Vec<(Name, LeagueTotal)>) -> Vec<LeagueRow> {
    let merit = |total: &LeagueTotal| (total.points, total.wins, total.best);
    totals.sort_by(|a, b| merit(&b.1).cmp(&merit(&a.1)).then_with(|| a.0.cmp(&b.0)));
    let row = |(rank, (name, total))| LeagueRow { rank, name, total };
    (1..).zip(totals).map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::races::MAX_RUNNERS;

    fn points(runners: usize) -> Vec<usize> {
        let result = |place| RaceResult {
            player: PlayerId(1),
            game: None,
            place,
            runners,
            score: 4,
            goal_ms: None,
            rating_change: None,
        };
        (1..=runners).map(|place| result(place).points()).collect()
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

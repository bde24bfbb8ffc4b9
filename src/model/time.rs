//! Instants, UTC days and ISO weeks.

use std::str::FromStr;
use std::{fmt, ops};

use jiff::civil::Date;
use jiff::{SignedDuration, Span, SpanRelativeTo};
use serde::{Deserialize, Serialize};

/// A length of time, in milliseconds.
pub(crate) type Millis = i64;

pub(crate) const SECOND: Millis = 1000;
pub(crate) const MINUTE: Millis = 60 * SECOND;
pub(crate) const HOUR: Millis = 60 * MINUTE;
pub(crate) const DAY: Millis = 24 * HOUR;

/// A screen or a command that takes this long says that it is on its way.
pub(crate) const NOTICEABLE_WAIT: Millis = 40;

/// How many days apart two days of one streak can be.
pub(crate) const MAX_STREAK_GAP: i64 = 2;

/// Milliseconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Timestamp(pub i64);

impl Timestamp {
    pub fn day(self) -> Day {
        Day(self.0.div_euclid(DAY))
    }

    /// Formats the time as JSON has it: `2026-12-24T18:30:00Z`.
    pub fn rfc_3339(self) -> String {
        fmt::from_fn(|f| self.format("%Y-%m-%dT%H:%M:%SZ", f)).to_string()
    }

    fn format(self, pattern: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match jiff::Timestamp::from_millisecond(self.0) {
            Ok(time) => write!(f, "{}", time.strftime(pattern)),
            Err(_) => f.write_str("never"),
        }
    }
}

/// Returns the earliest of the times that are given.
pub(crate) fn earliest<const N: usize>(times: [Option<Timestamp>; N]) -> Option<Timestamp> {
    times.into_iter().flatten().min()
}

/// Returns the number that a countdown shows with this much left. It never goes below 1.
pub(crate) fn countdown_seconds(left: Millis) -> u64 {
    (left.max(1) as u64).div_ceil(SECOND as u64)
}

/// Returns when a clock that counts whole seconds down to `end` next changes.
pub(crate) fn next_tick(end: Timestamp, now: Timestamp) -> Option<Timestamp> {
    (now < end).then(|| now + ((end - now - 1) % SECOND + 1))
}

impl ops::Add<Millis> for Timestamp {
    type Output = Timestamp;

    fn add(self, span: Millis) -> Timestamp {
        Timestamp(self.0.saturating_add(span))
    }
}

impl ops::Sub<Millis> for Timestamp {
    type Output = Timestamp;

    fn sub(self, span: Millis) -> Timestamp {
        Timestamp(self.0.saturating_sub(span))
    }
}

impl ops::Sub for Timestamp {
    type Output = Millis;

    fn sub(self, earlier: Timestamp) -> Millis {
        self.0.saturating_sub(earlier.0)
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.format("%Y-%m-%d %H:%M", f)
    }
}

/// Days since 1970, in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Day(pub i64);

impl Day {
    pub fn start(self) -> Timestamp {
        Timestamp(self.0.saturating_mul(DAY))
    }

    pub fn end(self) -> Timestamp {
        self.start() + DAY
    }

    /// Returns the first day of this day's ISO week.
    pub fn monday(self) -> Day {
        // Day 0 was a Thursday.
        Day(self.0 - (self.0 + 3).rem_euclid(7))
    }

    /// Counts the played days in the streak that ends today or lately. One missed day does not end
    /// a streak, since a player's own days need not match those of UTC.
    pub fn streak(self, newest_first: &[Day]) -> u32 {
        let later_days = [&self].into_iter().chain(newest_first);
        let gaps = later_days
            .zip(newest_first)
            .map(|(later, day)| later.0 - day.0);
        gaps.take_while(|&gap| gap <= MAX_STREAK_GAP).count() as u32
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let since_1970 = SignedDuration::from_hours(self.0.saturating_mul(24));
        Date::constant(1970, 1, 1).saturating_add(since_1970).fmt(f)
    }
}

impl FromStr for Day {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Day, &'static str> {
        const FORM: &str = "give a date, like 2026-12-24";
        let date = Date::strptime("%Y-%m-%d", text).map_err(|_| FORM)?;
        let since_1970 = date.duration_since(Date::constant(1970, 1, 1));
        Ok(Day(since_1970.as_hours() / 24))
    }
}

/// Reads a length of time of at least a second, such as `90s`, `1m30s`, `12h` or `7days`.
pub(crate) fn parse_span(text: &str) -> Result<Millis, &'static str> {
    let span = text.to_ascii_lowercase().parse::<Span>();
    let length = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    let millis = length.map_or(0, |length| length.as_millis() as Millis);
    (millis >= SECOND)
        .then_some(millis)
        .ok_or("give a number and a unit, like 30m, 12h or 7d")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weeks_start_on_monday_across_a_new_year() {
        let new_year = Day(20_819);
        assert_eq!(new_year.to_string(), "2027-01-01");
        assert_eq!(new_year.monday().to_string(), "2026-12-28");
        assert_eq!(Day(20_821).monday(), new_year.monday());
        assert_eq!(Day(20_822).monday(), Day(20_822));
    }

    #[test]
    fn a_streak_survives_one_missed_day_and_not_two() {
        let played = [Day(9), Day(8), Day(6), Day(3)];
        assert_eq!(
            [9, 10, 11, 12].map(|today| Day(today).streak(&played)),
            [3, 3, 3, 0]
        );
    }
}

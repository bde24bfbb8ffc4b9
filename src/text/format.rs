//! Numbers and times as text.

use crate::model::races::{Strength, points};
use crate::model::time::{Millis, SECOND};

/// Formats a number as `12,408`.
pub(crate) fn number(value: u64) -> String {
    let mut text = value.to_string();
    let mut ungrouped = text.len();
    while ungrouped > 3 {
        ungrouped -= 3;
        text.insert(ungrouped, ',');
    }
    text
}

/// Formats a number as `+12` or `-12`.
pub(crate) fn signed(value: i64) -> String {
    format!("{value:+}")
}

/// Formats a rating as `1662`, or as `1662?` while it is provisional.
pub(crate) fn rating(strength: Strength) -> String {
    let doubt = if strength.is_provisional() { "?" } else { "" };
    format!("{}{doubt}", points(strength.value))
}

/// Counts in English, as in `1 game` and `2 games`.
pub fn count(value: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        number(value),
        if value == 1 { "" } else { "s" }
    )
}

/// Formats a count exactly up to 99, and then to two digits, so that a busy site's count does not
/// flicker.
pub(crate) fn roughly(value: usize) -> String {
    let unit = 10u64.pow(value.max(10).ilog10() - 1);
    number(value as u64 / unit * unit) + if unit > 1 { "+" } else { "" }
}

/// Formats a time as `2:59` or `1:02:59`.
pub(crate) fn clock(span: Millis) -> String {
    let seconds = span.max(0) / SECOND;
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// Formats a time as `2:59.9`.
pub(crate) fn stopwatch(ms: u64) -> String {
    format!("{}.{}", clock(ms as Millis), ms % 1000 / 100)
}

/// Formats a time as [`clock`] does, but rounded up, so that it shows `0:00` only when the time is
/// up.
pub fn countdown(time_left: Millis) -> String {
    clock(time_left + SECOND - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers() {
        assert_eq!(
            [0, 999, 1000, 123_456, 1_234_567].map(number),
            ["0", "999", "1,000", "123,456", "1,234,567"]
        );
        assert_eq!(
            [0, 99, 100, 1299].map(roughly),
            ["0", "99", "100+", "1,200+"]
        );
    }

    #[test]
    fn times() {
        assert_eq!(
            [-5, 999, 179_000, 3_779_000].map(clock),
            ["0:00", "0:00", "2:59", "1:02:59"]
        );
        assert_eq!(
            [0, 1, 1000, 1001].map(countdown),
            ["0:00", "0:01", "0:01", "0:02"]
        );
    }
}

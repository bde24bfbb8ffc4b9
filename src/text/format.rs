//! Numbers, times and columns as text.

use crate::model::name::width;
use crate::model::time::{Millis, SECOND};

/// A number as text, with no allocation.
pub(crate) struct Digits {
    bytes: [u8; 26],
    start: usize,
}

impl Digits {
    fn new(mut value: u64, grouped: bool) -> Digits {
        let mut digits = Digits { bytes: [b','; 26], start: 26 };
        for written in 1.. {
            digits.start -= 1;
            digits.bytes[digits.start] = b'0' + (value % 10) as u8;
            value /= 10;
            if value == 0 {
                break;
            }
            digits.start -= usize::from(grouped && written % 3 == 0);
        }
        digits
    }

    pub fn plain(value: u64) -> Digits {
        Digits::new(value, false)
    }

    pub fn grouped(value: u64) -> Digits {
        Digits::new(value, true)
    }
}

impl std::ops::Deref for Digits {
    type Target = str;

    fn deref(&self) -> &str {
        str::from_utf8(&self.bytes[self.start..]).unwrap_or_default()
    }
}

/// `12,408`.
pub(crate) fn number(value: u64) -> String {
    Digits::grouped(value).to_owned()
}

/// `1 game`, `2 games`.
pub(crate) fn count(value: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

/// Exact up to 99, and then to two digits, so that a busy site's count does not flicker.
pub(crate) fn roughly(value: usize) -> String {
    let unit = 10u64.pow(value.max(10).ilog10() - 1);
    number(value as u64 / unit * unit) + if unit > 1 { "+" } else { "" }
}

/// `2:59`, or `1:02:59`.
pub(crate) fn clock(span: Millis) -> String {
    let seconds = span.max(0) / SECOND;
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// `1st`, `12th`, `22nd`.
pub(crate) fn ordinal(place: usize) -> String {
    let suffix = match (place % 100, place % 10) {
        (11..=13, _) | (_, 0 | 4..) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        _ => "rd",
    };
    format!("{place}{suffix}")
}

/// Exactly `cells` wide: padded with spaces, or cut with an ellipsis.
pub(crate) fn fit(text: &str, cells: usize) -> String {
    let mut fitted = text.to_owned();
    if width(text) > cells {
        while width(&fitted) >= cells && fitted.pop().is_some() {}
        fitted.extend((cells > 0).then_some('…'));
    }
    fitted.extend(std::iter::repeat_n(' ', cells - width(&fitted)));
    fitted
}

/// Breaks at spaces, and inside a word only if it is wider than a line.
pub(crate) fn wrap(text: &str, cells: usize) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for word in text.split(' ') {
        if !line.is_empty() && width(&line) + 1 + width(word) > cells {
            lines.push(std::mem::take(&mut line));
        } else if !line.is_empty() {
            line.push(' ');
        }
        for c in word.chars() {
            if !line.is_empty() && width(&line) + width(c.encode_utf8(&mut [0; 4])) > cells {
                lines.push(std::mem::take(&mut line));
            }
            line.push(c);
        }
    }
    lines.push(line);
    lines
}

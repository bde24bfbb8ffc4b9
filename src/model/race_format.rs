//! The rules of one race: its mode, its length and its goal.

use std::ops::RangeInclusive;

use super::time::{Millis, SECOND, parse_span};
use crate::game::{Game, Mode, Seed, value_of};

const SECONDS: RangeInclusive<u16> = 30..=30 * 60;
pub(crate) const LONGEST_RACE: Millis = *SECONDS.end() as Millis * SECOND;
/// A goal is above the tiles that a game starts with.
const GOAL_EXPONENTS: RangeInclusive<u8> = 3..=17;
/// A host goes through these lengths and goals in the lobby.
const USUAL_SECONDS: [u16; 8] = [30, 60, 120, 180, 300, 600, 900, 1800];
const USUAL_GOAL_EXPONENTS: RangeInclusive<u8> = 7..=11;

/// The length is always within [`SECONDS`], and the goal is a tile that the mode's board can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RaceFormat {
    mode: Mode,
    seconds: u16,
    goal_exponent: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FormatPart {
    Mode,
    Length,
    Goal,
}

impl RaceFormat {
    /// The format of quick matches, and the only one that `top race` ranks.
    pub const STANDARD: RaceFormat = RaceFormat {
        mode: Mode::Classic,
        seconds: 180,
        goal_exponent: None,
    };

    /// Makes a format. The error is a sentence that says what will do.
    pub fn new(mode: Mode, length: Millis, goal: Option<u64>) -> Result<RaceFormat, String> {
        let seconds = u16::try_from(length / SECOND).ok();
        let seconds = seconds
            .filter(|it| SECONDS.contains(it))
            .ok_or("A race lasts from 30s to 30m, like --time 90s or --time 5m.")?;
        let exponent_of = |tile| {
            let exponent = goal_exponents(mode).find(|&it| value_of(it) == tile);
            let largest = value_of(*goal_exponents(mode).end());
            exponent.ok_or(format!(
                "In {mode} a goal is a tile from 8 to {largest}, like --to 256 or --to 512."
            ))
        };
        Ok(RaceFormat {
            mode,
            seconds,
            goal_exponent: goal.map(exponent_of).transpose()?,
        })
    }

    pub fn mode(self) -> Mode {
        self.mode
    }

    pub const fn length(self) -> Millis {
        self.seconds as Millis * SECOND
    }

    /// Returns the tile that ends a run, if there is one.
    pub fn goal(self) -> Option<u64> {
        self.goal_exponent.map(value_of)
    }

    /// Returns the position that every runner starts from.
    pub fn start(self, seed: Seed) -> Game {
        Game::new(self.mode, seed)
    }

    pub fn is_goal_reached(self, game: &Game) -> bool {
        self.goal_exponent
            .is_some_and(|goal| game.board().max_exponent() >= goal)
    }

    /// Returns the format with the next usual value of one part. After the last comes the first.
    pub fn with_next(mut self, part: FormatPart) -> RaceFormat {
        match part {
            FormatPart::Mode => {
                let mut from_this = Mode::ALL.iter().skip_while(|&&it| it != self.mode);
                self.mode = from_this.nth(1).copied().unwrap_or_default();
                let largest = *goal_exponents(self.mode).end();
                self.goal_exponent = self.goal_exponent.map(|it| it.min(largest));
            }
            FormatPart::Length => {
                let longer = USUAL_SECONDS.into_iter().find(|&it| it > self.seconds);
                self.seconds = longer.unwrap_or(USUAL_SECONDS[0]);
            }
            FormatPart::Goal => {
                self.goal_exponent = goal_exponents(self.mode)
                    .find(|it| USUAL_GOAL_EXPONENTS.contains(it) && Some(*it) > self.goal_exponent);
            }
        }
        self
    }

    /// Returns the form that is stored and sent: the mode, the seconds, and the goal or 0. The
    /// standard format is only `classic`, which is how releases before 0.3.0 know it.
    pub fn code(self) -> String {
        match self {
            RaceFormat::STANDARD => self.mode.to_string(),
            _ => format!(
                "{} {} {}",
                self.mode,
                self.seconds,
                self.goal().unwrap_or(0)
            ),
        }
    }

    pub fn from_code(code: &str) -> Option<RaceFormat> {
        match code.split(' ').collect::<Vec<_>>()[..] {
            ["classic"] => Some(RaceFormat::STANDARD),
            [mode, seconds, goal] => {
                let length = Millis::from(seconds.parse::<u16>().ok()?) * SECOND;
                let goal = Some(goal.parse().ok()?).filter(|&tile| tile > 0);
                RaceFormat::new(mode.parse().ok()?, length, goal).ok()
            }
            _ => None,
        }
    }
}

/// A full board holds at most one tile of each value from 4 up, which limits its largest tile.
fn goal_exponents(mode: Mode) -> RangeInclusive<u8> {
    let largest = mode.size().pow(2) as u8 + 1;
    *GOAL_EXPONENTS.start()..=largest.min(*GOAL_EXPONENTS.end())
}

/// Reads a race's length, such as `90s`, `5m`, `1m30s` or `1:30`.
pub(crate) fn parse_length(text: &str) -> Result<Millis, &'static str> {
    let on_clock = text
        .split_once(':')
        .filter(|(_, seconds)| seconds.len() == 2);
    let text = on_clock.map_or(text.to_owned(), |(m, s)| format!("{m}m{s}s"));
    parse_span(&text).or(Err("give a number and a unit, like 90s or 5m"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn lengths_are_read_as_people_type_them() {
        for text in ["90s", "1m30s", "1:30", "1.5m", "90SEC"] {
            assert_eq!(parse_length(text), Ok(90 * SECOND), "{text}");
        }
        for text in ["90", "1:3", "-1m", "soon", ""] {
            assert!(parse_length(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_goal_must_fit_on_the_board() {
        let with_goal = |mode, tile| RaceFormat::new(mode, LONGEST_RACE, Some(tile));
        assert!(with_goal(Mode::Three, 1024).is_ok() && with_goal(Mode::Classic, 2048).is_ok());
        assert!(
            with_goal(Mode::Three, 2048)
                .unwrap_err()
                .contains("to 1024")
        );
        assert!(with_goal(Mode::Classic, 500).is_err() && with_goal(Mode::Classic, 4).is_err());
    }

    proptest! {
        #![proptest_config(crate::seeded(128))]

        #[test]
        fn whatever_a_host_chooses_is_valid_and_is_stored_whole(
            parts in prop::collection::vec(
                prop::sample::select(&[FormatPart::Mode, FormatPart::Length, FormatPart::Goal][..]),
                0..30,
            ),
        ) {
            let format = parts.into_iter().fold(RaceFormat::STANDARD, RaceFormat::with_next);
            prop_assert_eq!(RaceFormat::from_code(&format.code()), Some(format));
            // An older release must not take any other format for a mode that it knows.
            prop_assert_eq!(format.code().parse::<Mode>().is_ok(), format == RaceFormat::STANDARD);
        }
    }
}

//! Glicko-2 ratings. Each race is a rating period of its own.

use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period};

use crate::model::time::{SECOND, Timestamp};

/// Ratings and deviations are kept in thousandths of a point, so that they are stored exactly.
pub(crate) const PER_POINT: i64 = 1000;
const VOLATILITY_SCALE: f64 = 1e9;
/// A rating is provisional until its deviation is below this.
pub(crate) const PROVISIONAL_DEVIATION: i64 = 110 * PER_POINT;
const MAX_DEVIATION: i64 = 350 * PER_POINT;
/// Each second without a rated race adds this to the square of a deviation. In a year, that takes a
/// frequent racer's deviation from about 60 to 110.
pub(crate) const VARIANCE_PER_SECOND: i64 = 270;

/// How strong someone is thought to be, and how sure that is. Both are in thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Strength {
    pub value: i64,
    pub deviation: i64,
}

/// Rounds thousandths to whole points.
pub(crate) fn points(thousandths: i64) -> i64 {
    (thousandths.saturating_add(PER_POINT / 2)).div_euclid(PER_POINT)
}

impl Strength {
    /// Reads a stored strength. A deviation of 0 stands for none.
    pub fn from_stored(value: i64, deviation: i64) -> Option<Strength> {
        (deviation != 0).then_some(Strength { value, deviation })
    }

    pub fn is_provisional(self) -> bool {
        self.deviation >= PROVISIONAL_DEVIATION
    }

    fn with_volatility(self, volatility: f64) -> Glicko2Rating {
        // The values are clamped, since the algorithm may never end on those of a damaged row.
        Glicko2Rating {
            rating: (self.value as f64 / PER_POINT as f64).clamp(-1000.0, 5000.0),
            deviation: (self.deviation as f64 / PER_POINT as f64).clamp(1.0, 350.0),
            volatility: volatility.clamp(0.001, 1.0),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rating {
    pub strength: Strength,
    /// Glicko-2's volatility, in billionths.
    pub volatility: i64,
    /// How many races the rating rests on.
    pub races: u32,
    /// The time for which the deviation was worked out, if that is known.
    pub as_of: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Won,
    Lost,
}

/// A new player's rating is 1500, with a deviation of 350.
impl Default for Rating {
    fn default() -> Rating {
        Rating::from_glicko(Glicko2Rating::new(), 0)
    }
}

impl Rating {
    /// Returns the rating as it stands at a later time, with no race in between.
    pub fn at(mut self, now: Timestamp) -> Rating {
        let seconds = self.as_of.map_or(0, |then| (now - then).max(0) / SECOND);
        let variance = self.strength.deviation.saturating_pow(2);
        let grown = variance.saturating_add(VARIANCE_PER_SECOND.saturating_mul(seconds));
        self.strength.deviation = grown.isqrt().min(MAX_DEVIATION);
        self.as_of = Some(now);
        self
    }

    /// Returns the rating after one period, in which these rivals were met.
    pub fn after(self, races: &[(Strength, Verdict)]) -> Rating {
        let volatility = self.volatility as f64 / VOLATILITY_SCALE;
        // A rival's volatility takes no part in the calculation.
        let result = |&(rival, verdict): &(Strength, Verdict)| match verdict {
            Verdict::Won => (rival.with_volatility(volatility), Outcomes::WIN),
            Verdict::Lost => (rival.with_volatility(volatility), Outcomes::LOSS),
        };
        let results: Vec<_> = races.iter().map(result).collect();
        let own = self.strength.with_volatility(volatility);
        let rated = glicko2_rating_period(&own, &results, &Glicko2Config::new());
        Rating {
            as_of: self.as_of,
            ..Rating::from_glicko(rated, self.races.saturating_add(races.len() as u32))
        }
    }

    fn from_glicko(glicko: Glicko2Rating, races: u32) -> Rating {
        let thousandths = |points: f64| (points * PER_POINT as f64).round() as i64;
        Rating {
            strength: Strength {
                value: thousandths(glicko.rating),
                deviation: thousandths(glicko.deviation),
            },
            volatility: (glicko.volatility * VOLATILITY_SCALE).round() as i64,
            races,
            as_of: None,
        }
    }
}

/// What one race did to a rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RatingChange {
    /// The rating before the race, in thousandths.
    pub before: i64,
    pub after: Strength,
}

impl RatingChange {
    /// Returns the difference between the two ratings as they are shown.
    pub fn points(self) -> i64 {
        points(self.after.value) - points(self.before)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::model::time::DAY;

    fn strength(value: i64, deviation: i64) -> Strength {
        Strength {
            value: value * PER_POINT,
            deviation: deviation * PER_POINT,
        }
    }

    /// From Mark Glickman, "Example of the Glicko-2 system". The paper rounds as it goes.
    #[test]
    fn the_worked_example_comes_out_as_in_the_paper() {
        let before = Rating {
            strength: strength(1500, 200),
            ..Rating::default()
        };
        let after = before.after(&[
            (strength(1400, 30), Verdict::Won),
            (strength(1550, 100), Verdict::Lost),
            (strength(1700, 300), Verdict::Lost),
        ]);
        assert!((after.strength.value - 1_464_060).abs() <= 10, "{after:?}");
        assert!((after.strength.deviation - 151_520).abs() <= 10);
        assert!((59_990_000..60_000_000).contains(&after.volatility));
    }

    /// Each of 8 players is 200 points above the last, and wins as often as that predicts.
    #[test]
    fn players_of_known_strength_end_in_the_right_order() {
        const PLAYERS: usize = 8;
        let mut random = ChaCha8Rng::seed_from_u64(2048);
        let mut ratings = [Rating::default(); PLAYERS];
        for _ in 0..2000 {
            let first = random.random_range(..PLAYERS);
            let second = (first + random.random_range(1..PLAYERS)) % PLAYERS;
            let gap = 200.0 * (second as f64 - first as f64);
            let first_wins = random.random_bool(1.0 / (1.0 + 10f64.powf(gap / 400.0)));
            let (winner, loser) = if first_wins {
                (first, second)
            } else {
                (second, first)
            };
            let before = ratings;
            ratings[winner] = before[winner].after(&[(before[loser].strength, Verdict::Won)]);
            ratings[loser] = before[loser].after(&[(before[winner].strength, Verdict::Lost)]);
        }
        assert!(
            ratings.is_sorted_by_key(|rating| rating.strength.value),
            "{ratings:?}"
        );
        assert!(!ratings[PLAYERS / 2].strength.is_provisional());
        let spread = points(ratings[PLAYERS - 1].strength.value - ratings[0].strength.value);
        assert!((1000..1800).contains(&spread), "{spread}");
    }

    #[test]
    fn a_year_away_makes_a_sure_rating_provisional_and_no_time_makes_it_worse_than_new() {
        let sure = Rating {
            strength: strength(1800, 60),
            as_of: Some(Timestamp(0)),
            ..Rating::default()
        };
        let after_days = |days: i64| sure.at(Timestamp(days * DAY)).strength;
        assert_eq!(after_days(0), sure.strength);
        assert!(!after_days(360).is_provisional() && after_days(365).is_provisional());
        assert_eq!(after_days(100_000), strength(1800, 350));
    }

    #[test]
    fn a_deviation_of_110_is_still_provisional() {
        assert!(strength(1500, 110).is_provisional());
        assert!(!strength(1500, 109).is_provisional());
    }
}

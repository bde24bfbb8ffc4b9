//! The house bots, who race whoever finds no rival.

use std::sync::Arc;

use strum::FromRepr;

use super::rating::{PER_POINT, Strength};
use crate::game::play::Moves;
use crate::model::accounts::Name;

/// The deviation of a house bot's rating, which is that of a player who races often.
const DEVIATION: i64 = 60 * PER_POINT;

/// Returns the name of a house bot. No player can have it, since it holds a space.
pub(crate) fn name() -> Name {
    Name::stored("house bot")
}

/// A house bot, weakest first. The numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[allow(missing_docs)]
#[repr(i64)]
pub enum HouseBot {
    Novice = 1,
    Casual = 2,
    Steady = 3,
    Skilled = 4,
    Expert = 5,
    Master = 6,
    Elite = 7,
}

impl HouseBot {
    /// Every house bot, weakest first.
    pub const ALL: [HouseBot; 7] = [
        HouseBot::Novice,
        HouseBot::Casual,
        HouseBot::Steady,
        HouseBot::Skilled,
        HouseBot::Expert,
        HouseBot::Master,
        HouseBot::Elite,
    ];

    /// Returns the bot's rating. `cargo bench --bench coach -- bots` works these out from races
    /// among the bots.
    pub fn rating(self) -> i64 {
        match self {
            HouseBot::Novice => 880,
            HouseBot::Casual => 1200,
            HouseBot::Steady => 1500,
            HouseBot::Skilled => 1880,
            HouseBot::Expert => 2240,
            HouseBot::Master => 2680,
            HouseBot::Elite => 3160,
        }
    }

    pub(crate) fn strength(self) -> Strength {
        Strength {
            value: self.rating() * PER_POINT,
            deviation: DEVIATION,
        }
    }

    pub(crate) fn nearest_to(strength: Strength) -> HouseBot {
        let distance = |bot: &HouseBot| bot.strength().value.abs_diff(strength.value);
        let nearest = HouseBot::ALL.into_iter().min_by_key(distance);
        nearest.unwrap_or(HouseBot::Steady)
    }
}

/// A house bot's part in one race.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum HouseRun {
    /// The moves are stored, so that a change to the bots leaves past races as they were.
    Recorded { bot: HouseBot, moves: Arc<Moves> },
    /// The one bot of release 0.1.0, whose moves follow from the seed.
    Original,
}

impl HouseRun {
    /// Reads what [`HouseRun::to_stored`] has written.
    pub fn from_stored(number: i64, moves: Vec<u8>) -> Option<HouseRun> {
        Some(HouseRun::Recorded {
            bot: HouseBot::from_repr(number)?,
            moves: Arc::new(Moves(moves)),
        })
    }

    /// Returns the bot's number and its moves, or 0 and no moves.
    pub fn to_stored(run: Option<&HouseRun>) -> (i64, &[u8]) {
        match run {
            Some(HouseRun::Recorded { bot, moves }) => (*bot as i64, &moves.0),
            Some(HouseRun::Original) | None => (0, &[]),
        }
    }

    pub fn bot(&self) -> Option<HouseBot> {
        match self {
            HouseRun::Recorded { bot, .. } => Some(*bot),
            HouseRun::Original => None,
        }
    }
}

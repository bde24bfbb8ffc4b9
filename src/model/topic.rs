//! What a screen can follow move by move.

use super::id::RaceId;
use super::player::WatchTarget;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    /// Whatever game a player or their bot is playing.
    Games(WatchTarget),
    Race(RaceId),
}

impl Topic {
    /// A word for its kind, and the id of its player or race.
    pub fn parts(self) -> (&'static str, i64) {
        match self {
            Topic::Games(WatchTarget { player, bot: false }) => ("player", player.0),
            Topic::Games(WatchTarget { player, bot: true }) => ("bot", player.0),
            Topic::Race(race) => ("race", race.0),
        }
    }
}

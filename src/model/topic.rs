//! What a screen can subscribe to.

use super::id::{PlayerId, RaceId};
use super::player::WatchTarget;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    /// Whatever game a player or their bot is playing.
    Games(WatchTarget),
    Race(RaceId),
    /// What every screen may show: names, the numbers of players and watchers, and admins' lines.
    Header,
    /// The leaderboards and the list of live games.
    Scores,
}

impl Topic {
    /// Whether it is one of the lists, which may lag behind on a busy server. The other topics are
    /// shown move by move, and other servers send their games.
    pub fn is_list(self) -> bool {
        matches!(self, Topic::Header | Topic::Scores)
    }

    /// Returns a word for its kind, and the id of its player or race.
    pub fn parts(self) -> (&'static str, i64) {
        match self {
            Topic::Games(WatchTarget { player, bot: false }) => ("player", player.0),
            Topic::Games(WatchTarget { player, bot: true }) => ("bot", player.0),
            Topic::Race(race) => ("race", race.0),
            Topic::Header => ("header", 0),
            Topic::Scores => ("scores", 0),
        }
    }

    /// Reverses [`Topic::parts`] for the topics that servers tell each other of.
    pub fn from_parts(kind: &str, id: i64) -> Option<Topic> {
        match kind {
            "player" | "bot" => Some(Topic::Games(WatchTarget {
                player: PlayerId(id),
                bot: kind == "bot",
            })),
            "race" => Some(Topic::Race(RaceId(id))),
            _ => None,
        }
    }
}

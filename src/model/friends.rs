//! What has happened to a player's scores, races and friends.

use super::accounts::Name;
use super::id::{GameId, PlayerId, RaceId};
use super::moderation::AdminReason;
use super::races::{RaceOutcome, Room, RunnerRole};
use super::rankings::Placing;
use super::time::{Day, Timestamp};
use crate::game::Mode;

/// This many items of news are kept for each player.
pub(crate) const MAX_NEWS: usize = 50;
pub(crate) const MAX_FRIENDS: usize = 200;
/// Losing one of this many first places is news.
pub(crate) const TOP_PLACES: usize = 10;

/// Another player, and their game that made the news.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Overtaker {
    pub player: PlayerId,
    pub game: GameId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Happening {
    LeadLost(Mode, Overtaker),
    FriendPassed(Mode, Overtaker),
    GhostBeaten(RaceId, Overtaker),
    /// The player was in the top ten, and is now lower.
    PlaceLost(Mode, Placing, Overtaker),
    DailyEnded(Day, Placing),
    RaceEnded(RaceId, Placing),
    /// An admin took this game, with this score, off the leaderboards.
    GameRemoved(GameId, u64),
    GameRestored(GameId, u64),
    /// An admin changed the player's name.
    Renamed,
    /// An admin gave the player another key.
    KeyAdded,
}

impl Happening {
    /// Returns the name used in JSON and in the database.
    pub fn kind(self) -> &'static str {
        match self {
            Happening::LeadLost(..) => "lead",
            Happening::FriendPassed(..) => "friend",
            Happening::GhostBeaten(..) => "ghost",
            Happening::PlaceLost(..) => "top_ten",
            Happening::DailyEnded(..) => "daily",
            Happening::RaceEnded(..) => "race",
            Happening::GameRemoved(..) => "removed",
            Happening::GameRestored(..) => "restored",
            Happening::Renamed => "renamed",
            Happening::KeyAdded => "key_added",
        }
    }

    pub fn is_by_admin(self) -> bool {
        use Happening::*;
        matches!(
            self,
            GameRemoved(..) | GameRestored(..) | Renamed | KeyAdded
        )
    }

    pub fn race(self) -> Option<RaceId> {
        match self {
            Happening::GhostBeaten(race, _) | Happening::RaceEnded(race, _) => Some(race),
            _ => None,
        }
    }

    /// Returns the other player whom the news names. News that names a banned player is not shown.
    pub fn overtaker(self) -> Option<Overtaker> {
        match self {
            Happening::LeadLost(_, other)
            | Happening::FriendPassed(_, other)
            | Happening::GhostBeaten(_, other)
            | Happening::PlaceLost(_, _, other) => Some(other),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NewsItem {
    /// The player whose news it is.
    pub player: PlayerId,
    pub at: Timestamp,
    pub happening: Happening,
    /// Whether the player knows already, and need not be told on arrival.
    pub is_seen: bool,
    /// The admin's reason, if an admin did it.
    pub reason: AdminReason,
}

impl NewsItem {
    pub fn unseen(player: PlayerId, at: Timestamp, happening: Happening) -> NewsItem {
        NewsItem {
            player,
            at,
            happening,
            is_seen: false,
            reason: AdminReason::default(),
        }
    }

    pub fn with_reason(self, reason: &AdminReason) -> NewsItem {
        NewsItem {
            reason: reason.clone(),
            ..self
        }
    }
}

/// An item of news, with the names that are needed to tell it.
#[derive(Clone)]
pub(crate) struct NamedNews {
    pub item: NewsItem,
    /// The name of whoever overtook the player, or else the player's own.
    pub name: Name,
    pub race: Option<NewsRace>,
}

/// The race that an item is about.
#[derive(Clone)]
pub(crate) struct NewsRace {
    pub outcome: RaceOutcome,
    pub room: Option<Room>,
    pub rival: Option<(RunnerRole, Name)>,
}

/// The fact that one player follows another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Friendship {
    pub player: PlayerId,
    pub friend: PlayerId,
    /// The modes in which the friend is known to lead, so that their lead is no longer news.
    pub ahead_in: Vec<Mode>,
}

/// A player's best place in a mode's top ten since their news was last gathered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BestPlace {
    pub player: PlayerId,
    pub mode: Mode,
    pub place: usize,
}

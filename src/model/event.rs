//! What a committed transaction tells the memory of every server, its own included.

use serde::{Deserialize, Serialize};

use super::ban::{BanExpiry, Bans};
use super::credential::Credential;
use super::id::{GameId, PlayerId};
use super::player::{PlayerSettings, Profile, WatchTarget};
use super::race::Race;
use super::ranking::RankedScore;
use super::record::GameRecord;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Event {
    /// Games that another server saved.
    Saved(Vec<SavedGame>),
    /// A server is alive, and these are its visitors.
    Presence(Presence),
    /// Another server asks the owner of this game to save it and let go.
    Wanted(GameId),
    /// A player was created or changed.
    Profile(PlayerId, Profile),
    PlayerSettings(Vec<(PlayerId, PlayerSettings)>),
    /// A player's stored games changed other than by play; these are now their best.
    Reranked(PlayerId, Vec<RankedScore>),
    /// A game was taken off the leaderboards.
    Removed(GameId),
    /// A game was ended in the database, and any copy in memory is out of date.
    Superseded(GameId),
    /// A player no longer exists.
    Gone(PlayerId, DisconnectReason),
    Kicked(PlayerId),
    Unlinked(PlayerId, Credential),
    Race(Race),
    Bans(Bans),
    Announcement(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedGame {
    pub record: GameRecord,
    /// Whether a terminal on the saving server has it open.
    pub held: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Presence {
    /// Its fingerprint. Servers that disagree about it look like impostors to players.
    pub host_key: String,
    pub players: usize,
    pub watchers: Vec<(WatchTarget, usize)>,
}

/// Why the server ends a visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub(crate) enum DisconnectReason {
    #[error("The server is shutting down. Please come back in a moment.")]
    Shutdown,
    #[error("An admin ended this session.")]
    Kicked,
    #[error("You are banned from this server {0}.")]
    Banned(BanExpiry),
    #[error("This player has been deleted.")]
    Forgotten,
    #[error("This player has joined another. Connect again to play as them.")]
    Linked,
    #[error("This key or pass has been unlinked from its player.")]
    Unlinked,
    #[error("Sorry, your latest moves could not be saved. Connect again to play on.")]
    Unsaved,
}

//! What a committed transaction tells the memory of every server, its own included.
//!
//! Events travel as postcard, which has no names. The order of the variants here, and of the
//! fields of every type that they hold, is therefore the wire format.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::model::ban::{BanExpiry, BanTarget};
use crate::model::credential::Credential;
use crate::model::disconnect::DisconnectReason;
use crate::model::id::{GameId, PlayerId};
use crate::model::leaderboard::RankedScore;
use crate::model::player::{PlayerSettings, Profile};
use crate::model::presence::Presence;
use crate::model::race::Race;
use crate::model::record::GameRecord;
use crate::store::StoreError;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Event {
    GamesSaved(Vec<SavedGame>),
    /// The sender is alive.
    Presence(Presence),
    /// The sender asks the owner of this game to save it and let go of it.
    GameWanted(GameId),
    /// A player was created or changed.
    ProfileChanged(PlayerId, Profile),
    SettingsSaved(Vec<(PlayerId, PlayerSettings)>),
    /// A player's stored games changed other than by play, and these are now their best.
    Reranked(PlayerId, Vec<RankedScore>),
    /// A game was taken off the leaderboards.
    GameUnranked(GameId),
    /// A game was ended in the database, and any copy in memory is out of date.
    GameSuperseded(GameId),
    PlayerDeleted(PlayerId, DisconnectReason),
    PlayerKicked(PlayerId),
    CredentialUnlinked(PlayerId, Credential),
    RaceChanged(Race),
    Banned(BanTarget, BanExpiry),
    Announcement(String),
    Unbanned(BanTarget),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedGame {
    pub record: GameRecord,
    /// Whether a session on the saving server has it open.
    pub open: bool,
}

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>, StoreError> {
    postcard::to_allocvec(value).map_err(|_| StoreError::Damaged("change"))
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

//! What a save writes, and what can come of it.

use std::net::IpAddr;

use super::credential::Credential;
use super::id::{PlayerId, ServerId};
use super::player::{PlayerSettings, Profile};
use super::record::GameRecord;

/// A player who is so far only in memory.
#[derive(Clone)]
pub(crate) struct NewPlayer {
    pub id: PlayerId,
    pub profile: Profile,
    pub credential: Credential,
}

/// A player's settings, and what they were when this server last read or saved them.
#[derive(Clone, Copy)]
pub(crate) struct SettingsChange {
    pub player: PlayerId,
    pub before: PlayerSettings,
    pub after: PlayerSettings,
    /// Where they last logged in from.
    pub address: Option<IpAddr>,
}

#[derive(Clone, Debug)]
pub(crate) struct GameToSave {
    pub record: GameRecord,
    /// The server that has it open, if one has.
    pub holder: Option<ServerId>,
    /// Whether its last save had it open there too.
    pub was_open: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SaveOutcome {
    /// This many bytes of the tail are now a piece, and can leave memory.
    Saved { moved: usize },
    /// The game has a newer epoch: someone else owns it.
    Taken,
    /// The database has lost pieces of the game, and has only this many bytes of them.
    MissingMoves { stored_bytes: u64 },
    /// The database has lost this server's claim, so another may have played on from there.
    MissingClaim,
}

impl GameToSave {
    /// Whether it has ended or been closed.
    pub fn has_stopped(&self) -> bool {
        self.record.ended || self.holder.is_none()
    }
}

pub(crate) struct StoredGame {
    pub record: GameRecord,
    /// The server that had it open when it was last saved.
    pub holder: Option<ServerId>,
}

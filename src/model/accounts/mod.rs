//! A player: what others see of them, what is remembered for them, and why a session of theirs ends.

pub(crate) mod credential;
pub(crate) mod name;
pub(crate) mod preferences;
pub(crate) mod public_key;

use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::id::{GameId, PlayerId};
use super::moderation::{AdminReason, Ban};
use super::time::{DAY, Millis, Timestamp};

pub(crate) use self::credential::{
    AuthorizedKeys, Credential, LinkedCredential, Login, Pass, SecretCode, UnusableKey,
};
pub(crate) use self::name::{ID_PREFIX, MAX_WIDTH, MIN_WIDTH, Name, NameError, NameSkeleton};
pub(crate) use self::preferences::{
    AnimationDetail, ClientLocale, ColourDepth, KeyLayout, LanguageTag, PreferenceChange,
    Preferences, ThemeName,
};

/// How many keys and passes a player may have.
pub(crate) const MAX_CREDENTIALS: usize = 32;

/// How long a player's last address is kept.
pub(crate) const ADDRESS_KEPT_FOR: Millis = 7 * DAY;

/// The part of a player that every server keeps in memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Profile {
    pub name: Name,
    /// Whether their games in progress are hidden from watchers, and invitations to race are refused.
    pub private: bool,
}

/// Whether a player may change their name. An admin can lock it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NameLock {
    Unlocked,
    Locked,
}

/// The parts of a player that change without a transaction, and are saved with the next batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PlayerSettings {
    pub preferences: Preferences,
    pub last_game: Option<GameId>,
}

/// Someone who can be watched: a player, or that player's bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WatchTarget {
    pub player: PlayerId,
    pub bot: bool,
}

/// Where a player last came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LastAddress {
    pub address: IpAddr,
    pub at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FormerName {
    pub name: Name,
    pub until: Timestamp,
}

/// Stands in for the profile of a player who has just been erased.
impl Default for Profile {
    fn default() -> Profile {
        Profile {
            name: Name::stored("?"),
            private: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum DisconnectReason {
    Shutdown,
    Kicked(AdminReason),
    Banned(Ban),
    /// The site is for members, and the key is not a member's.
    NotMember(AdminReason),
    Forgotten,
    Linked,
    Unlinked,
    Unsaved,
    /// The database went back to an earlier state, and memory could not make up for it.
    RolledBack,
}

impl DisconnectReason {
    /// Whether the message should end with the site's contact.
    pub fn needs_contact(&self) -> bool {
        use DisconnectReason::*;
        matches!(self, Kicked(_) | Banned(_) | NotMember(_))
    }
}

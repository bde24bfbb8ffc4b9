//! Every reason for refusing a request. Each message names the cause, and what to do about it.

use crate::cluster::ClaimError;
use crate::model::disconnect::DisconnectReason;
use crate::model::name::{Name, NameError};
use crate::model::race::{JoinError, MAX_RUNNERS};
use crate::store::StoreError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum RequestError {
    #[error("The server is full. Please try again in a few minutes.")]
    ServerFull,
    #[error("Too many connections from your address. Close one and try again.")]
    AddressFull,
    #[error("Too many logins from your address. Wait a minute and try again.")]
    TooManyLogins,
    #[error("Too many new players from your address. Please try again in a few minutes.")]
    TooManyNewPlayers,
    #[error("Too many hints from your address. Wait a moment and try again.")]
    TooManyHints,
    #[error("Too many tries at link codes. Wait a few minutes and try again.")]
    TooManyGuesses,
    #[error("Too many changes in a short time. Wait a moment and try again.")]
    TooManyChanges,
    #[error("Too many long games are being replayed just now. Try again in a few minutes.")]
    TooManyReplays,
    #[error("The coach is busy, try again in a moment.")]
    CoachBusy,
    #[error(transparent)]
    Disconnected(#[from] DisconnectReason),
    #[error("The server cannot reach its database. Nothing is lost; try again soon.")]
    Unavailable,
    #[error("The record of that game is damaged, so it cannot be shown. Others are not affected.")]
    DamagedGame,
    #[error("The server cannot read something that it stored, since it is damaged. Tell an admin.")]
    Damaged,
    #[error("The database would not take that change, so nothing was changed. Tell an admin.")]
    Rejected,
    #[error("That pass is unknown here. Check it, or log in as guest to start afresh.")]
    UnknownPass,

    #[error(transparent)]
    BadName(#[from] NameError),
    #[error("That name is taken, or looks like one that is. Try another.")]
    NameTaken,
    #[error("That name is not allowed on this server. Try another.")]
    NameBlocked,
    #[error("{0:?} is not allowed, as it holds one of `blocked_names`. Put it another way.")]
    WordBlocked(String),
    #[error("An admin has withdrawn that name. Try another.")]
    NameRetired,
    #[error("An admin chose your name, and only an admin can change it.")]
    NameLocked,

    #[error("No player has that name. `top` and `live` list some who do play.")]
    UnknownPlayer,
    #[error("No game has that id. `games` lists yours.")]
    UnknownGame,
    #[error("{0} is not playing right now. `watch` alone lists who is.")]
    NotPlaying(Name),
    #[error("{0} plays in private. `watch` alone lists the games that you can see.")]
    Private(Name),
    #[error("Today's daily games are sealed until midnight UTC. Come back then.")]
    DailyHidden,
    #[error("That game is still being played. Try again when it has ended.")]
    Unfinished,
    #[error("Your game is being opened somewhere else just now. Try again.")]
    Contested,

    #[error("That room is full: a race takes {MAX_RUNNERS}. Pick another room's name.")]
    RoomFull,
    #[error("That room's race has started. Try again when it ends, or pick another name.")]
    RaceStarted,
    #[error("No race has that code. `challenge` alone lists recent races.")]
    UnknownRace,
    #[error("That race is not over yet. Try again in three minutes.")]
    RaceNotOver,

    #[error(
        "That code is unknown, used or expired, or its player is gone. Run `link` for a new one."
    )]
    UnknownCode,
    #[error("You are that player already. Use the code from your other machine.")]
    OwnCode,
    #[error("An admin chose your name, so you cannot join another player. Link them to you.")]
    JoinerLocked,
    #[error("Linking needs an SSH key. Make one with `ssh-keygen`, then try again.")]
    NeedsKey,
    #[error("That would be more than {0} keys. `unlink` one first.")]
    TooManyKeys(usize),
    #[error("You have no such key. `keys` lists yours.")]
    UnknownKey,
    #[error("That is your only way in. `link` another key first, or `forget --yes`.")]
    LastCredential,

    #[error("`admin` is for this server's admins. `help` lists what you can do.")]
    NotAdmin,
    #[error("That is no player's name, address or range. A range looks like 203.0.113.0/24.")]
    UnknownTarget,
    #[error("There is no such ban. `admin bans` lists them.")]
    UnknownBan,
    #[error("That ban would shut you out too. Choose a narrower one.")]
    OwnBan,
}

impl RequestError {
    pub(super) fn from_reading_game(error: StoreError) -> RequestError {
        match error.into() {
            RequestError::Damaged => RequestError::DamagedGame,
            other => other,
        }
    }

    /// The label that metrics count it under, if a limit or an outage caused it.
    pub fn metric_label(&self) -> Option<&'static str> {
        Some(match self {
            RequestError::ServerFull => "connections",
            RequestError::AddressFull => "connections_per_ip",
            RequestError::TooManyLogins => "logins_per_minute_per_ip",
            RequestError::TooManyNewPlayers => "new_players_per_hour_per_ip",
            RequestError::TooManyHints => "hints_per_minute_per_ip",
            RequestError::TooManyGuesses => "link_guesses",
            RequestError::TooManyChanges => "changes",
            RequestError::TooManyReplays => "replays",
            RequestError::CoachBusy => "coach_busy",
            RequestError::Disconnected(DisconnectReason::Banned(_)) => "banned",
            RequestError::Unavailable => "database",
            RequestError::UnknownPass => "unknown_pass",
            _ => return None,
        })
    }
}

/// The operator reads the cause in the log; the player gets a plain sentence.
impl From<StoreError> for RequestError {
    fn from(error: StoreError) -> RequestError {
        tracing::warn!(%error, "the database failed a request");
        if error.is_damage() {
            RequestError::Damaged
        } else if error.is_rejection() {
            RequestError::Rejected
        } else {
            RequestError::Unavailable
        }
    }
}

impl From<ClaimError> for RequestError {
    fn from(error: ClaimError) -> RequestError {
        match error {
            ClaimError::Contested => RequestError::Contested,
            ClaimError::Store(error) => error.into(),
        }
    }
}

impl From<JoinError> for RequestError {
    fn from(error: JoinError) -> RequestError {
        match error {
            JoinError::Full => RequestError::RoomFull,
            JoinError::Started => RequestError::RaceStarted,
        }
    }
}

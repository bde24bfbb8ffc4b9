//! Every reason for refusing a request. Each message names the cause, and what to do about it.

use std::fmt;

use crate::live::Hidden;
use crate::model::accounts::{DisconnectReason, Name, NameError};
use crate::model::id::RaceId;
use crate::model::races::LobbyError;
use crate::store::StoreError;
use crate::text::{Message, Text};

pub(crate) type Result<T, E = RequestError> = std::result::Result<T, E>;

#[derive(Debug)]
pub(crate) enum RequestError {
    /// A refusal whose text is all that a caller needs.
    Refused(Text),
    /// A refusal that is told together with the site's contact.
    TurnedAway(Text),
    ServerFull,
    AddressFull,
    TooManyLogins,
    TooManyNewPlayers,
    TooManyNewGames,
    TooManyHints,
    TooManyGuesses,
    TooManyChanges,
    TooManyReplays,
    CoachBusy,
    Disconnected(DisconnectReason),
    /// The database is away.
    Unavailable,
    /// The database is there, and the server is past its capacity.
    Busy,
    Draining,
    NewerGame,
    DamagedGame,
    Damaged,
    Rejected,
    /// A player was linked or erased while something of theirs was being written.
    PlayerGone,
    UnknownPass,
    MembersOnly,

    NameTaken,
    NameForbidden,

    UnknownPlayer,
    UnknownGame,
    NotPlaying(Name),
    Private(Name),
    DailyHidden,
    Contested,

    Lobby(LobbyError),
    RoomHidden,
    TooManyOffers,
    /// The player's clock is running in this race.
    InRace(RaceId),
    InChallenge(RaceId),
    UnknownRace,
    UnknownRoom,
    RaceNotOver,

    /// An action would do nothing, for this reason.
    NothingToChange(String),
    /// What an admin has typed fits each of these.
    Ambiguous(Vec<String>),
}

impl RequestError {
    pub fn refused(text: impl Into<Text>) -> RequestError {
        RequestError::Refused(text.into())
    }

    pub fn turned_away(text: impl Into<Text>) -> RequestError {
        RequestError::TurnedAway(text.into())
    }

    /// Returns the message. Errors that only commands meet are in English alone, as commands are.
    pub fn text(&self) -> Text {
        use RequestError::*;
        match self {
            Refused(text) | TurnedAway(text) => text.clone(),
            ServerFull => Message::ErrorServerFull.into(),
            AddressFull => Message::ErrorAddressFull.into(),
            TooManyLogins => Message::ErrorTooManyLogins.into(),
            TooManyNewPlayers => Message::ErrorTooManyNewPlayers.into(),
            TooManyNewGames => Message::ErrorTooManyGamesFromAddress.into(),
            PlayerGone => Message::ErrorPlayerGone.into(),
            TooManyHints => Message::ErrorTooManyHints.into(),
            TooManyChanges => Message::ErrorTooManyChanges.into(),
            TooManyReplays => Message::ErrorTooManyReplays.into(),
            CoachBusy => Message::ErrorCoachBusy.into(),
            Unavailable => Message::ErrorUnavailable.into(),
            Busy => Message::ErrorBusy.into(),
            Draining => Message::ErrorDraining.into(),
            NewerGame => Message::ErrorNewerGame.into(),
            DamagedGame => Message::ErrorDamagedGame.into(),
            Damaged => Message::ErrorDamaged.into(),
            Rejected => Message::ErrorRejected.into(),
            UnknownPass => Message::ErrorUnknownPass.into(),
            MembersOnly => Message::ErrorMembersOnly.into(),
            NameTaken => Message::ErrorNameTaken.into(),
            NameForbidden => Message::ErrorNameBlocked.into(),
            RoomHidden => Message::ErrorRoomHidden.into(),
            UnknownPlayer => Message::ErrorUnknownPlayer.into(),
            UnknownGame => Message::ErrorUnknownGame.into(),
            DailyHidden => Message::ErrorDailyHidden.into(),
            Contested => Message::ErrorContested.into(),
            InChallenge(race) => Message::ErrorInChallenge.with("code", race.to_string()),
            InRace(_) => Message::ErrorInRace.into(),
            TooManyOffers => Message::ErrorTooManyOffers.into(),
            UnknownRace => Message::ErrorUnknownRace.into(),
            UnknownRoom => Message::ErrorUnknownRoom.into(),
            RaceNotOver => Message::ErrorRaceNotOver.into(),
            Disconnected(reason) => Text::from(reason.clone()),

            NotPlaying(name) => Message::ErrorNotPlaying.with("name", name),
            Private(name) => Message::ErrorPrivate.with("name", name),
            Lobby(error) => Text::from(*error),

            TooManyGuesses => "Too many tries at codes from your address. \
                Wait a few minutes and try again."
                .into(),
            NothingToChange(why) => format!("Nothing changed: {why}.").into(),
            Ambiguous(meanings) => format!(
                "Nothing changed, since that fits more than one. Give one of these in its place:\n  {}",
                meanings.join("\n  ")
            )
            .into(),
        }
    }

    /// Whether the message should end with the site's contact, since only an admin can help.
    pub fn needs_contact(&self) -> bool {
        use RequestError::*;
        match self {
            Disconnected(reason) => reason.needs_contact(),
            ServerFull | AddressFull | TooManyLogins | TooManyNewPlayers | TooManyNewGames
            | TooManyHints | TooManyGuesses | TooManyChanges | Unavailable | Damaged | Rejected
            | UnknownPass | RoomHidden | TurnedAway(_) => true,
            _ => false,
        }
    }

    pub(super) fn from_reading_game(error: StoreError) -> RequestError {
        match error.into() {
            RequestError::Damaged => RequestError::DamagedGame,
            other => other,
        }
    }

    /// Returns the label under which metrics count this error, if a limit or an outage caused it.
    pub fn metric_label(&self) -> Option<&'static str> {
        Some(match self {
            RequestError::ServerFull => "connections",
            RequestError::AddressFull => "connections_per_ip",
            RequestError::TooManyLogins => "logins_per_minute_per_ip",
            RequestError::TooManyNewPlayers => "new_players_per_hour_per_ip",
            RequestError::TooManyNewGames => "new_games",
            RequestError::TooManyHints => "hints_per_minute_per_ip",
            RequestError::TooManyGuesses => "link_guesses",
            RequestError::TooManyChanges => "changes",
            RequestError::TooManyOffers => "offers",
            RequestError::TooManyReplays => "replays",
            RequestError::CoachBusy => "coach_busy",
            RequestError::Disconnected(DisconnectReason::Banned(_)) => "banned",
            RequestError::Unavailable => "database",
            RequestError::Busy => "busy",
            RequestError::UnknownPass => "unknown_pass",
            _ => return None,
        })
    }
}

impl fmt::Display for RequestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text().fmt(f)
    }
}

impl std::error::Error for RequestError {}

impl From<DisconnectReason> for RequestError {
    fn from(reason: DisconnectReason) -> RequestError {
        RequestError::Disconnected(reason)
    }
}

impl From<NameError> for RequestError {
    fn from(error: NameError) -> RequestError {
        RequestError::refused(error)
    }
}

/// The operator reads the cause in the log; the player gets a plain sentence.
impl From<StoreError> for RequestError {
    fn from(error: StoreError) -> RequestError {
        if error.is_missing_parent() {
            tracing::info!(%error, "a request has met a row that was just deleted");
            return RequestError::PlayerGone;
        }
        if error.is_busy() {
            // A crowd would flood the log, so the metrics count these.
            tracing::debug!(%error, "the database had no time for a request");
            return RequestError::Busy;
        }
        tracing::warn!(%error, "the database failed a request");
        if matches!(error, StoreError::NewerGame) {
            RequestError::NewerGame
        } else if error.is_damage() {
            RequestError::Damaged
        } else if error.is_rejection() {
            RequestError::Rejected
        } else {
            RequestError::Unavailable
        }
    }
}

impl From<LobbyError> for RequestError {
    fn from(error: LobbyError) -> RequestError {
        RequestError::Lobby(error)
    }
}

impl From<Hidden> for RequestError {
    fn from(hidden: Hidden) -> RequestError {
        match hidden {
            Hidden::Player => RequestError::UnknownPlayer,
            Hidden::TodaysDaily => RequestError::DailyHidden,
            Hidden::Private(name) => RequestError::Private(name),
            Hidden::NotPlaying(name) => RequestError::NotPlaying(name),
            Hidden::Room => RequestError::RoomHidden,
            Hidden::RoomNameForbidden => RequestError::NameForbidden,
        }
    }
}

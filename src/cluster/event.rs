//! What a committed transaction tells the memory of every server, its own included.
//!
//! Events are stored with the change that they describe, so none is lost. Their names and fields are
//! their form in the database, which other releases must be able to read.

use serde::{Deserialize, Serialize};

use super::wire::known_items;
use crate::model::accounts::{Credential, PlayerSettings, Profile};
use crate::model::id::{GameId, PlayerId, RaceId};
use crate::model::moderation::{AdminReason, Ban, BanTarget};
use crate::model::play::{Epoch, RankStatus};
use crate::model::races::{Offer, Race, Room};
use crate::model::rankings::RankedScore;
use crate::model::site::{Announcement, PinnedLine};
use crate::model::time::Timestamp;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Event {
    /// A player was created or changed.
    Profile {
        player: PlayerId,
        #[serde(flatten)]
        profile: Profile,
    },
    Settings {
        player: PlayerId,
        #[serde(flatten)]
        settings: PlayerSettings,
    },
    /// A game that may be on a leaderboard has ended or been closed, with this score.
    Score(RankedScore),
    /// A player's stored games changed other than by play, and these are now their best.
    Reranked {
        player: PlayerId,
        #[serde(deserialize_with = "known_items")]
        scores: Vec<RankedScore>,
    },
    /// An admin took a game off the leaderboards.
    Unranked {
        game: GameId,
    },
    /// An admin put a game back, and it has this status again.
    Restored {
        game: GameId,
        standing: RankStatus,
    },
    /// A game was ended in the database, and any copy in memory is out of date.
    Superseded {
        game: GameId,
    },
    /// A game was taken from a server that had not let go of it, and now has this epoch.
    Taken {
        game: GameId,
        epoch: Epoch,
    },
    /// A player was erased, or was merged into another by a link.
    Deleted {
        player: PlayerId,
        was_linked: bool,
    },
    /// The player's sessions that began by this time must end.
    Kicked {
        player: PlayerId,
        at: Timestamp,
        #[serde(default, skip_serializing_if = "AdminReason::is_none")]
        reason: AdminReason,
    },
    /// The player has news that should not wait for their next visit.
    News {
        player: PlayerId,
    },
    Unlinked {
        player: PlayerId,
        credential: Credential,
    },
    Race(Box<Race>),
    /// An entrant's game has ended.
    RunFinished {
        race: RaceId,
        player: PlayerId,
    },
    /// An entrant has said "good game".
    GoodGame {
        race: RaceId,
        player: PlayerId,
    },
    /// This offer replaces any earlier one of its player's. Offers are stored only as events. Release
    /// 0.2.0 has other rules for a race and calls its kind `offer`, so the two are never paired.
    RaceOffer(Offer),
    OfferClosed {
        player: PlayerId,
    },
    Banned {
        target: BanTarget,
        #[serde(flatten)]
        ban: Ban,
    },
    Unbanned {
        target: BanTarget,
    },
    Admitted {
        credential: Credential,
    },
    Revoked {
        credential: Credential,
        #[serde(default)]
        reason: AdminReason,
    },
    /// A credential is neither admitted nor revoked any more.
    MemberErased {
        credential: Credential,
    },
    Announced(Announcement),
    Pinned(PinnedLine),
    /// Some part of the site's state has changed, and every server reads it all again. The next
    /// three kinds have the same effect, and name their part for older servers.
    SiteChanged,
    AccessChanged {
        members_only: bool,
    },
    RoomHidden {
        room: Room,
    },
    RoomUnhidden {
        room: Room,
    },
    /// Only a newer release knows this kind.
    #[serde(other)]
    Unknown,
}

impl Event {
    /// Whether every server must read the [`SiteState`](crate::model::site::SiteState) again.
    pub(super) fn changes_site(&self) -> bool {
        matches!(
            self,
            Event::SiteChanged
                | Event::AccessChanged { .. }
                | Event::RoomHidden { .. }
                | Event::RoomUnhidden { .. }
        )
    }

    /// Whether the other servers should read this event at once, and not within a second.
    pub(super) fn is_urgent(&self) -> bool {
        !matches!(self, Event::Settings { .. } | Event::Score(_))
    }
}

/// Why memory is filled from the database.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ReloadCause {
    Start,
    MissedEvents,
    /// The database has lost transactions that this server committed, as after a failover.
    RolledBack,
}

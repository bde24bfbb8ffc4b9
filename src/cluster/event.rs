//! What a committed transaction tells the memory of every server, its own included.
//!
//! Events are stored with the change that they describe, so none is lost.

use crate::model::admin_reason::AdminReason;
use crate::model::announcement::{Announcement, PinnedLine};
use crate::model::ban::{Ban, BanTarget};
use crate::model::credential::Credential;
use crate::model::disconnect::DisconnectReason;
use crate::model::id::{GameId, PlayerId, RaceId};
use crate::model::leaderboard::RankedScore;
use crate::model::membership::Membership;
use crate::model::offer::Offer;
use crate::model::player::{PlayerSettings, Profile};
use crate::model::race::Race;
use crate::model::record::{Epoch, RankStatus};
use crate::model::room::Room;
use crate::model::time::Timestamp;

#[derive(Clone, Debug)]
pub(crate) enum Event {
    /// A player was created or changed.
    ProfileChanged(PlayerId, Profile),
    SettingsSaved(PlayerId, PlayerSettings),
    /// A game that may be on a leaderboard has ended or been closed, with this score.
    ScoreSettled(RankedScore),
    /// A player's stored games changed other than by play, and these are now their best.
    Reranked(PlayerId, Vec<RankedScore>),
    /// A game was taken off the leaderboards.
    GameUnranked(GameId),
    /// It was put back, and has this status again.
    GameRestored(GameId, RankStatus),
    /// A game was ended in the database, and any copy in memory is out of date.
    GameSuperseded(GameId),
    /// A game was taken from a server that had not let go of it, and now has this epoch.
    GameTaken(GameId, Epoch),
    PlayerDeleted(PlayerId, DisconnectReason),
    /// Sessions that began after this time stay.
    PlayerKicked(PlayerId, Timestamp, AdminReason),
    /// The player has news that should not wait for their next visit.
    NewsAdded(PlayerId),
    CredentialUnlinked(PlayerId, Credential),
    RaceChanged(Box<Race>),
    /// An entrant's board is blocked.
    RunFinished(RaceId, PlayerId),
    /// An entrant has said "good game".
    GoodGame(RaceId, PlayerId),
    /// It replaces any earlier offer of the same player's. Offers are stored only as events.
    OfferMade(Offer),
    OfferClosed(PlayerId),
    Banned(BanTarget, Ban),
    Unbanned(BanTarget),
    MembershipChanged(Credential, Option<Membership>),
    /// Every server reads the [`SiteState`](crate::model::site::SiteState) again.
    Site(SiteChange),
    Announced(Announcement),
    Pinned(PinnedLine),
}

impl Event {
    pub(super) fn changes_site(&self) -> bool {
        matches!(self, Event::Site(_))
    }

    /// Whether the other servers should read it at once, and not within a second.
    pub(super) fn is_urgent(&self) -> bool {
        !matches!(self, Event::SettingsSaved(..) | Event::ScoreSettled(_))
    }
}

/// The part of the site's state that has changed. This release treats them all alike.
#[derive(Clone, Debug)]
pub(crate) enum SiteChange {
    Access { is_members_only: bool },
    RoomHidden(Room),
    RoomUnhidden(Room),
}

/// Why memory is filled from the database.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ReloadCause {
    Start,
    MissedEvents,
    /// The database has lost transactions that this server committed, as after a failover.
    RolledBack,
}

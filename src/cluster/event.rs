//! What a committed transaction tells the memory of every server, its own included.
//!
//! Events are stored with the change that they describe, so none is lost.

use crate::model::announcement::Announcement;
use crate::model::ban::{BanExpiry, BanTarget};
use crate::model::credential::Credential;
use crate::model::disconnect::DisconnectReason;
use crate::model::id::{GameId, PlayerId, RaceId};
use crate::model::leaderboard::RankedScore;
use crate::model::offer::Offer;
use crate::model::player::{PlayerSettings, Profile};
use crate::model::race::Race;
use crate::model::record::Epoch;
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
    /// A game was ended in the database, and any copy in memory is out of date.
    GameSuperseded(GameId),
    /// A game was taken from a server that had not let go of it, and now has this epoch.
    GameTaken(GameId, Epoch),
    PlayerDeleted(PlayerId, DisconnectReason),
    /// Sessions that began after this time stay.
    PlayerKicked(PlayerId, Timestamp),
    CredentialUnlinked(PlayerId, Credential),
    RaceChanged(Box<Race>),
    /// An entrant's board is blocked.
    RunFinished(RaceId, PlayerId),
    /// An entrant has said "good game".
    GoodGame(RaceId, PlayerId),
    /// It replaces any earlier offer of the same player's. Offers are stored only as events.
    OfferMade(Offer),
    OfferClosed(PlayerId),
    Banned(BanTarget, BanExpiry),
    Unbanned(BanTarget),
    Announced(Announcement),
}

impl Event {
    /// Whether the other servers should read it at once, and not within a second.
    pub(super) fn is_urgent(&self) -> bool {
        !matches!(self, Event::SettingsSaved(..) | Event::ScoreSettled(_))
    }
}

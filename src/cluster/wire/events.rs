//! Events, as the `events` table holds them.

use serde::{Deserialize, Serialize};

use super::races::{WireOffer, WireRace};
use super::values::{WireAnnouncement, WirePinnedLine, WireScore};
use crate::cluster::event::{Event, SiteChange};
use crate::model::admin_reason::AdminReason;
use crate::model::ban::{Ban, BanExpiry};
use crate::model::credential::Credential;
use crate::model::disconnect::DisconnectReason;
use crate::model::id::{GameId, PlayerId, RaceId};
use crate::model::membership::Membership;
use crate::model::name::Name;
use crate::model::player::{PlayerSettings, Profile};
use crate::model::preferences::Preferences;
use crate::model::record::{Epoch, RankStatus};
use crate::model::time::Timestamp;

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum WireEvent {
    Profile {
        player: i64,
        name: String,
        private: bool,
    },
    Settings {
        player: i64,
        preferences: String,
        last_game: Option<i64>,
    },
    Score(WireScore),
    Reranked {
        player: i64,
        scores: Vec<WireScore>,
    },
    Unranked {
        game: i64,
    },
    Restored {
        game: i64,
        standing: i64,
    },
    Superseded {
        game: i64,
    },
    Taken {
        game: i64,
        epoch: i64,
    },
    Deleted {
        player: i64,
        was_linked: bool,
    },
    Kicked {
        player: i64,
        at: i64,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
    News {
        player: i64,
    },
    Unlinked {
        player: i64,
        credential: String,
    },
    Race(Box<WireRace>),
    RunFinished {
        race: i64,
        player: i64,
    },
    GoodGame {
        race: i64,
        player: i64,
    },
    /// Release 0.2.0 has other rules for a race, and ignores this kind, so the two are never paired.
    #[serde(rename = "race_offer")]
    Offer(WireOffer),
    OfferClosed {
        player: i64,
    },
    Banned {
        target: String,
        until: Option<i64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
    Unbanned {
        target: String,
    },
    Admitted {
        credential: String,
    },
    Revoked {
        credential: String,
        reason: Option<String>,
    },
    MemberErased {
        credential: String,
    },
    AccessChanged {
        members_only: bool,
    },
    RoomHidden {
        room: String,
    },
    RoomUnhidden {
        room: String,
    },
    Announced(WireAnnouncement),
    Pinned(WirePinnedLine),
    #[serde(other)]
    Unknown,
}

fn write_reason(reason: &AdminReason) -> Option<String> {
    reason.text().map(str::to_owned)
}

fn read_reason(text: Option<String>) -> AdminReason {
    AdminReason::stored(&text.unwrap_or_default())
}

impl From<&Event> for WireEvent {
    fn from(event: &Event) -> WireEvent {
        match event {
            Event::ProfileChanged(player, profile) => WireEvent::Profile {
                player: player.0,
                name: profile.name.to_string(),
                private: profile.private,
            },
            Event::SettingsSaved(player, settings) => WireEvent::Settings {
                player: player.0,
                preferences: settings.preferences.to_json(),
                last_game: settings.last_game.map(|game| game.0),
            },
            Event::ScoreSettled(score) => WireEvent::Score(score.into()),
            Event::Reranked(player, scores) => WireEvent::Reranked {
                player: player.0,
                scores: scores.iter().map(WireScore::from).collect(),
            },
            Event::GameUnranked(game) => WireEvent::Unranked { game: game.0 },
            Event::GameRestored(game, status) => WireEvent::Restored {
                game: game.0,
                standing: *status as i64,
            },
            Event::GameSuperseded(game) => WireEvent::Superseded { game: game.0 },
            Event::GameTaken(game, epoch) => WireEvent::Taken {
                game: game.0,
                epoch: epoch.0,
            },
            Event::PlayerDeleted(player, reason) => WireEvent::Deleted {
                player: player.0,
                was_linked: *reason == DisconnectReason::Linked,
            },
            Event::PlayerKicked(player, at, reason) => WireEvent::Kicked {
                player: player.0,
                at: at.0,
                reason: write_reason(reason),
            },
            Event::NewsAdded(player) => WireEvent::News { player: player.0 },
            Event::CredentialUnlinked(player, credential) => WireEvent::Unlinked {
                player: player.0,
                credential: credential.0.to_string(),
            },
            Event::RaceChanged(race) => WireEvent::Race(Box::new(race.as_ref().into())),
            Event::RunFinished(race, player) => WireEvent::RunFinished {
                race: race.0,
                player: player.0,
            },
            Event::GoodGame(race, player) => WireEvent::GoodGame {
                race: race.0,
                player: player.0,
            },
            Event::OfferMade(offer) => WireEvent::Offer(offer.into()),
            Event::OfferClosed(player) => WireEvent::OfferClosed { player: player.0 },
            Event::Banned(target, ban) => WireEvent::Banned {
                target: target.to_string(),
                until: ban.expiry.0.map(|until| until.0),
                reason: write_reason(&ban.reason),
            },
            Event::Unbanned(target) => WireEvent::Unbanned {
                target: target.to_string(),
            },
            Event::MembershipChanged(credential, membership) => {
                let credential = credential.0.to_string();
                match membership {
                    Some(Membership::Admitted) => WireEvent::Admitted { credential },
                    Some(Membership::Revoked(reason)) => WireEvent::Revoked {
                        credential,
                        reason: write_reason(reason),
                    },
                    None => WireEvent::MemberErased { credential },
                }
            }
            Event::Site(SiteChange::Access { is_members_only }) => WireEvent::AccessChanged {
                members_only: *is_members_only,
            },
            Event::Site(SiteChange::RoomHidden(room)) => WireEvent::RoomHidden {
                room: room.to_string(),
            },
            Event::Site(SiteChange::RoomUnhidden(room)) => WireEvent::RoomUnhidden {
                room: room.to_string(),
            },
            Event::Announced(announcement) => WireEvent::Announced(announcement.into()),
            Event::Pinned(line) => WireEvent::Pinned(line.into()),
        }
    }
}

impl WireEvent {
    pub fn read(self) -> Option<Event> {
        Some(match self {
            WireEvent::Profile {
                player,
                name,
                private,
            } => {
                let name = Name::stored(&name);
                Event::ProfileChanged(PlayerId(player), Profile { name, private })
            }
            WireEvent::Settings {
                player,
                preferences,
                last_game,
            } => {
                let settings = PlayerSettings {
                    preferences: Preferences::from_json(&preferences),
                    last_game: last_game.map(GameId),
                };
                Event::SettingsSaved(PlayerId(player), settings)
            }
            WireEvent::Score(score) => Event::ScoreSettled(score.read()?),
            WireEvent::Reranked { player, scores } => {
                let scores = scores.into_iter().filter_map(WireScore::read);
                Event::Reranked(PlayerId(player), scores.collect())
            }
            WireEvent::Unranked { game } => Event::GameUnranked(GameId(game)),
            WireEvent::Restored { game, standing } => {
                Event::GameRestored(GameId(game), RankStatus::from_number(standing)?)
            }
            WireEvent::Superseded { game } => Event::GameSuperseded(GameId(game)),
            WireEvent::Taken { game, epoch } => Event::GameTaken(GameId(game), Epoch(epoch)),
            WireEvent::Deleted { player, was_linked } => {
                let reason = if was_linked {
                    DisconnectReason::Linked
                } else {
                    DisconnectReason::Forgotten
                };
                Event::PlayerDeleted(PlayerId(player), reason)
            }
            WireEvent::Kicked { player, at, reason } => {
                Event::PlayerKicked(PlayerId(player), Timestamp(at), read_reason(reason))
            }
            WireEvent::News { player } => Event::NewsAdded(PlayerId(player)),
            WireEvent::Unlinked { player, credential } => {
                Event::CredentialUnlinked(PlayerId(player), Credential(credential.into()))
            }
            WireEvent::Race(race) => Event::RaceChanged(Box::new(race.read()?)),
            WireEvent::RunFinished { race, player } => {
                Event::RunFinished(RaceId(race), PlayerId(player))
            }
            WireEvent::GoodGame { race, player } => Event::GoodGame(RaceId(race), PlayerId(player)),
            WireEvent::Offer(offer) => Event::OfferMade(offer.read()),
            WireEvent::OfferClosed { player } => Event::OfferClosed(PlayerId(player)),
            WireEvent::Banned {
                target,
                until,
                reason,
            } => {
                let expiry = BanExpiry(until.map(Timestamp));
                let reason = read_reason(reason);
                Event::Banned(target.parse().ok()?, Ban { expiry, reason })
            }
            WireEvent::Unbanned { target } => Event::Unbanned(target.parse().ok()?),
            WireEvent::Admitted { credential } => {
                Event::MembershipChanged(Credential(credential.into()), Some(Membership::Admitted))
            }
            WireEvent::Revoked { credential, reason } => {
                let revoked = Membership::Revoked(read_reason(reason));
                Event::MembershipChanged(Credential(credential.into()), Some(revoked))
            }
            WireEvent::MemberErased { credential } => {
                Event::MembershipChanged(Credential(credential.into()), None)
            }
            WireEvent::AccessChanged { members_only } => Event::Site(SiteChange::Access {
                is_members_only: members_only,
            }),
            WireEvent::RoomHidden { room } => {
                Event::Site(SiteChange::RoomHidden(room.parse().ok()?))
            }
            WireEvent::RoomUnhidden { room } => {
                Event::Site(SiteChange::RoomUnhidden(room.parse().ok()?))
            }
            WireEvent::Announced(announcement) => Event::Announced(announcement.read()),
            WireEvent::Pinned(line) => Event::Pinned(line.read()),
            WireEvent::Unknown => return None,
        })
    }
}

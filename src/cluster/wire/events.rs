//! Events, as the `events` table holds them.

use serde::{Deserialize, Serialize};

use super::races::{WireOffer, WireRace};
use super::values::WireScore;
use crate::cluster::event::Event;
use crate::model::announcement::Announcement;
use crate::model::ban::BanExpiry;
use crate::model::credential::Credential;
use crate::model::disconnect::DisconnectReason;
use crate::model::id::{GameId, PlayerId, RaceId};
use crate::model::name::Name;
use crate::model::player::{PlayerSettings, Profile};
use crate::model::preferences::Preferences;
use crate::model::record::Epoch;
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
    Offer(WireOffer),
    OfferClosed {
        player: i64,
    },
    Banned {
        target: String,
        until: Option<i64>,
    },
    Unbanned {
        target: String,
    },
    Announced {
        text: String,
        until: i64,
    },
    #[serde(other)]
    Unknown,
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
            Event::GameSuperseded(game) => WireEvent::Superseded { game: game.0 },
            Event::GameTaken(game, epoch) => WireEvent::Taken {
                game: game.0,
                epoch: epoch.0,
            },
            Event::PlayerDeleted(player, reason) => WireEvent::Deleted {
                player: player.0,
                was_linked: *reason == DisconnectReason::Linked,
            },
            Event::PlayerKicked(player, at) => WireEvent::Kicked {
                player: player.0,
                at: at.0,
            },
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
            Event::Banned(target, BanExpiry(until)) => WireEvent::Banned {
                target: target.to_string(),
                until: until.map(|until| until.0),
            },
            Event::Unbanned(target) => WireEvent::Unbanned {
                target: target.to_string(),
            },
            Event::Announced(Announcement { text, until }) => WireEvent::Announced {
                text: text.to_string(),
                until: until.0,
            },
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
            WireEvent::Kicked { player, at } => {
                Event::PlayerKicked(PlayerId(player), Timestamp(at))
            }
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
            WireEvent::Banned { target, until } => {
                Event::Banned(target.parse().ok()?, BanExpiry(until.map(Timestamp)))
            }
            WireEvent::Unbanned { target } => Event::Unbanned(target.parse().ok()?),
            WireEvent::Announced { text, until } => Event::Announced(Announcement {
                text: text.into(),
                until: Timestamp(until),
            }),
            WireEvent::Unknown => return None,
        })
    }
}

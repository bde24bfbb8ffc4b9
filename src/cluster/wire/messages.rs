//! Messages, as the bus carries them.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::values::{WireAnnouncement, WireGame, WirePinnedLine, WireScore, WireSlot};
use crate::cluster::message::{BusMessage, PeerReply, PeerRequest, RequestId};
use crate::model::credential::Credential;
use crate::model::id::{GameId, PlayerId, RaceId, ServerId};
use crate::model::listing::LiveGame;
use crate::model::name::Name;
use crate::model::player::WatchTarget;
use crate::model::presence::{Presence, RosterEntry};
use crate::model::record::GameKind;
use crate::model::time::Timestamp;
use crate::model::topic::Topic;

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum WireMessage {
    EventsWritten,
    Presence {
        host_key: String,
        players: usize,
        live_games: usize,
        following: Vec<(WireTopic, usize)>,
        scores: Vec<WireScore>,
    },
    Follow {
        topic: WireTopic,
    },
    Game {
        game: WireGame,
        is_open: bool,
    },
    GameGone {
        game: i64,
    },
    Announced(WireAnnouncement),
    Pinned(WirePinnedLine),
    Request {
        id: u64,
        request: WireRequest,
    },
    Reply {
        id: u64,
        roster: Vec<WireRosterEntry>,
        live_games: Vec<WireLiveGame>,
    },
    #[serde(other)]
    Unknown,
}

impl From<&BusMessage> for WireMessage {
    fn from(message: &BusMessage) -> WireMessage {
        let followed = |&(topic, people): &(Topic, usize)| (topic.into(), people);
        match message {
            BusMessage::EventsWritten => WireMessage::EventsWritten,
            BusMessage::Presence(presence) => WireMessage::Presence {
                host_key: presence.host_key.clone(),
                players: presence.players,
                live_games: presence.live_games,
                following: presence.following.iter().map(followed).collect(),
                scores: presence.scores.iter().map(Into::into).collect(),
            },
            &BusMessage::Follow(topic) => WireMessage::Follow {
                topic: topic.into(),
            },
            BusMessage::Game { record, is_open } => WireMessage::Game {
                game: record.into(),
                is_open: *is_open,
            },
            BusMessage::GameGone(game) => WireMessage::GameGone { game: game.0 },
            BusMessage::Announced(announcement) => WireMessage::Announced(announcement.into()),
            BusMessage::Pinned(line) => WireMessage::Pinned(line.into()),
            BusMessage::Request(id, request) => WireMessage::Request {
                id: id.0,
                request: request.into(),
            },
            BusMessage::Reply(id, reply) => WireMessage::Reply {
                id: id.0,
                roster: reply.roster.iter().map(Into::into).collect(),
                live_games: reply.live_games.iter().map(Into::into).collect(),
            },
        }
    }
}

impl WireMessage {
    pub fn read(self) -> Option<BusMessage> {
        let followed = |(topic, people): (WireTopic, usize)| Some((topic.read()?, people));
        Some(match self {
            WireMessage::EventsWritten => BusMessage::EventsWritten,
            WireMessage::Presence {
                host_key,
                players,
                live_games,
                following,
                scores,
            } => BusMessage::Presence(Presence {
                host_key,
                players,
                live_games,
                following: following.into_iter().filter_map(followed).collect(),
                scores: scores.into_iter().filter_map(WireScore::read).collect(),
            }),
            WireMessage::Follow { topic } => BusMessage::Follow(topic.read()?),
            WireMessage::Game { game, is_open } => BusMessage::Game {
                record: game.read()?,
                is_open,
            },
            WireMessage::GameGone { game } => BusMessage::GameGone(GameId(game)),
            WireMessage::Announced(announcement) => BusMessage::Announced(announcement.read()),
            WireMessage::Pinned(line) => BusMessage::Pinned(line.read()),
            WireMessage::Request { id, request } => {
                let request = request.read().unwrap_or(PeerRequest::Unknown);
                BusMessage::Request(RequestId(id), request)
            }
            WireMessage::Reply {
                id,
                roster,
                live_games,
            } => {
                let live_games = live_games.into_iter().filter_map(WireLiveGame::read);
                let reply = PeerReply {
                    roster: roster.into_iter().map(WireRosterEntry::read).collect(),
                    live_games: live_games.collect(),
                };
                BusMessage::Reply(RequestId(id), reply)
            }
            WireMessage::Unknown => return None,
        })
    }
}

/// `player`, `bot` or `race`, and an id.
#[derive(Serialize, Deserialize)]
pub(super) struct WireTopic(String, i64);

impl From<Topic> for WireTopic {
    fn from(topic: Topic) -> WireTopic {
        let (kind, id) = topic.parts();
        WireTopic(kind.into(), id)
    }
}

impl WireTopic {
    fn read(self) -> Option<Topic> {
        let player = PlayerId(self.1);
        match self.0.as_str() {
            "player" => Some(Topic::Games(WatchTarget { player, bot: false })),
            "bot" => Some(Topic::Games(WatchTarget { player, bot: true })),
            "race" => Some(Topic::Race(RaceId(self.1))),
            _ => None,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum WireRequest {
    Release {
        player: i64,
        slot: WireSlot,
    },
    StorePlayer {
        credential: String,
    },
    Roster,
    LiveGames {
        limit: usize,
    },
    #[serde(other)]
    Unknown,
}

impl From<&PeerRequest> for WireRequest {
    fn from(request: &PeerRequest) -> WireRequest {
        match request {
            &PeerRequest::Release(player, slot) => WireRequest::Release {
                player: player.0,
                slot: slot.into(),
            },
            PeerRequest::StorePlayer(credential) => WireRequest::StorePlayer {
                credential: credential.0.to_string(),
            },
            PeerRequest::Roster => WireRequest::Roster,
            &PeerRequest::LiveGames(limit) => WireRequest::LiveGames { limit },
            PeerRequest::Unknown => WireRequest::Unknown,
        }
    }
}

impl WireRequest {
    fn read(self) -> Option<PeerRequest> {
        Some(match self {
            WireRequest::Release { player, slot } => {
                PeerRequest::Release(PlayerId(player), slot.read()?)
            }
            WireRequest::StorePlayer { credential } => {
                PeerRequest::StorePlayer(Credential(credential.into()))
            }
            WireRequest::Roster => PeerRequest::Roster,
            WireRequest::LiveGames { limit } => PeerRequest::LiveGames(limit),
            WireRequest::Unknown => return None,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct WireRosterEntry {
    player: i64,
    name: String,
    address: IpAddr,
    since: i64,
    server: i64,
}

impl From<&RosterEntry> for WireRosterEntry {
    fn from(entry: &RosterEntry) -> WireRosterEntry {
        WireRosterEntry {
            player: entry.player.0,
            name: entry.name.to_string(),
            address: entry.address,
            since: entry.since.0,
            server: entry.server.0,
        }
    }
}

impl WireRosterEntry {
    fn read(self) -> RosterEntry {
        RosterEntry {
            player: PlayerId(self.player),
            name: Name::stored(&self.name),
            address: self.address,
            since: Timestamp(self.since),
            server: ServerId(self.server),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct WireLiveGame {
    player: i64,
    name: String,
    slot: WireSlot,
    score: u64,
}

impl From<&LiveGame> for WireLiveGame {
    fn from(game: &LiveGame) -> WireLiveGame {
        WireLiveGame {
            player: game.target.player.0,
            name: game.name.to_string(),
            slot: game.slot.into(),
            score: game.score,
        }
    }
}

impl WireLiveGame {
    fn read(self) -> Option<LiveGame> {
        let slot = self.slot.read()?;
        let target = WatchTarget {
            player: PlayerId(self.player),
            bot: slot.kind == GameKind::Bot,
        };
        Some(LiveGame {
            target,
            name: Name::stored(&self.name),
            slot,
            score: self.score,
        })
    }
}

//! What servers say to each other over the bus.
//!
//! Any message may be lost. Each is therefore a hint, or is sent again, or has a timeout.

use serde::{Deserialize, Serialize};

use super::wire::{known_items, or_default};
use crate::model::accounts::Credential;
use crate::model::id::{GameId, PlayerId, ServerId};
use crate::model::listing::LiveGame;
use crate::model::play::{GameRecord, GameSlot, Topic};
use crate::model::rankings::RankedScore;
use crate::model::site::{Announcement, PinnedLine, RosterEntry};

/// Who a message is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Everyone,
    Server(ServerId),
    /// The servers on which a session subscribes to this topic.
    Topic(Topic),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum BusMessage {
    /// The sender has committed events.
    EventsWritten,
    Presence(Presence),
    /// A session of the sender's has subscribed to this topic.
    #[serde(rename = "follow")]
    Subscribe {
        topic: Topic,
    },
    /// Where one of the sender's games stands.
    Game {
        #[serde(rename = "game")]
        record: GameRecord,
        is_open: bool,
    },
    /// The sender no longer has this game.
    GameGone {
        game: GameId,
    },
    /// An announcement and a pinned line are sent again as events, once the database has them.
    Announced(Announcement),
    Pinned(PinnedLine),
    Request {
        id: RequestId,
        #[serde(deserialize_with = "or_default")]
        request: PeerRequest,
    },
    Reply {
        id: RequestId,
        #[serde(flatten)]
        reply: PeerReply,
    },
    /// Only a newer release knows this kind.
    #[serde(other)]
    Unknown,
}

/// The number of one of a server's requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct RequestId(pub(super) u64);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum PeerRequest {
    /// A request to close this player's game in this slot, and save it.
    Release {
        player: PlayerId,
        slot: GameSlot,
    },
    /// A request to store the new player who is playing there with this credential, if there is
    /// one.
    StorePlayer {
        credential: Credential,
    },
    Roster,
    /// A request for this many of the best games that anyone may watch there.
    LiveGames {
        limit: usize,
    },
    /// A request that only a newer release knows. It gets an empty reply.
    #[default]
    Unknown,
}

/// A reply, in which each request fills the field that it asks for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PeerReply {
    pub roster: Vec<RosterEntry>,
    #[serde(deserialize_with = "known_items")]
    pub live_games: Vec<LiveGame>,
}

/// What a server tells the others each second. Each presence makes up for any that were lost.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Presence {
    /// The fingerprint of the server's host key. Players' clients refuse a server whose key
    /// differs.
    pub host_key: String,
    pub players: usize,
    /// How many games anyone could watch there, up to what a screen lists.
    pub live_games: usize,
    /// The topics that the server's sessions subscribe to, each with its number of people.
    #[serde(deserialize_with = "known_items")]
    #[serde(rename = "following")]
    pub subscriptions: Vec<(Topic, usize)>,
    /// Some of the games in play there that stand on a leaderboard.
    #[serde(deserialize_with = "known_items")]
    pub scores: Vec<RankedScore>,
}

//! What servers say to each other over the bus.
//!
//! Any message may be lost. Each is therefore a hint, or is sent again, or has a timeout.

use crate::model::announcement::{Announcement, PinnedLine};
use crate::model::credential::Credential;
use crate::model::id::{GameId, PlayerId, ServerId};
use crate::model::listing::LiveGame;
use crate::model::presence::{Presence, RosterEntry};
use crate::model::record::{GameRecord, GameSlot};
use crate::model::topic::Topic;

/// Who a message is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Everyone,
    Server(ServerId),
    /// The servers on which a session follows this.
    Topic(Topic),
}

#[derive(Clone, Debug)]
pub(crate) enum BusMessage {
    /// The sender has committed events.
    EventsWritten,
    Presence(Presence),
    /// A session of the sender's has started to follow this.
    Follow(Topic),
    /// Where one of the sender's games stands.
    Game {
        record: GameRecord,
        is_open: bool,
    },
    /// The sender no longer has this game.
    GameGone(GameId),
    /// These two follow as events, once the database has them.
    Announced(Announcement),
    Pinned(PinnedLine),
    Request(RequestId, PeerRequest),
    Reply(RequestId, PeerReply),
}

/// Numbers one server's requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RequestId(pub(super) u64);

#[derive(Clone, Debug)]
pub(crate) enum PeerRequest {
    /// Close this player's game in this slot, and save it.
    Release(PlayerId, GameSlot),
    /// Store the new player who is playing there with this credential, if there is one.
    StorePlayer(Credential),
    Roster,
    /// List this many of the best games that anyone may watch there.
    LiveGames(usize),
    /// One that only a newer release knows. It gets an empty reply.
    Unknown,
}

/// Each request fills the field that it asks for.
#[derive(Clone, Debug, Default)]
pub(crate) struct PeerReply {
    pub roster: Vec<RosterEntry>,
    pub live_games: Vec<LiveGame>,
}

//! The values that events and messages hold. Ids and times are numbers, and bytes are Base64.
//!
//! Each `read` gives `None` for a value that this release cannot use.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use crate::game::moves::Moves;
use crate::game::{Game, RULES_VERSION, Seed};
use crate::model::announcement::{Announcement, PinnedLine};
use crate::model::id::{GameId, PlayerId};
use crate::model::leaderboard::{LeaderboardEntry, RankedScore};
use crate::model::record::{Epoch, GameRecord, GameSlot, RankStatus};
use crate::model::time::{Day, Timestamp};

/// A game has a longer tail only while its saves fail. It is then sent without its moves.
const MAX_TAIL_BYTES: usize = 4096;

pub(super) fn read_bytes(text: &str) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(text).ok()
}

pub(super) fn read_seed(text: &str) -> Option<Seed> {
    let bytes: [u8; 32] = read_bytes(text)?.try_into().ok()?;
    Some(bytes.into())
}

/// A kind, the day or race that it belongs to, and a mode.
#[derive(Serialize, Deserialize)]
pub(super) struct WireSlot(String, i64, String);

impl From<GameSlot> for WireSlot {
    fn from(GameSlot { kind, mode }: GameSlot) -> WireSlot {
        WireSlot(kind.name().into(), kind.event(), mode.name().into())
    }
}

impl WireSlot {
    pub fn read(self) -> Option<GameSlot> {
        GameSlot::parse(&self.0, self.1, &self.2)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct WireScore {
    slot: WireSlot,
    day: i64,
    player: i64,
    game: i64,
    score: u64,
    scored_at: i64,
    moves: u32,
    max_exponent: u8,
}

impl From<&RankedScore> for WireScore {
    fn from(RankedScore { slot, day, entry }: &RankedScore) -> WireScore {
        WireScore {
            slot: (*slot).into(),
            day: day.0,
            player: entry.player.0,
            game: entry.game.0,
            score: entry.score,
            scored_at: entry.scored_at.0,
            moves: entry.moves,
            max_exponent: entry.max_exponent,
        }
    }
}

impl WireScore {
    pub fn read(self) -> Option<RankedScore> {
        let entry = LeaderboardEntry {
            player: PlayerId(self.player),
            game: GameId(self.game),
            score: self.score,
            scored_at: Timestamp(self.scored_at),
            moves: self.moves,
            max_exponent: self.max_exponent,
        };
        Some(RankedScore {
            slot: self.slot.read()?,
            day: Day(self.day),
            entry,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct WireGame {
    id: i64,
    player: i64,
    slot: WireSlot,
    rules: u32,
    seed: String,
    standing: i64,
    started_at: i64,
    epoch: i64,
    ended: bool,
    score: u64,
    moves: u32,
    board: String,
    scored_at: i64,
    played_ms: u64,
    won_ms: Option<u64>,
    tail_at: u64,
    tail: String,
}

impl From<&GameRecord> for WireGame {
    fn from(record: &GameRecord) -> WireGame {
        let (left_out, tail) = match record.tail.0.len() {
            0..=MAX_TAIL_BYTES => (0, &record.tail.0[..]),
            length => (length as u64, &[][..]),
        };
        WireGame {
            id: record.id.0,
            player: record.player.0,
            slot: record.slot().into(),
            rules: RULES_VERSION,
            seed: BASE64_STANDARD.encode(record.game.seed().bytes()),
            standing: record.rank_status as i64,
            started_at: record.started_at.0,
            epoch: record.epoch.0,
            ended: record.ended,
            score: record.game.score(),
            moves: record.game.moves(),
            board: BASE64_STANDARD.encode(Vec::from(*record.game.board())),
            scored_at: record.scored_at.0,
            played_ms: record.played_ms,
            won_ms: record.won_ms,
            tail_at: record.tail_at + left_out,
            tail: BASE64_STANDARD.encode(tail),
        }
    }
}

impl WireGame {
    pub fn read(self) -> Option<GameRecord> {
        if self.rules != RULES_VERSION {
            return None;
        }
        let GameSlot { kind, mode } = self.slot.read()?;
        let seed = read_seed(&self.seed)?;
        let board = read_bytes(&self.board)?.try_into().ok()?;
        Some(GameRecord {
            id: GameId(self.id),
            player: PlayerId(self.player),
            kind,
            rank_status: RankStatus::from_number(self.standing)?,
            game: Game::resume(mode, seed, board, self.score, self.moves).ok()?,
            started_at: Timestamp(self.started_at),
            scored_at: Timestamp(self.scored_at),
            played_ms: self.played_ms,
            won_ms: self.won_ms,
            ended: self.ended,
            epoch: Epoch(self.epoch),
            tail: Moves(read_bytes(&self.tail)?),
            tail_at: self.tail_at,
            new_tiles: Vec::new(),
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct WireAnnouncement {
    text: String,
    until: i64,
}

impl From<&Announcement> for WireAnnouncement {
    fn from(announcement: &Announcement) -> WireAnnouncement {
        WireAnnouncement {
            text: announcement.text.to_string(),
            until: announcement.until.0,
        }
    }
}

impl WireAnnouncement {
    pub fn read(self) -> Announcement {
        Announcement {
            text: self.text.into(),
            until: Timestamp(self.until),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct WirePinnedLine {
    text: String,
    made_at: i64,
    until: Option<i64>,
}

impl From<&PinnedLine> for WirePinnedLine {
    fn from(line: &PinnedLine) -> WirePinnedLine {
        WirePinnedLine {
            text: line.text.to_string(),
            made_at: line.made_at.0,
            until: line.until.map(|until| until.0),
        }
    }
}

impl WirePinnedLine {
    pub fn read(self) -> PinnedLine {
        PinnedLine {
            text: self.text.into(),
            made_at: Timestamp(self.made_at),
            until: self.until.map(Timestamp),
        }
    }
}

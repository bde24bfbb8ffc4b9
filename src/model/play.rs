//! The record of one player's game, which is what is ranked, saved, watched and replayed.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use strum::FromRepr;

use super::accounts::{Credential, PlayerSettings, Profile, WatchTarget};
use super::id::{GameId, PlayerId, RaceId, ServerId};
use super::race_format::RaceFormat;
use super::rankings::{TileTime, speed};
use super::time::{Day, Millis, SECOND, Timestamp};
use crate::game::play::{Move, Moves};
use crate::game::{Direction, Game, Mode, Turn};

/// Outside a race, the clock starts at the first move, and a longer pause is recorded as this long.
pub(crate) const MAX_PAUSE: Millis = 10 * SECOND;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum GameKind {
    Solo,
    Daily(Day),
    Race(RaceId, RaceFormat),
    Bot,
}

impl GameKind {
    /// Whether this is a daily that others are still playing.
    pub fn is_todays_daily(self, now: Timestamp) -> bool {
        self.day().is_some_and(|day| now < day.end())
    }

    pub fn name(self) -> &'static str {
        match self {
            GameKind::Solo => "solo",
            GameKind::Daily(_) => "daily",
            GameKind::Race(..) => "race",
            GameKind::Bot => "bot",
        }
    }

    /// Returns the day of a daily, the id of a race, or else 0.
    pub fn event(self) -> i64 {
        match self {
            GameKind::Daily(day) => day.0,
            GameKind::Race(race, _) => race.0,
            GameKind::Solo | GameKind::Bot => 0,
        }
    }

    pub fn race(self) -> Option<RaceId> {
        match self {
            GameKind::Race(race, _) => Some(race),
            _ => None,
        }
    }

    pub fn race_format(self) -> Option<RaceFormat> {
        match self {
            GameKind::Race(_, format) => Some(format),
            _ => None,
        }
    }

    /// Whether a game of this kind is a race's, and has made that race's goal tile.
    pub fn is_goal_reached(self, game: &Game) -> bool {
        self.race_format()
            .is_some_and(|it| it.is_goal_reached(game))
    }

    /// Whether scores of this kind are on a leaderboard. Those of other formats do not compare.
    pub fn has_leaderboard(self) -> bool {
        self.race_format()
            .is_none_or(|it| it == RaceFormat::STANDARD)
    }

    pub fn day(self) -> Option<Day> {
        match self {
            GameKind::Daily(day) => Some(day),
            _ => None,
        }
    }

    pub fn has_one_attempt(self) -> bool {
        matches!(self, GameKind::Daily(_) | GameKind::Race(..))
    }
}

/// A kind of game in one mode. A player has at most one game in progress in each slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GameSlot {
    pub kind: GameKind,
    pub mode: Mode,
}

impl GameSlot {
    /// Reads a slot from the name of its kind, [`GameKind::event`] and [`GameSlot::rules`]. Returns
    /// `None` if the kind or the rules are unknown.
    pub fn parse(kind: &str, event: i64, rules: &str) -> Option<GameSlot> {
        let kind = match kind {
            "solo" => GameKind::Solo,
            "bot" => GameKind::Bot,
            "daily" => GameKind::Daily(Day(event)),
            "race" => return Some(GameSlot::race(RaceId(event), RaceFormat::from_code(rules)?)),
            _ => return None,
        };
        let mode = rules.parse().ok()?;
        Some(GameSlot { kind, mode })
    }

    /// Returns the name of the mode, or for a race the code of its format. A release that does not
    /// know the format thus does not know the game, and leaves it alone.
    pub fn rules(self) -> String {
        let format = self.kind.race_format();
        format.map_or_else(|| self.mode.to_string(), RaceFormat::code)
    }

    pub fn race(race: RaceId, format: RaceFormat) -> GameSlot {
        GameSlot {
            kind: GameKind::Race(race, format),
            mode: format.mode(),
        }
    }

    pub fn solo(mode: Mode) -> GameSlot {
        GameSlot {
            kind: GameKind::Solo,
            mode,
        }
    }

    pub fn classic(kind: GameKind) -> GameSlot {
        GameSlot {
            kind,
            mode: Mode::Classic,
        }
    }

    /// Returns the one word that says what is being played.
    pub fn title(self) -> &'static str {
        if self.kind.has_one_attempt() {
            self.kind.name()
        } else {
            self.mode.name()
        }
    }
}

/// What stays of an erased player's game in a past daily or race.
#[derive(Clone, Copy)]
pub(crate) struct ErasedPlace {
    pub game: GameId,
    pub slot: GameSlot,
    pub started_at: Timestamp,
    pub score: u64,
    /// Whether an admin has taken it away.
    pub is_removed: bool,
}

/// Where a game that is being opened has come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GameOrigin {
    New,
    Stored,
    /// The game is stored, and the database has it as open on this server.
    Claimed,
}

/// Where a game counts. The numbers are stored, in the column `standing`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(i64)]
pub(crate) enum RankStatus {
    Ranked = 0,
    /// A late run of a race's seed, which shows in that race's standings and nowhere else.
    Challenge = 1,
    /// The later of two attempts at one daily or race, by players who have since been linked.
    Repeat = 2,
    /// An admin has taken the game off the leaderboards.
    Removed = 3,
}

/// A number that says who may save a game. It rises when a server takes the game, and a save must
/// match it.
///
/// It holds a count and the server. Two servers thus never get the same epoch, even from a database
/// that has lost the first one's claim.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Epoch(pub i64);

impl Epoch {
    /// The count is in multiples of this, which is above every [`ServerId`].
    pub const STEP: i64 = 1 << 24;

    pub fn taken_by(self, server: ServerId) -> Epoch {
        let count = self.0 / Epoch::STEP + 1;
        Epoch(count.saturating_mul(Epoch::STEP).saturating_add(server.0))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct GameRecord {
    pub id: GameId,
    pub player: PlayerId,
    pub kind: GameKind,
    pub rank_status: RankStatus,
    pub game: Game,
    pub started_at: Timestamp,
    /// When the score last rose, which settles ties.
    pub scored_at: Timestamp,
    pub played_ms: u64,
    /// The play time at the first 2048.
    pub won_ms: Option<u64>,
    pub ended: bool,
    pub epoch: Epoch,
    /// The latest moves. The `tail_at` bytes before them are only in the database.
    pub tail: Moves,
    pub tail_at: u64,
    /// The times to the tiles that a solo game has reached since it was last saved.
    pub new_tiles: Vec<TileTime>,
}

impl GameRecord {
    pub fn new(
        id: GameId,
        player: PlayerId,
        kind: GameKind,
        game: Game,
        started_at: Timestamp,
    ) -> GameRecord {
        GameRecord {
            id,
            player,
            kind,
            rank_status: RankStatus::Ranked,
            game,
            started_at,
            scored_at: started_at,
            played_ms: 0,
            won_ms: None,
            ended: false,
            epoch: Epoch::default(),
            tail: Moves::default(),
            tail_at: 0,
            new_tiles: Vec::new(),
        }
    }

    pub fn slot(&self) -> GameSlot {
        GameSlot {
            kind: self.kind,
            mode: self.game.mode(),
        }
    }

    /// Whether this is today's daily of someone other than the viewer. It stays hidden until the day
    /// ends.
    pub fn is_others_daily(&self, viewer: Option<PlayerId>, now: Timestamp) -> bool {
        self.kind.is_todays_daily(now) && viewer != Some(self.player)
    }

    pub fn watch_target(&self) -> WatchTarget {
        WatchTarget {
            player: self.player,
            bot: self.kind == GameKind::Bot,
        }
    }

    pub fn summary(&self) -> GameSummary {
        let GameRecord {
            id,
            player,
            game,
            started_at,
            scored_at,
            played_ms,
            ended,
            ..
        } = *self;
        GameSummary {
            id,
            player,
            slot: self.slot(),
            rank_status: self.rank_status,
            game,
            started_at,
            scored_at,
            played_ms,
            ended,
        }
    }

    pub fn is_over(&self, now: Timestamp) -> bool {
        self.summary().is_over(now)
    }

    /// Whether the game was given up before its first move, and so is not kept.
    pub fn is_discarded(&self) -> bool {
        self.ended && self.game.moves() == 0 && !self.kind.has_one_attempt()
    }

    /// Whether opening its slot shows this game, and not a new one.
    pub fn is_resumable(&self) -> bool {
        !self.ended || self.kind.has_one_attempt()
    }

    /// Returns a version by which two copies of one game compare. The later copy has the greater.
    pub fn version(&self) -> (Epoch, u32, bool) {
        (self.epoch, self.game.moves(), self.ended)
    }

    /// Takes the first `bytes` off the tail, since the database now has them.
    pub fn take_stored_moves(&mut self, bytes: usize) -> Vec<u8> {
        let stored: Vec<u8> = self.tail.0.drain(..bytes.min(self.tail.0.len())).collect();
        self.tail_at += stored.len() as u64;
        stored
    }

    /// Makes and records a move that came `pause` after the one before. Returns `None` if it
    /// changes nothing, or comes before the start or after the end.
    pub fn play(&mut self, dir: Direction, pause: Millis, now: Timestamp) -> Option<Turn> {
        let is_early = self.kind.has_one_attempt() && now < self.started_at;
        if is_early || self.is_over(now) {
            return None;
        }
        let turn = self.game.play(dir)?;
        let after_ms = match self.kind {
            GameKind::Race(..) => (now - self.started_at)
                .saturating_sub_unsigned(self.played_ms)
                .max(0),
            _ if self.game.moves() == 1 => 0,
            _ => pause.clamp(0, MAX_PAUSE),
        };
        self.tail.push(Move {
            dir,
            after_ms: after_ms as u32,
        });
        self.played_ms += match self.kind {
            GameKind::Solo => speed::counted_ms(after_ms as u32),
            _ => after_ms as u64,
        };
        if turn.points > 0 {
            self.scored_at = now;
        }
        if self.kind == GameKind::Solo {
            let made = TileTime::made_by(&turn, &self.game, self.played_ms);
            self.new_tiles.extend(made);
        }
        if self.won_ms.is_none() && self.game.is_won() {
            self.won_ms = Some(self.played_ms.max(1));
        }
        self.ended = self.game.is_over() || self.kind.is_goal_reached(&self.game);
        Some(turn)
    }
}

/// Where a game stands, without its list of moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GameSummary {
    pub id: GameId,
    pub player: PlayerId,
    pub slot: GameSlot,
    pub rank_status: RankStatus,
    pub game: Game,
    pub started_at: Timestamp,
    pub scored_at: Timestamp,
    pub played_ms: u64,
    pub ended: bool,
}

impl GameSummary {
    /// Returns when the clock ends this game, if it does.
    pub fn deadline(&self) -> Option<Timestamp> {
        match self.slot.kind {
            GameKind::Daily(day) => Some(day.end()),
            GameKind::Race(_, format) => Some(self.started_at + format.length()),
            GameKind::Solo | GameKind::Bot => None,
        }
    }

    pub fn is_over(&self, now: Timestamp) -> bool {
        self.ended || self.deadline().is_some_and(|deadline| deadline <= now)
    }
}

/// A player who is so far only in memory.
#[derive(Clone)]
pub(crate) struct NewPlayer {
    pub id: PlayerId,
    pub profile: Profile,
    pub credential: Credential,
}

/// A player's settings, and what they were when this server last read or saved them.
#[derive(Clone, Copy)]
pub(crate) struct SettingsChange {
    pub player: PlayerId,
    pub before: PlayerSettings,
    pub after: PlayerSettings,
    /// The address that the player last logged in from.
    pub address: Option<IpAddr>,
}

#[derive(Clone, Debug)]
pub(crate) struct GameToSave {
    pub record: GameRecord,
    /// The server that has the game open, if one has.
    pub holder: Option<ServerId>,
    /// Whether the game was open on that server at its last save too.
    pub was_open: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SaveOutcome {
    /// This many bytes of the tail are now a piece, and can leave memory.
    Saved { moved: usize },
    /// The database has a newer epoch, so another server owns the game.
    Taken,
    /// The database has lost pieces of the game, and has only this many bytes of them.
    MissingMoves { stored_bytes: u64 },
    /// The database has lost this server's claim, so another may have played on from there.
    MissingClaim,
}

impl GameToSave {
    /// Whether the game has ended or been closed.
    pub fn has_stopped(&self) -> bool {
        self.record.ended || self.holder.is_none()
    }
}

#[derive(Clone)]
pub(crate) struct StoredGame {
    pub record: GameRecord,
    /// The server that had it open when it was last saved.
    pub holder: Option<ServerId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    /// Whatever game a player or their bot is playing.
    Games(WatchTarget),
    Race(RaceId),
    /// What every screen may show: names, the numbers of players and watchers, and admins' lines.
    Header,
    /// The leaderboards and the list of live games.
    Scores,
}

impl Topic {
    /// Whether this is one of the lists, which may lag behind on a busy server. The other topics
    /// are shown move by move, and other servers send their games.
    pub fn is_list(self) -> bool {
        matches!(self, Topic::Header | Topic::Scores)
    }

    /// Returns a word for the topic's kind, and the id of its player or race.
    pub fn parts(self) -> (&'static str, i64) {
        match self {
            Topic::Games(WatchTarget { player, bot: false }) => ("player", player.0),
            Topic::Games(WatchTarget { player, bot: true }) => ("bot", player.0),
            Topic::Race(race) => ("race", race.0),
            Topic::Header => ("header", 0),
            Topic::Scores => ("scores", 0),
        }
    }

    /// Reverses [`Topic::parts`] for the topics that servers tell each other of.
    pub fn from_parts(kind: &str, id: i64) -> Option<Topic> {
        match kind {
            "player" | "bot" => Some(Topic::Games(WatchTarget {
                player: PlayerId(id),
                bot: kind == "bot",
            })),
            "race" => Some(Topic::Race(RaceId(id))),
            _ => None,
        }
    }
}

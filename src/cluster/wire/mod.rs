//! Events and messages as servers exchange them: JSON lists, derived from their own types.
//!
//! Releases share a site while it is upgraded. A reader skips the fields and kinds that it does not
//! know, and the items that name a mode or rules that it does not know. So a later release may add
//! any of these, with a default for each new field, and may never rename or remove one. The tests
//! here pin the form, so renaming a field of a type that is sent fails them.

#[cfg(test)]
mod tests;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::game::play::Moves;
use crate::game::{Game, RULES_VERSION, Seed};
use crate::model::accounts::{Credential, PlayerSettings, Preferences};
use crate::model::id::{GameId, PlayerId, RaceId, ServerId};
use crate::model::moderation::BanTarget;
use crate::model::play::{Epoch, GameRecord, GameSlot, RankStatus, Topic};
use crate::model::races::{
    Departure, Entrant, HouseRun, Race, RaceData, RaceFormat, RaceKind, RaceOutcome, RaceResult,
    RatingChange, Room, RoomState, Round, Strength,
};
use crate::model::time::Timestamp;

/// The error for a value that only a newer release can use.
const TOO_NEW: &str = "a newer release has sent this";
/// A game with a longer tail than this, which happens only while its saves fail, is sent without
/// its moves.
const MAX_TAIL_BYTES: usize = 4096;

pub(super) fn encode(items: &[impl Serialize]) -> String {
    // These types have no float, and no map with other keys than names, so this cannot fail.
    serde_json::to_string(items).unwrap_or_default()
}

/// Reads a list, without the items that are [`TOO_NEW`]. Any other fault fails the whole list.
pub(super) fn decode<T: DeserializeOwned>(json: &str) -> serde_json::Result<Vec<T>> {
    let items: Vec<&RawValue> = serde_json::from_str(json)?;
    without_too_new(items.iter().map(|item| serde_json::from_str(item.get())))
}

fn without_too_new<T>(
    items: impl Iterator<Item = serde_json::Result<T>>,
) -> serde_json::Result<Vec<T>> {
    let is_too_new = |error: &serde_json::Error| error.to_string().starts_with(TOO_NEW);
    items
        .filter(|item| !item.as_ref().is_err_and(is_too_new))
        .collect()
}

/// Sends types in the form of another type. Each entry says how to write that form, and how to read
/// it back.
macro_rules! forms {
    ($($type:ty as $form:ty: $write:expr, $read:expr;)*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                let write: fn(&$type) -> $form = $write;
                write(self).serialize(to)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<$type, D::Error> {
                let read: fn($form) -> Option<$type> = $read;
                read(<$form>::deserialize(from)?).ok_or(D::Error::custom(TOO_NEW))
            }
        }
    )*};
}

forms! {
    Base64 as String: |bytes| BASE64_STANDARD.encode(&bytes.0),
        |text| BASE64_STANDARD.decode(text).ok().map(Base64);
    Credential as String: |key| key.0.to_string(), |text| Some(Credential(text.into()));
    Room as String: Room::to_string, |text| text.parse().ok();
    RaceFormat as String: |format| format.code(), |code| RaceFormat::from_code(&code);
    BanTarget as String: BanTarget::to_string, |text| text.parse().ok();
    RankStatus as i64: |status| *status as i64, RankStatus::from_repr;
    RaceOutcome as i64: |outcome| *outcome as i64, |number| Some(RaceOutcome::from_number(number));
    Strength as (i64, i64): |it| (it.value, it.deviation),
        |(value, deviation)| Some(Strength { value, deviation });
    GameSlot as (String, i64, String):
        |slot| (slot.kind.name().into(), slot.kind.event(), slot.rules()),
        |(kind, event, rules)| GameSlot::parse(&kind, event, &rules);
    Topic as (String, i64): |topic| (topic.parts().0.into(), topic.parts().1),
        |(kind, id)| Topic::from_parts(&kind, id);
    PlayerSettings as SentSettings: SentSettings::new, SentSettings::read;
    GameRecord as SentGame: SentGame::new, SentGame::read;
    Race as SentRace: SentRace::new, SentRace::read;
}

#[derive(Default)]
struct Base64(Vec<u8>);

impl Base64 {
    fn into_seed(self) -> Option<Seed> {
        <[u8; 32]>::try_from(self.0).ok().map(Seed::from)
    }
}

#[derive(Serialize, Deserialize)]
struct SentSettings {
    /// The preferences as JSON, as they are stored.
    preferences: String,
    last_game: Option<GameId>,
}

impl SentSettings {
    fn new(settings: &PlayerSettings) -> SentSettings {
        SentSettings {
            preferences: settings.preferences.to_json(),
            last_game: settings.last_game,
        }
    }

    fn read(self) -> Option<PlayerSettings> {
        Some(PlayerSettings {
            preferences: Preferences::from_json(&self.preferences),
            last_game: self.last_game,
        })
    }
}

#[derive(Serialize, Deserialize)]
struct SentGame {
    id: GameId,
    player: PlayerId,
    slot: GameSlot,
    rules: u32,
    seed: Base64,
    standing: RankStatus,
    started_at: Timestamp,
    epoch: Epoch,
    ended: bool,
    score: u64,
    moves: u32,
    board: Base64,
    scored_at: Timestamp,
    played_ms: u64,
    won_ms: Option<u64>,
    tail_at: u64,
    tail: Base64,
}

impl SentGame {
    fn new(record: &GameRecord) -> SentGame {
        let (left_out, tail) = match record.tail.0.len() {
            0..=MAX_TAIL_BYTES => (0, record.tail.0.clone()),
            length => (length as u64, Vec::new()),
        };
        SentGame {
            id: record.id,
            player: record.player,
            slot: record.slot(),
            rules: RULES_VERSION,
            seed: Base64(record.game.seed().bytes().to_vec()),
            standing: record.rank_status,
            started_at: record.started_at,
            epoch: record.epoch,
            ended: record.ended,
            score: record.game.score(),
            moves: record.game.moves(),
            board: Base64(Vec::from(*record.game.board())),
            scored_at: record.scored_at,
            played_ms: record.played_ms,
            won_ms: record.won_ms,
            tail_at: record.tail_at + left_out,
            tail: Base64(tail),
        }
    }

    fn read(self) -> Option<GameRecord> {
        let seed = self
            .seed
            .into_seed()
            .filter(|_| self.rules == RULES_VERSION)?;
        let board = self.board.0.try_into().ok()?;
        let game = Game::resume(self.slot.mode, seed, board, self.score, self.moves).ok()?;
        Some(GameRecord {
            rank_status: self.standing,
            scored_at: self.scored_at,
            played_ms: self.played_ms,
            won_ms: self.won_ms,
            ended: self.ended,
            epoch: self.epoch,
            tail: Moves(self.tail.0),
            tail_at: self.tail_at,
            ..GameRecord::new(self.id, self.player, self.slot.kind, game, self.started_at)
        })
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct SentRace {
    id: i64,
    seed: Base64,
    /// Release 0.2.0 sends no format, since it knows only the standard one.
    format: Option<RaceFormat>,
    starts_at: Option<Timestamp>,
    entrants: Vec<SentEntrant>,
    rated: bool,
    settled: bool,
    /// Release 0.2.0 sends neither this nor the results. Its races are read again once settled.
    outcome: Option<RaceOutcome>,
    was_cut: bool,
    awaited: Vec<ServerId>,
    bot: i64,
    bot_moves: Base64,
    room: Option<Room>,
    round: Option<Round>,
    expected: usize,
    rematch_at: Option<Timestamp>,
    series: Option<RaceId>,
    first_host: Option<PlayerId>,
    host_due_by: Timestamp,
    last_runners: Vec<PlayerId>,
    locked_to: Vec<PlayerId>,
    removed: Vec<PlayerId>,
    wins: Vec<(PlayerId, u32)>,
}

impl SentRace {
    fn new(race: &Race) -> SentRace {
        let (bot, bot_moves) = HouseRun::to_stored(race.house_run.as_ref());
        let with_result =
            |&entrant: &Entrant| SentEntrant::new(entrant, race.result_of(entrant.player));
        let without_room = SentRace {
            id: race.id.0,
            seed: Base64(race.seed.bytes().to_vec()),
            format: Some(race.format),
            starts_at: race.starts_at,
            entrants: race.entrants.iter().map(with_result).collect(),
            rated: race.kind == RaceKind::Rated,
            settled: race.outcome.is_some(),
            outcome: race.outcome,
            was_cut: race.was_cut,
            awaited: race.awaited.to_vec(),
            bot,
            bot_moves: Base64(bot_moves.to_vec()),
            ..SentRace::default()
        };
        let Some(room) = race.room_state().cloned() else {
            return without_room;
        };
        SentRace {
            room: Some(room.name),
            round: room.round,
            expected: room.last_runners.len(),
            rematch_at: room.rematch_at,
            series: Some(room.series),
            first_host: room.first_host,
            host_due_by: room.host_due_by,
            last_runners: room.last_runners,
            locked_to: room.locked_to,
            removed: room.removed,
            wins: room.wins,
            ..without_room
        }
    }

    fn read(self) -> Option<Race> {
        let id = RaceId(self.id);
        let kind = match self.room {
            Some(name) => RaceKind::Room(Box::new(RoomState {
                name,
                round: self.round,
                series: self.series.unwrap_or(id),
                rematch_at: self.rematch_at,
                first_host: self.first_host,
                host_due_by: self.host_due_by,
                last_runners: self.last_runners,
                locked_to: self.locked_to,
                removed: self.removed,
                wins: self.wins,
            })),
            None if self.rated => RaceKind::Rated,
            None => RaceKind::Unrated,
        };
        Some(Race::from(RaceData {
            format: self.format.unwrap_or(RaceFormat::STANDARD),
            starts_at: self.starts_at,
            entrants: self.entrants.iter().map(SentEntrant::read).collect(),
            house_run: HouseRun::from_stored(self.bot, self.bot_moves.0),
            awaited: self.awaited.into_iter().collect(),
            was_cut: self.was_cut,
            outcome: self.outcome,
            results: self
                .entrants
                .iter()
                .filter_map(SentEntrant::result)
                .collect(),
            ..RaceData::new(id, kind, self.seed.into_seed()?)
        }))
    }
}

#[derive(Serialize, Deserialize)]
struct SentEntrant {
    #[serde(flatten)]
    entrant: Entrant,
    #[serde(default)]
    departure: i64,
    /// The game, the place and the score.
    result: Option<(Option<GameId>, usize, u64)>,
    #[serde(default)]
    runners: usize,
    goal_ms: Option<u64>,
    /// The rating before, and the strength after.
    rating_change: Option<(i64, Strength)>,
}

impl SentEntrant {
    fn new(entrant: Entrant, result: Option<&RaceResult>) -> SentEntrant {
        let change = result.and_then(|result| result.rating_change);
        SentEntrant {
            entrant,
            departure: entrant.departure.map_or(0, |departure| departure as i64),
            result: result.map(|it| (it.game, it.place, it.score)),
            runners: result.map_or(0, |it| it.runners),
            goal_ms: result.and_then(|it| it.goal_ms),
            rating_change: change.map(|change| (change.before, change.after)),
        }
    }

    fn read(&self) -> Entrant {
        Entrant {
            departure: Departure::from_repr(self.departure),
            ..self.entrant
        }
    }

    fn result(&self) -> Option<RaceResult> {
        let (game, place, score) = self.result?;
        let rating_change = self
            .rating_change
            .map(|(before, after)| RatingChange { before, after });
        Some(RaceResult {
            player: self.entrant.player,
            game,
            place,
            runners: self.runners,
            score,
            goal_ms: self.goal_ms,
            rating_change,
        })
    }
}

/// Reads a field that is a list, without the items that are [`TOO_NEW`].
pub(super) fn known_items<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    let items = Vec::<serde_json::Value>::deserialize(from)?;
    without_too_new(items.into_iter().map(serde_json::from_value)).map_err(D::Error::custom)
}

/// Reads a request. One that this release cannot use becomes the default, so that it is still answered.
pub(super) fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(from).unwrap_or_default())
}

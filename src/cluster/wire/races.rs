//! Races and offers of races, as events hold them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use super::values::{read_bytes, read_seed};
use crate::model::house_bot::HouseRun;
use crate::model::id::{GameId, PlayerId, RaceId, ServerId, SessionId};
use crate::model::offer::Offer;
use crate::model::race::{Departure, Entrant, Race, RaceData, RaceKind};
use crate::model::race_result::{RaceOutcome, RaceResult};
use crate::model::rating::{RatingChange, Strength};
use crate::model::room::RoomState;
use crate::model::time::Timestamp;

/// A rating and its deviation, in thousandths.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct WireStrength(i64, i64);

impl From<Strength> for WireStrength {
    fn from(strength: Strength) -> WireStrength {
        WireStrength(strength.value, strength.deviation)
    }
}

impl WireStrength {
    fn read(self) -> Strength {
        Strength {
            value: self.0,
            deviation: self.1,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct WireRace {
    id: i64,
    room: Option<String>,
    seed: String,
    starts_at: Option<i64>,
    expected: usize,
    entrants: Vec<WireEntrant>,
    rated: bool,
    settled: bool,
    /// Release 0.2.0 sends neither this nor the results. Its races are read again once settled.
    outcome: Option<i64>,
    was_cut: bool,
    awaited: Vec<i64>,
    rematch_at: Option<i64>,
    series: Option<i64>,
    first_host: Option<i64>,
    host_due_by: i64,
    last_runners: Vec<i64>,
    locked_to: Vec<i64>,
    removed: Vec<i64>,
    wins: Vec<(i64, u32)>,
    bot: i64,
    bot_moves: String,
}

impl From<&Race> for WireRace {
    fn from(race: &Race) -> WireRace {
        let (bot, bot_moves) = HouseRun::to_stored(race.house_run.as_ref());
        let with_result =
            |entrant: &Entrant| WireEntrant::new(entrant, race.result_of(entrant.player));
        let without_room = WireRace {
            id: race.id.0,
            seed: BASE64_STANDARD.encode(race.seed.bytes()),
            starts_at: race.starts_at.map(|start| start.0),
            entrants: race.entrants.iter().map(with_result).collect(),
            rated: race.kind == RaceKind::Rated,
            settled: race.outcome.is_some(),
            outcome: race.outcome.map(|outcome| outcome as i64),
            was_cut: race.was_cut,
            awaited: race.awaited.iter().map(|server| server.0).collect(),
            bot,
            bot_moves: BASE64_STANDARD.encode(bot_moves),
            ..WireRace::default()
        };
        let Some(room) = race.room_state() else {
            return without_room;
        };
        WireRace {
            room: Some(room.name.to_string()),
            expected: room.last_runners.len(),
            rematch_at: room.rematch_at.map(|at| at.0),
            series: Some(room.series.0),
            first_host: room.first_host.map(|host| host.0),
            host_due_by: room.host_due_by.0,
            last_runners: room.last_runners.iter().map(|player| player.0).collect(),
            locked_to: room.locked_to.iter().map(|player| player.0).collect(),
            removed: room.removed.iter().map(|player| player.0).collect(),
            wins: room
                .wins
                .iter()
                .map(|&(player, wins)| (player.0, wins))
                .collect(),
            ..without_room
        }
    }
}

impl WireRace {
    pub fn read(self) -> Option<Race> {
        let wins = self.wins.into_iter();
        let kind = match self.room {
            Some(name) => RaceKind::Room(RoomState {
                name: name.parse().ok()?,
                series: RaceId(self.series.unwrap_or(self.id)),
                rematch_at: self.rematch_at.map(Timestamp),
                first_host: self.first_host.map(PlayerId),
                host_due_by: Timestamp(self.host_due_by),
                last_runners: self.last_runners.into_iter().map(PlayerId).collect(),
                locked_to: self.locked_to.into_iter().map(PlayerId).collect(),
                removed: self.removed.into_iter().map(PlayerId).collect(),
                wins: wins
                    .map(|(player, wins)| (PlayerId(player), wins))
                    .collect(),
            }),
            None if self.rated => RaceKind::Rated,
            None => RaceKind::Unrated,
        };
        Some(Race::from(RaceData {
            starts_at: self.starts_at.map(Timestamp),
            entrants: self.entrants.iter().map(WireEntrant::read).collect(),
            house_run: HouseRun::from_stored(self.bot, read_bytes(&self.bot_moves)?),
            awaited: self.awaited.into_iter().map(ServerId).collect(),
            was_cut: self.was_cut,
            outcome: self.outcome.map(RaceOutcome::from_number),
            results: self
                .entrants
                .iter()
                .filter_map(WireEntrant::result)
                .collect(),
            ..RaceData::new(RaceId(self.id), kind, read_seed(&self.seed)?)
        }))
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct WireEntrant {
    player: i64,
    server: i64,
    ready: bool,
    has_moved: bool,
    finished: bool,
    departure: i64,
    rival: Option<WireStrength>,
    /// The game, the place and the score.
    result: Option<(Option<i64>, usize, u64)>,
    /// The rating before, and the strength after.
    rating_change: Option<(i64, WireStrength)>,
}

impl WireEntrant {
    fn new(entrant: &Entrant, result: Option<&RaceResult>) -> WireEntrant {
        let change = result.and_then(|result| result.rating_change);
        WireEntrant {
            player: entrant.player.0,
            server: entrant.server.0,
            ready: entrant.ready,
            has_moved: entrant.has_moved,
            finished: entrant.finished,
            departure: entrant.departure.map_or(0, |departure| departure as i64),
            rival: entrant.rival.map(Into::into),
            result: result.map(|it| (it.game.map(|game| game.0), it.place, it.score)),
            rating_change: change.map(|change| (change.before, change.after.into())),
        }
    }

    fn read(&self) -> Entrant {
        Entrant {
            player: PlayerId(self.player),
            server: ServerId(self.server),
            ready: self.ready,
            has_moved: self.has_moved,
            finished: self.finished,
            departure: Departure::from_number(self.departure),
            rival: self.rival.map(WireStrength::read),
        }
    }

    fn result(&self) -> Option<RaceResult> {
        let (game, place, score) = self.result?;
        let change = |(before, after): (i64, WireStrength)| RatingChange {
            before,
            after: after.read(),
        };
        Some(RaceResult {
            player: PlayerId(self.player),
            game: game.map(GameId),
            place,
            score,
            rating_change: self.rating_change.map(change),
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct WireOffer {
    asker: i64,
    invited: Option<i64>,
    strength: WireStrength,
    server: i64,
    session: u64,
    made_at: i64,
    avoids: Vec<i64>,
}

impl From<&Offer> for WireOffer {
    fn from(offer: &Offer) -> WireOffer {
        WireOffer {
            asker: offer.asker.0,
            invited: offer.invited.map(|player| player.0),
            strength: offer.strength.into(),
            server: offer.server.0,
            session: offer.session.0,
            made_at: offer.made_at.0,
            avoids: offer.avoids.iter().map(|player| player.0).collect(),
        }
    }
}

impl WireOffer {
    pub fn read(self) -> Offer {
        Offer {
            asker: PlayerId(self.asker),
            invited: self.invited.map(PlayerId),
            strength: self.strength.read(),
            server: ServerId(self.server),
            session: SessionId(self.session),
            made_at: Timestamp(self.made_at),
            avoids: self.avoids.into_iter().map(PlayerId).collect(),
        }
    }
}

//! A room's schedule, which players know as an event: when its rounds start.
//!
//! Nothing runs a schedule. Its next round follows from the time and from its last round, and the
//! room's lobby takes that round on. So every server reckons alike, and a round starts as any other
//! race does, in a transaction that also records it as the last round.

use std::str::FromStr;

use jiff::ToSpan;
use serde::{Deserialize, Serialize};
use strum::FromRepr;

use super::RaceFormat;
use super::room::{Room, Round};
use crate::model::calendar::Zone;
use crate::model::id::ScheduleId;
use crate::model::time::{DAY, MINUTE, Millis, SECOND, Timestamp};

pub(crate) const MAX_SCHEDULES: usize = 50;
/// This many of the longest rounds, with the longest pauses, end within a day.
pub(crate) const MAX_ROUNDS: u16 = 30;
pub(crate) const LOBBY_OPENS: Millis = 10 * MINUTE;
pub(crate) const ROUND_BREAK: Millis = 30 * SECOND;
/// An evening is skipped if its first round cannot start within this time, because nobody has come or
/// the site is down.
pub(super) const LATEST_START: Millis = 2 * MINUTE;
/// An evening that has begun waits this long for its next round, so that it outlasts a restart.
pub(super) const LONGEST_PAUSE: Millis = 5 * MINUTE;

/// How often an event is held. The numbers are days, and are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(i64)]
pub(crate) enum Repeat {
    Daily = 1,
    Weekly = 7,
}

impl Repeat {
    /// Returns the word that commands and JSON have after `every`.
    pub fn name(self) -> &'static str {
        match self {
            Repeat::Daily => "day",
            Repeat::Weekly => "week",
        }
    }
}

impl FromStr for Repeat {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Repeat, &'static str> {
        match &*text.to_lowercase() {
            "day" | "daily" => Ok(Repeat::Daily),
            "week" | "weekly" => Ok(Repeat::Weekly),
            _ => Err("give day or week, as in --at friday 19:00 --every week"),
        }
    }
}

/// What an admin chooses for an event.
#[derive(Clone, Debug)]
pub(crate) struct EventPlan {
    pub room: Room,
    pub first_at: Timestamp,
    pub every: Option<Repeat>,
    pub rounds: u32,
    pub format: RaceFormat,
}

impl EventPlan {
    /// Returns how long an evening takes if no round ends early.
    pub fn length(&self) -> Millis {
        Millis::from(self.rounds) * (self.format.length() + ROUND_BREAK) - ROUND_BREAK
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub id: ScheduleId,
    pub plan: EventPlan,
    /// The zone whose local hour the event keeps. It is stored, so that servers with different
    /// settings still agree.
    pub zone: Zone,
    pub added_at: Timestamp,
    pub last_round: Option<StartedRound>,
}

/// How far a schedule has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StartedRound {
    pub evening: Timestamp,
    pub number: u32,
    /// When the round ended, or else when its clock will run out.
    pub ends_at: Timestamp,
}

/// An event as lists show it.
#[derive(Clone, Debug)]
pub(crate) struct ListedEvent {
    pub plan: EventPlan,
    /// The next start. For a single event that has begun, it is that event's start.
    pub at: Timestamp,
    /// The start of the evening whose lobby is open or whose rounds are on, if there is one.
    pub open_evening: Option<Timestamp>,
    /// Whether that evening has had a round, which an admin may have begun early.
    has_begun: bool,
}

/// What boards say of an event that can be joined now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct OpenEvent {
    pub room: Room,
    /// The minutes until the start, rounded up. This is 0 once the event has begun.
    pub minutes_left: u64,
}

impl Schedule {
    /// Lists the starts of the evenings from `time` on.
    pub fn evenings_from(&self, time: Timestamp) -> impl Iterator<Item = Timestamp> {
        let first = self.zone.local(self.plan.first_at);
        let (days, numbers) = match self.plan.every.map(|repeat| repeat as i64) {
            // Summer time moves an evening by less than a day, so this starts early enough.
            Some(days) => (
                days,
                ((time - self.plan.first_at) / (days * DAY) - 1).max(0)..i64::MAX,
            ),
            None => (0, 0..1),
        };
        let start = move |number: i64| {
            let later = first.checked_add(0.days().try_days(number * days).ok()?);
            Some(Timestamp::from(&later.ok()?))
        };
        numbers
            .map_while(start)
            .skip_while(move |&start| start < time)
    }

    /// Returns the round that a lobby of this room is for, or `None` if the event's lobby is closed.
    pub fn open_round(&self, now: Timestamp) -> Option<Round> {
        let begun = self.last_round.map(|last| last.evening);
        let mut evenings = self.evenings_from(begun.unwrap_or_default().max(now - DAY));
        let round = evenings.find_map(|evening| self.next_round_of(evening, now))?;
        (round.evening - LOBBY_OPENS <= now).then_some(round)
    }

    fn next_round_of(&self, evening: Timestamp, now: Timestamp) -> Option<Round> {
        let (number, due, patience) = match self.last_round.filter(|it| it.evening == evening) {
            Some(last) => (last.number + 1, last.ends_at + ROUND_BREAK, LONGEST_PAUSE),
            None => (1, evening, LATEST_START),
        };
        // A round that is late gives the others a break's time to follow the first who comes.
        let starts_at = match now < due {
            true => due,
            false => (now + ROUND_BREAK).min(due + patience),
        };
        (number <= self.plan.rounds && now < starts_at).then_some(Round {
            schedule: self.id,
            evening,
            number,
            of: self.plan.rounds,
            starts_at,
        })
    }

    /// Returns the event as lists show it, or `None` once it is over for good.
    pub fn listed(&self, now: Timestamp) -> Option<ListedEvent> {
        let running = self.last_round.filter(|last| now < last.ends_at);
        let open_evening = running.map(|last| last.evening);
        let open_evening = open_evening.or(self.open_round(now).map(|round| round.evening));
        let after_last = self
            .last_round
            .map_or(now, |last| now.max(last.evening + 1));
        Some(ListedEvent {
            plan: self.plan.clone(),
            at: self.evenings_from(after_last).next().or(open_evening)?,
            open_evening,
            has_begun: self
                .last_round
                .is_some_and(|last| Some(last.evening) == open_evening),
        })
    }
}

impl ListedEvent {
    pub fn if_open(&self, now: Timestamp) -> Option<OpenEvent> {
        let start = self.open_evening?;
        let left = if self.has_begun {
            0
        } else {
            (start - now).max(0)
        };
        Some(OpenEvent {
            room: self.plan.room.clone(),
            minutes_left: (left as u64).div_ceil(MINUTE as u64),
        })
    }

    /// Returns the start of the evening that is open, or else of the next.
    pub fn nearest_start(&self) -> Timestamp {
        self.open_evening.unwrap_or(self.at)
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::model::race_format::LONGEST_RACE;
    use crate::model::time::HOUR;

    /// 19:00 in Berlin, on Friday the 19th of March 2027. Summer time begins nine days later.
    pub const FRIDAY: Timestamp = Timestamp(1_805_479_200_000);

    pub fn weekly(rounds: u32) -> Schedule {
        Schedule {
            id: ScheduleId(1),
            plan: EventPlan {
                room: "friday".parse().unwrap(),
                first_at: FRIDAY,
                every: Some(Repeat::Weekly),
                rounds,
                format: RaceFormat::new(Default::default(), MINUTE, Some(64)).unwrap(),
            },
            zone: Zone::named("Europe/Berlin").unwrap(),
            added_at: FRIDAY - DAY,
            last_round: None,
        }
    }

    fn open_at(schedule: &Schedule, now: Timestamp) -> Option<(u32, Millis)> {
        let round = schedule.open_round(now)?;
        Some((round.number, round.starts_at - FRIDAY))
    }

    #[test]
    fn a_weekly_event_keeps_its_local_hour_across_summer_time() {
        let schedule = weekly(1);
        let starts = |from| schedule.evenings_from(from).map(Timestamp::rfc_3339);
        assert_eq!(
            Vec::from_iter(starts(FRIDAY).take(3)),
            [
                "2027-03-19T18:00:00Z",
                "2027-03-26T18:00:00Z",
                "2027-04-02T17:00:00Z"
            ]
        );
        let in_summer = FRIDAY + (14 * DAY - HOUR);
        assert_eq!(schedule.evenings_from(in_summer).next(), Some(in_summer));
        assert_eq!(
            starts(FRIDAY + 227 * DAY).next().unwrap(),
            "2027-11-05T18:00:00Z"
        );
    }

    #[test]
    fn the_lobby_opens_ten_minutes_before_and_an_evening_that_cannot_start_is_skipped() {
        let schedule = weekly(3);
        assert_eq!(open_at(&schedule, FRIDAY - LOBBY_OPENS - 1), None);
        assert_eq!(open_at(&schedule, FRIDAY - LOBBY_OPENS), Some((1, 0)));
        assert_eq!(
            open_at(&schedule, FRIDAY + SECOND),
            Some((1, SECOND + ROUND_BREAK))
        );
        assert_eq!(open_at(&schedule, FRIDAY + LATEST_START), None);
        let listed = schedule.listed(FRIDAY + LATEST_START).unwrap();
        assert_eq!((listed.at, listed.open_evening), (FRIDAY + 7 * DAY, None));
    }

    #[test]
    fn each_round_follows_the_end_of_the_last_and_none_comes_twice() {
        let mut schedule = weekly(2);
        schedule.plan.every = None;
        let ended = |number, ends_at| StartedRound {
            evening: FRIDAY,
            number,
            ends_at,
        };
        // An admin has begun the evening early.
        schedule.last_round = Some(ended(1, FRIDAY - 5 * MINUTE));
        let due = ROUND_BREAK - 5 * MINUTE;
        assert_eq!(open_at(&schedule, FRIDAY - 5 * MINUTE), Some((2, due)));
        assert_eq!(open_at(&schedule, FRIDAY + due + LONGEST_PAUSE), None);

        schedule.last_round = Some(ended(2, FRIDAY - MINUTE));
        assert_eq!(open_at(&schedule, FRIDAY - 2 * MINUTE), None);
        let listed = schedule.listed(FRIDAY - 2 * MINUTE).unwrap();
        assert_eq!(listed.if_open(FRIDAY - 2 * MINUTE).unwrap().minutes_left, 0);
        assert!(schedule.listed(FRIDAY - MINUTE).is_none());
        let longest_round = LONGEST_RACE + ROUND_BREAK + LONGEST_PAUSE;
        assert!(Millis::from(MAX_ROUNDS) * longest_round < DAY - HOUR - LOBBY_OPENS);
    }
}

//! What is said of events, their rounds and their leagues.

use super::format::{count, countdown};
use super::table::{Cell, Medium, Table};
use super::{Message, Text, names};
use crate::model::calendar::Zone;
use crate::model::races::{EventPlan, League, LeagueSpan, ListedEvent, OpenEvent, Repeat, Round};
use crate::model::site::WebPath;
use crate::model::time::{DAY, Millis, Timestamp};

const WEEKDAY_IS_CLEAR_FOR: Millis = 6 * DAY;

/// Gives a message the variables `number` and `count`.
pub(crate) fn with_round(message: Message, round: Round) -> Text {
    message.with("number", round.number).with("count", round.of)
}

/// Says when a round starts: as `message` does, and then in a line for the narrowest terminal.
pub(crate) fn round_starts(message: Message, round: Round, now: Timestamp) -> [Text; 2] {
    let short = Message::RoundStartsShort.with("count", round.number);
    [with_round(message, round), short].map(|it| it.with("clock", countdown(round.starts_at - now)))
}

/// Says how soon an open event starts.
pub(crate) fn how_soon(event: &OpenEvent) -> Text {
    match event.minutes_left {
        0 => Message::EventOn.into(),
        minutes => Message::EventIn.with("minutes", minutes),
    }
}

/// Says when an event is: how soon if it is open, and otherwise its day and hour. The date is left out
/// where the weekday is enough.
pub(crate) fn when(event: &ListedEvent, zone: &Zone, now: Timestamp) -> Text {
    match event.if_open(now) {
        Some(open) => how_soon(&open),
        None if event.at - now < WEEKDAY_IS_CLEAR_FOR => on_weekday(event.at, zone, "%H:%M %Z"),
        None => with_date(event.at, zone),
    }
}

/// Says the same in a narrow column, which has no room for both a date and an hour.
pub(crate) fn when_briefly(event: &ListedEvent, zone: &Zone, now: Timestamp) -> Text {
    match event.nearest_start() - now {
        ..WEEKDAY_IS_CLEAR_FOR => when(event, zone, now),
        _ => zone.local(event.at).date().to_string().into(),
    }
}

fn with_date(at: Timestamp, zone: &Zone) -> Text {
    on_weekday(at, zone, "%Y-%m-%d %H:%M %Z")
}

fn on_weekday(at: Timestamp, zone: &Zone, pattern: &str) -> Text {
    let local = zone.local(at);
    let weekday = Message::Weekday.with("number", local.weekday().to_monday_one_offset() as u32);
    Message::WeekdayAndTime
        .with("day", weekday)
        .with("when", local.strftime(pattern).to_string())
}

/// Names an event's rounds and their format.
pub(crate) fn rounds_and_format(plan: &EventPlan) -> Text {
    let rounds = Message::Rounds.with("count", plan.rounds);
    Text::joined([rounds, names::format(plan.format)])
}

/// Says when a room's next event is, and in what format.
pub(crate) fn next(event: &ListedEvent, zone: &Zone, now: Timestamp) -> Text {
    let about = Text::joined([when(event, zone, now), rounds_and_format(&event.plan)]);
    Message::WatchNextEvent.with("event", about)
}

/// Describes an event in full, as an admin is told of one that they have added.
pub(crate) fn in_words(event: &ListedEvent, zone: &Zone) -> String {
    let local = zone.local(event.at);
    let clock = local.strftime(if local.second() == 0 {
        "%H:%M"
    } else {
        "%H:%M:%S"
    });
    let again = match event.plan.every {
        None => "once".to_owned(),
        Some(Repeat::Daily) => "then every day".to_owned(),
        Some(Repeat::Weekly) => format!("then every {}", local.strftime("%A")),
    };
    format!(
        "{} at {clock} {}, {again}: {} of {}",
        local.strftime("%A %-d %B %Y"),
        zone.name(),
        count(event.plan.rounds.into(), "round"),
        names::format(event.plan.format),
    )
}

/// Describes a list of events.
pub(crate) fn table(medium: Medium, events: &[ListedEvent], zone: &Zone, now: Timestamp) -> Table {
    let room = |event: &ListedEvent| {
        let room = &event.plan.room;
        Cell::Link(
            room.to_string().into(),
            WebPath::Room(room.clone(), LeagueSpan::AllTime),
        )
    };
    let time = |event: &ListedEvent| {
        let repeat = event.plan.every.map(|repeat| match repeat {
            Repeat::Daily => Message::EventDaily.into(),
            Repeat::Weekly => Message::EventWeekly.into(),
        });
        let soon = event.if_open(now).map(|open| how_soon(&open));
        let start = with_date(event.nearest_start(), zone);
        Text::joined(soon.into_iter().chain([start]).chain(repeat))
    };
    Table::of(medium, events)
        .text(Message::LabelRoom, room)
        .text(Message::LabelWhen, time)
        .text(Message::LabelFormat, |event| rounds_and_format(&event.plan))
        .build()
}

pub(crate) fn span(span: LeagueSpan) -> Message {
    match span {
        LeagueSpan::Evening => Message::LeagueEvening,
        LeagueSpan::ThisMonth => Message::LeagueMonth,
        LeagueSpan::LastMonth => Message::LeagueLastMonth,
        LeagueSpan::AllTime | LeagueSpan::Days(..) => Message::PeriodAllTime,
    }
}

/// Says which days a league's table covers.
pub(crate) fn days(league: &League) -> Text {
    match league.days {
        (Some(from), Some(to)) if from == to => from.to_string().into(),
        (Some(from), Some(to)) => format!("{from} → {to}").into(),
        (Some(from), None) => Message::LeagueFrom.with("day", from.to_string()),
        (None, Some(to)) => Message::LeagueUntil.with("day", to.to_string()),
        (None, None) => Message::PeriodAllTime.into(),
    }
}

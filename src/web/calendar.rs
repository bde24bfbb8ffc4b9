//! `/events.ics`: the coming events, for a calendar to subscribe to.
//!
//! Each evening is an entry of its own, in UTC. A calendar thus needs no rule of repetition and no
//! time zone, which are what calendars disagree on.

use ics::components::Property;
use ics::properties::{Description, DtEnd, DtStart, Location, Summary, URL};
use ics::{Event, ICalendar, escape_text};

use super::layout::PageContext;
use super::query::PageQuery;
use super::reply::{WebError, WebReply};
use super::request::Resource;
use crate::model::races::{LeagueSpan, Schedule};
use crate::model::site::WebPath;
use crate::model::time::{DAY, Timestamp};
use crate::service::Viewer;
use crate::service::races::events;
use crate::text::{self, Message};

/// This many evenings of each event are listed.
const EVENINGS: usize = 30;

pub(super) struct Calendar {
    now: Timestamp,
    schedules: Vec<Schedule>,
}

impl Resource for Calendar {
    async fn read(viewer: Viewer<'_>, _: &str, _: PageQuery) -> Result<Self, WebError> {
        Ok(Calendar {
            now: viewer.services().now(),
            schedules: events::schedules(viewer),
        })
    }

    fn write(self, cx: &PageContext) -> WebReply {
        let mut calendar = ICalendar::new("2.0", "-//ssh2048//events//EN");
        let name = escape_text(cx.site_name());
        calendar.push(Property::new("NAME", name.clone()));
        calendar.push(Property::new("X-WR-CALNAME", name));
        for schedule in &self.schedules {
            // An evening stays in the calendar while it is on.
            for start in schedule.evenings_from(self.now - DAY).take(EVENINGS) {
                calendar.add_event(entry(cx, schedule, start));
            }
        }
        WebReply::ok("text/calendar; charset=utf-8", calendar.to_string())
    }
}

fn entry(cx: &PageContext, schedule: &Schedule, start: Timestamp) -> Event<'static> {
    let room = &schedule.plan.room;
    let id = format!("{}-{}@ssh2048", schedule.id, in_utc(start));
    let command = cx.ssh_command(Some(&room.command()));
    let about = cx.text(text::events::rounds_and_format(&schedule.plan));
    let description = format!("{about}\n{}\n{command}", cx.text(Message::WatchHowToJoin));
    let mut entry = Event::new(id, in_utc(schedule.added_at));
    entry.push(DtStart::new(in_utc(start)));
    entry.push(DtEnd::new(in_utc(start + schedule.plan.length())));
    entry.push(Summary::new(escape_text(format!(
        "{}: {room}",
        cx.site_name()
    ))));
    entry.push(Description::new(escape_text(description)));
    entry.push(Location::new(escape_text(command)));
    if let Some(link) = cx
        .settings
        .link_to(WebPath::Room(room.clone(), LeagueSpan::AllTime))
    {
        entry.push(URL::new(link));
    }
    entry
}

fn in_utc(time: Timestamp) -> String {
    time.rfc_3339().replace(['-', ':'], "")
}

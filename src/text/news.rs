//! The news, in sentences.

use super::message::Message;
use super::names::{mode, with_placing};
use super::value::Text;
use crate::model::name::Name;
use crate::model::news::Happening;
use crate::model::time::Day;

/// `name` is that of whoever overtook the player.
pub(crate) fn sentence(happening: Happening, name: &Name, today: Day) -> Text {
    let place = |placing| with_placing(Message::PlaceOf, placing);
    match happening {
        Happening::LeadLost(played, _) => Message::NewsLead
            .with("name", name)
            .with("mode", mode(played)),
        Happening::FriendPassed(played, _) => Message::NewsFriend
            .with("name", name)
            .with("mode", mode(played)),
        Happening::GhostBeaten(race, _) => Message::NewsGhost
            .with("name", name)
            .with("code", race.to_string()),
        Happening::PlaceLost(played, placing, _) => Message::NewsTopTen
            .with("mode", mode(played))
            .with("place", place(placing)),
        Happening::DailyEnded(day, placing) if day.end() == today.start() => {
            Message::NewsYesterday.with("place", place(placing))
        }
        Happening::DailyEnded(day, placing) => Message::NewsDaily
            .with("place", place(placing))
            .with("day", day.to_string()),
        Happening::RaceEnded(_, placing) => Message::NewsRace.with("place", place(placing)),
    }
}

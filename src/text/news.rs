//! The news, in sentences.

use super::message::Message;
use super::names::{mode, with_placing};
use super::value::Text;
use crate::model::name::Name;
use crate::model::news::{Happening, TOP_PLACES};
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
        Happening::PlaceLost(played, placing, _) if placing.rank <= TOP_PLACES => {
            Message::NewsSlipped
                .with("mode", mode(played))
                .with("place", place(placing))
        }
        Happening::PlaceLost(played, placing, _) => Message::NewsTopTen
            .with("mode", mode(played))
            .with("place", place(placing)),
        Happening::DailyEnded(day, placing) if day.end() == today.start() => {
            Message::NewsYesterday.with("place", place(placing))
        }
        Happening::DailyEnded(day, placing) => Message::NewsDaily
            .with("place", place(placing))
            .with("day", day.to_string()),
        Happening::RaceEnded(race, placing) => Message::NewsRace
            .with("code", race.to_string())
            .with("place", place(placing)),
    }
}

/// For a narrow terminal.
pub(crate) fn short_sentence(happening: Happening, name: &Name) -> Text {
    match happening {
        Happening::LeadLost(..) => Message::NewsLeadShort.with("name", name),
        Happening::FriendPassed(..) => Message::NewsFriendShort.with("name", name),
        Happening::GhostBeaten(..) => Message::NewsGhostShort.with("name", name),
        Happening::PlaceLost(_, placing, _) => Message::NewsTopTenShort.with("rank", placing.rank),
        Happening::DailyEnded(_, placing) => with_placing(Message::NewsDailyShort, placing),
        Happening::RaceEnded(_, placing) => with_placing(Message::NewsRaceShort, placing),
    }
}

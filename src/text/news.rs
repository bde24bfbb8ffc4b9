//! The news, in sentences.

use super::message::Message;
use super::names::{mode, with_placing};
use super::site::with_reason;
use super::value::Text;
use crate::model::id::GameId;
use crate::model::name::Name;
use crate::model::news::{Happening, NewsItem, TOP_PLACES};
use crate::model::time::Day;

/// `name` is that of whoever overtook the player, or else the player's own.
pub(crate) fn sentence(item: &NewsItem, name: &Name, today: Day) -> Text {
    with_reason(headline(item.happening, name, today), &item.reason)
}

/// On one line, without any reason.
pub(crate) fn headline(happening: Happening, name: &Name, today: Day) -> Text {
    let of_game = |message: Message, game: GameId, score: u64| {
        message.with("id", game.to_string()).with("score", score)
    };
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
        Happening::GameRemoved(game, score) => of_game(Message::NewsRemoved, game, score),
        Happening::GameRestored(game, score) => of_game(Message::NewsRestored, game, score),
        Happening::Renamed => Message::NewsRenamed.into(),
    }
}

/// For a narrow terminal. What an admin did has no short form.
pub(crate) fn short_sentence(happening: Happening, name: &Name) -> Option<Text> {
    Some(match happening {
        Happening::LeadLost(..) => Message::NewsLeadShort.with("name", name),
        Happening::FriendPassed(..) => Message::NewsFriendShort.with("name", name),
        Happening::GhostBeaten(..) => Message::NewsGhostShort.with("name", name),
        Happening::PlaceLost(_, placing, _) => Message::NewsTopTenShort.with("rank", placing.rank),
        Happening::DailyEnded(_, placing) => with_placing(Message::NewsDailyShort, placing),
        Happening::RaceEnded(_, placing) => with_placing(Message::NewsRaceShort, placing),
        Happening::GameRemoved(..) | Happening::GameRestored(..) | Happening::Renamed => {
            return None;
        }
    })
}

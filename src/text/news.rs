//! The news, in sentences.

use super::Message;
use super::names::{mode, runner, with_placing};
use super::site::with_reason;
use super::value::Text;
use crate::model::friends::{Happening, NamedNews, NewsRace, TOP_PLACES};
use crate::model::id::GameId;
use crate::model::races::RaceOutcome;
use crate::model::time::Day;

pub(crate) fn sentence(news: &NamedNews, today: Day) -> Text {
    with_reason(headline(news, today), &news.item.reason)
}

/// Tells an item on one line, without any reason.
pub(crate) fn headline(news: &NamedNews, today: Day) -> Text {
    let name = &news.name;
    let race = || which_race(news.race.as_ref());
    let of_game = |message: Message, game: GameId, score: u64| {
        message.with("id", game.to_string()).with("score", score)
    };
    let place = |placing| with_placing(Message::PlaceOf, placing);
    match news.item.happening {
        Happening::LeadLost(played, _) => Message::NewsLead
            .with("name", name)
            .with("mode", mode(played)),
        Happening::FriendPassed(played, _) => Message::NewsFriend
            .with("name", name)
            .with("mode", mode(played)),
        Happening::GhostBeaten(..) => Message::NewsGhost.with("name", name).with("race", race()),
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
        Happening::RaceEnded(_, placing) => match outcome(news) {
            RaceOutcome::Finished => Message::NewsRace.with("place", place(placing)),
            RaceOutcome::CalledOff => Message::NewsRaceCalledOff.into(),
            RaceOutcome::Void => Message::NewsRaceVoid.into(),
        }
        .with("race", race()),
        Happening::GameRemoved(game, score) => of_game(Message::NewsRemoved, game, score),
        Happening::GameRestored(game, score) => of_game(Message::NewsRestored, game, score),
        Happening::Renamed => Message::NewsRenamed.into(),
        Happening::KeyAdded => Message::NewsKeyAdded.into(),
    }
}

/// Tells an item for a narrow terminal. What an admin did has no short form.
pub(crate) fn short_sentence(news: &NamedNews) -> Option<Text> {
    let name = &news.name;
    Some(match news.item.happening {
        Happening::LeadLost(..) => Message::NewsLeadShort.with("name", name),
        Happening::FriendPassed(..) => Message::NewsFriendShort.with("name", name),
        Happening::GhostBeaten(..) => Message::NewsGhostShort.with("name", name),
        Happening::PlaceLost(_, placing, _) => Message::NewsTopTenShort.with("rank", placing.rank),
        Happening::DailyEnded(_, placing) => with_placing(Message::NewsDailyShort, placing),
        Happening::RaceEnded(..) if outcome(news) != RaceOutcome::Finished => {
            Message::NewsRaceUncountedShort.into()
        }
        Happening::RaceEnded(_, placing) => with_placing(Message::NewsRaceShort, placing),
        Happening::GameRemoved(..)
        | Happening::GameRestored(..)
        | Happening::Renamed
        | Happening::KeyAdded => {
            return None;
        }
    })
}

fn outcome(news: &NamedNews) -> RaceOutcome {
    news.race
        .as_ref()
        .map_or(RaceOutcome::Finished, |race| race.outcome)
}

/// Names a race as its runner would know it: by its room, or else by their rival.
fn which_race(race: Option<&NewsRace>) -> Text {
    match race.map(|race| (&race.room, &race.rival)) {
        Some((Some(room), _)) => Message::RaceInRoom.with("room", room.to_string()),
        Some((None, Some((role, name)))) => Message::RaceAgainst.with("name", runner(*role, name)),
        _ => Message::RaceUnnamed.into(),
    }
}

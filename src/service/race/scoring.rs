//! What a race's outcome and final scores make of it: places, ratings and news.

use super::ghosts;
use crate::model::id::PlayerId;
use crate::model::leaderboard::Placing;
use crate::model::news::{Happening, NewsItem};
use crate::model::player::Profile;
use crate::model::race::Race;
use crate::model::race_result::RaceResult;
use crate::model::rating::{RatingChange, Verdict};
use crate::model::runner::{RunState, Runner};
use crate::model::saving::StoredGame;
use crate::model::standings;
use crate::model::time::{DAY, Millis};
use crate::model::topic::Topic;
use crate::service::Services;
use crate::store::{Sql, StoreError};

/// The result of an older race is not news.
const NEWS_FOR: Millis = DAY;

/// A game that an admin has removed is counted and then taken out, so that it can be put back.
pub(super) async fn count_race(
    services: &Services,
    sql: &mut Sql,
    race: &Race,
    games: &[StoredGame],
) -> Result<(), StoreError> {
    let runner = |player| runner(services, race, games, player);
    let mut runners: Vec<_> = race.players().map(runner).collect();
    runners.extend(ghosts::house_bot(race).map(|bot| bot.finish));
    let mut results = standings::results(race, runners);
    results.sort_by_key(|result| result.player);
    let started_at = race.starts_at.unwrap_or_default();
    for result in &mut results {
        let Some(rival) = race.rated_against(result.player) else {
            continue;
        };
        let verdict = match result.place {
            1 => Verdict::Won,
            _ => Verdict::Lost,
        };
        let stored = sql.lock_rating(result.player).await?;
        let before = stored.unwrap_or_default().at(started_at);
        let after = before.after(&[(rival, verdict)]);
        sql.put_rating(result.player, after).await?;
        result.rating_change = Some(RatingChange {
            before: before.strength.value,
            after: after.strength,
        });
    }
    // A void race that is counted again has been news already.
    if race.results.is_empty() && services.now() - started_at < NEWS_FOR {
        sql.put_news(&news_of(services, race, &results, games))
            .await?;
    }
    sql.put_results(race.id, &results).await
}

/// A banned runner forfeits, and has no score.
fn runner(services: &Services, race: &Race, games: &[StoredGame], player: PlayerId) -> Runner {
    let Some(Profile { name, .. }) = services.directory.visible(player) else {
        let unnamed = Runner::entrant(race, player, Profile::default().name, None);
        return Runner {
            state: RunState::Resigned,
            ..unnamed
        };
    };
    let own = games.iter().find(|game| game.record.player == player);
    Runner::entrant(race, player, name, own.map(|game| game.record.summary()))
}

/// A runner who is looking at the race sees its standings, and need not be told again.
fn news_of(
    services: &Services,
    race: &Race,
    results: &[RaceResult],
    games: &[StoredGame],
) -> Vec<NewsItem> {
    let now = services.now();

    let at = race.ends_at().map_or(now, |end| end.min(now));
    let total = results.len() + usize::from(race.house_run.is_some());
    let item = |&RaceResult { player, place, .. }: &RaceResult| {
        let own = games.iter().find(|game| game.record.player == player);
        let holder = own.and_then(|game| game.holder);
        let happening = Happening::RaceEnded(race.id, Placing { rank: place, total });
        NewsItem {
            is_seen: services.core.is_subscribed(Topic::Race(race.id), player)
                || holder.is_some_and(|server| services.core.is_alive(server)),
            ..NewsItem::unseen(player, at, happening)
        }
    };
    results.iter().map(item).collect()
}

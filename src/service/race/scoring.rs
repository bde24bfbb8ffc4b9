//! What a race's final scores make of it: places, ratings and news.

use super::ghosts;
use crate::model::admin_reason::AdminReason;
use crate::model::leaderboard::Placing;
use crate::model::news::{Happening, NewsItem};
use crate::model::race::Race;
use crate::model::race_result::RaceResult;
use crate::model::rating::{RatingChange, Verdict};
use crate::model::record::RankStatus;
use crate::model::runner::{Runner, RunnerRole};
use crate::model::time::{DAY, Millis, Timestamp};
use crate::service::Services;
use crate::store::{Sql, StoreError, StoredGame};

/// The result of an older race is not news.
const NEWS_FOR: Millis = DAY;

/// A race in which nobody scored has no results. A game that an admin has removed is counted and
/// then taken out, so that it can be put back.
pub(super) async fn count_race(
    services: &Services,
    sql: &mut Sql,
    race: &Race,
    games: &[StoredGame],
) -> Result<(), StoreError> {
    let mut results = results_of(services, race, games);
    results.sort_by_key(|result| result.player);
    for result in &mut results {
        let Some(rival) = race.entrant(result.player).and_then(|own| own.rival) else {
            continue;
        };
        let verdict = match result.place {
            1 => Verdict::Won,
            _ => Verdict::Lost,
        };
        let before = sql.lock_rating(result.player).await?.unwrap_or_default();
        let after = before.after(&[(rival, verdict)]);
        sql.put_rating(result.player, after).await?;
        result.rating_change = Some(RatingChange {
            before: before.strength.value,
            after: after.strength,
        });
    }
    let started_at = race.starts_at.unwrap_or_default();
    sql.add_results(race.id, started_at, &results).await?;
    if services.now() - started_at < NEWS_FOR {
        sql.put_news(&news_of(race, &results, games, services.now()))
            .await?;
    }
    if games
        .iter()
        .any(|game| game.record.rank_status == RankStatus::Removed)
    {
        sql.apply_removals(race.id).await?;
    }
    Ok(())
}

/// A runner whose game is still open sees the standings, and need not be told again.
fn news_of(
    race: &Race,
    results: &[RaceResult],
    games: &[StoredGame],
    now: Timestamp,
) -> Vec<NewsItem> {
    let total = results.len() + usize::from(race.house_run.is_some());
    let item = |result: &RaceResult| NewsItem {
        reason: AdminReason::default(),
        player: result.player,
        at: race.ends_at().map_or(now, |end| end.min(now)),
        happening: Happening::RaceEnded(
            race.id,
            Placing {
                rank: result.place,
                total,
            },
        ),
        is_seen: games
            .iter()
            .any(|game| game.record.player == result.player && game.holder.is_some()),
    };
    results.iter().map(item).collect()
}

/// A banned runner has no score.
fn results_of(services: &Services, race: &Race, games: &[StoredGame]) -> Vec<RaceResult> {
    let record_of = |player| {
        let is_banned = services.state().bans.on_player(player).is_some();
        let mut records = games.iter().map(|game| &game.record);
        records.find(|record| record.player == player && !is_banned)
    };
    let runner = |player| {
        let name = services.state().players.name(player);
        match record_of(player) {
            Some(record) => Runner::of(record, name),
            None => Runner::at_start(RunnerRole::Entrant(player), name, race),
        }
    };
    let mut runners: Vec<_> = race.players().map(runner).collect();
    runners.extend(ghosts::house_bot(race).map(|bot| bot.finish));
    if runners.iter().all(|runner| runner.game.score() == 0) {
        return Vec::new();
    }
    runners.sort_by(Runner::compare);
    let result = |(place, runner): (usize, Runner)| {
        let player = runner.player()?;
        Some(RaceResult {
            player,
            game: record_of(player).map(|record| record.id),
            place,
            score: runner.game.score(),
            rating_change: None,
        })
    };
    (1..).zip(runners).filter_map(result).collect()
}

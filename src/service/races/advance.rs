//! The steps of a race that fall due with time, from freeing a place in a lobby to settling its
//! places and ratings.
//!
//! A server first tries each step on its copy in memory, and goes to the database only if the race
//! changes. The outcome, the results and the ratings are one transaction, so a race counts exactly
//! once, whichever servers try and whenever they crash.

use super::ghosts;
use crate::model::accounts::Profile;
use crate::model::friends::{Happening, NewsItem};
use crate::model::id::{PlayerId, RaceId};
use crate::model::moderation::BanTarget;
use crate::model::play::{StoredGame, Topic};
use crate::model::races::{
    Race, RaceOutcome, RaceResult, RatingChange, RunState, Runner, Verdict, standings,
};
use crate::model::rankings::Placing;
use crate::model::time::{DAY, Millis};
use crate::service::play::saving;
use crate::service::{Services, races};
use crate::store::{LockKey, Sql, StoreError};

/// This many races that are not in memory are settled in one round.
const PAST_RACES_AT_ONCE: usize = 50;

/// Cuts the races that an outage of this server has spoilt. The other servers notice only if this
/// one dies.
pub(in crate::service) fn note_outages(services: &Services) {
    let run_time = services.really_started_at.elapsed().as_millis() as Millis;
    services
        .core
        .cut_races_in_outage(run_time, services.is_closing(), services.now());
}

/// Takes the steps that are due for the races in memory.
pub(in crate::service) async fn advance_current(services: &Services) {
    note_outages(services);
    for id in services.core.active_races() {
        if services.core.tend_race(id, services.now()) {
            log_failure(id, advance(services, id).await);
        }
        tokio::task::coop::consume_budget().await;
    }
}

/// Settles races that ended long before any server started. Returns true if there may be more.
pub(in crate::service) async fn advance_past(services: &Services) -> Result<bool, StoreError> {
    if !services.health().is_oldest {
        return Ok(false);
    }
    let mut sql = services.store.read_briefly().await?;
    let races = sql
        .unsettled_races(services.now(), PAST_RACES_AT_ONCE)
        .await?;
    drop(sql);
    for &id in &races {
        if services.core.race(id).is_none() {
            log_failure(id, advance(services, id).await);
        }
    }
    Ok(races.len() == PAST_RACES_AT_ONCE)
}

/// Saves this server's games in a race, reports them to the race, and counts the race if that
/// settles it. A void race is counted again, since it did not wait for all its moves.
pub(super) async fn advance(services: &Services, id: RaceId) -> Result<(), StoreError> {
    let known = services.core.race(id);
    let known = match known {
        Some(race) => Some(race),
        None => services.store.read_briefly().await?.race(id).await?,
    };
    let Some(known) = known else { return Ok(()) };
    if known.is_gathering() {
        return races::change(services, id, |_| {}).await.map(drop);
    }
    let mut players: Vec<_> = known.players().collect();
    saving::save_players(services, &players).await?;

    let mut transaction = services.begin().await?;
    players.retain(|&player| known.entrant(player).is_some_and(|it| it.rival.is_some()));
    players.sort_unstable();
    for player in players {
        transaction.sql().lock(LockKey::Player(player)).await?;
    }
    let Some(mut race) = races::lock(services, &mut transaction, id).await? else {
        return Ok(());
    };
    let games = transaction.sql().games_to_count(id).await?;
    let report = services.core.report(&race, &games, services.now());
    let has_counted = race.outcome.is_some_and(|it| it != RaceOutcome::Void);
    race.advance(&report, services.now());
    if race.outcome.is_none() {
        races::write(&mut transaction, race).await?;
        return transaction.commit().await;
    }
    if !has_counted {
        transaction.sql().put_race(&race).await?;
        count_race(services, transaction.sql(), &race, &games).await?;
    }
    races::publish_results(services, &mut transaction, id).await?;
    transaction.commit().await?;
    if report.has_saved_runs {
        services.core.mark_wound_up(id);
    }
    Ok(())
}

fn log_failure(race: RaceId, result: Result<(), StoreError>) {
    if let Err(error) = result {
        tracing::debug!(%race, %error, "cannot advance a race yet");
    }
}

/// A race's result becomes news only if the race started within this time.
const NEWS_FOR: Millis = DAY;

/// Stores a settled race's places, ratings and news. A game that an admin has removed is counted
/// and then taken out, so that it can be put back.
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

/// Returns an entrant as a runner. A banned entrant forfeits, and has no score.
fn runner(services: &Services, race: &Race, games: &[StoredGame], player: PlayerId) -> Runner {
    // A profile that is only missing, as after missed events, must not cost its player the race.
    if services
        .directory
        .ban_on(&BanTarget::Player(player))
        .is_some()
    {
        let unnamed = Runner::entrant(race, player, Profile::default().name, None);
        return Runner {
            state: RunState::Resigned,
            ..unnamed
        };
    }
    let name = services.directory.name_even_if_banned(player);
    let own = games.iter().find(|game| game.record.player == player);
    Runner::entrant(race, player, name, own.map(|game| game.record.summary()))
}

/// Makes each runner's item of news. It is marked as seen for a runner who is looking at the
/// standings.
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

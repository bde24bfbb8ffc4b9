//! The steps of a race that fall due with time, from freeing a place in a lobby to settling its
//! places and ratings.
//!
//! A server first tries each step on its copy in memory, and goes to the database only if the race
//! changes. The outcome, the results and the ratings are one transaction, so a race counts exactly
//! once, whichever servers try and whenever they crash.

use std::sync::Arc;

use futures_util::future::join_all;
use tokio::task::coop::consume_budget;

use super::draft::read_locked;
use super::ghosts;
use crate::cluster::Event;
use crate::model::accounts::Profile;
use crate::model::friends::{Happening, NewsItem};
use crate::model::id::{IdMap, PlayerId, RaceId, grouped};
use crate::model::moderation::BanTarget;
use crate::model::play::{StoredGame, Topic};
use crate::model::races::{
    Race, RaceOutcome, RaceResult, Rating, RatingChange, RunState, Runner, Verdict, standings,
};
use crate::model::rankings::Placing;
use crate::model::time::{DAY, Millis};
use crate::service::batch::{Batched, until_clash};
use crate::service::play::saving;
use crate::service::{Services, map_in_slices, races};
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
    let if_due = |id| services.core.tend_race(id, services.now()).then_some(id);
    advance_all(
        services,
        map_in_slices(services.core.active_races(), if_due).await,
    )
    .await;
}

/// Advances races side by side, so that they share their batches.
async fn advance_all(services: &Services, races: Vec<RaceId>) {
    let advancing = races.into_iter().map(async |race| {
        if let Err(error) = advance(services, race).await {
            tracing::debug!(%race, %error, "cannot advance a race yet");
        }
    });
    join_all(advancing).await;
}

/// Settles races that ended long before any server started. Returns true if there may be more.
pub(in crate::service) async fn advance_past(services: &Services) -> Result<bool, StoreError> {
    if !services.health().is_oldest {
        return Ok(false);
    }
    let mut sql = services.store.read_briefly().await?;
    let mut races = sql
        .unsettled_races(services.now(), PAST_RACES_AT_ONCE)
        .await?;
    drop(sql);
    let may_have_more = races.len() == PAST_RACES_AT_ONCE;
    races.retain(|&id| services.core.race(id).is_none());
    advance_all(services, races).await;
    Ok(may_have_more)
}

/// Saves this server's games in a race, reports them to the race, and counts the race if that
/// settles it. A void race is counted again, since it did not wait for all its moves.
pub(super) async fn advance(services: &Services, id: RaceId) -> Result<(), StoreError> {
    let known = match services.core.race(id) {
        Some(race) => Some(race),
        None => services.store.read().await?.race(id).await?,
    };
    let Some(known) = known else { return Ok(()) };
    if known.is_gathering() {
        return races::change(services, id, |_, _| {}).await.map(drop);
    }
    saving::save_players(services, &Vec::from_iter(known.players())).await?;
    services
        .batchers
        .race_reports
        .insist(RaceReport(known))
        .await
}

/// A request to make this server's report to a race, which is given as it was last known.
pub(in crate::service) struct RaceReport(Race);

impl RaceReport {
    /// Lists the locks of the race, of its room, and of the players whose ratings it may change.
    fn locks(&self) -> impl Iterator<Item = LockKey> {
        let rated = self
            .0
            .entrants
            .iter()
            .filter(|entrant| entrant.rival.is_some());
        let room = self.0.room().cloned().map(LockKey::Room);
        rated
            .map(|entrant| LockKey::Player(entrant.player))
            .chain(room)
            .chain([LockKey::Race(self.0.id)])
    }
}

impl Batched for RaceReport {
    type Answer = ();
    const TAKES_LOCKS: bool = true;

    async fn serve(services: &Arc<Services>, batch: &[RaceReport]) -> Result<Vec<()>, StoreError> {
        let batch = until_clash(batch, |report| [report.0.id]);
        let ids: Vec<_> = batch.iter().map(|report| report.0.id).collect();
        let locks: Vec<_> = batch.iter().flat_map(RaceReport::locks).collect();
        let mut transaction = services.begin_locked(&locks).await?;
        let mut stored = read_locked(services, transaction.sql(), &ids).await?;
        let games = transaction.sql().games_to_count(&ids).await?;
        let mut games = grouped(games, |game| game.record.kind.race());

        let (mut changed, mut to_count) = (Vec::new(), Vec::new());
        let (mut settled, mut wound_up) = (Vec::new(), Vec::new());
        for mut race in ids.iter().filter_map(|id| stored.remove(id)) {
            let games = games.remove(&Some(race.id)).unwrap_or_default();
            let report = services.core.report(&race, &games, services.now());
            let has_counted = race.outcome.is_some_and(|it| it != RaceOutcome::Void);
            race.advance(&report, services.now());
            if race.outcome.is_none() {
                transaction.publish(Event::Race(Box::new(race.clone())));
                changed.push(race);
                continue;
            }
            settled.push(race.id);
            wound_up.extend(report.has_saved_runs.then_some(race.id));
            if !has_counted {
                changed.push(race.clone());
                to_count.push((race, games));
            }
        }
        races::put(&mut transaction, &changed, services.now()).await?;
        if !to_count.is_empty() {
            count_races(services, transaction.sql(), &to_count).await?;
        }
        races::publish_results(services, &mut transaction, &settled).await?;
        transaction.commit().await?;
        for id in wound_up {
            services.core.mark_wound_up(id);
        }
        Ok(vec![(); batch.len()])
    }
}

/// A race's result becomes news only if the race started within this time.
const NEWS_FOR: Millis = DAY;

/// Stores settled races' places, ratings and news. A game that an admin has removed is counted
/// and then taken out, so that it can be put back.
async fn count_races(
    services: &Services,
    sql: &mut Sql,
    races: &[(Race, Vec<StoredGame>)],
) -> Result<(), StoreError> {
    let mut rated = Vec::new();
    for (race, _) in races {
        rated.extend(
            race.players()
                .filter(|&player| race.rated_against(player).is_some()),
        );
    }
    let mut ratings = sql.lock_ratings(&rated).await?;
    let (mut all_results, mut news) = (Vec::new(), Vec::new());
    for (race, games) in races {
        let results = results_of(services, race, games, &mut ratings);
        // A void race that is counted again has been news already.
        if race.results.is_empty() && services.now() - race.starts_at.unwrap_or_default() < NEWS_FOR
        {
            news.extend(news_of(services, race, &results, games));
        }
        all_results.push((race.id, results));
        consume_budget().await;
    }
    sql.put_ratings(ratings).await?;
    sql.put_news(&news).await?;
    sql.put_results(&all_results).await
}

/// Works out a race's results, and changes its runners' ratings.
fn results_of(
    services: &Services,
    race: &Race,
    games: &[StoredGame],
    ratings: &mut IdMap<PlayerId, Rating>,
) -> Vec<RaceResult> {
    let runner = |player| runner(services, race, games, player);
    let mut runners: Vec<_> = race.players().map(runner).collect();
    runners.extend(ghosts::house_bot(race).map(|bot| bot.finish));
    let mut results = standings::results(race, runners);
    for result in &mut results {
        let Some(rival) = race.rated_against(result.player) else {
            continue;
        };
        let verdict = match result.place {
            1 => Verdict::Won,
            _ => Verdict::Lost,
        };
        let rating = ratings.entry(result.player).or_default();
        let before = rating.at(race.starts_at.unwrap_or_default());
        *rating = before.after(&[(rival, verdict)]);
        result.rating_change = Some(RatingChange {
            before: before.strength.value,
            after: rating.strength,
        });
    }
    results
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

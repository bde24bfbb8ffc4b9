//! A player's news.
//!
//! No move tells anyone that they have been passed. A save only records how well a player stands:
//! their best places in the top tens, and the friends whom they lead. The news is gathered when the
//! player arrives or asks, by comparing that record with the leaderboards.

use std::sync::Arc;

use tokio::task::coop::consume_budget;

use crate::cluster::{Changes, Event};
use crate::model::friends::{
    BestPlace, Friendship, Happening, MAX_NEWS, NamedNews, NewsItem, NewsRace, Overtaker,
    TOP_PLACES,
};
use crate::model::id::{IdMap, PlayerId, grouped};
use crate::model::listing::RaceOutline;
use crate::model::races::{RunnerRole, house_bot};
use crate::model::rankings::{Category, LeaderboardEntry};
use crate::model::time::{Day, Timestamp};
use crate::service::batch::{Batched, until_clash};
use crate::service::play::latest::Latest;
use crate::service::play::saving;
use crate::service::races::lobby;
use crate::service::rankings::places::{all_time, entry, modes_led_by, standing_on, top_places};
use crate::service::session::PlayerSession;
use crate::service::{Result, Rows, Services, accounts};
use crate::store::{LockKey, Sql, StoreError};

/// The changes that gathering a player's news has to store.
#[derive(Default)]
pub(in crate::service) struct Findings {
    items: Vec<NewsItem>,
    friendships: Vec<Friendship>,
    /// The player's new best places, or `None` if the stored ones are right.
    best_places: Option<Vec<BestPlace>>,
    /// Whether the player may then have more news than is kept.
    must_trim: bool,
}

/// Lists all the player's news, newest first.
pub(crate) async fn all(session: &PlayerSession) -> Result<Vec<NamedNews>> {
    matching(session, |_| true).await
}

/// Lists the news that the player has not been told, newest first.
pub(crate) async fn unseen(session: &PlayerSession) -> Result<Vec<NamedNews>> {
    matching(session, |item| !item.is_seen).await
}

/// Notes that the player has been told these items, so that they are not told again.
pub(crate) async fn mark_seen(session: &PlayerSession, items: &[NewsItem]) -> Result<()> {
    let write = NewsWrite {
        player: session.player(),
        found: Findings::default(),
        seen: items.to_vec(),
    };
    session.services().batchers.news_writes.ask(write).await?;
    Ok(())
}

async fn matching(
    session: &PlayerSession,
    is_wanted: fn(&NewsItem) -> bool,
) -> Result<Vec<NamedNews>> {
    let services = session.services();
    if !accounts::is_stored(session) {
        return Ok(Vec::new());
    }

    let mut items = gather(session).await?;
    items.retain(is_wanted);
    if items.is_empty() {
        return Ok(Vec::new());
    }
    let mut sql = services.store.read().await?;
    Ok(with_names(services, &mut sql, &items).await?)
}

/// Adds names and races to one player's news. Items about banned players are left out.
pub(in crate::service) async fn with_names(
    services: &Services,
    sql: &mut Sql,
    items: &[NewsItem],
) -> Result<Vec<NamedNews>, StoreError> {
    let ids: Vec<_> = items.iter().filter_map(|it| it.happening.race()).collect();
    let mut races = Vec::new();
    if let Some(first) = items.first().filter(|_| !ids.is_empty()) {
        races = sql.race_outlines(&ids, first.player).await?;
    }
    for race in &mut races {
        if lobby::is_name_withheld(services, race.room.as_ref()) {
            (race.room, race.rival) = (None, None);
        }
    }
    let named = |item: &NewsItem| {
        let name = match item.happening.overtaker() {
            Some(other) => services.directory.visible(other.player)?.name,
            None => services.directory.name_even_if_banned(item.player),
        };
        let race = races.iter().find(|it| Some(it.id) == item.happening.race());
        Some(NamedNews {
            item: item.clone(),
            name,
            race: race.map(|race| named_race(services, race)),
        })
    };
    Ok(items.iter().filter_map(named).collect())
}

fn named_race(services: &Services, race: &RaceOutline) -> NewsRace {
    let named = |rival| {
        Some((
            RunnerRole::Entrant(rival),
            services.directory.visible(rival)?.name,
        ))
    };
    let rival = race.rival.and_then(named);
    let bot = |bot| (RunnerRole::HouseBot(Some(bot)), house_bot::name());
    NewsRace {
        outcome: race.outcome,
        room: race.room.clone(),
        rival: rival.or(race.house_bot.map(bot)),
    }
}

/// Tells a player what an admin has done: at once if they are playing, and else when they come.
pub(in crate::service) async fn tell(
    transaction: &mut Changes,
    item: NewsItem,
) -> Result<(), StoreError> {
    transaction.publish(Event::News {
        player: item.player,
    });
    transaction.sql().put_news(&[item]).await
}

/// Lists what admins have done that the player has not been told, oldest first, and marks it as
/// seen.
pub(crate) async fn take_unseen_from_admins(session: &PlayerSession) -> Result<Vec<NamedNews>> {
    let services = session.services();
    if !accounts::is_stored(session) {
        return Ok(Vec::new());
    }
    let mut sql = services.store.read().await?;
    let mut items = sql.news_of(&[session.player()]).await?;
    items.retain(|item| !item.is_seen && item.happening.is_by_admin());
    items.reverse();
    let news = with_names(services, &mut sql, &items).await?;
    drop(sql);
    if !items.is_empty() {
        mark_seen(session, &items).await?;
    }
    Ok(news)
}

/// Works out and stores whatever is new, and returns all the player's news.
async fn gather(session: &PlayerSession) -> Result<Vec<NewsItem>> {
    let services = session.services();
    let player = session.player();
    Latest::of(services, player).wait_for_races().await;
    let (stored, found) = services.batchers.news_reads.ask(NewsRead(player)).await?;
    if found.is_empty() {
        return Ok(stored);
    }
    let write = NewsWrite {
        player,
        found,
        seen: Vec::new(),
    };
    let news = services.batchers.news_writes.ask(write).await?;
    news.ok_or_else(|| session.why_gone())
}

/// A request for a player's stored news, and for what is new. Each player makes one when they arrive.
pub(in crate::service) struct NewsRead(PlayerId);

impl Batched for NewsRead {
    type Answer = (Vec<NewsItem>, Findings);

    async fn serve(
        services: &Arc<Services>,
        batch: &[NewsRead],
    ) -> Result<Vec<Self::Answer>, StoreError> {
        let players: Vec<_> = until_clash(batch, |read| [read.0])
            .iter()
            .map(|read| read.0)
            .collect();
        let yesterday = Day(services.now().day().0 - 1);
        let mut sql = services.store.read_briefly().await?;
        let mut stored = grouped(sql.news_of(&players).await?, |item| item.player);
        let mut friendships = grouped(sql.friendships_of(&players).await?, |it| it.player);
        let mut best_places = grouped(sql.best_places_of(&players).await?, |best| best.player);
        let has_played = |&player: &PlayerId| {
            services
                .core
                .entry_of(Category::Daily.main(yesterday), player)
                .is_some()
        };
        let mut erased = Vec::new();
        if players.iter().any(has_played) {
            erased = sql.erased_scores_on(yesterday).await?;
        }
        drop(sql);

        let mut answers = Vec::new();
        for player in players {
            let stored = stored.remove(&player).unwrap_or_default();
            let mut found = Findings::default();
            for friendship in friendships.remove(&player).unwrap_or_default() {
                found.compare_with_friend(services, friendship);
            }
            found.compare_places(
                services,
                player,
                &best_places.remove(&player).unwrap_or_default(),
            );
            found.items.extend(place_in_daily(
                services, yesterday, player, &stored, &erased,
            ));
            found.must_trim = stored.len() + found.items.len() > MAX_NEWS;
            answers.push((stored, found));
            consume_budget().await;
        }
        Ok(answers)
    }
}

/// A request to store what gathering a player's news has found, or that they have seen some items.
pub(in crate::service) struct NewsWrite {
    player: PlayerId,
    found: Findings,
    seen: Vec<NewsItem>,
}

impl Batched for NewsWrite {
    /// All the player's news, or `None` if the player has been deleted.
    type Answer = Option<Vec<NewsItem>>;
    const TAKES_LOCKS: bool = true;

    async fn serve(
        services: &Arc<Services>,
        batch: &[NewsWrite],
    ) -> Result<Vec<Self::Answer>, StoreError> {
        let batch = until_clash(batch, |write| [write.player]);
        // Someone can take the lead before their player is stored.
        let items = batch.iter().flat_map(|write| &write.found.items);
        let overtakers: Vec<_> = items
            .filter_map(|item| Some(item.happening.overtaker()?.player))
            .collect();
        saving::save_players(services, &overtakers).await?;

        let locks: Vec<_> = batch
            .iter()
            .map(|write| LockKey::Player(write.player))
            .collect();
        let mut transaction = services.begin_locked(&locks).await?;
        let exists = |write: &&NewsWrite| services.directory.exists(write.player);
        let writes: Vec<_> = batch.iter().filter(exists).collect();
        let mut news = store_news(transaction.sql(), &writes).await?;
        transaction.commit().await?;
        Ok(batch
            .iter()
            .map(|write| exists(&write).then(|| news.remove(&write.player).unwrap_or_default()))
            .collect())
    }
}

/// Writes the tables in the same order as a save does, and returns each player's news.
async fn store_news(
    sql: &mut Sql,
    writes: &[&NewsWrite],
) -> Result<IdMap<PlayerId, Vec<NewsItem>>, StoreError> {
    let (mut items, mut seen, mut friendships) = (Vec::new(), Vec::new(), Vec::new());
    let (mut replaced, mut places) = (Vec::new(), Vec::new());
    for write in writes {
        items.extend_from_slice(&write.found.items);
        seen.extend_from_slice(&write.seen);
        friendships.extend_from_slice(&write.found.friendships);
        if let Some(best_places) = &write.found.best_places {
            replaced.push(write.player);
            places.extend_from_slice(best_places);
        }
    }
    sql.put_news(&items).await?;
    sql.mark_news_seen(&seen).await?;
    for write in writes.iter().filter(|write| write.found.must_trim) {
        sql.trim_news(write.player).await?;
    }
    sql.clear_best_places(&replaced).await?;
    sql.raise_best_places(&places).await?;
    sql.update_friendships(&friendships).await?;
    let players: Vec<_> = writes.iter().map(|write| write.player).collect();
    Ok(grouped(sql.news_of(&players).await?, |item| item.player))
}

impl Findings {
    fn is_empty(&self) -> bool {
        self.items.is_empty()
            && self.friendships.is_empty()
            && self.best_places.is_none()
            && !self.must_trim
    }

    fn add(&mut self, player: PlayerId, at: Timestamp, happening: Happening) {
        self.items.push(NewsItem::unseen(player, at, happening));
    }

    fn compare_with_friend(&mut self, services: &Services, friendship: Friendship) {
        let Friendship { player, friend, .. } = friendship;
        let ahead_in = modes_led_by(services, friend, player);
        for &mode in ahead_in
            .iter()
            .filter(|mode| !friendship.ahead_in.contains(mode))
        {
            if let (Some(theirs), Some(own)) =
                (entry(services, mode, friend), entry(services, mode, player))
                && theirs.scored_at >= own.scored_at
            {
                self.add(
                    player,
                    theirs.scored_at,
                    Happening::FriendPassed(mode, overtaker(&theirs)),
                );
            }
        }
        if ahead_in != friendship.ahead_in {
            self.friendships.push(Friendship {
                player,
                friend,
                ahead_in,
            });
        }
    }

    fn compare_places(&mut self, services: &Services, player: PlayerId, stored: &[BestPlace]) {
        for best in stored {
            if let Some((at, happening)) = loss_of(services, *best) {
                self.add(player, at, happening);
            }
        }
        let places = top_places(services, player);
        let is_same =
            places.len() == stored.len() && places.iter().all(|place| stored.contains(place));
        self.best_places = (!is_same).then_some(places);
    }
}

/// Returns the player's place in a past daily as news, unless they did not play it or `stored` has that item
/// already. `erased` has the scores of that day's erased players, who keep their places.
fn place_in_daily(
    services: &Services,
    day: Day,
    player: PlayerId,
    stored: &[NewsItem],
    erased: &[(u64, Timestamp)],
) -> Option<NewsItem> {
    let is_about_it = |item: &NewsItem| matches!(item.happening, Happening::DailyEnded(its_day, _) if its_day == day);
    let standing = standing_on(services, Category::Daily.main(day), player);
    let (own, mut placing) = standing.filter(|_| !stored.iter().any(is_about_it))?;
    let is_ahead = |&&(score, at): &&(u64, Timestamp)| (own.score, at) < (score, own.scored_at);
    placing.rank += erased.iter().filter(is_ahead).count();
    placing.total += erased.len();
    Some(NewsItem::unseen(
        player,
        day.end(),
        Happening::DailyEnded(day, placing),
    ))
}

/// Returns who took a player's best place and when, or `None` if the player still has it.
fn loss_of(services: &Services, best: BestPlace) -> Option<(Timestamp, Happening)> {
    let page = services.core.page(
        Some(best.player),
        all_time(best.mode),
        Rows::top(TOP_PLACES),
        services.now(),
    );
    let placing = page.placing().filter(|placing| placing.rank > best.place)?;
    let mut ahead = page
        .rows
        .iter()
        .take(placing.rank - 1)
        .map(|row| &row.entry);
    Some(if best.place == 1 {
        let leader = ahead.next()?;
        (
            leader.scored_at,
            Happening::LeadLost(best.mode, overtaker(leader)),
        )
    } else {
        // Whoever holds the place may have been pushed down to it, so the latest to score is named.
        let latest = ahead.max_by_key(|entry| entry.scored_at)?;
        (
            latest.scored_at,
            Happening::PlaceLost(best.mode, placing, overtaker(latest)),
        )
    })
}

fn overtaker(entry: &LeaderboardEntry) -> Overtaker {
    Overtaker {
        player: entry.player,
        game: entry.game,
    }
}

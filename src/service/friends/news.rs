//! A player's news.
//!
//! No move tells anyone that they have been passed. A save only records how well a player stands:
//! their best places in the top tens, and the friends whom they lead. The news is gathered when the
//! player arrives or asks, by comparing that record with the leaderboards.

use crate::cluster::{Event, Transaction};
use crate::model::friends::{
    BestPlace, Friendship, Happening, MAX_NEWS, NamedNews, NewsItem, NewsRace, Overtaker,
    TOP_PLACES,
};
use crate::model::id::PlayerId;
use crate::model::listing::RaceOutline;
use crate::model::races::{RunnerRole, house_bot};
use crate::model::rankings::{Category, LeaderboardEntry};
use crate::model::time::{Day, Timestamp};
use crate::service::play::latest::Latest;
use crate::service::play::saving;
use crate::service::races::lobby;
use crate::service::rankings::places::{all_time, entry, modes_led_by, standing_on, top_places};
use crate::service::session::PlayerSession;
use crate::service::{Result, Rows, Services, accounts};
use crate::store::{Sql, StoreError};

/// The changes that gathering a player's news has to store.
#[derive(Default)]
struct Findings {
    items: Vec<NewsItem>,
    friendships: Vec<Friendship>,
    /// The player's new best places, or `None` if the stored ones are right.
    best_places: Option<Vec<BestPlace>>,
}

/// Whether the player can have news. A player who is not stored yet cannot.
pub(crate) fn may_have_any(session: &PlayerSession) -> bool {
    accounts::is_stored(session)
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
    let mut transaction = session.services().begin().await?;
    transaction.sql().mark_news_seen(items).await?;
    Ok(transaction.commit().await?)
}

async fn matching(
    session: &PlayerSession,
    is_wanted: fn(&NewsItem) -> bool,
) -> Result<Vec<NamedNews>> {
    let services = session.services();
    if !may_have_any(session) {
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
    transaction: &mut Transaction<'_>,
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
    if !may_have_any(session) {
        return Ok(Vec::new());
    }
    let mut sql = services.store.read_briefly().await?;
    let mut items = sql.news_of(session.player()).await?;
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
    let mut sql = Latest::of(services, player).read().await?;
    let stored = sql.news_of(player).await?;
    let friendships = sql.friendships_of(&[player]).await?;
    let best_places = sql.best_places_of(player).await?;
    let yesterday = yesterdays_daily(services, &mut sql, player, &stored).await?;
    drop(sql);

    let mut found = Findings::default();
    for friendship in friendships {
        found.compare_with_friend(services, friendship);
    }
    found.compare_places(services, player, &best_places);
    found.items.extend(yesterday);
    if found.is_empty() && stored.len() <= MAX_NEWS {
        return Ok(stored);
    }

    // Someone can take the lead before their player is stored.
    let overtakers = found
        .items
        .iter()
        .filter_map(|item| item.happening.overtaker());
    let overtakers: Vec<_> = overtakers.map(|other| other.player).collect();
    saving::save_players(services, &overtakers).await?;
    let mut transaction = accounts::begin_as(session).await?;
    let sql = transaction.sql();
    // The tables are written in the same order as by a save.
    sql.put_news(&found.items).await?;
    sql.trim_news(player).await?;
    if let Some(places) = &found.best_places {
        sql.clear_best_places(player).await?;
        sql.raise_best_places(places).await?;
    }
    sql.update_friendships(&found.friendships).await?;
    let news = sql.news_of(player).await?;
    transaction.commit().await?;
    Ok(news)
}

impl Findings {
    fn is_empty(&self) -> bool {
        self.items.is_empty() && self.friendships.is_empty() && self.best_places.is_none()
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

/// Returns the player's place in yesterday's daily as news, unless they did not play it or `stored`
/// has that item already.
async fn yesterdays_daily(
    services: &Services,
    sql: &mut Sql,
    player: PlayerId,
    stored: &[NewsItem],
) -> Result<Option<NewsItem>, StoreError> {
    let yesterday = Day(services.now().day().0 - 1);
    let is_about_it = |item: &NewsItem| match item.happening {
        Happening::DailyEnded(day, _) => day == yesterday,
        _ => false,
    };
    let standing = standing_on(services, Category::Daily.main(yesterday), player);
    let Some((entry, placing)) = standing.filter(|_| !stored.iter().any(is_about_it)) else {
        return Ok(None);
    };
    let placing = sql.count_erased_in(yesterday, &entry, placing).await?;
    let happening = Happening::DailyEnded(yesterday, placing);
    Ok(Some(NewsItem::unseen(player, yesterday.end(), happening)))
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

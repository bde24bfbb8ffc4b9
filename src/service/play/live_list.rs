//! The list of games being played now. All who ask share one snapshot of this server's, and one of
//! the other servers', which are asked only while someone here is looking.

use std::cmp::Reverse;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::cluster::PeerRequest;
use crate::model::id::IdSet;
use crate::model::listing::LiveGame;
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::service::Services;
use crate::service::session::Viewer;
use crate::service::site::peers;

pub(crate) use crate::live::{MAX_LISTED, MAX_LIVE_LIST_AGE};

/// A screen lists at most this many games.
pub(crate) const MAX_SHOWN: usize = 100;

/// The other servers' games are fetched for this long after a screen last read them.
const WANTED_FOR: Millis = 3 * SECOND;

#[derive(Default)]
pub(in crate::service) struct GamesElsewhere {
    list: Mutex<FetchedList>,
    /// Whoever fetches holds this lock, and the other readers wait for it.
    fetching: tokio::sync::Mutex<()>,
}

/// The games on the other servers that anyone may watch, best first.
#[derive(Default)]
struct FetchedList {
    games: Arc<[LiveGame]>,
    limit: usize,
    fetched_at: Timestamp,
    read_at: Timestamp,
}

/// Brings the other servers' games up to date, for [`live_games`] with the same limit.
pub(crate) async fn fetch(services: &Services, limit: usize) {
    let lists = &services.games_elsewhere;
    let _fetching = lists.fetching.lock().await;
    let is_fresh = |list: &FetchedList| {
        list.limit >= limit && services.now() - list.fetched_at < MAX_LIVE_LIST_AGE
    };
    if is_fresh(&lists.list.lock()) {
        return;
    }
    let replies = peers::ask_all(services, PeerRequest::LiveGames { limit }).await;
    let mut games: Vec<_> = replies.into_iter().flat_map(|it| it.live_games).collect();
    games.sort_by_key(|game| Reverse(game.score));
    games.truncate(limit);
    let mut list = lists.list.lock();
    list.games = games.into();
    list.limit = limit;
    list.fetched_at = services.now();
}

pub(in crate::service) async fn fetch_if_wanted(services: &Services) {
    let read_at = services.games_elsewhere.list.lock().read_at;
    if services.now() - read_at < WANTED_FOR {
        fetch(services, MAX_SHOWN).await;
        services.core.mark_live_games_fetched();
    }
}

/// Counts the other players' games that the viewer could watch, up to about [`MAX_SHOWN`].
pub(crate) fn count_of_others(viewer: Viewer) -> usize {
    let here = public_games(viewer.services());
    let is_others = |game: &&LiveGame| Some(game.player) != viewer.player();
    let elsewhere = viewer.services().core.live_games_elsewhere();
    MAX_SHOWN.min(here.iter().filter(is_others).count() + elsewhere)
}

/// Lists the games that the viewer can watch, best first. The viewer's own games on this server are
/// always up to date.
pub(crate) fn live_games(viewer: Viewer, limit: usize) -> Vec<LiveGame> {
    let public = public_games(viewer.services());
    let is_others = |game: &&LiveGame| Some(game.player) != viewer.player();
    let others = public.iter().filter(is_others).take(limit);
    let mut games: Vec<_> = others.cloned().collect();
    if let Some(player) = viewer.player() {
        games.extend(
            viewer
                .services()
                .core
                .own_live_games(player, viewer.services().now()),
        );
    }
    let elsewhere = read_fetched(viewer.services());
    if !elsewhere.is_empty() {
        // A player who has games open on two servers is listed once.
        let mut listed: IdSet<_> = games.iter().map(|game| game.target()).collect();
        let best = elsewhere.iter().take(limit);
        games.extend(best.filter(|game| listed.insert(game.target())).cloned());
    }
    games.sort_by_key(|game| Reverse(game.score));
    games.truncate(limit);
    games
}

fn read_fetched(services: &Services) -> Arc<[LiveGame]> {
    let mut list = services.games_elsewhere.list.lock();
    list.read_at = services.now();
    list.games.clone()
}

fn public_games(services: &Services) -> Arc<[LiveGame]> {
    services
        .core
        .public_games(services.load_shedder.max_list_age(), services.now())
}

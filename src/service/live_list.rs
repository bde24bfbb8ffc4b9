//! The list of games being played now. All who ask share one snapshot of this server's, and one of
//! the other servers', which are asked only while someone here is looking.

use std::cmp::Reverse;
use std::sync::Arc;

use parking_lot::Mutex;

use super::viewer::Viewer;
use super::watch::current_game;
use super::{Services, State, peers};
use crate::cluster::PeerRequest;
use crate::live::games::LoadedGame;
use crate::live::players::Registration;
use crate::model::id::IdSet;
use crate::model::listing::{ListVersion, LiveGame};
use crate::model::time::{Millis, SECOND, Timestamp};

pub(crate) const MAX_LISTED: usize = 1000;
/// A screen lists this many at most.
pub(crate) const MAX_SHOWN: usize = 100;
/// On a crowded server, the list is made again no sooner than this.
pub(crate) const MAX_AGE: Millis = 500;

/// The other servers' games are fetched for this long after a screen last read them.
const WANTED_FOR: Millis = 3 * SECOND;

#[derive(Default)]
pub(super) struct LiveLists {
    here: Mutex<Option<LiveList>>,
    elsewhere: Mutex<FetchedList>,
    /// Whoever fetches holds it, and the rest wait for that.
    fetching: tokio::sync::Mutex<()>,
}

/// The games on this server that anyone may watch, best first.
#[derive(Clone)]
struct LiveList {
    games: Arc<[LiveGame]>,
    version: ListVersion,
    made_at: Timestamp,
}

/// The same for the other servers.
#[derive(Default)]
struct FetchedList {
    games: Arc<[LiveGame]>,
    limit: usize,
    fetched_at: Timestamp,
    read_at: Timestamp,
}

/// Brings the other servers' games up to date, for [`live_games`] with the same limit.
pub(crate) async fn fetch(services: &Services, limit: usize) {
    let lists = &services.live_lists;
    let _fetching = lists.fetching.lock().await;
    let is_fresh =
        |list: &FetchedList| list.limit >= limit && services.now() - list.fetched_at < MAX_AGE;
    if is_fresh(&lists.elsewhere.lock()) {
        return;
    }
    let replies = peers::ask_all(services, PeerRequest::LiveGames(limit)).await;
    let mut games: Vec<_> = replies.into_iter().flat_map(|it| it.live_games).collect();
    games.sort_by_key(|game| Reverse(game.score));
    games.truncate(limit);
    let mut list = lists.elsewhere.lock();
    list.games = games.into();
    list.limit = limit;
    list.fetched_at = services.now();
}

pub(super) async fn fetch_if_wanted(services: &Services) {
    let read_at = services.live_lists.elsewhere.lock().read_at;
    if services.now() - read_at < WANTED_FOR {
        fetch(services, MAX_SHOWN).await;
        services.state().topics.mark_scores_changed();
    }
}

/// The games on this server that someone on another could watch. A visitor's are known only here.
pub(super) fn for_others(services: &Services, limit: usize) -> Vec<LiveGame> {
    let anyone = Viewer::new(services, None);
    let now = services.now();
    let state = services.state();
    let is_stored = |game: &&LoadedGame| {
        state.players.registration(game.record().player) == Registration::Stored
    };
    let best_first = state.games.best_first().filter(is_stored);
    let listed = best_first.filter_map(|game| listing(&state, anyone, game, now));
    listed.take(limit.min(MAX_LISTED)).collect()
}

/// How many games of other players the viewer could watch, up to about [`MAX_SHOWN`].
pub(crate) fn count_of_others(viewer: Viewer) -> usize {
    let here = public_list(viewer).games;
    let is_others = |game: &&LiveGame| Some(game.target.player) != viewer.player();
    let elsewhere = viewer.services().state().peers.live_game_count();
    MAX_SHOWN.min(here.iter().filter(is_others).count() + elsewhere)
}

/// The games that the viewer can watch, best first. Their own here are always up to date.
pub(crate) fn live_games(viewer: Viewer, limit: usize) -> Vec<LiveGame> {
    let public = public_list(viewer).games;
    let is_others = |game: &&LiveGame| Some(game.target.player) != viewer.player();
    let others = public.iter().filter(is_others).take(limit);
    let mut games: Vec<_> = others.cloned().collect();
    if let Some(player) = viewer.player() {
        let now = viewer.services().now();
        let state = viewer.services().state();
        let own = state.games.of(player);
        games.extend(own.filter_map(|game| listing(&state, viewer, game, now)));
    }
    let elsewhere = read_fetched(viewer.services());
    if !elsewhere.is_empty() {
        // A player who has games open on two servers is listed once.
        let mut listed: IdSet<_> = games.iter().map(|game| game.target).collect();
        let best = elsewhere.iter().take(limit);
        games.extend(best.filter(|game| listed.insert(game.target)).cloned());
    }
    games.sort_by_key(|game| Reverse(game.score));
    games.truncate(limit);
    games
}

fn read_fetched(services: &Services) -> Arc<[LiveGame]> {
    let mut list = services.live_lists.elsewhere.lock();
    list.read_at = services.now();
    list.games.clone()
}

fn public_list(viewer: Viewer) -> LiveList {
    let services = viewer.services();
    let now = services.now();
    let version = services.state().topics.list_version();
    let max_age = services.load_shedder.max_list_age().min(MAX_AGE);
    let is_fresh = |list: &LiveList| {
        let age = now - list.made_at;
        age < max_age || (list.version == version && age < MAX_AGE)
    };
    if let Some(list) = services.live_lists.here.lock().clone().filter(is_fresh) {
        return list;
    }

    let anyone = Viewer::new(services, None);
    let state = services.state();
    let best_first = state.games.best_first();
    let listed = best_first.filter_map(|game| listing(&state, anyone, game, now));
    let games = listed.take(MAX_LISTED).collect();
    drop(state);
    let list = LiveList {
        games,
        version,
        made_at: now,
    };
    *services.live_lists.here.lock() = Some(list.clone());
    list
}

/// `None` unless this is a game of this server's that the viewer would see by watching its player.
fn listing(state: &State, viewer: Viewer, game: &LoadedGame, now: Timestamp) -> Option<LiveGame> {
    let record = game.record();
    if !game.is_ours() || !game.is_being_played(now) || viewer.check_daily(record, now).is_err() {
        return None;
    }
    let target = record.watch_target();
    let shown = current_game(state, viewer, target, now).ok()?;
    (shown.id == record.id).then(|| LiveGame {
        target,
        name: state.players.name(record.player),
        slot: record.slot(),
        score: record.game.score(),
    })
}

//! The list of games being played now. All who ask share one snapshot of it.

use std::cmp::Reverse;
use std::sync::Arc;

use super::State;
use super::viewer::Viewer;
use super::watch::current_game;
use crate::live::games::LoadedGame;
use crate::model::listing::LiveGame;
use crate::model::time::{Millis, Timestamp};

pub(crate) const MAX_LISTED: usize = 1000;
/// A screen lists this many at most.
pub(crate) const MAX_SHOWN: usize = 100;
/// On a crowded server, the list is made again no sooner than this.
pub(crate) const MAX_AGE: Millis = 500;

/// The games that anyone may watch, best first.
#[derive(Clone)]
pub(super) struct LiveList {
    games: Arc<[LiveGame]>,
    /// Of all lists, as `Topics` counts them.
    version: u64,
    made_at: Timestamp,
}

/// The games that the viewer can watch, best first. Their own are always up to date.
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
    games.sort_by_key(|game| Reverse(game.score));
    games.truncate(limit);
    games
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
    if let Some(list) = services.live_list.lock().clone().filter(is_fresh) {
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
    *services.live_list.lock() = Some(list.clone());
    list
}

/// `None` unless this is the game that the viewer would see by watching its player.
fn listing(state: &State, viewer: Viewer, game: &LoadedGame, now: Timestamp) -> Option<LiveGame> {
    let record = game.record();
    if !game.is_being_played(now) || viewer.check_daily(record, now).is_err() {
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

//! Copies of other servers' games, kept while someone here follows them.
//!
//! They come over the bus. The database gives the first, and the rest while the bus is away.

use crate::live::games::GameSource;
use crate::model::id::{GameId, PlayerId, RaceId, ServerId};
use crate::model::record::GameRecord;
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::model::topic::Topic;
use crate::service::{Services, State};
use crate::store::{StoreError, StoredGame};

/// A followed game is sent again every two seconds, so one that is silent this long is closed.
const MAX_AGE: Millis = 7 * SECOND;
/// Of the watched players whose games are read in one round. Each takes a query.
const MAX_PLAYERS_READ: usize = 100;

pub(in crate::service) fn put(
    state: &mut State,
    record: GameRecord,
    open_on: Option<ServerId>,
    now: Timestamp,
) {
    let id = record.id;
    let source = GameSource {
        open_on,
        heard_at: now,
    };
    if let Some(change) = state.games.copy(record, source) {
        state.game_changed(change);
    }
    state.evict_game_if_idle(id);
}

pub(in crate::service) fn close(state: &mut State, game: GameId, server: ServerId) {
    let is_theirs = |source: GameSource| source.open_on == Some(server);
    let change = state.games.close_copy(game, is_theirs);
    state.games_opened_or_closed(change);
}

pub(super) fn close_all(state: &mut State, is_gone: impl Fn(GameSource) -> bool) {
    for (topic, _) in state.topics.followed() {
        for game in state.games.ids_in(topic) {
            let change = state.games.close_copy(game, &is_gone);
            state.games_opened_or_closed(change);
        }
    }
}

pub(in crate::service) fn close_silent(services: &Services) {
    let now = services.now();
    close_all(&mut services.state(), |from| now - from.heard_at > MAX_AGE);
}

pub(in crate::service) async fn read_of_player(
    services: &Services,
    player: PlayerId,
) -> Result<(), StoreError> {
    let games = services.cluster.games_open_elsewhere(player).await?;
    put_stored(services, games);
    Ok(())
}

/// Reads the followed games as they were last saved, if some server is not heard on the bus.
pub(in crate::service) async fn read_if_unheard(services: &Services) -> Result<(), StoreError> {
    let mut races: Vec<RaceId> = Vec::new();
    let mut players = Vec::new();
    {
        let state = services.state();
        if state.peers.unheard_count(services.now()) == 0 {
            return Ok(());
        }
        for (topic, _) in state.topics.followed() {
            match topic {
                Topic::Race(race) => races.push(race),
                Topic::Games(target) => players.push(target.player),
            }
        }
    }
    if !races.is_empty() {
        let mut sql = services.store.read_briefly().await?;
        put_stored(services, sql.games_in_races(&races).await?);
    }
    for player in players.into_iter().take(MAX_PLAYERS_READ) {
        read_of_player(services, player).await?;
    }
    Ok(())
}

fn put_stored(services: &Services, games: Vec<StoredGame>) {
    let here = services.cluster.server();
    for StoredGame { record, holder } in games {
        let mut state = services.state();
        let open_on = holder.filter(|&server| server != here && state.peers.is_alive(server));
        put(&mut state, record, open_on, services.now());
    }
}

//! Copies of other servers' games, kept while someone here follows them.
//!
//! They come over the bus. The database gives the first, and the rest while the bus is away.

use crate::model::id::{PlayerId, RaceId};
use crate::model::saving::StoredGame;
use crate::model::topic::Topic;
use crate::service::Services;
use crate::store::StoreError;

/// Of the watched players whose games are read in one round. Each takes a query.
const MAX_PLAYERS_READ: usize = 100;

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
    if services.health().unheard_servers == 0 {
        return Ok(());
    }
    for (topic, _) in services.core.watched_topics() {
        match topic {
            Topic::Race(race) => races.push(race),
            Topic::Games(target) => players.push(target.player),
            Topic::Header | Topic::Scores => {}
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
    for game in games {
        services.core.copy_stored_game(game, services.now());
    }
}

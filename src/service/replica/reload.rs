//! Filling memory from the database: at the start, and after missing other servers' events.

use super::events::{ban, close_copies, copy_game, put_race};
use crate::cluster::SavedGame;
use crate::live::leaderboards::Leaderboards;
use crate::model::ban::Bans;
use crate::model::disconnect::DisconnectReason;
use crate::service::Services;
use crate::store::{Revision, StoreError};

/// Reads one moment of the database, and returns its revision. This server's own games stay.
pub(super) async fn reload(services: &Services) -> Result<Revision, StoreError> {
    let now = services.now();
    let mut sql = services.store.snapshot().await?;
    let revision = sql.revision().await?;
    let profiles = sql.profiles().await?.into_iter().collect();
    let mut leaderboards = Leaderboards::default();
    for score in sql.scores(None, now.day()).await? {
        leaderboards.offer(score, now.day());
    }
    let bans = sql.bans().await?;
    let races = sql.current_races(now).await?;
    let open_elsewhere = services.cluster.games_open_elsewhere(&mut sql, now).await?;

    let state = &mut *services.state();
    close_copies(state, |_| true);
    for player in state.players.replace_stored(profiles) {
        state.delete_player(player, DisconnectReason::Forgotten);
    }
    state.leaderboards.replace(leaderboards);
    state.bans = Bans::default();
    for (target, expiry) in bans {
        ban(state, target, expiry);
    }
    state.topics.mark_lists_changed();
    for game in state.games.ids() {
        state.rank_game(game, now);
    }
    let earlier_races = state.races.remove_all();
    // The servers that these rows name count as alive until they have been silent for too long.
    for race in races {
        for server in services.cluster.other_servers_in(&race) {
            state.peers.mark_heard(server, now);
        }
        put_race(state, race);
    }
    for race in earlier_races {
        state.race_changed(race);
    }
    for (record, server) in open_elsewhere {
        state.peers.mark_heard(server, now);
        copy_game(state, server, SavedGame { record, open: true }, now);
    }
    Ok(revision)
}

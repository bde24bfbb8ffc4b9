//! Filling memory from the database: at the start, and after missing other servers' events.

use std::collections::HashSet;

use super::events::{ban, put_race, unlink, unrank};
use crate::cluster::{ReloadCause, Replica};
use crate::live::leaderboards::Leaderboards;
use crate::model::ban::Bans;
use crate::model::disconnect::DisconnectReason;
use crate::service::Services;
use crate::store::{Sql, StoreError};

/// This server's own games stay. Its next save finds out which of them are still its own.
pub(super) async fn reload(
    services: &Services,
    sql: &mut Sql,
    cause: ReloadCause,
) -> Result<(), StoreError> {
    reload_players(services, sql, cause).await?;
    reload_leaderboards(services, sql).await?;
    reload_races(services, sql).await?;
    services.save_all_again();
    Ok(())
}

async fn reload_players(
    services: &Services,
    sql: &mut Sql,
    cause: ReloadCause,
) -> Result<(), StoreError> {
    let logins = services.state().players.stored_logins();
    let online: Vec<_> = logins.iter().map(|&(player, _)| player).collect();
    let profiles = sql.profiles().await?.into_iter().collect();
    let credentials: HashSet<_> = sql.credentials_of(&online).await?.into_iter().collect();
    let settings = sql.settings_of(&online).await?;
    let bans = sql.bans().await?;

    let state = &mut *services.state();
    let why_gone = match cause {
        ReloadCause::RolledBack => DisconnectReason::RolledBack,
        ReloadCause::Start | ReloadCause::MissedEvents => DisconnectReason::Forgotten,
    };
    for player in state.players.replace_stored(profiles) {
        state.delete_player(player, why_gone);
    }
    for login in logins.iter().filter(|login| !credentials.contains(login)) {
        unlink(state, login.0, &login.1);
    }
    for (player, settings) in settings {
        state.players.adopt_settings(player, settings);
    }
    state.bans = Bans::default();
    for (target, expiry) in bans {
        ban(state, target, expiry);
    }
    state.topics.mark_lists_changed();
    Ok(())
}

async fn reload_leaderboards(services: &Services, sql: &mut Sql) -> Result<(), StoreError> {
    let now = services.now();
    let in_memory = services.state().games.ids();
    let removed = sql.removed_among(&in_memory).await?;
    let banned = services.state().bans.all();
    let mut leaderboards = Leaderboards::default();
    for score in sql.scores(None, now.day()).await? {
        leaderboards.offer(score, now.day());
    }
    for player in banned.iter().filter_map(|(target, _)| target.player()) {
        leaderboards.remove(player);
    }

    let state = &mut *services.state();
    state.leaderboards.replace(leaderboards);
    for game in removed {
        unrank(state, game);
    }
    for game in state.games.ids() {
        state.rank_game(game, now);
    }
    state.topics.mark_scores_changed();
    Ok(())
}

async fn reload_races(services: &Services, sql: &mut Sql) -> Result<(), StoreError> {
    let races = sql.current_races(services.now()).await?;
    let state = &mut *services.state();
    let earlier = state.races.remove_all();
    for race in races {
        put_race(state, race);
    }
    for race in earlier {
        state.race_changed(race);
    }
    Ok(())
}

//! Filling memory from the database: at the start, and after missing other servers' events.

use std::collections::HashSet;

use super::events::{ban, put_race, set_rank_status, unlink};
use crate::cluster::{ReloadCause, Replica};
use crate::live::leaderboards::Leaderboards;
use crate::live::members::Members;
use crate::model::announcement::PinnedLine;
use crate::model::ban::{Ban, BanTarget, Bans};
use crate::model::credential::Credential;
use crate::model::disconnect::DisconnectReason;
use crate::model::id::{GameId, IdMap, PlayerId};
use crate::model::player::{PlayerSettings, Profile};
use crate::model::race::Race;
use crate::model::record::RankStatus;
use crate::model::room::Room;
use crate::model::time::Timestamp;
use crate::service::race::offers;
use crate::service::{Services, State, members};
use crate::store::{Sql, StoreError};

/// All that memory keeps of the database, as of one moment.
pub(super) struct StoredSite {
    players: StoredPlayers,
    bans: Vec<(BanTarget, Ban)>,
    members: Members,
    is_members_only: bool,
    hidden_rooms: Vec<Room>,
    pinned: PinnedLine,
    leaderboards: Leaderboards,
    /// Of the games in memory.
    rank_statuses: Vec<(GameId, RankStatus)>,
    races: Vec<Race>,
    /// Those that memory had before that moment.
    known_races: Vec<Race>,
}

struct StoredPlayers {
    profiles: IdMap<PlayerId, Profile>,
    /// These three are of the players who were online before that moment.
    deleted: Vec<PlayerId>,
    unlinked: Vec<(PlayerId, Credential)>,
    settings: Vec<(PlayerId, PlayerSettings)>,
}

impl StoredSite {
    /// `sql` must be a snapshot that has not been read yet.
    pub async fn read(services: &Services, sql: &mut Sql) -> Result<StoredSite, StoreError> {
        let now = services.now();
        let logins = services.state().players.stored_logins();
        let games = services.state().games.ids();
        let known_races: Vec<_> = services.state().races.all().cloned().collect();
        let race_ids: Vec<_> = known_races.iter().map(|race| race.id).collect();
        let players = StoredPlayers::read(logins, sql).await?;
        let mut bans = sql.bans().await?;
        bans.retain(|(_, ban)| !ban.expiry.has_passed(now));
        let mut members = Members::default();
        for stored in sql.memberships().await? {
            members.set(stored.credential, Some(stored.membership));
        }
        let mut leaderboards = Leaderboards::default();
        for score in sql.scores(None, now.day()).await? {
            leaderboards.offer(score, now.day());
        }
        Ok(StoredSite {
            players,
            bans,
            members,
            is_members_only: sql.is_members_only().await?,
            hidden_rooms: sql.hidden_rooms().await?,
            pinned: sql.pinned_line().await?,
            leaderboards,
            rank_statuses: sql.rank_statuses(&games).await?,
            races: sql.current_races(&race_ids, now).await?,
            known_races,
        })
    }

    /// This server's own games stay. Its next save finds out which of them are still its own.
    pub fn fill_memory(self, services: &Services, cause: ReloadCause) {
        let now = services.now();
        let settings = {
            let mut current = services.settings.write();
            current.load_access(self.is_members_only);
            current.snapshot()
        };
        let mut state = services.state();
        self.players.fill_memory(&mut state, cause);
        state.leaderboards.replace(self.leaderboards);
        state.bans = Bans::default();
        for (target, terms) in self.bans {
            ban(&mut state, &settings, target, terms);
        }
        state.members = self.members;
        members::end_strangers_sessions(&mut state, &settings);
        state.hidden_rooms = self.hidden_rooms.into_iter().collect();
        state.pin(self.pinned);
        rank_own_games(&mut state, self.rank_statuses, now);
        replace_races(&mut state, self.races, self.known_races, cause);
        offers::close_doubtful(&mut state, services.cluster.server(), now);
        state.topics.mark_lists_changed();
        drop(state);
        services.save_all_again();
    }
}

impl StoredPlayers {
    async fn read(
        mut logins: Vec<(PlayerId, Credential)>,
        sql: &mut Sql,
    ) -> Result<StoredPlayers, StoreError> {
        let mut online: Vec<_> = logins.iter().map(|&(player, _)| player).collect();
        let profiles: IdMap<_, _> = sql.profiles().await?.into_iter().collect();
        let credentials: HashSet<_> = sql.credentials_of(&online).await?.into_iter().collect();
        let settings = sql.settings_of(&online).await?;
        online.retain(|player| !profiles.contains_key(player));
        logins.retain(|login| !credentials.contains(login));
        Ok(StoredPlayers {
            profiles,
            deleted: online,
            unlinked: logins,
            settings,
        })
    }

    fn fill_memory(self, state: &mut State, cause: ReloadCause) {
        let why_gone = match cause {
            ReloadCause::RolledBack => DisconnectReason::RolledBack,
            ReloadCause::Start | ReloadCause::MissedEvents => DisconnectReason::Forgotten,
        };
        state.players.replace_stored(self.profiles);
        for player in self.deleted {
            state.delete_player(player, why_gone.clone());
        }
        for (player, credential) in self.unlinked {
            unlink(state, player, &credential);
        }
        for (player, settings) in self.settings {
            state.players.adopt_settings(player, settings);
        }
    }
}

fn rank_own_games(state: &mut State, stored: Vec<(GameId, RankStatus)>, now: Timestamp) {
    for (game, status) in stored {
        let known = state.games.get(game).map(|game| game.record().rank_status);
        if status == RankStatus::Removed || known == Some(RankStatus::Removed) {
            set_rank_status(state, game, status);
        }
    }
    for game in state.games.ids() {
        state.rank_game(game, now);
    }
    state.topics.mark_scores_changed();
}

/// A database that has gone back may have lost moves, so it cuts the races that are on.
fn replace_races(state: &mut State, stored: Vec<Race>, known: Vec<Race>, cause: ReloadCause) {
    let mut stored: IdMap<_, _> = stored.into_iter().map(|race| (race.id, race)).collect();
    let mut races = Vec::new();
    for known in known {
        match Race::reconciled(stored.remove(&known.id), Some(&known)) {
            Some(race) => races.push(race),
            None => drop(state.races.remove(known.id)),
        }
        state.race_changed(known.id);
    }
    for mut race in races.into_iter().chain(stored.into_values()) {
        for player in Vec::from_iter(race.players().filter(|&it| !state.players.is_known(it))) {
            race.remove_erased(player);
        }
        let id = race.id;
        let is_cut = race.was_cut || cause == ReloadCause::RolledBack;
        put_race(state, race);
        if is_cut {
            state.races.mark_cut(id);
        }
    }
}

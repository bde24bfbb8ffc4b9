//! Bringing memory into line with the database: by one committed event, or by reading all of it.

use std::collections::{HashMap, HashSet};

use super::rankings::Leaderboards;
use super::sessions::SessionInfo;
use super::{Core, State};
use crate::cluster::{Event, ReloadCause};
use crate::live::directory::settings::ServerSettings;
use crate::model::accounts::{Credential, DisconnectReason, PlayerSettings, Profile};
use crate::model::id::{GameId, IdMap, PlayerId};
use crate::model::moderation::{AdminReason, Ban, BanTarget, Membership};
use crate::model::play::{RankStatus, Topic};
use crate::model::races::Race;
use crate::model::rankings::RankedScore;
use crate::model::site::{PinnedLine, StoredSiteState};
use crate::model::time::Timestamp;

/// What memory has that a reload must ask the database about.
pub(crate) struct Inventory {
    /// Each credential that a stored player has logged in with here.
    pub logins: Vec<(PlayerId, Credential)>,
    pub games: Vec<GameId>,
    pub races: Vec<Race>,
}

/// All that memory keeps of the database, as of one moment.
pub(crate) struct StoredSite {
    /// What memory had just before that moment.
    pub before: Inventory,
    pub profiles: IdMap<PlayerId, Profile>,
    /// The credentials of the players in `before`.
    pub credentials: HashSet<(PlayerId, Credential)>,
    /// The settings of the players in `before`.
    pub settings: Vec<(PlayerId, PlayerSettings)>,
    /// The statuses of the games in `before`.
    pub rank_statuses: Vec<(GameId, RankStatus)>,
    pub bans: Vec<(BanTarget, Ban)>,
    pub memberships: HashMap<Credential, Membership>,
    pub site: StoredSiteState,
    pub leaderboards: Leaderboards,
    pub races: Vec<Race>,
}

impl Core {
    pub fn apply(&self, event: Event, now: Timestamp) {
        self.lock().apply(event, now);
    }

    /// Takes the site's state as it is now stored.
    pub fn set_site(&self, site: StoredSiteState) {
        let mut state = self.lock();
        state.directory.set_site(site);
        state.site_changed();
    }

    /// Takes the operator's settings as they have been read again.
    pub fn set_settings(&self, settings: &ServerSettings) {
        let mut state = self.lock();
        state.directory.set_settings(settings);
        state.site_changed();
    }

    /// Notes that the database now has this choice of access.
    pub fn mark_access_saved(&self, is_members_only: bool) {
        self.lock().directory.mark_access_saved(is_members_only);
    }

    /// Pins a line in place of the current one, and returns it. Empty text unpins.
    pub fn pin(&self, text: &str, until: Option<Timestamp>, now: Timestamp) -> PinnedLine {
        let mut state = self.lock();
        let (_, current) = state.directory.announcements();
        let line = PinnedLine {
            text: text.into(),
            // The new line must win even if another server's clock is ahead.
            made_at: now.max(current.made_at + 1),
            until,
        };
        state.apply(Event::Pinned(line.clone()), now);
        line
    }

    /// Lifts one ban whose time is up, and returns its target.
    pub fn lift_expired_ban(&self, now: Timestamp) -> Option<BanTarget> {
        let mut state = self.lock();
        let target = state.directory.first_ended_ban(now)?;
        state.end_ban(&target);
        Some(target)
    }

    pub fn inventory(&self) -> Inventory {
        let state = self.lock();
        Inventory {
            logins: state.players.stored_logins(),
            games: state.games.ids(),
            races: state.races.all().cloned().collect(),
        }
    }

    /// Fills memory from the database. This server's own games stay, and its next save finds out which
    /// of them are still its own.
    pub fn reload(&self, mut stored: StoredSite, cause: ReloadCause, now: Timestamp) {
        let logins = stored.before.logins;
        let deleted = logins
            .iter()
            .map(|login| login.0)
            .filter(|it| !stored.profiles.contains_key(it));
        let deleted: Vec<_> = deleted.collect();
        let why_deleted = match cause {
            ReloadCause::RolledBack => DisconnectReason::RolledBack,
            ReloadCause::Start | ReloadCause::MissedEvents => DisconnectReason::Forgotten,
        };
        stored.bans.retain(|(_, ban)| !ban.expiry.has_passed(now));

        let mut state = self.lock();
        state.directory.reload(
            stored.profiles,
            state.players.online(),
            &stored.bans,
            stored.memberships,
        );
        state.directory.set_site(stored.site);
        state.directory.remember_written_access();
        for player in deleted {
            state.delete_player(player, why_deleted.clone());
        }
        for (player, credential) in logins.iter().filter(|it| !stored.credentials.contains(it)) {
            state.unlink(*player, credential);
        }
        for (player, settings) in stored.settings {
            state.players.adopt_settings(player, settings);
        }
        state.leaderboards.replace(stored.leaderboards);
        for (target, ban) in &stored.bans {
            state.enforce_ban(target, ban);
        }
        state.site_changed();
        state.rank_own_games(stored.rank_statuses, now);
        state.replace_races(stored.races, stored.before.races, cause);
        state.close_doubtful_offers(now);
        drop(state);
        self.save_all_again();
    }
}

impl State {
    pub(super) fn apply(&mut self, event: Event, now: Timestamp) {
        match event {
            Event::Profile { player, profile } => {
                // The first profile of a player who is new elsewhere is on no screen yet.
                let old = self.directory.set_profile(player, Some(profile.clone()));
                if old.is_some_and(|old| old != profile) {
                    self.topics.mark_changed(Topic::Header);
                }
                self.profile_changed(player);
            }
            Event::Settings { player, settings } => {
                self.players.adopt_settings(player, settings);
                self.sessions.wake_player(player);
            }
            Event::Score(score) => self.settle_score(score, now),
            Event::Reranked { player, scores } => self.rerank(player, scores, now),
            Event::Unranked { game } => self.set_rank_status(game, RankStatus::Removed),
            Event::Restored { game, standing } => self.set_rank_status(game, standing),
            Event::Superseded { game } => self.remove_game(game),
            Event::Taken { game, epoch } => {
                if self
                    .games
                    .ours(game)
                    .is_some_and(|ours| ours.record().epoch < epoch)
                {
                    self.abandon_game(game);
                }
            }
            Event::Deleted { player, was_linked } => self.delete_player(
                player,
                match was_linked {
                    true => DisconnectReason::Linked,
                    false => DisconnectReason::Forgotten,
                },
            ),
            Event::Kicked { player, at, reason } => self.kick(player, at, &reason),
            Event::News { player } => self.sessions.mark_news(player),
            Event::Unlinked { player, credential } => self.unlink(player, &credential),
            Event::Race(race) => self.put_race(*race),
            Event::RunFinished { race, player } => {
                self.races.mark_finished(race, player);
                self.race_changed(race);
            }
            Event::GoodGame { race, player } => {
                self.races.add_good_game(race, player);
                self.race_changed(race);
            }
            Event::RaceOffer(offer) => self.post_offer(offer),
            Event::OfferClosed { player } => self.close_offer(player),
            Event::Banned { target, ban } if ban.expiry.has_passed(now) => self.end_ban(&target),
            Event::Banned { target, ban } => {
                self.directory.set_ban(&target, Some(ban.clone()));
                self.enforce_ban(&target, &ban);
            }
            Event::Unbanned { target } => self.directory.set_ban(&target, None),
            Event::Admitted { credential } => {
                self.set_membership(credential, Some(Membership::Admitted))
            }
            Event::Revoked { credential, reason } => {
                self.set_membership(credential, Some(Membership::Revoked(reason)))
            }
            Event::MemberErased { credential } => self.set_membership(credential, None),
            Event::Announced(announcement) => {
                self.directory.announce(announcement);
                self.topics.mark_changed(Topic::Header);
            }
            Event::Pinned(line) => {
                self.directory.pin(line);
                self.topics.mark_changed(Topic::Header);
            }
            // The site's state is read again, and comes to `Core::set_site`.
            Event::SiteChanged
            | Event::AccessChanged { .. }
            | Event::RoomHidden { .. }
            | Event::RoomUnhidden { .. } => {}
            Event::Unknown => {}
        }
    }

    fn set_membership(&mut self, credential: Credential, membership: Option<Membership>) {
        let sessions = self.sessions_with(&credential);
        self.directory.set_membership(credential, membership);
        self.end_if_strangers(sessions);
    }

    /// Carries out a change of the site's state or settings, which may concern any session.
    fn site_changed(&mut self) {
        if self.directory.settings().is_members_only() {
            self.end_if_strangers(self.sessions.ids());
        }
        self.topics.mark_changed(Topic::Header);
    }

    /// Ends the sessions that a ban covers, and takes a banned player off the leaderboards.
    fn enforce_ban(&mut self, target: &BanTarget, ban: &Ban) {
        let sessions = match target {
            BanTarget::Player(player) => {
                self.leaderboards.remove(*player);
                self.scores_changed();
                self.sessions.ids_of(*player)
            }
            BanTarget::Key(credential) => self.sessions_with(credential),
            BanTarget::Range(range) => {
                let settings = self.directory.settings();
                let is_admin =
                    |info: &SessionInfo| settings.is_admin(&info.credential, info.address);
                let mut ids = self.sessions.ids_from(*range);
                ids.retain(|&id| !self.sessions.get(id).is_some_and(is_admin));
                ids
            }
        };
        for id in sessions {
            self.sessions
                .disconnect(id, DisconnectReason::Banned(ban.clone()));
        }
    }

    /// Lifts a ban whose time is up. A player's scores come back once the database can be read.
    fn end_ban(&mut self, target: &BanTarget) {
        self.directory.set_ban(target, None);
        if let Some(player) = target.player() {
            self.leaderboards.mark_outdated(player);
        }
    }

    fn kick(&mut self, player: PlayerId, at: Timestamp, reason: &AdminReason) {
        for id in self.sessions.ids_of(player) {
            if self.sessions.get(id).is_some_and(|info| info.since <= at) {
                self.sessions
                    .disconnect(id, DisconnectReason::Kicked(reason.clone()));
            }
        }
    }

    fn unlink(&mut self, player: PlayerId, credential: &Credential) {
        if self.players.online_with(credential) == Some(player) {
            for id in self.sessions_with(credential) {
                self.sessions.disconnect(id, DisconnectReason::Unlinked);
            }
        }
        self.players.unlink(credential);
    }

    /// Takes the score at which a game has ended or been closed on another server.
    fn settle_score(&mut self, score: RankedScore, now: Timestamp) {
        // A server that died may have told of moves that it never saved.
        let shown = self.leaderboards.entries_of(&score);
        if shown.map(|shown| shown.moves).max() > Some(score.entry.moves) {
            self.leaderboards.mark_outdated(score.entry.player);
        }
        if self.games.ours(score.entry.game).is_none() {
            self.rank(score, now);
            self.peers.mark_game_closed(score.entry.game);
            self.scores_changed();
        }
    }

    /// Notes that an admin has removed or restored a game, and wakes its player to be told.
    fn set_rank_status(&mut self, game: GameId, status: RankStatus) {
        if status == RankStatus::Removed {
            self.leaderboards.mark_removed(game);
        } else {
            self.leaderboards.mark_restored(game);
        }
        self.games.set_rank_status(game, status);
        if let Some(session) = self.games.get(game).and_then(|game| game.session()) {
            self.sessions.wake(session);
        }
    }

    fn rank_own_games(&mut self, stored: Vec<(GameId, RankStatus)>, now: Timestamp) {
        for (game, status) in stored {
            let known = self.games.get(game).map(|game| game.record().rank_status);
            if status == RankStatus::Removed || known == Some(RankStatus::Removed) {
                self.set_rank_status(game, status);
            }
        }
        for game in self.games.ids() {
            self.rank_game(game, now);
        }
        self.scores_changed();
    }

    /// A database that has gone back may have lost moves, so it cuts the races that are on.
    fn replace_races(&mut self, stored: Vec<Race>, known: Vec<Race>, cause: ReloadCause) {
        let mut stored: IdMap<_, _> = stored.into_iter().map(|race| (race.id, race)).collect();
        let mut races = Vec::new();
        for known in known {
            match Race::reconciled(stored.remove(&known.id), Some(&known)) {
                Some(race) => races.push(race),
                None => drop(self.races.remove(known.id)),
            }
            self.race_changed(known.id);
        }
        for mut race in races.into_iter().chain(stored.into_values()) {
            for player in Vec::from_iter(race.players().filter(|&it| !self.directory.exists(it))) {
                race.remove_erased(player);
            }
            let id = race.id;
            let is_cut = race.was_cut || cause == ReloadCause::RolledBack;
            self.put_race(race);
            if is_cut {
                self.races.mark_cut(id);
            }
        }
    }
}

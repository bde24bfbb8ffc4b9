//! Keeping memory in step with the database, and so with the other servers that share it.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{Instant, timeout};

use super::Hub;
use super::state::{Holder, State};
use super::transaction::WriteLock;
use crate::model::event::{DisconnectReason, Event, Presence, SavedGame};
use crate::model::id::{IdMap, ServerId};
use crate::model::ranking::Rankings;
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::store::{Change, Revision, RosterEntry, Sql, StoreError};

/// How long a missed notification can delay a change.
const POLL: Duration = Duration::from_millis(250);
const HEARTBEAT: Duration = Duration::from_secs(2);
/// Changes of presence are told no more often than this.
const PRESENCE_GAP: Duration = Duration::from_millis(400);
/// A server that is silent for this long is taken to be dead.
const SILENCE: Millis = 7 * SECOND;

impl Hub {
    /// Builds the leaderboards, bans and races from one moment of the database, and gives its revision.
    pub(super) async fn reload(&self) -> Result<Revision, StoreError> {
        let now = self.now();
        let mut sql = self.store.snapshot().await?;
        let revision = sql.revision().await?;
        let mut profiles: IdMap<_, _> = sql.profiles().await?.into_iter().collect();
        let mut rankings = Rankings::default();
        for score in sql.scores(None, now.day()).await? {
            rankings.offer(score, now.day());
        }
        let (bans, races) = (sql.bans().await?, sql.current_races(now).await?);
        let open = if self.store.is_shared() { sql.open_games(now + -SILENCE).await? } else { Vec::new() };

        let mut state = self.state.lock();
        for player in state.online.keys().copied().collect::<Vec<_>>() {
            if !state.is_stored(player) {
                profiles.extend(state.profiles.get(&player).map(|profile| (player, profile.clone())));
            } else if !profiles.contains_key(&player) {
                state.expel(player, DisconnectReason::Forgotten);
            }
        }
        state.drop_mirrors(|_| true);
        state.races.clear();
        (state.profiles, state.rankings) = (profiles, rankings);
        state.set_bans(bans);
        for game in state.games.keys().copied().collect::<Vec<_>>() {
            state.rank_game(game, now);
        }
        // The servers that these rows name get one spell of silence to prove that they are alive.
        for race in races {
            let lobby = race.entrants.iter().filter(|_| self.store.is_shared() && race.starts_at.is_none());
            lobby
                .filter(|entrant| entrant.server != self.server)
                .for_each(|entrant| state.hear_from(entrant.server, now));
            state.set_race(race);
        }
        for (record, server) in open {
            if let Some(server) = server.filter(|&server| server != self.server) {
                state.hear_from(server, now);
                state.mirror(server, SavedGame { record, held: true }, now);
            }
        }
        Ok(revision)
    }

    /// Applies the changes that follow on from `seen`. It stops short if some are gone.
    pub(super) async fn catch_up(&self, seen: &mut WriteLock<'_>, sql: &mut Sql) -> Result<(), StoreError> {
        for Change { revision, server, events } in sql.changes_after(**seen).await? {
            let Some(events) = events.filter(|_| revision == **seen + 1) else { break };
            self.apply(server, events);
            **seen = revision;
        }
        Ok(())
    }

    /// For a server that cannot catch up.
    pub(super) async fn start_over(&self, seen: &mut WriteLock<'_>) -> Result<(), StoreError> {
        tracing::warn!("missed changes made by other servers; reloading the leaderboards");
        **seen = self.reload().await?;
        Ok(())
    }

    async fn pull(&self) -> Result<(), StoreError> {
        let mut sql = self.store.read().await?;
        let latest = sql.revision().await?;
        let mut seen = self.turn().await?;
        if *seen < latest {
            self.catch_up(&mut seen, &mut sql).await?;
        }
        drop(sql);
        if *seen < latest { self.start_over(&mut seen).await } else { Ok(()) }
    }

    /// Brings the next save forward, if other servers may be about to look.
    pub(super) fn tell_peers_soon(&self) {
        if self.store.is_shared() {
            self.save_soon.notify_one();
        }
    }

    pub(super) async fn keep_in_touch(self: Arc<Hub>) {
        let news = Notify::new();
        let follow = async {
            let (mut told, mut told_at) = (Presence::default(), Instant::now() - HEARTBEAT);
            loop {
                let _ = timeout(POLL, news.notified()).await;
                let mut reached = self.pull().await;
                if reached.is_ok() && told_at.elapsed() >= PRESENCE_GAP {
                    let (presence, moved) = {
                        let state = self.state.lock();
                        (state.presence(), state.roster_changed)
                    };
                    if moved || presence != told || told_at.elapsed() >= HEARTBEAT {
                        reached = self.tell_presence(presence.clone()).await;
                        (told, told_at) = (presence, Instant::now());
                    }
                }
                self.state.lock().judge_peers(reached.is_ok(), self.now());
            }
        };
        tokio::join!(self.store.listen(|| news.notify_one()), follow);
    }

    pub(super) async fn tell_presence(&self, presence: Presence) -> Result<(), StoreError> {
        let mut change = self.begin().await?;
        let roster = {
            let mut state = self.state.lock();
            std::mem::take(&mut state.roster_changed).then(|| state.roster())
        };
        if let Some(roster) = roster {
            change.sql.put_roster(self.server, &roster).await?;
        }
        change.tell(Event::Presence(presence));
        change.commit().await
    }
}

impl State {
    fn presence(&self) -> Presence {
        Presence { host_key: self.host_key.clone(), players: self.playing, watchers: self.topics.watchers() }
    }

    pub(super) fn roster(&self) -> Vec<RosterEntry> {
        let playing = self.visits.values().filter(|visit| visit.playing);
        playing
            .map(|visit| RosterEntry {
                player: visit.player,
                name: self.name(visit.player),
                address: visit.address,
                since: visit.since,
                server: self.server,
            })
            .collect()
    }

    /// Forgets servers that have gone silent. While the database is away, silence means nothing.
    fn judge_peers(&mut self, reached: bool, now: Timestamp) {
        self.cut_off = !reached;
        if !reached {
            self.roster_changed = true;
            self.peers.values_mut().for_each(|peer| peer.heard_at = now);
        }
        let dead: Vec<_> =
            self.peers.extract_if(|_, peer| now - peer.heard_at > SILENCE).map(|(id, _)| id).collect();
        if !dead.is_empty() {
            self.version += 1;
            self.drop_mirrors(|server| dead.contains(&server));
        }
    }

    fn drop_mirrors(&mut self, of: impl Fn(ServerId) -> bool) {
        let mut dropped = Vec::new();
        for (&id, live) in &mut self.games {
            if let Holder::Peer { server, held } = &mut live.holder
                && of(*server)
            {
                *held = false;
                dropped.push(id);
            }
        }
        dropped.into_iter().for_each(|game| self.evict_game_if_idle(game));
    }
}

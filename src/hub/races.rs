//! Entering races, and running against finished ones.
//!
//! The database holds each race's entrants and start time, and changes to them
//! take turns there, so the runners may be on any servers.

use super::herald::Topic;
use super::seating::Start;
use super::state::State;
use super::transaction::Transaction;
use super::{GameLease, Hub, PlayerSession, RequestError, Subscription};
use crate::coach::house;
use crate::game::playback::Playback;
use crate::model::event::Event;
use crate::model::id::{PlayerId, RaceId};
use crate::model::listing::PastRace;
use crate::model::name::Name;
use crate::model::race::{COUNTDOWN, Entrant, JoinError, MAX_RUNNERS, Race, Room};
use crate::model::record::{GameKind, GameRecord, GameSlot, RankStatus};
use crate::model::runner::{Runner, RunnerRole};
use crate::model::time::{MINUTE, Timestamp};
use crate::store::StoreError;

const CHALLENGERS_SHOWN: usize = 50;
const RECENT_RACES: usize = 30;

/// A lane as it ended, and its moves if it can be run against.
pub(crate) type Recorded = (Runner, Option<Playback>);

impl State {
    fn run_in(&self, race: RaceId, player: PlayerId) -> Option<&GameRecord> {
        self.games_of(player).map(|live| &live.record).find(|record| record.kind == GameKind::Race(race))
    }

    /// Marks the entrants whose boards have blocked since the race was read.
    fn freshened(&self, mut race: Race) -> Race {
        for entrant in &mut race.entrants {
            entrant.finished |= self.run_in(race.id, entrant.player).is_some_and(|record| record.ended);
        }
        race
    }

    /// Whether an entrant has left the lobby, or their server has died.
    fn has_left(&self, race: RaceId, entrant: &Entrant) -> bool {
        if entrant.server == self.server {
            !self.topics.is_followed_by(Topic::Race(race), entrant.player)
        } else {
            !self.peers.contains_key(&entrant.server)
        }
    }

    /// Frees the races that ended a while ago, and their games.
    pub(super) fn drop_past_races(&mut self, now: Timestamp) {
        let past = self.races.extract_if(|_, race| race.ends_at().is_some_and(|end| end + MINUTE < now));
        if past.count() > 0 {
            let idle: Vec<_> =
                self.games.iter().filter(|(_, live)| !live.is_held()).map(|(&id, _)| id).collect();
            idle.into_iter().for_each(|game| self.evict_game_if_idle(game));
        }
    }
}

impl Hub {
    /// Frees the places of those who have left lobbies.
    pub(super) async fn tidy_lobbies(&self) -> Result<(), StoreError> {
        let untidy: Vec<_> = {
            let state = self.state.lock();
            let lobbies = state.races.values().filter(|race| race.starts_at.is_none());
            let deserted =
                |race: &&Race| race.entrants.iter().any(|entrant| state.has_left(race.id, entrant));
            lobbies.filter(deserted).map(|race| race.id).collect()
        };
        for id in untidy {
            self.change_race(id, |_| {}).await?;
        }
        Ok(())
    }

    async fn change_race(&self, id: RaceId, edit: impl FnOnce(&mut Race)) -> Result<(), StoreError> {
        let mut change = self.begin().await?;
        let Some(mut race) = change.sql.race(id).await? else {
            self.state.lock().races.remove(&id);
            return Ok(());
        };
        self.drop_leavers(&mut race);
        edit(&mut race);
        put(change, race).await
    }

    fn drop_leavers(&self, race: &mut Race) {
        let (state, id) = (self.state.lock(), race.id);
        race.drop_entrants(|entrant| state.has_left(id, entrant), self.now());
    }
}

async fn put(mut change: Transaction<'_>, race: Race) -> Result<(), StoreError> {
    change.sql.put_race(&race).await?;
    change.tell(Event::Race(race));
    change.commit().await
}

impl PlayerSession {
    /// Enters a room's race or a quick match, or returns to one. The place in a lobby lasts as long
    /// as the subscription. `rematch_of` is how many ran the last race, or 0.
    pub async fn enter_race(
        &self,
        room: Option<Room>,
        rematch_of: usize,
    ) -> Result<(Race, Subscription), RequestError> {
        let (hub, player) = (&self.hub, self.player);
        let mut change = self.begin_change().await?;
        let now = hub.now();
        let candidates = match &room {
            Some(room) => change.sql.race_in_room(room).await?.into_iter().collect(),
            None => change.sql.quick_matches(player, now).await?,
        };
        let mut candidates: Vec<_> =
            candidates.into_iter().map(|race| hub.state.lock().freshened(race)).collect();
        candidates.retain(|race| !race.is_over(now));
        if room.is_none() {
            let admits = |race: &Race| race.clone().join(player, hub.server, true, now).is_ok();
            candidates.retain(|race| race.entrant(player).map_or_else(|| admits(race), |own| !own.finished));
            candidates.sort_by_key(|race| race.entrant(player).is_some());
        }
        let mut race = candidates
            .pop()
            .unwrap_or_else(|| Race::new(RaceId(hub.next_id()), room, hub.new_seed(), rematch_of, now));
        let subscription = self.subscribe_to_race(race.id);
        hub.drop_leavers(&mut race);
        race.join(player, hub.server, rematch_of > 0, now).map_err(|closed| match closed {
            JoinError::Full => RequestError::RoomFull,
            JoinError::Started => RequestError::RaceStarted,
        })?;
        put(change, race.clone()).await?;
        Ok((race, subscription))
    }

    /// A race that is on, or only just over.
    pub fn current_race(&self, id: RaceId) -> Option<Race> {
        self.hub.state.lock().races.get(&id).cloned()
    }

    /// The race whose clock is running for this player, if they dropped out of one.
    pub fn unfinished_race(&self) -> Option<Race> {
        let (state, now) = (self.hub.state.lock(), self.hub.now());
        let entered =
            state.races.values().filter(|race| race.entrant(self.player).is_some() && race.has_started(now));
        let mut entered = entered.map(|race| state.freshened(race.clone()));
        entered.find(|race| !race.is_over(now) && race.entrant(self.player).is_some_and(|own| !own.finished))
    }

    /// How many are waiting for the next race in this race's room.
    pub fn waiting_for_rematch(&self, race: &Race) -> usize {
        let (state, now) = (self.hub.state.lock(), self.hub.now());
        let mut next = state.races.values().filter(|next| next.room.is_some() && next.room == race.room);
        next.find(|next| !next.has_started(now)).map_or(0, |next| next.entrants.len())
    }

    pub fn subscribe_to_race(&self, race: RaceId) -> Subscription {
        self.subscribe(Topic::Race(race))
    }

    pub async fn toggle_ready(&self, race: RaceId) -> Result<(), RequestError> {
        self.hub.spend_change(self.player)?;
        Ok(self.hub.change_race(race, |race| race.toggle_ready(self.player, self.hub.now())).await?)
    }

    /// Brings a race and its entrants' lanes up to date with what memory knows.
    pub fn follow_race(&self, race: &mut Race, runners: &mut Vec<Runner>) {
        let state = self.hub.state.lock();
        match state.races.get(&race.id) {
            Some(current) => *race = state.freshened(current.clone()),
            // A lobby is deleted when its last place is given up.
            None if race.starts_at.is_none() => race.entrants.clear(),
            None => {}
        }
        runners.retain(
            |runner| !matches!(runner.role, RunnerRole::Entrant(player) if race.entrant(player).is_none()),
        );
        for &Entrant { player, .. } in &race.entrants {
            let runner = state.run_in(race.id, player).map(|record| Runner::of(record, state.name(player)));
            match runners.iter_mut().find(|runner| runner.is(player)) {
                Some(known) => *known = runner.unwrap_or_else(|| known.clone()),
                None => runners.push(runner.unwrap_or_else(|| {
                    Runner::at_start(RunnerRole::Entrant(player), state.name(player), race)
                })),
            }
        }
    }

    /// The player's own run: in the race itself if they entered it, and as a challenger if not.
    pub async fn run_race(&self, race: &Race) -> Result<GameLease, RequestError> {
        let start = match race.starts_at.filter(|_| race.entrant(self.player).is_some()) {
            Some(at) => Start { seed: race.seed, at, rank_status: RankStatus::Ranked },
            None => {
                Start { seed: race.seed, at: self.hub.now() + COUNTDOWN, rank_status: RankStatus::Challenge }
            }
        };
        self.sit(GameSlot::classic(GameKind::Race(race.id)), start).await
    }

    /// The runs that count in a race's standings.
    async fn runs_of(&self, race: &Race, challengers: usize) -> Result<Vec<GameRecord>, RequestError> {
        let mut records: Vec<GameRecord> = {
            let state = self.hub.state.lock();
            let players = race.entrants.iter().map(|entrant| entrant.player).chain([self.player]);
            let in_race = state
                .games
                .values()
                .map(|live| &live.record)
                .filter(|record| record.kind == GameKind::Race(race.id));
            // Finding challengers takes a look at every live game, so it is done only if they are wanted.
            match challengers {
                0 => players.filter_map(|player| state.run_in(race.id, player)).cloned().collect(),
                _ => in_race.cloned().collect(),
            }
        };
        records
            .extend(self.hub.store.read().await?.records_of_race(race.id, self.player, challengers).await?);
        records.sort_by_key(|record| record.id);
        records.dedup_by_key(|record| record.id);
        let state = self.hub.state.lock();
        records.retain(|record| {
            record.rank_status != RankStatus::Removed && state.bans.on_player(record.player).is_none()
        });
        Ok(records)
    }

    /// The lanes of a race as they are stored.
    pub async fn lanes_of(&self, race: &Race) -> Result<Vec<Runner>, RequestError> {
        let records = self.runs_of(race, 0).await?;
        Ok(records.iter().map(|record| Runner::of(record, self.hub.name_of(record.player))).collect())
    }

    /// A finished race with its standings. The entrants' lanes come with their moves.
    pub async fn finished_race(&self, id: RaceId) -> Result<(Race, Vec<Recorded>), RequestError> {
        let race = self.hub.store.read().await?.race(id).await?.ok_or(RequestError::UnknownRace)?;
        let race = self.hub.state.lock().freshened(race);
        if !race.is_over(self.hub.now()) {
            return Err(RequestError::RaceNotOver);
        }
        let mut runners = Vec::from_iter(self.house_bot(&race));
        for record in self.runs_of(&race, CHALLENGERS_SHOWN).await? {
            let is_ghost = record.rank_status == RankStatus::Ranked
                && runners.iter().flat_map(|(_, playback)| playback).count() < MAX_RUNNERS;
            let playback = if is_ghost { Some(self.hub.playback(&record).await?) } else { None };
            runners.push((Runner::of(&record, self.hub.name_of(record.player)), playback));
        }
        Ok((race, runners))
    }

    pub fn house_bot(&self, race: &Race) -> Option<Recorded> {
        let playback = Playback::new(race.start(), house::run(race.has_house_bot().then(|| race.start())?));
        let mut end = playback.clone();
        end.seek(u32::MAX);
        // No player can have this name: it holds a space.
        let runner = Runner::at_start(RunnerRole::HouseBot, Name::stored("house bot"), race);
        Some((Runner { game: *end.game(), blocked: end.game().is_over(), ..runner }, Some(playback)))
    }

    /// Finished races, newest first.
    pub async fn recent_races(&self) -> Result<Vec<PastRace>, RequestError> {
        let (now, mut past) = (self.hub.now(), Vec::new());
        // Races that are still running would crowd out the finished ones on a busy site.
        let running = self.hub.state.lock().races.len();
        let races = self.hub.store.read().await?.recent_races(now, RECENT_RACES + running).await?;
        for race in races {
            let race = self.hub.state.lock().freshened(race);
            if race.is_over(now) && past.len() < RECENT_RACES {
                let mut runners = self.lanes_of(&race).await?;
                let attempted = race.entrant(self.player).is_some()
                    || runners.iter().any(|runner| runner.is(self.player));
                runners.retain(|runner| matches!(runner.role, RunnerRole::Entrant(_)));
                runners.extend(self.house_bot(&race).map(|(runner, _)| runner));
                past.push(PastRace {
                    winner: runners.into_iter().min_by_key(Runner::place),
                    attempted,
                    race,
                });
            }
        }
        Ok(past)
    }
}

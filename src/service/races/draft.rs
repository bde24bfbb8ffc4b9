//! The steps that change races and offers, taken in batches.
//!
//! A step names its locks, and is a function of a [`Draft`]. A batch locks and reads all that its steps need,
//! applies them in order in memory, and writes the result once. So a crowd takes as many round trips as one
//! player, and a hundred who enter one room make one write.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::events;
use crate::cluster::{Event, Transaction};
use crate::model::id::{IdMap, IdSet, PlayerId, RaceId, grouped};
use crate::model::play::RankStatus;
use crate::model::races::{
    CALL_OFFS_COUNT_FOR, LONGEST_RACE, Offer, Race, Room, SERIES_BREAK, Strength,
};
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::service::batch::Batched;
use crate::service::play::latest;
use crate::service::{RequestError, Result, Services};
use crate::store::{LockKey, Sql, StoreError};

/// From the start of a countdown, a runner's board may wait for this many commits: the race's own, a save, and
/// the claim of their game.
const COMMITS_BEFORE_BOARD: u32 = 3;
const LONGEST_POSTPONEMENT: Duration = Duration::from_secs(15);

/// What a step needs to be locked and read.
#[derive(Default)]
pub(super) struct Needs {
    pub locks: Vec<LockKey>,
    /// The player for whom the step calls [`Draft::check_free`].
    pub entrant: Option<PlayerId>,
    /// The player for whom the step calls [`Draft::asker`].
    pub asker: Option<PlayerId>,
}

impl From<LockKey> for Needs {
    fn from(lock: LockKey) -> Needs {
        Needs {
            locks: vec![lock],
            ..Needs::default()
        }
    }
}

pub(in crate::service) struct RaceStep {
    needs: Needs,
    apply: Box<dyn Fn(&mut Draft) + Send + Sync>,
}

/// Takes a step, and returns its answer once it has committed. A step that refuses must leave the draft as it
/// was. It may be applied again to a new draft, if its batch fails.
pub(super) async fn take_step<T: Send + 'static>(
    services: &Services,
    needs: Needs,
    step: impl Fn(&mut Draft) -> T + Send + Sync + 'static,
) -> Result<T, StoreError> {
    let answer = Arc::new(Mutex::new(None));
    let slot = answer.clone();
    let apply = Box::new(move |draft: &mut Draft| *slot.lock() = Some(step(draft)));
    services
        .batchers
        .race_steps
        .insist(RaceStep { needs, apply })
        .await?;
    answer.lock().take().ok_or(StoreError::Unreachable)
}

impl Batched for RaceStep {
    type Answer = ();
    const TAKES_LOCKS: bool = true;

    async fn serve(services: &Arc<Services>, batch: &[RaceStep]) -> Result<Vec<()>, StoreError> {
        let locks: Vec<_> = batch
            .iter()
            .flat_map(|step| step.needs.locks.clone())
            .collect();
        let mut transaction = services.begin_locked(&locks).await?;
        let mut draft = Draft::read(services, transaction.sql(), &locks).await?;
        let entrants: Vec<_> = batch.iter().filter_map(|step| step.needs.entrant).collect();
        let askers: Vec<_> = batch.iter().filter_map(|step| step.needs.asker).collect();
        draft
            .read_players(transaction.sql(), &entrants, &askers)
            .await?;
        for step in batch {
            (step.apply)(&mut draft);
        }
        draft.write(&mut transaction).await?;
        transaction.commit().await?;
        Ok(vec![(); batch.len()])
    }
}

/// What the database says of a player who asks for a race of two.
pub(super) struct Asker {
    pub strength: Strength,
    /// The start times of the rated races that they have lately called off.
    pub call_offs: Vec<Timestamp>,
    pub avoids: Arc<[PlayerId]>,
}

/// The locked races and the offers, as the steps so far have left them. Whatever it lacks is as memory has it.
pub(super) struct Draft<'a> {
    pub services: &'a Arc<Services>,
    /// One time holds for the whole batch.
    pub now: Timestamp,
    races: IdMap<RaceId, Race>,
    /// The race that each locked room's name leads to, or else that room's last race.
    rooms: BTreeMap<Room, RaceId>,
    /// The races to write, in the order of their first changes.
    changed: Vec<RaceId>,
    /// Those of them that now get their rooms' names, and those whose countdowns have now begun.
    new_lobbies: Vec<RaceId>,
    started: Vec<RaceId>,
    holds_offers: bool,
    /// The askers whose offers have changed, each with the offer that they now have.
    offers: Vec<(PlayerId, Option<Offer>)>,
    challenges: IdMap<PlayerId, RaceId>,
    askers: IdMap<PlayerId, Asker>,
    events: Vec<Event>,
}

/// Reading and writing the database.
impl<'a> Draft<'a> {
    async fn read(
        services: &'a Arc<Services>,
        sql: &mut Sql,
        locks: &[LockKey],
    ) -> Result<Draft<'a>, StoreError> {
        let ids: Vec<_> = locks.iter().filter_map(LockKey::race).collect();
        let mut races = read_locked(services, sql, &ids).await?;
        let mut names: Vec<_> = locks.iter().filter_map(LockKey::room).cloned().collect();
        let mut rooms = BTreeMap::new();
        let mut add = |stored: Race| {
            if let Some(race) = services.core.reconcile(stored.id, Some(stored))
                && let Some(room) = race.room().filter(|&room| !rooms.contains_key(room))
            {
                rooms.insert(room.clone(), race.id);
                races.insert(race.id, race);
            }
        };
        for race in sql.races_in_rooms(&names).await? {
            names.retain(|name| race.room() != Some(name));
            add(race);
        }
        // A room has no race under its name after its lobby has emptied.
        for race in sql
            .last_races_in(&names, services.now() - LONGEST_RACE - SERIES_BREAK)
            .await?
        {
            add(race);
        }
        Ok(Draft {
            services,
            now: services.now(),
            races,
            rooms,
            changed: Vec::new(),
            new_lobbies: Vec::new(),
            started: Vec::new(),
            holds_offers: locks.contains(&LockKey::Offers),
            offers: Vec::new(),
            challenges: IdMap::default(),
            askers: IdMap::default(),
            events: Vec::new(),
        })
    }

    async fn read_players(
        &mut self,
        sql: &mut Sql,
        entrants: &[PlayerId],
        askers: &[PlayerId],
    ) -> Result<(), StoreError> {
        let mut games = latest::games_in_progress(self.services, sql, entrants).await?;
        games.retain(|record| record.rank_status == RankStatus::Challenge);
        self.challenges = games
            .iter()
            .filter_map(|it| Some((it.player, it.kind.race()?)))
            .collect();

        let ratings = sql.ratings(askers).await?;
        let call_offs = grouped(
            sql.call_offs(askers, self.now - CALL_OFFS_COUNT_FOR)
                .await?,
            |it| it.0,
        );
        let avoids = grouped(sql.avoided_by(askers).await?, |it| it.0);
        self.now = self.services.now();
        for player in askers {
            let asker = Asker {
                strength: ratings
                    .get(player)
                    .map(|it| it.at(self.now))
                    .unwrap_or_default()
                    .strength,
                call_offs: call_offs
                    .get(player)
                    .into_iter()
                    .flatten()
                    .map(|it| it.1)
                    .collect(),
                avoids: avoids
                    .get(player)
                    .into_iter()
                    .flatten()
                    .map(|it| it.1)
                    .collect(),
            };
            self.askers.insert(*player, asker);
        }
        Ok(())
    }

    /// Races are published before offers, so that an asker never finds both their race and their offer missing.
    async fn write(mut self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let mut races: Vec<_> = self
            .changed
            .iter()
            .filter_map(|id| self.races.remove(id))
            .collect();
        for race in races
            .iter_mut()
            .filter(|race| self.started.contains(&race.id))
        {
            race.postpone(postponement(self.services, transaction));
        }
        super::put(transaction, &races, self.now).await?;
        if !self.new_lobbies.is_empty() {
            transaction.sql().give_rooms_to(&self.new_lobbies).await?;
        }
        let races = races.into_iter().map(|race| Event::Race(Box::new(race)));
        let offers = self
            .offers
            .into_iter()
            .map(|(player, offer)| offer.map_or(Event::OfferClosed { player }, Event::RaceOffer));
        for event in races.chain(offers).chain(self.events) {
            transaction.publish(event);
        }
        Ok(())
    }
}

/// Returns how much longer a countdown must be, for the runners to have their boards at its end. It is in whole
/// seconds, and so is nothing unless the database is very slow.
fn postponement(services: &Services, transaction: &Transaction) -> Millis {
    if services.clock.is_stopped() {
        return 0;
    }
    let delay = transaction.last_commit_took() * COMMITS_BEFORE_BOARD;
    delay.min(LONGEST_POSTPONEMENT).as_secs() as Millis * SECOND
}

/// Races.
impl Draft<'_> {
    /// Returns a locked race without those who have left its lobby, or `None` if it is gone.
    pub fn race(&self, id: RaceId) -> Option<Race> {
        let mut race = self.races.get(&id)?.clone();
        self.services.core.gather(&mut race, None, self.now);
        Some(race)
    }

    /// Returns the race that holds a locked room, or else a new lobby. Nobody has been taken out of it.
    pub fn race_to_enter(&self, room: &Room) -> Race {
        let last = self.rooms.get(room).and_then(|id| self.races.get(id));
        let open = events::open_round(self.services, room, self.now);
        if let Some(race) = last.filter(|race| race.holds_room(open, self.now)) {
            return race.clone();
        }
        let (id, seed) = (
            RaceId(self.services.next_id()),
            self.services.seeds.for_new_game(),
        );
        Race::lobby(id, seed, room.clone(), last, self.now)
    }

    pub fn put(&mut self, race: Race) {
        let (id, old) = (race.id, self.races.get(&race.id));
        if !race.is_gathering() && old.is_none_or(Race::is_gathering) {
            self.started.push(id);
        }
        if let Some(room) = race.room().filter(|_| old.is_none()) {
            let replaced = self.rooms.insert(room.clone(), id);
            self.new_lobbies.retain(|&lobby| Some(lobby) != replaced);
            self.new_lobbies.push(id);
        }
        if !self.changed.contains(&id) {
            self.changed.push(id);
        }
        self.races.insert(id, race);
    }

    pub fn publish(&mut self, event: Event) {
        self.events.push(event);
    }
}

/// Offers.
impl Draft<'_> {
    pub fn offer_of(&self, player: PlayerId) -> Option<Offer> {
        match self.offers.iter().find(|(asker, _)| *asker == player) {
            Some((_, offer)) => offer.clone(),
            None => self.services.core.offer_of(player),
        }
    }

    /// Counts the open offers. One that this batch has closed or replaced may still be counted.
    pub fn offer_count(&self) -> usize {
        self.services.core.offer_count() + self.opened_offers().count()
    }

    /// Finds the open offer that suits this one best.
    pub fn rival_for(&self, offer: &Offer) -> Option<Offer> {
        let core = &self.services.core;
        let mut rivals = core.rivals_for(offer, self.now);
        rivals.retain(|rival| self.offers.iter().all(|(asker, _)| *asker != rival.asker));
        let opened = self
            .opened_offers()
            .filter(|it| offer.suits(it, self.now) && core.can_be_paired(it, self.now));
        rivals
            .into_iter()
            .chain(opened.cloned())
            .min_by_key(|rival| offer.gap_to(rival))
    }

    /// Replaces or closes a player's offer.
    pub fn set_offer(&mut self, player: PlayerId, offer: Option<Offer>) {
        self.offers.retain(|(asker, _)| *asker != player);
        self.offers.push((player, offer));
    }

    pub fn asker(&self, player: PlayerId) -> Option<&Asker> {
        self.askers.get(&player)
    }

    fn opened_offers(&self) -> impl Iterator<Item = &Offer> {
        self.offers.iter().filter_map(|(_, offer)| offer.as_ref())
    }
}

/// A player is in one race at a time.
impl Draft<'_> {
    /// Checks that [`Draft::free`] can make a player free for a new race. It fails with
    /// [`RequestError::Contested`] if they have a lobby or an offer that is not locked.
    pub fn check_free(&self, player: PlayerId) -> Result<()> {
        let known = self.services.core.engagement(player, self.now);
        let is_unlocked = |id: &RaceId| !self.races.contains_key(id);
        let locked = self
            .races
            .values()
            .find(|race| race.is_run_by(player, self.now));
        if let Some(race) = locked
            .map(|race| race.id)
            .or(known.running.filter(is_unlocked))
        {
            return Err(RequestError::InRace(race));
        }
        if let Some(&race) = self.challenges.get(&player) {
            return Err(RequestError::InChallenge(race));
        }
        let has_unlocked_lobby = known.lobby.is_some_and(|(id, _)| is_unlocked(&id));
        if has_unlocked_lobby || (known.offer.is_some() && !self.holds_offers) {
            return Err(RequestError::Contested);
        }
        Ok(())
    }

    /// Closes a player's offer, and takes them out of any lobby but `staying_in`.
    pub fn free(&mut self, player: PlayerId, staying_in: Option<RaceId>) {
        if self.offer_of(player).is_some() {
            self.set_offer(player, None);
        }
        let is_left = |race: &&Race| {
            race.is_gathering() && race.entrant(player).is_some() && Some(race.id) != staying_in
        };
        if let Some(mut lobby) = self.races.values().find(is_left).cloned() {
            self.services
                .core
                .gather(&mut lobby, Some(player), self.now);
            self.put(lobby);
        }
    }
}

/// Reads races that are locked, with all that this server knows of them. Those that are gone are left out.
pub(super) async fn read_locked(
    services: &Services,
    sql: &mut Sql,
    ids: &[RaceId],
) -> Result<IdMap<RaceId, Race>, StoreError> {
    let stored = sql.races(ids).await?;
    let mut stored: IdMap<_, _> = stored.into_iter().map(|race| (race.id, race)).collect();
    let reconciled = |id: RaceId| Some((id, services.core.reconcile(id, stored.remove(&id))?));
    Ok(IdSet::from_iter(ids.iter().copied())
        .into_iter()
        .filter_map(reconciled)
        .collect())
}

//! Finding the game that a player is to play, wherever it is, and making this terminal its owner.

use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};
use tokio::time::{Instant, sleep};

use super::state::{Holder, Live, SessionId, State};
use super::{GameLease, Hub, PlayerSession, RequestError};
use crate::game::{Game, Mode, Seed};
use crate::model::event::Event;
use crate::model::id::{GameId, PlayerId, ServerId};
use crate::model::record::{GameKind, GameRecord, GameSlot, RankStatus};
use crate::model::time::Timestamp;
use crate::store::StoreError;

/// How long another server has to save a game and let go of it.
const HANDOVER: Duration = Duration::from_secs(2);
const HANDOVER_POLL: Duration = Duration::from_millis(25);
const CLAIM_ATTEMPTS: usize = 3;

/// How a game begins, if the player has none to resume.
pub(super) struct Start {
    pub seed: Seed,
    pub at: Timestamp,
    pub rank_status: RankStatus,
}

impl PlayerSession {
    /// Resumes or starts a game in this mode, or in the one last played.
    pub async fn play(&self, mode: Option<Mode>) -> Result<GameLease, RequestError> {
        let mode = mode.unwrap_or(self.preferences().mode);
        self.sit(GameSlot::solo(mode), self.start_now(self.hub.new_seed())).await
    }

    pub async fn play_as_bot(&self, mode: Mode) -> Result<GameLease, RequestError> {
        self.sit(GameSlot { kind: GameKind::Bot, mode }, self.start_now(self.hub.new_seed())).await
    }

    /// Today's attempt, which may be over.
    pub async fn play_daily(&self) -> Result<GameLease, RequestError> {
        let at = self.hub.now();
        let seed = Sha256::new().chain_update(self.hub.secret.bytes()).chain_update(at.day().0.to_be_bytes());
        let seed = <[u8; 32]>::from(seed.finalize()).into();
        self.sit(
            GameSlot::classic(GameKind::Daily(at.day())),
            Start { seed, at, rank_status: RankStatus::Ranked },
        )
        .await
    }

    fn start_now(&self, seed: Seed) -> Start {
        Start { seed, at: self.hub.now(), rank_status: RankStatus::Ranked }
    }

    pub(super) async fn sit(&self, slot: GameSlot, start: Start) -> Result<GameLease, RequestError> {
        let (hub, player) = (&self.hub, self.player);
        let seating = hub.state.lock().online.get(&player).map(|online| online.seating.clone());
        let _turn = seating.ok_or(RequestError::UnknownPlayer)?.lock_owned().await;

        // Whatever memory has in the slot is newer than what the database has.
        let ask_database = {
            let mut state = hub.state.lock();
            let ours = || state.games_of(player).filter(|live| live.is_ours() && live.record.slot() == slot);
            let any = ours().next().is_some();
            let resumable = ours().filter(|live| slot.kind.has_one_attempt() || !live.record.ended).last();
            if let Some(record) = resumable.map(|live| live.record.clone()) {
                let holder = state.holder(self.id);
                return Ok(state.seat(hub, record, holder, hub.now()));
            }
            !any && state.is_stored(player)
        };
        let stored = if ask_database { hub.fetch(player, slot).await? } else { None };

        let mut state = hub.state.lock();
        if stored.is_none() && !state.can_take_more() {
            return Err(RequestError::Unavailable);
        }
        let record = stored.unwrap_or_else(|| GameRecord {
            rank_status: start.rank_status,
            ..GameRecord::new(
                GameId(hub.next_id()),
                player,
                slot.kind,
                Game::new(slot.mode, start.seed),
                start.at,
            )
        });
        let holder = state.holder(self.id);
        Ok(state.seat(hub, record, holder, hub.now()))
    }
}

impl State {
    fn holder(&mut self, visit: SessionId) -> Holder {
        Holder::Session { visit, ticket: self.next_ticket() }
    }

    /// Gives `holder` the run, and takes its slot from any other terminal.
    pub(super) fn seat(
        &mut self,
        hub: &Arc<Hub>,
        record: GameRecord,
        holder: Holder,
        now: Timestamp,
    ) -> GameLease {
        let (id, player, slot, shared) = (record.id, record.player, record.slot(), hub.store.is_shared());
        let mut live = Live { record, holder, changes: 0, active_at: now };
        let view = live.record.clone();
        if let Some(known) = self.games.get(&id) {
            // A save may be under way, and must still find its count of changes.
            live.changes = known.changes;
            self.ring_holder(known.holder);
        }
        self.insert_game(live);
        for other in self.game_ids_of(player) {
            if other != id
                && self.games.get(&other).is_some_and(|live| live.record.slot() == slot && live.is_held())
            {
                self.release(other, shared);
            }
        }
        if shared || view.game.moves() == 0 {
            self.game_changed(id);
        }
        if slot.kind != GameKind::Bot {
            self.change_habits(player, |settings| {
                settings.last_game = Some(id);
                if slot.kind == GameKind::Solo {
                    settings.preferences.mode = slot.mode;
                }
            });
        }
        self.publicise(id);
        hub.tell_peers_soon();
        // Made last: a seat that a panic dropped here would wait for the lock that its caller holds.
        GameLease::at(hub.clone(), &view, holder)
    }
}

impl Hub {
    /// The stored game to resume in a slot, now owned by this server.
    async fn fetch(&self, player: PlayerId, slot: GameSlot) -> Result<Option<GameRecord>, RequestError> {
        for _ in 0..CLAIM_ATTEMPTS {
            let mut games = self.store.read().await?.games_in_slot(player, slot).await?;
            let Some((record, owner)) = games.pop() else { return Ok(None) };
            if !self.store.is_shared() && games.is_empty() {
                return Ok(Some(record));
            }
            if let Some(owner) = owner.filter(|owner| self.state.lock().peers.contains_key(owner)) {
                self.ask_for(record.id, owner).await?;
            }
            let mut change = self.begin().await?;
            // Two servers can each start a game in one slot at one moment. The earlier ends here.
            for (earlier, _) in games {
                change.sql.end_game(earlier.id).await?;
                change.tell(Event::Superseded(earlier.id));
            }
            let claimed = change.sql.claim(record.id, record.epoch, self.server).await?;
            change.commit().await?;
            if let Some(record) = claimed.filter(|record| slot.kind.has_one_attempt() || !record.ended) {
                return Ok(Some(record));
            }
        }
        Err(RequestError::Contested)
    }

    /// Asks `owner` to let go of a game, and waits until it has or its time is up.
    async fn ask_for(&self, game: GameId, owner: ServerId) -> Result<(), StoreError> {
        self.broadcast(Event::Wanted(game)).await?;
        let deadline = Instant::now() + HANDOVER;
        while Instant::now() < deadline {
            sleep(HANDOVER_POLL).await;
            if self.store.read().await?.game(game).await?.is_none_or(|(_, holder)| holder != Some(owner)) {
                break;
            }
        }
        Ok(())
    }
}

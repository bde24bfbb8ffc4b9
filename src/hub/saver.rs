//! The one writer of games: everything that changed, in one transaction, about once a second.
//!
//! A change stays in `State::unsaved` until a save that saw it has committed,
//! so a failed or cancelled save needs no undoing.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::yield_now;
use tokio::time::{Instant, sleep, timeout_at};

use super::Hub;
use super::receipts::SaveResult;
use super::state::{Registration, Unsaved};
use super::transaction::Transaction;
use crate::model::event::{Event, Presence, SavedGame};
use crate::model::record::GameKind;
use crate::store::{GameToSave, RegistrationOutcome, SaveOutcome, StoreError};

const PERIOD: Duration = Duration::from_secs(1);
/// Other servers see a move only once it is saved.
const SHARED_PERIOD: Duration = Duration::from_millis(500);
const MIN_GAP: Duration = Duration::from_millis(25);
const COMPLAIN_EVERY: Duration = Duration::from_secs(30);
/// Rows copied out of memory under one hold of the lock, so that no move waits long for it.
const CHUNK: usize = 64;
/// A save rests a millisecond or two between chunks, so that moves do not queue behind it.
/// Past this many rows that would take too long.
const MAX_ROWS_AT_LEISURE: usize = 200 * CHUNK;

impl Hub {
    pub(super) async fn keep_saving(self: Arc<Hub>) {
        let period = if self.store.is_shared() { SHARED_PERIOD } else { PERIOD };
        let mut complained: Option<Instant> = None;
        loop {
            let started = Instant::now();
            let saved = self.save().await;
            self.state.lock().save_failed = saved.is_err();
            match saved {
                Ok(()) if complained.take().is_some() => {
                    tracing::info!("the database is back, and all is saved")
                }
                Ok(()) => {}
                Err(error) => {
                    self.metrics.save_failures.inc();
                    if complained.is_none_or(|at| at.elapsed() >= COMPLAIN_EVERY) {
                        complained = Some(Instant::now());
                        let unsaved_moves = self.state.lock().unsaved_moves;
                        tracing::error!(%error, unsaved_moves, "cannot save; play goes on, and saving is retried");
                    }
                }
            }
            sleep(MIN_GAP).await;
            let _ = timeout_at(started + period, self.save_soon.notified()).await;
        }
    }

    /// Lets go of every game and saves, trying until `deadline`. Call it with the workers stopped.
    pub async fn save_last(&self, deadline: Instant) -> Result<(), StoreError> {
        {
            let mut state = self.state.lock();
            for game in state.games.keys().copied().collect::<Vec<_>>() {
                state.release(game, self.store.is_shared());
            }
        }
        let (mut failure, set_aside) = (StoreError::Timeout, self.metrics.rows_set_aside.get());
        while let Ok(saved) = timeout_at(deadline, self.save()).await {
            let Err(error) = saved else {
                if self.store.is_shared() {
                    let _ = timeout_at(deadline, self.tell_presence(Presence::default())).await;
                }
                return if self.metrics.rows_set_aside.get() == set_aside {
                    Ok(())
                } else {
                    Err(StoreError::Rejected)
                };
            };
            failure = error;
            if timeout_at(deadline, sleep(MIN_GAP)).await.is_err() {
                break;
            }
        }
        Err(failure)
    }

    /// Saves all that changed before this call.
    pub(super) async fn save(&self) -> Result<(), StoreError> {
        let (started, moves) = (self.now(), self.state.lock().unsaved_moves);
        // Names and keys can clash, so newcomers have a transaction of their own.
        self.save_matching(|row| matches!(row, Unsaved::NewPlayer(_))).await?;
        self.save_matching(|row| !matches!(row, Unsaved::NewPlayer(_))).await?;
        let mut state = self.state.lock();
        state.unsaved_moves = state.unsaved_moves.saturating_sub(moves);
        state.saved_until = started;
        Ok(())
    }

    /// A batch that the database rejects is halved until the bad row stands alone, and is set aside.
    pub(super) async fn save_matching(&self, wanted: impl Fn(&Unsaved) -> bool) -> Result<(), StoreError> {
        let mut rows: Vec<Unsaved> = self.state.lock().unsaved.iter().copied().filter(wanted).collect();
        rows.sort_unstable();
        let mut batches = vec![rows.as_slice()];
        while let Some(batch) = batches.pop().filter(|batch| !batch.is_empty()) {
            match (self.save_batch(batch).await?, batch) {
                (None, _) => {}
                (Some(error), &[row]) => {
                    tracing::error!(%error, ?row, "the database rejects a row; setting it aside");
                    self.metrics.rows_set_aside.inc();
                    self.state.lock().set_aside(row);
                }
                (Some(_), _) => {
                    let (first, second) = batch.split_at(batch.len() / 2);
                    batches.extend([second, first]);
                }
            }
        }
        Ok(())
    }

    /// Gives the database's objection, if it has one to these rows. Any other failure is an outage.
    async fn save_batch(&self, rows: &[Unsaved]) -> Result<Option<StoreError>, StoreError> {
        let mut change = self.begin().await?;
        let mut receipts = Vec::with_capacity(rows.len());
        // On a shared database, every other server would wait through the rests too.
        let rests =
            rows.len() <= MAX_ROWS_AT_LEISURE && !self.store.is_shared() && !self.closed.is_cancelled();
        for (index, chunk) in rows.chunks(CHUNK).enumerate() {
            if index > 0 && rests {
                sleep(Duration::from_millis(1)).await;
            }
            let written = async {
                self.write_newcomers(&mut change, chunk, &mut receipts).await?;
                self.write_games(&mut change, chunk, &mut receipts).await?;
                self.write_habits(&mut change, chunk, &mut receipts).await
            };
            match written.await {
                Err(error) if error.is_rejection() => return Ok(Some(error)),
                written => written?,
            }
        }
        let _turn = change.commit_and_keep_turn().await?;
        for chunk in receipts.chunks(4 * CHUNK) {
            let now = self.now();
            chunk.iter().for_each(|receipt| self.state.lock().note(receipt, now));
            yield_now().await;
        }
        Ok(None)
    }

    async fn write_newcomers(
        &self,
        change: &mut Transaction<'_>,
        rows: &[Unsaved],
        receipts: &mut Vec<SaveResult>,
    ) -> Result<(), StoreError> {
        for row in rows {
            let Unsaved::NewPlayer(id) = *row else { continue };
            let Some(mut new_player) = self.state.lock().new_player(id) else { continue };
            receipts.push(loop {
                match change.sql.register_player(&new_player, self.now()).await? {
                    RegistrationOutcome::NameTaken => {
                        new_player.profile.name =
                            self.free_name(&mut change.sql, None, &new_player.credential).await?
                    }
                    RegistrationOutcome::CredentialTaken(of) => {
                        break SaveResult::Duplicate { new_player: id, of };
                    }
                    RegistrationOutcome::Done => {
                        change.tell(Event::Profile(id, new_player.profile));
                        break SaveResult::Enrolled(id);
                    }
                }
            });
        }
        Ok(())
    }

    async fn write_games(
        &self,
        change: &mut Transaction<'_>,
        rows: &[Unsaved],
        receipts: &mut Vec<SaveResult>,
    ) -> Result<(), StoreError> {
        let shared = self.store.is_shared();
        let (games, changes): (Vec<_>, Vec<_>) = {
            let state = self.state.lock();
            let live = rows.iter().filter_map(|row| match row {
                Unsaved::Game(game) => state.games.get(game),
                _ => None,
            });
            live.filter(|live| live.is_ours() && state.is_stored(live.record.player))
                .map(|live| {
                    let server = (shared && live.is_held()).then_some(self.server);
                    (GameToSave { record: live.record.clone(), server }, live.changes)
                })
                .unzip()
        };
        let outcomes = change.sql.save_games(&games).await?;
        let (mut saved, mut bots) = (Vec::new(), BTreeSet::new());
        for ((GameToSave { record, server }, changes), outcome) in
            games.into_iter().zip(changes).zip(outcomes)
        {
            receipts.push(SaveResult::Game { id: record.id, changes, outcome });
            if record.kind == GameKind::Bot && record.ended {
                bots.insert((record.player, record.game.mode()));
            }
            if shared && outcome != SaveOutcome::Stale {
                saved.push(SavedGame { record, held: server.is_some() });
            }
        }
        if !saved.is_empty() {
            change.tell(Event::Saved(saved));
        }
        for (player, mode) in bots {
            let pruned = change.sql.prune_bot_games(player, mode).await?;
            let mut state = self.state.lock();
            if pruned.iter().any(|&game| state.rankings.shows(player, game)) {
                state.misranked.insert(player);
            }
        }
        Ok(())
    }

    async fn write_habits(
        &self,
        change: &mut Transaction<'_>,
        rows: &[Unsaved],
        receipts: &mut Vec<SaveResult>,
    ) -> Result<(), StoreError> {
        let mut players = Vec::new();
        for row in rows {
            if let Unsaved::PlayerSettings(player) = *row
                && let Some(online) = self.state.lock().online.get(&player)
                && online.footing == Registration::Enrolled
            {
                players.push((player, online.settings));
                receipts.push(SaveResult::PlayerSettings { player, changes: online.changes });
            }
        }
        change.sql.save_settings(&players, self.now()).await?;
        if self.store.is_shared() && !players.is_empty() {
            change.tell(Event::PlayerSettings(players));
        }
        Ok(())
    }
}

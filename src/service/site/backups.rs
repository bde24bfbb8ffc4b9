//! Agreeing which server of a site writes the next daily backup, and when.

use std::pin::pin;
use std::time::Duration;

use tokio::time::timeout;

use crate::model::site::DailyBackup;
use crate::model::time::{DAY, HOUR, Millis, Timestamp};
use crate::service::Services;
use crate::store::StoreError;

/// A backup that has failed, or whose server has stopped, is tried again after this long.
const RETRY_AFTER: Millis = HOUR;
const RENEW_EVERY: Duration = Duration::from_secs(600);

/// One server's right to write the backup that is due.
#[derive(Clone)]
pub(crate) struct BackupTurn {
    pub stored: DailyBackup,
    pub started_at: Timestamp,
    pub database_bytes: u64,
}

/// Why a backup is not a good one.
pub(crate) enum Failure {
    Passing(String),
    /// Another try would end in the same way, so it waits for the next day.
    Lasting(String),
}

impl Failure {
    pub fn text(&self) -> &str {
        let (Failure::Passing(text) | Failure::Lasting(text)) = self;
        text
    }
}

/// Reads how the backups stand, and notes that for the status.
pub(crate) async fn last(services: &Services) -> Result<DailyBackup, StoreError> {
    let stored = services.store.read_briefly().await?.daily_backup().await?;
    let last = stored.unwrap_or_else(|| DailyBackup {
        tag: format!("{:08x}", rand::random::<u32>()),
        ..DailyBackup::default()
    });
    services.upkeep.lock().backup = Some(last.clone());
    Ok(last)
}

/// Takes the turn if a backup is due, or is wanted early, and no other server has taken it since `last`
/// was read.
pub(crate) async fn take_turn(
    services: &Services,
    last: DailyBackup,
    is_wanted: bool,
) -> Result<Option<BackupTurn>, StoreError> {
    let now = services.now();
    // Only a clock that was wrong can have set a time so far ahead.
    let is_due = last.due_at <= now || last.due_at > now + DAY + HOUR;
    if !is_due && !is_wanted {
        return Ok(None);
    }
    let database_bytes = services
        .store
        .read_briefly()
        .await?
        .database_bytes()
        .await?;
    let stored = DailyBackup {
        due_at: now + RETRY_AFTER,
        error: None,
        ..last
    };
    let is_first = store(services, &stored, last.due_at).await?;
    Ok(is_first.then_some(BackupTurn {
        stored,
        started_at: now,
        database_bytes,
    }))
}

/// Keeps other servers from taking the turn until `work` is done.
pub(crate) async fn keep_turn<T>(
    services: &Services,
    turn: &mut BackupTurn,
    work: impl Future<Output = T>,
) -> T {
    let mut work = pin!(work);
    loop {
        if let Ok(done) = timeout(RENEW_EVERY, &mut work).await {
            return done;
        }
        let renewed = DailyBackup {
            due_at: services.now() + RETRY_AFTER,
            ..turn.stored.clone()
        };
        if let Ok(true) = store(services, &renewed, turn.stored.due_at).await {
            turn.stored = renewed;
        }
    }
}

pub(crate) async fn finish(
    services: &Services,
    turn: &BackupTurn,
    outcome: &Result<(), Failure>,
) -> Result<(), StoreError> {
    let mut new = turn.stored.clone();
    new.error = outcome.as_ref().err().map(|it| it.text().to_owned());
    if !matches!(outcome, Err(Failure::Passing(_))) {
        new.due_at = turn.started_at + DAY;
    }
    if outcome.is_ok() {
        new.good_at = Some(turn.started_at);
    }
    store(services, &new, turn.stored.due_at).await.map(drop)
}

async fn store(
    services: &Services,
    new: &DailyBackup,
    was_due_at: Timestamp,
) -> Result<bool, StoreError> {
    let mut transaction = services.begin().await?;
    let is_stored = transaction.sql().put_daily_backup(new, was_due_at).await?;
    transaction.commit().await?;
    if is_stored {
        services.upkeep.lock().backup = Some(new.clone());
    }
    Ok(is_stored)
}

//! What the answers of a database tell of it: that it is there, and whether a lock is stuck.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, timeout};

use super::{Result, StoreError};

/// The answers on some connections. Clones share one record.
#[derive(Clone, Default)]
pub(super) struct Pulse(Arc<Mutex<Answers>>);

#[derive(Clone, Copy, Default)]
pub(super) struct Answers {
    /// The round trips that have succeeded.
    pub count: u64,
    /// The time of the last answer. An error that the database has sent is an answer too.
    pub last_at: Option<Instant>,
    pub last_lock_timeout_at: Option<Instant>,
}

impl Pulse {
    pub fn answers(&self) -> Answers {
        *self.0.lock()
    }

    pub fn count_success(&self) {
        let mut answers = self.0.lock();
        answers.count += 1;
        answers.last_at = Some(Instant::now());
    }

    /// Waits for the next part of an answer, as [`within`] does, and notes an error that the database sends.
    pub async fn hear<T>(
        &self,
        wait: Duration,
        part: impl Future<Output = Result<T, sqlx::Error>>,
    ) -> Result<T> {
        within(wait, part).await.inspect_err(|error| {
            let (mut answers, now) = (self.0.lock(), Some(Instant::now()));
            if error.is_from_database() {
                answers.last_at = now;
            }
            if error.is_lock_timeout() {
                answers.last_lock_timeout_at = now;
            }
        })
    }
}

pub(super) async fn within<T>(
    wait: Duration,
    work: impl Future<Output = Result<T, sqlx::Error>>,
) -> Result<T> {
    match timeout(wait, work).await {
        Ok(result) => Ok(result?),
        Err(_) => Err(StoreError::Timeout),
    }
}

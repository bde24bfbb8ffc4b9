//! Players' changes that share a commit, each with its own outcome.
//!
//! One transaction takes the locks of all the changes that wait, and is lent to each in turn. A change that
//! is dropped is rolled back to its savepoint, and the others go on. Changes that need the same lock go into
//! different commits, since memory learns of a change only when it has committed.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;

use super::Services;
use super::batch::{Batched, until_clash};
use crate::cluster::{Changes, LentChanges, Transaction};
use crate::store::{LockKey, StoreError};

/// A transaction takes further changes for this long, or for as long as a commit takes if that is longer. A
/// save waits for it meanwhile.
const OPEN_FOR: Duration = Duration::from_millis(50);

/// One change in a shared transaction. Dropping it rolls that change back.
pub(super) struct SharedWrite {
    loan: Loan,
    committed: BoxFuture<'static, Result<(), StoreError>>,
}

struct Loan {
    changes: LentChanges,
    /// The change is kept only if this is sent.
    finished: oneshot::Sender<()>,
}

impl SharedWrite {
    /// Waits for a turn in a transaction that holds these locks. Memory then has all that was committed under
    /// them. The caller must have found room in the line.
    pub async fn begin(
        services: &Services,
        locks: Vec<LockKey>,
    ) -> Result<SharedWrite, StoreError> {
        let (lend, mut loans) = mpsc::channel(1);
        let outcome = services.batchers.shared_writes.insist(Turn { locks, lend });
        let committed = async { outcome.await? }.boxed();
        match loans.recv().await {
            Some(loan) => Ok(SharedWrite { loan, committed }),
            None => Err(committed.await.err().unwrap_or(StoreError::Unreachable)),
        }
    }

    /// Gives the turn up, and waits until the shared transaction has committed.
    pub async fn commit(mut self) -> Result<(), StoreError> {
        // A deferred statement must fail in this turn, and not in the next.
        self.sql().flush().await?;
        let _ = self.loan.finished.send(());
        drop(self.loan.changes);
        self.committed.await
    }
}

impl Deref for SharedWrite {
    type Target = Changes;

    fn deref(&self) -> &Changes {
        &self.loan.changes
    }
}

impl DerefMut for SharedWrite {
    fn deref_mut(&mut self) -> &mut Changes {
        &mut self.loan.changes
    }
}

/// A request for a turn in a shared transaction.
pub(super) struct Turn {
    locks: Vec<LockKey>,
    lend: mpsc::Sender<Loan>,
}

impl Batched for Turn {
    /// A turn cannot be taken twice, so a failure after the first turn is an answer, and causes no second try.
    type Answer = Result<(), StoreError>;
    const TAKES_LOCKS: bool = true;

    async fn serve(
        services: &Arc<Services>,
        batch: &[Turn],
    ) -> Result<Vec<Self::Answer>, StoreError> {
        let batch = until_clash(batch, |turn| turn.locks.clone());
        let locks: Vec<_> = batch.iter().flat_map(|turn| turn.locks.clone()).collect();
        let transaction = services.begin_locked(&locks).await?;
        let mut turns_taken = 0;
        let outcome = take_turns(transaction, batch, &mut turns_taken).await;
        Ok(vec![outcome; turns_taken])
    }
}

async fn take_turns(
    mut transaction: Transaction<'_>,
    turns: &[Turn],
    turns_taken: &mut usize,
) -> Result<(), StoreError> {
    let closes_at = Instant::now() + OPEN_FOR.max(transaction.last_commit_took());
    for (index, turn) in turns.iter().enumerate() {
        let mut savepoint = None;
        if index > 0 {
            savepoint = Some(transaction.savepoint(index).await?);
        }
        *turns_taken += 1;
        let (finished, has_finished) = oneshot::channel();
        let lending =
            transaction.lend(|changes| drop(turn.lend.try_send(Loan { changes, finished })));
        transaction = lending.await.ok_or(StoreError::Unreachable)?;
        match (has_finished.await, savepoint) {
            (Ok(()), _) => {}
            (Err(_), Some(savepoint)) => transaction.roll_back_to(savepoint).await?,
            // The first change has nothing before it to keep.
            (Err(_), None) => return Ok(()),
        }
        if closes_at <= Instant::now() {
            break;
        }
    }
    transaction.commit().await
}

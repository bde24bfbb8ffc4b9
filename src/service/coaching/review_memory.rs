//! The bound on what long reviews hold, for as long as someone looks at them.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::service::error::RequestError;

/// Some 100 MB.
const MAX_MOVES: usize = 2_500_000;
/// A review of no more moves is not counted, so that long ones cannot keep it out.
const SHORT_REVIEW: u32 = 4096;

pub(in crate::service) struct ReviewMemory(Arc<Semaphore>);

/// One review's share. Dropping it gives that back.
pub(crate) struct ReviewReservation {
    _moves: OwnedSemaphorePermit,
}

impl Default for ReviewMemory {
    fn default() -> ReviewMemory {
        ReviewMemory(Arc::new(Semaphore::new(MAX_MOVES)))
    }
}

impl ReviewMemory {
    pub(super) fn reserve(&self, moves: u32) -> Result<ReviewReservation, RequestError> {
        let counted = if moves > SHORT_REVIEW { moves } else { 0 };
        match self.0.clone().try_acquire_many_owned(counted) {
            Ok(permit) => Ok(ReviewReservation { _moves: permit }),
            Err(_) => Err(RequestError::CoachBusy),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_reviews_are_refused_until_one_is_closed_and_short_ones_never() {
        let memory = ReviewMemory::default();
        let mut open = Vec::from_iter((0..60).flat_map(|_| memory.reserve(50_000)));
        assert_eq!(open.len(), 50);
        assert!(memory.reserve(SHORT_REVIEW).is_ok());
        open.pop();
        assert!(memory.reserve(50_000).is_ok());
    }
}

//! Asking the coach for hints and reviews.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use parking_lot::Mutex;

use super::door::Metered;
use super::pool::Work;
use super::{PlayerSession, RequestError};
use crate::coach::review::Reviewer;
use crate::coach::{Budget, Coach};
use crate::game::{Board, Mode};
use crate::model::advice::{Advice, Review};
use crate::model::id::GameId;
use crate::model::record::GameRecord;

struct Progress<T> {
    answer: Mutex<Option<T>>,
    steps: AtomicU32,
}

/// An answer on its way. The visit's bell rings when it is in, and dropping this stops the search.
pub(crate) struct Pending<T>(Arc<Progress<T>>);

impl<T> Pending<T> {
    pub fn take(&self) -> Option<T> {
        self.0.answer.lock().take()
    }

    /// How many positions have been searched.
    pub fn steps(&self) -> u32 {
        self.0.steps.load(Relaxed)
    }
}

pub(crate) struct Reviewing {
    pub record: GameRecord,
    /// The number of steps that it will take.
    pub length: u32,
    pub review: Pending<Review>,
}

impl PlayerSession {
    fn ask<T: Send + 'static>(
        &self,
        work: Work,
        mut step: impl FnMut(&mut Coach) -> Option<T> + Send + 'static,
    ) -> Result<Pending<T>, RequestError> {
        let progress = Arc::new(Progress { answer: Mutex::new(None), steps: AtomicU32::new(0) });
        let (wanted, waker) = (Arc::downgrade(&progress), self.waker.clone());
        let job = move |coach: &mut Coach| {
            let Some(progress) = wanted.upgrade() else { return false };
            progress.steps.fetch_add(1, Relaxed);
            let Some(answer) = step(coach) else { return true };
            *progress.answer.lock() = Some(answer);
            waker.wake();
            false
        };
        self.hub.coaches.submit(self.player, work, Box::new(job))?;
        Ok(Pending(progress))
    }

    pub fn hint(&self, mode: Mode, board: Board) -> Result<Pending<Advice>, RequestError> {
        self.spend(Metered::Hint).map_err(|_| RequestError::TooManyHints)?;
        self.ask(Work::Hint, move |coach| Some(coach.advise(mode, &board, Budget::THOROUGH)))
    }

    /// A game in progress has no review: that would be a hint in a ranked game.
    pub async fn review(&self, game: GameId) -> Result<Reviewing, RequestError> {
        self.hub.coaches.check_room(self.player, Work::Review)?;
        let (record, playback) = self.recording(game).await?;
        if !record.is_over(self.hub.now()) {
            return Err(RequestError::Unfinished);
        }
        let mut reviewer = Reviewer::new(playback, record.game.moves());
        let review = self.ask(Work::Review, move |coach| reviewer.step(coach))?;
        Ok(Reviewing { length: Reviewer::span(record.game.moves()), record, review })
    }
}

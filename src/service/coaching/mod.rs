//! Asking the coach for hints, reviews and the house bots' runs.

mod pool;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use parking_lot::Mutex;
use tokio::sync::mpsc;

pub(super) use pool::CoachPool;

use self::pool::{JobKind, JobStatus};
use super::error::RequestError;
use super::session::PlayerSession;
use super::{Services, admission, history};
use crate::coach::review::Reviewer;
use crate::coach::{Budget, Coach, house};
use crate::game::moves::Moves;
use crate::game::{Board, Game, Mode};
use crate::live::admission::RateLimited;
use crate::model::advice::{Advice, Review};
use crate::model::house_bot::HouseBot;
use crate::model::id::{GameId, PlayerId};
use crate::model::record::GameSummary;

struct SearchProgress<T> {
    answer: Mutex<Option<T>>,
    positions_searched: AtomicU32,
}

/// An answer on its way. The session is woken when it is in, and dropping this stops the search.
pub(crate) struct PendingAnswer<T>(Arc<SearchProgress<T>>);

impl<T> PendingAnswer<T> {
    pub fn take(&self) -> Option<T> {
        self.0.answer.lock().take()
    }

    pub fn positions_searched(&self) -> u32 {
        self.0.positions_searched.load(Relaxed)
    }
}

pub(crate) struct StartedReview {
    pub game: GameSummary,
    /// How many positions it will search.
    pub positions: u32,
    pub answer: PendingAnswer<Review>,
}

pub(crate) fn hint(
    session: &PlayerSession,
    mode: Mode,
    board: Board,
) -> Result<PendingAnswer<Advice>, RequestError> {
    admission::count(session, RateLimited::Hint).map_err(|_| RequestError::TooManyHints)?;
    submit(session, JobKind::Hint, move |coach| {
        Some(coach.advise(mode, &board, Budget::THOROUGH))
    })
}

/// A game in progress has no review, since that would be a hint in a ranked game.
pub(crate) async fn review(
    session: &PlayerSession,
    id: GameId,
) -> Result<StartedReview, RequestError> {
    let services = session.services();
    services
        .coaches
        .check_room(session.player(), JobKind::Review)?;
    let recording = history::recording(session.viewer(), id).await?;
    let game = recording.record.summary();
    if !game.is_over(services.now()) {
        return Err(RequestError::Unfinished);
    }
    let moves = game.game.moves();
    let mut reviewer = Reviewer::new(recording.playback, moves);
    let answer = submit(session, JobKind::Review, move |coach| reviewer.step(coach))?;
    Ok(StartedReview {
        game,
        positions: Reviewer::span(moves),
        answer,
    })
}

/// The moves of a house bot that races `rival`. `None` if the coach is busy with another run.
pub(super) async fn house_run(
    services: &Services,
    rival: PlayerId,
    bot: HouseBot,
    start: Game,
) -> Option<Moves> {
    let (sender, mut moves) = mpsc::channel(1);
    let job = move |coach: &mut Coach| {
        let _ = sender.try_send(house::run(coach, bot, start));
        JobStatus::Done
    };
    let submitted = services
        .coaches
        .submit(rival, JobKind::HouseRun, Box::new(job));
    submitted.ok()?;
    moves.recv().await
}

/// `step` searches one position, and gives the answer after the last.
fn submit<T: Send + 'static>(
    session: &PlayerSession,
    kind: JobKind,
    mut step: impl FnMut(&mut Coach) -> Option<T> + Send + 'static,
) -> Result<PendingAnswer<T>, RequestError> {
    let progress = Arc::new(SearchProgress {
        answer: Mutex::new(None),
        positions_searched: AtomicU32::new(0),
    });
    let while_wanted = Arc::downgrade(&progress);
    let waker = session.waker().clone();
    let job = move |coach: &mut Coach| {
        let Some(progress) = while_wanted.upgrade() else {
            return JobStatus::Done;
        };
        progress.positions_searched.fetch_add(1, Relaxed);
        let Some(answer) = step(coach) else {
            return JobStatus::Unfinished;
        };
        *progress.answer.lock() = Some(answer);
        waker.wake();
        JobStatus::Done
    };
    session
        .services()
        .coaches
        .submit(session.player(), kind, Box::new(job))?;
    Ok(PendingAnswer(progress))
}

//! Asking the coach for hints, reviews, puzzles, the house bots' runs and inspections.

mod pool;
pub(crate) mod puzzles;

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use tokio::sync::oneshot;

use self::pool::{Asker, JobKind, JobStatus};
use super::error::RequestError;
use super::latest::Latest;
use super::session::PlayerSession;
use super::{Recording, Services, Share, admission, history};
use crate::coach::review::Reviewer;
use crate::coach::suspicion::Inspection;
use crate::coach::{Coach, house};
use crate::game::moves::Moves;
use crate::game::playback::Playback;
use crate::game::{Board, Game, Mode};
use crate::live::admission::RateLimited;
use crate::model::advice::Advice;
use crate::model::house_bot::HouseBot;
use crate::model::id::{GameId, PlayerId};
use crate::model::record::{GameKind, GameRecord, GameSummary, RankStatus};
use crate::model::review::Review;
use crate::model::suspicion::Suspicion;

pub(super) use pool::CoachPool;

/// Some 100 MB.
pub(super) const MAX_MOVES_IN_REVIEWS: u64 = 2_500_000;
/// A review of no more moves is not counted, so that long ones cannot keep it out.
const SHORT_REVIEW: u32 = 4096;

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
    /// For showing the positions.
    pub playback: Playback,
    /// How many positions it will search.
    pub positions: u32,
    pub answer: PendingAnswer<Review>,
    /// To be kept for as long as the review is.
    pub reservation: Arc<Share>,
}

/// Refuses the board of a ranked game that the player has in progress, however it is turned.
pub(crate) async fn check_not_ranked(
    session: &PlayerSession,
    board: &Board,
) -> Result<(), RequestError> {
    let services = session.services();
    let is_match = |record: &GameRecord| {
        record.kind != GameKind::Bot
            && record.rank_status == RankStatus::Ranked
            && record.game.board().is_like(board)
    };
    let games = Latest::of(services, session.player())
        .games_in_progress()
        .await;
    match games.iter().any(is_match) {
        true => Err(RequestError::OwnRankedBoard),
        false => Ok(()),
    }
}

/// A board that a player has typed must pass [`check_not_ranked`] first.
pub(crate) fn hint(
    session: &PlayerSession,
    mode: Mode,
    board: Board,
) -> Result<PendingAnswer<Advice>, RequestError> {
    admission::count(session, RateLimited::Hint).map_err(|_| RequestError::TooManyHints)?;
    submit(session, JobKind::Hint, move |coach| {
        Some(coach.advise(mode, &board))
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
        .check_room(session.into(), JobKind::Review)?;
    let recording = history::recording(session.viewer(), id).await?;
    let game = recording.record.summary();
    if !game.is_over(services.now()) {
        return Err(RequestError::Unfinished);
    }
    let moves = game.game.moves();
    let positions = Reviewer::span(moves);
    let counted = if positions > SHORT_REVIEW {
        positions
    } else {
        0
    };
    let reservation = services
        .review_memory
        .take(Some(session.address()), counted.into());
    let reservation = Arc::new(reservation.ok_or(RequestError::CoachBusy)?);
    let mut reviewer = Reviewer::new(recording.playback.clone(), moves);
    let answer = submit(session, JobKind::Review, move |coach| reviewer.step(coach))?;
    Ok(StartedReview {
        game,
        playback: recording.playback,
        positions,
        answer,
        reservation,
    })
}

/// The moves of a house bot that races `rival`. `None` if the coach is busy with another run.
pub(super) async fn house_run(
    services: &Services,
    rival: PlayerId,
    bot: HouseBot,
    start: Game,
) -> Option<Moves> {
    let run = move |coach: &mut Coach| Some(house::run(coach, bot, start));
    ask(services, Asker::for_server(rival), JobKind::HouseRun, run)
        .await
        .ok()
}

/// What is beyond a person in a game.
pub(super) async fn inspect(
    services: &Services,
    recording: Recording,
) -> Result<Vec<Suspicion>, RequestError> {
    let Recording { record, playback } = recording;
    let mut inspection = Inspection::new(playback, record.game.moves());
    let step = move |coach: &mut Coach| inspection.step(coach);
    ask(
        services,
        Asker::for_server(record.player),
        JobKind::Inspection,
        step,
    )
    .await
}

/// As [`submit`], for a caller that waits. Dropping the future stops the search.
async fn ask<T: Send + 'static>(
    services: &Services,
    asker: Asker,
    kind: JobKind,
    mut step: impl FnMut(&mut Coach) -> Option<T> + Send + 'static,
) -> Result<T, RequestError> {
    let (sender, answer) = oneshot::channel();
    let mut sender = Some(sender);
    let job = move |coach: &mut Coach| {
        if sender.as_ref().is_none_or(oneshot::Sender::is_closed) {
            return JobStatus::Done;
        }
        let Some(answer) = step(coach) else {
            return JobStatus::Unfinished;
        };
        if let Some(sender) = sender.take() {
            let _ = sender.send(answer);
        }
        JobStatus::Done
    };
    services.coaches.submit(asker, kind, Box::new(job))?;
    answer.await.map_err(|_| RequestError::CoachBusy)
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
        .submit(session.into(), kind, Box::new(job))?;
    Ok(PendingAnswer(progress))
}

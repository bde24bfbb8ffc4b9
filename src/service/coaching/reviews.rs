//! Reviewing games, and keeping their accuracy.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::time::timeout;

use super::pool::JobKind;
use super::{Search, ask, check_not_ranked};
use crate::coach::Coach;
use crate::coach::review::Reviewer;
use crate::model::coaching::{Accuracy, MAX_REVIEWED_MOVES, PlayedGame, Review, verse};
use crate::model::id::{GameId, PlayerId};
use crate::model::play::GameSummary;
use crate::service::error::RequestError;
use crate::service::play::history;
use crate::service::play::latest::Latest;
use crate::service::session::{PlayerSession, Viewer};
use crate::service::shared_write::SharedWrite;
use crate::service::{Result, Services, Share};
use crate::store::{LockKey, StoreError};
use crate::text::Message;

/// All open reviews together hold at most this many moves, which take some 110 MB.
pub(in crate::service) const MAX_MOVES_IN_REVIEWS: u64 = 1_000_000;
/// A review of up to this many moves is not counted, so that long reviews cannot keep it out.
const SHORT_REVIEW: u32 = 2048;
/// A review waits this long for its accuracy to be stored, so that the next screen shows it.
const QUICK_WRITE: Duration = Duration::from_secs(1);

pub(crate) struct StartedReview {
    /// How many moves the coach will grade.
    pub length: u32,
    /// How many moves the coach has graded so far.
    pub graded: Arc<AtomicU32>,
    /// The review's share of memory, which must be kept for as long as the review is.
    _reservation: Share,
}

/// Queues a review of a finished game, which ends by keeping the game's accuracy. A game in progress
/// has none, since that would be a hint in a ranked game.
pub(crate) async fn of_game(
    session: &PlayerSession,
    id: GameId,
) -> Result<(GameSummary, StartedReview, Search<Review>)> {
    let services = session.services().clone();
    (services.coaches).check_room(session.into(), JobKind::Review)?;
    let recording = history::recording(session.viewer(), id).await?;
    let summary = recording.record.summary();
    if !summary.is_over(services.now()) {
        return Err(RequestError::refused(Message::ErrorUnfinished));
    }
    let length = summary.game.moves();
    let started = reserve(session, length.min(MAX_REVIEWED_MOVES))?;
    let read = move || PlayedGame::last_moves(recording.playback, length, MAX_REVIEWED_MOVES);
    let search = queue(session, &started, services.background().run(read).await)?;
    let keeping = async move {
        let review = search.await?;
        // The review is worth showing even if the database is away, and the next one tries again.
        if !review.moves.is_empty() {
            let keeping = tokio::spawn(keep_accuracy(services, summary, review.accuracy));
            let _ = timeout(QUICK_WRITE, keeping).await;
        }
        Ok(review)
    };
    Ok((summary, started, Box::pin(keeping)))
}

/// Queues a review of a 2048verse replay. Nothing of it is stored.
pub(crate) async fn of_file(
    session: &PlayerSession,
    file: Vec<u8>,
) -> Result<(StartedReview, Search<Review>)> {
    let services = session.services();
    (services.coaches).check_room(session.into(), JobKind::Review)?;
    let game = services.background().run(move || verse::read(&file)).await;
    let game = game.map_err(RequestError::refused)?;
    let last_boards = game.moves.last().map(|made| &made.board).into_iter();
    for board in last_boards.chain([&game.last_board]) {
        check_not_ranked(session, board).await?;
    }
    let started = reserve(session, game.moves.len() as u32)?;
    let search = queue(session, &started, game)?;
    Ok((started, search))
}

fn reserve(session: &PlayerSession, length: u32) -> Result<StartedReview> {
    let counted = if length > SHORT_REVIEW { length } else { 0 };
    let memory = &session.services().review_memory;
    let reservation = memory.take(Some(session.address()), counted.into());
    Ok(StartedReview {
        length,
        graded: Arc::default(),
        _reservation: reservation.ok_or(RequestError::CoachBusy)?,
    })
}

fn queue(
    session: &PlayerSession,
    started: &StartedReview,
    game: PlayedGame,
) -> Result<Search<Review>> {
    let mut reviewer = Reviewer::new(game);
    let graded = started.graded.clone();
    let step = move |coach: &mut Coach| {
        graded.store(reviewer.progress(), Relaxed);
        reviewer.step(coach)
    };
    ask(session.services(), session.into(), JobKind::Review, step)
}

/// Stores an accuracy. It runs as a task of its own, since a review's search can be cancelled, and a
/// write must not be.
async fn keep_accuracy(
    services: Arc<Services>,
    game: GameSummary,
    accuracy: f32,
) -> Result<(), StoreError> {
    services.batchers.shared_writes.check_room()?;
    Latest::of(&services, game.player).save().await?;
    let mut write = SharedWrite::begin(&services, vec![LockKey::Player(game.player)]).await?;
    (write.sql().set_accuracy(game.id, accuracy.round() as u32)).await?;
    write.commit().await
}

/// Lists the accuracies of a player's latest reviewed games, oldest first.
pub(crate) async fn accuracies(
    viewer: Viewer<'_>,
    player: PlayerId,
    limit: usize,
) -> Result<Vec<Accuracy>> {
    let mut sql = viewer.services().store.read().await?;
    Ok(sql.accuracies_of(player, limit).await?)
}

//! Reviewing games, and keeping their accuracy.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::time::timeout;

use super::pool::JobKind;
use super::{Search, ask, check_not_among, ranked_boards};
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
/// The largest file takes as much memory as this many moves of a review.
const FILE_AS_MOVES: u32 = 3200;
/// Two games can pass through the same board by chance, until they have a tile of this size.
const DISTINCT_TILE: u64 = 32;
/// A shorter game says too little of its player for its accuracy to be kept.
const MIN_MOVES_KEPT: u32 = 20;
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

/// Queues a review of a finished game, which ends by keeping its accuracy if it is the player's own.
/// A game in progress has none, since that would be a hint in a ranked game.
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
    let is_kept = summary.player == session.player() && length >= MIN_MOVES_KEPT;
    let keeping = async move {
        let review = search.await?;
        // The review is worth showing even if the database is away, and the next one tries again.
        if is_kept {
            let keeping = tokio::spawn(keep_accuracy(services, summary, review.accuracy));
            let _ = timeout(QUICK_WRITE, keeping).await;
        }
        Ok(review)
    };
    Ok((summary, started, Box::pin(keeping)))
}

/// Finds room for a file that is yet to come. The room must be kept until the file has been read.
pub(crate) fn room_for_file(session: &PlayerSession) -> Result<Share> {
    (session.services().coaches).check_room(session.into(), JobKind::Review)?;
    take_memory(session, FILE_AS_MOVES)
}

/// Queues a review of a 2048verse replay, unless it passes through the board of a ranked game that the
/// player has in progress. Nothing of it is stored.
pub(crate) async fn of_file(
    session: &PlayerSession,
    file: Vec<u8>,
) -> Result<(StartedReview, Search<Review>)> {
    let mut ranked = ranked_boards(session).await;
    ranked.retain(|board| board.max_tile() >= DISTINCT_TILE);
    let read = move || -> Result<PlayedGame> {
        let game = verse::read(&file).map_err(RequestError::refused)?;
        (game.moves.iter()).try_for_each(|made| check_not_among(&ranked, &made.board))?;
        Ok(game)
    };
    let game = session.services().background().run(read).await?;
    let started = reserve(session, game.moves.len() as u32)?;
    let search = queue(session, &started, game)?;
    Ok((started, search))
}

fn reserve(session: &PlayerSession, length: u32) -> Result<StartedReview> {
    let counted = if length > SHORT_REVIEW { length } else { 0 };
    Ok(StartedReview {
        length,
        graded: Arc::default(),
        _reservation: take_memory(session, counted)?,
    })
}

fn take_memory(session: &PlayerSession, moves: u32) -> Result<Share> {
    let memory = &session.services().review_memory;
    (memory.take(Some(session.address()), moves.into())).ok_or(RequestError::CoachBusy)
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

//! Serving puzzles, and counting the answers.
//!
//! The next puzzle follows from what is stored, so leaving and coming back does not skip one. A
//! player's games are looked through only when no puzzle is due, so only a few ever wait.

use super::ask;
use super::pool::JobKind;
use crate::coach::Coach;
use crate::coach::puzzles::{self, BlunderFinder, CoachPuzzleFinder};
use crate::game::Direction;
use crate::model::coaching::{PUZZLES_BEFORE_RETRY, Puzzle, PuzzlePosition, PuzzleProgress};
use crate::model::id::GameId;
use crate::model::play::{GameKind, GameRecord};
use crate::model::time::Timestamp;
use crate::service::Result;
use crate::service::accounts;
use crate::service::error::RequestError;
use crate::service::play::{history, recordings};
use crate::service::session::PlayerSession;
use crate::text::Message;

/// A player's own puzzles come from this many of their latest games.
const RECENT_GAMES: usize = 10;
/// This many games are read to find the recent ones, since a bot's games and games in progress do
/// not count.
const GAMES_READ: usize = 100;

#[derive(Clone)]
pub(crate) struct ServedPuzzle {
    pub puzzle: Puzzle,
    /// The player's progress before they answer.
    pub progress: PuzzleProgress,
}

/// Returns a missed puzzle that is due again, or else one of the player's own blunders, or else a
/// puzzle from one of the coach's games.
pub(crate) async fn next(session: &PlayerSession) -> Result<ServedPuzzle> {
    let services = session.services();
    let player = session.player();
    services
        .coaches
        .check_room(session.into(), JobKind::Puzzle)?;
    let progress = services.store.read().await?.puzzle_progress(player).await?;
    let mut waiting = first_due(session, progress).await?;
    if waiting.is_none() && search_own_games(session).await? {
        waiting = first_due(session, progress).await?;
    }
    let puzzle = match waiting {
        Some(puzzle) => puzzle,
        None => {
            let mut finder = CoachPuzzleFinder::new(progress.answered);
            run(session, move |coach| finder.step(coach)).await?
        }
    };
    Ok(ServedPuzzle { puzzle, progress })
}

/// Counts an answer, unless another terminal has answered since the puzzle was served. Returns the
/// new progress.
pub(crate) async fn answer(
    session: &PlayerSession,
    served: &ServedPuzzle,
    dir: Direction,
) -> Result<PuzzleProgress> {
    let player = session.player();
    let mut transaction = accounts::begin_change(session).await?;
    let sql = transaction.sql();
    if sql.puzzle_progress(player).await? != served.progress {
        return Err(RequestError::refused(Message::ErrorPuzzleAnswered));
    }
    let is_right = served.puzzle.is_solved_by(dir);
    let progress = served.progress.after_answer(is_right);
    sql.set_puzzle_progress(player, progress).await?;
    let position = served.puzzle.position;
    if is_right {
        sql.delete_puzzle(player, &position).await?;
    } else {
        let missed = PuzzlePosition {
            was_missed: true,
            ..position
        };
        let due = progress.answered.saturating_add(PUZZLES_BEFORE_RETRY);
        sql.put_puzzle(player, &missed, due).await?;
    }
    transaction.commit().await?;
    Ok(progress)
}

/// Returns the first stored puzzle that is due. A position in which this release's coach sees no
/// puzzle is deleted.
async fn first_due(session: &PlayerSession, progress: PuzzleProgress) -> Result<Option<Puzzle>> {
    let player = session.player();
    let store = &session.services().store;
    let due = store
        .read()
        .await?
        .due_puzzles(player, progress.answered)
        .await?;
    for position in due {
        let confirmed = run(session, move |coach| {
            Some(puzzles::confirm(coach, position))
        })
        .await?;
        if confirmed.is_some() {
            return Ok(confirmed);
        }
        let mut transaction = accounts::begin_change(session).await?;
        transaction.sql().delete_puzzle(player, &position).await?;
        transaction.commit().await?;
    }
    Ok(None)
}

/// Searches the player's latest unsearched games until one has puzzles, and stores those. Returns
/// true if it found any.
async fn search_own_games(session: &PlayerSession) -> Result<bool> {
    let services = session.services();
    let player = session.player();
    let recent = history::games_of(session.viewer(), player, GAMES_READ).await?;
    let searched_before = services.store.read().await?.searched_games(player).await?;
    let (old, new): (Vec<_>, Vec<_>) = recent
        .into_iter()
        .filter(|record| may_give_puzzles(record, services.now()))
        .take(RECENT_GAMES)
        .partition(|record| searched_before.contains(&record.id));
    if new.is_empty() {
        return Ok(false);
    }
    let mut searched: Vec<GameId> = old.iter().map(|record| record.id).collect();
    let mut found = Vec::new();
    for record in new {
        searched.push(record.id);
        found = blunders_in(session, record).await?;
        if !found.is_empty() {
            break;
        }
    }
    let mut transaction = accounts::begin_change(session).await?;
    let sql = transaction.sql();
    // Another terminal may have taken these puzzles meanwhile, and the player solved them there.
    if sql.searched_games(player).await? == searched_before {
        sql.set_searched_games(player, &searched).await?;
        for position in &found {
            sql.put_puzzle(player, position, 0).await?;
        }
    }
    transaction.commit().await?;
    Ok(!found.is_empty())
}

/// Whether a game may give puzzles. A game in progress, a bot's game and today's daily may not.
fn may_give_puzzles(record: &GameRecord, now: Timestamp) -> bool {
    record.is_over(now) && record.kind != GameKind::Bot && !record.kind.is_todays_daily(now)
}

async fn blunders_in(session: &PlayerSession, record: GameRecord) -> Result<Vec<PuzzlePosition>> {
    let id = record.id;
    let length = record.game.moves();
    let recording = match recordings::load(session.viewer(), record).await {
        Err(RequestError::DamagedGame) => return Ok(Vec::new()),
        loaded => loaded?,
    };
    let mut finder = BlunderFinder::new(id, recording.playback, length);
    run(session, move |coach| finder.step(coach)).await
}

async fn run<T: Send + 'static>(
    session: &PlayerSession,
    step: impl FnMut(&mut Coach) -> Option<T> + Send + 'static,
) -> Result<T> {
    ask(session.services(), session.into(), JobKind::Puzzle, step)?.await
}

//! Serving puzzles, and counting the answers.
//!
//! The next puzzle follows from what is stored, so leaving and coming back does not skip one. A
//! player's games are looked through only when no puzzle is due.

use super::ask;
use super::pool::JobKind;
use crate::coach::Coach;
use crate::coach::puzzles::{self, BlunderFinder, PuzzleMaker};
use crate::game::Direction;
use crate::model::coaching::{PlayedGame, Puzzle, PuzzlePosition, PuzzleProgress};
use crate::model::id::GameId;
use crate::model::play::{GameKind, GameRecord};
use crate::model::races::points;
use crate::model::time::{Day, Timestamp};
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

/// A missed puzzle is kept only while fewer than this many wait for the player.
const MAX_WAITING: usize = 20;

#[derive(Clone)]
pub(crate) struct ServedPuzzle {
    pub puzzle: Puzzle,
    /// The player's progress before they answer.
    pub progress: PuzzleProgress,
}

/// Returns a missed puzzle that is due again, or else one of the player's own blunders, or else a
/// puzzle near their rating from a simulated game.
pub(crate) async fn next(session: &PlayerSession) -> Result<ServedPuzzle> {
    let services = session.services();
    let player = session.player();
    services
        .coaches
        .check_room(session.into(), JobKind::Puzzle)?;
    let progress = services.store.read().await?.puzzle_progress(player).await?;
    let mut waiting = first_due(session).await?;
    if waiting.is_none() && search_own_games(session).await? {
        waiting = first_due(session).await?;
    }
    let puzzle = match waiting {
        Some(puzzle) => puzzle,
        None => {
            let rating = points(progress.rating.strength.value);
            let mut maker = PuzzleMaker::new(progress.answered, rating);
            run(session, move |coach| maker.step(coach)).await?
        }
    };
    Ok(ServedPuzzle { puzzle, progress })
}

/// Takes an answer, unless another terminal has changed the progress since the puzzle was served. Only
/// a first answer changes the progress, which is returned. A missed puzzle comes back the next day.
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
    let position = served.puzzle.position;
    let mut progress = served.progress;
    if !position.was_missed {
        progress = progress.after_answer(&served.puzzle, dir);
        sql.set_puzzle_progress(player, progress).await?;
    }
    sql.delete_puzzle(player, &position).await?;
    if !served.puzzle.is_solved_by(dir) && sql.puzzles_of(player).await?.len() < MAX_WAITING {
        let missed = PuzzlePosition {
            was_missed: true,
            ..position
        };
        let due = Day(session.services().now().day().0 + 1);
        sql.put_puzzle(player, &missed, due).await?;
    }
    transaction.commit().await?;
    Ok(progress)
}

/// Returns the first stored puzzle that is due. A position in which this release's coach sees no
/// puzzle is deleted.
async fn first_due(session: &PlayerSession) -> Result<Option<Puzzle>> {
    let player = session.player();
    let store = &session.services().store;
    let today = session.services().now().day();
    let due = store.read().await?.due_puzzles(player, today).await?;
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
            sql.put_puzzle(player, position, Day(0)).await?;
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
    let read = move || PlayedGame::last_moves(recording.playback, length, puzzles::MAX_MOVES);
    let mut finder = BlunderFinder::new(id, session.services().background().run(read).await);
    run(session, move |coach| finder.step(coach)).await
}

async fn run<T: Send + 'static>(
    session: &PlayerSession,
    step: impl FnMut(&mut Coach) -> Option<T> + Send + 'static,
) -> Result<T> {
    ask(session.services(), session.into(), JobKind::Puzzle, step)?.await
}

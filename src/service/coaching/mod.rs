//! Asking the coach for hints, reviews, puzzles, the house bots' runs and inspections.

mod pool;
pub(crate) mod puzzles;
pub(crate) mod reviews;

use futures_util::future::BoxFuture;
use tokio::sync::oneshot;

use self::pool::{Asker, JobKind, JobStatus};
use super::error::RequestError;
use super::play::latest::Latest;
use super::session::PlayerSession;
use super::site::admission;
use super::{Recording, Result, Services};
use crate::coach::suspicion::Inspection;
use crate::coach::{Coach, house};
use crate::game::play::Moves;
use crate::game::{Board, Game, Mode};
use crate::live::admission::RateLimited;
use crate::model::coaching::{Advice, Skill, Suspicion};
use crate::model::id::PlayerId;
use crate::model::play::{GameKind, GameRecord, RankStatus};
use crate::model::races::HouseBot;
use crate::text::Message;

pub(super) use self::pool::CoachPool;

/// The answer to a search that has been queued. Dropping it stops the search.
pub(crate) type Search<T> = BoxFuture<'static, Result<T>>;

/// Refuses the board of a ranked game that the player has in progress, however it is turned.
pub(crate) async fn check_not_ranked(session: &PlayerSession, board: &Board) -> Result<()> {
    check_not_among(&ranked_boards(session).await, board)
}

async fn ranked_boards(session: &PlayerSession) -> Vec<Board> {
    let latest = Latest::of(session.services(), session.player());
    let is_ranked =
        |it: &GameRecord| it.kind != GameKind::Bot && it.rank_status == RankStatus::Ranked;
    let games = latest
        .games_in_progress()
        .await
        .into_iter()
        .filter(is_ranked);
    games.map(|record| *record.game.board()).collect()
}

fn check_not_among(ranked: &[Board], board: &Board) -> Result<()> {
    match ranked.iter().any(|ranked| ranked.is_like(board)) {
        true => Err(RequestError::refused(Message::ErrorOwnRankedBoard)),
        false => Ok(()),
    }
}

/// Queues a search for a hint. A board that a player has typed must pass [`check_not_ranked`]
/// first.
pub(crate) fn hint(
    session: &PlayerSession,
    mode: Mode,
    board: Board,
    skill: Option<Skill>,
) -> Result<Search<Advice>> {
    admission::count(session, RateLimited::Hint).map_err(|_| RequestError::TooManyHints)?;
    ask(
        session.services(),
        session.into(),
        JobKind::Hint,
        move |coach| Some(coach.advise(mode, &board, skill)),
    )
}

/// Returns the moves of a house bot that races `rival`, or `None` if the coach is busy with another
/// run.
pub(super) async fn house_run(
    services: &Services,
    rival: PlayerId,
    bot: HouseBot,
    start: Game,
) -> Option<Moves> {
    let run = move |coach: &mut Coach| Some(house::run(coach, bot, start));
    ask(services, Asker::for_server(rival), JobKind::HouseRun, run)
        .ok()?
        .await
        .ok()
}

/// Looks for signs that a game was played by a script.
pub(super) async fn inspect(services: &Services, recording: Recording) -> Result<Vec<Suspicion>> {
    let Recording { record, playback } = recording;
    let mut inspection = Inspection::new(playback, record.game.moves());
    let step = move |coach: &mut Coach| inspection.step(coach);
    ask(
        services,
        Asker::for_server(record.player),
        JobKind::Inspection,
        step,
    )?
    .await
}

/// Queues a search. `step` searches one position, and returns the answer after the last.
fn ask<T: Send + 'static>(
    services: &Services,
    asker: Asker,
    kind: JobKind,
    mut step: impl FnMut(&mut Coach) -> Option<T> + Send + 'static,
) -> Result<Search<T>> {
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
    Ok(Box::pin(async {
        answer.await.or(Err(RequestError::CoachBusy))
    }))
}

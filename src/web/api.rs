//! `/api`: the JSON of `top`, `profile`, `replay` and `results`, written by those commands' code.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::Body;
use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use tokio::task::yield_now;
use tokio::time::Instant;

use super::context::PageContext;
use super::error::{WebError, WebLimit};
use super::pages::top;
use super::query::PageQuery;
use super::reader::ReadQueue;
use super::reply::{JSON, WebReply};
use super::request::WebRequest;
use super::resource::Resource;
use crate::commands;
use crate::model::name::Name;
use crate::model::rank_table::RankTable;
use crate::model::stats::PlayerStats;
use crate::model::table_choice::DEFAULT_ROWS;
use crate::service::race::results::{self, ResultLine};
use crate::service::{RequestError, Viewer, history, stats};

/// For the longest replay, which has some 60 MB.
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(300);

pub(super) struct TopAnswer(RankTable);

impl Resource for TopAnswer {
    const QUEUE: ReadQueue = ReadQueue::Lists;

    async fn read(viewer: Viewer<'_>, mode: &str, query: PageQuery) -> Result<Self, WebError> {
        let choice = top::choice(mode, query)?;
        let rows = query.limit.unwrap_or(DEFAULT_ROWS);
        Ok(TopAnswer(top::read_table(viewer, choice, rows).await?))
    }

    fn write(self, _: &PageContext) -> WebReply {
        WebReply::json(commands::top::json(&self.0.rows))
    }
}

pub(super) struct ProfileAnswer(Name, PlayerStats);

impl Resource for ProfileAnswer {
    const QUEUE: ReadQueue = ReadQueue::Lists;

    async fn read(viewer: Viewer<'_>, name: &str, _: PageQuery) -> Result<Self, WebError> {
        let player = history::player_named(viewer, name).await?;
        let stats = stats::of(viewer, player).await?;
        Ok(ProfileAnswer(viewer.name_of(player), stats))
    }

    fn write(self, _: &PageContext) -> WebReply {
        WebReply::json(commands::profile::json(&self.0, &self.1))
    }
}

pub(super) struct ResultsAnswer(Vec<ResultLine>);

impl Resource for ResultsAnswer {
    const QUEUE: ReadQueue = ReadQueue::Lists;

    async fn read(viewer: Viewer<'_>, code: &str, _: PageQuery) -> Result<Self, WebError> {
        let race = code.parse().or(Err(RequestError::UnknownRace))?;
        Ok(ResultsAnswer(results::of_race(viewer, race).await?))
    }

    fn write(self, _: &PageContext) -> WebReply {
        WebReply::json(commands::results::json(&self.0))
    }
}

/// A replay can be too long to cache, so it is written as fast as its client reads it.
pub(super) async fn replay(
    Extension(request): Extension<Arc<WebRequest>>,
    Path(id): Path<String>,
) -> Response {
    request.respond(download(&request, id).await)
}

async fn download(request: &WebRequest, id: String) -> Result<impl IntoResponse + use<>, WebError> {
    let read = |services: Arc<_>| async move {
        let viewer = Viewer::public(&services)?;
        let id = id.trim().parse().or(Err(RequestError::UnknownGame))?;
        let recording = history::recording(viewer, id).await?;
        let moves = recording.record.game.moves();
        Ok((moves, commands::replay::json(viewer, recording)))
    };
    let site = &request.site;
    let (moves, json) = site.reader.read(ReadQueue::Games, read).await?;
    let room = site
        .moves_in_downloads
        .clone()
        .try_acquire_many_owned(moves);
    let room = room.or(Err(WebLimit::Backlog))?;

    let deadline = Instant::now() + DOWNLOAD_TIMEOUT;
    let parts = stream::iter(json.into_parts()).then(move |part| {
        let _held_until_the_end = &room;
        async move {
            // Other visitors go first between two parts.
            yield_now().await;
            if Instant::now() > deadline {
                return Err(io::Error::from(io::ErrorKind::TimedOut));
            }
            Ok(part)
        }
    });
    Ok(([(header::CONTENT_TYPE, JSON)], Body::from_stream(parts)))
}

//! `/api`: what `top`, `profile`, `replay`, `results` and `league` print for programs, written by those commands' code.

use std::io;
use std::iter::once;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use tokio::task::yield_now;
use tokio::time::Instant;

use super::feeds::source::PositionJson;
use super::layout::PageContext;
use super::query::{LEAGUE_PARAMETERS, PageQuery, TABLE_PARAMETERS, read_table, table_choice};
use super::reading::ReadQueue;
use super::reply::{JSON, WebError, WebReply};
use super::request::{Resource, WebRequest};
use crate::commands;
use crate::game::playback::Playback;
use crate::model::accounts::Name;
use crate::model::races::League;
use crate::model::rankings::{DEFAULT_ROWS, PlayerStats, RankTable};
use crate::service::play::history;
use crate::service::races::leagues;
use crate::service::races::results::{self, SettledRace};
use crate::service::{Viewer, rankings};

/// A download may take this long. The longest replay has some 60 MB.
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(300);
/// A game of more moves than this counts as a long download, of which only a few run at once.
const MAX_SHORT_GAME: u32 = 4096;

pub(super) struct TopAnswer(RankTable);

impl Resource for TopAnswer {
    const PARAMETERS: &[&str] = TABLE_PARAMETERS;

    async fn read(viewer: Viewer<'_>, mode: &str, query: PageQuery) -> Result<Self, WebError> {
        let choice = table_choice(mode, query)?;
        let rows = query.limit.unwrap_or(DEFAULT_ROWS);
        Ok(TopAnswer(
            read_table(viewer, choice, rows, query.page.unwrap_or(1)).await?,
        ))
    }

    fn write(self, _: &PageContext) -> WebReply {
        WebReply::json(commands::rankings::top_json(&self.0.rows))
    }
}

pub(super) struct ProfileAnswer(Name, PlayerStats);

impl Resource for ProfileAnswer {
    async fn read(viewer: Viewer<'_>, name: &str, _: PageQuery) -> Result<Self, WebError> {
        let player = history::player_named(viewer, name).await?;
        let stats = rankings::profile(viewer, player).await?;
        Ok(ProfileAnswer(viewer.name_of(player), stats))
    }

    fn write(self, _: &PageContext) -> WebReply {
        WebReply::json(commands::rankings::profile_json(&self.0, &self.1))
    }
}

pub(super) struct ResultsAnswer(SettledRace);

impl Resource for ResultsAnswer {
    async fn read(viewer: Viewer<'_>, code: &str, _: PageQuery) -> Result<Self, WebError> {
        let race = results::race_id(code)?;
        Ok(ResultsAnswer(results::of_race(viewer, race).await?))
    }

    fn write(self, _: &PageContext) -> WebReply {
        WebReply::json(commands::races::results_json(&self.0))
    }
}

pub(super) struct LeagueAnswer<const AS_CSV: bool>(Arc<League>);

impl<const AS_CSV: bool> Resource for LeagueAnswer<AS_CSV> {
    const PARAMETERS: &[&str] = LEAGUE_PARAMETERS;

    async fn read(viewer: Viewer<'_>, room: &str, query: PageQuery) -> Result<Self, WebError> {
        Ok(LeagueAnswer(
            leagues::read(viewer, &leagues::room(room)?, query.span).await?,
        ))
    }

    fn write(self, _: &PageContext) -> WebReply {
        use commands::leagues::{league_csv, league_json};
        match AS_CSV {
            true => WebReply::ok("text/csv; charset=utf-8", league_csv(&self.0)),
            false => WebReply::json(league_json(&self.0)),
        }
    }
}

/// Serves a replay. It can be too long to cache, so it is written as fast as its client reads it.
pub(super) async fn replay(Extension(request): Extension<Arc<WebRequest>>) -> Response {
    request.respond(download(&request).await)
}

async fn download(request: &WebRequest) -> Result<impl IntoResponse + use<>, WebError> {
    let site = &request.site;
    let services = site.services.clone();
    let id = history::game_id(&request.name())?;
    let visitor = request.visitor;
    let reading = async move {
        let viewer = Viewer::public(&services)?.at(visitor);
        let recording = history::recording(viewer, id).await?;
        let moves = recording.record.game.moves();
        Ok((moves, commands::play::replay_json(viewer, recording)))
    };
    let (moves, json) = site.reader.read(ReadQueue::Games, reading).await?;
    let permit = match moves {
        ..=MAX_SHORT_GAME => None,
        _ => Some(site.admission.download_long_game(request.visitor)?),
    };

    let deadline = Instant::now() + DOWNLOAD_TIMEOUT;
    let parts = stream::iter(json.into_parts()).then(move |part| {
        let _held_until_the_end = &permit;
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

/// The script fetches this many positions at a time, so a long game starts as soon as a short one.
pub(super) const POSITIONS_IN_A_PART: u32 = 200;

pub(super) struct GameMoves {
    playback: Playback,
    first: u32,
}

impl Resource for GameMoves {
    const QUEUE: ReadQueue = ReadQueue::Games;
    const PARAMETERS: &[&str] = &["move"];

    async fn read(viewer: Viewer<'_>, id: &str, query: PageQuery) -> Result<Self, WebError> {
        let wanted = query.move_number.unwrap_or(0);
        let first = wanted - wanted % POSITIONS_IN_A_PART;
        let last = first.saturating_add(POSITIONS_IN_A_PART);
        let playback = history::first_moves(viewer, history::game_id(id)?, last).await?;
        Ok(GameMoves { playback, first })
    }

    fn write(mut self, _: &PageContext) -> WebReply {
        // A position has its slides only when it is reached by its move.
        self.playback.seek(self.first.saturating_sub(1));
        let start = once(PositionJson::at_cursor(&self.playback)).filter(|_| self.first == 0);
        let positions = start.chain(PositionJson::after_cursor(&mut self.playback));
        WebReply::json(Vec::from_iter(positions.take(POSITIONS_IN_A_PART as usize)))
    }
}

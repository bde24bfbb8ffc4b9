//! `/watch/NAME/events`: one browser's stream of a live game.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::Body;
use axum::http::{HeaderName, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures_util::stream;
use tokio::sync::watch::Receiver;
use tokio::time::timeout;

use super::admission::WebPermit;
use super::reading::ReadQueue;
use super::reply::WebError;
use super::request::WebRequest;
use crate::model::accounts::WatchTarget;
use crate::model::id::PlayerId;
use crate::service::Viewer;
use crate::service::play::history;

/// A heartbeat is sent after this much silence, so that proxies keep the stream open and either end
/// notices that the other has gone. `web/assets/stream.js` waits for two.
const MAX_SILENCE: Duration = Duration::from_secs(5);
const HEARTBEAT: Bytes = Bytes::from_static(b"event:heartbeat\ndata:\n\n");

pub(super) async fn serve(Extension(request): Extension<Arc<WebRequest>>) -> Response {
    request.respond(open(&request).await)
}

async fn open(request: &Arc<WebRequest>) -> Result<impl IntoResponse + use<>, WebError> {
    let site = &request.site;
    let bot = request.query(&["bot"])?.bot;
    let permit = site.admission.watch(request.visitor)?;
    let player = site
        .cache
        .player(request.name(), find_player(request.clone()))
        .await?;
    let target = WatchTarget { player, bot };

    let viewer = BrowserStream {
        events: site.feeds.subscribe(target),
        _permit: permit,
    };
    let headers = [
        (header::CONTENT_TYPE, "text/event-stream"),
        (header::CACHE_CONTROL, "no-store"),
        // nginx would otherwise hold the events back.
        (HeaderName::from_static("x-accel-buffering"), "no"),
    ];
    let events = stream::unfold(viewer, BrowserStream::next);
    Ok((headers, Body::from_stream(events)))
}

async fn find_player(request: Arc<WebRequest>) -> Result<PlayerId, WebError> {
    let services = request.site.services.clone();
    let name = request.name();
    let finding =
        async move { Ok(history::player_named(Viewer::public(&services)?, &name).await?) };
    request.site.reader.read(ReadQueue::Viewers, finding).await
}

/// One browser's stream. It holds only the latest event, so a slow browser skips ahead and nothing
/// queues up for it.
struct BrowserStream {
    events: Receiver<Bytes>,
    _permit: WebPermit,
}

impl BrowserStream {
    async fn next(mut self) -> Option<(Result<Bytes, Infallible>, BrowserStream)> {
        let bytes = match timeout(MAX_SILENCE, self.events.changed()).await {
            Ok(Ok(())) => self.events.borrow_and_update().clone(),
            Ok(Err(_feed_has_ended)) => return None,
            Err(_silence) => HEARTBEAT,
        };
        Some((Ok(bytes), self))
    }
}

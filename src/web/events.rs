//! `/watch/NAME/events`: one browser's stream of a live game.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::Body;
use axum::extract::Path;
use axum::http::{HeaderName, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures_util::stream;
use tokio::sync::watch::Receiver;
use tokio::time::timeout;

use super::admission::WebPermit;
use super::error::WebError;
use super::pages::watch::find_target;
use super::reader::ReadQueue;
use super::request::WebRequest;
use crate::service::Viewer;

/// A comment is sent after this much silence, so that proxies keep the stream open and a client
/// that has gone is noticed.
const MAX_SILENCE: Duration = Duration::from_secs(15);
const COMMENT: Bytes = Bytes::from_static(b":\n\n");

pub(super) async fn serve(
    Extension(request): Extension<Arc<WebRequest>>,
    Path(name): Path<String>,
) -> Response {
    request.respond(open(&request, name).await)
}

async fn open(request: &WebRequest, name: String) -> Result<impl IntoResponse + use<>, WebError> {
    let site = &request.site;
    let query = request.query()?;
    let permit = site.admission.watch(request.visitor)?;
    let find = site.reader.read(ReadQueue::Viewers, |services| async move {
        find_target(Viewer::public(&services)?, name.trim(), query).await
    });
    let target = site
        .cache
        .watch_target(request.cache_key(query), find)
        .await?;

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

/// It has only the latest event, so a slow browser skips ahead and nothing queues up for it.
struct BrowserStream {
    events: Receiver<Bytes>,
    _permit: WebPermit,
}

impl BrowserStream {
    async fn next(mut self) -> Option<(Result<Bytes, Infallible>, BrowserStream)> {
        let bytes = match timeout(MAX_SILENCE, self.events.changed()).await {
            Ok(Ok(())) => self.events.borrow_and_update().clone(),
            Ok(Err(_feed_has_ended)) => return None,
            Err(_silence) => COMMENT,
        };
        Some((Ok(bytes), self))
    }
}

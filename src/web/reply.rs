//! What a request gets: a whole answer, or the status and the words of a refusal.

use std::sync::Arc;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use serde::Serialize;

use crate::model::rankings::TableSubject;
use crate::model::time::Day;
use crate::service::RequestError;
use crate::text::{Message, Text};

pub(super) const JSON: &str = "application/json";
const HTML: &str = "text/html; charset=utf-8";

#[derive(Clone)]
pub(super) struct WebReply {
    status: StatusCode,
    content_type: &'static str,
    body: Bytes,
}

impl WebReply {
    pub fn html(page: String) -> WebReply {
        WebReply::ok(HTML, page)
    }

    /// Answers with JSON and a newline, as a command prints it.
    pub fn json(value: impl Serialize) -> WebReply {
        let text = serde_json::to_string(&value).unwrap_or_default();
        WebReply::ok(JSON, text + "\n")
    }

    pub fn ok(content_type: &'static str, body: String) -> WebReply {
        WebReply {
            status: StatusCode::OK,
            content_type,
            body: body.into(),
        }
    }

    pub fn with_status(self, status: StatusCode) -> WebReply {
        WebReply { status, ..self }
    }

    pub fn size(&self) -> usize {
        self.body.len()
    }
}

impl IntoResponse for WebReply {
    fn into_response(self) -> Response {
        let headers = [(header::CONTENT_TYPE, self.content_type)];
        (self.status, headers, self.body).into_response()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WebLimit {
    Connections,
    ConnectionsOfAddress,
    RequestsOfAddress,
    /// Too many reads are waiting.
    Backlog,
}

impl WebLimit {
    pub fn status(self) -> StatusCode {
        match self {
            WebLimit::ConnectionsOfAddress | WebLimit::RequestsOfAddress => {
                StatusCode::TOO_MANY_REQUESTS
            }
            WebLimit::Connections | WebLimit::Backlog => StatusCode::SERVICE_UNAVAILABLE,
        }
    }

    pub fn message(self) -> Message {
        match self {
            WebLimit::ConnectionsOfAddress => Message::ErrorAddressFull,
            WebLimit::RequestsOfAddress => Message::WebTooManyRequests,
            WebLimit::Connections | WebLimit::Backlog => Message::WebBusy,
        }
    }

    pub fn metric_label(self) -> &'static str {
        match self {
            WebLimit::Connections => "web_connections",
            WebLimit::ConnectionsOfAddress => "web_connections_per_ip",
            WebLimit::RequestsOfAddress => "web_requests_per_second_per_ip",
            WebLimit::Backlog => "web_backlog",
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum WebError {
    UnknownPage,
    UnknownTable,
    /// The day can have had no daily. The value is today.
    UnknownDaily(Day),
    BadParameter(Text),
    Limit(WebLimit),
    Request(Arc<RequestError>),
    /// The work panicked, or the server is stopping.
    Failed,
}

impl WebError {
    pub fn status(&self) -> StatusCode {
        match self {
            WebError::UnknownPage | WebError::UnknownTable | WebError::UnknownDaily(_) => {
                StatusCode::NOT_FOUND
            }
            WebError::BadParameter(_) => StatusCode::BAD_REQUEST,
            WebError::Limit(limit) => limit.status(),
            WebError::Request(error) => status_of(error),
            WebError::Failed => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }

    /// Whether the same request may succeed in a moment.
    pub fn is_temporary(&self) -> bool {
        matches!(
            self.status(),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE
        )
    }

    pub fn title(&self) -> Message {
        match self.status() {
            StatusCode::NOT_FOUND => Message::WebTitleNotFound,
            StatusCode::BAD_REQUEST => Message::WebTitleBadLink,
            StatusCode::FORBIDDEN => Message::WebTitleHidden,
            _ if self.is_temporary() => Message::WebTitleLater,
            _ => Message::WebTitleFailed,
        }
    }

    pub fn text(&self) -> Text {
        match self {
            WebError::UnknownPage => Message::WebUnknownPage.into(),
            WebError::UnknownTable => {
                let tables: Vec<_> = TableSubject::all().map(|it| it.to_string()).collect();
                Message::WebUnknownTable.with("tables", tables.join(", "))
            }
            WebError::UnknownDaily(today) => {
                Message::WebUnknownDaily.with("day", today.to_string())
            }
            WebError::BadParameter(cure) => cure.clone(),
            WebError::Limit(limit) => limit.message().into(),
            WebError::Request(error) => text_of(error),
            WebError::Failed => Message::WebFailed.into(),
        }
    }

    pub fn metric_label(&self) -> Option<&'static str> {
        match self {
            WebError::Limit(limit) => Some(limit.metric_label()),
            WebError::Request(error) => error.metric_label(),
            _ => None,
        }
    }
}

fn status_of(error: &RequestError) -> StatusCode {
    use RequestError::*;
    match error {
        UnknownPlayer | UnknownGame | UnknownRace | UnknownRoom => StatusCode::NOT_FOUND,
        MembersOnly | Private(_) | DailyHidden | RaceNotOver => StatusCode::FORBIDDEN,
        Unavailable | Busy | TooManyReplays | NewerGame => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

/// Returns an error's text for a visitor who came by a link, and so cannot use a command's advice.
fn text_of(error: &RequestError) -> Text {
    match error {
        RequestError::UnknownPlayer => Message::WebUnknownPlayer.into(),
        RequestError::UnknownGame => Message::WebUnknownGame.into(),
        RequestError::UnknownRace => Message::WebUnknownRace.into(),
        RequestError::Private(name) => Message::WebPrivateGame.with("name", name),
        other => other.text(),
    }
}

impl From<RequestError> for WebError {
    fn from(error: RequestError) -> WebError {
        WebError::Request(Arc::new(error))
    }
}

impl From<WebLimit> for WebError {
    fn from(limit: WebLimit) -> WebError {
        WebError::Limit(limit)
    }
}

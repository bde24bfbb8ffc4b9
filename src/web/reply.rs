//! A whole answer, which is cheap to send again.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use serde::Serialize;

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

    /// With a newline at the end, as a command prints it.
    pub fn json(value: impl Serialize) -> WebReply {
        let text = serde_json::to_string(&value).unwrap_or_default();
        WebReply::ok(JSON, text + "\n")
    }

    fn ok(content_type: &'static str, body: String) -> WebReply {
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

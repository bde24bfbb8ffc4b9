//! A request that has been let in, and how a page or an answer of the API is read and written for it.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Extension;
use axum::http::{HeaderMap, HeaderValue, Uri, header};
use axum::response::{IntoResponse, Response};
use percent_encoding::percent_decode_str;
use serde_json::json;

use super::layout::{PageContext, PageVariant};
use super::query::{PageQuery, chosen_language};
use super::reading::{PageKey, ReadQueue};
use super::reply::{WebError, WebReply};
use super::site::WebSite;
use super::{headers, layout};
use crate::config::PublicAddress;
use crate::service::{ServerSettings, Viewer};

/// A refused visitor is told to retry after this many seconds.
pub(super) const RETRY_AFTER: u16 = 5;

pub(super) struct WebRequest {
    pub site: Arc<WebSite>,
    pub visitor: IpAddr,
    pub cx: PageContext,
    uri: Uri,
}

impl WebRequest {
    pub fn new(site: Arc<WebSite>, peer: IpAddr, uri: Uri, headers: &HeaderMap) -> WebRequest {
        let settings = site.services.settings();
        let is_proxy = |address| settings.is_web_proxy(address);
        let visitor = headers::visitor_address(headers, peer, is_proxy);
        let chosen = chosen_language(uri.query().unwrap_or_default());
        let wanted = chosen.or_else(|| headers::accepted_language(headers));
        let variant = PageVariant {
            language: wanted.unwrap_or(settings.language()),
            is_language_chosen: chosen.is_some(),
            ssh_address: ssh_address(&settings, headers, site.ssh.port),
            is_members_only: settings.is_members_only(),
        };
        let cx = PageContext {
            settings,
            ssh: site.ssh.clone(),
            variant,
        };
        WebRequest {
            site,
            visitor,
            cx,
            uri,
        }
    }

    pub fn uri(&self) -> &Uri {
        &self.uri
    }

    /// Returns what the route's placeholder stands for, such as a name or an id. It is empty if
    /// there is none.
    pub fn name(&self) -> String {
        let position = if self.is_for_api() { 3 } else { 2 };
        let segment = self.uri.path().split('/').nth(position).unwrap_or_default();
        let decoded = percent_decode_str(segment).decode_utf8_lossy();
        decoded.trim().to_owned()
    }

    pub fn query(&self, taken: &[&str]) -> Result<PageQuery, WebError> {
        PageQuery::parse(self.uri.query().unwrap_or_default(), taken)
    }

    pub fn is_for_api(&self) -> bool {
        self.uri.path().split('/').nth(1) == Some("api")
    }

    /// Returns the key of this request in the cache. Parameters that the page does not take, such
    /// as those of trackers, make no difference.
    pub fn cache_key(&self, query: PageQuery) -> PageKey {
        PageKey {
            path: self.uri.path().to_owned(),
            query,
            variant: self.cx.variant.clone(),
        }
    }

    /// Explains an error: as a page for a browser, or as JSON in English for the API.
    pub fn explain(&self, error: &WebError) -> WebReply {
        let reply = if self.is_for_api() {
            WebReply::json(json!({ "error": error.text().to_string() }))
        } else {
            layout::error_page(&self.cx, error, self.uri.query().unwrap_or_default())
        };
        reply.with_status(error.status())
    }

    pub fn respond(&self, answer: Result<impl IntoResponse, WebError>) -> Response {
        match answer {
            Ok(answer) => answer.into_response(),
            Err(error) => self.refuse(error),
        }
    }

    pub fn refuse(&self, error: WebError) -> Response {
        if let Some(reason) = error.metric_label() {
            self.site.services.metrics().count_refusal(reason);
        }
        let mut response = self.explain(&error).into_response();
        if error.is_temporary() {
            let headers = response.headers_mut();
            headers.insert(header::RETRY_AFTER, RETRY_AFTER.into());
            headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
        }
        response
    }
}

/// Returns the address that pages give for SSH. Without a `public_address`, it is on the web site's
/// host.
fn ssh_address(settings: &ServerSettings, headers: &HeaderMap, port: u16) -> PublicAddress {
    if let Some(address) = settings.public_address() {
        return address.clone();
    }
    let host = match settings.web_address() {
        Some(address) => Some(address.host().to_owned()),
        None => headers::host(headers),
    };
    let address = host.and_then(|host| PublicAddress::on_host(&host, port));
    address.unwrap_or_else(|| PublicAddress::unknown_host(port))
}

pub(super) trait Resource: Sized + Send + 'static {
    const QUEUE: ReadQueue = ReadQueue::Lists;
    /// The names of the parameters that the resource takes.
    const PARAMETERS: &[&str] = &[];

    /// Reads the resource, on the game's threads. `name` is what the route's placeholder stands
    /// for, if it has one.
    fn read(
        viewer: Viewer<'_>,
        name: &str,
        query: PageQuery,
    ) -> impl Future<Output = Result<Self, WebError>> + Send;

    /// Writes the answer, on the web site's thread.
    fn write(self, cx: &PageContext) -> WebReply;
}

/// Handles a request for any resource.
pub(super) async fn serve<R: Resource>(Extension(request): Extension<Arc<WebRequest>>) -> Response {
    request.respond(cached::<R>(&request).await)
}

async fn cached<R: Resource>(request: &Arc<WebRequest>) -> Result<WebReply, WebError> {
    let query = request.query(R::PARAMETERS)?;
    let key = request.cache_key(query);
    request
        .site
        .cache
        .reply(key, make::<R>(request.clone(), query))
        .await
}

async fn make<R: Resource>(
    request: Arc<WebRequest>,
    query: PageQuery,
) -> Result<WebReply, WebError> {
    let services = request.site.services.clone();
    let name = request.name();
    let visitor = request.visitor;
    let reading =
        async move { R::read(Viewer::public(&services)?.at(visitor), &name, query).await };
    match request.site.reader.read(R::QUEUE, reading).await {
        Ok(resource) => Ok(resource.write(&request.cx)),
        Err(error) if error.is_temporary() => Err(error),
        // A dead link can be as popular as any other, so its answer is cached too.
        Err(error) => Ok(request.explain(&error)),
    }
}

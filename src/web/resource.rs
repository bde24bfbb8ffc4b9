//! What pages and the API's answers have in common: each is read, written out, and cached.

use std::sync::Arc;

use axum::Extension;
use axum::response::Response;

use super::context::PageContext;
use super::error::WebError;
use super::query::PageQuery;
use super::reader::ReadQueue;
use super::reply::WebReply;
use super::request::WebRequest;
use crate::service::Viewer;

pub(super) trait Resource: Sized + Send + 'static {
    const QUEUE: ReadQueue;
    /// The names of those that it takes.
    const PARAMETERS: &[&str] = &[];

    /// Runs on the game's threads. `name` is what the route's placeholder stands for, if it has one.
    fn read(
        viewer: Viewer<'_>,
        name: &str,
        query: PageQuery,
    ) -> impl Future<Output = Result<Self, WebError>> + Send;

    /// Runs on the web site's thread.
    fn write(self, cx: &PageContext) -> WebReply;
}

/// The handler of any resource.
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

//! What pages and the API's answers have in common: each is read, written out, and cached.

use std::sync::Arc;

use axum::Extension;
use axum::extract::Path;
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
pub(super) async fn serve<R: Resource>(
    Extension(request): Extension<Arc<WebRequest>>,
    name: Option<Path<String>>,
) -> Response {
    let name = name.map(|Path(name)| name).unwrap_or_default();
    request.respond(cached::<R>(&request, name).await)
}

async fn cached<R: Resource>(request: &WebRequest, name: String) -> Result<WebReply, WebError> {
    let site = &request.site;
    // A members' site refuses here, so that the request takes no turn in a queue.
    Viewer::public(&site.services)?;
    let query = request.query()?;
    let make = async {
        let read = |services: Arc<_>| async move {
            let viewer = Viewer::public(&services)?;
            R::read(viewer, name.trim(), query).await
        };
        match site.reader.read(R::QUEUE, read).await {
            Ok(resource) => Ok(resource.write(&request.cx)),
            Err(error) if error.is_temporary() => Err(error),
            // A dead link can be as popular as any other, so its answer is cached too.
            Err(error) => Ok(request.explain(&error)),
        }
    };
    site.cache.reply(request.cache_key(query), make).await
}

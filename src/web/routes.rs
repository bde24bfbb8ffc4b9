//! Every address of the web site, and what is done for all requests.

use std::net::IpAddr;
use std::sync::{Arc, Once};

use axum::extract::{Path, Request, State};
use axum::http::{HeaderValue, header};
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Router};

use super::api::{self, GameMoves};
use super::calendar::Calendar;
use super::pages::play::{GamePage, LiveGamesPage, WatchPage};
use super::pages::rankings::TopPage;
use super::pages::results::{PlayerPage, RacePage};
use super::pages::room::RoomPage;
use super::pages::{self, FrontPage};
use super::reply::WebError;
use super::request::{WebRequest, serve};
use super::site::WebSite;
use super::{assets, events, headers};
use crate::service::Viewer;

/// The other end of a request's connection.
#[derive(Clone, Copy)]
pub(super) struct WebPeer(pub IpAddr);

/// The words that a path may start with.
const SECTIONS: [&str; 7] = ["api", "top", "player", "game", "race", "room", "watch"];
/// This keeps crawlers from what is endless or is meant for programs.
const ROBOTS: &str = "User-agent: *\nDisallow: /api/\nDisallow: /*day=\nDisallow: /*.csv\n\
    Disallow: /game/*/moves\nDisallow: /watch/*/events\n";

pub(super) fn router(site: Arc<WebSite>) -> Router {
    Router::new()
        .route("/top", get(serve::<TopPage>))
        .route("/top/{mode}", get(serve::<TopPage>))
        .route("/player/{name}", get(serve::<PlayerPage>))
        .route("/game/{id}", get(serve::<GamePage>))
        .route("/game/{id}/moves", get(serve::<GameMoves>))
        .route("/race/{code}", get(serve::<RacePage>))
        .route("/room/{room}", get(serve::<RoomPage>))
        .route(
            "/room/{room}/league.csv",
            get(serve::<api::LeagueAnswer<true>>),
        )
        .route("/events.ics", get(serve::<Calendar>))
        .route("/watch", get(serve::<LiveGamesPage>))
        .route("/watch/{name}", get(serve::<WatchPage>))
        .route("/watch/{name}/events", get(events::serve))
        .route("/api/top", get(serve::<api::TopAnswer>))
        .route("/api/top/{mode}", get(serve::<api::TopAnswer>))
        .route("/api/player/{name}", get(serve::<api::ProfileAnswer>))
        .route("/api/game/{id}", get(api::replay))
        .route("/api/race/{code}", get(serve::<api::ResultsAnswer>))
        .route("/api/room/{room}", get(serve::<api::LeagueAnswer<false>>))
        .route_layer(from_fn(refuse_on_members_site))
        .route("/", get(front_page))
        .route("/assets/{version}/{name}", get(asset))
        .route("/robots.txt", get(ROBOTS))
        .fallback(redirect_or_refuse)
        .layer(from_fn_with_state(site, admit))
}

async fn admit(
    State(site): State<Arc<WebSite>>,
    Extension(WebPeer(peer)): Extension<WebPeer>,
    mut http: Request,
    next: Next,
) -> Response {
    let request = Arc::new(WebRequest::new(
        site,
        peer,
        http.uri().clone(),
        http.headers(),
    ));
    if http.headers().contains_key(headers::FORWARDED_FOR)
        && !request.cx.settings.is_web_proxy(peer)
    {
        warn_of_unlisted_proxy(peer);
    }
    let mut response = match request.site.admission.count_request(request.visitor) {
        Ok(()) => {
            http.extensions_mut().insert(request.clone());
            next.run(http).await
        }
        Err(limit) => request.refuse(limit.into()),
    };

    let headers = response.headers_mut();
    headers::add_security_headers(headers);
    let briefly = HeaderValue::from_static("max-age=1");
    headers.entry(header::CACHE_CONTROL).or_insert(briefly);
    if request.is_for_api() {
        let anyone = HeaderValue::from_static("*");
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, anyone);
        headers.insert(
            header::ACCESS_CONTROL_EXPOSE_HEADERS,
            header::RETRY_AFTER.into(),
        );
    } else {
        headers.insert(header::VARY, header::ACCEPT_LANGUAGE.into());
    }
    response
}

/// Refuses a request to a members' site before it reaches the cache and the queues. Every read
/// would refuse it too.
async fn refuse_on_members_site(
    Extension(request): Extension<Arc<WebRequest>>,
    http: Request,
    next: Next,
) -> Response {
    match Viewer::public(&request.site.services) {
        Ok(_) => next.run(http).await,
        Err(error) => request.refuse(error.into()),
    }
}

fn warn_of_unlisted_proxy(peer: IpAddr) {
    static WARNED: Once = Once::new();
    WARNED.call_once(|| {
        tracing::warn!(
            %peer,
            "ignoring X-Forwarded-For; if this peer is your proxy, add it to `web_proxies`, \
             or all its visitors share one address's limits"
        );
    });
}

async fn front_page(request: Extension<Arc<WebRequest>>) -> Response {
    if request.cx.variant.is_members_only {
        return pages::without_games(&request.cx).into_response();
    }
    serve::<FrontPage>(request).await
}

async fn asset(
    Extension(request): Extension<Arc<WebRequest>>,
    Path((version, name)): Path<(String, String)>,
) -> Response {
    request.respond(assets::find(&version, &name).ok_or(WebError::UnknownPage))
}

async fn redirect_or_refuse(Extension(request): Extension<Arc<WebRequest>>) -> Response {
    let uri = request.uri();
    let query = uri.query().map(|query| format!("?{query}"));
    let tidied = tidy(uri.path()).filter(|path| path != uri.path());
    let redirect = tidied.map(|path| Redirect::permanent(&(path + &query.unwrap_or_default())));
    request.respond(redirect.ok_or(WebError::UnknownPage))
}

/// Returns a path without spare slashes, and with its section in small letters. It returns `None`
/// unless the path starts with a section, so that a redirect never leads to another host.
fn tidy(path: &str) -> Option<String> {
    let words = path.split('/').filter(|word| !word.is_empty());
    let mut words: Vec<_> = words.map(str::to_owned).collect();
    let is_api = words.first()?.eq_ignore_ascii_case("api");
    for section in words.iter_mut().take(1 + usize::from(is_api)) {
        section.make_ascii_lowercase();
    }
    let is_known = SECTIONS.contains(&words[0].as_str());
    is_known.then(|| format!("/{}", words.join("/")))
}

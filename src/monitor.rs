//! `/metrics`, `/healthz` and `/readyz`, for Prometheus and for a load balancer.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::listener::Listener;
use crate::service::Services;
use crate::service::site::status;

const MAX_CLIENTS: usize = 16;
const MAX_REQUEST_BYTES: usize = 8 * 1024;
/// A whole request and its answer may take this long.
const TIMEOUT: Duration = Duration::from_secs(3);
const OPENMETRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Serves the three paths. It accepts connections itself, since `axum::serve` limits neither their
/// number nor their time.
pub(crate) async fn serve(services: Arc<Services>, mut listener: Listener) {
    let router = Router::new()
        .route("/metrics", get(metrics))
        .route("/healthz", get(health).options(health))
        .route("/readyz", get(readiness).options(readiness))
        .fallback(not_found)
        .method_not_allowed_fallback(not_found)
        .with_state(services);
    let mut http = http1::Builder::new();
    http.max_buf_size(MAX_REQUEST_BYTES);
    http.keep_alive(false);
    // These two settings are for health checks that are written with `nc` and `grep`.
    http.half_close(true);
    http.title_case_headers(true);

    let mut clients = JoinSet::new();
    loop {
        let (socket, _) = listener.accept().await;
        while clients.try_join_next().is_some() {}
        if clients.len() < MAX_CLIENTS {
            let service = TowerToHyperService::new(router.clone());
            let connection = http.serve_connection(TokioIo::new(socket), service);
            clients.spawn(timeout(TIMEOUT, connection));
        }
    }
}

async fn metrics(State(services): State<Arc<Services>>) -> impl IntoResponse {
    (
        [(header::CONTENT_TYPE, OPENMETRICS)],
        status::metrics_text(&services),
    )
}

async fn health(State(services): State<Arc<Services>>) -> impl IntoResponse {
    answer(status::health_problem(&services))
}

async fn readiness(State(services): State<Arc<Services>>) -> impl IntoResponse {
    answer(status::readiness_problem(&services))
}

fn answer(problem: Option<&str>) -> (StatusCode, String) {
    match problem {
        None => (StatusCode::OK, "ok\n".to_owned()),
        Some(problem) => (StatusCode::SERVICE_UNAVAILABLE, format!("{problem}\n")),
    }
}

async fn not_found() -> impl IntoResponse {
    (
        StatusCode::NOT_FOUND,
        "Try GET /metrics, /healthz or /readyz.\n",
    )
}

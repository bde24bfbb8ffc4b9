//! `/metrics` and `/healthz`: as little HTTP as Prometheus and a balancer need.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::service::{Services, status};
use crate::ssh::accept;

const MAX_CLIENTS: usize = 16;
const MAX_REQUEST: u64 = 8 * 1024;
const TIMEOUT: Duration = Duration::from_secs(3);
const OPENMETRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(crate) async fn serve(services: Arc<Services>, listener: TcpListener) {
    let (mut clients, mut complained_at) = (JoinSet::new(), None);
    loop {
        let (socket, _) = accept(&listener, &mut complained_at).await;
        while clients.try_join_next().is_some() {}
        if clients.len() < MAX_CLIENTS {
            clients.spawn(timeout(TIMEOUT, answer(services.clone(), socket)));
        }
    }
}

async fn answer(services: Arc<Services>, mut socket: TcpStream) -> io::Result<()> {
    let mut lines = BufReader::new((&mut socket).take(MAX_REQUEST)).lines();
    let request = lines.next_line().await?.unwrap_or_default();
    while lines.next_line().await?.is_some_and(|header| !header.is_empty()) {}

    let mut words = request.split([' ', '?']);
    let (method, path) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let (status, kind, body) = match (method, path, status::health_problem(&services)) {
        ("GET" | "HEAD", "/metrics", _) => ("200 OK", OPENMETRICS, status::metrics_text(&services)),
        ("GET" | "HEAD" | "OPTIONS", "/healthz", None) => ("200 OK", "text/plain", "ok\n".into()),
        ("GET" | "HEAD" | "OPTIONS", "/healthz", Some(health_problem)) => {
            ("503 Service Unavailable", "text/plain", format!("{health_problem}\n"))
        }
        _ => ("404 Not Found", "text/plain", "Try GET /metrics or GET /healthz.\n".into()),
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    socket.write_all((head + if method == "HEAD" { "" } else { &body }).as_bytes()).await?;
    socket.shutdown().await
}

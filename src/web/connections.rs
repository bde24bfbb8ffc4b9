//! Accepting connections, and ending those that are idle or slow. `axum::serve` does neither.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::SockRef;
use tokio::net::TcpStream;
use tokio::time::sleep;
use tokio_io_timeout::TimeoutWriter;

use super::reply::WebLimit;
use super::request::RETRY_AFTER;
use super::routes::{WebPeer, router};
use super::site::WebSite;
use crate::listener::{Listener, Refusals};
use crate::text::Language;

/// A request's line and headers may take this many bytes. No request's body is read.
const MAX_REQUEST_BYTES: usize = 16 * 1024;
/// A whole request must arrive within this time of the end of the answer before it.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// A client must take some more of an answer within this time.
const WRITE_TIMEOUT: Duration = Duration::from_secs(10);
/// The send buffer is kept small, or the kernel would hold megabytes for each client that reads
/// nothing.
const SEND_BUFFER_BYTES: usize = 64 * 1024;
const CLEAN_UP_EVERY: Duration = Duration::from_secs(5);

pub(super) async fn serve(site: Arc<WebSite>, mut listener: Listener) {
    tokio::spawn(clean_up(site.clone()));
    let router = router(site.clone());
    let refusals = Refusals::new();
    loop {
        let (socket, peer) = listener.accept().await;
        let peer = peer.ip().to_canonical();
        match site.admission.connect(peer) {
            Ok(permit) => {
                let router = router.clone();
                tokio::spawn(async move {
                    answer_requests(socket, peer, router).await;
                    drop(permit);
                });
            }
            Err(limit) => {
                site.services.metrics().count_refusal(limit.metric_label());
                refusals.send_when_asked(socket, refusal(limit));
            }
        }
    }
}

async fn answer_requests(socket: TcpStream, peer: IpAddr, router: Router) {
    // These fail only for a socket that has closed already.
    let _ = socket.set_nodelay(true);
    let _ = SockRef::from(&socket).set_send_buffer_size(SEND_BUFFER_BYTES);
    let mut socket = TimeoutWriter::new(socket);
    socket.set_timeout(Some(WRITE_TIMEOUT));

    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: hyper::Request<Incoming>| {
        request.extensions_mut().insert(WebPeer(peer));
        router.call(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_TIMEOUT)
        .max_buf_size(MAX_REQUEST_BYTES)
        .serve_connection(TokioIo::new(Box::pin(socket)), service);
    if let Err(error) = connection.await {
        tracing::debug!(%peer, %error, "a web connection ended");
    }
}

/// Returns a whole HTTP answer, for a connection whose request is never read.
fn refusal(limit: WebLimit) -> String {
    let text = limit.message().translate(Language::ENGLISH);
    format!(
        "HTTP/1.1 {}\r\nconnection: close\r\nretry-after: {RETRY_AFTER}\r\n\
         access-control-allow-origin: *\r\naccess-control-expose-headers: retry-after\r\n\
         content-type: text/plain; charset=utf-8\r\n\
         content-length: {}\r\n\r\n{text}\n",
        limit.status(),
        text.len() + 1
    )
}

async fn clean_up(site: Arc<WebSite>) {
    loop {
        sleep(CLEAN_UP_EVERY).await;
        site.admission.drop_expired();
        site.cache.drop_expired().await;
    }
}

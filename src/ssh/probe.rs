//! Finding out when a client has read all that was sent to it.

use russh::server::Handle;

/// Ends when the client has answered a global request, or is gone. The request travels behind all
/// the data that was queued before its first poll.
///
/// A keepalive would be the natural request, but russh can send one only from inside a callback,
/// and a watcher causes none. This is the only harmless request that a `Handle` can send. Clients
/// refuse it, as RFC 4254 tells them to, and a refusal is an answer.
pub(super) async fn round_trip(connection: Handle) {
    let _ = connection.cancel_forward_tcpip(String::new(), 0).await;
}

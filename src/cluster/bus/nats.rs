//! The bus on NATS, which sends a server only the subjects that it has subscribed to.

use std::collections::HashMap;
use std::error::Error;
use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use async_nats::connection::State as ConnectionState;
use async_nats::{Client, ConnectError, ConnectErrorKind, ConnectOptions, Event as NatsEvent};
use futures_util::StreamExt;
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;
use tracing::{info, warn};

use super::{OutgoingMessage, TransportEnds, packet};
use crate::config::{BusAddress, BusLogin};
use crate::model::id::ServerId;

/// A packet has at most this many bytes, or fewer where NATS's `max_payload` is smaller.
const MAX_PACKET_BYTES: usize = 32 * 1024;
/// With smaller packets than this, a long message would be more of them than a subscriber keeps
/// waiting.
const MIN_PACKET_BYTES: usize = 512;
/// The client connects again after a few pings with no answer.
const PING_EVERY: Duration = Duration::from_secs(2);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// Each attempt to connect waits this much longer than the last, up to a limit.
const RECONNECT_STEP: Duration = Duration::from_millis(100);
const MAX_RECONNECT_STEPS: usize = 10;
const WAITING_PER_SUBJECT: usize = 1024;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BusError {
    #[error("NATS refuses the login; check the user and the password")]
    Login,
    #[error(
        "{0}; check `tls://`, the host's name and that ca-certificates is installed, and put a \
         private authority's certificate in SSL_CERT_FILE"
    )]
    Tls(ConnectError),
    #[error("NATS has a max_payload of {0} bytes; raise it to {MIN_PACKET_BYTES} or more")]
    SmallPayload(usize),
    #[error("{0}")]
    Unreachable(ConnectError),
}

impl From<ConnectError> for BusError {
    fn from(error: ConnectError) -> BusError {
        // rustls reports a certificate that it refuses as invalid data.
        let io_error = error.source().and_then(|it| it.downcast_ref::<io::Error>());
        let is_refused = io_error.is_some_and(|it| it.kind() == io::ErrorKind::InvalidData);
        match error.kind() {
            ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
                BusError::Login
            }
            ConnectErrorKind::Tls => BusError::Tls(error),
            ConnectErrorKind::Io if is_refused => BusError::Tls(error),
            _ => BusError::Unreachable(error),
        }
    }
}

/// Makes the client's options. The client does not read a login from a URL, so that is set here.
fn options(addresses: &[BusAddress]) -> ConnectOptions {
    let options = match addresses.iter().find_map(BusAddress::login).cloned() {
        Some(BusLogin::Password { user, password }) => {
            ConnectOptions::with_user_and_password(user, password)
        }
        Some(BusLogin::Token(token)) => ConnectOptions::with_token(token),
        None => ConnectOptions::new(),
    };
    options.name("ssh2048").connection_timeout(CONNECT_TIMEOUT)
}

fn urls(addresses: &[BusAddress]) -> Vec<String> {
    addresses.iter().map(BusAddress::to_string).collect()
}

/// Connects once, and sends nothing.
pub(crate) async fn try_out(addresses: &[BusAddress]) -> Result<(), BusError> {
    let client = options(addresses).connect(urls(addresses)).await?;
    packet_bytes(&client).map(drop)
}

fn packet_bytes(client: &Client) -> Result<usize, BusError> {
    match client.max_payload() {
        bytes @ ..MIN_PACKET_BYTES => Err(BusError::SmallPayload(bytes)),
        bytes => Ok(bytes.min(MAX_PACKET_BYTES)),
    }
}

/// Starts the client, which connects in the background, and again whenever it must.
async fn connect(addresses: &[BusAddress]) -> Result<Client, ConnectError> {
    let has_warned = AtomicBool::new(false);
    let options = options(addresses)
        .retry_on_initial_connect()
        .reconnect_delay_callback(|attempts| {
            RECONNECT_STEP * attempts.min(MAX_RECONNECT_STEPS) as u32
        })
        .ping_interval(PING_EVERY)
        .subscription_capacity(WAITING_PER_SUBJECT)
        .no_echo()
        .event_callback(move |event| {
            log(&event, &has_warned);
            std::future::ready(())
        });
    options.connect(urls(addresses)).await
}

/// Warns once for each outage.
fn log(event: &NatsEvent, has_warned: &AtomicBool) {
    match event {
        NatsEvent::Connected => {
            has_warned.store(false, Relaxed);
            info!("connected to NATS");
        }
        NatsEvent::Disconnected | NatsEvent::ServerError(_) | NatsEvent::ClientError(_)
            if !has_warned.swap(true, Relaxed) =>
        {
            warn!(
                cause = %event,
                "cannot use NATS; play goes on, and it is tried again; `ssh2048 check` says more"
            );
        }
        _ => {}
    }
}

pub(super) async fn run(addresses: &[BusAddress], ends: &mut TransportEnds) {
    let client = match connect(addresses).await {
        Ok(client) => client,
        Err(error) => {
            tracing::error!(%error, "cannot use NATS; check `bus`, and restart");
            return std::future::pending().await;
        }
    };
    let mut forwarders = HashMap::new();
    let mut has_warned = false;
    ends.subjects.mark_changed();
    loop {
        tokio::select! {
            // A server subscribes to a topic before it asks for that topic's games.
            biased;
            Ok(()) = ends.subjects.changed() => resubscribe(&client, ends, &mut forwarders).await,
            Some(message) = ends.outgoing.recv() => {
                let sent = publish(&client, ends.server, message).await;
                if let Err(error) = &sent && !has_warned {
                    warn!(%error, "cannot send over NATS; play goes on");
                }
                has_warned = sent.is_err();
            }
            else => return,
        }
    }
}

/// Brings the subscriptions up to date. `forwarders` has a task for each subject, and ending the
/// task ends the subscription.
async fn resubscribe(
    client: &Client,
    ends: &mut TransportEnds,
    forwarders: &mut HashMap<String, AbortOnDropHandle<()>>,
) {
    let new: Vec<String> = {
        let wanted = ends.subjects.borrow_and_update();
        forwarders.retain(|subject, _| wanted.contains_key(subject));
        let is_new = |subject: &&String| !forwarders.contains_key(*subject);
        wanted.keys().filter(is_new).cloned().collect()
    };
    for subject in new {
        if let Ok(subscriber) = client.subscribe(subject.clone()).await {
            let task = tokio::spawn(forward(subscriber, ends.incoming.clone()));
            forwarders.insert(subject, AbortOnDropHandle::new(task));
        }
    }
}

async fn forward(mut subscriber: async_nats::Subscriber, incoming: mpsc::Sender<String>) {
    while let Some(message) = subscriber.next().await {
        if let Ok(packet) = String::from_utf8(message.payload.into()) {
            let _ = incoming.send(packet).await;
        }
    }
}

async fn publish(
    client: &Client,
    server: ServerId,
    message: OutgoingMessage,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    // The client would keep a message, and deliver it when it is out of date.
    if client.connection_state() != ConnectionState::Connected {
        return Ok(());
    }
    let max_bytes = packet_bytes(client)?;
    for packet in packet::split(server, message.serial, &message.sealed, max_bytes) {
        client
            .publish(message.subject.clone(), packet.into())
            .await?;
    }
    Ok(())
}

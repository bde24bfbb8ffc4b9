//! The bus on LISTEN and NOTIFY. Every server is sent every packet, and keeps those of its
//! subjects.

use std::time::Duration;

use tokio::sync::{mpsc, watch};
use tokio::time::sleep;

use super::{OutgoingMessage, Subjects, TransportEnds, packet};
use crate::model::id::ServerId;
use crate::store::{MAX_NOTIFICATION_BYTES, Store, StoreError};

/// Each NOTIFY wakes every server, so messages are collected for this long between two.
const SEND_GAP: Duration = Duration::from_millis(25);
const MAX_SENT_AT_ONCE: usize = 1024;
/// A server hears its own presence each second, so a longer silence is a dead connection.
const MAX_SILENCE: Duration = Duration::from_secs(5);
const RETRY_AFTER: Duration = Duration::from_millis(500);

pub(super) async fn run(store: &Store, ends: &mut TransportEnds) {
    let listening = async {
        loop {
            let Err(error) = listen(store, &ends.subjects, &ends.incoming).await;
            tracing::debug!(%error, "cannot listen to the other servers");
            sleep(RETRY_AFTER).await;
        }
    };
    tokio::join!(listening, send(store, ends.server, &mut ends.outgoing));
}

async fn listen(
    store: &Store,
    subjects: &watch::Receiver<Subjects>,
    incoming: &mpsc::Sender<String>,
) -> Result<std::convert::Infallible, StoreError> {
    let mut notifications = store.listen().await?;
    loop {
        let payload = notifications.next(MAX_SILENCE).await?;
        if let Some((subject, packet)) = payload.split_once(' ')
            && subjects.borrow().contains_key(subject)
        {
            let _ = incoming.try_send(packet.to_owned());
        }
    }
}

async fn send(store: &Store, server: ServerId, outgoing: &mut mpsc::Receiver<OutgoingMessage>) {
    let mut messages = Vec::new();
    while outgoing.recv_many(&mut messages, MAX_SENT_AT_ONCE).await > 0 {
        let mut payloads = Vec::new();
        for message in messages.drain(..) {
            let packets = packet::split(
                server,
                message.serial,
                &message.sealed,
                MAX_NOTIFICATION_BYTES,
            );
            let with_subject = |packet| format!("{} {packet}", message.subject);
            payloads.extend(packets.iter().map(with_subject));
        }
        if let Err(error) = store.notify(payloads).await {
            tracing::debug!(%error, "cannot send to the other servers");
            // Those that have waited for the failure are out of date.
            while outgoing.try_recv().is_ok() {}
        }
        sleep(SEND_GAP).await;
    }
}

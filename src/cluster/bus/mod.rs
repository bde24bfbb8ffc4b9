//! Carries messages between servers, by subject: over NATS, or else over LISTEN and NOTIFY.
//!
//! Sending never waits. A message that cannot be sent soon is dropped.

mod nats;
mod packet;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::sync::{Mutex, mpsc, watch};
use tokio::time::sleep;

use self::packet::{Joiner, Seal};
use super::message::{BusMessage, Subject};
use super::wire;
use crate::config::BusAddress;
use crate::game::Seed;
use crate::model::id::ServerId;
use crate::store::{MAX_NOTIFICATION_BYTES, Store, StoreError};

pub(crate) use self::nats::{BusError, try_out as try_out_bus};

/// This many messages may wait to be sent, and as many packets to be read.
const QUEUE_LENGTH: usize = 4096;

/// How many times each subject is subscribed to. It holds no zeros.
type Subjects = HashMap<String, usize>;

struct OutgoingMessage {
    subject: String,
    serial: u64,
    sealed: String,
}

/// The ends of the queues that a transport works on.
struct TransportEnds {
    server: ServerId,
    outgoing: mpsc::Receiver<OutgoingMessage>,
    incoming: mpsc::Sender<String>,
    subjects: watch::Receiver<Subjects>,
}

pub(super) struct Bus {
    server: ServerId,
    /// The prefix of every subject, which lets several sites share one NATS.
    site: String,
    seal: Seal,
    addresses: Vec<BusAddress>,
    outgoing: mpsc::Sender<OutgoingMessage>,
    incoming: Mutex<(mpsc::Receiver<String>, Joiner)>,
    subjects: watch::Sender<Subjects>,
    transport_ends: Mutex<TransportEnds>,
    sent: AtomicU64,
    received_bytes: AtomicU64,
}

impl Bus {
    pub fn new(server: ServerId, secret: Seed, addresses: Vec<BusAddress>) -> Bus {
        let (outgoing, to_send) = mpsc::channel(QUEUE_LENGTH);
        let (arrived, incoming) = mpsc::channel(QUEUE_LENGTH);
        let subjects = watch::Sender::default();
        let transport_ends = TransportEnds {
            server,
            outgoing: to_send,
            incoming: arrived,
            subjects: subjects.subscribe(),
        };
        let bus = Bus {
            server,
            site: packet::site_name(secret),
            seal: Seal::new(secret),
            addresses,
            outgoing,
            incoming: Mutex::new((incoming, Joiner::default())),
            subjects,
            transport_ends: Mutex::new(transport_ends),
            sent: AtomicU64::new(0),
            received_bytes: AtomicU64::new(0),
        };
        bus.subscribe(Subject::Everyone);
        bus.subscribe(Subject::Server(server));
        bus
    }

    /// Moves messages in and out, for ever.
    pub async fn run(&self, store: &Arc<Store>) {
        let ends = &mut *self.transport_ends.lock().await;
        if self.addresses.is_empty() {
            run_on_postgres(store, ends).await;
        } else {
            nats::run(&self.addresses, ends).await;
        }
    }

    pub fn send(&self, subject: Subject, messages: &[BusMessage]) {
        let Some(sealed) = self.seal.close(self.server, &wire::encode(messages)) else {
            return;
        };
        let _ = self.outgoing.try_send(OutgoingMessage {
            subject: self.name(subject),
            serial: self.sent.fetch_add(1, Relaxed),
            sealed,
        });
    }

    /// Waits for the next messages from another server. Only one task may call this.
    pub async fn receive(&self) -> Option<(ServerId, Vec<BusMessage>)> {
        let (packets, joiner) = &mut *self.incoming.lock().await;
        loop {
            let packet = packets.recv().await?;
            let joined = joiner.add(&packet);
            let Some((sender, sealed)) = joined.filter(|(sender, _)| *sender != self.server) else {
                continue;
            };
            let Some(json) = self.seal.open(sender, &sealed) else {
                continue;
            };
            self.received_bytes.fetch_add(sealed.len() as u64, Relaxed);
            match wire::decode(&json) {
                Ok(messages) => return Some((sender, messages)),
                Err(error) => tracing::debug!(%error, server = sender.0, "skipping a message"),
            }
        }
    }

    pub fn received_bytes(&self) -> u64 {
        self.received_bytes.load(Relaxed)
    }

    /// Subscribes to a subject, and returns true if this is its only subscription.
    pub fn subscribe(&self, subject: Subject) -> bool {
        let name = self.name(subject);
        self.subjects.send_if_modified(|subjects| {
            let count = subjects.entry(name).or_default();
            *count += 1;
            *count == 1
        })
    }

    pub fn unsubscribe(&self, subject: Subject) {
        let name = self.name(subject);
        self.subjects
            .send_if_modified(|subjects| match subjects.get_mut(&name) {
                Some(count @ 2..) => {
                    *count -= 1;
                    false
                }
                _ => subjects.remove(&name).is_some(),
            });
    }

    fn name(&self, subject: Subject) -> String {
        let (kind, id) = match subject {
            Subject::Everyone => ("all", 0),
            Subject::Server(server) => ("server", server.0),
            Subject::Topic(topic) => topic.parts(),
        };
        format!("ssh2048.{}.{kind}.{id}", self.site)
    }
}

/// Each NOTIFY wakes every server, so messages are collected for this long between two.
const SEND_GAP: Duration = Duration::from_millis(25);
const MAX_SENT_AT_ONCE: usize = 1024;
/// A server hears its own presence each second, so a longer silence is a dead connection.
const MAX_SILENCE: Duration = Duration::from_secs(5);
const RETRY_AFTER: Duration = Duration::from_millis(500);

async fn run_on_postgres(store: &Store, ends: &mut TransportEnds) {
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
            // Messages that have waited through the failure are out of date.
            while outgoing.try_recv().is_ok() {}
        }
        sleep(SEND_GAP).await;
    }
}

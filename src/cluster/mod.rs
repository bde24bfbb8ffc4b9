//! What servers that share a database tell each other. Only this module asks whether there are any.
//!
//! There are two ways. What must arrive is an [`Event`], which a [`Transaction`] stores with its
//! change and every server reads. What is live is a [`BusMessage`], which may be lost.
//!
//! On SQLite there is one server. Its transactions apply their events to its memory, and the rest
//! of this module does nothing.

mod bus;
mod event;
mod handover;
mod journal;
mod message;
mod replica;
mod sync;
mod transaction;
mod wire;

use std::future::pending;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::sync::{Notify, mpsc};
use tokio::time::timeout;

use self::bus::Bus;
use self::journal::Journal;
use self::transaction::WriteLock;
use crate::config::BusAddress;
use crate::game::Seed;
use crate::model::id::{IdMap, PlayerId, ServerId};
use crate::model::play::{StoredGame, Topic};
use crate::store::{ServerRow, Store, StoreError};

pub(crate) use self::bus::{BusError, try_out_bus};
pub(crate) use self::event::{Event, ReloadCause};
pub(crate) use self::handover::{Claim, ClaimOutcome, claim_games};
pub(crate) use self::message::{BusMessage, PeerReply, PeerRequest, Presence, RequestId, Subject};
pub(crate) use self::replica::{FillMemory, Replica};
pub(crate) use self::sync::{keep_in_sync, reload_if_needed, sync};
pub(crate) use self::transaction::{Changes, LentChanges, Transaction};

/// This server's connection to the rest of its site.
pub(crate) struct Cluster {
    store: Arc<Store>,
    server: ServerId,
    token: i64,
    /// This is `None` for one server on its own.
    bus: Option<Bus>,
    requests: Requests,
    /// Holding this lock is also the right to write.
    journal: Mutex<Journal>,
    /// Transactions queue here, so that at most one of them is ahead of a save.
    queue: Mutex<()>,
    /// This wakes [`keep_in_sync`].
    events_written: Notify,
}

/// Joining and leaving the site.
impl Cluster {
    /// Takes the next server id and a lease, and also returns the site's secret.
    pub async fn join(
        store: Arc<Store>,
        bus: Vec<BusAddress>,
    ) -> Result<(Cluster, Seed), StoreError> {
        let token = rand::random();
        let mut sql = store.write().await?;
        let (server, secret) = sql.register_server().await?;
        if store.is_shared() {
            sql.put_server(server, token, ServerRow::default()).await?;
        }
        sql.commit().await?;
        let bus = store.is_shared().then(|| Bus::new(server, secret, bus));
        let cluster = Cluster {
            store,
            server,
            token,
            bus,
            requests: Requests::default(),
            journal: Mutex::new(Journal::new()),
            queue: Mutex::default(),
            events_written: Notify::new(),
        };
        Ok((cluster, secret))
    }

    /// Gives up the lease, so that no other server waits for this one.
    pub async fn leave(&self) -> Result<(), StoreError> {
        if !self.is_shared() {
            return Ok(());
        }
        self.store
            .read_briefly()
            .await?
            .give_up_lease(self.server)
            .await
    }

    pub fn server(&self) -> ServerId {
        self.server
    }

    /// Returns at once if the database is shared, and otherwise never. Workers that serve other
    /// servers start with this.
    pub async fn wait_until_shared(&self) {
        if !self.is_shared() {
            pending().await
        }
    }

    pub async fn trim_events(&self) -> Result<(), StoreError> {
        if !self.is_shared() {
            return Ok(());
        }
        self.store.read_briefly().await?.trim_events().await
    }

    /// Lists the player's games that other servers have open, as they were last saved.
    pub async fn games_open_elsewhere(
        &self,
        player: PlayerId,
    ) -> Result<Vec<StoredGame>, StoreError> {
        if !self.is_shared() {
            return Ok(Vec::new());
        }
        let mut sql = self.store.read_briefly().await?;
        let mut games = sql.open_games_of(&[player]).await?;
        games.retain(|game| game.holder != Some(self.server));
        Ok(games)
    }

    pub fn is_shared(&self) -> bool {
        self.bus.is_some()
    }

    async fn write_lock(&self) -> Result<WriteLock<'_>, StoreError> {
        self.store.wait_in_line(self.journal.lock()).await
    }

    async fn write_lock_in_turn(&self) -> Result<WriteLock<'_>, StoreError> {
        let locking = async {
            let _turn = self.queue.lock().await;
            self.journal.lock().await
        };
        self.store.wait_in_line(locking).await
    }
}

/// The bus.
impl Cluster {
    /// Carries messages in and out, for ever.
    pub async fn run_bus(&self) {
        if let Some(bus) = &self.bus {
            bus.run(&self.store).await;
        }
        pending().await
    }

    pub fn send(&self, subject: Subject, messages: &[BusMessage]) {
        if let Some(bus) = &self.bus {
            bus.send(subject, messages);
        }
    }

    /// Waits for the next messages from another server, except those that the cluster handles
    /// itself.
    pub async fn receive(&self) -> (ServerId, Vec<BusMessage>) {
        let received = match &self.bus {
            Some(bus) => bus.receive().await,
            None => None,
        };
        let Some((sender, messages)) = received else {
            return pending().await;
        };
        let mut rest = Vec::new();
        for message in messages {
            match message {
                BusMessage::EventsWritten => self.events_written.notify_one(),
                BusMessage::Reply { id, reply } => self.requests.deliver(id, sender, reply),
                other => rest.push(other),
            }
        }
        (sender, rest)
    }

    pub fn received_bytes(&self) -> u64 {
        self.bus.as_ref().map_or(0, Bus::received_bytes)
    }

    /// Asks these servers, and returns the replies that come in time.
    pub async fn ask(&self, servers: Vec<ServerId>, request: PeerRequest) -> Vec<PeerReply> {
        match &self.bus {
            Some(bus) => self.requests.ask(bus, servers, request).await,
            None => Vec::new(),
        }
    }

    /// Has the other servers send a topic's games, until [`Cluster::unsubscribe`] is called as often.
    pub fn subscribe(&self, topic: Topic) {
        if let Some(bus) = &self.bus
            && bus.subscribe(Subject::Topic(topic))
        {
            bus.send(Subject::Everyone, &[BusMessage::Subscribe { topic }]);
        }
    }

    pub fn unsubscribe(&self, topic: Topic) {
        if let Some(bus) = &self.bus {
            bus.unsubscribe(Subject::Topic(topic));
        }
    }
}

/// How long a server has to reply. It may have to save first.
const REPLY_TIMEOUT: Duration = Duration::from_secs(2);

type ReplySender = mpsc::Sender<(ServerId, PeerReply)>;

/// This server's requests that are waiting for replies.
#[derive(Default)]
struct Requests {
    waiting: parking_lot::Mutex<IdMap<RequestId, ReplySender>>,
    last_id: AtomicU64,
}

/// A guard that takes a request off the list, however the wait for it ends.
struct RequestGuard<'a>(&'a Requests, RequestId);

impl Drop for RequestGuard<'_> {
    fn drop(&mut self) {
        self.0.waiting.lock().remove(&self.1);
    }
}

impl Requests {
    /// Sends a request, and collects the replies of those of `servers` that reply in time.
    pub async fn ask(
        &self,
        bus: &Bus,
        mut servers: Vec<ServerId>,
        request: PeerRequest,
    ) -> Vec<PeerReply> {
        let subject = match servers[..] {
            [] => return Vec::new(),
            [only] => Subject::Server(only),
            _ => Subject::Everyone,
        };
        let id = RequestId(self.last_id.fetch_add(1, Relaxed));
        // Servers that were not asked for may reply too.
        let (sender, mut arrived) = mpsc::channel(2 * servers.len());
        self.waiting.lock().insert(id, sender);
        let _guard = RequestGuard(self, id);
        bus.send(subject, &[BusMessage::Request { id, request }]);

        let mut replies = Vec::new();
        let collecting = async {
            while !servers.is_empty()
                && let Some((server, reply)) = arrived.recv().await
            {
                servers.retain(|&other| other != server);
                replies.push(reply);
            }
        };
        let _ = timeout(REPLY_TIMEOUT, collecting).await;
        replies
    }

    pub fn deliver(&self, id: RequestId, from: ServerId, reply: PeerReply) {
        if let Some(sender) = self.waiting.lock().get(&id) {
            let _ = sender.try_send((from, reply));
        }
    }
}

//! Live games for browsers. All who watch one player share a subscription, and each event is made
//! once.

pub(super) mod source;

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::sync::watch::{Receiver, Sender};
use tokio::time::{sleep, timeout};

use self::source::{EventSource, WatchState};
use super::admission::WebAdmission;
use super::reading::GameReader;
use super::reply::WebError;
use crate::model::accounts::WatchTarget;
use crate::model::id::IdMap;
use crate::service::{Services, Waker};

/// Between two events, a feed pauses this long for each viewer of any feed. However many there are,
/// the server thus sends them at most 5,000 events a second.
const REST_PER_VIEWER: Duration = Duration::from_micros(200);
const SHORTEST_REST: Duration = Duration::from_millis(50);
/// A feed looks this often even if it is not woken, since a ban or the end of a race wakes nobody.
const CHECK_EVERY: Duration = Duration::from_secs(1);

/// The feeds of all watched players. A target is in `senders` while the task of its feed runs.
pub(super) struct Feeds {
    services: Arc<Services>,
    reader: Arc<GameReader>,
    admission: Arc<WebAdmission>,
    senders: Mutex<IdMap<WatchTarget, Sender<Bytes>>>,
}

impl Feeds {
    pub fn new(
        services: Arc<Services>,
        reader: Arc<GameReader>,
        admission: Arc<WebAdmission>,
    ) -> Feeds {
        Feeds {
            services,
            reader,
            admission,
            senders: Mutex::default(),
        }
    }

    /// Subscribes a browser to a target. The receiver's first change is the latest event, as soon
    /// as there is one.
    pub fn subscribe(self: &Arc<Self>, target: WatchTarget) -> Receiver<Bytes> {
        let mut senders = self.senders.lock();
        let sender = senders.entry(target).or_insert_with(|| {
            let sender = Sender::new(Bytes::new());
            tokio::spawn(self.clone().run(target, sender.clone()));
            sender
        });
        let mut receiver = sender.subscribe();
        if !receiver.borrow().is_empty() {
            receiver.mark_changed();
        }
        receiver
    }

    /// Runs one feed. When it ends, its viewers' streams end too, and their browsers come back for
    /// a new one.
    async fn run(self: Arc<Self>, target: WatchTarget, sender: Sender<Bytes>) {
        let ended = self.send_events(target, &sender).await;
        self.senders.lock().remove(&target);
        if let Ok(source) = ended {
            // Unsubscribing takes the lock that moves need.
            let _ = self.reader.run_at_once(async { drop(source) }).await;
        }
    }

    /// Runs until the last viewer leaves, or the player becomes hidden for good. It then returns
    /// the stream's source.
    async fn send_events(
        &self,
        target: WatchTarget,
        sender: &Sender<Bytes>,
    ) -> Result<EventSource, WebError> {
        let waker = Arc::new(Waker::default());
        let starting = EventSource::start(self.services.clone(), target, waker.clone());
        let mut source = self.reader.run_at_once(starting).await?;
        while !sender.is_closed() {
            let browsers = sender.receiver_count();
            let reading = async move { (source.next_event(browsers).await, source) };
            let event;
            (event, source) = self.reader.run_at_once(reading).await?;
            if let Some(event) = event {
                let json = serde_json::to_string(&event).unwrap_or_default();
                sender.send_replace(format!("data: {json}\n\n").into());
                if event.state() == WatchState::Closed {
                    break;
                }
            }
            let rest = REST_PER_VIEWER * self.admission.viewer_count();
            sleep(rest.max(SHORTEST_REST)).await;
            let _ = timeout(CHECK_EVERY, waker.woken()).await;
        }
        Ok(source)
    }
}

//! Live games for browsers. All who watch one player share a subscription, and each event is made
//! once.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::sync::watch::{Receiver, Sender};
use tokio::time::{sleep, timeout};

use super::admission::WebAdmission;
use super::follower::GameFollower;
use super::reader::GameReader;
use super::watch_state::WatchState;
use crate::model::id::IdMap;
use crate::model::player::WatchTarget;
use crate::service::Waker;

/// Between two events, a feed rests this long for each viewer of any feed. However many there
/// are, the server thus sends them at most 5,000 events a second.
const REST_PER_VIEWER: Duration = Duration::from_micros(200);
const SHORTEST_REST: Duration = Duration::from_millis(50);
/// Some changes wake nobody, such as a ban or the end of a race.
const CHECK_EVERY: Duration = Duration::from_secs(1);

/// A target is in `senders` while the task of its feed runs.
pub(super) struct Feeds {
    reader: Arc<GameReader>,
    admission: Arc<WebAdmission>,
    senders: Mutex<IdMap<WatchTarget, Sender<Bytes>>>,
}

impl Feeds {
    pub fn new(reader: Arc<GameReader>, admission: Arc<WebAdmission>) -> Feeds {
        Feeds {
            reader,
            admission,
            senders: Mutex::default(),
        }
    }

    /// Its first change is the latest event, as soon as there is one.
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

    async fn run(self: Arc<Self>, target: WatchTarget, sender: Sender<Bytes>) -> Option<()> {
        let waker = Arc::new(Waker::default());
        let start = |services| GameFollower::start(services, target, waker.clone());
        let mut follower = self.reader.run_at_once(start).await?;
        loop {
            let browsers = sender.receiver_count();
            let read = |_| async move { (follower.next_event(browsers), follower) };
            let event;
            (event, follower) = self.reader.run_at_once(read).await?;
            if let Some(event) = event {
                let json = serde_json::to_string(&event).unwrap_or_default();
                sender.send_replace(format!("data: {json}\n\n").into());
                if event.state() == WatchState::Closed {
                    self.senders.lock().remove(&target);
                    break;
                }
            }
            let rest = REST_PER_VIEWER * self.admission.viewer_count();
            sleep(rest.max(SHORTEST_REST)).await;
            let _ = timeout(CHECK_EVERY, waker.woken()).await;
            if self.remove_if_unwatched(target) {
                break;
            }
        }
        // Unsubscribing takes the lock that moves need.
        self.reader.run_at_once(|_| async { drop(follower) }).await
    }

    fn remove_if_unwatched(&self, target: WatchTarget) -> bool {
        let mut senders = self.senders.lock();
        let is_unwatched = senders.get(&target).is_none_or(Sender::is_closed);
        if is_unwatched {
            senders.remove(&target);
        }
        is_unwatched
    }
}

//! Asking other servers something, and collecting their replies.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::bus::Bus;
use super::message::{BusMessage, PeerReply, PeerRequest, RequestId, Subject};
use crate::model::id::{IdMap, ServerId};

/// How long a server has to reply. It may have to save first.
const REPLY_TIMEOUT: Duration = Duration::from_secs(2);

type ReplySender = mpsc::Sender<(ServerId, PeerReply)>;

/// This server's requests that are waiting for replies.
#[derive(Default)]
pub(super) struct Requests {
    waiting: Mutex<IdMap<RequestId, ReplySender>>,
    last_id: AtomicU64,
}

/// Takes a request off the list, however the wait for it ends.
struct RequestGuard<'a>(&'a Requests, RequestId);

impl Drop for RequestGuard<'_> {
    fn drop(&mut self) {
        self.0.waiting.lock().remove(&self.1);
    }
}

impl Requests {
    /// The replies of those of `servers` that reply in time.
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

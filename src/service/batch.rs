//! Serving the requests of a crowd together, so that many take as few round trips as one.
//!
//! A request that finds nothing running is served at once, and alone. Those that come meanwhile form the
//! next batch, so batches grow with the crowd and with the database's distance, and no timer is needed.

use std::collections::{BTreeSet, VecDeque};
use std::sync::{Arc, Weak};

use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::Services;
use crate::store::{Backlog, BacklogPlace, Store, StoreError};

/// After this many conflicts over locks, a batch fails as a whole. One request's stuck lock causes fewer.
pub(super) const MAX_LOCK_CONFLICTS: usize = 16;

/// A kind of request that is served in batches.
pub(super) trait Batched: Send + Sync + Sized + 'static {
    type Answer: Send;

    /// Whether a request takes locks of its own, so that it alone may be what a batch has waited for.
    const TAKES_LOCKS: bool = false;

    /// Serves the first requests of a batch, at least one, and returns their answers in order. The rest
    /// come first in the next batch. It must be safe to repeat after an error, since the requests
    /// may be tried again in smaller batches.
    fn serve(
        services: &Arc<Services>,
        batch: &[Self],
    ) -> impl Future<Output = Result<Vec<Self::Answer>, StoreError>> + Send;
}

/// Returns the first requests of a batch, up to one that shares a key with an earlier one.
pub(super) fn until_clash<R, K: Ord, Keys: IntoIterator<Item = K>>(
    batch: &[R],
    keys: impl Fn(&R) -> Keys,
) -> &[R] {
    let mut seen = BTreeSet::new();
    let is_apart = |request: &&R| {
        let own = BTreeSet::from_iter(keys(request));
        own.into_iter().all(|key| seen.insert(key))
    };
    &batch[..batch.iter().take_while(is_apart).count()]
}

/// The line for one kind of request. A task serves it while it is not empty, so a batch runs to its end
/// even if its callers leave.
pub(super) struct Batcher<R: Batched> {
    services: Weak<Services>,
    line: Arc<Mutex<Line<R>>>,
    backlog: Backlog,
}

struct Line<R: Batched> {
    waiting: VecDeque<(R, Caller<R>)>,
    is_being_served: bool,
}

struct Caller<R: Batched> {
    answer: oneshot::Sender<Result<R::Answer, StoreError>>,
    place: BacklogPlace,
}

impl<R: Batched> Caller<R> {
    fn tell(self, answer: Result<R::Answer, StoreError>) {
        let _ = self.answer.send(answer);
    }
}

impl<R: Batched> Batcher<R> {
    pub fn new(services: &Weak<Services>) -> Batcher<R> {
        let line = Line {
            waiting: VecDeque::new(),
            is_being_served: false,
        };
        Batcher {
            services: services.clone(),
            line: Arc::new(Mutex::new(line)),
            backlog: Backlog::default(),
        }
    }

    /// Fails if a new request would wait too long.
    pub fn check_room(&self) -> Result<(), StoreError> {
        self.backlog.check_room()
    }

    /// Waits for a request's answer, or fails at once if the server is past its capacity.
    pub async fn ask(&self, request: R) -> Result<R::Answer, StoreError> {
        self.check_room()?;
        self.insist(request).await
    }

    /// Puts a request in line however long that is. It is for the server's own work, and for a later step of
    /// something that has already been let in.
    pub fn insist(
        &self,
        request: R,
    ) -> impl Future<Output = Result<R::Answer, StoreError>> + use<R> {
        let (answer, answered) = oneshot::channel();
        let caller = Caller {
            answer,
            place: self.backlog.join(),
        };
        let mut line = self.line.lock();
        line.waiting.push_back((request, caller));
        let was_served = std::mem::replace(&mut line.is_being_served, true);
        drop(line);
        if !was_served && let Some(services) = self.services.upgrade() {
            tokio::spawn(
                Serving {
                    line: self.line.clone(),
                    has_ended: false,
                }
                .run(services)
                .boxed(),
            );
        }
        async { answered.await.unwrap_or(Err(StoreError::Unreachable)) }
    }
}

/// The work of serving a line until it is empty.
struct Serving<R: Batched> {
    line: Arc<Mutex<Line<R>>>,
    has_ended: bool,
}

impl<R: Batched> Serving<R> {
    async fn run(mut self, services: Arc<Services>) {
        let mut search = FaultSearch::default();
        while let Some((requests, mut callers)) = self.take(search.next_size(&services.store)) {
            let answers: Vec<_> = match R::serve(&services, &requests).await {
                Ok(answers) => {
                    search.keep_rest(requests.len().saturating_sub(answers.len()));
                    answers.into_iter().map(Ok).collect()
                }
                Err(error) => match search.judge::<R>(&error, requests.len()) {
                    Failed::Nobody => Vec::new(),
                    failed => {
                        if failed == Failed::AllInLine {
                            let waiting = std::mem::take(&mut self.line.lock().waiting);
                            callers.extend(waiting.into_iter().map(|(_, caller)| caller));
                        }
                        callers.iter().map(|_| Err(error.clone())).collect()
                    }
                },
            };
            let unserved = callers.split_off(answers.len().min(callers.len()));
            let unserved: Vec<_> = requests
                .into_iter()
                .skip(answers.len())
                .zip(unserved)
                .collect();
            for request in unserved.into_iter().rev() {
                self.line.lock().waiting.push_front(request);
            }
            for (caller, answer) in callers.into_iter().zip(answers) {
                caller.tell(answer);
            }
        }
    }

    /// Takes the next batch, or ends the serving if nobody waits.
    fn take(&mut self, size: usize) -> Option<(Vec<R>, Vec<Caller<R>>)> {
        let mut line = self.line.lock();
        let (mut requests, mut callers) = (Vec::new(), Vec::new());
        while requests.len() < size
            && let Some((request, caller)) = line.waiting.pop_front()
        {
            if caller.place.has_waited_too_long() {
                caller.tell(Err(StoreError::Busy));
            } else if !caller.answer.is_closed() {
                requests.push(request);
                callers.push(caller);
            }
        }
        self.has_ended = requests.is_empty();
        line.is_being_served = !self.has_ended;
        (!self.has_ended).then_some((requests, callers))
    }
}

/// A panic in one batch fails those who wait, and leaves the line open to later requests.
impl<R: Batched> Drop for Serving<R> {
    fn drop(&mut self) {
        if !self.has_ended {
            let mut line = self.line.lock();
            line.is_being_served = false;
            line.waiting.clear();
        }
    }
}

/// Who gets the error of a batch that has failed.
#[derive(PartialEq)]
enum Failed {
    /// The batch is tried again.
    Nobody,
    Batch,
    AllInLine,
}

/// The search for the request that made a batch fail. The batch is halved until that one stands alone.
#[derive(Default)]
struct FaultSearch {
    /// The sizes of the groups at the front of the line that are still to be tried, the first one last.
    groups: Vec<usize>,
    is_under_way: bool,
    lock_conflicts: usize,
}

impl FaultSearch {
    fn next_size(&mut self, store: &Store) -> usize {
        self.is_under_way = !self.groups.is_empty();
        self.groups.pop().unwrap_or_else(|| {
            self.lock_conflicts = 0;
            store.batch_size()
        })
    }

    /// Keeps the requests that a group's batch has left unserved as a group.
    fn keep_rest(&mut self, count: usize) {
        self.groups
            .extend(Some(count).filter(|&count| count > 0 && self.is_under_way));
    }

    fn judge<R: Batched>(&mut self, error: &StoreError, size: usize) -> Failed {
        if error.is_deadlock() || error.is_lock_timeout() {
            self.lock_conflicts += 1;
        }
        let may_be_own_lock = R::TAKES_LOCKS && self.lock_conflicts <= MAX_LOCK_CONFLICTS;

        if error.is_deadlock() && may_be_own_lock {
            self.groups.push(size);
            Failed::Nobody
        } else if error.may_concern_one_request() || (error.is_lock_timeout() && may_be_own_lock) {
            if size == 1 {
                return Failed::Batch;
            }
            self.groups.extend([size - size / 2, size / 2]);
            Failed::Nobody
        } else if error.is_silence() || error.is_lock_timeout() {
            // Those in line would each wait as long again, for the same answer.
            self.groups.clear();
            Failed::AllInLine
        } else {
            Failed::Batch
        }
    }
}

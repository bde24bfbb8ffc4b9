//! The threads that searches run on. They are few, have a low priority, and serve addresses in turn.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::{io, thread};

use parking_lot::{Condvar, Mutex};

use crate::coach::Coach;
use crate::model::id::PlayerId;
use crate::service::PlayerSession;
use crate::service::Result;
use crate::service::background::spawn_low_priority;
use crate::service::error::RequestError;
use crate::service::shares::{Share, Shares};

const MAX_THREADS: usize = 4;
/// With this niceness, the coach gets a small share of a core that play keeps busy. Moves come
/// first, and a review still finishes.
const NICENESS: i32 = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum JobKind {
    Hint,
    Review,
    Puzzle,
    HouseRun,
    Inspection,
}

impl JobKind {
    /// Every kind, in the order of declaration, so that `kind as usize` is its index.
    const ALL: [JobKind; 5] = [
        JobKind::Hint,
        JobKind::Review,
        JobKind::Puzzle,
        JobKind::HouseRun,
        JobKind::Inspection,
    ];

    /// Returns how many jobs of this kind may wait for each thread. One address gets half of them.
    fn max_per_thread(self) -> u64 {
        match self {
            JobKind::Hint => 128,
            JobKind::Review | JobKind::Puzzle => 64,
            JobKind::HouseRun | JobKind::Inspection => 8,
        }
    }

    fn max_per_player(self) -> usize {
        match self {
            JobKind::Hint => 10,
            JobKind::Review => 2,
            JobKind::Puzzle => 2,
            JobKind::HouseRun => 1,
            JobKind::Inspection => 4,
        }
    }
}

/// Whom a job counts against.
#[derive(Clone, Copy)]
pub(super) struct Asker {
    player: PlayerId,
    address: Option<IpAddr>,
}

impl Asker {
    /// Returns the asker of a job about this player that the server itself starts.
    pub fn for_server(player: PlayerId) -> Asker {
        Asker {
            player,
            address: None,
        }
    }
}

impl From<&PlayerSession> for Asker {
    fn from(session: &PlayerSession) -> Asker {
        Asker {
            player: session.player(),
            address: Some(session.address()),
        }
    }
}

pub(super) enum JobStatus {
    Unfinished,
    Done,
}

/// One step of a job, which searches for a few milliseconds.
type JobStep = Box<dyn FnMut(&mut Coach) -> JobStatus + Send>;

struct Job {
    player: PlayerId,
    kind: JobKind,
    step: JobStep,
    place: Share,
}

#[derive(Default)]
struct JobQueue {
    waiting: VecDeque<Job>,
    /// The jobs that are waiting, and those that a thread is running.
    accepted: Vec<(PlayerId, JobKind)>,
    closed: bool,
}

impl JobQueue {
    fn has_room_for(&self, player: PlayerId, kind: JobKind) -> bool {
        let own = self.accepted.iter().filter(|&&job| job == (player, kind));
        own.count() < kind.max_per_player()
    }

    fn put_back(&mut self, job: Job, status: JobStatus) {
        // All the jobs of this address go to the back, and this player's last of all, so that having
        // several earns no extra turns.
        self.waiting.make_contiguous().sort_by_key(|other| {
            (
                other.place.has_same_holder(&job.place),
                other.player == job.player,
            )
        });
        match status {
            JobStatus::Unfinished => self.waiting.push_back(job),
            JobStatus::Done => {
                if let Some(index) = self
                    .accepted
                    .iter()
                    .position(|&other| other == (job.player, job.kind))
                {
                    self.accepted.swap_remove(index);
                }
            }
        }
    }
}

#[derive(Default)]
struct SharedQueue {
    queue: Mutex<JobQueue>,
    has_work: Condvar,
}

/// The coach's threads and their queue. Dropping it stops the threads.
pub(in crate::service) struct CoachPool {
    shared: Arc<SharedQueue>,
    /// The places in the queue for each kind of job, in the order of [`JobKind::ALL`].
    places: [Shares; JobKind::ALL.len()],
}

impl CoachPool {
    pub fn start() -> io::Result<CoachPool> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = (cores / 2).clamp(1, MAX_THREADS);
        let pool = CoachPool {
            shared: Arc::default(),
            places: JobKind::ALL.map(|kind| Shares::new(kind.max_per_thread() * threads as u64)),
        };
        for _ in 0..threads {
            let shared = pool.shared.clone();
            spawn_low_priority("coach", NICENESS, move || run_jobs(&shared))?;
        }
        Ok(pool)
    }

    /// Fails if the queue has no room, so that a caller can give up before it prepares a job.
    pub(super) fn check_room(&self, asker: Asker, kind: JobKind) -> Result<()> {
        self.take_place(&self.shared.queue.lock(), asker, kind)
            .map(drop)
    }

    fn take_place(&self, queue: &JobQueue, asker: Asker, kind: JobKind) -> Result<Share> {
        let place = self.places[kind as usize].take(asker.address, 1);
        let place = place.filter(|_| queue.has_room_for(asker.player, kind));
        place.ok_or(RequestError::CoachBusy)
    }

    pub(super) fn submit(&self, asker: Asker, kind: JobKind, step: JobStep) -> Result<()> {
        let player = asker.player;
        let mut queue = self.shared.queue.lock();
        let place = self.take_place(&queue, asker, kind)?;
        queue.accepted.push((player, kind));
        queue.waiting.push_back(Job {
            player,
            kind,
            step,
            place,
        });
        self.shared.has_work.notify_one();
        Ok(())
    }
}

impl Drop for CoachPool {
    fn drop(&mut self) {
        self.shared.queue.lock().closed = true;
        self.shared.has_work.notify_all();
    }
}

fn run_jobs(shared: &SharedQueue) {
    // A coach takes memory, so it is made at the first job.
    let mut coach = None;
    while let Some(mut job) = next_job(shared) {
        let coach = coach.get_or_insert_with(Coach::default);
        let status = catch_unwind(AssertUnwindSafe(|| (job.step)(coach)));
        shared
            .queue
            .lock()
            .put_back(job, status.unwrap_or(JobStatus::Done));
        // A thread of any priority may otherwise keep its core for a whole time slice.
        thread::yield_now();
    }
}

/// Waits for a job. Returns `None` once the pool is closed.
fn next_job(shared: &SharedQueue) -> Option<Job> {
    let mut queue = shared.queue.lock();
    shared.has_work.wait_while(&mut queue, |queue| {
        queue.waiting.is_empty() && !queue.closed
    });
    if queue.closed {
        return None;
    }
    queue.waiting.pop_front()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_that_has_its_share_is_refused_only_jobs_of_that_kind() {
        let pool = CoachPool::start().unwrap();
        let asker = |player, host| Asker {
            player: PlayerId(player),
            address: Some([192, 0, 2, host].into()),
        };
        let submit = |asker| {
            let endless = Box::new(|_: &mut Coach| JobStatus::Unfinished);
            pool.submit(asker, JobKind::Review, endless).is_ok()
        };
        let accepted = (0..1000).take_while(|&player| submit(asker(player, 1)));
        assert!((32..=128).contains(&accepted.count()));
        assert!(pool.check_room(asker(-1, 1), JobKind::Hint).is_ok());
        assert_eq!([(); 3].map(|()| submit(asker(-2, 2))), [true, true, false]);
    }
}

//! The threads that searches run on. They are few, have a low priority, and serve players in turn.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::{io, thread};

use parking_lot::{Condvar, Mutex};

use crate::coach::Coach;
use crate::model::id::PlayerId;
use crate::service::background::spawn_low_priority;
use crate::service::error::RequestError;

const MAX_THREADS: usize = 4;
/// On a core that play keeps busy, this leaves the coach a small share of the time. So moves come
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
    fn max_per_thread(self) -> usize {
        match self {
            JobKind::Hint => 64,
            JobKind::Review => 32,
            JobKind::Puzzle => 32,
            JobKind::HouseRun => 4,
            JobKind::Inspection => 4,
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

pub(super) enum JobStatus {
    Unfinished,
    Done,
}

/// Searches for a few milliseconds.
type JobStep = Box<dyn FnMut(&mut Coach) -> JobStatus + Send>;

struct Job {
    player: PlayerId,
    kind: JobKind,
    step: JobStep,
}

#[derive(Default)]
struct JobQueue {
    waiting: VecDeque<Job>,
    /// The jobs that are waiting, and those that a thread is running.
    accepted: Vec<(PlayerId, JobKind)>,
    closed: bool,
}

impl JobQueue {
    fn check_room(
        &self,
        player: PlayerId,
        kind: JobKind,
        threads: usize,
    ) -> Result<(), RequestError> {
        let of_kind = self
            .accepted
            .iter()
            .filter(|&&(_, other)| other == kind)
            .count();
        let own = self
            .accepted
            .iter()
            .filter(|&&job| job == (player, kind))
            .count();
        if of_kind >= kind.max_per_thread() * threads || own >= kind.max_per_player() {
            return Err(RequestError::CoachBusy);
        }
        Ok(())
    }

    fn put_back(&mut self, job: Job, status: JobStatus) {
        // All of this player's jobs go to the back, so that having several earns no extra turns.
        self.waiting
            .make_contiguous()
            .sort_by_key(|other| other.player == job.player);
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

/// Dropping it stops its threads.
pub(in crate::service) struct CoachPool {
    shared: Arc<SharedQueue>,
    threads: usize,
}

impl CoachPool {
    pub fn start() -> io::Result<CoachPool> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let pool = CoachPool {
            shared: Arc::default(),
            threads: (cores / 2).clamp(1, MAX_THREADS),
        };
        for _ in 0..pool.threads {
            let shared = pool.shared.clone();
            spawn_low_priority("coach", NICENESS, move || run_jobs(&shared))?;
        }
        Ok(pool)
    }

    /// Lets a caller give up before it spends anything on getting a job ready.
    pub(super) fn check_room(&self, player: PlayerId, kind: JobKind) -> Result<(), RequestError> {
        self.shared
            .queue
            .lock()
            .check_room(player, kind, self.threads)
    }

    pub(super) fn submit(
        &self,
        player: PlayerId,
        kind: JobKind,
        step: JobStep,
    ) -> Result<(), RequestError> {
        let mut queue = self.shared.queue.lock();
        queue.check_room(player, kind, self.threads)?;
        queue.accepted.push((player, kind));
        queue.waiting.push_back(Job { player, kind, step });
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

/// Waits for a job. `None` once the pool is closed.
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
    fn a_full_queue_refuses_only_jobs_of_that_kind() {
        let mut queue = JobQueue::default();
        let threads = 2;
        let mut players = (1..).map(PlayerId);
        while let Some(player) = players.next()
            && queue.check_room(player, JobKind::Review, threads).is_ok()
        {
            queue.accepted.push((player, JobKind::Review));
        }
        assert_eq!(
            queue.accepted.len(),
            threads * JobKind::Review.max_per_thread()
        );
        assert!(
            queue
                .check_room(PlayerId(1), JobKind::Hint, threads)
                .is_ok()
        );
    }
}

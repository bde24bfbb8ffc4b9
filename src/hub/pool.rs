//! The threads that searches run on: few, at low priority, and taking turns between players.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::{io, thread};

use parking_lot::{Condvar, Mutex};

use super::RequestError;
use crate::coach::Coach;
use crate::model::id::PlayerId;

const MAX_THREADS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Work {
    Hint,
    Review,
}

impl Work {
    /// How many may be under way for each thread, and for each player.
    fn room(self) -> (usize, usize) {
        match self {
            Work::Hint => (64, 10),
            Work::Review => (4, 2),
        }
    }
}

/// Does one search, and says whether there is more to do.
type JobStep = Box<dyn FnMut(&mut Coach) -> bool + Send>;

struct Job {
    player: PlayerId,
    work: Work,
    step: JobStep,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Job>,
    /// Those waiting, and those that a thread has in hand.
    accepted: Vec<(PlayerId, Work)>,
    closed: bool,
}

impl Queue {
    fn check_room(&self, player: PlayerId, work: Work, threads: usize) -> Result<(), RequestError> {
        let (per_thread, per_player) = work.room();
        let alike = || self.accepted.iter().filter(|(_, other)| *other == work);
        let own = alike().filter(|(other, _)| *other == player).count();
        if alike().count() >= per_thread * threads || own >= per_player {
            Err(RequestError::CoachBusy)
        } else {
            Ok(())
        }
    }
}

pub(super) struct Pool {
    shared: Arc<(Mutex<Queue>, Condvar)>,
    threads: usize,
}

impl Pool {
    pub fn start() -> io::Result<Pool> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let pool = Pool { shared: Arc::default(), threads: (cores / 2).clamp(1, MAX_THREADS) };
        for _ in 0..pool.threads {
            let shared = pool.shared.clone();
            thread::Builder::new().name("coach".into()).spawn(move || serve(&shared.0, &shared.1))?;
        }
        Ok(pool)
    }

    /// Lets a caller give up before it spends anything on getting a job ready.
    pub fn check_room(&self, player: PlayerId, work: Work) -> Result<(), RequestError> {
        self.shared.0.lock().check_room(player, work, self.threads)
    }

    pub fn submit(&self, player: PlayerId, work: Work, step: JobStep) -> Result<(), RequestError> {
        let mut queue = self.shared.0.lock();
        queue.check_room(player, work, self.threads)?;
        queue.accepted.push((player, work));
        queue.waiting.push_back(Job { player, work, step });
        self.shared.1.notify_one();
        Ok(())
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shared.0.lock().closed = true;
        self.shared.1.notify_all();
    }
}

fn serve(queue: &Mutex<Queue>, ready: &Condvar) {
    // Linux alone gives each thread a priority of its own. Without one, searches only compete more.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(Some(rustix::thread::gettid()), 19);
    let mut coach = None;
    loop {
        let mut job = {
            let mut queue = queue.lock();
            ready.wait_while(&mut queue, |queue| queue.waiting.is_empty() && !queue.closed);
            let Some(job) = queue.waiting.pop_front().filter(|_| !queue.closed) else { return };
            job
        };
        let coach = coach.get_or_insert_with(Coach::default);
        let more = catch_unwind(AssertUnwindSafe(|| (job.step)(coach))).unwrap_or(false);

        let mut queue = queue.lock();
        // All of this player's jobs go to the back, so that having several earns no extra turns.
        queue.waiting.make_contiguous().sort_by_key(|other| other.player == job.player);
        if more {
            queue.waiting.push_back(job);
        } else if let Some(place) = queue.accepted.iter().position(|&entry| entry == (job.player, job.work)) {
            queue.accepted.swap_remove(place);
        }
    }
}

//! The play core: sessions, open games, ranks, races and subscriptions, under one lock.
//!
//! Each file has one subject. It defines the type that keeps the subject's invariants, the methods
//! of [`Core`] that use cases call, and the methods of `State` that carry a change over to the other
//! subjects. A method of `Core` is one atomic step unless its comment says otherwise.

pub(super) mod events;
mod games;
pub(super) mod offers;
mod peers;
pub(super) mod play;
pub(super) mod players;
pub(super) mod races;
pub(super) mod rankings;
pub(super) mod saves;
pub(super) mod sessions;
pub(super) mod topics;
pub(super) mod watching;

use std::sync::Arc;

use derive_more::{Deref, DerefMut};
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::Notify;
use tokio::sync::futures::Notified;

use self::games::Games;
use self::offers::Offers;
use self::peers::{Peers, RemoteSubscribers};
use self::players::Players;
use self::races::Races;
use self::rankings::Leaderboards;
use self::saves::SaveStatus;
use self::sessions::Sessions;
use self::topics::Topics;
use self::watching::LiveGames;
use super::directory::Directory;
use super::waker::Waker;
use crate::model::id::ServerId;
use crate::model::play::Topic;
use crate::model::races::OpenEvent;
use crate::model::time::{Millis, Timestamp};

/// Everything that a move can read or change.
pub(crate) struct Core {
    state: Mutex<State>,
    /// This wakes the workers, and has one entry for each [`Chore`].
    workers: [Notify; 3],
}

/// Work that the core leaves to a background worker, so that no player waits for it.
#[derive(Clone, Copy)]
pub(crate) enum Chore {
    WakeSubscribers,
    SendGames,
    SaveUrgently,
}

struct State {
    here: ServerId,
    directory: Arc<Directory>,
    sessions: Sessions,
    players: Players,
    games: Games,
    leaderboards: Leaderboards,
    live_games: LiveGames,
    races: Races,
    /// The event that boards tell of. It is worked out once for all of them.
    open_event: Option<Arc<OpenEvent>>,
    offers: Offers,
    topics: Topics,
    peers: Peers,
    remote_subscribers: RemoteSubscribers,
    save_status: SaveStatus,
    is_draining: bool,
    /// How long the process had run at the last check for outages.
    outages_checked_after: Millis,
}

/// The figures that operators and workers ask for.
pub(crate) struct Health {
    pub other_servers: usize,
    /// How many other servers hold a lease and are silent on the bus.
    pub unheard_servers: usize,
    /// Whether no other server started earlier. The oldest server does the site's chores.
    pub is_oldest: bool,
    /// Whether the last attempt to read the other servers' events failed.
    pub is_cut_off: bool,
    pub people_on_site: usize,
    /// How many screens and bots this server has.
    pub sessions_playing: usize,
    pub unsaved_moves: usize,
    pub unsaved_rows: usize,
    /// The time since the last save, or 0 if nothing is unsaved.
    pub save_lag: Millis,
    /// Whether moves are waiting in memory because the database is out of reach.
    pub is_failing_to_save: bool,
}

impl Core {
    pub fn new(here: ServerId, directory: Arc<Directory>, now: Timestamp) -> Core {
        let state = State {
            here,
            directory,
            sessions: Sessions::default(),
            players: Players::default(),
            games: Games::default(),
            leaderboards: Leaderboards::default(),
            live_games: LiveGames::default(),
            races: Races::default(),
            open_event: None,
            offers: Offers::default(),
            topics: Topics::default(),
            peers: Peers::new(here),
            remote_subscribers: RemoteSubscribers::default(),
            save_status: SaveStatus::new(now),
            is_draining: false,
            outages_checked_after: 0,
        };
        Core {
            state: Mutex::new(state),
            workers: Default::default(),
        }
    }

    /// Resolves when there is work of this kind. Only one worker may wait for each kind.
    pub fn needs(&self, chore: Chore) -> Notified<'_> {
        self.workers[chore as usize].notified()
    }

    pub fn health(&self, now: Timestamp) -> Health {
        let state = self.lock();
        let unsaved_rows = state.unsaved_rows();
        Health {
            other_servers: state.peers.count(),
            unheard_servers: state.peers.unheard_count(now),
            is_oldest: !state.peers.has_older_than(state.here),
            is_cut_off: state.peers.is_cut_off(),
            people_on_site: state.people_on_site(),
            sessions_playing: state.sessions.playing_count(),
            unsaved_moves: state.save_status.unsaved_moves(),
            unsaved_rows,
            save_lag: if unsaved_rows == 0 {
                0
            } else {
                state.save_status.lag(now)
            },
            is_failing_to_save: state.peers.is_cut_off() || state.save_status.is_failing(),
        }
    }

    /// Drops past leaderboards, and finished races that no screen shows any more.
    pub fn drop_expired(&self, now: Timestamp) {
        let state = &mut *self.lock();
        state.leaderboards.drop_past(now.day());
        let is_shown = |race| state.topics.has_subscribers(Topic::Race(race));
        for race in state.races.remove_past(now, is_shown) {
            state.race_changed(race);
        }
    }

    fn lock(&self) -> StateGuard<'_> {
        let wake_ups = WakeUps {
            sessions: Vec::new(),
            workers: &self.workers,
            has_work: [false; 3],
        };
        StateGuard {
            state: self.state.lock(),
            wake_ups,
        }
    }
}

/// The locked state. Dropping it unlocks first and wakes sessions and workers afterwards, so that
/// nobody wakes only to wait for the lock.
#[derive(Deref, DerefMut)]
struct StateGuard<'a> {
    // Fields are dropped in this order.
    #[deref(forward)]
    #[deref_mut(forward)]
    state: MutexGuard<'a, State>,
    wake_ups: WakeUps<'a>,
}

struct WakeUps<'a> {
    sessions: Vec<Arc<Waker>>,
    workers: &'a [Notify; 3],
    has_work: [bool; 3],
}

impl Drop for StateGuard<'_> {
    fn drop(&mut self) {
        let has_work = &mut self.wake_ups.has_work;
        has_work[Chore::WakeSubscribers as usize] = self.state.topics.has_newly_changed();
        has_work[Chore::SendGames as usize] = self.state.remote_subscribers.has_any_to_send();
        has_work[Chore::SaveUrgently as usize] = self.state.save_status.has_urgent();
        self.wake_ups.sessions = self.state.sessions.take_wake_ups();
    }
}

impl Drop for WakeUps<'_> {
    fn drop(&mut self) {
        for waker in &self.sessions {
            waker.wake();
        }
        for (worker, has_work) in self.workers.iter().zip(self.has_work) {
            if has_work {
                worker.notify_one();
            }
        }
    }
}

#[cfg(test)]
impl Core {
    fn for_tests() -> Core {
        let settings = crate::live::ServerSettings::new(
            &Default::default(),
            Default::default(),
            Default::default(),
        );
        Core::new(
            ServerId(1),
            Arc::new(Directory::new(settings)),
            Timestamp(0),
        )
    }

    /// Counts the games, sessions, online players and topics in memory.
    pub fn footprint(&self) -> [usize; 4] {
        let state = self.lock();
        let topics =
            [Topic::Header, Topic::Scores].map(|it| usize::from(state.topics.has_subscribers(it)));
        [
            state.games.ids().len(),
            state.sessions.ids().len(),
            state.players.online().count(),
            state.topics.watched().len() + topics[0] + topics[1],
        ]
    }

    /// Brings the count of unsaved moves to within `room` of its bound.
    pub fn fill_unsaved_moves(&self, room: usize) {
        self.lock()
            .save_status
            .count_moves(play::MAX_UNSAVED_MOVES - room);
    }
}

//! The clock of a game, and its splits against the player's best times.

use std::collections::BTreeMap;

use super::headline::HeadlineNote;
use crate::game::{Mode, Turn};
use crate::model::record::{GameSummary, MAX_PAUSE};
use crate::model::speed::{FIRST_TIMED_EXPONENT, FastestTimes, Split, TileTime};
use crate::model::time::{Millis, SECOND, Timestamp, earliest};
use crate::service::play::GameLease;
use crate::service::{Latest, RequestError, account};
use crate::tui::context::Context;
use crate::tui::pending::Pending;

/// Each move shows the time. The clock moves on by itself only once the player has paused this
/// long, so that it costs steady play no frames.
const TICKS_AFTER: Millis = 1100;
/// After this, the time to beat for the next tile takes a split's place, if there is one.
const SPLIT_SHOWN_FOR: Millis = 15 * SECOND;

#[derive(Default)]
pub(crate) struct PlayClock {
    /// In the game's mode, with the splits made here.
    best: FastestTimes,
    loading: Pending<Result<BTreeMap<Mode, FastestTimes>, RequestError>>,
    /// With when it was made.
    last_split: Option<(Split, Timestamp)>,
    may_tick: bool,
}

impl PlayClock {
    /// The board does not wait for these.
    pub fn load_best_times(&mut self, cx: &Context) {
        if account::is_registered(cx.session()) {
            let services = cx.session().services().clone();
            let player = cx.player();
            self.loading.start(cx.session(), async move {
                Ok(Latest::of(&services, player).fastest().await?)
            });
        }
    }

    pub fn update(&mut self, mode: Mode, cx: &Context) {
        self.may_tick = cx.can_spare_frames();
        if let Some(Ok(by_mode)) = self.loading.take() {
            for time in by_mode.get(&mode).into_iter().flat_map(FastestTimes::iter) {
                self.best.add(time);
            }
        }
    }

    /// `game` is as the turn left it.
    pub fn note_move(&mut self, turn: &Turn, game: &GameSummary, now: Timestamp) {
        if let Some(time) = TileTime::made_by(turn, &game.game, game.played_ms) {
            let best_ms = self.best.to(time.exponent);
            self.last_split = Some((Split { time, best_ms }, now));
            self.best.add(time);
        }
    }

    pub fn forget_split(&mut self) {
        self.last_split = None;
    }

    /// The split that was made a moment ago, if one was.
    pub fn fresh_split(&self, now: Timestamp) -> Option<Split> {
        let (split, made_at) = self.last_split?;
        (now < made_at + SPLIT_SHOWN_FOR).then_some(split)
    }

    pub fn note(&self, game: &GameSummary, now: Timestamp) -> HeadlineNote {
        let exponent = FIRST_TIMED_EXPONENT.max(game.game.board().max_exponent() + 1);
        match (self.last_split, self.best.to(exponent)) {
            (Some((split, _)), None) => HeadlineNote::Split(split),
            (Some((split, _)), _) if self.fresh_split(now).is_some() => HeadlineNote::Split(split),
            (_, Some(ms)) => HeadlineNote::ToBeat(TileTime { exponent, ms }),
            (None, None) => HeadlineNote::Blank,
        }
    }

    /// The play time, as a move made now would record it.
    pub fn time(lease: &GameLease, now: Timestamp) -> Millis {
        let pause = pause_so_far(lease, now).unwrap_or(0);
        lease.summary().played_ms as Millis + pause.min(MAX_PAUSE)
    }

    pub fn next_frame(&self, lease: &GameLease, now: Timestamp) -> Option<Timestamp> {
        let pause = pause_so_far(lease, now).filter(|&pause| self.may_tick && pause < MAX_PAUSE);
        let next_second = now + (SECOND - PlayClock::time(lease, now) % SECOND);
        let tick = pause.map(|_| next_second.max(lease.active_at() + TICKS_AFTER));
        let split_ends = self
            .last_split
            .map(|(_, made_at)| made_at + SPLIT_SHOWN_FOR);
        earliest([tick, split_ends.filter(|&at| now < at)])
    }
}

/// `None` before the first move, and once the game is over.
fn pause_so_far(lease: &GameLease, now: Timestamp) -> Option<Millis> {
    let game = lease.summary();
    let is_running = game.game.moves() > 0 && !game.is_over(now);
    is_running.then(|| (now - lease.active_at()).max(0))
}

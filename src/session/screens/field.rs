//! Everyone in a race, live or recorded, for those who run it and those who watch.

use crate::model::race::Race;
use crate::model::runner::Runner;
use crate::model::time::{Millis, Timestamp};
use crate::service::{PlayerSession, race::results::Ghost};

/// Ghosts' moves are drawn together, so that seven of them cost no more frames than one.
const GHOST_FRAME: Millis = 100;

pub(super) struct RaceProgress {
    pub race: Race,
    /// The runs that are not played back: those going on now, and challengers' results.
    pub runners: Vec<Runner>,
    ghosts: Vec<Ghost>,
}

impl RaceProgress {
    pub fn new(race: Race, runners: Vec<Runner>, ghosts: Vec<Ghost>) -> RaceProgress {
        RaceProgress { race, runners, ghosts }
    }

    /// Catches up with a live race, whose only ghost is the house bot.
    pub fn follow(&mut self, visit: &PlayerSession) {
        crate::service::race::catch_up(visit.viewer(), &mut self.race, &mut self.runners);
        if self.race.has_house_bot() == self.ghosts.is_empty() {
            self.ghosts.clear();
            self.ghosts.extend(crate::service::race::results::house_bot(&self.race));
        }
    }

    /// The ghosts, and the lanes that are `shown`, as they stand this long after the start.
    pub fn at(&mut self, elapsed: Millis, shown: impl Fn(&Runner) -> bool) -> Vec<Runner> {
        let ghosts = self.ghosts.iter_mut().map(|Ghost { finish, playback }| {
            playback.advance_to_time(elapsed.try_into().unwrap_or(0));
            Runner {
                game: *playback.game(),
                blocked: finish.blocked && playback.peek().is_none(),
                ..finish.clone()
            }
        });
        self.runners.iter().filter(|runner| shown(runner)).cloned().chain(ghosts).collect()
    }

    /// When a ghost is next seen to move, in a run that began at `start`.
    pub fn next_frame(&self, start: Timestamp, now: Timestamp) -> Option<Timestamp> {
        let next_move = |Ghost { playback, .. }: &Ghost| {
            Some(start + (playback.ms() + u64::from(playback.peek()?.after_ms)) as i64)
        };
        self.ghosts.iter().filter_map(next_move).min().map(|due| due.max(now + GHOST_FRAME))
    }

    /// Everyone's final result, in order.
    pub fn standings(&self) -> Vec<Runner> {
        let mut runners: Vec<_> =
            self.runners.iter().chain(self.ghosts.iter().map(|ghost| &ghost.finish)).cloned().collect();
        runners.sort_by_key(Runner::sort_key);
        runners
    }

    /// The command that runs this race as a challenge.
    pub fn challenge(&self) -> String {
        format!("challenge {}", self.race.id)
    }
}

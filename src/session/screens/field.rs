//! Everyone in a race, live or recorded, for those who run it and those who watch.

use crate::game::feed::Feed;
use crate::hub::{Recorded, Visit};
use crate::model::race::{Lane, Race};
use crate::model::time::{Millis, Timestamp};

/// Ghosts' moves are drawn together, so that seven of them cost no more frames than one.
const GHOST_FRAME: Millis = 100;

/// A recorded run, played back by the race's clock.
struct Ghost {
    finish: Lane,
    feed: Feed,
}

pub(super) struct Field {
    pub race: Race,
    /// The runs that are not played back: those going on now, and challengers' results.
    pub lanes: Vec<Lane>,
    ghosts: Vec<Ghost>,
}

impl Field {
    pub fn new(race: Race, recorded: Vec<Recorded>) -> Field {
        let mut field = Field { race, lanes: Vec::new(), ghosts: Vec::new() };
        recorded.into_iter().for_each(|recorded| field.add(recorded));
        field
    }

    fn add(&mut self, recorded: Recorded) {
        match recorded {
            (finish, Some(feed)) => self.ghosts.push(Ghost { finish, feed }),
            (lane, None) => self.lanes.push(lane),
        }
    }

    /// Catches up with a live race, whose only ghost is the house bot.
    pub fn follow(&mut self, visit: &Visit) {
        visit.follow_race(&mut self.race, &mut self.lanes);
        if self.race.has_house_bot() == self.ghosts.is_empty() {
            self.ghosts.clear();
            visit.house_bot(&self.race).into_iter().for_each(|bot| self.add(bot));
        }
    }

    /// The ghosts, and the lanes that are `shown`, as they stand this long after the start.
    pub fn at(&mut self, elapsed: Millis, shown: impl Fn(&Lane) -> bool) -> Vec<Lane> {
        let ghosts = self.ghosts.iter_mut().map(|Ghost { finish, feed }| {
            feed.advance_to_time(elapsed.try_into().unwrap_or(0));
            Lane { game: *feed.game(), blocked: finish.blocked && feed.peek().is_none(), ..finish.clone() }
        });
        self.lanes.iter().filter(|lane| shown(lane)).cloned().chain(ghosts).collect()
    }

    /// When a ghost is next seen to move, in a run that began at `start`.
    pub fn next_frame(&self, start: Timestamp, now: Timestamp) -> Option<Timestamp> {
        let next_move =
            |Ghost { feed, .. }: &Ghost| Some(start + (feed.ms() + u64::from(feed.peek()?.after_ms)) as i64);
        self.ghosts.iter().filter_map(next_move).min().map(|due| due.max(now + GHOST_FRAME))
    }

    /// Everyone's final result, in order.
    pub fn standings(&self) -> Vec<Lane> {
        let mut lanes: Vec<_> =
            self.lanes.iter().chain(self.ghosts.iter().map(|ghost| &ghost.finish)).cloned().collect();
        lanes.sort_by_key(Lane::place);
        lanes
    }

    /// The command that runs this race as a challenge.
    pub fn challenge(&self) -> String {
        format!("challenge {}", self.race.id)
    }
}

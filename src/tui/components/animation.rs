//! The last move on a board, and how far its animation has come.

use crate::game::Turn;
use crate::model::animation::AnimationDetail;
use crate::model::time::{Millis, Timestamp};

/// Each frame, and how long it is shown. Tiles start fast, and slow down as they arrive.
fn frames(detail: AnimationDetail) -> &'static [(AnimationStep, Millis)] {
    match detail {
        AnimationDetail::Off => &[],
        AnimationDetail::Brief => &[(AnimationStep::Sliding { percent: 55 }, 45)],
        AnimationDetail::Full => &[
            (AnimationStep::Sliding { percent: 30 }, 25),
            (AnimationStep::Sliding { percent: 60 }, 25),
            (AnimationStep::Sliding { percent: 85 }, 25),
            (AnimationStep::Arriving, 60),
        ],
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AnimationStep {
    /// The tiles have come this much of their way.
    Sliding {
        percent: u32,
    },
    /// The tiles that merged are larger for a moment, and the new one is smaller.
    Arriving,
    Done,
}

/// A new move replaces the last one's animation, so animation never holds up a key.
#[derive(Clone, Copy, Debug)]
pub(super) struct LastMove {
    pub turn: Turn,
    pub made_at: Timestamp,
    pub detail: AnimationDetail,
}

impl LastMove {
    pub fn step(&self, now: Timestamp) -> AnimationStep {
        self.frame_at(now)
            .map_or(AnimationStep::Done, |(step, _)| step)
    }

    pub fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        self.frame_at(now).map(|(_, end)| end)
    }

    /// The frame that is shown at this time, and when it ends.
    fn frame_at(&self, now: Timestamp) -> Option<(AnimationStep, Timestamp)> {
        if now < self.made_at {
            return None;
        }
        let mut end = self.made_at;
        for &(step, length) in frames(self.detail) {
            end = end + length;
            if now < end {
                return Some((step, end));
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Direction, Game, Mode, Seed};

    #[test]
    fn a_move_shows_each_frame_and_ends() {
        let board = "0,0,0,2/0,0,0,0/0,0,0,0/0,0,4,4".parse().unwrap();
        let mut game = Game::from_board(Mode::Classic, Seed::from([0; 32]), board).unwrap();
        let turn = game.play(Direction::Left).unwrap();
        let made_at = Timestamp(1000);
        for (detail, count, length) in [
            (AnimationDetail::Off, 0, 0),
            (AnimationDetail::Brief, 1, 45),
            (AnimationDetail::Full, 4, 135),
        ] {
            let last_move = LastMove {
                turn,
                made_at,
                detail,
            };
            let mut now = made_at;
            let mut steps = Vec::new();
            while let Some(next) = last_move.next_frame(now) {
                steps.push(last_move.step(now));
                now = next;
            }
            steps.dedup();
            assert_eq!((steps.len(), now - made_at), (count, length));
            assert_eq!(last_move.step(now), AnimationStep::Done);
            assert_eq!(last_move.step(Timestamp(999)), AnimationStep::Done);
        }
    }
}

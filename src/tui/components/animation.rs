//! The last move on a board, and how far its animation has come.

use crate::game::Turn;
use crate::model::time::{Millis, Timestamp};

/// Each frame, and how long it is shown. Tiles start fast, and slow down as they arrive.
const FRAMES: [(AnimationStep, Millis); 4] = [
    (AnimationStep::Sliding { percent: 30 }, 25),
    (AnimationStep::Sliding { percent: 60 }, 25),
    (AnimationStep::Sliding { percent: 85 }, 25),
    (AnimationStep::Arriving, 60),
];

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
    /// `None` if it is not animated.
    pub animated_from: Option<Timestamp>,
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
        let mut end = self.animated_from.filter(|&start| start <= now)?;
        for (step, length) in FRAMES {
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
        let mut now = Timestamp(1000);
        let last_move = LastMove {
            turn: game.play(Direction::Left).unwrap(),
            animated_from: Some(now),
        };

        let mut steps = Vec::new();
        while let Some(next) = last_move.next_frame(now) {
            steps.push(last_move.step(now));
            now = next;
        }
        assert_eq!(steps, FRAMES.map(|(step, _)| step));
        assert_eq!(now, Timestamp(1135));
        assert_eq!(last_move.step(now), AnimationStep::Done);
        assert_eq!(last_move.step(Timestamp(999)), AnimationStep::Done);
    }
}

//! The last move on a board, and how far its animation has come.

use crate::game::Turn;
use crate::model::time::{Millis, Timestamp};

const FRAME_LENGTH: Millis = 33;
const FRAMES: [AnimationStep; 3] = [
    AnimationStep::Sliding { percent: 45 },
    AnimationStep::Sliding { percent: 80 },
    AnimationStep::Merging,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AnimationStep {
    /// The tiles have come this much of their way.
    Sliding {
        percent: u32,
    },
    /// The tiles that merged are wider for a moment.
    Merging,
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
        self.frame_index(now)
            .map_or(AnimationStep::Done, |index| FRAMES[index])
    }

    pub fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let frames_shown = self.frame_index(now)? as Millis + 1;
        Some(self.animated_from? + frames_shown * FRAME_LENGTH)
    }

    fn frame_index(&self, now: Timestamp) -> Option<usize> {
        let elapsed = now - self.animated_from?;
        let index = usize::try_from(elapsed.div_euclid(FRAME_LENGTH)).ok()?;
        (index < FRAMES.len()).then_some(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Direction, Game, Mode, Seed};

    #[test]
    fn a_move_takes_a_tenth_of_a_second() {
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
        assert_eq!(steps, FRAMES);
        assert_eq!(now, Timestamp(1099));
        assert_eq!(last_move.step(now), AnimationStep::Done);
        assert_eq!(last_move.step(Timestamp(999)), AnimationStep::Done);
    }
}

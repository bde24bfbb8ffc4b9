//! Turns the reports of a mouse into clicks, drags and turns of the wheel.

use ratatui::layout::Position;

use super::input::Gesture;
use crate::game::Direction;

/// The bits of a report's first number that say which of Shift, Alt and Ctrl are held.
const MODIFIER_BITS: u16 = 0b1_1100;
const LEFT_BUTTON: u16 = 0;
const LEFT_BUTTON_MOVED: u16 = 32;
const WHEEL_UP: u16 = 64;
const WHEEL_DOWN: u16 = 65;
/// A drag counts once it is this many columns long, before the button is let go.
const LONG_DRAG: u16 = 4;
/// A shorter one counts when the button is let go. One that is shorter than this is a click.
const SHORT_DRAG: u16 = 2;
/// A cell is about twice as tall as it is wide.
const COLUMNS_PER_ROW: u16 = 2;

/// An SGR report: `ESC [ < button ; column ; row`, and `M` or, for a release, `m`.
pub(super) struct MouseReport {
    pub numbers: [u16; 3],
    pub is_release: bool,
}

/// A press makes one gesture at most, however far it is dragged.
#[derive(Debug, Default)]
pub(super) struct Mouse {
    pressed_at: Option<Position>,
}

impl Mouse {
    pub fn follow(&mut self, report: MouseReport) -> Option<Gesture> {
        let [button, column, row] = report.numbers;
        let position = Position::new(column.saturating_sub(1), row.saturating_sub(1));
        match (button & !MODIFIER_BITS, report.is_release) {
            (WHEEL_UP, false) => Some(Gesture::Wheel(Direction::Up)),
            (WHEEL_DOWN, false) => Some(Gesture::Wheel(Direction::Down)),
            (LEFT_BUTTON, false) => {
                self.pressed_at = Some(position);
                None
            }
            (LEFT_BUTTON_MOVED, false) => {
                let gesture = drag(self.pressed_at?, position, LONG_DRAG)?;
                self.pressed_at = None;
                Some(gesture)
            }
            (LEFT_BUTTON, true) => {
                let from = self.pressed_at.take()?;
                drag(from, position, SHORT_DRAG).or(Some(Gesture::Click(from)))
            }
            _ => None,
        }
    }
}

/// `None` if it is shorter than this many columns.
fn drag(from: Position, to: Position, shortest: u16) -> Option<Gesture> {
    let across = from.x.abs_diff(to.x);
    let down = from.y.abs_diff(to.y).saturating_mul(COLUMNS_PER_ROW);
    let towards = match across >= down {
        true if to.x < from.x => Direction::Left,
        true => Direction::Right,
        false if to.y < from.y => Direction::Up,
        false => Direction::Down,
    };
    (across.max(down) >= shortest).then_some(Gesture::Drag { from, towards })
}

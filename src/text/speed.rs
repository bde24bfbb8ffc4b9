//! Splits, and times to beat.

use super::format::stopwatch;
use super::message::Message;
use super::value::{Describe, Text};
use crate::game::value_of;
use crate::model::speed::{Split, TileTime};

fn with_time(message: Message, time: TileTime) -> Text {
    let tile = value_of(time.exponent).to_string();
    message.with("tile", tile).with("clock", stopwatch(time.ms))
}

/// A best time, as the one to beat.
impl Describe for TileTime {
    fn describe(self) -> Text {
        with_time(Message::SplitToBeat, self)
    }
}

impl Describe for Split {
    fn describe(self) -> Text {
        let Some(best_ms) = self.best_ms else {
            return with_time(Message::SplitFirst, self.time);
        };
        let gap = stopwatch(self.time.ms.abs_diff(best_ms));
        let message = if self.is_best() {
            Message::SplitFaster
        } else {
            Message::SplitSlower
        };
        with_time(message, self.time).with("gap", gap)
    }
}

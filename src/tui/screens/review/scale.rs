//! The upright scale of a review's chart.

use crate::model::advice::GradedMove;
use crate::model::review::Review;
use crate::text::Message;
use crate::text::format::short_number;

/// The scale is logarithmic, or the move that lost the game would flatten all the others. It tells
/// amounts apart down to about the highest divided by this.
const RANGE: f32 = 100.0;

#[derive(Clone, Copy)]
enum LossUnit {
    Points,
    /// Of what was at stake.
    Percent,
}

impl LossUnit {
    fn amount(self, graded: &GradedMove) -> f32 {
        match self {
            LossUnit::Points => graded.loss.unwrap_or(0) as f32,
            LossUnit::Percent => 100.0 * graded.share_lost,
        }
    }

    /// The scale reaches at least this far, so that a good game has low bars.
    fn least_highest(self) -> f32 {
        match self {
            LossUnit::Points => 1000.0,
            LossUnit::Percent => 10.0,
        }
    }
}

/// Heights go from 0 at the axis to 1 at the top.
#[derive(Clone, Copy)]
pub(super) struct LossScale {
    unit: LossUnit,
    highest: f32,
}

impl LossScale {
    pub fn new(review: &Review) -> LossScale {
        let unit = if review.is_in_points() {
            LossUnit::Points
        } else {
            LossUnit::Percent
        };
        let amounts = review.moves.iter().map(|made| unit.amount(&made.played));
        let highest = amounts.fold(unit.least_highest(), f32::max);
        LossScale { unit, highest }
    }

    pub fn title(self) -> Message {
        match self.unit {
            LossUnit::Points => Message::ReviewChartPoints,
            LossUnit::Percent => Message::ReviewChartShares,
        }
    }

    pub fn height_of(self, graded: &GradedMove) -> f32 {
        let share_of_highest = self.unit.amount(graded) / self.highest;
        (RANGE * share_of_highest).ln_1p() / RANGE.ln_1p()
    }

    /// At most five characters.
    pub fn label_at(self, height: f32) -> String {
        let amount = self.highest * (height * RANGE.ln_1p()).exp_m1() / RANGE;
        match self.unit {
            LossUnit::Points => short_number(amount.round() as u64),
            LossUnit::Percent if amount < 10.0 => format!("{amount:.1}%"),
            LossUnit::Percent => format!("{amount:.0}%"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Direction;
    use crate::model::advice::Grade;

    #[test]
    fn the_label_at_a_moves_height_is_its_loss() {
        let played = GradedMove {
            dir: Direction::Up,
            value: 50.0,
            expected: Some(80_000),
            loss: Some(2500),
            share_lost: 0.03,
            grade: Grade::Blunder,
            reason: None,
        };
        for (unit, highest, labels) in [
            (LossUnit::Points, 152_439.0, ["0", "2.5k", "152k"]),
            (LossUnit::Percent, 40.0, ["0.0%", "3.0%", "40%"]),
        ] {
            let scale = LossScale { unit, highest };
            let heights = [0.0, scale.height_of(&played), 1.0];
            assert_eq!(heights.map(|height| scale.label_at(height)), labels);
        }
    }
}

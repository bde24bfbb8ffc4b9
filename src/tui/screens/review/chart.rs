//! What each move of a game gave up, with its mistakes in colour.

use ratatui::layout::{Alignment, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Sparkline, SparklineBar};

use crate::model::coaching::{Grade, GradedMove, Review};
use crate::text::Message;
use crate::text::format::{number, short_number};
use crate::tui::components::advice::role_of;
use crate::tui::frame::{Frame, MouseTarget};
use crate::tui::layout::{below, row, split_at, top};
use crate::tui::theme::StyleRole;

/// The scale takes a label of five characters, and the upright axis.
const SCALE_WIDTH: u16 = 6;
const MAX_SCALE_LABELS: u16 = 3;
/// Heights are drawn in this many steps, which is finer than any screen.
const STEPS: u64 = 1000;

/// One column of the chart. Of the moves that share it, the one that gave up most is drawn.
struct ChartColumn {
    /// The index of the move that gave up most.
    worst: usize,
    grade: Grade,
    height: f32,
}

pub(super) struct GameChart {
    area: Rect,
    scale: LossScale,
    columns: Vec<ChartColumn>,
}

impl GameChart {
    pub fn new(review: &Review, area: Rect) -> GameChart {
        let length = review.moves.len();
        let played = |index: usize| &review.moves[index].played;
        let scale = LossScale::new(review);
        let width = usize::from(area.width.saturating_sub(SCALE_WIDTH));
        let column = |column: usize| {
            let start = column * length / width;
            let end = ((column + 1) * length / width).max(start + 1);
            let share_lost = |index: &usize| played(*index).share_lost;
            let indices = start..end.min(length);
            let worst = indices.max_by(|a, b| share_lost(a).total_cmp(&share_lost(b)))?;
            Some(ChartColumn {
                worst,
                grade: played(worst).grade,
                height: scale.height_of(played(worst)),
            })
        };
        GameChart {
            area,
            scale,
            columns: (0..width).filter_map(column).collect(),
        }
    }

    /// Draws the chart. `chosen` is the index of the move to point at.
    pub fn view(&self, frame: &mut Frame, review: &Review, chosen: usize) {
        if self.area.is_empty() || self.columns.is_empty() {
            return;
        }
        let rows = self.area.height.saturating_sub(3);
        let (scale, plot) = split_at(below(self.area, 1), SCALE_WIDTH);
        frame.text(self.area, StyleRole::Faint, self.scale.title());
        self.view_scale(frame, scale, rows);
        self.view_bars(frame, top(plot, rows));
        self.view_axis(frame, row(plot, rows), review);
        self.view_move_numbers(frame, row(plot, rows + 1), review, chosen);
        for (column, area) in self.columns.iter().zip(plot.columns()) {
            frame.add_target(area, MouseTarget::RowToChoose(column.worst));
        }
    }

    /// Draws the scale. A row's label is the loss of a bar that just fills that row.
    fn view_scale(&self, frame: &mut Frame, area: Rect, rows: u16) {
        let rows_per_label = rows.div_ceil(MAX_SCALE_LABELS);
        for index in 0..=rows {
            let text = if index == rows {
                "0└".into()
            } else if index.is_multiple_of(rows_per_label) {
                let height = f32::from(rows - index) / f32::from(rows);
                format!("{}┤", self.scale.label_at(height))
            } else {
                "│".into()
            };
            frame.aligned_text(row(area, index), Alignment::Right, StyleRole::Faint, text);
        }
    }

    fn view_bars(&self, frame: &mut Frame, area: Rect) {
        let bar = |column: &ChartColumn| {
            let role = mark_of(column.grade).map_or(StyleRole::Faint, |_| role_of(column.grade));
            let steps = (column.height * STEPS as f32).round() as u64;
            SparklineBar::from(steps).style(frame.style(role))
        };
        let bars = Sparkline::default().data(self.columns.iter().map(bar));
        frame.render_widget(bars.max(STEPS), area);
    }

    /// Draws the axis, with marks that tell mistakes from blunders where there is no colour.
    fn view_axis(&self, frame: &mut Frame, area: Rect, review: &Review) {
        let cell = |(index, column): (usize, &ChartColumn)| {
            let is_own_column = self.column_of(review, column.worst) == index;
            match mark_of(column.grade).filter(|_| is_own_column) {
                Some(mark) => Span::styled(mark, frame.style(role_of(column.grade))),
                None => Span::styled("─", frame.style(StyleRole::Faint)),
            }
        };
        let line = Line::from_iter(self.columns.iter().enumerate().map(cell));
        frame.render_widget(line, area);
    }

    /// Draws the move numbers. The first and the last give way to the chosen move's.
    fn view_move_numbers(&self, frame: &mut Frame, area: Rect, review: &Review, chosen: usize) {
        let number_of = |index| number(review.number_of(index).into());
        let place = |x: u16, text: &str| Rect {
            x,
            width: text.chars().count() as u16,
            ..area
        };
        let x = area.x + self.column_of(review, chosen) as u16;
        let mut pointer = format!("▲ {}", number_of(chosen));
        let mut pointer_area = place(x, &pointer);
        if pointer_area.right() > area.right() {
            pointer = format!("{} ▲", number_of(chosen));
            pointer_area.x = x + 1 - pointer_area.width;
        }
        let first = number_of(0);
        let last = number_of(review.moves.len() - 1);
        for (x, text) in [(area.x, first), (area.right() - last.len() as u16, last)] {
            let text_area = place(x, &text);
            if text_area.right() < pointer_area.x || pointer_area.right() < text_area.x {
                frame.text(text_area, StyleRole::Faint, text);
            }
        }
        frame.text(pointer_area, StyleRole::Strong, pointer);
    }

    /// Returns the last column that stands for this move.
    fn column_of(&self, review: &Review, index: usize) -> usize {
        ((index + 1) * self.columns.len() - 1) / review.moves.len()
    }
}

pub(super) fn mark_of(grade: Grade) -> Option<&'static str> {
    match grade {
        Grade::Best | Grade::Good | Grade::Inaccuracy => None,
        Grade::Mistake => Some("?"),
        Grade::Blunder => Some("!"),
    }
}

/// The scale tells amounts apart down to about the highest divided by this. It is logarithmic, or
/// the move that lost the game would flatten all the others.
const RANGE: f32 = 100.0;

#[derive(Clone, Copy)]
enum LossUnit {
    Points,
    /// A percentage of what was at stake.
    Percent,
}

impl LossUnit {
    fn amount(self, graded: &GradedMove) -> f32 {
        match self {
            LossUnit::Points => graded.loss.unwrap_or(0) as f32,
            LossUnit::Percent => 100.0 * graded.share_lost,
        }
    }

    /// Returns how far the scale reaches at least, so that a good game has low bars.
    fn least_highest(self) -> f32 {
        match self {
            LossUnit::Points => 1000.0,
            LossUnit::Percent => 10.0,
        }
    }
}

/// The chart's scale, on which heights go from 0 at the axis to 1 at the top.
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

    /// Returns the label for a height, in at most five characters.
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
    use crate::model::coaching::Grade;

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

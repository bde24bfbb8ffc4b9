//! How a game stood from move to move, with its mistakes in colour.

use ratatui::layout::{Alignment, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Sparkline, SparklineBar};

use crate::model::coaching::{Grade, Review};
use crate::text::format::number;
use crate::text::{Message, advice};
use crate::tui::components::advice::role_of;
use crate::tui::frame::{Frame, MouseTarget};
use crate::tui::layout::{below, row, split_at, top};
use crate::tui::theme::StyleRole;

/// The scale takes a label of four characters, and the upright axis.
const SCALE_WIDTH: u16 = 5;
/// The chart needs its title, two rows of bars, its axis and its numbers.
const MIN_HEIGHT: u16 = 5;
const MAX_HEIGHT: u16 = 12;
/// Heights are drawn in this many steps, which is finer than any screen.
const STEPS: u64 = 1000;

/// Returns the chart's part of the top of an area, which is empty if too few rows are spare.
pub(super) fn chart_area(area: Rect, spare: u16) -> Rect {
    top(
        area,
        if spare < MIN_HEIGHT {
            0
        } else {
            spare.min(MAX_HEIGHT)
        },
    )
}

/// One column of the chart, which stands for a run of moves.
struct ChartColumn {
    /// The index of the move that gave up most.
    worst: usize,
    grade: Grade,
    /// How the game stood on average, from 0 to 1.
    height: f32,
    /// The tile that the player was to make next.
    goal: u64,
}

#[derive(Default)]
pub(super) struct GameChart {
    area: Rect,
    columns: Vec<ChartColumn>,
}

impl GameChart {
    pub fn new(review: &Review, area: Rect) -> GameChart {
        let length = review.moves.len();
        let played = |index: usize| &review.moves[index].played;
        let width = usize::from(area.width.saturating_sub(SCALE_WIDTH));
        let column = |column: usize| {
            let start = column * length / width;
            let indices = start..((column + 1) * length / width).max(start + 1).min(length);
            let outlooks = review.moves[indices.clone()]
                .iter()
                .map(|made| made.outlook);
            let height = outlooks.sum::<f32>() / indices.len() as f32;
            let share_lost = |index: &usize| played(*index).share_lost;
            let worst = indices.max_by(|a, b| share_lost(a).total_cmp(&share_lost(b)))?;
            let grade = played(worst).grade;
            Some(ChartColumn {
                worst,
                grade,
                height,
                goal: review.goal_at(start),
            })
        };
        let columns = (0..width).filter_map(column).collect();
        GameChart { area, columns }
    }

    /// Draws the chart. `chosen` is the index of the move to point at.
    pub fn view(&self, frame: &mut Frame, review: &Review, chosen: usize) {
        if self.area.is_empty() || self.columns.is_empty() {
            return;
        }
        let (title, highest) = match review.moves.last().and_then(|it| it.played.chance) {
            Some(_) => (Message::ReviewChartChance, "100%┤"),
            None => (Message::ReviewChartOrder, "│"),
        };
        let rows = self.area.height.saturating_sub(3);
        let (scale, plot) = split_at(below(self.area, 1), SCALE_WIDTH);
        frame.text(self.area, StyleRole::Faint, title);
        for index in 0..=rows {
            let text = match index {
                0 => highest,
                _ if index == rows => "0└",
                _ => "│",
            };
            frame.aligned_text(row(scale, index), Alignment::Right, StyleRole::Faint, text);
        }
        self.view_bars(frame, top(plot, rows));
        self.view_goals(frame, plot);
        self.view_axis(frame, row(plot, rows), review);
        self.view_move_numbers(frame, row(plot, rows + 1), review, chosen);
        for (column, area) in self.columns.iter().zip(plot.columns()) {
            frame.add_target(area, MouseTarget::RowToChoose(column.worst));
        }
    }

    fn view_bars(&self, frame: &mut Frame, area: Rect) {
        let bar = |column: &ChartColumn| {
            let role =
                advice::mark(column.grade).map_or(StyleRole::Faint, |_| role_of(column.grade));
            let steps = (column.height * STEPS as f32).round() as u64;
            SparklineBar::from(steps).style(frame.style(role))
        };
        let bars = Sparkline::default().data(self.columns.iter().map(bar));
        frame.render_widget(bars.max(STEPS), area);
    }

    /// Names each goal where its stretch begins, if that is wide enough. A chance falls there without any
    /// fault, since it is of a larger tile.
    fn view_goals(&self, frame: &mut Frame, mut area: Rect) {
        for stretch in self.columns.chunk_by(|a, b| a.goal == b.goal) {
            let label = stretch[0].goal.to_string();
            if label.len() < stretch.len() {
                frame.text(
                    split_at(area, label.len() as u16).0,
                    StyleRole::Strong,
                    label,
                );
            }
            area = split_at(area, stretch.len() as u16).1;
        }
    }

    /// Draws the axis, with the marks of the mistakes and the blunders. Two marks that touched would
    /// read as one, so a blunder goes first and keeps its neighbours clear.
    fn view_axis(&self, frame: &mut Frame, area: Rect, review: &Review) {
        let mut cells =
            vec![Span::styled("─", frame.style(StyleRole::Faint)); self.columns.len()];
        for grade in [Grade::Blunder, Grade::Mistake] {
            let length = advice::mark(grade).map_or(0, str::len).min(cells.len());
            for column in self.columns.iter().filter(|column| column.grade == grade) {
                let start = self
                    .column_of(review, column.worst)
                    .min(cells.len() - length);
                let mut around = cells
                    .iter()
                    .take(start + length + 1)
                    .skip(start.saturating_sub(1));
                if around.all(|cell| cell.content != "?") {
                    cells[start..start + length]
                        .fill(Span::styled("?", frame.style(role_of(grade))));
                }
            }
        }
        frame.render_widget(Line::from(cells), area);
    }

    /// Draws the move numbers. The first and the last give way to the chosen move's.
    fn view_move_numbers(&self, frame: &mut Frame, area: Rect, review: &Review, chosen: usize) {
        let number_of = |index| number(review.game.number_of(index).into());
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

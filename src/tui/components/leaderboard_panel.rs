//! The short leaderboard beside a board.

use ratatui::layout::Rect;

use crate::model::leaderboard::{LeaderboardPage, Period};
use crate::tui::frame::Frame;
use crate::tui::layout::{below, row, split_at};
use crate::tui::theme::StyleRole;
use crate::tui::widgets::RankLine;

/// How many lines it has in a panel of the usual height.
pub(crate) const USUAL_LINES: usize = 8;
const MAX_LINES: usize = 24;
const TITLE_WIDTH: u16 = 16;
const LEGEND: &str = "● playing";
const LEGEND_WIDTH: u16 = 9;

/// How many lines to show below the title. It is 0 if the area is too short to be worth using.
pub(crate) fn lines_in(area: Rect) -> usize {
    match usize::from(area.height) {
        ..4 => 0,
        // A tall panel keeps two rows free at the bottom.
        height => (height - 3).clamp(USUAL_LINES, MAX_LINES).min(height - 1),
    }
}

pub(crate) fn view(frame: &mut Frame, area: Rect, page: &LeaderboardPage) {
    let legend_column = area.width.saturating_sub(LEGEND_WIDTH).max(TITLE_WIDTH);
    let (title_area, legend_area) = split_at(area, legend_column);
    let title = match page.id.period {
        Period::AllTime => "TOP · all time",
        Period::Week(_) => "TOP · this week",
        Period::Day(_) => "TOP · today",
    };
    frame.text(title_area, StyleRole::Faint, title);
    frame.text(legend_area, StyleRole::Faint, LEGEND);

    let mut rest = below(area, 1);
    if page.rows.is_empty() {
        frame.text(rest, StyleRole::Plain, "Make a move, and be the first.");
    }
    let mut previous_rank = 0;
    for line in &page.rows {
        if line.rank != previous_rank + 1 {
            frame.text(rest, StyleRole::Faint, " ⋮");
            rest = below(rest, 1);
        }
        frame.render_widget(RankLine::new(line, page, frame.theme()), row(rest, 0));
        rest = below(rest, 1);
        previous_rank = line.rank;
    }
}

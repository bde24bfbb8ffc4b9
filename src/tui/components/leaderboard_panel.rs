//! The short leaderboard beside a board.

use ratatui::layout::Rect;

use crate::model::leaderboard::{LeaderboardPage, Period};
use crate::term::Key;
use crate::text::Message;
use crate::tui::frame::Frame;
use crate::tui::layout::{below, row, split_at, top};
use crate::tui::target::MouseTarget;
use crate::tui::theme::StyleRole;
use crate::tui::widgets::RankLine;

/// How many lines it has in a panel of the usual height.
const USUAL_LINES: usize = 10;
const MAX_LINES: usize = 20;

/// How many lines to show below the title. It is 0 if the area is too short to be worth using.
pub(crate) fn lines_in(area: Rect) -> usize {
    match usize::from(area.height) {
        ..4 => 0,
        height @ ..18 => USUAL_LINES.min(height - 1),
        height => MAX_LINES.min(height - 1),
    }
}

/// A click on it opens the full leaderboard.
pub(crate) fn view(frame: &mut Frame, area: Rect, page: &LeaderboardPage) {
    let legend_width = frame.width_of(Message::LegendPlaying);
    let (title_area, legend_area) = split_at(area, area.width.saturating_sub(legend_width));
    let title = match page.id.period {
        Period::AllTime => Message::TopAllTime,
        Period::Week(_) => Message::TopWeek,
        Period::Day(_) => Message::TopDay,
    };
    frame.text(title_area, StyleRole::Faint, title);
    frame.text(legend_area, StyleRole::Faint, Message::LegendPlaying);
    frame.add_target(
        top(area, page.rows.len() as u16 + 1),
        MouseTarget::Key(Key::Char('t')),
    );

    let mut rest = below(area, 1);
    if page.rows.is_empty() {
        frame.text(rest, StyleRole::Plain, Message::TopEmpty);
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

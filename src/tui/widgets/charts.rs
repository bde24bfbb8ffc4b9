//! Bars that show amounts.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Sparkline;

use crate::tui::theme::{StyleRole, Theme};

/// A cell of a `Sparkline` can be filled to this many levels.
const LEVELS_PER_ROW: u64 = 8;

/// A bar that is `done` out of `total` full. `LineGauge` would leave a column for its label.
pub(crate) fn progress_bar(
    done: u64,
    total: u64,
    columns: u16,
    role: StyleRole,
    theme: Theme,
) -> Line<'static> {
    let full = (u64::from(columns) * done.min(total) / total.max(1)) as usize;
    let empty = usize::from(columns) - full;
    Line::from(vec![
        Span::styled("━".repeat(full), theme.style(role)),
        Span::styled("─".repeat(empty), theme.style(StyleRole::Faint)),
    ])
}

/// A bar of 0 to 100 for each column of the area. `None` is a gap.
pub(crate) fn bar_chart(
    percentages: impl Iterator<Item = Option<u8>>,
    area: Rect,
    theme: Theme,
) -> Sparkline<'static> {
    // The shortest bar still shows, so that it is not mistaken for a gap.
    let shortest = 100u64.div_ceil(LEVELS_PER_ROW * u64::from(area.height.max(1)));
    let height =
        |percentage: Option<u8>| percentage.map_or(0, |percentage| shortest.max(percentage.into()));
    let heights = percentages.take(area.width.into()).map(height);
    Sparkline::default()
        .max(100)
        .data(heights)
        .style(theme.style(StyleRole::Good))
}

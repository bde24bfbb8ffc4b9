//! Charts of a few amounts, as bars.

use ratatui::layout::Rect;

use crate::tui::frame::Frame;
use crate::tui::theme::StyleRole;
use crate::tui::widgets::bar_chart;

const MAX_BAR_WIDTH: usize = 3;

/// Draws a bar for each amount, or for the last that fit, and returns how many columns each takes.
/// `None` is a gap, and the highest bar fills the area.
pub(crate) fn view(
    frame: &mut Frame,
    area: Rect,
    amounts: &[Option<u64>],
    highlighted: Option<usize>,
) -> u16 {
    let skipped = amounts.len().saturating_sub(area.width.into());
    let amounts = &amounts[skipped..];
    if amounts.is_empty() || area.is_empty() {
        return 0;
    }
    let highest = amounts
        .iter()
        .flatten()
        .max()
        .map_or(1, |&highest| highest.max(1));
    let bar_width = MAX_BAR_WIDTH.min(usize::from(area.width) / amounts.len());
    let columns_of = |amount: &Option<u64>| {
        let percentage = amount.map(|amount| (amount.saturating_mul(100) / highest) as u8);
        // The last column of a wide bar is a gap.
        (0..bar_width)
            .map(move |column| percentage.filter(|_| column == 0 || column + 1 < bar_width))
    };
    let chart = bar_chart(amounts.iter().flat_map(columns_of), area, frame.theme());
    frame.render_widget(chart, area);
    if let Some(index) = highlighted.and_then(|index| index.checked_sub(skipped)) {
        let bar = Rect {
            x: area.x + (index * bar_width) as u16,
            width: bar_width as u16,
            ..area
        };
        let chart = bar_chart(columns_of(&amounts[index]), bar, frame.theme());
        frame.render_widget(chart.style(frame.style(StyleRole::Accent)), bar);
    }
    bar_width as u16
}

//! A row of tabs, which the left and right keys go through.

use ratatui::layout::Rect;
use ratatui::widgets::Tabs;

use crate::game::Direction;
use crate::term::Key;
use crate::text::Message;
use crate::tui::frame::Frame;
use crate::tui::layout::{row, split_at};
use crate::tui::target::MouseTarget;
use crate::tui::theme::StyleRole;
use crate::tui::widgets::width;

/// All tabs if they fit. Otherwise the chosen one, between arrows that lead to the others.
pub(crate) fn view(frame: &mut Frame, area: Rect, names: &[Message], mut chosen: usize) {
    let title = |name: &Message| format!(" {} ", frame.translate(*name));
    let mut titles: Vec<_> = names.iter().map(title).collect();
    let mut targets: Vec<_> = (0..names.len()).map(MouseTarget::Tab).collect();
    if titles.iter().map(|title| width(title)).sum::<usize>() >= area.width.into() {
        let press = |direction| MouseTarget::Key(Key::Arrow(direction));
        titles = vec![
            "← ".to_owned(),
            titles.swap_remove(chosen),
            " → ".to_owned(),
        ];
        targets = [Direction::Left, Direction::Right, Direction::Right]
            .map(press)
            .into();
        chosen = 1;
    }

    let mut rest = row(area, 0);
    for (title, target) in titles.iter().zip(targets) {
        let (tab, after) = split_at(rest, width(title) as u16);
        frame.add_target(tab, target);
        rest = after;
    }
    let tabs = Tabs::new(titles)
        .select(chosen)
        .style(frame.style(StyleRole::Faint))
        .highlight_style(frame.style(StyleRole::Badge))
        .padding("", "")
        .divider("");
    frame.render_widget(tabs, row(area, 0));
}

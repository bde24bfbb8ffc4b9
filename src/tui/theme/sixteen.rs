//! The tiles of a terminal that has sixteen colours.

use ratatui::style::{Color, Style};

/// From 2 to 131072, on a black board.
///
/// The Linux console shows a bright background as the plain one. So the two of each pair are seven
/// doublings apart, and bright black is not used. The last three have old backgrounds and new text.
pub(super) const SIXTEEN_COLOUR_TILES: [Style; 17] = [
    Style::new().bg(Color::White).fg(Color::Black),
    Style::new().bg(Color::Yellow).fg(Color::Black),
    Style::new().bg(Color::Red).fg(Color::White),
    Style::new().bg(Color::Magenta).fg(Color::White),
    Style::new().bg(Color::Blue).fg(Color::White),
    Style::new().bg(Color::Cyan).fg(Color::Black),
    Style::new().bg(Color::Green).fg(Color::Black),
    Style::new().bg(Color::Gray).fg(Color::Blue),
    Style::new().bg(Color::LightYellow).fg(Color::Black),
    Style::new().bg(Color::LightRed).fg(Color::Black),
    Style::new().bg(Color::LightMagenta).fg(Color::Black),
    Style::new().bg(Color::LightBlue).fg(Color::White),
    Style::new().bg(Color::LightCyan).fg(Color::Blue),
    Style::new().bg(Color::LightGreen).fg(Color::Blue),
    Style::new().bg(Color::Blue).fg(Color::LightYellow),
    Style::new().bg(Color::Cyan).fg(Color::Blue),
    Style::new().bg(Color::Red).fg(Color::LightYellow),
];

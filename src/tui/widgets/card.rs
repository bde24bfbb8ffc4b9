//! A few centred lines on a background of their own: a question, or a result.

use ratatui::buffer::Buffer;
use ratatui::layout::{Alignment, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, Widget};

use super::text::{aligned_line, width, wrap};
use crate::tui::layout::{centred, row};
use crate::tui::theme::{StyleRole, Theme};

const MIN_WIDTH: u16 = 20;
const SIDE_PADDING: u16 = 3;
/// The title, and a blank row above it, below it and at the bottom.
const ROWS_BESIDE_LINES: u16 = 4;

#[derive(Clone, PartialEq)]
pub(crate) struct Card {
    title: String,
    lines: Vec<String>,
    style: Style,
    title_style: Style,
}

impl Card {
    pub fn new(
        title: impl Into<String>,
        lines: impl IntoIterator<Item = impl Into<String>>,
    ) -> Card {
        let lines = lines.into_iter().map(Into::into).collect();
        Card {
            title: title.into(),
            lines,
            style: Style::new(),
            title_style: Style::new(),
        }
    }

    pub fn with_theme(self, theme: Theme) -> Card {
        Card {
            style: theme.style(StyleRole::Card),
            title_style: theme.style(StyleRole::CardTitle),
            ..self
        }
    }

    /// The same card, with no line wider than `columns`.
    pub fn wrapped(self, columns: u16) -> Card {
        let lines = self.lines.iter().flat_map(|line| wrap(line, columns));
        let lines = lines.map(String::from).collect();
        Card { lines, ..self }
    }

    pub fn width(&self) -> u16 {
        let widest = self
            .lines
            .iter()
            .map(|line| width(line))
            .fold(width(&self.title), usize::max);
        MIN_WIDTH.max(widest as u16 + 2 * SIDE_PADDING)
    }

    pub fn height(&self) -> u16 {
        self.lines.len() as u16 + ROWS_BESIDE_LINES
    }
}

impl Widget for &Card {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        Block::new().style(self.style).render(area, buffer);
        let title_rows = if area.height >= self.height() { 2 } else { 1 };
        let text = centred(area, area.width, title_rows + self.lines.len() as u16);
        let centre =
            |text: &String| aligned_line(text.clone().into(), Alignment::Center, area.width);
        centre(&self.title)
            .style(self.title_style)
            .render(row(text, 0), buffer);
        for (index, line) in (title_rows..).zip(&self.lines) {
            centre(line)
                .style(self.style)
                .render(row(text, index), buffer);
        }
    }
}

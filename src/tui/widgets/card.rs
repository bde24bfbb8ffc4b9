//! A few centred lines on a background of their own: a question, or news.

use std::borrow::Cow;

use ratatui::buffer::Buffer;
use ratatui::layout::{Alignment, Rect, Size};
use ratatui::style::Style;
use ratatui::widgets::{Block, Widget};

use super::{aligned_line, width, wrap};
use crate::tui::layout::row;

const MIN_WIDTH: u16 = 22;
const SIDE_PADDING: u16 = 3;
/// Besides its lines, a card has the title, and a blank row above it, below it and at the bottom.
const ROWS_BESIDE_LINES: u16 = 4;

#[derive(Clone, PartialEq)]
pub(crate) struct Card {
    title: Cow<'static, str>,
    lines: Vec<String>,
    style: Style,
    title_style: Style,
}

impl Card {
    /// Makes a card, with its text wrapped to this many columns.
    pub fn new(title: Cow<'static, str>, text: &str, columns: u16) -> Card {
        let lines = wrap(text, columns);
        Card {
            title,
            lines: lines.into_iter().map(String::from).collect(),
            style: Style::new(),
            title_style: Style::new(),
        }
    }

    pub fn styled(self, style: Style, title_style: Style) -> Card {
        Card {
            style,
            title_style,
            ..self
        }
    }

    pub fn size(&self) -> Size {
        let widths = self.lines.iter().map(|line| width(line));
        let widest = widths.fold(width(&self.title), usize::max) as u16;
        Size::new(
            MIN_WIDTH.max(widest + 2 * SIDE_PADDING),
            self.lines.len() as u16 + ROWS_BESIDE_LINES,
        )
    }
}

impl Widget for &Card {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        Block::new().style(self.style).render(area, buffer);
        let centre = |text| aligned_line(text, Alignment::Center, area.width);
        let title = centre(self.title.clone()).style(self.title_style);
        title.render(row(area, 1), buffer);
        for (index, line) in (3..).zip(&self.lines) {
            let line = centre(line.clone().into()).style(self.style);
            line.render(row(area, index), buffer);
        }
    }
}

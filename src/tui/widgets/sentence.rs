//! A line that is put into words only when it is rendered.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::Widget;

use super::text::shorten;
use crate::text::{Describe, Language};

#[derive(PartialEq)]
pub(crate) struct Sentence<T> {
    pub subject: T,
    pub style: Style,
    pub language: Language,
}

impl<T: Describe> Widget for &Sentence<T> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let text = self.subject.describe().translate(self.language);
        Span::styled(shorten(text, area.width), self.style).render(area, buffer);
    }
}

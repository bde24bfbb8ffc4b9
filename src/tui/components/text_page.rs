//! A screen of text that is only read, and scrolls if it must.

use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use crate::game::Direction;
use crate::term::Key;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::frame::{Frame, Labels};
use crate::tui::screen::Screen;
use crate::tui::theme::StyleRole;
use crate::tui::widgets::{KeyHints, wrap};

const KEYS: KeyHints = &[("Esc", "back"), ("q", "quit")];

pub(crate) struct TextPage {
    title: &'static str,
    paragraphs: Vec<(StyleRole, String)>,
    /// The paragraphs, wrapped to `wrapped_width`.
    lines: Vec<(StyleRole, Line<'static>)>,
    wrapped_width: u16,
    first_visible: usize,
}

impl TextPage {
    pub fn new(title: &'static str) -> TextPage {
        TextPage {
            title,
            paragraphs: Vec::new(),
            lines: Vec::new(),
            wrapped_width: 0,
            first_visible: 0,
        }
    }

    pub fn paragraph(mut self, role: StyleRole, text: impl Into<String>) -> TextPage {
        self.paragraphs.push((role, text.into()));
        self
    }

    pub fn gap(self) -> TextPage {
        self.paragraph(StyleRole::Plain, "")
    }

    fn wrap_to(&mut self, width: u16) {
        self.wrapped_width = width;
        self.lines.clear();
        for (role, text) in &self.paragraphs {
            self.lines
                .extend(wrap(text, width).into_iter().map(|line| (*role, line)));
        }
    }
}

impl Screen for TextPage {
    fn input(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        match (key, key.direction()) {
            (_, Some(Direction::Up)) => self.first_visible = self.first_visible.saturating_sub(1),
            (_, Some(Direction::Down)) => self.first_visible += 1,
            (Key::Enter | Key::Char('?'), _) => return Some(Action::Back),
            _ => return None,
        }
        Some(Action::Stay)
    }

    fn update(&mut self, cx: &mut Context) {
        let area = cx.page_body();
        if area.width != self.wrapped_width {
            self.wrap_to(area.width);
        }
        let hidden = self.lines.len().saturating_sub(area.height.into());
        self.first_visible = self.first_visible.min(hidden);
    }

    fn view(&self, frame: &mut Frame) {
        let area = frame.page(Labels::new(self.title, KEYS));
        let rest = self.lines.iter().skip(self.first_visible);
        let lines: Vec<_> = rest
            .map(|(role, line)| line.clone().style(frame.style(*role)))
            .collect();
        if lines.len() > area.height.into() {
            frame.notice(StyleRole::Faint, "↓ more");
        }
        frame.render_widget(Paragraph::new(lines), area);
    }
}

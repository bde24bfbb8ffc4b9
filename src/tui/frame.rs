//! What a screen draws on. It is like ratatui's `Frame`, but keeps the widgets and renders none.

use std::borrow::Cow;

use ratatui::layout::{Alignment, Rect, Size};
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::Paragraph;

use super::key_layout;
use super::layout::{MIN_SIZE, PageLayout, below, centred, row, top};
use super::theme::{StyleRole, Theme};
use super::widgets::{Card, Footer, Header, KeyHints, aligned_line, wrap};
use crate::model::id::PlayerId;
use crate::model::name::Name;
use crate::model::player::KeyLayout;
use crate::model::time::Timestamp;
use crate::term::{ComparableWidget, SolidBox, View};

/// All that a view can know besides its own screen's state.
pub(super) struct FrameInfo {
    pub size: Size,
    pub page: PageLayout,
    pub theme: Theme,
    pub key_layout: KeyLayout,
    pub now: Timestamp,
    pub player: PlayerId,
    pub name: Name,
    /// On the whole site.
    pub playing: usize,
}

/// What a screen puts in the header and the footer.
pub(super) struct Labels {
    title: Cow<'static, str>,
    keys: KeyHints,
    watchers: usize,
}

impl Labels {
    pub fn new(title: impl Into<Cow<'static, str>>, keys: KeyHints) -> Labels {
        Labels {
            title: title.into(),
            keys,
            watchers: 0,
        }
    }

    pub fn with_watchers(self, watchers: usize) -> Labels {
        Labels { watchers, ..self }
    }
}

pub(super) struct Frame<'a> {
    info: &'a FrameInfo,
    view: View,
    /// The layout that the screen chose, which says where notices and popups go.
    layout: PageLayout,
}

impl<'a> Frame<'a> {
    /// The view that `draw` makes. A terminal that is too small for any screen is told so instead.
    pub fn build(info: &'a FrameInfo, draw: impl FnOnce(&mut Frame)) -> View {
        let mut frame = Frame {
            info,
            view: View::new(info.size),
            layout: info.page,
        };
        if info.size.width < MIN_SIZE.width || info.size.height < MIN_SIZE.height {
            frame.too_small();
        } else {
            draw(&mut frame);
        }
        frame.view
    }

    pub fn info(&self) -> &'a FrameInfo {
        self.info
    }

    pub fn now(&self) -> Timestamp {
        self.info.now
    }

    pub fn theme(&self) -> Theme {
        self.info.theme
    }

    pub fn style(&self, role: StyleRole) -> Style {
        self.info.theme.style(role)
    }

    /// The widget hides whatever was in its area before.
    pub fn render_widget(&mut self, widget: impl ComparableWidget, area: Rect) {
        self.view.add(widget, area);
    }

    pub fn render_solid(&mut self, solid: SolidBox, area: Rect) {
        self.view.add_solid(solid, area);
    }

    /// Draws the header and the footer of a screen that has no board, and returns the area between.
    pub fn page(&mut self, labels: Labels) -> Rect {
        self.header_and_footer(self.info.page, labels);
        self.layout.body
    }

    pub fn header_and_footer(&mut self, layout: PageLayout, labels: Labels) {
        let Labels {
            title,
            keys,
            watchers,
        } = labels;
        let FrameInfo { theme, playing, .. } = *self.info;
        let name = self.info.name.clone();
        self.render_widget(
            Header {
                title,
                name,
                watchers,
                playing,
                theme,
            },
            layout.header,
        );
        let quit_key = key_layout::quit_key(self.info.key_layout);
        self.render_widget(
            Footer {
                keys,
                quit_key,
                theme,
            },
            layout.footer,
        );
        self.layout = layout;
    }

    /// Text on the first row of an area.
    pub fn text(&mut self, area: Rect, role: StyleRole, text: impl Into<Cow<'static, str>>) {
        self.view
            .add_span(Span::styled(text, self.style(role)), row(area, 0));
    }

    /// As [`Frame::text`]. The role's background fills the whole row.
    pub fn aligned_text(
        &mut self,
        area: Rect,
        alignment: Alignment,
        role: StyleRole,
        text: impl Into<Cow<'static, str>>,
    ) {
        let line = aligned_line(text.into(), alignment, area.width);
        self.render_widget(line.style(self.style(role)), row(area, 0));
    }

    /// Wrapped text at the top of an area. Returns what is left below it.
    pub fn paragraph(&mut self, area: Rect, role: StyleRole, text: &str) -> Rect {
        let lines = wrap(text, area.width);
        let height = lines.len() as u16;
        self.render_widget(
            Paragraph::new(lines).style(self.style(role)),
            top(area, height),
        );
        below(area, height)
    }

    /// A sentence above the footer. A long one takes the footer's row too, and then grows upwards.
    pub fn notice(&mut self, role: StyleRole, text: &str) {
        let usual = self.layout.notice;
        let height = wrap(text, usual.width).len() as u16;
        let area = Rect {
            y: usual.y.saturating_sub(height.saturating_sub(2)),
            height,
            ..usual
        };
        self.view.remove_lines_in(area);
        self.paragraph(area, role, text);
    }

    pub fn notice_width(&self) -> u16 {
        self.layout.notice.width
    }

    pub fn card(&mut self, area: Rect, card: Card) {
        self.view.remove_lines_in(area);
        self.render_widget(card.with_theme(self.theme()), area);
    }

    /// A card in the middle of the board, or of the page.
    pub fn popup(&mut self, card: Card) {
        let screen = self.view.area();
        let width = card.width().min(screen.width);
        let card = card.wrapped(width);
        let height = card.height().min(screen.height);
        let body = self.layout.body;
        let x = (body.x + body.width / 2).saturating_sub(width / 2);
        let y = (body.y + body.height / 2).saturating_sub(height / 2);
        self.card(Rect::new(x, y, width, height).clamp(screen), card);
    }

    fn too_small(&mut self) {
        let screen = self.view.area();
        let text = match screen.width {
            ..20 => "too small".to_owned(),
            _ => format!(
                "Terminal too small. It needs {}x{}.",
                MIN_SIZE.width, MIN_SIZE.height
            ),
        };
        let lines = wrap(&text, screen.width);
        let area = centred(screen, screen.width, lines.len() as u16);
        for (line, row) in lines.into_iter().zip(area.rows()) {
            self.render_widget(line.centered(), row);
        }
    }
}

//! What a screen draws on. It is like ratatui's `Frame`, but keeps the widgets and renders none.

use std::borrow::Cow;
use std::sync::Arc;

use ratatui::layout::{Alignment, Position, Rect};
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::Paragraph;

use super::appearance::Appearance;
use super::keys::{self, KeyHints};
use super::layout::{MIN_SIZE, PageLayout, Surface, below, centred, row, top};
use super::theme::{StyleRole, Theme};
use super::widgets::{Header, KeyRow, Sentence, aligned_line, shorten, width, wrap};
use crate::model::accounts::{KeyLayout, Name};
use crate::model::id::PlayerId;
use crate::model::races::OpenEvent;
use crate::model::time::Timestamp;
use crate::term::{Key, Part, View, WidgetPart};
use crate::text::{Describe, Language, Message, Text};

/// All that a view can know besides its own screen's state.
pub(super) struct FrameInfo {
    pub surface: Surface,
    pub page: PageLayout,
    pub appearance: Appearance,
    pub key_layout: KeyLayout,
    pub now: Timestamp,
    pub player: PlayerId,
    pub name: Name,
    /// The number of people who are playing on the whole site.
    pub playing: usize,
    pub site_name: Option<Arc<str>>,
    pub open_event: Option<Arc<OpenEvent>>,
}

/// What can be said in the row above the footer, from the lowest priority to the highest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Priority {
    GuestNote,
    /// The line about the daily or an event, on a terminal that has no room for it in a panel.
    QuietLine,
    GameLink,
    Reminder,
    /// The pinned line or the site's welcome, on a terminal that has no room for a banner.
    SiteLine,
    GuestWelcome,
    Split,
    /// The win or the result, on a terminal that has no room for a panel.
    Headline,
    Screen,
    GameRemoved,
    HiddenGame,
    News,
    Welcome,
    Offer,
    Message,
    Loading,
    Announcement,
    Restart,
    Warning,
    Waiting,
}

impl Priority {
    /// Returns the key that a click on such a notice presses.
    fn key(self) -> Option<Key> {
        match self {
            Priority::GuestNote | Priority::GuestWelcome => Some(Key::Char('?')),
            Priority::QuietLine => Some(Key::Char('o')),
            Priority::GameLink => Some(Key::Char('c')),
            Priority::Offer => Some(Key::Char('x')),
            _ => None,
        }
    }
}

/// What a screen puts in the header and the footer.
pub(super) struct Labels {
    title: Text,
    keys: KeyHints,
    watchers: usize,
}

impl Labels {
    pub fn new(title: impl Into<Text>, keys: KeyHints) -> Labels {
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
    notice: Option<(Priority, StyleRole, Text)>,
    /// The area that a notice must not cover.
    kept_clear: Rect,
    /// This is `None` unless the frame is built to find what the mouse is on.
    targets: Option<MouseTargets>,
}

impl<'a> Frame<'a> {
    /// Builds the view that `draw` makes. A terminal that is too small for any screen is told so
    /// instead.
    pub fn build(info: &'a FrameInfo, draw: impl FnOnce(&mut Frame)) -> View {
        Frame::drawn(info, None, draw).view
    }

    /// Finds the mouse's targets in the view that `draw` makes. Clicks are far fewer than frames,
    /// so frames do not keep these.
    pub fn find_targets(info: &'a FrameInfo, draw: impl FnOnce(&mut Frame)) -> MouseTargets {
        let frame = Frame::drawn(info, Some(MouseTargets::default()), draw);
        frame.targets.unwrap_or_default()
    }

    fn drawn(
        info: &'a FrameInfo,
        targets: Option<MouseTargets>,
        draw: impl FnOnce(&mut Frame),
    ) -> Frame<'a> {
        let size = info.surface.size;
        let mut frame = Frame {
            info,
            view: View::new(size),
            layout: info.page,
            notice: None,
            kept_clear: Rect::ZERO,
            targets,
        };
        if size.width < MIN_SIZE.width || size.height < MIN_SIZE.height {
            frame.too_small();
        } else {
            draw(&mut frame);
            frame.draw_notice();
        }
        frame
    }

    pub fn info(&self) -> &'a FrameInfo {
        self.info
    }

    pub fn now(&self) -> Timestamp {
        self.info.now
    }

    pub fn theme(&self) -> Theme {
        self.info.appearance.theme
    }

    pub fn style(&self, role: StyleRole) -> Style {
        self.theme().style(role)
    }

    pub fn language(&self) -> Language {
        self.info.appearance.language
    }

    pub fn translate(&self, text: impl Into<Text>) -> Cow<'static, str> {
        text.into().translate(self.language())
    }

    pub fn width_of(&self, text: impl Into<Text>) -> u16 {
        width(&self.translate(text)) as u16
    }

    pub fn screen(&self) -> Rect {
        self.view.area()
    }

    /// Returns the layout that the screen chose. With a board, its body is that board.
    pub fn layout(&self) -> PageLayout {
        self.layout
    }

    /// Adds a part, which hides whatever was in its area before.
    pub fn add(&mut self, part: impl Part, area: Rect) {
        self.view.add(part, area);
    }

    pub fn render_widget<W>(&mut self, widget: W, area: Rect)
    where
        WidgetPart<W>: Part,
    {
        self.add(WidgetPart(widget), area);
    }

    /// Adds a widget, and removes the lines of text that it would partly cover.
    pub fn render_over<W>(&mut self, widget: W, area: Rect)
    where
        WidgetPart<W>: Part,
    {
        self.view.remove_lines_in(area);
        self.render_widget(widget, area);
    }

    pub fn add_target(&mut self, area: Rect, target: MouseTarget) {
        if let Some(targets) = &mut self.targets {
            targets.add(area, target);
        }
    }

    /// Lets the wheel press the up and down keys.
    pub fn scroll_with_wheel(&mut self) {
        if let Some(targets) = &mut self.targets {
            targets.add_list();
        }
    }

    /// Draws the header and the footer of a screen that has no board, and returns the area between.
    pub fn page(&mut self, labels: Labels) -> Rect {
        self.header_and_footer(self.info.page, labels);
        self.layout.body
    }

    pub fn header_and_footer(&mut self, layout: PageLayout, labels: Labels) {
        let header = Header {
            site: self.info.site_name.clone(),
            title: labels.title,
            name: self.info.name.clone(),
            watchers: labels.watchers,
            playing: self.info.playing,
            theme: self.theme(),
            language: self.language(),
        };
        self.render_widget(header, layout.header);
        self.keys(layout.footer, labels.keys);
        self.layout = layout;
    }

    /// Draws keys and what they do. Each can be clicked.
    pub fn keys(&mut self, area: Rect, keys: KeyHints) {
        let row = KeyRow {
            keys,
            quit_key: keys::quit_key(self.info.key_layout),
            theme: self.theme(),
            language: self.language(),
        };
        if let Some(targets) = &mut self.targets {
            for (shown, place) in row.places(area) {
                if let Some(key) = shown.hint.key {
                    targets.add(place, MouseTarget::Key(key));
                }
            }
        }
        self.render_widget(row, area);
    }

    /// Draws text on the first row of an area. An ellipsis ends text that is too wide.
    pub fn text(&mut self, area: Rect, role: StyleRole, text: impl Into<Text>) {
        let text = shorten(self.translate(text), area.width);
        self.add(Span::styled(text, self.style(role)), row(area, 0));
    }

    /// Draws a sentence that is in every frame and seldom changes. It is translated only when it
    /// does.
    pub fn steady_text<T>(&mut self, area: Rect, role: StyleRole, subject: T)
    where
        T: Describe + PartialEq + Send + 'static,
    {
        let sentence = Sentence {
            subject,
            style: self.style(role),
            language: self.language(),
        };
        self.add(sentence, row(area, 0));
    }

    /// Draws text with an alignment. The role's background fills the whole row.
    pub fn aligned_text(
        &mut self,
        area: Rect,
        alignment: Alignment,
        role: StyleRole,
        text: impl Into<Text>,
    ) {
        let line = aligned_line(self.translate(text), alignment, area.width);
        self.render_widget(line.style(self.style(role)), row(area, 0));
    }

    /// Returns the first of the texts that fits on one row, or else the last.
    pub fn first_that_fits<const N: usize>(&self, columns: u16, texts: [Text; N]) -> Text {
        let mut chosen = Cow::Borrowed("");
        for text in texts {
            chosen = self.translate(text);
            if width(&chosen) <= columns.into() {
                break;
            }
        }
        chosen.into()
    }

    /// Returns a link with its label if both fit, or else alone, or else nothing, since a part of a
    /// link is no use.
    pub fn whole_link(&self, columns: u16, label: fn(String) -> Text, link: &str) -> Text {
        let link = link.to_owned();
        self.first_that_fits(columns, [label(link.clone()), link.into(), Text::EMPTY])
    }

    /// Draws wrapped text at the top of an area, and returns what is left below it.
    pub fn paragraph(&mut self, area: Rect, role: StyleRole, text: impl Into<Text>) -> Rect {
        let lines = wrap(&self.translate(text), area.width);
        let height = lines.len() as u16;
        let paragraph = Paragraph::new(lines).style(self.style(role));
        self.render_widget(paragraph, top(area, height));
        below(area, height)
    }

    /// Offers the screen's own sentence for the row above the footer. A faint one is a reminder that
    /// gives way to the site's lines.
    pub fn notice(&mut self, role: StyleRole, text: impl Into<Text>) {
        let priority = if role == StyleRole::Faint {
            Priority::Reminder
        } else {
            Priority::Screen
        };
        self.announce(priority, role, text);
    }

    /// Offers a sentence for the row above the footer, which shows the one of the highest priority. A
    /// long sentence grows upwards.
    pub fn announce(&mut self, priority: Priority, role: StyleRole, text: impl Into<Text>) {
        if self
            .notice
            .as_ref()
            .is_none_or(|(shown, ..)| *shown <= priority)
        {
            self.notice = Some((priority, role, text.into()));
        }
    }

    /// Offers the first of these sentences that fits on that row, or else the last.
    pub fn announce_fitting<const N: usize>(
        &mut self,
        priority: Priority,
        role: StyleRole,
        texts: [Text; N],
    ) {
        self.announce(
            priority,
            role,
            self.first_that_fits(self.layout.notice.width, texts),
        );
    }

    /// Keeps notices out of an area. One that would grow into it covers the footer instead, and
    /// then the header.
    pub fn keep_clear(&mut self, area: Rect) {
        self.kept_clear = area;
    }

    fn draw_notice(&mut self) {
        let Some((priority, role, text)) = self.notice.take() else {
            return;
        };
        if let Some(key) = priority.key() {
            self.add_target(self.layout.notice, MouseTarget::Key(key));
        }
        let text = self.translate(text);
        let last_row = self.layout.notice;
        let is_one_row = width(&text) <= last_row.width.into() && !text.contains('\n');
        // A badge's background must fill its row, as only a paragraph's does.
        if is_one_row && role != StyleRole::Badge {
            return self.text(last_row, role, text);
        }
        let lines = wrap(&text, last_row.width);
        let clear = self.kept_clear;
        let free_rows = (0..clear.top()).chain(clear.bottom()..self.screen().bottom());
        let free_rows: Vec<_> = free_rows.collect();
        let first = last_row.bottom().saturating_sub(lines.len() as u16);
        let first = free_rows.partition_point(|&y| y < first.max(clear.bottom()));
        let first = first.min(free_rows.len().saturating_sub(lines.len()));
        for (line, &y) in lines.into_iter().zip(&free_rows[first..]) {
            let paragraph = Paragraph::new(line).style(self.style(role));
            self.render_over(paragraph, Rect { y, ..last_row });
        }
    }

    fn too_small(&mut self) {
        let screen = self.view.area();
        let size = format!("{}x{}", MIN_SIZE.width, MIN_SIZE.height);
        let text = match screen.width {
            ..20 => Message::TooSmallShort.into(),
            _ => Message::TooSmall.with("size", size),
        };
        let lines = wrap(&self.translate(text), screen.width);
        let area = centred(screen, screen.width, lines.len() as u16);
        for (line, row) in lines.into_iter().zip(area.rows()) {
            self.render_widget(line.centered(), row);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MouseTarget {
    /// A click presses this key.
    Key(Key),
    /// A click chooses this row of a list, and presses Enter on it.
    RowToOpen(usize),
    RowToChoose(usize),
    Tab(usize),
    /// A drag on this area presses an arrow key, and so does a click near an edge of it.
    Board(Rect),
    /// A drag copies this text, and leaves the mouse to the terminal.
    TextToCopy,
    /// A card hides whatever is beneath it from the mouse.
    Card,
}

/// The targets of one frame, lowest first.
#[derive(Default)]
pub(super) struct MouseTargets {
    areas: Vec<(Rect, MouseTarget)>,
    has_list: bool,
}

impl MouseTargets {
    pub fn add(&mut self, area: Rect, target: MouseTarget) {
        self.areas.push((area, target));
    }

    pub fn at(&self, position: Position) -> Option<MouseTarget> {
        let (_, target) = self
            .areas
            .iter()
            .rfind(|(area, _)| area.contains(position))?;
        Some(*target)
    }

    pub fn add_list(&mut self) {
        self.has_list = true;
    }

    /// Whether the wheel, wherever the pointer is, presses the up and down keys.
    pub fn has_list(&self) -> bool {
        self.has_list
    }
}

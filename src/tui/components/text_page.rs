//! Screens of text: one that is only read, and one that asks for a line.

use ratatui::layout::Alignment;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use tui_input::{Input, InputRequest};

use crate::game::Direction;
use crate::model::plain_text::safe_to_show;
use crate::model::races::Room;
use crate::term::Key;
use crate::text::{Language, Message, Text};
use crate::tui::context::Context;
use crate::tui::frame::{Frame, Labels, MouseTarget};
use crate::tui::keys::{self, KeyHint, KeyHints};
use crate::tui::layout::{below, split_at};
use crate::tui::route::Route;
use crate::tui::screen::{Action, Screen, ScreenKind};
use crate::tui::theme::StyleRole;
use crate::tui::widgets::{fit, width, wrap};

const KEYS: KeyHints = &[keys::BACK, keys::QUIT];
const COPYING_KEYS: KeyHints = &[keys::COPY, keys::BACK, keys::QUIT];
const KEY_COLUMN: u16 = 8;

struct PageParagraph {
    /// A key, in a column of its own before the text.
    key: Option<&'static str>,
    role: StyleRole,
    text: Text,
}

struct PageLine {
    /// The text of the key's column, which may be empty.
    start: String,
    role: StyleRole,
    text: String,
}

pub(crate) struct TextPage {
    title: Message,
    paragraphs: Vec<PageParagraph>,
    text_to_copy: Option<String>,
    /// The paragraphs, in the width and the language of `wrapped_for`.
    lines: Vec<PageLine>,
    wrapped_for: Option<(u16, Language)>,
    first_visible: usize,
}

impl TextPage {
    pub fn new(title: Message) -> TextPage {
        TextPage {
            title,
            paragraphs: Vec::new(),
            text_to_copy: None,
            lines: Vec::new(),
            wrapped_for: None,
            first_visible: 0,
        }
    }

    pub fn paragraph(self, role: StyleRole, text: impl Into<Text>) -> TextPage {
        self.add(None, role, text.into())
    }

    pub fn key(self, key: &'static str, effect: impl Into<Text>) -> TextPage {
        self.add(Some(key), StyleRole::Plain, effect.into())
    }

    /// Adds a paragraph that can be selected, and that `c` copies.
    pub fn paragraph_to_copy(mut self, role: StyleRole, text: String) -> TextPage {
        self.text_to_copy = Some(text.clone());
        self.paragraph(role, text)
    }

    pub fn gap(self) -> TextPage {
        self.paragraph(StyleRole::Plain, "")
    }

    fn add(mut self, key: Option<&'static str>, role: StyleRole, text: Text) -> TextPage {
        self.paragraphs.push(PageParagraph { key, role, text });
        self
    }

    fn wrap_to(&mut self, width: u16, language: Language) {
        self.wrapped_for = Some((width, language));
        self.lines.clear();
        for paragraph in &self.paragraphs {
            let indent = paragraph.key.map_or(0, |_| KEY_COLUMN);
            let text = paragraph.text.clone().translate(language);
            let mut key = paragraph.key;
            for line in wrap(&text, width - indent) {
                self.lines.push(PageLine {
                    start: fit(key.take().unwrap_or_default(), indent.into()),
                    role: paragraph.role,
                    text: line.into(),
                });
            }
        }
    }
}

impl Screen for TextPage {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        let page = usize::from(cx.page_body().height);
        self.first_visible = match (key, key.direction()) {
            (_, Some(Direction::Up)) => self.first_visible.saturating_sub(1),
            (_, Some(Direction::Down)) => self.first_visible + 1,
            (Key::PageUp, _) => self.first_visible.saturating_sub(page),
            (Key::PageDown, _) => self.first_visible + page,
            (Key::Enter | Key::Char('?'), _) => return Some(Action::Back),
            _ => return None,
        };
        Some(Action::Stay)
    }

    fn update(&mut self, cx: &mut Context) {
        let area = cx.page_body();
        if self.wrapped_for != Some((area.width, cx.language())) {
            self.wrap_to(area.width, cx.language());
        }
        let hidden = self.lines.len().saturating_sub(area.height.into());
        self.first_visible = self.first_visible.min(hidden);
    }

    fn view(&self, frame: &mut Frame) {
        let keys = self.text_to_copy.as_ref().map_or(KEYS, |_| COPYING_KEYS);
        let area = frame.page(Labels::new(self.title, keys));
        let styled = |line: &PageLine| {
            let start = Span::styled(line.start.clone(), frame.style(StyleRole::Strong));
            let text = Span::styled(line.text.clone(), frame.style(line.role));
            Line::from(vec![start, text])
        };
        let lines: Vec<_> = self
            .lines
            .iter()
            .skip(self.first_visible)
            .map(styled)
            .collect();
        if lines.len() > area.height.into() {
            frame.notice(StyleRole::Faint, Message::MoreBelow);
        }
        frame.render_widget(Paragraph::new(lines), area);
        frame.add_target(area, MouseTarget::TextToCopy);
        frame.scroll_with_wheel();
    }

    fn text_to_copy(&self) -> Option<&str> {
        self.text_to_copy.as_deref()
    }
}

const PROMPT_KEYS: KeyHints = &[
    KeyHint::enter(Message::KeyDone),
    KeyHint::escape(Message::KeyCancel),
];
const FIELD_WIDTH: u16 = 24;
/// A field takes no more text at this width, which leaves room for a wide last letter, a space and
/// the cursor.
const FULL_WIDTH: usize = 21;
/// A field also has a limit in bytes, since combining marks have no width.
const MAX_BYTES: usize = 256;

pub(crate) struct PromptText {
    pub title: Message,
    pub question: Message,
    pub hint: Message,
}

/// A function that is given what was typed, without spaces at its ends.
type Submit = fn(&str, &mut Context) -> Action;

pub(crate) struct Prompt {
    text: &'static PromptText,
    submit: Submit,
    input: Input,
    /// The text that Enter submits while nothing is typed.
    suggestion: String,
}

impl Prompt {
    pub fn new(text: &'static PromptText, submit: Submit) -> Prompt {
        Prompt {
            text,
            submit,
            input: Input::default(),
            suggestion: String::new(),
        }
    }

    pub fn suggesting(self, suggestion: String) -> Prompt {
        Prompt { suggestion, ..self }
    }

    fn answer(&self) -> &str {
        match self.input.value().trim() {
            "" => &self.suggestion,
            typed => typed,
        }
    }

    fn is_full(&self) -> bool {
        width(self.input.value()) >= FULL_WIDTH || self.input.value().len() >= MAX_BYTES
    }
}

impl Screen for Prompt {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        let edit = match key {
            Key::Escape => return Some(Action::Back),
            Key::Enter => return Some((self.submit)(self.answer(), cx)),
            Key::Char(c) | Key::Pasted(c) if !self.is_full() => InputRequest::InsertChar(c),
            Key::Backspace => InputRequest::DeletePrevChar,
            Key::ClearLine => InputRequest::DeleteLine,
            _ => return Some(Action::Stay),
        };
        self.input.handle(edit);
        Some(Action::Stay)
    }

    fn view(&self, frame: &mut Frame) {
        let area = frame.page(Labels::new(self.text.title, PROMPT_KEYS));
        let rest = frame.paragraph(area, StyleRole::Strong, self.text.question);
        let (field, _) = split_at(below(rest, 1), FIELD_WIDTH);
        let (role, text) = match self.input.value() {
            "" if !self.suggestion.is_empty() => (StyleRole::Badge, self.suggestion.clone()),
            typed => (StyleRole::Field, safe_to_show(typed) + "_"),
        };
        frame.aligned_text(field, Alignment::Left, role, format!(" {text}"));
        frame.paragraph(below(rest, 3), StyleRole::Faint, self.text.hint);
    }

    fn kind(&self) -> ScreenKind {
        ScreenKind::Prompt
    }
}

/// Answers a prompt for a room's name, by opening that room's `route`.
pub(crate) fn open_room(text: &str, route: fn(Room) -> Route, cx: &mut Context) -> Action {
    let Ok(room) = text.parse() else {
        cx.warn(Message::RoomRule);
        return Action::Stay;
    };
    Action::Open(route(room))
}

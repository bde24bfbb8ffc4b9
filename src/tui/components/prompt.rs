//! A screen that asks for a line of text.

use ratatui::layout::Alignment;
use tui_input::{Input, InputRequest};

use crate::model::plain_text::safe_to_show;
use crate::term::Key;
use crate::text::Message;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::frame::{Frame, Labels};
use crate::tui::hint::{KeyHint, KeyHints};
use crate::tui::layout::{below, split_at};
use crate::tui::screen::{Screen, ScreenKind};
use crate::tui::theme::StyleRole;
use crate::tui::widgets::width;

const KEYS: KeyHints = &[
    KeyHint::enter(Message::KeyDone),
    KeyHint::escape(Message::KeyCancel),
];
const FIELD_WIDTH: u16 = 24;
/// Text this wide takes no more. That leaves room for a wide last letter, a space and the cursor.
const FULL_WIDTH: usize = 21;
/// Combining marks have no width, so they need a limit of their own.
const MAX_BYTES: usize = 256;

pub(crate) struct PromptText {
    pub title: Message,
    pub question: Message,
    pub hint: Message,
}

/// Is given what was typed, without spaces at its ends.
type Submit = fn(&str, &mut Context) -> Action;

pub(crate) struct Prompt {
    text: &'static PromptText,
    submit: Submit,
    input: Input,
    /// What Enter gives while nothing is typed.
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
        let area = frame.page(Labels::new(self.text.title, KEYS));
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

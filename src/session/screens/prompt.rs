//! Screens that ask for a line of text.

use super::{Action, Context, Screen};
use crate::session::destination::{Route, Task};
use crate::ui::field::TextInput;
use crate::ui::{Key, Keys, Scene, StyleRole};

const KEYS: Keys = &[("Enter", "done"), ("Esc", "cancel")];

struct Prompt {
    title: &'static str,
    question: &'static str,
    hint: &'static str,
    field: TextInput,
    submit: fn(&str) -> Result<Action, &'static str>,
}

pub(in crate::session) fn rename() -> Box<dyn Screen> {
    Box::new(Prompt {
        title: "name",
        question: "What should others call you?",
        hint: "Any script, no spaces, and 2 to 16 cells wide. A character like 明 takes two.",
        field: TextInput::default(),
        submit: |text| Ok(Action::Do(Task::Rename(text.to_owned()))),
    })
}

pub(in crate::session) fn room() -> Box<dyn Screen> {
    Box::new(Prompt {
        title: "race friends",
        question: "What is the room called?",
        hint: "Make one up, like friday, or type the one that a friend gave you.",
        field: TextInput::default(),
        submit: |text| match text.trim().parse() {
            Ok(room) => Ok(Action::Open(Route::Race { room: Some(room), rematch_of: 0 })),
            Err(_) => Err("A room's name is 1 to 20 letters, digits or hyphens."),
        },
    })
}

impl Screen for Prompt {
    fn key(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        match key {
            Key::Escape => return Some(Action::Back),
            Key::Enter => match (self.submit)(&self.field.text) {
                Ok(step) => return Some(step),
                Err(problem) => cx.say(StyleRole::Accent, problem),
            },
            _ => self.field.key(key),
        }
        Some(Action::Stay)
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        if let Some(area) = scene.page(&cx.frame(self.title, KEYS)) {
            scene.field(area, self.question, &self.field, self.hint);
        }
    }

    fn takes_text(&self) -> bool {
        true
    }
}

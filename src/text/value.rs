//! Text whose language is not chosen yet.

use std::borrow::Cow;
use std::fmt;

use derive_more::From;
use fluent::{FluentArgs, FluentValue};

use super::format::number;
use super::language::Language;
use super::{IDS, Message};
use crate::model::accounts::Name;

/// Text that can be shown in any language. `Display` shows it in English.
#[derive(Clone, Debug, PartialEq, From)]
pub(crate) enum Text {
    /// Text that is the same in every language, as a name or a command is.
    #[from(&'static str, String, Cow<'static, str>)]
    Literal(Cow<'static, str>),
    /// A number. As a variable, it also chooses between a message's plural forms.
    #[from(u64, u32)]
    Number(u64),
    Message(Message, Vec<(&'static str, Text)>),
    /// Several texts on one line, with dots between them.
    Joined(Vec<Text>),
}

/// A value that can be put into a sentence.
pub(crate) trait Describe: Clone {
    fn describe(self) -> Text;
}

impl Message {
    /// Gives the message its first variable.
    pub fn with(self, name: &'static str, value: impl Into<Text>) -> Text {
        Text::from(self).with(name, value)
    }

    /// Translates a message that has no variables.
    pub fn translate(self, language: Language) -> &'static str {
        let text = language.catalogue().fixed(self);
        debug_assert!(text.is_some(), "{self:?} is missing or needs variables");
        text.unwrap_or(IDS[self as usize])
    }
}

impl Text {
    pub const EMPTY: Text = Text::Literal(Cow::Borrowed(""));

    pub fn joined(parts: impl IntoIterator<Item = Text>) -> Text {
        Text::Joined(parts.into_iter().collect())
    }

    /// Gives a message one more variable.
    pub fn with(mut self, name: &'static str, value: impl Into<Text>) -> Text {
        if let Text::Message(_, variables) = &mut self {
            variables.push((name, value.into()));
        }
        self
    }

    pub fn translate(self, language: Language) -> Cow<'static, str> {
        match self {
            Text::Literal(text) => text,
            Text::Number(value) => number(value).into(),
            Text::Message(message, variables) if variables.is_empty() => {
                message.translate(language).into()
            }
            Text::Message(message, variables) => format(message, variables, language),
            Text::Joined(parts) => {
                let parts = parts.into_iter().map(|part| part.translate(language));
                Vec::from_iter(parts).join(" · ").into()
            }
        }
    }
}

fn format(
    message: Message,
    variables: Vec<(&'static str, Text)>,
    language: Language,
) -> Cow<'static, str> {
    let mut arguments = FluentArgs::new();
    for (name, value) in variables {
        match value {
            Text::Number(value) => arguments.set(name, value),
            other => arguments.set(name, FluentValue::String(other.translate(language))),
        }
    }
    let id = IDS[message as usize];
    let text = language.catalogue().format(id, &arguments);
    debug_assert!(text.is_some(), "{message:?} is missing or lacks a variable");
    text.map_or(id.into(), Cow::Owned)
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.clone().translate(Language::ENGLISH))
    }
}

impl From<Message> for Text {
    fn from(message: Message) -> Text {
        Text::Message(message, Vec::new())
    }
}

impl<T: Into<Text>> From<Option<T>> for Text {
    fn from(text: Option<T>) -> Text {
        text.map_or(Text::EMPTY, Into::into)
    }
}

impl From<&Name> for Text {
    fn from(name: &Name) -> Text {
        name.to_string().into()
    }
}

impl From<usize> for Text {
    fn from(value: usize) -> Text {
        Text::Number(value as u64)
    }
}

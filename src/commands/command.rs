//! What every command that prints has in common.

use derive_more::From;
use serde::Serialize;
use serde_json::{Value, json};

use crate::client::{ConnectCommand, Inbox, StopReason};
use crate::model::id::PlayerId;
use crate::model::plain_text::TextError;
use crate::service::coaching::Search;
use crate::service::play::history;
use crate::service::{PlayerSession, RequestError, Services};
use crate::text::Text;
use crate::text::table::{Medium, Table, TableBuilder};

/// A list of more rows than this is formatted on the background thread.
const SHORT_LIST: usize = 50;

/// A command that prints. Its arguments implement this, and their doc comments are its `--help`.
pub(crate) trait Command {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError>;
}

pub(crate) struct CommandContext<'a> {
    pub session: &'a PlayerSession,
    pub connect: &'a ConnectCommand,
    pub inbox: &'a Inbox,
}

impl CommandContext<'_> {
    /// Finds the player of this name, or else returns the one who runs the command.
    pub async fn player_or_own(&self, name: Option<&str>) -> Result<PlayerId, RequestError> {
        match name {
            Some(name) => history::player_named(self.session.viewer(), name).await,
            None => Ok(self.session.player()),
        }
    }
}

/// Starts to describe a table that only a command shows.
pub(super) fn table<R>(rows: &[R]) -> TableBuilder<'_, R> {
    Table::of(Medium::Command, rows)
}

/// Formats an answer that is a list, on the background thread if it is long.
pub(super) async fn answer_list<T: Send + 'static>(
    services: &Services,
    rows: Vec<T>,
    write: impl FnOnce(&[T]) -> Answer + Send + 'static,
) -> Answer {
    if rows.len() <= SHORT_LIST {
        return write(&rows);
    }
    services.background().run(move || write(&rows)).await
}

/// Waits for the coach, unless the session has to end first.
pub(super) async fn wait_for<T>(mut search: Search<T>, inbox: &Inbox) -> Result<T, CommandError> {
    loop {
        if let Some(reason) = inbox.stop_reason() {
            return Err(reason.into());
        }
        tokio::select! {
            answer = &mut search => return Ok(answer?),
            () = inbox.waker().woken() => {}
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Json,
}

/// What a command has to say, to a person and to a program.
///
/// Programs rely on the JSON. Fields may be added, and never renamed or removed.
pub(crate) struct Answer {
    text: String,
    json: String,
}

impl Answer {
    pub fn new(text: impl ToString, json: impl Serialize) -> Answer {
        Answer {
            text: text.to_string(),
            json: serde_json::to_string(&json).unwrap_or_default(),
        }
    }

    /// Answers with a table of `rows`, or with a list of their objects.
    pub fn list<R>(table: Table, rows: &[R], object: impl Fn(&R) -> Value) -> Answer {
        Answer::new(table, Value::from_iter(rows.iter().map(object)))
    }

    /// Answers a change that has nothing to report but that it was made.
    pub fn done(text: String) -> Answer {
        Answer::done_with(text, json!({}))
    }

    /// Answers a change, with more fields for a program. `fields` is an object.
    pub fn done_with(text: String, mut fields: Value) -> Answer {
        fields["done"] = text.as_str().into();
        Answer::new(text, fields)
    }

    /// Returns the text or the JSON, with a newline at the end.
    pub fn into_output(self, format: Format) -> String {
        match format {
            Format::Text => self.text + "\n",
            Format::Json => self.json + "\n",
        }
    }
}

/// Why a command did not end well. Wrong usage exits with 2, and the rest with 1.
#[derive(Debug, From)]
pub(crate) enum CommandError {
    #[from(skip)]
    Usage(String),
    Request(RequestError),
    Stopped(StopReason),
}

impl From<TextError> for CommandError {
    fn from(error: TextError) -> CommandError {
        CommandError::refused(error)
    }
}

impl CommandError {
    pub fn refused(text: impl Into<Text>) -> CommandError {
        RequestError::refused(text).into()
    }

    pub fn text(&self) -> Text {
        match self {
            CommandError::Usage(text) => text.clone().into(),
            CommandError::Request(error) => error.text(),
            CommandError::Stopped(reason) => Text::from(reason.clone()),
        }
    }

    pub fn needs_contact(&self) -> bool {
        match self {
            CommandError::Request(error) => error.needs_contact(),
            CommandError::Stopped(reason) => reason.needs_contact(),
            CommandError::Usage(_) => false,
        }
    }

    pub fn exit_status(&self) -> u32 {
        if matches!(self, CommandError::Usage(_)) {
            2
        } else {
            1
        }
    }
}

/// Defines an enum of commands for clap, and has it run whichever was given. `$run` is the trait
/// that they all implement, and `$context` what its `run` takes.
macro_rules! subcommands {
    ($(#[$meta:meta])* $name:ident: $run:ident($context:ty) { $($variant:ident($command:ty),)* }) => {
        $(#[$meta])*
        #[derive(clap::Subcommand)]
        pub(crate) enum $name {
            $($variant($command),)*
        }

        impl $run for $name {
            async fn run(
                self,
                cx: $context,
            ) -> Result<$crate::commands::Answer, $crate::commands::CommandError> {
                match self {
                    $($name::$variant(command) => Box::pin(command.run(cx)).await,)*
                }
            }
        }
    };
}
pub(super) use subcommands;

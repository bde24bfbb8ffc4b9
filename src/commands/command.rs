//! What every command that prints has in common.

use serde::Serialize;

use crate::client::{ConnectCommand, Inbox, StopReason};
use crate::model::id::PlayerId;
use crate::service::coaching::PendingAnswer;
use crate::service::{PlayerSession, RequestError, history};
use crate::text::Text;

/// A longer list is written out in the background.
const SHORT_LIST: usize = 50;

/// Implemented by a command's arguments. Their doc comments are its `--help`.
pub(crate) trait Command {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError>;
}

pub(crate) struct CommandContext<'a> {
    pub session: &'a PlayerSession,
    pub connect: &'a ConnectCommand,
    pub inbox: &'a Inbox,
}

impl CommandContext<'_> {
    /// The player of this name, or else the one who runs the command.
    pub async fn player_or_own(&self, name: Option<&str>) -> Result<PlayerId, RequestError> {
        match name {
            Some(name) => history::player_named(self.session.viewer(), name).await,
            None => Ok(self.session.player()),
        }
    }

    /// For an answer that is a list, however long.
    pub async fn answer_list<T: Send + 'static>(
        &self,
        rows: Vec<T>,
        write: impl FnOnce(&[T]) -> Answer + Send + 'static,
    ) -> Answer {
        if rows.len() <= SHORT_LIST {
            return write(&rows);
        }
        let background = self.session.services().background();
        background.run(move || write(&rows)).await
    }
}

/// Waits for the coach, unless the session has to end first.
pub(super) async fn wait_for<T>(answer: PendingAnswer<T>, inbox: &Inbox) -> Result<T, StopReason> {
    loop {
        if let Some(answer) = answer.take() {
            return Ok(answer);
        }
        if let Some(reason) = inbox.stop_reason() {
            return Err(reason);
        }
        inbox.waker().woken().await;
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
    pub fn new(text: impl Into<String>, json: impl Serialize) -> Answer {
        Answer {
            text: text.into(),
            json: serde_json::to_string(&json).unwrap_or_default(),
        }
    }

    /// For a change that has nothing to report but that it was made.
    pub fn done(text: String) -> Answer {
        let json = serde_json::json!({ "done": text });
        Answer::new(text, json)
    }

    /// With a newline at the end.
    pub fn into_output(self, format: Format) -> String {
        match format {
            Format::Text => self.text + "\n",
            Format::Json => self.json + "\n",
        }
    }
}

/// Why a command did not end well. Wrong usage exits with 2, and the rest with 1.
#[derive(Debug)]
pub(crate) enum CommandError {
    Usage(String),
    Request(RequestError),
    /// A refusal in the command's own words.
    Message(String),
    Stopped(StopReason),
}

impl From<RequestError> for CommandError {
    fn from(error: RequestError) -> CommandError {
        CommandError::Request(error)
    }
}

impl From<StopReason> for CommandError {
    fn from(reason: StopReason) -> CommandError {
        CommandError::Stopped(reason)
    }
}

impl CommandError {
    pub fn text(&self) -> Text {
        match self {
            CommandError::Usage(text) | CommandError::Message(text) => text.clone().into(),
            CommandError::Request(error) => error.text(),
            CommandError::Stopped(reason) => Text::from(*reason),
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

/// Defines an enum of commands for clap, and a [`Command`] that runs whichever was given.
macro_rules! subcommands {
    ($(#[$meta:meta])* $name:ident { $($(#[$attribute:meta])* $variant:ident($command:ty),)* }) => {
        $(#[$meta])*
        #[derive(clap::Subcommand)]
        pub(crate) enum $name {
            $($(#[$attribute])* $variant($command),)*
        }

        impl $crate::commands::Command for $name {
            async fn run(
                self,
                cx: &$crate::commands::CommandContext<'_>,
            ) -> Result<$crate::commands::Answer, $crate::commands::CommandError> {
                match self {
                    $($name::$variant(command) => command.run(cx).await,)*
                }
            }
        }
    };
}
pub(super) use subcommands;

//! `bot`: a direction on each line in, and a game on each line out.

use super::command::CommandError;
use super::play::GameJson;
use crate::client::{ClientIo, ConnectCommand, Inbox, Output, StopReason, Stream};
use crate::game::{Direction, Mode};
use crate::model::time::{Millis, Timestamp};
use crate::service::PlayerSession;
use crate::service::accounts::login;
use crate::service::play::{self, GameLease, PlayError};
use crate::service::site::admission;
use crate::text::{Language, Text};

const MAX_LINE: usize = 64;
/// This many lines are answered in one write, before other sessions may run.
const LINES_AT_ONCE: usize = 32;
const BAD_LINE: &str = "Send one of up, down, left, right or new on each line.";
const TAKEN: &str = "Another bot of yours has taken this game over.";

pub(crate) async fn run(
    mode: Mode,
    session: &PlayerSession,
    connect: &ConnectCommand,
    io: &mut ClientIo<impl Output>,
) -> Result<(), CommandError> {
    let services = session.services();
    login::start_playing(session)?;
    let lease = play::open_for_bot(session, mode).await?;
    if connect.is_new_guest() {
        io.print(Stream::Errors, &connect.pass_note(Language::ENGLISH))
            .await?;
    }
    let mut bot = Bot {
        session,
        lease,
        reader: LineReader::default(),
        active_at: services.clock().uptime(),
    };
    let mut replies = bot.game_line();
    loop {
        let pause = bot.answer_lines(io.inbox(), &mut replies);
        io.print(Stream::Output, &replies).await?;
        replies.clear();

        let idle_at = services.idle_at(bot.active_at, services.clock().read());
        let now = services.now();
        if let Some(reason) = io.inbox().stop_reason() {
            return Err(reason.into());
        }
        if idle_at.is_some_and(|idle_at| idle_at <= now) {
            return Err(StopReason::Idle.into());
        }
        if bot.lease.is_taken() {
            return Err(CommandError::refused(TAKEN));
        }

        match pause {
            BotPause::Yield => tokio::task::yield_now().await,
            BotPause::Until(time) => _ = io.wait(Some(time)).await,
            BotPause::ForInput => _ = io.wait(idle_at).await,
            BotPause::EndOfInput => return Ok(()),
        }
    }
}

/// Why no more lines are answered just now.
enum BotPause {
    Yield,
    /// The rate limit allows the next line at this time.
    Until(Timestamp),
    ForInput,
    EndOfInput,
}

struct Bot<'a> {
    session: &'a PlayerSession,
    lease: GameLease,
    reader: LineReader,
    /// The server's uptime at the last line.
    active_at: Millis,
}

impl Bot<'_> {
    fn answer_lines(&mut self, inbox: &Inbox, replies: &mut String) -> BotPause {
        for _ in 0..LINES_AT_ONCE {
            if !self.reader.fill(inbox) {
                return if self.reader.at_end {
                    BotPause::EndOfInput
                } else {
                    BotPause::ForInput
                };
            }
            if let Err(allowed_at) = admission::count_bot_move(self.session) {
                return BotPause::Until(allowed_at);
            }
            let word = self.reader.take_word();
            let Some(reply) = self.answer(&word) else {
                break;
            };
            *replies += &reply;
            self.active_at = self.session.services().clock().uptime();
        }
        BotPause::Yield
    }

    /// Answers one line. Returns `None` if another bot has taken the game.
    fn answer(&mut self, word: &str) -> Option<String> {
        let done = match Direction::ALL.into_iter().find(|dir| dir.name() == word) {
            Some(dir) => self.lease.play(dir).map(drop),
            None if word == "new" => self.lease.restart(),
            None => return Some(error_line(BAD_LINE)),
        };
        match done {
            Ok(()) => Some(self.game_line()),
            Err(PlayError::Taken) => None,
            Err(error) => Some(error_line(&Text::from(error).to_string())),
        }
    }

    fn game_line(&self) -> String {
        let game = GameJson::new(self.lease.summary(), self.session.services().now());
        serde_json::to_string(&game).unwrap_or_default() + "\n"
    }
}

fn error_line(error: &str) -> String {
    format!("{}\n", serde_json::json!({ "error": error }))
}

/// A reader of one line at a time. Of a long line, it keeps only enough to show that it is too
/// long.
#[derive(Default)]
struct LineReader {
    bytes: Vec<u8>,
    complete: bool,
    after_return: bool,
    at_end: bool,
}

impl LineReader {
    /// Reads until a line is complete. Returns false if none is yet.
    fn fill(&mut self, inbox: &Inbox) -> bool {
        while !self.complete {
            let Some(byte) = inbox.pop() else {
                // The last line needs no newline.
                self.at_end = inbox.is_drained();
                self.complete = self.at_end && !self.bytes.is_empty();
                break;
            };
            match byte {
                b'\n' if self.after_return => {}
                b'\n' | b'\r' => self.complete = true,
                _ if self.bytes.len() <= MAX_LINE => self.bytes.push(byte),
                _ => {}
            }
            self.after_return = byte == b'\r';
        }
        self.complete
    }

    /// Takes the line, without spaces, quotes or capitals. One that is too long, or is not text,
    /// becomes empty.
    fn take_word(&mut self) -> String {
        self.complete = false;
        let bytes = std::mem::take(&mut self.bytes);
        if bytes.len() > MAX_LINE {
            return String::new();
        }
        let line = str::from_utf8(&bytes).unwrap_or_default();
        line.trim().trim_matches('"').to_ascii_lowercase()
    }
}

//! `plain`: a player's ranked game as lines of text, for a screen reader, a braille display or a
//! dumb terminal. It only appends, and sends no escape codes.

mod describe;
mod game;

use std::convert::Infallible;

use self::game::PlainCommand;
use crate::client::{ClientIo, Inbox, Output, StopReason, Stream};
use crate::model::limits::{Rate, RateLimiter};
use crate::model::plain_text::{safe_to_show, width};
use crate::model::time::{SECOND, Timestamp, earliest};
use crate::service::Lists;
use crate::term::{Decoder, Key, TerminalInput};
use crate::text::{Language, Text};

pub(crate) use self::game::PlainGame;

/// Answers one line at a time, until the session must end.
pub(crate) async fn run(
    game: &mut PlainGame<'_>,
    language: Language,
    io: &mut ClientIo<impl Output>,
) -> Result<Infallible, StopReason> {
    let services = game.session().services().clone();
    let mut lists = Lists::new(game.session());
    let mut editor = LineEditor::default();
    let mut limiter = RateLimiter::default();
    let mut active_at = services.clock().uptime();
    say(game.greeting(), language, io).await?;
    loop {
        let now = services.now();
        if let Some(reason) = io.inbox().stop_reason() {
            return Err(reason);
        }
        let idle_at = services.idle_at(active_at, services.clock().read());
        if idle_at.is_some_and(|idle_at| idle_at <= now) {
            return Err(StopReason::Idle);
        }
        // An announcement waits while a line is being typed, so that it does not break into it.
        let overview = lists.overview(now);
        if editor.is_empty() {
            say(game.news(overview).await, language, io).await?;
        }

        let rate = Rate {
            count: services.settings().limits().keys_per_second,
            per: SECOND,
        };
        if let Err(allowed_at) = limiter.take(rate, now) {
            io.wait(Some(allowed_at)).await;
            continue;
        }
        let typed = editor.read(io.inbox(), now);
        let echo = editor.take_echo();
        if io.is_terminal() {
            io.print(Stream::Output, &echo).await?;
        }
        match typed {
            Typed::Line(line) => {
                active_at = services.clock().uptime();
                let answer = game.answer(PlainCommand::parse(&line, language)).await?;
                say(answer, language, io).await?;
                tokio::task::yield_now().await;
            }
            Typed::Unfinished => _ = io.wait(earliest([idle_at, editor.deadline()])).await,
            Typed::End => return Err(StopReason::Quit),
        }
    }
}

async fn say(
    lines: Vec<Text>,
    language: Language,
    io: &ClientIo<impl Output>,
) -> Result<(), StopReason> {
    let line = |text: Text| text.translate(language) + "\n";
    let text: String = lines.into_iter().map(line).collect();
    io.print(Stream::Output, &text).await
}

/// A line is cut at this many bytes. No command is as long, so a cut line is still refused.
const MAX_LINE: usize = 64;
/// This many bytes are read in one pass, so that input with no newline cannot grow the echo or hold
/// up the session.
const BYTES_AT_ONCE: usize = 4096;

enum Typed {
    Line(String),
    /// No line is complete yet. The session is woken when there is more to read.
    Unfinished,
    End,
}

#[derive(Default)]
struct LineEditor {
    decoder: Decoder,
    line: String,
    echo: String,
}

impl LineEditor {
    /// Reads up to the end of the next line.
    pub fn read(&mut self, inbox: &Inbox, now: Timestamp) -> Typed {
        for _ in 0..BYTES_AT_ONCE {
            while let Some(input) = self.decoder.pop() {
                if let TerminalInput::Key(key) = input
                    && let Some(typed) = self.press(key)
                {
                    return typed;
                }
            }
            match inbox.pop() {
                Some(byte) => self.decoder.push(byte, now),
                None if !inbox.is_drained() => {
                    self.decoder.expire(now);
                    return Typed::Unfinished;
                }
                None if self.line.is_empty() => return Typed::End,
                // The last line needs no newline.
                None => return self.end_line(),
            }
        }
        inbox.waker().wake();
        Typed::Unfinished
    }

    pub fn is_empty(&self) -> bool {
        self.line.is_empty()
    }

    pub fn take_echo(&mut self) -> String {
        std::mem::take(&mut self.echo)
    }

    /// Returns when [`LineEditor::read`] has something to do even if no byte comes.
    pub fn deadline(&self) -> Option<Timestamp> {
        self.decoder.deadline()
    }

    fn press(&mut self, key: Key) -> Option<Typed> {
        match key {
            Key::Enter => return Some(self.end_line()),
            Key::Interrupt => return Some(Typed::End),
            Key::Arrow(direction) if self.line.is_empty() => {
                return Some(Typed::Line(direction.name().to_owned()));
            }
            // Some editors start a file with this byte order mark.
            Key::Char('\u{feff}') => {}
            Key::Char(c) | Key::Pasted(c) => self.insert(c),
            Key::Tab => self.insert(' '),
            Key::Backspace => self.erase(),
            Key::ClearLine => {
                while !self.line.is_empty() {
                    self.erase();
                }
            }
            _ => {}
        }
        None
    }

    fn insert(&mut self, c: char) {
        if self.line.len() < MAX_LINE {
            let shown = safe_to_show(&c.to_string());
            self.line += &shown;
            self.echo += &shown;
        }
    }

    fn erase(&mut self) {
        if let Some(c) = self.line.pop() {
            self.echo += &"\x08 \x08".repeat(width(&c.to_string()));
        }
    }

    fn end_line(&mut self) -> Typed {
        self.echo.push('\n');
        Typed::Line(std::mem::take(&mut self.line))
    }
}

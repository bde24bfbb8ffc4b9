//! Gathers a line from keys. A terminal shows only what it is sent, so this also makes the echo.

use crate::client::Inbox;
use crate::model::plain_text::{safe_to_show, width};
use crate::model::time::Timestamp;
use crate::term::{Decoder, Key, TerminalInput};

/// In bytes. No command is as long, so a line that is cut here is still refused.
const MAX_LINE: usize = 64;
/// So that input with no newline cannot grow the echo, or keep the session from its other work.
const BYTES_AT_ONCE: usize = 4096;

pub(super) enum Typed {
    Line(String),
    /// The session is woken when there is more to read.
    Unfinished,
    End,
}

#[derive(Default)]
pub(super) struct LineEditor {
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

    /// When [`LineEditor::read`] has something to do even if no byte comes.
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

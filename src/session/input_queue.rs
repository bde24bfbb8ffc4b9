//! Decodes a client's bytes as they come, and hands out keys and clicks at a limited rate.
//!
//! Decoding does not wait for a key's turn. So the time between bytes tells Esc from an Alt chord,
//! and Ctrl-C and `q` are seen behind any queue.

use std::collections::VecDeque;

use crate::client::{Inbox, MAX_WAITING_INPUT, StopReason};
use crate::model::limits::{Rate, RateLimiter};
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::term::{Decoder, Key, TerminalInput};

/// One pass of the loop decodes this many bytes, before it lets other sessions run.
const BYTES_PER_PASS: usize = 4096;
/// How long a `q` waits for the keys ahead of it.
const QUIT_PATIENCE: Millis = 2 * SECOND;

#[derive(Default)]
pub(super) struct InputQueue {
    decoder: Decoder,
    waiting: VecDeque<TerminalInput>,
    limiter: RateLimiter,
    /// Whether the last [`InputQueue::read`] left bytes in the inbox.
    is_behind: bool,
    /// When the rate limit releases the next key, if it is holding one back.
    held_until: Option<Timestamp>,
    /// Whether Ctrl-C or Ctrl-D has been pressed.
    is_interrupted: bool,
    /// How many of `waiting` are `q`, and when the first of them will have waited long enough.
    waiting_quits: usize,
    quit_overdue_at: Option<Timestamp>,
}

fn is_quit(input: TerminalInput) -> bool {
    let is_q = |key: Key| key.on_latin_keyboard().lowercase() == Key::Char('q');
    matches!(input, TerminalInput::Key(key) if is_q(key))
}

impl InputQueue {
    /// Decodes what has arrived. Call it at the start of each pass.
    pub fn read(&mut self, inbox: &Inbox, now: Timestamp) -> Result<(), StopReason> {
        self.held_until = None;
        let bytes = inbox.take(BYTES_PER_PASS);
        self.is_behind = bytes.len() == BYTES_PER_PASS;
        for byte in bytes {
            self.decoder.push(byte, now);
            self.take_decoded(now);
        }
        if !self.is_behind {
            self.decoder.expire(now);
            self.take_decoded(now);
        }
        if self.waiting.len() > MAX_WAITING_INPUT {
            return Err(StopReason::Flooded);
        }
        Ok(())
    }

    fn take_decoded(&mut self, now: Timestamp) {
        while let Some(input) = self.decoder.pop() {
            self.is_interrupted |= input == TerminalInput::Key(Key::Interrupt);
            if is_quit(input) {
                self.waiting_quits += 1;
                self.quit_overdue_at.get_or_insert(now + QUIT_PATIENCE);
            }
            self.waiting.push_back(input);
        }
    }

    /// Takes the next key. Returns `None` if there is none, or if it must wait for the rate limit.
    pub fn next(&mut self, rate: Rate, now: Timestamp) -> Option<TerminalInput> {
        let input = *self.waiting.front()?;
        // Pasted text makes no moves, so a long paste need not hold up the keys behind it.
        if !matches!(input, TerminalInput::Key(Key::Pasted(_)))
            && let Err(allowed_at) = self.limiter.take(rate, now)
        {
            self.held_until = Some(allowed_at);
            return None;
        }
        self.waiting.pop_front();
        if self.waiting.is_empty() {
            // A new buffer is likelier to be in the CPU's cache than this one will be at the next key.
            self.waiting.shrink_to_fit();
        }
        if is_quit(input) {
            self.waiting_quits -= 1;
            self.quit_overdue_at = (self.waiting_quits > 0).then_some(now + QUIT_PATIENCE);
        }
        Some(input)
    }

    /// Drops the waiting keys, and returns true if a `q` was among them. Ctrl-C still interrupts.
    pub fn discard(&mut self) -> bool {
        self.waiting.clear();
        self.quit_overdue_at = None;
        std::mem::take(&mut self.waiting_quits) > 0
    }

    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted
    }

    /// Returns when a waiting `q` stops waiting for the keys ahead of it.
    pub fn quit_overdue_at(&self) -> Option<Timestamp> {
        self.quit_overdue_at
    }

    /// Whether there are bytes still to decode.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty() && !self.is_behind
    }

    /// Whether a key is waiting that the rate limit is not holding back.
    pub fn has_key_ready(&self) -> bool {
        !self.waiting.is_empty() && self.held_until.is_none()
    }

    /// Returns when there may be a key even if no more bytes come.
    pub fn deadline(&self) -> Option<Timestamp> {
        self.held_until.or(self.decoder.deadline())
    }
}

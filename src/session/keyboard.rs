//! Takes keys from a client's bytes, no faster than the limit allows.

use crate::client::Inbox;
use crate::model::rate::{Rate, RateLimiter};
use crate::model::time::Timestamp;
use crate::term::{Decoder, Key};

/// How much input one pass of the loop handles, before it draws and lets other sessions run.
const BYTES_PER_PASS: usize = 512;

#[derive(Default)]
pub(super) struct Keyboard {
    decoder: Decoder,
    limiter: RateLimiter,
    bytes_this_pass: usize,
    /// When the input that is being held back may go on.
    held_until: Option<Timestamp>,
}

impl Keyboard {
    pub fn begin_pass(&mut self) {
        self.bytes_this_pass = 0;
        self.held_until = None;
    }

    /// `None` if no key is waiting, or if the next one must wait. No key is dropped.
    pub fn next_key(&mut self, inbox: &Inbox, rate: Rate, now: Timestamp) -> Option<Key> {
        let key = self.decode_next(inbox, now)?;
        // Pasted text makes no moves, so a long paste need not hold up the keys behind it.
        if matches!(key, Key::Pasted(_)) {
            return self.decoder.pop();
        }
        match self.limiter.take(rate, now) {
            Ok(()) => self.decoder.pop(),
            Err(allowed_at) => {
                self.held_until = Some(allowed_at);
                None
            }
        }
    }

    pub fn is_holding_input(&self) -> bool {
        self.held_until.is_some()
    }

    /// When there may be a key even if no more bytes come.
    pub fn deadline(&self) -> Option<Timestamp> {
        self.held_until.or(self.decoder.deadline())
    }

    /// Feeds the decoder until it has a key, and leaves that key in it.
    fn decode_next(&mut self, inbox: &Inbox, now: Timestamp) -> Option<Key> {
        while self.decoder.peek().is_none() {
            if self.bytes_this_pass == BYTES_PER_PASS {
                self.held_until = Some(now);
                break;
            }
            let Some(byte) = inbox.pop() else {
                self.decoder.expire(now);
                break;
            };
            self.bytes_this_pass += 1;
            self.decoder.push(byte, now);
        }
        self.decoder.peek()
    }
}

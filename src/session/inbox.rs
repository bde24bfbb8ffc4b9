//! What a client has sent that its session has not dealt with yet. Filling it never waits.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use ratatui::layout::Size;

use super::link::Stop;
use crate::hub::Waker;

pub(crate) const MAX_WAITING_INPUT: usize = 64 * 1024;
const CTRL_C: u8 = 0x03;

#[derive(Default)]
struct Waiting {
    bytes: VecDeque<u8>,
    /// Only the latest size matters, so a flood of resizes takes no room.
    size: Option<Size>,
    at_end: bool,
    stop: Option<Stop>,
}

#[derive(Default)]
pub(crate) struct Inbox {
    waiting: Mutex<Waiting>,
    pub(super) waker: Arc<Waker>,
}

impl Inbox {
    fn change(&self, change: impl FnOnce(&mut Waiting)) {
        change(&mut self.waiting.lock());
        self.waker.wake();
    }

    /// From a terminal, Ctrl-C jumps the queue.
    pub fn push(&self, bytes: &[u8], from_terminal: bool) {
        self.change(|waiting| {
            if waiting.stop.is_some() {
                return;
            }
            if waiting.bytes.len() + bytes.len() > MAX_WAITING_INPUT {
                (waiting.bytes, waiting.stop) = (VecDeque::new(), Some(Stop::Flooded));
                return;
            }
            waiting.bytes.extend(bytes);
            if from_terminal && bytes.contains(&CTRL_C) {
                waiting.stop = Some(Stop::Quit);
            }
        });
    }

    pub fn resize(&self, size: Size) {
        self.change(|waiting| waiting.size = Some(size));
    }

    /// The client will send no more, but still wants its answer.
    pub fn end(&self) {
        self.change(|waiting| waiting.at_end = true);
    }

    /// The client is gone.
    pub fn hang_up(&self) {
        self.change(|waiting| waiting.stop = Some(Stop::Gone));
    }

    pub fn is_hung_up(&self) -> bool {
        self.waiting.lock().stop == Some(Stop::Gone)
    }

    pub(super) fn pop(&self) -> Option<u8> {
        self.waiting.lock().bytes.pop_front()
    }

    pub(super) fn take_size(&self) -> Option<Size> {
        self.waiting.lock().size.take()
    }

    /// Whether the input has ended, and all of it has been read.
    pub(super) fn is_drained(&self) -> bool {
        let waiting = self.waiting.lock();
        waiting.at_end && waiting.bytes.is_empty()
    }

    /// Why the session must end, if it must.
    pub(super) fn stop(&self) -> Option<Stop> {
        self.waiting.lock().stop.or_else(|| self.waker.dismissal().map(Stop::Dismissed))
    }
}

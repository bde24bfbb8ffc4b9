//! What a client has sent that its session has not dealt with yet.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use ratatui::layout::Size;

use crate::live::waker::Waker;
use crate::model::accounts::DisconnectReason;
use crate::text::{Message, Text};

/// At most this many bytes wait to be read, and again this many keys once they are decoded.
pub(crate) const MAX_WAITING_INPUT: usize = 64 * 1024;
const CTRL_C: u8 = 0x03;

/// Why a session ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum StopReason {
    Quit,
    ConnectionLost,
    Stalled,
    Flooded,
    Idle,
    Disconnected(DisconnectReason),
}

impl StopReason {
    /// Returns the exit status of a session in which a person has played.
    pub fn exit_status(&self) -> u32 {
        match self {
            StopReason::Quit
            | StopReason::Idle
            | StopReason::Disconnected(DisconnectReason::Shutdown) => 0,
            _ => 1,
        }
    }

    pub fn needs_contact(&self) -> bool {
        matches!(self, StopReason::Disconnected(reason) if reason.needs_contact())
    }
}

impl From<StopReason> for Text {
    fn from(reason: StopReason) -> Text {
        match reason {
            StopReason::Quit => Message::StopQuit.into(),
            StopReason::ConnectionLost => Message::StopConnectionLost.into(),
            StopReason::Stalled => Message::StopStalled.into(),
            StopReason::Flooded => Message::StopFlooded.with("limit", MAX_WAITING_INPUT / 1024),
            StopReason::Idle => Message::StopIdle.into(),
            StopReason::Disconnected(reason) => reason.into(),
        }
    }
}

#[derive(Default)]
struct WaitingInput {
    bytes: VecDeque<u8>,
    /// The terminal's new size. Only the latest is kept, so a flood of resizes takes no room.
    size: Option<Size>,
    /// How many bytes may wait beyond [`MAX_WAITING_INPUT`].
    extra_room: usize,
    at_end: bool,
    session_handles_ctrl_c: bool,
    stop: Option<StopReason>,
}

/// A bounded queue from a transport to a session. Adding to it never waits, and wakes the session.
#[derive(Default)]
pub(crate) struct Inbox {
    waiting: Mutex<WaitingInput>,
    waker: Arc<Waker>,
}

/// The transport's side of the inbox.
impl Inbox {
    /// Adds bytes. From a terminal, Ctrl-C ends the session without waiting for the keys before it.
    pub fn push(&self, bytes: &[u8], from_terminal: bool) {
        self.change(|waiting| {
            if waiting.stop.is_some() {
                return;
            }
            if waiting.bytes.len() + bytes.len() > MAX_WAITING_INPUT + waiting.extra_room {
                waiting.bytes = VecDeque::new();
                waiting.stop = Some(StopReason::Flooded);
                return;
            }
            waiting.bytes.extend(bytes);
            if from_terminal && !waiting.session_handles_ctrl_c && bytes.contains(&CTRL_C) {
                waiting.stop = Some(StopReason::Quit);
            }
        });
    }

    /// Lets a file of this many bytes wait whole. It may come before its session has started.
    pub fn make_room(&self, bytes: usize) {
        self.waiting.lock().extra_room = bytes.saturating_sub(MAX_WAITING_INPUT);
    }

    pub fn resize(&self, size: Size) {
        self.change(|waiting| waiting.size = Some(size));
    }

    /// Records that the client will send no more, but still wants its answer.
    pub fn end_input(&self) {
        self.change(|waiting| waiting.at_end = true);
    }

    /// Records that the client is gone.
    pub fn close(&self) {
        self.change(|waiting| waiting.stop = Some(StopReason::ConnectionLost));
    }

    pub fn is_closed(&self) -> bool {
        self.waiting.lock().stop == Some(StopReason::ConnectionLost)
    }

    fn change(&self, change: impl FnOnce(&mut WaitingInput)) {
        change(&mut self.waiting.lock());
        self.waker.wake_for_input();
    }
}

/// The session's side of the inbox.
impl Inbox {
    /// Returns the session's one waker. The services use it too, so the session waits in one place.
    pub fn waker(&self) -> &Arc<Waker> {
        &self.waker
    }

    /// Leaves Ctrl-C to a session that decodes keys, and so can tell a pasted one from a pressed
    /// one.
    pub fn stop_watching_for_ctrl_c(&self) {
        self.waiting.lock().session_handles_ctrl_c = true;
    }

    pub fn pop(&self) -> Option<u8> {
        self.waiting.lock().bytes.pop_front()
    }

    /// Takes up to `limit` bytes. The inbox keeps no buffer between keys, since a new one is likelier to be in
    /// the CPU's cache.
    pub fn take(&self, limit: usize) -> VecDeque<u8> {
        let bytes = &mut self.waiting.lock().bytes;
        if bytes.len() <= limit {
            std::mem::take(bytes)
        } else {
            bytes.drain(..limit).collect()
        }
    }

    /// Takes all the input, once it has ended.
    pub fn take_whole(&self) -> Option<Vec<u8>> {
        let waiting = &mut *self.waiting.lock();
        (waiting.at_end).then(|| std::mem::take(&mut waiting.bytes).into())
    }

    pub fn take_size(&self) -> Option<Size> {
        self.waiting.lock().size.take()
    }

    /// Whether the input has ended, and all of it has been read.
    pub fn is_drained(&self) -> bool {
        let waiting = self.waiting.lock();
        waiting.at_end && waiting.bytes.is_empty()
    }

    /// Returns why the session must end, if it must.
    pub fn stop_reason(&self) -> Option<StopReason> {
        let from_client = self.waiting.lock().stop.clone();
        from_client.or_else(|| self.waker.disconnect_reason().map(StopReason::Disconnected))
    }
}

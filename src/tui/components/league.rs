//! A room's league, kept up to date beside a screen's loop.

use std::sync::Arc;

use crate::model::races::{League, LeagueSpan, Room};
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::service::RequestError;
use crate::service::races::leagues;
use crate::tui::context::Context;
use crate::tui::pending::Pending;

/// Nothing wakes a screen for a removal or a ban, so the table is read again this often.
const READ_EVERY: Millis = 15 * SECOND;

pub(crate) struct LeagueReader {
    span: LeagueSpan,
    /// This is `None` until the first answer. A later failure leaves the last table in place.
    answer: Option<Result<Arc<League>, RequestError>>,
    reading: Pending<Result<Arc<League>, RequestError>>,
    read_again_at: Timestamp,
}

impl LeagueReader {
    pub fn new(span: LeagueSpan) -> LeagueReader {
        LeagueReader {
            span,
            answer: None,
            reading: Pending::default(),
            read_again_at: Timestamp::default(),
        }
    }

    /// Has the next update read the table again.
    pub fn outdate(&mut self) {
        self.read_again_at = Timestamp::default();
    }

    pub fn update(&mut self, room: &Room, cx: &Context) {
        if let Some(answer) = self.reading.take()
            && (answer.is_ok() || self.league().is_none())
        {
            self.answer = Some(answer);
        }
        if self.read_again_at <= cx.now() && !self.reading.is_running() {
            self.read_again_at = cx.now() + READ_EVERY;
            let (room, span) = (room.clone(), self.span);
            self.reading.start(cx.session(), |session| async move {
                leagues::read(session.viewer(), &room, span).await
            });
        }
    }

    pub fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        Some(self.read_again_at).filter(|&at| now < at)
    }

    pub fn span(&self) -> LeagueSpan {
        self.span
    }

    pub fn league(&self) -> Option<&League> {
        self.answer.as_ref()?.as_deref().ok()
    }

    pub fn error(&self) -> Option<&RequestError> {
        self.answer.as_ref()?.as_ref().err()
    }
}

//! The news that a player is told on arrival, an item at a time. It takes no key.

use std::collections::VecDeque;

use crate::model::news::Happening;
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::service::news::{self, NamedNews};
use crate::text::Message;
use crate::text::news::{sentence, short_sentence};
use crate::tui::components::Loading;
use crate::tui::context::Context;
use crate::tui::frame::Frame;
use crate::tui::theme::StyleRole;

/// The rest are on the screen of news.
const MAX_ITEMS: usize = 4;
const SHOWN_FOR: Millis = 6 * SECOND;

#[derive(Default)]
pub(super) struct NewsLine {
    loading: Loading<Vec<NamedNews>>,
    /// The first is the one shown.
    items: VecDeque<NamedNews>,
    /// `None` while nothing is shown.
    shown_until: Option<Timestamp>,
}

impl NewsLine {
    /// The first screen does not wait for the news.
    pub fn new(cx: &Context) -> NewsLine {
        let mut line = NewsLine::default();
        if news::may_have_any(cx.session()) {
            let session = cx.session().clone();
            line.loading
                .start(cx, async move { news::take_unseen(&session).await });
        }
        line
    }

    /// An item's time runs only while it `has_room`, so that nothing hides it for good.
    pub fn update(&mut self, has_room: bool, now: Timestamp) {
        if let Some(Ok(mut items)) = self.loading.take() {
            items.sort_by_key(|news| priority(news.item.happening));
            self.items = items.into_iter().take(MAX_ITEMS).collect();
        }
        if self.shown_until.take_if(|until| *until <= now).is_some() {
            self.items.pop_front();
        }
        if has_room && !self.items.is_empty() {
            self.shown_until.get_or_insert(now + SHOWN_FOR);
        } else {
            self.shown_until = None;
        }
    }

    pub fn next_change(&self) -> Option<Timestamp> {
        self.shown_until
    }

    /// It takes one row, and so never covers the board.
    pub fn view(&self, frame: &mut Frame) {
        let Some(news) = self.items.front().filter(|_| self.shown_until.is_some()) else {
            return;
        };
        let happening = news.item.happening;
        let texts = [
            sentence(happening, &news.name, frame.now().day()),
            short_sentence(happening, &news.name),
            Message::NewsWaiting.into(),
        ];
        let text = frame.first_that_fits(frame.layout().notice.width, texts);
        frame.notice(StyleRole::Good, text);
    }
}

/// The lowest is told first.
fn priority(happening: Happening) -> u8 {
    match happening {
        Happening::LeadLost(..) => 0,
        Happening::FriendPassed(..) => 1,
        Happening::GhostBeaten(..) => 2,
        Happening::PlaceLost(..) => 3,
        Happening::DailyEnded(..) => 4,
        Happening::RaceEnded(..) => 5,
    }
}

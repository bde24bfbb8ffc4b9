//! The news that a player is told, an item at a time: on arrival, and when an admin has made some.
//! It takes no key.

use std::collections::VecDeque;

use crate::model::announcement;
use crate::model::news::{Happening, NewsVersion};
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

/// Which news the line above the footer is free for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NewsRoom {
    Taken,
    ForAdmins,
    ForAny,
}

#[derive(Default)]
pub(super) struct NewsLine {
    loading: Loading<Vec<NamedNews>>,
    /// What the news was last asked for at. `None` on arrival.
    version: Option<NewsVersion>,
    /// The first is the one shown.
    items: VecDeque<NamedNews>,
    /// `None` while nothing is shown.
    shown_until: Option<Timestamp>,
}

impl NewsLine {
    /// An item's time runs only while it has room, so that nothing hides it for good.
    pub fn update(&mut self, room: NewsRoom, cx: &Context) {
        self.load(cx);
        if self
            .shown_until
            .take_if(|until| *until <= cx.now())
            .is_some()
        {
            self.items.pop_front();
        }
        let is_by_admin = self
            .items
            .front()
            .map(|news| news.item.happening.is_by_admin());
        let span = match (is_by_admin, room) {
            (Some(true), NewsRoom::ForAdmins | NewsRoom::ForAny) => announcement::SHOWN_FOR,
            (Some(false), NewsRoom::ForAny) => SHOWN_FOR,
            _ => return self.shown_until = None,
        };
        self.shown_until.get_or_insert(cx.now() + span);
    }

    /// No screen waits for the news.
    fn load(&mut self, cx: &Context) {
        if let Some(Ok(mut items)) = self.loading.take()
            && !items.is_empty()
        {
            // What is being shown has had its turn, and may no longer be true.
            if self.shown_until.take().is_some() {
                self.items.pop_front();
            }
            items.extend(self.items.drain(..));
            items.sort_by_key(|news| priority(news.item.happening));
            self.items = items.into_iter().take(MAX_ITEMS).collect();
        }
        if self.version != Some(cx.news_version()) && !self.loading.is_running() {
            self.version = Some(cx.news_version());
            if news::may_have_any(cx.session()) {
                let session = cx.session().clone();
                self.loading
                    .start(cx, async move { news::take_unseen(&session).await });
            }
        }
    }

    pub fn next_change(&self) -> Option<Timestamp> {
        self.shown_until
    }

    /// It takes one row, and so never covers the board, unless an admin's reason needs more.
    pub fn view(&self, frame: &mut Frame) {
        let Some(news) = self.items.front().filter(|_| self.shown_until.is_some()) else {
            return;
        };
        let columns = frame.layout().notice.width;
        let whole = sentence(&news.item, &news.name, frame.now().day());
        let Some(short) = short_sentence(news.item.happening, &news.name) else {
            let on_one_row = frame.translate(whole.clone()).replace('\n', " ");
            let text = frame.first_that_fits(columns, [on_one_row.into(), whole]);
            return frame.notice(StyleRole::Badge, text);
        };
        let texts = [whole, short, Message::NewsWaiting.into()];
        let text = frame.first_that_fits(columns, texts);
        frame.notice(StyleRole::Good, text);
    }
}

/// The lowest is told first.
fn priority(happening: Happening) -> u8 {
    match happening {
        Happening::GameRemoved(..) | Happening::GameRestored(..) | Happening::Renamed => 0,
        Happening::LeadLost(..) => 1,
        Happening::FriendPassed(..) => 2,
        Happening::GhostBeaten(..) => 3,
        Happening::PlaceLost(..) => 4,
        Happening::DailyEnded(..) => 5,
        Happening::RaceEnded(..) => 6,
    }
}

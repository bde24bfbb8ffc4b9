//! The news that a player is told, an item at a time: on arrival, and when an admin has made some.
//! It takes no key.

use std::collections::VecDeque;

use crate::model::friends::{Happening, NamedNews, NewsItem};
use crate::model::site;
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::service::RequestError;
use crate::service::accounts;
use crate::service::friends::news;
use crate::text::Message;
use crate::text::news::{sentence, short_sentence};
use crate::tui::context::Context;
use crate::tui::frame::{Frame, Priority};
use crate::tui::pending::Pending;
use crate::tui::theme::StyleRole;

/// At most this many items are told on the line. The rest are on the screen of news.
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
    loading: Pending<Result<Vec<NamedNews>, RequestError>>,

    /// The items still to tell. The first is the one shown.
    items: VecDeque<NamedNews>,
    /// The items that there is no time for. They count as told once the last of `items` is.
    left_out: Vec<NewsItem>,
    /// The items that have been shown, and are not yet marked as seen.
    told: Vec<NewsItem>,
    marking: Pending<Result<(), RequestError>>,
    /// This is `None` while nothing is shown.
    shown_until: Option<Timestamp>,
}

impl NewsLine {
    /// Moves on to the next item when it is due. An item's time runs only while it has room, so
    /// that nothing hides it for good.
    pub fn update(&mut self, room: NewsRoom, cx: &Context) {
        if !cx.is_quiet() {
            self.load(cx);
        }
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
            (Some(true), NewsRoom::ForAdmins | NewsRoom::ForAny) => site::SHOWN_FOR,
            (Some(false), NewsRoom::ForAny) => SHOWN_FOR,
            _ => return self.shown_until = None,
        };
        if self.shown_until.is_none() {
            self.shown_until = Some(cx.now() + span);
            self.told.push(self.items[0].item.clone());
            if self.items.len() == 1 {
                self.told.append(&mut self.left_out);
            }
            self.mark_told(cx);
        }
    }

    /// Marks the shown items as seen. If this fails, the player is told again on their next visit.
    fn mark_told(&mut self, cx: &Context) {
        self.marking.take();
        if !self.told.is_empty() && !self.marking.is_running() {
            let told = std::mem::take(&mut self.told);
            self.marking.start(cx.session(), |session| async move {
                news::mark_seen(&session, &told).await
            });
        }
    }

    /// Starts to read the news in the background, so that no screen waits for it.
    fn load(&mut self, cx: &Context) {
        if let Some(Ok(mut items)) = self.loading.take()
            && !items.is_empty()
        {
            // What is being shown has had its turn, and may no longer be true.
            self.shown_until = None;
            items.sort_by_key(|news| priority(news.item.happening));
            let left_out = items.drain(MAX_ITEMS.min(items.len())..);
            self.left_out = left_out.map(|news| news.item).collect();
            self.items = items.into();
        }
        self.mark_told(cx);
        let is_busy = self.loading.is_running() || self.marking.is_running();
        if !is_busy && cx.session().waker().take_news() && accounts::is_stored(cx.session()) {
            self.loading.start(cx.session(), |session| async move {
                news::unseen(&session).await
            });
        }
    }

    pub fn next_change(&self) -> Option<Timestamp> {
        self.shown_until
    }

    /// Draws the item. It takes one row, and so never covers the board, unless an admin's reason
    /// needs more.
    pub fn view(&self, frame: &mut Frame) {
        let Some(news) = self.items.front().filter(|_| self.shown_until.is_some()) else {
            return;
        };

        let whole = sentence(news, frame.now().day());
        let Some(short) = short_sentence(news) else {
            let on_one_row = frame.translate(whole.clone()).replace('\n', " ");
            return frame.announce_fitting(
                Priority::News,
                StyleRole::Badge,
                [on_one_row.into(), whole],
            );
        };
        let texts = [whole, short, Message::NewsWaiting.into()];
        frame.announce_fitting(Priority::News, StyleRole::Good, texts);
    }
}

/// Returns an item's priority. The lowest number is told first.
fn priority(happening: Happening) -> u8 {
    match happening {
        Happening::GameRemoved(..)
        | Happening::GameRestored(..)
        | Happening::Renamed
        | Happening::KeyAdded => 0,
        Happening::LeadLost(..) => 1,
        Happening::FriendPassed(..) => 2,
        Happening::GhostBeaten(..) => 3,
        Happening::PlaceLost(..) => 4,
        Happening::DailyEnded(..) => 5,
        Happening::RaceEnded(..) => 6,
    }
}

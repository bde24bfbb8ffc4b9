//! The line beside a board that says how the player stands with today's daily.

use ratatui::layout::Rect;

use crate::model::daily::DailyState;
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::service::{RequestError, daily};
use crate::term::Key;
use crate::text::daily::word_for;
use crate::text::{Describe, Message};
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::frame::{Frame, Priority};
use crate::tui::layout::{row, split_at};
use crate::tui::pending::Pending;
use crate::tui::question::Question;
use crate::tui::route::Route;
use crate::tui::target::MouseTarget;
use crate::tui::theme::StyleRole;

const KEY_NAME: &str = "o";
const READ_EVERY: Millis = 20 * SECOND;

#[derive(Default)]
pub(crate) struct DailyLine {
    /// `None` until it has been read.
    state: Option<DailyState>,
    loading: Pending<Result<DailyState, RequestError>>,
    read_at: Timestamp,
}

impl DailyLine {
    pub const KEY: Key = Key::Char('o');

    /// The key is beside those that move, and the moves that follow it would spend the one attempt.
    pub fn open(&self) -> Action {
        let question = Question::new(Message::AskDaily, Message::AskDailyText);
        match self.state {
            Some(DailyState::Played { .. }) => Action::Open(Route::Daily),
            _ => Action::Open(Route::Daily).if_confirmed(question),
        }
    }

    pub fn update(&mut self, cx: &Context) {
        if let Some(Ok(state)) = self.loading.take() {
            self.state = Some(state);
        }
        if cx.now() - self.read_at < READ_EVERY && cx.now().day() == self.read_at.day() {
            return;
        }
        self.read_at = cx.now();
        self.state = match (daily::known_state(cx.viewer()), self.state) {
            (DailyState::Unplayed, _) => Some(DailyState::Unplayed),
            (played, Some(DailyState::Played { .. })) => Some(played),
            (_, earlier) => {
                let session = cx.session().clone();
                self.loading.start(cx.session(), async move {
                    Ok(daily::state(session.viewer()).await)
                });
                earlier
            }
        };
    }

    pub fn view(&self, frame: &mut Frame, area: Rect) {
        let Some(state) = self.state else { return };
        let (key_area, rest) = split_at(area, 2);
        frame.text(key_area, StyleRole::Strong, KEY_NAME);
        match state {
            // A sentence without variables costs a frame nothing.
            DailyState::Unplayed => frame.text(rest, StyleRole::Faint, state.describe()),
            _ => frame.steady_text(rest, StyleRole::Faint, state),
        }
        frame.add_target(row(area, 0), MouseTarget::Key(DailyLine::KEY));
    }

    /// For a terminal that has no room for it in a panel.
    pub fn view_as_notice(&self, frame: &mut Frame) {
        if let Some(state) = self.state {
            let text = Message::DailyLineShort.with("state", word_for(state));
            frame.announce(Priority::DailyLine, StyleRole::Faint, text);
        }
    }
}

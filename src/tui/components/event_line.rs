//! The line by which a board tells of an event that can be joined. It takes the place and the key of
//! the line about the daily.

use ratatui::layout::Rect;

use super::ranked_game::DailyLine;
use crate::text::{Message, events};
use crate::tui::context::Context;
use crate::tui::frame::{Frame, Priority};
use crate::tui::route::Route;
use crate::tui::screen::{Action, Question};
use crate::tui::theme::StyleRole;

/// Asks whether to join, since the key is beside those that move. Returns `None` if no event is open.
pub(crate) fn join(cx: &Context) -> Option<Action> {
    let room = &cx.frame_info().open_event.as_ref()?.room;
    let text = Message::AskEventText.with("room", room.to_string());
    let join = Action::Open(Route::lobby(room.clone()));
    Some(join.if_confirmed(Question::new(Message::AskEvent, text)))
}

/// Draws the line on a row of a panel, or as a notice if that is empty. Returns false if no event is
/// open.
pub(crate) fn view(frame: &mut Frame, area: Rect) -> bool {
    let Some(event) = &frame.info().open_event else {
        return false;
    };
    let long = Message::EventLine.with("room", event.room.to_string());
    let texts = [long, Message::EventLineShort.into()];
    let texts = texts.map(|text| text.with("when", events::how_soon(event)));
    if area.is_empty() {
        let texts =
            texts.map(|text| format!("{} {}", DailyLine::KEY_NAME, frame.translate(text)).into());
        frame.announce_fitting(Priority::QuietLine, StyleRole::Good, texts);
    } else {
        let rest = DailyLine::view_key(frame, area);
        frame.text(
            rest,
            StyleRole::Good,
            frame.first_that_fits(rest.width, texts),
        );
    }
    true
}

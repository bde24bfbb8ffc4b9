//! The line by which a board tells of an event that can be joined. It takes the place and the key of
//! the line about the daily.

use std::sync::Arc;

use ratatui::layout::Rect;

use super::ranked_game::DailyLine;
use crate::model::races::OpenEvent;
use crate::text::{Describe, Message, Text, events};
use crate::tui::context::Context;
use crate::tui::frame::{Frame, Priority};
use crate::tui::route::Route;
use crate::tui::screen::{Action, Question};
use crate::tui::theme::StyleRole;
use crate::tui::widgets::width;

/// The line takes at most this many cells besides the room's name.
const WIDTH_BESIDE_ROOM: u16 = 11;

/// The line is in every frame of every board, so it is translated only when it changes.
#[derive(Clone, PartialEq)]
struct EventLine {
    event: Arc<OpenEvent>,
    names_room: bool,
}

impl Describe for EventLine {
    fn describe(self) -> Text {
        let text = match self.names_room {
            true => Message::EventLine.with("room", self.event.room.to_string()),
            false => Message::EventLineShort.into(),
        };
        text.with("when", events::how_soon(&self.event))
    }
}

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
    let line = |room_for: u16| EventLine {
        event: event.clone(),
        names_room: width(event.room.as_str()) as u16 + WIDTH_BESIDE_ROOM <= room_for,
    };
    if area.is_empty() {
        let text = line(frame.layout().notice.width.saturating_sub(2)).describe();
        let text = format!("{} {}", DailyLine::KEY_NAME, frame.translate(text));
        frame.announce(Priority::QuietLine, StyleRole::Good, text);
    } else {
        let rest = DailyLine::view_key(frame, area);
        frame.steady_text(rest, StyleRole::Good, line(rest.width));
    }
    true
}

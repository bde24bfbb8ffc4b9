//! What the screens of ranked games share: making a move, and what others have done to the game.

use super::board_pane::BoardPane;
use crate::game::{Direction, Turn};
use crate::service::play::{GameLease, LeaseStatus, PlayError};
use crate::text::Message;
use crate::tui::context::Context;
use crate::tui::frame::{Frame, Priority};
use crate::tui::hint::{KeyHint, KeyHints};
use crate::tui::popup;
use crate::tui::theme::StyleRole;

const TAKE_BACK: KeyHints = &[KeyHint::enter(Message::KeyTakeBack)];

/// Makes a move and shows it, or says why it cannot be made.
pub(crate) fn make_move(
    lease: &mut GameLease,
    direction: Direction,
    board: &mut BoardPane,
    cx: &mut Context,
) -> Option<Turn> {
    match lease.play(direction) {
        Ok(Some(turn)) => {
            board.show_move(turn, cx);
            return Some(turn);
        }
        // A game that is taken has a card that says so.
        Ok(None) | Err(PlayError::Taken) => {}
        Err(error) => cx.warn(error),
    }
    None
}

/// Says so if the game has been taken by another terminal, or removed by an admin.
pub(crate) fn view_status(frame: &mut Frame, status: LeaseStatus) {
    if status == LeaseStatus::Taken {
        popup::view(frame, Message::TakenTitle, Message::TakenText, TAKE_BACK);
    } else if status.is_removed() {
        frame.announce(
            Priority::GameRemoved,
            StyleRole::Accent,
            Message::GameRemoved,
        );
    }
}

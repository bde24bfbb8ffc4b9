//! What the screens of ranked games share: making a move, and what others have done to the game.

use super::board_pane::BoardPane;
use crate::game::Direction;
use crate::service::play::{GameLease, LeaseStatus, PlayError};
use crate::tui::context::Context;
use crate::tui::frame::Frame;
use crate::tui::theme::StyleRole;
use crate::tui::widgets::Card;

/// Makes a move and shows it, or says why it cannot be made.
pub(crate) fn make_move(
    lease: &mut GameLease,
    direction: Direction,
    board: &mut BoardPane,
    cx: &mut Context,
) {
    match lease.play(direction) {
        Ok(Some(turn)) => board.show_move(turn, cx),
        // A game that is taken has a card that says so.
        Ok(None) | Err(PlayError::Taken) => {}
        Err(error) => cx.warn(error.to_string()),
    }
}

/// Says so if the game has been taken by another terminal, or removed by an admin.
pub(crate) fn view_status(frame: &mut Frame, status: LeaseStatus) {
    if status == LeaseStatus::Taken {
        frame.popup(taken_card());
    } else if status.is_removed() {
        let text = "An admin took this game off the leaderboards.";
        frame.notice(StyleRole::Accent, text);
    }
}

fn taken_card() -> Card {
    Card::new(
        "Playing elsewhere",
        [
            "This game is now open",
            "in another terminal.",
            "",
            "Enter: take it back",
        ],
    )
}

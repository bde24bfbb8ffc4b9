//! What the screens of ranked games share: making a move, and losing the game to another terminal.

use super::board_pane::BoardPane;
use crate::game::Direction;
use crate::service::play::{GameLease, PlayError};
use crate::tui::context::Context;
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

pub(crate) fn taken_card() -> Card {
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

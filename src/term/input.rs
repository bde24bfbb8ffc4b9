//! All that a terminal can send.

use ratatui::layout::Position;

use super::key::Key;
use crate::game::Direction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TerminalInput {
    Key(Key),
    Mouse(Gesture),
    Reply(TerminalReply),
}

/// Something done with a mouse or a finger. Positions count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gesture {
    Click(Position),
    Drag { from: Position, towards: Direction },
    Wheel(Direction),
}

/// An answer to one of the questions in `escape`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TerminalReply {
    Background(Brightness),
    SymbolWidth(SymbolWidth),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Brightness {
    Dark,
    Light,
}

/// Block, box and arrow characters take two cells on many East Asian terminals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SymbolWidth {
    Narrow,
    Wide,
}

//! Pieces that several pages show. Each is a template, which escapes its own text.

pub(super) mod board;
pub(super) mod command;
pub(super) mod live_game;
pub(super) mod ranks;
pub(super) mod table;

//! Bytes to keys, and values to bytes. Nothing here does I/O or reads a clock.
//!
//! A screen is drawn as a [`Scene`]: a list of small, comparable parts. A
//! [`Painter`] keeps the last list, renders only where the two differ, and sends
//! only the cells that changed. So a terminal costs a few kilobytes, not two
//! full buffers, and a frame in which nothing changed is empty.

mod ansi;
pub(crate) mod board;
mod canvas;
pub(crate) mod coaching;
pub(crate) mod daily;
pub(crate) mod field;
pub(crate) use crate::text::format;
pub(crate) mod frame;
pub(crate) mod help;
pub(crate) mod keys;
pub(crate) mod leaderboard;
pub(crate) mod list;
mod paint;
mod part;
pub(crate) mod race;
mod scene;
pub(crate) mod stage;
pub(crate) mod terminal;
#[cfg(test)]
mod tests;
mod theme;

pub(crate) use keys::Key;
pub(crate) use paint::Painter;
pub(crate) use part::Keys;
pub(crate) use scene::Scene;
pub(crate) use theme::{StyleRole, Theme};

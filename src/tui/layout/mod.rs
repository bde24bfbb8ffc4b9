//! Where things go on the screen. Layouts are worked out on a resize, and not for each frame.

mod area;
mod board;
mod grid;
mod page;

pub(super) use area::{below, centred, row, split_at, top};
pub(super) use board::{BoardLayout, BoardShape, InfoArea};
pub(super) use grid::Grid;
pub(super) use page::{MIN_SIZE, PageLayout};

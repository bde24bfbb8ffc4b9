//! Where things go on the screen. Layouts are worked out on a resize, and not for each frame.

mod area;
mod board;
mod grid;
mod page;
mod surface;

pub(super) use area::{below, centred, row, split_at, top};
pub(super) use board::{BoardLayout, BoardShape, InfoArea, PanelWidth};
pub(super) use grid::{Grid, digits_on};
pub(super) use page::{MIN_SIZE, PageLayout, banner_limits};
pub(super) use surface::Surface;

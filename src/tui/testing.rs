//! Draws views for unit tests, with no server.

use ratatui::layout::Size;

use super::appearance::Appearance;
use super::frame::{Frame, FrameInfo};
use super::layout::{PageLayout, Surface};
use super::theme::Theme;
use crate::model::accounts::{ColourDepth, Name};
use crate::model::id::PlayerId;
use crate::model::time::Timestamp;
use crate::term::Symbols;
use crate::text::Language;

pub(super) fn frame_info(size: Size) -> FrameInfo {
    let appearance = Appearance {
        theme: Theme::new(None, ColourDepth::Indexed, None),
        symbols: Symbols::Narrow,
        language: Language::ENGLISH,
    };
    FrameInfo {
        surface: Surface::new(size, appearance),
        page: PageLayout::new(Surface::new(size, appearance)),
        appearance,
        key_layout: Default::default(),
        now: Timestamp(0),
        player: PlayerId(1),
        name: Name::stored("ada"),
        playing: 1,
        site_name: None,
        open_event: None,
    }
}

/// The characters that `draw` puts on a terminal of this size.
pub(super) fn screen_text(size: Size, draw: impl FnOnce(&mut Frame)) -> String {
    Frame::build(&frame_info(size), draw).to_text()
}

//! The parts that several screens share.

pub(super) mod advice;
pub(super) mod bars;
mod board;
mod board_pane;
mod game_result;
mod headline;
pub(super) mod list;
pub(super) mod race_panel;
pub(super) mod ranked_game;
mod rivals;
mod standings;
mod table;
#[cfg(test)]
mod tests;
mod text_page;

pub(super) use self::board::{view_preview, view_still};
pub(super) use self::board_pane::BoardPane;
pub(super) use self::game_result::GameResult;
pub(super) use self::headline::{Headline, HeadlineNote, view_figure};
pub(super) use self::list::{SelectList, Selection, neighbour};
pub(super) use self::race_panel::{RaceProgress, race_command, race_title};
pub(super) use self::ranked_game::{DailyLine, PlayClock};
pub(super) use self::standings::{EntrantList, Standings};
pub(super) use self::text_page::{Prompt, PromptText, TextPage};

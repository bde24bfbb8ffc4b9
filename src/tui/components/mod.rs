//! The parts that several screens share.

mod animation;
mod board;
mod board_pane;
mod figures;
mod game_result;
mod headline;
pub(super) mod leaderboard_panel;
pub(super) mod leased_game;
mod list;
mod prompt;
pub(super) mod race_panel;
mod race_progress;
mod rivals;
mod selection;
mod standings;
pub(super) mod table;
mod text_page;

pub(super) use board::view_preview;
pub(super) use board_pane::BoardPane;
pub(super) use figures::view_figure;
pub(super) use game_result::GameResult;
pub(super) use headline::Headline;
pub(super) use list::SelectList;
pub(super) use prompt::{Prompt, PromptText};
pub(super) use race_progress::{RaceProgress, race_command, race_title};
pub(super) use selection::{Selection, neighbour};
pub(super) use standings::Standings;
pub(super) use table::TableColumn;
pub(super) use text_page::TextPage;

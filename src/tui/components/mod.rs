//! The parts that several screens share.

pub(super) mod advice;
mod animation;
pub(super) mod bars;
mod board;
mod board_pane;
mod daily_line;
mod entrant_list;
mod figures;
mod game_result;
mod headline;
pub(super) mod leaderboard_panel;
pub(super) mod leased_game;
mod list;

mod play_clock;
mod prompt;
pub(super) mod race_panel;
mod race_progress;
mod rivals;
mod selection;
mod standings;
mod table;
pub(super) mod tabs;
mod text_page;

pub(super) use board::{view_preview, view_still};
pub(super) use board_pane::BoardPane;
pub(super) use daily_line::DailyLine;
pub(super) use entrant_list::EntrantList;
pub(super) use figures::view_figure;
pub(super) use game_result::GameResult;
pub(super) use headline::{Headline, HeadlineNote};
pub(super) use list::SelectList;

pub(super) use play_clock::PlayClock;
pub(super) use prompt::{Prompt, PromptText};
pub(super) use race_progress::{RaceProgress, race_command, race_title};
pub(super) use selection::{Selection, neighbour};
pub(super) use standings::Standings;

pub(super) use text_page::TextPage;

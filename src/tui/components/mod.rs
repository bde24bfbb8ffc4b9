//! The parts that several screens share.

mod animation;
mod board;
mod board_pane;
mod headline;
pub(super) mod leaderboard_panel;
pub(super) mod leased_game;
mod list;
mod prompt;
pub(super) mod race_panel;
mod race_progress;
mod selection;
mod standings;
mod text_page;

pub(super) use board_pane::BoardPane;
pub(super) use headline::{Headline, game_over_card, view_statistic};
pub(super) use list::{ListFormat, ListRow, SelectList};
pub(super) use prompt::{Prompt, PromptText};
pub(super) use race_progress::{RaceProgress, race_command};
pub(super) use selection::{Selection, neighbour};
pub(super) use standings::Standings;
pub(super) use text_page::TextPage;

//! The parts that several screens share.

pub(super) mod advice;
pub(super) mod bars;
mod board;
mod board_pane;
pub(super) mod event_line;
mod game_result;
mod headline;
mod league;
pub(super) mod list;
pub(super) mod lobby_pane;
pub(super) mod race_panel;
pub(super) mod ranked_game;
pub(super) mod rivals;
mod standings;
mod table;
#[cfg(test)]
mod tests;
mod text_page;

pub(super) use self::board::{view_preview, view_still};
pub(super) use self::board_pane::BoardPane;
pub(super) use self::game_result::GameResult;
pub(super) use self::headline::{Headline, HeadlineNote, view_figure};
pub(super) use self::league::LeagueReader;
pub(super) use self::list::{SelectList, Selection, neighbour};
pub(super) use self::lobby_pane::LobbyPane;
pub(super) use self::race_panel::{RaceProgress, race_command, race_title};
pub(super) use self::ranked_game::{DailyLine, PlayClock};
pub(super) use self::standings::{STANDINGS_BETWEEN_ROUNDS, Standings, is_past_standings};
pub(super) use self::text_page::{Prompt, PromptText, TextPage, open_room};

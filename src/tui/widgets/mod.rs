//! Ratatui widgets of our own, and functions that set up stock ones. All own their data and can be
//! compared, so that a frame renders only those that changed.

mod banner;
mod card;
mod charts;
mod header;
mod key_row;
mod rank_line;
mod row_writer;
mod sentence;
mod text;
mod tile;

pub(super) use banner::Banner;
pub(super) use card::Card;
pub(super) use charts::{bar_chart, progress_bar};
pub(super) use header::Header;
pub(super) use key_row::KeyRow;
pub(super) use rank_line::RankLine;
pub(super) use sentence::Sentence;
pub(super) use text::{aligned_line, fit, shorten, width, wrap};
pub(super) use tile::TileStyler;

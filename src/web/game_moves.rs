//! `/game/ID/moves?move=N`: the part of a replay that holds the position after move N.

use std::iter::once;

use super::board_json::PositionJson;
use super::context::PageContext;
use super::error::WebError;
use super::query::PageQuery;
use super::reader::ReadQueue;
use super::reply::WebReply;
use super::resource::Resource;
use crate::game::playback::Playback;
use crate::service::{Viewer, history};

/// The script fetches this many positions at a time, so a long game starts as soon as a short one.
pub(super) const POSITIONS_IN_A_PART: u32 = 200;

pub(super) struct GameMoves {
    playback: Playback,
    first: u32,
}

impl Resource for GameMoves {
    const QUEUE: ReadQueue = ReadQueue::Games;
    const PARAMETERS: &[&str] = &["move"];

    async fn read(viewer: Viewer<'_>, id: &str, query: PageQuery) -> Result<Self, WebError> {
        let wanted = query.move_number.unwrap_or(0);
        let first = wanted - wanted % POSITIONS_IN_A_PART;
        let last = first.saturating_add(POSITIONS_IN_A_PART);
        let playback = history::first_moves(viewer, history::game_id(id)?, last).await?;
        Ok(GameMoves { playback, first })
    }

    fn write(mut self, _: &PageContext) -> WebReply {
        // A position has its slides only when it is reached by its move.
        self.playback.seek(self.first.saturating_sub(1));
        let start = once(PositionJson::at_cursor(&self.playback)).filter(|_| self.first == 0);
        let positions = start.chain(PositionJson::after_cursor(&mut self.playback));
        WebReply::json(Vec::from_iter(positions.take(POSITIONS_IN_A_PART as usize)))
    }
}

//! The rows of a leaderboard. A name leads to its profile, and a score or a time to its replay.

use super::table::TableHtml;
use crate::model::id::GameId;
use crate::model::leaderboard::Period;
use crate::model::name::Name;
use crate::model::rank_table::{RankTable, RankedPlayer, TableId};
use crate::model::table_choice::TableChoice;
use crate::service::{Viewer, history};
use crate::text::Message;
use crate::text::table::Medium;
use crate::text::tables::{self, RankContext};
use crate::web::context::PageContext;
use crate::web::error::WebError;
use crate::web::lookup::read_table;

/// One page of a table.
pub(in crate::web) struct Ranks {
    pub table: RankTable,
    /// The games whose boards are hidden.
    hidden: Vec<GameId>,
}

impl Ranks {
    pub async fn read(
        viewer: Viewer<'_>,
        choice: TableChoice,
        rows: u16,
        page: u16,
    ) -> Result<Ranks, WebError> {
        let table = read_table(viewer, choice, rows, page).await?;
        let entries = table.rows.iter().filter_map(RankedPlayer::entry);
        let today = viewer.services().now().day();
        let hidden = match table.id {
            TableId::Scores(id) if matches!(id.period, Period::Day(day) if day >= today) => {
                entries.map(|it| it.game).collect()
            }
            _ => history::private_games(viewer, entries).await,
        };
        Ok(Ranks { table, hidden })
    }

    /// The best game that is not private, and whose it is.
    pub fn best_on_show(&self) -> Option<(&Name, GameId)> {
        let mut games = self
            .table
            .rows
            .iter()
            .filter_map(|row| Some((&row.name, row.entry()?.game)));
        games.find(|(_, game)| !self.hidden.contains(game))
    }

    pub fn html<'a>(&self, cx: &'a PageContext) -> TableHtml<'a> {
        let context = RankContext {
            hidden: &self.hidden,
            ..RankContext::new(self.table.id)
        };
        let table = tables::ranks(Medium::Page, &self.table.rows, context);
        TableHtml::new(
            cx,
            match self.table.total {
                0 => table,
                _ => table.or_else(Message::WebNoRows),
            },
        )
    }
}

//! The rows of a leaderboard. A name leads to its profile, and a score or a time to its replay.

use super::table::{TableHtml, WebCell, WebColumn};
use crate::game::value_of;
use crate::model::id::GameId;
use crate::model::leaderboard::LeaderboardEntry;
use crate::model::name::Name;
use crate::model::rank_table::{Achievement, RankTable, RankedPlayer};
use crate::model::rating::points;
use crate::model::record::GameKind;
use crate::model::table_choice::{TableChoice, TableSubject};
use crate::model::web_path::WebPath;
use crate::service::{Viewer, history};
use crate::text::Message;
use crate::text::format::{number, stopwatch};
use crate::web::context::PageContext;
use crate::web::error::WebError;
use crate::web::lookup::read_table;

const PLAYER: WebColumn = WebColumn::text(Message::LabelPlayer);
const TILE: WebColumn = WebColumn::number(Message::LabelTile);
const MOVES: WebColumn = WebColumn::number(Message::LabelMoves).minor();
const SCORES: &[WebColumn] = &[
    WebColumn::RANK,
    PLAYER,
    WebColumn::number(Message::LabelScore),
    TILE,
    MOVES,
];
const TIMES: &[WebColumn] = &[
    WebColumn::RANK,
    PLAYER,
    WebColumn::number(Message::LabelTime),
    TILE,
    MOVES,
];
const RATINGS: &[WebColumn] = &[
    WebColumn::RANK,
    PLAYER,
    WebColumn::number(Message::LabelRating),
    WebColumn::number(Message::LabelRaces),
];

/// One page of a table.
pub(in crate::web) struct Ranks {
    choice: TableChoice,
    pub table: RankTable,
    private_games: Vec<GameId>,
}

impl Ranks {
    pub async fn read(
        viewer: Viewer<'_>,
        choice: TableChoice,
        rows: u16,
        page: u16,
    ) -> Result<Ranks, WebError> {
        let table = read_table(viewer, choice, rows, page).await?;
        let entries = table.rows.iter().filter_map(entry_of);
        Ok(Ranks {
            choice,
            private_games: history::private_games(viewer, entries).await,
            table,
        })
    }

    /// The best game that is not private, and whose it is.
    pub fn best_on_show(&self) -> Option<(&Name, GameId)> {
        let row = self.table.rows.iter().find(|row| !self.is_private(row))?;
        Some((&row.name, entry_of(row)?.game))
    }

    pub fn html<'a>(&self, cx: &'a PageContext) -> TableHtml<'a> {
        let choice = self.choice;
        let (columns, if_empty) = match (choice.subject(), choice.exponent) {
            _ if self.table.total > 0 && self.table.rows.is_empty() => (SCORES, Message::WebNoRows),
            (TableSubject::Rating, _) => (RATINGS, Message::RatingsEmpty),
            (_, Some(_)) => (TIMES, Message::FastestEmpty),
            (_, None) => (SCORES, Message::LeaderboardEmpty),
        };
        let daily = GameKind::Daily(choice.day.unwrap_or(cx.now.day()));
        let is_sealed = choice.subject() == TableSubject::Daily && daily.is_todays_daily(cx.now);
        let cells = |row| cells(row, choice.bots, is_sealed || self.is_private(row));
        TableHtml::new(cx, columns, self.table.rows.iter().map(cells)).or_else(if_empty)
    }

    fn is_private(&self, row: &RankedPlayer) -> bool {
        entry_of(row).is_some_and(|entry| self.private_games.contains(&entry.game))
    }
}

fn entry_of(row: &RankedPlayer) -> Option<LeaderboardEntry> {
    match row.achievement {
        Achievement::Game { entry, .. } => Some(entry),
        Achievement::Rating(_) => None,
    }
}

fn cells(row: &RankedPlayer, bot: bool, is_hidden: bool) -> Vec<WebCell> {
    let rank = WebCell::text(row.rank);
    let name = row.name.clone();
    match row.achievement {
        Achievement::Game { entry, live, ms } => {
            let watch = (live && !is_hidden).then(|| WebPath::Watch {
                name: name.clone(),
                bot,
            });
            let result = ms.map_or_else(|| number(entry.score), stopwatch);
            vec![
                rank,
                WebCell::Player(name, watch),
                WebCell::link(result, (!is_hidden).then_some(WebPath::Game(entry.game))),
                WebCell::Tile(value_of(entry.max_exponent)),
                WebCell::text(entry.moves),
            ]
        }
        Achievement::Rating(rating) => vec![
            rank,
            WebCell::Player(name, None),
            WebCell::text(points(rating.strength.value).to_string()),
            WebCell::text(rating.races),
        ],
    }
}

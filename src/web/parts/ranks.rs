//! The rows of a leaderboard. A name leads to its profile, and a score or a time to its replay.

use super::table::{TableHtml, WebCell, WebColumn};
use crate::game::value_of;
use crate::model::rank_table::{Achievement, RankedPlayer};
use crate::model::rating::points;
use crate::model::record::GameKind;
use crate::model::table_choice::{TableChoice, TableSubject};
use crate::model::web_path::WebPath;
use crate::text::Message;
use crate::text::format::{number, stopwatch};
use crate::web::context::PageContext;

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

pub(in crate::web) fn table<'a>(
    cx: &'a PageContext,
    choice: TableChoice,
    rows: &[RankedPlayer],
) -> TableHtml<'a> {
    let (columns, if_empty) = match (choice.subject(), choice.exponent) {
        (TableSubject::Rating, _) => (RATINGS, Message::RatingsEmpty),
        (_, Some(_)) => (TIMES, Message::FastestEmpty),
        (_, None) => (SCORES, Message::LeaderboardEmpty),
    };
    let daily = GameKind::Daily(choice.day.unwrap_or(cx.now.day()));
    let is_sealed = choice.subject() == TableSubject::Daily && daily.is_todays_daily(cx.now);
    let rows = rows.iter().map(|row| cells(row, choice.bots, is_sealed));
    TableHtml::new(cx, columns, rows).or_else(if_empty)
}

fn cells(row: &RankedPlayer, bot: bool, is_sealed: bool) -> Vec<WebCell> {
    let rank = WebCell::text(row.rank);
    let name = row.name.clone();
    match row.achievement {
        Achievement::Game { entry, live, ms } => {
            let watch = (live && !is_sealed).then(|| WebPath::Watch {
                name: name.clone(),
                bot,
            });
            let result = ms.map_or_else(|| number(entry.score), stopwatch);
            vec![
                rank,
                WebCell::Player(name, watch),
                WebCell::link(result, (!is_sealed).then_some(WebPath::Game(entry.game))),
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

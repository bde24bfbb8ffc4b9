//! `/player/NAME`: a profile, with the player's latest games and races.

use askama::Template;

use crate::game::value_of;
use crate::model::name::Name;
use crate::model::race_result::RaceEntry;
use crate::model::record::{GameRecord, RankStatus};
use crate::model::stats::{ModeStats, PlayerStats};
use crate::model::table_choice::TableSubject;
use crate::model::time::Timestamp;
use crate::model::web_path::WebPath;
use crate::service::race::results;
use crate::service::{Viewer, history, stats, watch};
use crate::text::format::{rating, signed, stopwatch};
use crate::text::race::instead_of_rank;
use crate::text::{Message, Text, names};
use crate::web::context::PageContext;
use crate::web::error::WebError;
use crate::web::layout::{self, PageHead};
use crate::web::parts::table::{TableHtml, WebCell, WebColumn};
use crate::web::query::PageQuery;
use crate::web::reader::ReadQueue;
use crate::web::reply::WebReply;
use crate::web::resource::Resource;
use crate::web::watch_state::WatchedPlayer;

const GAMES_LISTED: usize = 15;
const RACES_LISTED: usize = 10;

const TILE_COLUMNS: &[WebColumn] = &[
    WebColumn::text(Message::LabelTile),
    WebColumn::number(Message::LabelGames),
    WebColumn::number(Message::LabelFastest),
];
const GAME_COLUMNS: &[WebColumn] = &[
    WebColumn::text(Message::LabelGame),
    WebColumn::text(Message::LabelStarted).minor(),
    WebColumn::number(Message::LabelScore),
    WebColumn::number(Message::LabelTile),
    WebColumn::number(Message::LabelMoves).minor(),
];
const RACE_COLUMNS: &[WebColumn] = &[
    WebColumn::text(Message::LabelCode),
    WebColumn::text(Message::LabelStarted).minor(),
    WebColumn::number(Message::LabelPlace),
    WebColumn::number(Message::LabelScore),
    WebColumn::number(Message::LabelRating),
];

pub(in crate::web) struct PlayerPage {
    name: Name,
    now: Timestamp,
    stats: PlayerStats,
    /// The page that shows their game, if one can be watched now.
    watch: Option<WebPath>,
    games: Vec<ListedGame>,
    races: Vec<RaceEntry>,
}

struct ListedGame {
    record: GameRecord,
    /// `None` while its board is hidden.
    replay: Option<WebPath>,
}

impl Resource for PlayerPage {
    const QUEUE: ReadQueue = ReadQueue::Lists;

    async fn read(viewer: Viewer<'_>, name: &str, _: PageQuery) -> Result<Self, WebError> {
        let player = history::player_named(viewer, name).await?;
        let target = watch::target_of(viewer, player).await?;
        let watched = WatchedPlayer::read(viewer, target).await;
        let games = history::games_of(viewer, player, GAMES_LISTED).await?;
        let list = |record: GameRecord| ListedGame {
            replay: viewer
                .check_game(&record)
                .ok()
                .map(|()| WebPath::Game(record.id)),
            record,
        };
        Ok(PlayerPage {
            name: viewer.name_of(player),
            now: viewer.services().now(),
            stats: stats::of(viewer, player).await?,
            watch: watched.game.map(|_| watched.path()),
            games: games.into_iter().map(list).collect(),
            races: results::races_of(viewer, player, RACES_LISTED).await?,
        })
    }

    fn write(self, cx: &PageContext) -> WebReply {
        let head = PageHead {
            title: Some((&self.name).into()),
            description: self.description(),
            path: WebPath::Player(self.name.clone()),
        };
        let games = self.games.iter().map(|game| game_cells(game, self.now));
        let body = PlayerHtml {
            cx,
            page: &self,
            games: TableHtml::new(cx, GAME_COLUMNS, games).or_else(Message::WebNoGames),
            races: TableHtml::new(cx, RACE_COLUMNS, self.races.iter().map(race_cells)),
        };
        layout::page(cx, head, body)
    }
}

impl PlayerPage {
    fn description(&self) -> Text {
        let Some(stats) = self.stats.modes.first() else {
            return Message::WebTagline.into();
        };
        let text = Message::WebAboutPlayer.with("name", &self.name);
        text.with("score", stats.best)
            .with("mode", names::mode(stats.mode))
    }

    fn rating(&self) -> Text {
        match self.stats.rating {
            Some(known) => rating(known.strength).into(),
            None => Message::NotYet.into(),
        }
    }

    fn is_provisional(&self) -> bool {
        let rating = self.stats.rating;
        rating.is_some_and(|rating| rating.strength.is_provisional())
    }

    fn races_won(&self) -> Text {
        let text = Message::RankOf.with("rank", self.stats.races.won);
        text.with("total", self.stats.races.played)
    }
}

#[derive(Template)]
#[template(path = "player.html")]
struct PlayerHtml<'a> {
    cx: &'a PageContext,
    page: &'a PlayerPage,
    games: TableHtml<'a>,
    races: TableHtml<'a>,
}

impl PlayerHtml<'_> {
    fn tiles(&self, stats: &ModeStats) -> TableHtml<'_> {
        let cells = |exponent| {
            let games = Some(stats.games_reaching(exponent)).filter(|&games| games > 0);
            let fastest = stats.fastest.to(exponent).map(stopwatch);
            vec![
                WebCell::Tile(value_of(exponent)),
                games.map_or(WebCell::EMPTY, WebCell::text),
                fastest.map_or(WebCell::EMPTY, WebCell::text),
            ]
        };
        TableHtml::new(self.cx, TILE_COLUMNS, stats.exponents().map(cells))
    }
}

fn game_cells(ListedGame { record, replay }: &ListedGame, now: Timestamp) -> Vec<WebCell> {
    let kind = names::game(record.slot());
    let kind = match record.rank_status {
        RankStatus::Removed => Message::MyGamesRemoved.with("id", kind),
        _ if !record.is_over(now) => Message::WebGameInProgress.with("mode", kind),
        _ => kind,
    };
    vec![
        WebCell::text(kind),
        WebCell::text(record.started_at.to_string()),
        WebCell::link(record.game.score(), replay.clone()),
        WebCell::Tile(record.game.board().max_tile()),
        WebCell::text(record.game.moves()),
    ]
}

fn race_cells(entry: &RaceEntry) -> Vec<WebCell> {
    let result = entry.result;
    let change = result.rating_change.map(|change| signed(change.points()));
    vec![
        WebCell::link(entry.race.to_string(), WebPath::Race(entry.race)),
        WebCell::text(entry.started_at.to_string()),
        instead_of_rank(entry.outcome).map_or(WebCell::text(result.place), WebCell::text),
        WebCell::link(result.score, result.game.map(WebPath::Game)),
        change.map_or(WebCell::EMPTY, WebCell::text),
    ]
}

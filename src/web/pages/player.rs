//! `/player/NAME`: a profile, with the player's latest games and races.

use askama::Template;

use crate::model::id::GameId;
use crate::model::name::Name;
use crate::model::race_result::RaceEntry;
use crate::model::record::GameRecord;
use crate::model::stats::{ModeStats, PlayerStats};
use crate::model::table_choice::TableSubject;
use crate::model::time::Timestamp;
use crate::model::web_path::WebPath;
use crate::service::race::results;
use crate::service::{Viewer, history, stats, watch};
use crate::text::format::rating;
use crate::text::table::Medium;
use crate::text::{Message, Text, names, tables};
use crate::web::context::PageContext;
use crate::web::error::WebError;
use crate::web::layout::{self, PageHead};
use crate::web::parts::table::TableHtml;
use crate::web::query::PageQuery;
use crate::web::reader::ReadQueue;
use crate::web::reply::WebReply;
use crate::web::resource::Resource;
use crate::web::watch_state::WatchedPlayer;

const GAMES_LISTED: usize = 15;
const RACES_LISTED: usize = 10;

pub(in crate::web) struct PlayerPage {
    name: Name,
    now: Timestamp,
    stats: PlayerStats,
    /// The page that shows their game, if one can be watched now.
    watch: Option<WebPath>,
    games: Vec<GameRecord>,
    /// Those of `games` whose boards are hidden.
    hidden: Vec<GameId>,
    races: Vec<RaceEntry>,
}

impl Resource for PlayerPage {
    const QUEUE: ReadQueue = ReadQueue::Lists;

    async fn read(viewer: Viewer<'_>, name: &str, _: PageQuery) -> Result<Self, WebError> {
        let player = history::player_named(viewer, name).await?;
        let target = watch::target_of(viewer, player).await?;
        let watched = WatchedPlayer::read(viewer, target).await;
        let games = history::games_of(viewer, player, GAMES_LISTED).await?;

        Ok(PlayerPage {
            name: viewer.name_of(player),
            now: viewer.services().now(),
            stats: stats::of(viewer, player).await?,
            watch: watched.game.map(|_| watched.path()),
            hidden: viewer.hidden_among(&games),
            games,
            races: results::races_of(viewer, player, RACES_LISTED).await?,
        })
    }

    fn write(self, cx: &PageContext) -> WebReply {
        let head = PageHead {
            title: Some((&self.name).into()),
            description: self.description(),
            path: WebPath::Player(self.name.clone()),
        };
        let games = tables::games(Medium::Page, &self.games, &self.hidden, self.now);
        let body = PlayerHtml {
            cx,
            page: &self,
            games: TableHtml::new(cx, games.or_else(Message::WebNoGames)),
            races: TableHtml::new(cx, tables::races(Medium::Page, &self.races)),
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
        TableHtml::new(self.cx, tables::tiles(Medium::Page, stats))
    }
}

//! The pages, each with a template of its own. The front page is here.

pub(super) mod play;
pub(super) mod rankings;
pub(super) mod results;
pub(super) mod room;

use std::cmp::Reverse;

use askama::Template;

use super::feeds::source::WatchedPlayer;
use super::layout::{self, PageContext, PageHead};
use super::parts::{BoardHtml, CommandHtml, LiveGameHtml, Ranks, TableHtml};
use super::query::PageQuery;
use super::reading::ReadQueue;
use super::reply::{WebError, WebReply};
use super::request::Resource;
use crate::game::{Game, Mode};
use crate::model::accounts::Name;
use crate::model::play::GameSummary;
use crate::model::races::ListedEvent;
use crate::model::rankings::{TableChoice, TableSubject};
use crate::model::site::WebPath;
use crate::model::time::{MINUTE, Millis, Timestamp};
use crate::service::Viewer;
use crate::service::play::{history, live_list};
use crate::service::races::events;
use crate::text::table::Medium;
use crate::text::{self, Message, Text, names};

const TOP_ROWS: u16 = 10;
const DAILY_ROWS: u16 = 5;
/// The game on show is chosen among this many of the best that are open.
const CANDIDATES: usize = 8;
/// A game counts as moving for this long after its score rose.
const MOVING_FOR: Millis = MINUTE / 2;

pub(super) struct FrontPage {
    now: Timestamp,
    shown: ShownBoard,
    top: Ranks,
    daily: Ranks,
    events: Vec<ListedEvent>,
}

enum ShownBoard {
    Live(WatchedPlayer),
    /// The best game that may be shown, for when nobody can be watched.
    Best(Name, GameSummary),
    Empty,
}

impl Resource for FrontPage {
    const QUEUE: ReadQueue = ReadQueue::FrontPage;

    async fn read(viewer: Viewer<'_>, _: &str, _: PageQuery) -> Result<Self, WebError> {
        let top = Ranks::read(viewer, TableChoice::default(), TOP_ROWS, 1).await?;
        let shown = match game_to_watch(viewer).await {
            Some(player) => ShownBoard::Live(player),
            None => best_game(viewer, &top).await.unwrap_or(ShownBoard::Empty),
        };
        Ok(FrontPage {
            now: viewer.services().now(),
            shown,
            top,
            events: events::nearest_first(viewer),
            daily: Ranks::read(viewer, TableSubject::Daily.into(), DAILY_ROWS, 1).await?,
        })
    }

    fn write(self, cx: &PageContext) -> WebReply {
        write(cx, Some(&self))
    }
}

/// Returns the front page of a members' site, which shows no games.
pub(super) fn without_games(cx: &PageContext) -> WebReply {
    write(cx, None)
}

/// Chooses the best game that is moving, or else the best of all. People come before bots.
async fn game_to_watch(viewer: Viewer<'_>) -> Option<WatchedPlayer> {
    live_list::fetch(viewer.services(), live_list::MAX_SHOWN).await;
    let mut games = live_list::live_games(viewer, live_list::MAX_SHOWN);
    games.sort_by_key(|game| (game.target().bot, Reverse(game.score)));
    let moving_since = viewer.services().now() - MOVING_FOR;
    let mut best = None;
    for game in games.iter().take(CANDIDATES) {
        let player = WatchedPlayer::read(viewer, game.target()).await;
        match player.game {
            Some(game) if game.scored_at >= moving_since => return Some(player),
            Some(_) if best.is_none() => best = Some(player),
            _ => {}
        }
    }
    best
}

/// Returns the best game that may be shown, or `None` if there is none or the database is away.
async fn best_game(viewer: Viewer<'_>, top: &Ranks) -> Option<ShownBoard> {
    let (name, game) = top.best_on_show()?;
    let record = history::visible_game(viewer, game).await.ok()?;
    Some(ShownBoard::Best(name.clone(), record.summary()))
}

#[derive(Template)]
#[template(path = "front.html")]
struct FrontHtml<'a> {
    cx: &'a PageContext,
    /// This is `None` on a members' site.
    games: Option<&'a FrontPage>,
}

impl FrontHtml<'_> {
    fn join_command(&self) -> String {
        format!("{} join CODE", self.cx.ssh_command(None))
    }
}

impl FrontPage {
    fn events<'a>(&self, cx: &'a PageContext) -> TableHtml<'a> {
        let table = text::events::table(Medium::Page, &self.events, cx.settings.zone(), self.now);
        TableHtml::new(cx, table)
    }

    fn daily_state(&self) -> Text {
        let time_left = names::time_left(self.now.day().end() - self.now);
        let players = Message::Players.with("count", self.daily.table.total);
        let text = Message::WebDailyState.with("players", players);
        text.with("time", time_left)
    }
}

fn write(cx: &PageContext, games: Option<&FrontPage>) -> WebReply {
    let description = match &cx.settings.site().welcome {
        Some(welcome) => welcome.to_string().into(),
        None => Message::WebTagline.into(),
    };
    let head = PageHead {
        title: None,
        description,
        path: WebPath::Front,
    };
    layout::page(cx, head, FrontHtml { cx, games })
}

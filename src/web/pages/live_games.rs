//! `/watch`: the games that are being played now.

use askama::Template;

use crate::model::listing::LiveGame;
use crate::model::web_path::WebPath;
use crate::service::{Viewer, live_list};
use crate::text::table::Medium;
use crate::text::{Message, tables};
use crate::web::context::PageContext;
use crate::web::error::WebError;
use crate::web::layout::{self, PageHead};
use crate::web::parts::command::CommandHtml;
use crate::web::parts::table::TableHtml;
use crate::web::query::PageQuery;
use crate::web::reader::ReadQueue;
use crate::web::reply::WebReply;
use crate::web::resource::Resource;

pub(in crate::web) struct LiveGamesPage(Vec<LiveGame>);

impl Resource for LiveGamesPage {
    const QUEUE: ReadQueue = ReadQueue::FrontPage;

    async fn read(viewer: Viewer<'_>, _: &str, _: PageQuery) -> Result<Self, WebError> {
        live_list::fetch(viewer.services(), live_list::MAX_SHOWN).await;
        Ok(LiveGamesPage(live_list::live_games(
            viewer,
            live_list::MAX_SHOWN,
        )))
    }

    fn write(self, cx: &PageContext) -> WebReply {
        let head = PageHead {
            title: Some(Message::WebPlayingNow.into()),
            description: Message::WebAboutLiveGames.into(),
            path: WebPath::LiveGames,
        };
        let games = tables::live_games(Medium::Page, &self.0).or_else(Message::WebNobodyPlaying);
        let games = TableHtml::new(cx, games);
        layout::page(cx, head, LiveGamesHtml { cx, games })
    }
}

#[derive(Template)]
#[template(path = "live_games.html")]
struct LiveGamesHtml<'a> {
    cx: &'a PageContext,
    games: TableHtml<'a>,
}

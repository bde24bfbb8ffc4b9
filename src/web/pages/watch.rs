//! `/watch/NAME`: a player's games as they are played.

use askama::Template;

use crate::model::player::WatchTarget;
use crate::model::web_path::WebPath;
use crate::service::{Viewer, history, watch};
use crate::text::Message;
use crate::web::context::PageContext;
use crate::web::error::WebError;
use crate::web::layout::{self, PageHead};
use crate::web::parts::command::CommandHtml;
use crate::web::parts::live_game::LiveGameHtml;
use crate::web::query::PageQuery;
use crate::web::reader::ReadQueue;
use crate::web::reply::WebReply;
use crate::web::resource::Resource;
use crate::web::watch_state::WatchedPlayer;

pub(in crate::web) struct WatchPage(WatchedPlayer);

impl Resource for WatchPage {
    const QUEUE: ReadQueue = ReadQueue::Viewers;
    const PARAMETERS: &[&str] = &["bot"];

    async fn read(viewer: Viewer<'_>, name: &str, query: PageQuery) -> Result<Self, WebError> {
        let player = history::player_named(viewer, name).await?;
        let target = if query.bot {
            WatchTarget { player, bot: true }
        } else {
            watch::target_of(viewer, player).await?
        };
        Ok(WatchPage(WatchedPlayer::read(viewer, target).await))
    }

    fn write(self, cx: &PageContext) -> WebReply {
        let player = &self.0;
        let head = PageHead {
            title: Some(Message::WebTitleWatch.with("name", player.title())),
            description: Message::WebAboutWatch.with("name", player.title()),
            path: player.path(),
        };
        layout::page(cx, head, WatchHtml { cx, player })
    }
}

#[derive(Template)]
#[template(path = "watch.html")]
struct WatchHtml<'a> {
    cx: &'a PageContext,
    player: &'a WatchedPlayer,
}

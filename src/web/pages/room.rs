//! `/room/ROOM`: a room's event and its league.

use std::sync::Arc;

use askama::Template;

use crate::model::races::{League, LeagueSpan, ListedEvent};
use crate::model::site::WebPath;
use crate::model::time::Timestamp;
use crate::service::Viewer;
use crate::service::races::{events, leagues};
use crate::text::table::Medium;
use crate::text::{self, Message, Text, tables};
use crate::web::layout::{self, NavLink, PageContext, PageHead};
use crate::web::parts::{CommandHtml, TableHtml};
use crate::web::query::{LEAGUE_PARAMETERS, PageQuery};
use crate::web::reply::{WebError, WebReply};
use crate::web::request::Resource;

pub(in crate::web) struct RoomPage {
    now: Timestamp,
    span: LeagueSpan,
    league: Arc<League>,
    event: Option<ListedEvent>,
}

impl Resource for RoomPage {
    const PARAMETERS: &[&str] = LEAGUE_PARAMETERS;

    async fn read(viewer: Viewer<'_>, room: &str, query: PageQuery) -> Result<Self, WebError> {
        let room = leagues::room(room)?;
        Ok(RoomPage {
            now: viewer.services().now(),
            span: query.span,
            league: leagues::read(viewer, &room, query.span).await?,
            event: events::in_room(viewer, &room),
        })
    }

    fn write(self, cx: &PageContext) -> WebReply {
        let room = &self.league.room;
        let title = Message::WebTitleLeague.with("room", room.to_string());
        let path = WebPath::Room(room.clone(), self.span);
        let link = |span| NavLink {
            text: cx.text(text::events::span(span)).into(),
            address: cx.link(WebPath::Room(room.clone(), span)),
            is_current: span == self.span,
        };
        let about = |event| text::events::next(event, cx.settings.zone(), self.now);
        let command = cx.ssh_command(Some(&room.command()));
        let body = RoomHtml {
            cx,
            title: title.clone(),
            event: self.event.as_ref().map(about),
            spans: LeagueSpan::USUAL.map(link),
            league: &self.league,
            table: TableHtml::new(cx, tables::league(Medium::Page, &self.league.rows)),
            csv: path.with_suffix("/league.csv"),
            command: CommandHtml::new(cx, Message::WebJoinRoom, command),
        };
        let head = PageHead {
            title: Some(title),
            description: body.event.clone().unwrap_or(Message::WebTagline.into()),
            path,
        };
        layout::page(cx, head, body)
    }
}

#[derive(Template)]
#[template(path = "room.html")]
struct RoomHtml<'a> {
    cx: &'a PageContext,
    title: Text,
    event: Option<Text>,
    spans: [NavLink; 4],
    league: &'a League,
    table: TableHtml<'a>,
    csv: String,
    command: CommandHtml<'a>,
}

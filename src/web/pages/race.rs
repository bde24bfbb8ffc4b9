//! `/race/CODE`: how a race ended.

use askama::Template;

use crate::model::standings::{self, RaceVerdict, Standing};
use crate::model::web_path::WebPath;
use crate::service::Viewer;
use crate::service::race::results::{self, SettledRace};
use crate::text::table::Medium;
use crate::text::{Message, Text, names, race, tables};
use crate::web::context::PageContext;
use crate::web::error::WebError;
use crate::web::layout::{self, PageHead};
use crate::web::parts::command::CommandHtml;
use crate::web::parts::table::TableHtml;
use crate::web::query::PageQuery;
use crate::web::reader::ReadQueue;
use crate::web::reply::WebReply;
use crate::web::resource::Resource;

pub(in crate::web) struct RacePage(SettledRace);

impl Resource for RacePage {
    const QUEUE: ReadQueue = ReadQueue::Lists;

    async fn read(viewer: Viewer<'_>, code: &str, _: PageQuery) -> Result<Self, WebError> {
        let id = results::race_id(code)?;
        Ok(RacePage(results::of_race(viewer, id).await?))
    }

    fn write(self, cx: &PageContext) -> WebReply {
        let SettledRace {
            race, standings, ..
        } = &self.0;
        let verdict = standings::verdict(race, standings, None);
        let head = PageHead {
            title: Some(self.title()),
            description: headline(&verdict),
            path: WebPath::Race(race.id),
        };
        let challenge = cx.ssh_command(Some(&format!("challenge {}", race.id)));
        let has_ghosts = standings.iter().any(|row| row.score > 0);

        let body = RaceHtml {
            cx,
            page: &self,
            headline: headline(&verdict),
            reason: race::reason(&verdict),
            has_missing_places: standings::has_missing_places(standings),
            table: TableHtml::new(cx, tables::standings(Medium::Page, race, standings)),
            command: has_ghosts.then(|| CommandHtml::new(cx, Message::ShareRaceHint, challenge)),
        };
        layout::page(cx, head, body)
    }
}

#[derive(Template)]
#[template(path = "race.html")]
struct RaceHtml<'a> {
    cx: &'a PageContext,
    page: &'a RacePage,
    headline: Text,
    reason: Option<Text>,
    has_missing_places: bool,
    table: TableHtml<'a>,
    command: Option<CommandHtml<'a>>,
}

impl RacePage {
    fn title(&self) -> Text {
        Message::WebTitleRace.with("code", self.0.race.id.to_string())
    }

    fn when_and_where(&self) -> Text {
        let text = match &self.0.room {
            Some(room) => Message::WebRaceInRoom.with("room", room.to_string()),
            None => Message::WebRaceStarted.into(),
        };
        text.with(
            "date",
            self.0.race.starts_at.unwrap_or_default().to_string(),
        )
    }
}

fn headline(verdict: &RaceVerdict) -> Text {
    match verdict {
        RaceVerdict::WonBy(Standing { runner, score, .. }) => Message::WebRaceWinner
            .with("name", names::runner(runner.role, &runner.name))
            .with("score", *score),
        other => race::headline(other),
    }
}

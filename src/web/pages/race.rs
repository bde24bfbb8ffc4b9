//! `/race/CODE`: how a race ended.

use askama::Template;

use crate::model::id::RaceId;
use crate::model::runner::RunnerRole;
use crate::model::web_path::WebPath;
use crate::service::Viewer;
use crate::service::race::results::{self, ResultLine};
use crate::text::format::signed;
use crate::text::{Message, Text, names};
use crate::web::context::PageContext;
use crate::web::error::WebError;
use crate::web::layout::{self, PageHead};
use crate::web::parts::command::CommandHtml;
use crate::web::parts::table::{TableHtml, WebCell, WebColumn};
use crate::web::query::PageQuery;
use crate::web::reader::ReadQueue;
use crate::web::reply::WebReply;
use crate::web::resource::Resource;

const PLAYER: WebColumn = WebColumn::text(Message::LabelPlayer);
const SCORE: WebColumn = WebColumn::number(Message::LabelScore);
const RATED: &[WebColumn] = &[
    WebColumn::RANK,
    PLAYER,
    SCORE,
    WebColumn::number(Message::LabelRating),
];
const IN_A_ROOM: &[WebColumn] = &[
    WebColumn::RANK,
    PLAYER,
    SCORE,
    WebColumn::number(Message::WebLabelSeries),
];
const UNRATED: &[WebColumn] = &[WebColumn::RANK, PLAYER, SCORE];

pub(in crate::web) struct RacePage {
    id: RaceId,
    lines: Vec<ResultLine>,
}

impl Resource for RacePage {
    const QUEUE: ReadQueue = ReadQueue::Lists;

    async fn read(viewer: Viewer<'_>, code: &str, _: PageQuery) -> Result<Self, WebError> {
        let id = results::race_id(code)?;
        let lines = results::of_race(viewer, id).await?;
        Ok(RacePage { id, lines })
    }

    fn write(self, cx: &PageContext) -> WebReply {
        let head = PageHead {
            title: Some(self.title()),
            description: self.verdict(),
            path: WebPath::Race(self.id),
        };
        let challenge = cx.ssh_command(Some(&format!("challenge {}", self.id)));
        let body = RaceHtml {
            cx,
            page: &self,
            table: TableHtml::new(cx, self.columns(), self.lines.iter().map(cells)),
            command: CommandHtml::new(cx, Message::StandingsInvitation, challenge),
        };
        layout::page(cx, head, body)
    }
}

#[derive(Template)]
#[template(path = "race.html")]
struct RaceHtml<'a> {
    cx: &'a PageContext,
    page: &'a RacePage,
    table: TableHtml<'a>,
    command: CommandHtml<'a>,
}

impl RacePage {
    fn title(&self) -> Text {
        Message::WebTitleRace.with("code", self.id.to_string())
    }

    fn verdict(&self) -> Text {
        match self.lines.first() {
            Some(first) if first.score == 0 => Message::StandingsNobody.into(),
            Some(first) if first.place == 1 => {
                let name = names::runner(first.role, &first.name);
                Message::WebRaceWinner
                    .with("name", name)
                    .with("score", first.score)
            }
            _ => Message::RulesRace.into(),
        }
    }

    fn columns(&self) -> &'static [WebColumn] {
        if self.lines.iter().any(|line| line.rating_change.is_some()) {
            RATED
        } else if self.lines.iter().any(|line| line.series_wins.is_some()) {
            IN_A_ROOM
        } else {
            UNRATED
        }
    }
}

fn cells(line: &ResultLine) -> Vec<WebCell> {
    let runner = match line.role {
        RunnerRole::Entrant(_) | RunnerRole::Challenger(_) => {
            WebCell::Player(line.name.clone(), None)
        }
        role => WebCell::text(names::runner(role, &line.name)),
    };
    let record = match (line.rating_change, line.series_wins) {
        (Some(change), _) => WebCell::text(signed(change.points())),
        (None, Some(wins)) => WebCell::text(wins),
        (None, None) => WebCell::EMPTY,
    };
    vec![
        WebCell::text(line.place),
        runner,
        WebCell::link(line.score, line.game.map(WebPath::Game)),
        record,
    ]
}

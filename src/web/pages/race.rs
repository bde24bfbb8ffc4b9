//! `/race/CODE`: how a race ended.

use askama::Template;

use crate::commands::results::series_wins;
use crate::model::runner::RunnerRole;
use crate::model::standings::{self, RaceVerdict, Standing};
use crate::model::web_path::WebPath;
use crate::service::Viewer;
use crate::service::race::results::{self, SettledRace};
use crate::text::format::signed;
use crate::text::{Message, Text, names, race};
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
const NOTE: WebColumn = WebColumn::number(Message::LabelNote);
const RATED: &[WebColumn] = &[
    WebColumn::RANK,
    PLAYER,
    SCORE,
    NOTE,
    WebColumn::number(Message::LabelRating),
];
const IN_A_ROOM: &[WebColumn] = &[
    WebColumn::RANK,
    PLAYER,
    SCORE,
    NOTE,
    WebColumn::number(Message::WebLabelSeries).minor(),
];
const UNRATED: &[WebColumn] = &[WebColumn::RANK, PLAYER, SCORE, NOTE];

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
        let rows = standings.iter().map(|row| self.cells(row));
        let body = RaceHtml {
            cx,
            page: &self,
            headline: headline(&verdict),
            reason: race::reason(&verdict),
            has_missing_places: standings::has_missing_places(standings),
            table: TableHtml::new(cx, self.columns(), rows),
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

    fn columns(&self) -> &'static [WebColumn] {
        if self
            .0
            .standings
            .iter()
            .any(|row| row.rating_change.is_some())
        {
            RATED
        } else if self.0.race.room().is_some() {
            IN_A_ROOM
        } else {
            UNRATED
        }
    }

    fn cells(&self, row: &Standing) -> Vec<WebCell> {
        let runner = &row.runner;
        let name = match runner.player() {
            Some(_) => WebCell::Player(runner.name.clone(), None),
            None => WebCell::text(names::runner(runner.role, &runner.name)),
        };
        let is_challenger = matches!(runner.role, RunnerRole::Challenger(_));
        let note = match runner.has_resigned() {
            true => WebCell::text(Message::StandingsResigned),
            false if is_challenger => WebCell::text(Message::StandingsChallenger),
            false => WebCell::EMPTY,
        };
        let record = match (row.rating_change, series_wins(&self.0.race, row)) {
            (Some(change), _) => WebCell::text(signed(change.points())),
            (None, Some(wins)) if !is_challenger => WebCell::text(wins),
            (None, _) => WebCell::EMPTY,
        };
        // A challenger who is still running may be private.
        let replay = runner
            .game_id
            .filter(|_| !is_challenger || !runner.is_running());
        vec![
            row.place.map_or(WebCell::EMPTY, WebCell::text),
            name,
            WebCell::link(row.score, replay.map(WebPath::Game)),
            note,
            record,
        ]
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

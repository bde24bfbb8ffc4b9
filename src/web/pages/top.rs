//! `/top/MODE`: any leaderboard, with links to the others.

use askama::Template;

use crate::game::value_of;
use crate::model::leaderboard::Category;
use crate::model::rank_table::{Among, RankTable, TableQuery};
use crate::model::speed::FIRST_TIMED_EXPONENT;
use crate::model::table_choice::{TableChoice, TableSubject};
use crate::model::time::Day;
use crate::model::web_path::WebPath;
use crate::service::{Viewer, tables};
use crate::text::{Message, Text, names};
use crate::web::context::PageContext;
use crate::web::error::WebError;
use crate::web::layout::{self, NavLink, PageHead};
use crate::web::parts::command::CommandHtml;
use crate::web::parts::ranks;
use crate::web::query::PageQuery;
use crate::web::reader::ReadQueue;
use crate::web::reply::WebReply;
use crate::web::resource::Resource;

const ROWS: u16 = 100;
/// The tables of the fastest that have a link, as exponents. The first to open is that of 512.
const LAST_LINKED_EXPONENT: u8 = 13;
const FIRST_OPENED_EXPONENT: u8 = 9;

pub(in crate::web) struct TopPage {
    choice: TableChoice,
    today: Day,
    table: RankTable,
}

/// The table that an address names.
pub(in crate::web) fn choice(mode: &str, query: PageQuery) -> Result<TableChoice, WebError> {
    let named = Some(mode).filter(|mode| !mode.is_empty());
    let subject = named.map(str::parse).transpose();
    let subject = subject.map_err(|cause| WebError::UnknownTable(format!("Here {cause}.")))?;
    Ok(TableChoice {
        subject,
        ..query.table
    })
}

pub(in crate::web) async fn read_table(
    viewer: Viewer<'_>,
    choice: TableChoice,
    rows: u16,
) -> Result<RankTable, WebError> {
    let id = choice.table(viewer.services().now().day());
    let query = TableQuery {
        id: id.map_err(|cause| WebError::BadParameter(cause.to_owned()))?,
        among: Among::Everyone,
        limit: rows.into(),
    };
    Ok(tables::read(viewer, query).await?)
}

impl Resource for TopPage {
    const QUEUE: ReadQueue = ReadQueue::Lists;

    async fn read(viewer: Viewer<'_>, mode: &str, query: PageQuery) -> Result<Self, WebError> {
        let choice = choice(mode, query)?;
        Ok(TopPage {
            choice,
            today: viewer.services().now().day(),
            table: read_table(viewer, choice, query.limit.unwrap_or(ROWS)).await?,
        })
    }

    fn write(self, cx: &PageContext) -> WebReply {
        let head = PageHead {
            title: Some(Message::WebTitleTable.with("table", self.name(cx))),
            description: self.description(),
            path: WebPath::Table(self.choice),
        };
        let body = TopHtml {
            cx,
            page: &self,
            link_rows: self.link_rows(cx),
        };
        layout::page(cx, head, body)
    }
}

#[derive(Template)]
#[template(path = "top.html")]
struct TopHtml<'a> {
    cx: &'a PageContext,
    page: &'a TopPage,
    link_rows: Vec<Vec<NavLink>>,
}

impl TopPage {
    fn day(&self) -> Day {
        self.choice.day.unwrap_or(self.today)
    }

    fn name(&self, cx: &PageContext) -> String {
        let subject = self.choice.subject();
        if subject == TableSubject::Daily {
            return cx
                .text(Message::TitleDaily.with("day", self.day().to_string()))
                .into();
        }
        let mut words = vec![Text::from(names::table(subject))];
        words.extend(self.choice.bots.then(|| Message::KeyBots.into()));
        words.extend(self.choice.week.then(|| Message::PeriodWeek.into()));
        words.extend(
            self.choice
                .exponent
                .map(|exponent| Message::WebFastestTo.with("tile", tile(exponent))),
        );
        let words: Vec<_> = words.into_iter().map(|word| cx.text(word)).collect();
        words.join(" · ")
    }

    fn rules(&self) -> Message {
        match self.choice.subject() {
            TableSubject::Mode(mode) => names::rules(Category::Solo(mode)),
            TableSubject::Daily => Message::RulesDaily,
            TableSubject::Race => Message::RulesRace,
            TableSubject::Rating => Message::WebRulesRating,
        }
    }

    fn player_count(&self) -> Text {
        Message::Players.with("count", self.table.total)
    }

    fn description(&self) -> Text {
        let Some(first) = self.table.rows.first() else {
            return self.rules().into();
        };
        let text = Message::WebAboutTable.with("name", &first.name);
        text.with("players", self.player_count())
            .with("rules", self.rules())
    }

    /// The subjects, and then the other tables of this one.
    fn link_rows(&self, cx: &PageContext) -> Vec<Vec<NavLink>> {
        let link = |text: Text, choice: TableChoice, is_current| NavLink {
            text: cx.text(text).into(),
            address: cx.link(WebPath::Table(choice)),
            is_current,
        };
        let current = self.choice.subject();
        let to_subject = |subject| {
            link(
                names::table(subject).into(),
                TableChoice::from(subject),
                subject == current,
            )
        };
        let mut rows = vec![TableSubject::all().map(to_subject).collect()];
        for row in [self.variants(), self.tiles()] {
            let links = row
                .into_iter()
                .map(|(text, choice, is_current)| link(text, choice, is_current));
            rows.push(links.collect());
        }
        rows.retain(|row: &Vec<_>| !row.is_empty());
        rows
    }

    fn variants(&self) -> Vec<(Text, TableChoice, bool)> {
        let TableChoice {
            week,
            bots,
            exponent,
            ..
        } = self.choice;
        let plain = TableChoice::from(self.choice.subject());
        let is_plain = !week && !bots && exponent.is_none();
        let all_time = (Message::PeriodAllTime.into(), plain, is_plain);
        let weekly = (
            Message::PeriodWeek.into(),
            TableChoice {
                week: true,
                ..plain
            },
            week,
        );
        match self.choice.subject() {
            TableSubject::Mode(_) => {
                let fastest = TableChoice {
                    exponent: Some(FIRST_OPENED_EXPONENT),
                    ..plain
                };
                vec![
                    all_time,
                    weekly,
                    (Message::KeyFastest.into(), fastest, exponent.is_some()),
                    (
                        Message::KeyBots.into(),
                        TableChoice {
                            bots: true,
                            ..plain
                        },
                        bots,
                    ),
                ]
            }
            TableSubject::Race => vec![all_time, weekly],
            TableSubject::Daily => self.days(),
            TableSubject::Rating => Vec::new(),
        }
    }

    /// Today, and the days around the one that is shown.
    fn days(&self) -> Vec<(Text, TableChoice, bool)> {
        let daily = TableChoice::from(TableSubject::Daily);
        let mut links = vec![(Message::PeriodDay.into(), daily, self.day() == self.today)];
        let newest = (self.day().0 + 1).min(self.today.0 - 1);
        for day in [0, 1, 2].map(|back| Day(newest - back)) {
            let choice = TableChoice {
                day: Some(day),
                ..daily
            };
            links.push((day.to_string().into(), choice, day == self.day()));
        }
        links
    }

    fn tiles(&self) -> Vec<(Text, TableChoice, bool)> {
        let Some(current) = self.choice.exponent else {
            return Vec::new();
        };
        let link = |exponent| {
            let choice = TableChoice {
                exponent: Some(exponent),
                ..self.choice
            };
            (tile(exponent), choice, exponent == current)
        };
        (FIRST_TIMED_EXPONENT..=LAST_LINKED_EXPONENT)
            .map(link)
            .collect()
    }
}

fn tile(exponent: u8) -> Text {
    value_of(exponent).to_string().into()
}

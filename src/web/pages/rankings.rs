//! `/top/MODE`: any leaderboard, with links to the others.

use askama::Template;

use crate::game::value_of;
use crate::model::rankings::{
    Category, FIRST_OPENED_EXPONENT, FIRST_TIMED_EXPONENT, TableChoice, TableSubject,
};
use crate::model::site::WebPath;
use crate::model::time::Day;
use crate::service::{Viewer, rankings};
use crate::text::{Message, Text, names};
use crate::web::layout::{self, NavLink, PageContext, PageHead};
use crate::web::parts::{CommandHtml, Ranks};
use crate::web::query::{PageQuery, TABLE_PARAMETERS, table_choice};
use crate::web::reply::{WebError, WebReply};
use crate::web::request::Resource;

const ROWS: u16 = 100;
/// The tables of the fastest have a link up to the tile with this exponent.
const LAST_LINKED_EXPONENT: u8 = 13;

pub(in crate::web) struct TopPage {
    choice: TableChoice,
    today: Day,
    subjects: Vec<TableSubject>,
    ranks: Ranks,
    /// The page's number, from 1.
    number: u16,
    /// The `limit` that was asked for.
    limit: Option<u16>,
}

impl Resource for TopPage {
    const PARAMETERS: &[&str] = TABLE_PARAMETERS;

    async fn read(viewer: Viewer<'_>, mode: &str, query: PageQuery) -> Result<Self, WebError> {
        let choice = table_choice(mode, query)?;
        let today = viewer.services().now().day();
        if choice.day.is_some_and(|day| day > today || day < Day(0)) {
            return Err(WebError::UnknownDaily(today));
        }
        let number = query.page.unwrap_or(1);
        Ok(TopPage {
            choice,
            today,
            subjects: rankings::subjects(viewer),
            ranks: Ranks::read(viewer, choice, query.limit.unwrap_or(ROWS), number).await?,
            number,
            limit: query.limit,
        })
    }

    fn write(self, cx: &PageContext) -> WebReply {
        let head = PageHead {
            title: Some(Message::WebTitleTable.with("table", self.name(cx))),
            description: self.description(),
            path: WebPath::TablePage(self.choice, self.number),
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

    fn rules(&self) -> Text {
        match self.choice.subject() {
            TableSubject::Mode(mode) => names::rules(Category::Solo(mode)),
            TableSubject::Daily => names::rules(Category::Daily),
            TableSubject::Race => names::rules(Category::Race),
            TableSubject::Rating => Message::WebRulesRating.into(),
        }
    }

    fn player_count(&self) -> Text {
        Message::Players.with("count", self.ranks.table.total)
    }

    fn description(&self) -> Text {
        let Some(first) = self.ranks.table.rows.first().filter(|row| row.rank == 1) else {
            return self.rules();
        };
        let text = Message::WebAboutTable.with("name", &first.name);
        text.with("players", self.player_count())
            .with("rules", self.rules())
    }

    fn rows_in_page(&self) -> usize {
        self.limit.unwrap_or(ROWS).into()
    }

    fn page_count(&self) -> usize {
        self.ranks.table.total.div_ceil(self.rows_in_page())
    }

    fn has_missing_places(&self) -> bool {
        let before = self.rows_in_page() * usize::from(self.number - 1);
        let places = self.ranks.table.total.saturating_sub(before);
        self.ranks.table.rows.len() < places.min(self.rows_in_page())
    }

    /// Returns the link to a page of the table, or `None` if it has no such page.
    fn link_to_page(&self, cx: &PageContext, number: usize) -> Option<String> {
        let number = u16::try_from(number).ok()?;
        let link = cx.link(WebPath::TablePage(self.choice, number));
        let mark = if link.contains('?') { '&' } else { '?' };
        let limit = self.limit.map(|limit| format!("{mark}limit={limit}"));
        let exists = (1..=self.page_count()).contains(&number.into());
        exists.then(|| link + &limit.unwrap_or_default())
    }

    fn page_before(&self, cx: &PageContext) -> Option<String> {
        self.link_to_page(cx, self.page_count().min(usize::from(self.number) - 1))
    }

    fn next_page(&self, cx: &PageContext) -> Option<String> {
        self.link_to_page(cx, usize::from(self.number) + 1)
    }

    /// Returns the rows of links: the subjects, and then the other tables of this subject.
    fn link_rows(&self, cx: &PageContext) -> Vec<Vec<NavLink>> {
        let to_link = |tab: TableTab| NavLink {
            text: cx.text(tab.text).into(),
            address: cx.link(WebPath::Table(tab.choice)),
            is_current: tab.is_current,
        };
        let rows = [self.subjects(), self.variants(), self.tiles()].into_iter();
        let filled = rows.filter(|row| !row.is_empty());
        filled
            .map(|row| row.into_iter().map(to_link).collect())
            .collect()
    }

    fn subjects(&self) -> Vec<TableTab> {
        let current = self.choice.subject();
        let tab =
            |subject| TableTab::new(names::table(subject), subject.into(), subject == current);
        self.subjects.iter().copied().map(tab).collect()
    }

    fn variants(&self) -> Vec<TableTab> {
        let TableChoice {
            week,
            bots,
            exponent,
            ..
        } = self.choice;
        let plain = TableChoice::from(self.choice.subject());
        let is_plain = !week && !bots && exponent.is_none();
        let mut tabs = vec![
            TableTab::new(Message::PeriodAllTime, plain, is_plain),
            TableTab::new(
                Message::PeriodWeek,
                TableChoice {
                    week: true,
                    ..plain
                },
                week,
            ),
        ];
        match self.choice.subject() {
            TableSubject::Mode(_) => {
                let fastest = TableChoice {
                    exponent: Some(FIRST_OPENED_EXPONENT),
                    ..plain
                };
                let of_bots = TableChoice {
                    bots: true,
                    ..plain
                };
                tabs.push(TableTab::new(
                    Message::KeyFastest,
                    fastest,
                    exponent.is_some(),
                ));
                tabs.push(TableTab::new(Message::KeyBots, of_bots, bots));
                tabs
            }
            TableSubject::Race => tabs,
            TableSubject::Daily => self.days(),
            TableSubject::Rating => Vec::new(),
        }
    }

    /// Returns the tabs for today, and for the days around the one that is shown.
    fn days(&self) -> Vec<TableTab> {
        let daily = TableChoice::from(TableSubject::Daily);
        let mut tabs = vec![TableTab::new(
            Message::PeriodDay,
            daily,
            self.day() == self.today,
        )];
        let newest = (self.day().0 + 1).min(self.today.0 - 1);
        for day in [0, 1, 2].map(|back| Day(newest - back)) {
            let choice = TableChoice {
                day: Some(day),
                ..daily
            };
            tabs.push(TableTab::new(day.to_string(), choice, day == self.day()));
        }
        tabs
    }

    fn tiles(&self) -> Vec<TableTab> {
        let Some(current) = self.choice.exponent else {
            return Vec::new();
        };
        let tab = |exponent| {
            let choice = TableChoice {
                exponent: Some(exponent),
                ..self.choice
            };
            TableTab::new(tile(exponent), choice, exponent == current)
        };
        (FIRST_TIMED_EXPONENT..=LAST_LINKED_EXPONENT)
            .map(tab)
            .collect()
    }
}

struct TableTab {
    text: Text,
    choice: TableChoice,
    is_current: bool,
}

impl TableTab {
    fn new(text: impl Into<Text>, choice: TableChoice, is_current: bool) -> TableTab {
        TableTab {
            text: text.into(),
            choice,
            is_current,
        }
    }
}

fn tile(exponent: u8) -> Text {
    value_of(exponent).to_string().into()
}

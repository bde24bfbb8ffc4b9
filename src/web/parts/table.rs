//! A table of names, figures and links.

use std::borrow::Cow;

use askama::Template;
use askama::filters::HtmlSafe;

use crate::model::name::Name;
use crate::model::web_path::WebPath;
use crate::text::{Message, Text};
use crate::web::context::PageContext;

#[derive(Clone, Copy)]
pub(in crate::web) struct WebColumn {
    heading: Message,
    /// The classes of `site.css`.
    style: &'static str,
    is_minor: bool,
}

impl WebColumn {
    pub const RANK: WebColumn = WebColumn::styled(Message::LabelPlace, "rank");

    pub const fn text(heading: Message) -> WebColumn {
        WebColumn::styled(heading, "text")
    }

    pub const fn number(heading: Message) -> WebColumn {
        WebColumn::styled(heading, "number")
    }

    const fn styled(heading: Message, style: &'static str) -> WebColumn {
        WebColumn {
            heading,
            style,
            is_minor: false,
        }
    }

    /// A narrow table leaves it out.
    pub const fn minor(self) -> WebColumn {
        WebColumn {
            is_minor: true,
            ..self
        }
    }
}

pub(in crate::web) enum WebCell {
    Text(Text),
    Link(Text, WebPath),
    Tile(u64),
    /// With the page that shows their game, if they are playing it now.
    Player(Name, Option<WebPath>),
}

impl WebCell {
    pub const EMPTY: WebCell = WebCell::Text(Text::EMPTY);

    pub fn text(text: impl Into<Text>) -> WebCell {
        WebCell::Text(text.into())
    }

    /// It is plain text if there is no page to go to.
    pub fn link(text: impl Into<Text>, page: impl Into<Option<WebPath>>) -> WebCell {
        match page.into() {
            Some(page) => WebCell::Link(text.into(), page),
            None => WebCell::text(text),
        }
    }
}

#[derive(Template)]
#[template(path = "parts/table.html")]
pub(in crate::web) struct TableHtml<'a> {
    cx: &'a PageContext,
    columns: &'static [WebColumn],
    rows: Vec<Vec<WebCell>>,
    if_empty: Option<Cow<'static, str>>,
}

impl HtmlSafe for TableHtml<'_> {}

impl<'a> TableHtml<'a> {
    pub fn new(
        cx: &'a PageContext,
        columns: &'static [WebColumn],
        rows: impl Iterator<Item = Vec<WebCell>>,
    ) -> TableHtml<'a> {
        TableHtml {
            cx,
            columns,
            rows: rows.collect(),
            if_empty: None,
        }
    }

    /// A sentence to show in place of a table with no rows.
    pub fn or_else(self, sentence: Message) -> TableHtml<'a> {
        let if_empty = Some(self.cx.text(sentence));
        TableHtml { if_empty, ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }
}

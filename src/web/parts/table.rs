//! A table of names, figures and links, as HTML.

use askama::Template;
use askama::filters::HtmlSafe;

use crate::model::web_path::WebPath;
use crate::text::table::{Cell, Column, ColumnKind, Table, WhenNarrow};
use crate::text::{Message, Text};
use crate::web::context::PageContext;

#[derive(Template)]
#[template(path = "parts/table.html")]
pub(in crate::web) struct TableHtml<'a> {
    cx: &'a PageContext,
    table: Table,
}

impl HtmlSafe for TableHtml<'_> {}

impl<'a> TableHtml<'a> {
    pub fn new(cx: &'a PageContext, table: Table) -> TableHtml<'a> {
        TableHtml { cx, table }
    }

    pub fn is_empty(&self) -> bool {
        self.table.row_count == 0
    }

    /// Names the column's classes in `site.css`.
    fn classes(&self, column: &Column) -> String {
        let kind = match column.kind {
            ColumnKind::Rank => "rank",
            ColumnKind::Text => "text",
            ColumnKind::Number => "number",
        };
        let minor = if column.when_narrow == WhenNarrow::Drop {
            " minor"
        } else {
            ""
        };
        format!("{kind}{minor}")
    }
}

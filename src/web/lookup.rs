//! From the words of an address to the table that they name.

use super::error::WebError;
use super::query::PageQuery;
use crate::model::rank_table::{Among, RankTable, TableQuery};
use crate::model::table_choice::TableChoice;
use crate::service::{Viewer, rankings};
use crate::text::Message;

/// The table that an address names.
pub(super) fn table_choice(mode: &str, query: PageQuery) -> Result<TableChoice, WebError> {
    let named = Some(mode).filter(|mode| !mode.is_empty());
    let subject = named.map(str::parse).transpose();
    let subject = subject.or(Err(WebError::UnknownTable))?;
    Ok(TableChoice {
        subject,
        ..query.table
    })
}

/// One page of a table. Pages count from 1, and each has `rows` places.
pub(super) async fn read_table(
    viewer: Viewer<'_>,
    choice: TableChoice,
    rows: u16,
    page: u16,
) -> Result<RankTable, WebError> {
    let id = choice
        .table(viewer.services().now().day())
        .map_err(|conflict| {
            let options = format!("?{}", conflict.options().join(", ?"));
            WebError::BadParameter(Message::WebBadOptions.with("options", options))
        })?;
    let query = TableQuery {
        id,
        among: Among::Everyone,
        skip: usize::from(rows) * usize::from(page - 1),
        limit: rows.into(),
    };
    Ok(rankings::read(viewer, query).await?)
}

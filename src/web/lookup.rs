//! From the words of an address to the table that they name.

use super::error::WebError;
use super::query::PageQuery;
use crate::model::rank_table::{Among, RankTable, TableQuery};
use crate::model::table_choice::TableChoice;
use crate::service::{Viewer, tables};

/// The table that an address names.
pub(super) fn table_choice(mode: &str, query: PageQuery) -> Result<TableChoice, WebError> {
    let named = Some(mode).filter(|mode| !mode.is_empty());
    let subject = named.map(str::parse).transpose();
    let subject = subject.map_err(|cause| WebError::UnknownTable(format!("Here {cause}.")))?;
    Ok(TableChoice {
        subject,
        ..query.table
    })
}

pub(super) async fn read_table(
    viewer: Viewer<'_>,
    choice: TableChoice,
    rows: u16,
) -> Result<RankTable, WebError> {
    let id = choice.table(viewer.services().now().day());
    let query = TableQuery {
        id: id.map_err(|cause| WebError::BadParameter(cause.explain("?")))?,
        among: Among::Everyone,
        limit: rows.into(),
    };
    Ok(tables::read(viewer, query).await?)
}

//! How servers that share a PostgreSQL database hear of each other's changes.
//!
//! Every write takes the next revision, which locks the `site` row until it
//! commits. Revisions therefore commit in order and without gaps, and a server
//! that reads all rows after the last one it saw has missed nothing.

use std::net::IpAddr;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sqlx::postgres::PgListener;

use super::open::Pools;
use super::sql::{Row, values};
use super::{Result, Sql, Store, StoreError};
use crate::model::event::Event;
use crate::model::id::{PlayerId, ServerId};
use crate::model::name::Name;
use crate::model::time::Timestamp;

const CHANNEL: &str = "ssh2048";

pub(crate) type Revision = i64;

pub(crate) struct Change {
    pub revision: Revision,
    pub server: ServerId,
    /// `None` if they cannot be read.
    pub events: Option<Vec<Event>>,
}

/// A line of `admin who`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RosterEntry {
    pub player: PlayerId,
    pub name: Name,
    pub address: IpAddr,
    pub since: Timestamp,
    pub server: ServerId,
}

fn encode(value: &(impl Serialize + ?Sized)) -> Result<Vec<u8>> {
    postcard::to_allocvec(value).map_err(|_| StoreError::Damaged("change"))
}

fn decode<T: DeserializeOwned>(row: &mut Row) -> Result<Option<T>> {
    Ok(postcard::from_bytes(&row.get::<Vec<u8>>()?).ok())
}

impl Sql {
    pub async fn revision(&mut self) -> Result<Revision> {
        self.value("SELECT revision FROM site", values![]).await?.ok_or(StoreError::Damaged("site"))
    }

    pub async fn next_revision(&mut self) -> Result<Revision> {
        let text = "UPDATE site SET revision = revision + 1 RETURNING revision";
        self.value(text, values![]).await?.ok_or(StoreError::Damaged("site"))
    }

    pub async fn publish(
        &mut self,
        revision: Revision,
        server: ServerId,
        events: &[Event],
        now: Timestamp,
    ) -> Result<()> {
        let text = "WITH added AS (INSERT INTO changes VALUES (?, ?, ?, ?)) SELECT pg_notify(?, '')";
        self.run(text, values![revision, server, now, encode(events)?, CHANNEL]).await
    }

    pub async fn changes_after(&mut self, seen: Revision) -> Result<Vec<Change>> {
        let text = "SELECT revision, server, events FROM changes WHERE revision > ? ORDER BY revision";
        self.rows(text, values![seen], |row| {
            Ok(Change { revision: row.get()?, server: row.get()?, events: decode(row)? })
        })
        .await
    }

    /// Deletes old changes, and the rosters of servers that have made none since.
    pub async fn trim_journal(&mut self, before: Timestamp) -> Result<()> {
        self.run("DELETE FROM changes WHERE made_at < ?", values![before]).await?;
        self.run("DELETE FROM rosters WHERE server NOT IN (SELECT server FROM changes)", values![]).await
    }

    pub async fn put_roster(&mut self, server: ServerId, visitors: &[RosterEntry]) -> Result<()> {
        let text = "INSERT INTO rosters VALUES (?, ?) ON CONFLICT (server) DO UPDATE SET visitors = excluded.visitors";
        self.run(text, values![server, encode(visitors)?]).await
    }

    pub async fn rosters(&mut self) -> Result<Vec<RosterEntry>> {
        let rosters =
            self.rows("SELECT visitors FROM rosters", values![], decode::<Vec<RosterEntry>>).await?;
        Ok(rosters.into_iter().flatten().flatten().collect())
    }
}

impl Store {
    /// Calls `wake` when any server publishes, for ever. Wake-ups can be missed, so poll as well.
    pub async fn listen(&self, wake: impl Fn()) {
        let Pools::Postgres { readers, .. } = &self.pools else { return };
        loop {
            if let Ok(mut listener) = PgListener::connect_with(readers).await
                && listener.listen(CHANNEL).await.is_ok()
            {
                while listener.recv().await.is_ok() {
                    wake();
                }
            }
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }
}

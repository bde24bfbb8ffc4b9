//! The tables through which servers that share a PostgreSQL database hear of each other's changes.
//!
//! Every write takes the next revision, which locks the `site` row until it
//! commits. Revisions therefore commit in order and without gaps, and a server
//! that reads all rows after the last one it saw has missed nothing.

use std::time::Duration;

use sqlx::postgres::PgListener;

use super::value::values;
use super::{Result, Sql, Store, StoreError};
use crate::model::id::ServerId;
use crate::model::time::Timestamp;

const CHANNEL: &str = "ssh2048";

pub(crate) type Revision = i64;

/// What one transaction told the other servers.
pub(crate) struct JournalEntry {
    pub revision: Revision,
    pub server: ServerId,
    pub events: Vec<u8>,
}

impl Sql {
    pub async fn revision(&mut self) -> Result<Revision> {
        self.value("SELECT revision FROM site", values![])
            .await?
            .ok_or(StoreError::Damaged("site"))
    }

    pub async fn next_revision(&mut self) -> Result<Revision> {
        let text = "UPDATE site SET revision = revision + 1 RETURNING revision";
        self.value(text, values![])
            .await?
            .ok_or(StoreError::Damaged("site"))
    }

    pub async fn append_to_journal(
        &mut self,
        revision: Revision,
        server: ServerId,
        events: Vec<u8>,
        now: Timestamp,
    ) -> Result<()> {
        let text =
            "WITH added AS (INSERT INTO changes VALUES (?, ?, ?, ?)) SELECT pg_notify(?, '')";
        self.run(text, values![revision, server, now, events, CHANNEL])
            .await
    }

    pub async fn journal_after(&mut self, seen: Revision) -> Result<Vec<JournalEntry>> {
        let text =
            "SELECT revision, server, events FROM changes WHERE revision > ? ORDER BY revision";
        self.rows(text, values![seen], |row| {
            Ok(JournalEntry {
                revision: row.get()?,
                server: row.get()?,
                events: row.get()?,
            })
        })
        .await
    }

    /// Deletes old changes, and the rosters of servers that have made none since.
    pub async fn trim_journal(&mut self, before: Timestamp) -> Result<()> {
        self.run("DELETE FROM changes WHERE made_at < ?", values![before])
            .await?;
        self.run(
            "DELETE FROM rosters WHERE server NOT IN (SELECT server FROM changes)",
            values![],
        )
        .await
    }

    pub async fn put_roster(&mut self, server: ServerId, roster: Vec<u8>) -> Result<()> {
        let text = "INSERT INTO rosters VALUES (?, ?)
                    ON CONFLICT (server) DO UPDATE SET visitors = excluded.visitors";
        self.run(text, values![server, roster]).await
    }

    pub async fn rosters(&mut self) -> Result<Vec<Vec<u8>>> {
        self.column("SELECT visitors FROM rosters", values![]).await
    }
}

impl Store {
    /// Calls `wake` when any server publishes, for ever. Wake-ups can be missed, so poll as well.
    pub async fn listen(&self, wake: impl Fn()) {
        let Some(readers) = self.postgres_readers() else {
            return;
        };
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

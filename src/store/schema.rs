//! Versioned migrations. A released migration is never edited.

use super::value::values;
use super::{Result, Sql, StoreError};

struct Migration {
    sqlite: &'static str,
    postgres: &'static str,
}

const MIGRATIONS: &[Migration] = &[Migration {
    sqlite: include_str!("migrations/0001.sqlite.sql"),
    postgres: include_str!("migrations/0001.postgres.sql"),
}];

pub(super) const VERSION: i64 = MIGRATIONS.len() as i64;

impl Sql {
    /// 0 for an empty database.
    pub(super) async fn schema_version(&mut self) -> Result<i64> {
        let tables = if self.is_postgres() {
            "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()"
        } else {
            "SELECT name FROM sqlite_schema WHERE type = 'table'"
        };
        let tables: Vec<String> = self.column(tables, values![]).await?;
        if tables.is_empty() {
            return Ok(0);
        }
        if !tables.iter().any(|table| table == "site") {
            return Err(StoreError::Foreign);
        }
        match self
            .value("SELECT schema_version FROM site", values![])
            .await?
        {
            Some(version @ 1..=VERSION) => Ok(version),
            Some(version) if version > VERSION => Err(StoreError::Newer(version)),
            _ => Err(StoreError::Damaged("schema version")),
        }
    }

    pub(super) async fn migrate(&mut self) -> Result<()> {
        if self.is_postgres() {
            // Servers that start together take turns, and the later ones find nothing to do.
            self.script("SELECT pg_advisory_xact_lock(2048)").await?;
        }
        let version = self.schema_version().await?;
        for migration in MIGRATIONS.iter().skip(version as usize) {
            self.script(if self.is_postgres() {
                migration.postgres
            } else {
                migration.sqlite
            })
            .await?;
        }
        if version == 0 {
            let secret = rand::random::<[u8; 32]>().to_vec();
            self.run("INSERT INTO site VALUES (0, ?, 0, 0)", values![secret])
                .await?;
        }
        self.run("UPDATE site SET schema_version = ?", values![VERSION])
            .await
    }
}

//! Versioned migrations. A released migration is never edited.

use super::value::values;
use super::{Result, Sql, StoreError};

struct Migration {
    sqlite: &'static str,
    postgres: &'static str,
}

const MIGRATIONS: &[Migration] = &[
    Migration {
        sqlite: include_str!("migrations/0001.sqlite.sql"),
        postgres: include_str!("migrations/0001.postgres.sql"),
    },
    Migration {
        sqlite: include_str!("migrations/0002.sql"),
        postgres: include_str!("migrations/0002.sql"),
    },
];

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

    /// Whether PostgreSQL would let this user migrate and write. For SQLite, the file's mode says.
    pub(super) async fn check_may_write(&mut self, version: i64) -> Result<()> {
        if !self.is_postgres() {
            return Ok(());
        }
        let mut conditions = vec!["current_setting('transaction_read_only') = 'off'"];
        if version < VERSION {
            conditions.push("has_schema_privilege(current_schema(), 'CREATE')");
        }
        if version > 0 {
            conditions.push("has_table_privilege('site', 'UPDATE')");
        }
        let text = format!("SELECT 1::bigint WHERE {}", conditions.join(" AND "));
        let allowed: Option<i64> = self.value(&text, values![]).await?;
        allowed.map(drop).ok_or(StoreError::ReadOnly)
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

//! Versioned migrations. A released migration is never edited.

use super::open::Pools;
use super::sql::values;
use super::{Access, Result, Sql, Store, StoreError};

struct Migration {
    sqlite: &'static str,
    postgres: &'static str,
}

const MIGRATIONS: &[Migration] = &[Migration {
    sqlite: include_str!("migrations/0001.sqlite.sql"),
    postgres: include_str!("migrations/0001.postgres.sql"),
}];

const VERSION: i64 = MIGRATIONS.len() as i64;

impl Store {
    /// Checks whose database this is before anything is written, then brings it up to date.
    pub(super) async fn prepare(&self, access: Access) -> Result<()> {
        let version = self.read().await?.schema_version().await?;
        match (access, version) {
            (Access::Read, 0) => return Err(StoreError::Missing),
            (Access::Read, VERSION) => return Ok(()),
            (Access::Read, _) => return Err(StoreError::Older),
            (Access::Serve | Access::Archive, _) => {}
        }
        if let (Pools::Sqlite { writer, .. }, Access::Serve) = (&self.pools, access) {
            Sql::Sqlite(writer.acquire().await?).script("PRAGMA journal_mode = WAL").await?;
        }
        if version < VERSION {
            let mut sql = self.write().await?;
            sql.migrate().await?;
            sql.commit().await?;
        }
        Ok(())
    }
}

impl Sql {
    /// 0 for an empty database.
    async fn schema_version(&mut self) -> Result<i64> {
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
        match self.value("SELECT schema_version FROM site", values![]).await? {
            Some(version @ 1..=VERSION) => Ok(version),
            Some(version) if version > VERSION => Err(StoreError::Newer(version)),
            _ => Err(StoreError::Damaged("schema version")),
        }
    }

    async fn migrate(&mut self) -> Result<()> {
        if self.is_postgres() {
            // Servers that start together take turns, and the later ones find nothing to do.
            self.script("SELECT pg_advisory_xact_lock(2048)").await?;
        }
        let version = self.schema_version().await?;
        for migration in MIGRATIONS.iter().skip(version as usize) {
            self.script(if self.is_postgres() { migration.postgres } else { migration.sqlite }).await?;
        }
        if version == 0 {
            let secret = rand::random::<[u8; 32]>().to_vec();
            self.run("INSERT INTO site VALUES (0, ?, 0, 0)", values![secret]).await?;
        }
        self.run("UPDATE site SET schema_version = ?", values![VERSION]).await
    }
}

//! Versioned migrations. A released migration is never edited.
//!
//! A migration only adds, and lists itself in `schemas`, so that servers of the release before can
//! go on using the database.

use std::time::Duration;

use tokio::time::sleep;

use super::value::values;
use super::{Result, Sql, StoreError};

/// Includes a migration's scripts, for SQLite and for PostgreSQL.
macro_rules! migration {
    ($both:literal) => { migration!($both, $both) };
    ($($engine:literal),*) => { ($(include_str!(concat!("migrations/", $engine, ".sql"))),*) };
}

const MIGRATIONS: &[(&str, &str)] = &[
    migration!("0001.sqlite", "0001.postgres"),
    migration!("0002"),
    migration!("0003.sqlite", "0003.postgres"),
    migration!("0004.sqlite", "0004.postgres"),
    migration!("0005"),
    migration!("0006"),
    migration!("0007"),
    migration!("0008.sqlite", "0008.postgres"),
    migration!("0009"),
    migration!("0010.sqlite", "0010.postgres"),
    migration!("0011"),
];
/// Before this schema there is no `current_games`, and servers hold no leases.
const FIRST_WITH_PROGRESS: i64 = 3;
/// Before this schema, a database does not say whether its site is for members.
pub(super) const FIRST_WITH_ACCESS: i64 = 7;
/// A server that knows only older schemas would run every race as three minutes of classic.
pub(super) const FIRST_WITH_FORMATS: i64 = 10;
/// Servers of release 0.1.0, which hold no leases, write at least this often.
const OLD_HEARTBEAT: Duration = Duration::from_secs(3);

pub(super) const VERSION: i64 = MIGRATIONS.len() as i64;

impl Sql {
    pub(super) async fn table_names(&mut self) -> Result<Vec<String>> {
        let text = if self.is_postgres() {
            "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()"
        } else {
            "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
        };
        self.all(text, values![]).await
    }

    /// Returns the schema's version, which is 0 for an empty database. It may be above [`VERSION`],
    /// if that newer schema allows this release.
    pub(super) async fn schema_version(&mut self) -> Result<i64> {
        let tables = self.table_names().await?;
        if tables.is_empty() {
            return Ok(0);
        }
        if !tables.iter().any(|table| table == "site") {
            return Err(StoreError::Foreign);
        }
        match self
            .one("SELECT schema_version FROM site", values![])
            .await?
        {
            Some(version @ 1..=VERSION) => Ok(version),
            Some(version) if version > VERSION => {
                let has_list = tables.iter().any(|table| table == "schemas");
                if has_list && self.allows_this_release(version).await? {
                    return Ok(version);
                }
                Err(StoreError::Newer(version))
            }
            _ => Err(StoreError::Damaged("schema version")),
        }
    }

    async fn allows_this_release(&mut self, version: i64) -> Result<bool> {
        let text = "SELECT oldest_known FROM schemas WHERE version = ?";
        let oldest_known: Option<i64> = self.one(text, values![version]).await?;
        Ok(oldest_known.is_some_and(|oldest| oldest <= VERSION))
    }

    /// Returns the table or view that games are read from, in a database that may have an older
    /// schema.
    pub(super) async fn games_table(&mut self) -> Result<&'static str> {
        let has_progress = self.schema_version().await? >= FIRST_WITH_PROGRESS;
        Ok(if has_progress {
            "current_games"
        } else {
            "games"
        })
    }

    /// Fails if servers of release 0.1.0 are running, since they could not save after the upgrade.
    async fn check_no_old_servers(&mut self) -> Result<()> {
        let text = "SELECT revision FROM site";
        let before: Option<i64> = self.one(text, values![]).await?;
        sleep(OLD_HEARTBEAT).await;
        if self.one(text, values![]).await? != before {
            return Err(StoreError::OlderServers);
        }
        Ok(())
    }

    /// Checks that PostgreSQL would let this user migrate and write. For SQLite, the file's mode is
    /// checked elsewhere.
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
        let allowed: Option<i64> = self.one(&text, values![]).await?;
        allowed.map(drop).ok_or(StoreError::ReadOnly)
    }

    /// Waits for any migration or restore that is under way, and keeps others out until this
    /// transaction ends. Returns the schema's version.
    pub(super) async fn lock_schema(&mut self) -> Result<i64> {
        if self.is_postgres() {
            self.script("SELECT pg_advisory_xact_lock(2048)").await?;
        }
        self.schema_version().await
    }

    /// Creates the site, or brings its schema up to date.
    pub(super) async fn migrate(&mut self) -> Result<()> {
        let version = self.lock_schema().await?;
        if version >= VERSION {
            return Ok(());
        }
        if self.is_postgres() && (1..FIRST_WITH_PROGRESS).contains(&version) {
            self.check_no_old_servers().await?;
        }
        if version > 0 {
            tracing::info!(from = version, to = VERSION, "migrating the database");
        }
        self.run_migrations(version, VERSION).await?;
        if version == 0 {
            let secret = rand::random::<[u8; 32]>().to_vec();
            let text = "INSERT INTO site (schema_version, secret, servers, revision)
                        VALUES (?, ?, 0, 0)";
            self.run(text, values![VERSION, secret]).await?;
        }
        Ok(())
    }

    /// Takes the tables from one version to another. From version 0, `site` is left with no row.
    pub(super) async fn run_migrations(&mut self, from: i64, to: i64) -> Result<()> {
        for (sqlite, postgres) in MIGRATIONS.iter().take(to as usize).skip(from as usize) {
            let script = if self.is_postgres() { postgres } else { sqlite };
            self.script(script).await?;
        }
        self.run("UPDATE site SET schema_version = ?", values![to])
            .await
    }
}

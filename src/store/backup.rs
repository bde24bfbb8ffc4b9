//! Backing up and restoring between any two engines, and verifying a database by replaying its games.
//!
//! A backup has the schema of the database that it was made from. The tables and columns to copy
//! are read from the migrations, so a new one cannot be forgotten.

use std::collections::HashMap;
use std::time::Duration;

use super::play::{COLUMNS, read_record};
use super::schema::{FIRST_WITH_ACCESS, VERSION};
use super::value::{Row, Value, rows_of, values};
use super::{Access, Result, Sql, Store, StoreError};
use crate::config::Database;
use crate::game::playback::Playback;
use crate::model::id::GameId;
use crate::model::play::{GameRecord, RankStatus};

const PAGE_ROWS: usize = 2048;
/// A backup leaves these tables out. Addresses are kept for only a week, the migrations fill
/// `schemas`, totals are worked out again, only a backup has `site_files`, and the other tables belong
/// to the servers that are running.
const NOT_COPIED: [&str; 10] = [
    "site_files",
    "daily_backup",
    "last_addresses",
    "schemas",
    "player_totals",
    "daily_totals",
    "servers",
    "events",
    "changes",
    "rosters",
];

struct TableShape {
    name: String,
    /// The columns of the primary key come first, in the key's order.
    columns: Vec<ColumnShape>,
}

struct ColumnShape {
    name: String,
    declared_type: String,
    is_in_key: bool,
}

rows_of! { ColumnShape { name, declared_type, is_in_key } }

impl TableShape {
    /// Lists the tables of a schema in the order of their creation, so that parents come first.
    async fn all_of(version: i64) -> Result<Vec<TableShape>> {
        let scratch = Store::open(&Database::Memory, Access::Archive).await?;
        let mut sql = scratch.write().await?;
        sql.run_migrations(0, version).await?;
        let text = "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid";
        let mut tables = Vec::new();
        for name in sql.all::<String>(text, values![]).await? {
            let text = "SELECT name, type, pk FROM pragma_table_info(?) ORDER BY pk = 0, pk, cid";
            let columns = sql.all(text, values![&*name]).await?;
            tables.push(TableShape { name, columns });
        }
        tables.retain(|table| !NOT_COPIED.contains(&&*table.name));
        Ok(tables)
    }

    fn key_length(&self) -> usize {
        let in_key = self.columns.iter().filter(|column| column.is_in_key);
        in_key.count()
    }

    fn column_names(&self) -> Vec<&str> {
        self.columns.iter().map(|column| &*column.name).collect()
    }

    fn read_row(&self, row: &mut Row) -> Result<Vec<Value>> {
        let read = |column: &ColumnShape| match &*column.declared_type {
            "TEXT" => row.get().map(Value::Text),
            "BLOB" => row.get().map(Value::Blob),
            _ => row.get().map(Value::Int),
        };
        self.columns.iter().map(read).collect()
    }
}

impl Sql {
    pub(super) async fn count(&mut self, table: &str) -> Result<u64> {
        let text = format!("SELECT COUNT(*) FROM {table}");
        Ok(self.one(&text, values![]).await?.unwrap_or(0))
    }

    /// Reads the rows that follow the key `after`, or else the first rows. A table with no key is
    /// read in one page.
    async fn page(
        &mut self,
        table: &TableShape,
        after: Option<Vec<Value>>,
    ) -> Result<Vec<Vec<Value>>> {
        let names = table.column_names();
        let key = names[..table.key_length()].join(",");
        let marks = vec!["?"; table.key_length()].join(",");
        let choice = match after {
            None if key.is_empty() => String::new(),
            Some(_) if key.is_empty() => return Ok(Vec::new()),
            None => format!("ORDER BY {key} LIMIT {PAGE_ROWS}"),
            Some(_) => format!("WHERE ({key}) > ({marks}) ORDER BY {key} LIMIT {PAGE_ROWS}"),
        };
        let text = format!("SELECT {} FROM {} {choice}", names.join(","), table.name);
        self.rows(&text, after.unwrap_or_default(), |row| table.read_row(row))
            .await
    }

    /// Whether [`back_up`] has marked this SQLite file as a members' site's.
    pub(super) async fn is_closed_backup(&mut self) -> Result<bool> {
        let mark = self.one("PRAGMA user_version", values![]).await?;
        Ok(mark == Some(true))
    }

    /// Makes an up-to-date copy of a backup safe to serve. `version` is the backup's own schema.
    pub(super) async fn adopt_backup(&mut self, version: i64, closes_site: bool) -> Result<()> {
        // These codes may have been used up or withdrawn since the backup was made.
        self.script("DELETE FROM invitations; DELETE FROM link_codes")
            .await?;
        self.script("DROP TABLE IF EXISTS site_files").await?;
        if closes_site {
            self.set_members_only(true).await?;
        } else if version < FIRST_WITH_ACCESS {
            // On an open site few players have a membership, and opening a club is the worse mistake.
            let text = "UPDATE site SET members_only = 1 WHERE EXISTS (SELECT 1 FROM players)
                        AND (SELECT COUNT(*) FROM players) <= 2 * (SELECT COUNT(DISTINCT player)
                            FROM credentials JOIN members USING (credential) WHERE revoked = 0)";
            self.run(text, values![]).await?;
        }
        Ok(())
    }
}

/// A copy of a database whose transaction has not been committed yet.
pub(crate) struct DraftCopy {
    target: Sql,
    version: i64,
    rows: u64,
}

impl DraftCopy {
    /// Returns the number of rows.
    pub async fn commit(self) -> Result<u64> {
        self.target.commit().await?;
        Ok(self.rows)
    }
}

/// Copies a snapshot of `from` into `to`, which must be empty.
async fn copy(from: &Store, to: &Store, mut progress: impl FnMut(u64, u64)) -> Result<DraftCopy> {
    let mut source = from.snapshot().await?;
    let version = source.schema_version().await?;
    // A copy would lack whatever the newer schema has added.
    if version > VERSION {
        return Err(StoreError::Newer(version));
    }
    let tables = TableShape::all_of(version).await?;
    let mut total = 0;
    for name in source.table_names().await? {
        if tables.iter().any(|table| table.name == name) {
            total += source.count(&name).await?;
        } else if !NOT_COPIED.contains(&&*name) {
            tracing::warn!(table = name, "leaving out a table that is not ssh2048's");
        }
    }

    let mut target = to.write_at_length().await?;
    if target.lock_schema().await? != 0 {
        return Err(StoreError::NotEmpty);
    }
    target.run_migrations(0, version).await?;
    let mut rows = 0;
    for table in &tables {
        let columns = table.column_names().join(",");
        let insert = format!("INSERT INTO {} ({columns}) {{rows}}", table.name);
        let mut page = source.page(table, None).await?;
        while let Some(last) = page.last().map(|row| row[..table.key_length()].to_vec()) {
            rows += page.len() as u64;
            target.run_many(&insert, page).await?;
            progress(rows, total);
            page = source.page(table, Some(last)).await?;
        }
    }
    Ok(DraftCopy {
        target,
        version,
        rows,
    })
}

/// Writes a backup with these named files in it, and returns its number of rows. `progress` is given
/// the rows done and the total.
///
/// With `is_closed`, the file's header says that the site is for members, since an older schema has
/// no column for that.
pub(crate) async fn back_up(
    database: &Store,
    backup: &Store,
    files: Vec<(&str, Vec<u8>)>,
    is_closed: bool,
    progress: impl FnMut(u64, u64),
) -> Result<u64> {
    let mut draft = copy(database, backup, progress).await?;
    if is_closed {
        draft.target.script("PRAGMA user_version = 1").await?;
    }
    let text = "CREATE TABLE site_files (name TEXT NOT NULL PRIMARY KEY, content BLOB NOT NULL)";
    draft.target.script(text).await?;
    for (name, content) in files {
        let text = "INSERT INTO site_files VALUES (?, ?)";
        draft.target.run(text, values![name, content]).await?;
    }
    draft.commit().await
}

/// Reads the named files of a backup. Those of 0.1.0 and 0.2.0 have none.
pub(crate) async fn files_in(backup: &Store) -> Result<HashMap<String, Vec<u8>>> {
    let mut sql = backup.read().await?;
    if !sql
        .table_names()
        .await?
        .iter()
        .any(|name| name == "site_files")
    {
        return Ok(HashMap::new());
    }
    let files = sql.all("SELECT name, content FROM site_files", values![]);
    Ok(files.await?.into_iter().collect())
}

/// Restores a backup and migrates it, in a transaction that the caller commits. With `closes_site`,
/// the site is for members whatever the backup says.
pub(crate) async fn restore(
    backup: &Store,
    database: &Store,
    closes_site: bool,
    progress: impl FnMut(u64, u64),
) -> Result<DraftCopy> {
    let closes_site = closes_site || backup.read().await?.is_closed_backup().await?;
    let mut draft = copy(backup, database, progress).await?;
    draft.target.run_migrations(draft.version, VERSION).await?;
    draft
        .target
        .adopt_backup(draft.version, closes_site)
        .await?;
    Ok(draft)
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Mismatch {
    #[error("its score is stored as {stored}, but its moves make {replayed}")]
    Score { stored: u64, replayed: u64 },
    #[error("its stored board or move count does not follow from its moves")]
    Position,
    #[error("{0}")]
    Unreadable(StoreError),
}

async fn find_mismatch(sql: &mut Sql, record: &GameRecord) -> Result<Option<Mismatch>> {
    let mut playback = match sql.moves_of(record).await {
        Ok(moves) => Playback::new(record.game.restarted(), moves),
        Err(error @ StoreError::Damaged(_)) => return Ok(Some(Mismatch::Unreadable(error))),
        Err(error) => return Err(error),
    };
    playback.seek(u32::MAX);
    let stored = record.game.score();
    let replayed = playback.game().score();
    Ok(if stored != replayed {
        Some(Mismatch::Score { stored, replayed })
    } else {
        (*playback.game() != record.game || playback.peek().is_some()).then_some(Mismatch::Position)
    })
}

/// Reads every page of a SQLite file, since damage can also lie outside the games.
pub(crate) async fn check_file(store: &Store) -> Result<()> {
    let mut sql = store.read().await?;
    sql.set_wait(Duration::MAX);
    let verdict = sql
        .one::<String>("PRAGMA integrity_check(1)", values![])
        .await;
    match verdict.map_err(StoreError::explained)?.as_deref() {
        Some("ok") => Ok(()),
        _ => Err(StoreError::Unreadable),
    }
}

/// Replays every game, and returns their number. `found` is also told whether an admin has removed
/// the game. `progress` gets the games done and the total.
pub(crate) async fn verify(
    store: &Store,
    mut found: impl FnMut(GameId, Mismatch, bool),
    mut progress: impl FnMut(u64, u64),
) -> Result<u64> {
    let mut sql = store.snapshot().await?;
    let total = sql.count("games").await?;
    let games = sql.games_table().await?;
    let text = format!("SELECT {COLUMNS} FROM {games} WHERE id > ? ORDER BY id LIMIT 1024");
    let mut done = 0;
    let mut last = GameId(i64::MIN);
    loop {
        let page = sql
            .rows(&text, values![last], |row| {
                row.get().map(|id| (id, read_record(id, row)))
            })
            .await?;
        if page.is_empty() {
            return Ok(done);
        }
        for (id, read) in page {
            let is_removed = read
                .as_ref()
                .is_ok_and(|it| it.record.rank_status == RankStatus::Removed);
            let mismatch = match read {
                Ok(stored) => find_mismatch(&mut sql, &stored.record).await?,
                Err(error) => Some(Mismatch::Unreadable(error)),
            };
            if let Some(mismatch) = mismatch {
                found(id, mismatch, is_removed);
            }
            done += 1;
            last = id;
            progress(done, total);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::tests::new_postgres;
    use crate::store::value::values;

    #[tokio::test]
    #[ignore = "needs PostgreSQL"]
    async fn every_column_that_postgres_has_is_copied_in_every_schema() {
        let store = Store::open(&new_postgres().await, Access::Archive).await;
        let store = store.unwrap();
        for version in 1..=VERSION {
            let mut sql = store.write_at_length().await.unwrap();
            sql.run_migrations(0, version).await.unwrap();
            let text = "SELECT tablename::text, column_name::text
                        FROM pg_tables JOIN information_schema.columns ON table_name = tablename
                        WHERE schemaname = 'public' AND table_schema = 'public'";
            let stored = sql.all(text, values![]);
            let mut stored: Vec<(String, String)> = stored.await.unwrap();
            stored.retain(|(table, _)| !NOT_COPIED.contains(&&**table));
            let mut copied = Vec::new();
            for TableShape { name, columns } in TableShape::all_of(version).await.unwrap() {
                copied.extend(columns.into_iter().map(|it| (name.clone(), it.name)));
            }
            stored.sort();
            copied.sort();
            assert_eq!(stored, copied, "schema {version}");
        }
    }
}

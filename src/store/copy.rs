//! Copying a whole database into an empty one, between any two engines.

use super::schema::{FIRST_WITH_TIMES, VERSION};
use super::table_shapes::{TABLES, TableShape};
use super::value::{Row, Value, values};
use super::{Result, Sql, Store, StoreError};

const PAGE: usize = 2048;

fn read_values(types: &str, row: &mut Row) -> Result<Vec<Value>> {
    let read = |letter| match letter {
        'i' => row.get().map(Value::Int),
        't' => row.get().map(Value::Text),
        _ => row.get().map(Value::Blob),
    };
    types.chars().map(read).collect()
}

impl Sql {
    pub(super) async fn count(&mut self, table: &'static str) -> Result<u64> {
        Ok(self
            .value(&format!("SELECT COUNT(*) FROM {table}"), values![])
            .await?
            .unwrap_or(0))
    }

    /// The next rows in key order. `after` is the key of the last row so far, or empty at first.
    async fn page(
        &mut self,
        name: &str,
        table: &TableShape,
        after: Vec<Value>,
    ) -> Result<Vec<Vec<Value>>> {
        let TableShape { columns, types, .. } = table;
        let key = columns
            .split(',')
            .take(table.key)
            .collect::<Vec<_>>()
            .join(",");
        let later = format!("WHERE ({key}) > ({})", vec!["?"; table.key].join(","));
        let later = if after.is_empty() { "" } else { &later };
        let text = format!("SELECT {columns} FROM {name} {later} ORDER BY {key} LIMIT {PAGE}");
        self.rows(&text, after, |row| read_values(types, row)).await
    }
}

/// Copies one moment of `from`, all or nothing. `progress` is given the rows done and the total.
pub(crate) async fn copy(
    from: &Store,
    to: &Store,
    mut progress: impl FnMut(u64, u64),
) -> Result<u64> {
    let mut source = from.snapshot().await?;
    let version = source.schema_version().await?;
    // A copy would lack whatever the newer schema has added.
    if version > VERSION {
        return Err(StoreError::Newer(version));
    }
    let games = source.games_table().await?;
    let tables: Vec<_> = TABLES
        .iter()
        .filter(|table| table.schemas.contains(&version))
        .collect();
    let mut total = 0;
    for table in &tables {
        total += source.count(table.name).await?;
    }
    let site = source
        .rows("SELECT secret, servers FROM site", values![], |row| {
            read_values("bi", row)
        })
        .await?;

    let mut target = to.write_at_length().await?;
    // A server that ever started here may still be running, and making ids that the copy also has.
    if target
        .value::<i64>("SELECT servers FROM site", values![])
        .await?
        != Some(0)
    {
        return Err(StoreError::NotEmpty);
    }
    target
        .run("UPDATE site SET secret = ?, servers = ?", site.concat())
        .await?;
    let mut done = 0;
    for table in &tables {
        let insert = format!("INSERT INTO {} ({}) {{rows}}", table.name, table.columns);
        let name = if table.name == "games" {
            games
        } else {
            table.name
        };
        let mut page = source.page(name, table, Vec::new()).await?;
        while let Some(last) = page.last().map(|row| row[..table.key].to_vec()) {
            done += page.len() as u64;
            target.run_many(&insert, page).await?;
            progress(done, total);
            page = source.page(name, table, last).await?;
        }
    }
    if version < FIRST_WITH_TIMES {
        let text = "INSERT INTO untimed_players SELECT id, seen_at FROM players";
        target.run(text, values![]).await?;
    }
    target.commit().await?;
    Ok(done)
}

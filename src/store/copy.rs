//! Copying a whole database into an empty one, between any two engines.

use std::ops::RangeInclusive;

use super::race_row::{ENTRANT_COLUMNS, RACE_COLUMNS};
use super::schema::{FIRST_WITH_TIMES, VERSION};
use super::value::{Row, Value, values};
use super::{Result, Sql, Store, StoreError, game_row, news, puzzles};

const PAGE: usize = 2048;

struct TableShape {
    name: &'static str,
    columns: &'static str,
    /// A letter a column: integer, text or blob.
    types: &'static str,
    /// How many leading columns make up the primary key.
    key: usize,
    /// The schema versions in which it has these columns.
    schemas: RangeInclusive<i64>,
}

/// Parents come before the tables that refer to them.
const TABLES: &[TableShape] = &[
    TableShape {
        name: "players",
        columns: "id, name, upper_form, lower_form, name_locked, private, \
            preferences, last_game, seen_at",
        types: "itttiitii",
        key: 1,
        schemas: 1..=VERSION,
    },
    TableShape {
        name: "credentials",
        columns: "credential, player, added_at",
        types: "tii",
        key: 1,
        schemas: 1..=VERSION,
    },
    TableShape {
        name: "link_codes",
        columns: "player, code_hash, expires_at",
        types: "iti",
        key: 1,
        schemas: 1..=VERSION,
    },
    TableShape {
        name: "games",
        columns: game_row::COLUMNS,
        types: "iititibiiiiiiibiiiib",
        key: 1,
        schemas: 1..=VERSION,
    },
    TableShape {
        name: "pieces",
        columns: "game, starts_at, moves",
        types: "iib",
        key: 2,
        schemas: 1..=VERSION,
    },
    TableShape {
        name: "races",
        columns: "id, room, open, seed, starts_at, expected",
        types: "itibii",
        key: 1,
        schemas: 1..=3,
    },
    TableShape {
        name: "races",
        columns: RACE_COLUMNS,
        types: "itibiiiiiiitttib",
        key: 1,
        schemas: 4..=VERSION,
    },
    TableShape {
        name: "entrants",
        columns: "race, player, lane, server, ready",
        types: "iiiii",
        key: 2,
        schemas: 1..=3,
    },
    TableShape {
        name: "entrants",
        columns: ENTRANT_COLUMNS,
        types: "iiiiiii",
        key: 2,
        schemas: 4..=VERSION,
    },
    TableShape {
        name: "results",
        columns: "race, player, started_at, game, place, score, \
            rating_before, rating_after, deviation",
        types: "iiiiiiiii",
        key: 2,
        schemas: 4..=VERSION,
    },
    TableShape {
        name: "ratings",
        columns: "player, rating, deviation, volatility, races",
        types: "iiiii",
        key: 1,
        schemas: 4..=VERSION,
    },
    TableShape {
        name: "bans",
        columns: "target, ends_at",
        types: "ti",
        key: 1,
        schemas: 1..=VERSION,
    },
    TableShape {
        name: "retired_names",
        columns: "form_hash, player",
        types: "ti",
        key: 1,
        schemas: 2..=VERSION,
    },
    TableShape {
        name: "fastest",
        columns: "player, mode, exponent, ms, game",
        types: "itiii",
        key: 3,
        schemas: 4..=VERSION,
    },
    TableShape {
        name: "untimed_players",
        columns: "player, queued_at",
        types: "ii",
        key: 1,
        schemas: 4..=VERSION,
    },
    TableShape {
        name: "follows",
        columns: "player, friend, ahead_in",
        types: "iit",
        key: 2,
        schemas: 4..=VERSION,
    },
    TableShape {
        name: "best_places",
        columns: "player, mode, place",
        types: "iti",
        key: 2,
        schemas: 4..=VERSION,
    },
    TableShape {
        name: "news",
        columns: news::COLUMNS,
        types: "ititiiiiii",
        key: 4,
        schemas: 4..=VERSION,
    },
    TableShape {
        name: "puzzle_progress",
        columns: "player, answered, streak, best_streak, searched_games",
        types: "iiiit",
        key: 1,
        schemas: 5..=VERSION,
    },
    TableShape {
        name: "puzzles",
        columns: puzzles::COLUMNS,
        types: "ittiiiii",
        key: 3,
        schemas: 5..=VERSION,
    },
];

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

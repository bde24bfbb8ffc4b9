//! The databases that a server is measured on, and filling them.
//!
//! PostgreSQL comes from `.ci/with-postgres`, and a relay puts it at a distance.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgConnection, SqliteConnection};
use tempfile::TempDir;

use crate::client::PATIENCE;
use crate::scale::is_trial;
use crate::servers::{Kind, Server, folder};

#[derive(Clone, Copy, PartialEq)]
pub enum Backend {
    Sqlite,
    /// Each sync takes a second. It needs strace.
    SlowSqlite,
    Postgres {
        round_trip_ms: u64,
    },
}

/// A managed PostgreSQL is about this far away.
pub const USUAL_POSTGRES: Backend = Backend::Postgres { round_trip_ms: 1 };

const BACKENDS: [(&str, Backend); 5] = [
    ("sqlite", Backend::Sqlite),
    ("slow", Backend::SlowSqlite),
    ("0ms", Backend::Postgres { round_trip_ms: 0 }),
    ("1ms", USUAL_POSTGRES),
    ("5ms", Backend::Postgres { round_trip_ms: 5 }),
];

/// Lists the backends that `DATABASES` names, or else the `usual` ones. A trial keeps to one of each engine.
pub fn chosen_backends(usual: &str) -> Vec<(&'static str, Backend)> {
    let usual = if is_trial() { "sqlite,1ms" } else { usual };
    let names = std::env::var("DATABASES").unwrap_or(usual.to_owned());
    let find = |name| {
        let found = BACKENDS.into_iter().find(|&(known, _)| known == name);
        found.expect("DATABASES is a list like sqlite,slow,0ms,1ms,5ms")
    };
    names.split(',').map(find).collect()
}

pub fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set; see docs/performance.md"))
}

enum Outside {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
}

/// A new database. On PostgreSQL it replaces the last run's, whose upkeep would otherwise be in the
/// figures.
pub struct Database {
    backend: Backend,
    /// What a server is given.
    pub address: String,
    /// A connection that belongs to no server, and does not go through the relay.
    outside: Outside,
    _folder: TempDir,
}

impl Database {
    pub async fn new(backend: Backend) -> Database {
        let folder = folder();
        let (address, outside) = match backend {
            Backend::Postgres { round_trip_ms } => new_postgres(round_trip_ms).await,
            Backend::Sqlite | Backend::SlowSqlite => new_sqlite(&folder).await,
        };
        Database {
            backend,
            address,
            outside,
            _folder: folder,
        }
    }

    /// Makes a database that has the tables of this kind of server.
    pub async fn with_tables(backend: Backend, kind: Kind) -> Database {
        let database = Database::new(backend).await;
        Server::start_on(kind, &database.address).stop();
        database
    }

    pub fn serve(&self, kind: Kind) -> Server {
        match self.backend {
            Backend::SlowSqlite => Server::start_with_slow_syncs(kind, &self.address, 1000),
            Backend::Sqlite | Backend::Postgres { .. } => Server::start_on(kind, &self.address),
        }
    }

    /// Runs statements. `numbers(N)` in them is a table of `n` from 1 to N, and `unhex` makes a blob.
    pub async fn fill(&mut self, script: &str) {
        let mut parts = script.split("numbers(");
        let mut text = parts.next().unwrap_or_default().to_owned();
        for (count, rest) in parts.filter_map(|part| part.split_once(')')) {
            text += &format!(
                "(WITH RECURSIVE up (n) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM up WHERE n < {count})
                  SELECT n FROM up) AS numbers {rest}"
            );
        }
        let filled = match &mut self.outside {
            Outside::Sqlite(sql) => sqlx::raw_sql(AssertSqlSafe(text))
                .execute(sql)
                .await
                .map(drop),
            Outside::Postgres(sql) => {
                text += "; ANALYZE";
                sqlx::raw_sql(AssertSqlSafe(text))
                    .execute(sql)
                    .await
                    .map(drop)
            }
        };
        filled.expect("filling the database");
    }

    /// Does what PostgreSQL's upkeep would have done to a site that had grown to this size by itself.
    pub async fn tidy(&mut self) {
        if let Outside::Postgres(sql) = &mut self.outside {
            for text in ["VACUUM", "CHECKPOINT"] {
                sqlx::raw_sql(text).execute(&mut *sql).await.expect(text);
            }
        }
    }

    /// Waits until a server has made its totals of rows that were put in from outside, as it does after an upgrade.
    pub async fn wait_for_totals(&mut self) {
        let untotalled = "SELECT player, until FROM player_totals WHERE behind >= 64";
        let started = Instant::now();
        while !self.pairs(untotalled).await.is_empty() {
            assert!(started.elapsed() < 10 * PATIENCE, "the totals are not made");
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    /// Runs a query whose rows are two numbers.
    pub async fn pairs(&mut self, text: &'static str) -> Vec<(i64, i64)> {
        let found = match &mut self.outside {
            Outside::Sqlite(sql) => sqlx::query_as(text).fetch_all(sql).await,
            Outside::Postgres(sql) => sqlx::query_as(text).fetch_all(sql).await,
        };
        found.expect(text)
    }
}

async fn new_sqlite(folder: &TempDir) -> (String, Outside) {
    let path = folder.path().join("site.db");
    let options = SqliteConnectOptions::new()
        .filename(&path)
        .create_if_missing(true);
    let options = options
        .pragma("cache_size", "-500000")
        .pragma("synchronous", "OFF");
    let sql = options.connect().await.expect("a database");
    (path.display().to_string(), Outside::Sqlite(sql))
}

async fn new_postgres(round_trip_ms: u64) -> (String, Outside) {
    let mut url: url::Url = variable("TEST_POSTGRES").parse().expect("a URL");
    let mut admin = PgConnection::connect(url.as_str())
        .await
        .expect("PostgreSQL");
    for text in [
        "DROP DATABASE IF EXISTS load WITH (FORCE)",
        "CREATE DATABASE load",
        "CHECKPOINT",
    ] {
        sqlx::raw_sql(text).execute(&mut admin).await.expect(text);
    }
    url.set_path("load");
    let mut sql = PgConnection::connect(url.as_str())
        .await
        .expect("PostgreSQL");
    let unhex = "CREATE FUNCTION unhex(text) RETURNS bytea IMMUTABLE RETURN decode($1, 'hex')";
    sqlx::raw_sql(unhex).execute(&mut sql).await.expect(unhex);
    let relay = start_relay(
        url.port().expect("a port"),
        Duration::from_millis(round_trip_ms),
    );
    url.set_port(Some(relay)).expect("a URL with a host");
    (url.into(), Outside::Postgres(sql))
}

/// Starts a relay to a port on loopback, and returns its own. It has threads, since tokio's timers would
/// round a millisecond up to two.
fn start_relay(target: u16, round_trip: Duration) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
    let port = listener.local_addr().expect("its address").port();
    thread::spawn(move || {
        for near in listener.incoming().flatten() {
            let _ = relay(near, target, round_trip);
        }
    });
    port
}

fn relay(near: TcpStream, target: u16, round_trip: Duration) -> io::Result<()> {
    let far = TcpStream::connect(("127.0.0.1", target))?;
    near.set_nodelay(true)?;
    far.set_nodelay(true)?;
    let (mut from_near, mut to_far) = (near.try_clone()?, far.try_clone()?);
    let (sender, in_flight) = mpsc::channel();
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from_near.read(&mut buffer) {
            let _ = sender.send((Instant::now() + round_trip, buffer[..length].to_vec()));
        }
    });
    thread::spawn(move || {
        for (arrival, bytes) in in_flight {
            thread::sleep(arrival - Instant::now());
            let _ = to_far.write_all(&bytes);
        }
        to_far.shutdown(Shutdown::Both)
    });
    thread::spawn(move || {
        let _ = io::copy(&mut &far, &mut &near);
        near.shutdown(Shutdown::Both)
    });
    Ok(())
}

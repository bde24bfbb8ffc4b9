//! Servers to test, and clients to test them with.

mod browser;
mod cluster;
mod daemon;
mod ledger;
mod picture;
mod postgres;
mod relay;
mod shell;
mod site;
mod ssh;
mod terminal;
mod traffic;
mod web;

use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub use browser::Browser;
pub(crate) use cluster::on_both_buses;
pub use cluster::{Bus, Cluster};
pub use daemon::{Daemon, Folder};
pub use ledger::Ledger;
pub use picture::picture;
pub use postgres::{Postgres, new_postgres, pgbouncer, postgres_number};
pub use relay::{Flow, Relay};
pub use serde_json::{Value, json};
pub use shell::{OPENSSH, shell};
pub use site::Site;
use sqlx::{ConnectOptions, SqliteConnection};
pub use ssh::{Outcome, Port, Ssh, fingerprint, private_key, public_key, write_host_key};
pub use terminal::{Seen, Terminal, legal_key};
pub use traffic::Traffic;
pub use web::{Page, Web, attributes};

/// How long any condition is waited for.
pub const PATIENCE: Duration = Duration::from_secs(30);
/// Counts the stored moves of all games in progress, on either engine.
pub const SAVED_MOVES: &str = "SELECT CAST(COALESCE(SUM(moves), 0) AS BIGINT) FROM current_games";
pub const ESC: &str = "\x1b";
/// What terminals answer when they are asked how wide their symbols are.
pub const NARROW_SYMBOLS: &str = "\x1b[2;5R";
pub const WIDE_SYMBOLS: &str = "\x1b[2;9R";

pub fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

pub fn minutes(count: u64) -> Duration {
    Duration::from_secs(60 * count)
}

/// Polls for something that cannot announce itself.
pub async fn eventually(what: &str, mut condition: impl AsyncFnMut() -> bool) {
    let started = Instant::now();
    while !condition().await {
        assert!(started.elapsed() < PATIENCE, "never happened: {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

pub async fn sqlite(path: &Path) -> SqliteConnection {
    sqlx::sqlite::SqliteConnectOptions::new()
        .filename(path)
        .connect()
        .await
        .unwrap()
}

pub async fn execute(sql: &mut SqliteConnection, text: &str) {
    sqlx::raw_sql(sqlx::AssertSqlSafe(text))
        .execute(sql)
        .await
        .unwrap();
}

pub async fn number(sql: &mut SqliteConnection, text: &str) -> i64 {
    sqlx::query_scalar(sqlx::AssertSqlSafe(text))
        .fetch_one(sql)
        .await
        .unwrap()
}

/// Holds SQLite's lock on writing, until it is dropped.
pub async fn lock(mut sql: SqliteConnection) -> SqliteConnection {
    execute(&mut sql, "BEGIN IMMEDIATE").await;
    sql
}

/// A loopback port that stays free until its test uses it. It is below the ports that the system
/// hands out to other sockets, and no two tests get the same one.
pub fn free_port() -> Port {
    static TRIED: AtomicU32 = AtomicU32::new(0);
    // Runs of the tests that overlap start at different ports.
    let first = std::process::id() % 40 * 500;
    let next = || 10_000 + ((first + TRIED.fetch_add(1, Relaxed)) % 20_000) as u16;
    let is_free = |port: &u16| std::net::TcpListener::bind(("127.0.0.1", *port)).is_ok();
    Port(std::iter::repeat_with(next).find(is_free).unwrap())
}

pub async fn wait_until_listening(port: Port) {
    let connects = async || std::net::TcpStream::connect(("127.0.0.1", port.0)).is_ok();
    eventually("the port is open", connects).await;
}

/// One field of each object in a list.
pub fn column(list: &Value, field: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|row| row[field].clone())
        .collect()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The body of an HTTP answer, after its status line.
pub async fn http_get(port: u16, path: &str) -> String {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    let mut socket = tokio::net::TcpStream::connect(("127.0.0.1", port))
        .await
        .unwrap();
    let mut answer = String::new();
    socket
        .write_all(format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes())
        .await
        .unwrap();
    socket.read_to_string(&mut answer).await.unwrap();
    answer
}

/// The value of one of a server's metrics.
pub async fn metric(port: Port, name: &str) -> f64 {
    let page = http_get(port.0, "/metrics").await;
    let start = format!("ssh2048_{name} ");
    let value = page.lines().find_map(|line| line.strip_prefix(&start));
    value.expect(name).parse().unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

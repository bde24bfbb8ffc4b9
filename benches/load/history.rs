//! A server with a million stored games, against one with none.

use std::time::Instant;

use sqlx::{ConnectOptions, Connection};
use ssh2048::game::{Direction, Game, Mode, Seed};

use crate::client::{Player, key};
use crate::crowd::{Figures, gather, millis, play, report, warm_up};
use crate::scenarios::rounds;
use crate::servers::{Kind, Server, folder};

const TEMPLATES: u8 = 250;
const PLAYERS: usize = 1000;

/// 100,000 players with ten finished games and one in progress each, over the past year.
/// The rows are copies of a few real games, so all of them replay.
const FILL: &str = "
    CREATE TEMP TABLE numbers AS WITH RECURSIVE n(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n WHERE n < 1100000) SELECT n FROM n;
    INSERT INTO players SELECT n, 'old' || n, 'old' || n, 'old' || n, 0, 0, '{}', 0, 0 FROM numbers WHERE n <= 100000;
    INSERT INTO credentials SELECT 'SHA256:' || hex(randomblob(21)), id, 0 FROM players;
    INSERT INTO games SELECT n, 1 + n * 7919 % 100000, 'solo', 0, mode, 1, seed, 0, at, 0, 0, n <= 1000000,
            score, moves, board, at, 500 * moves, 0, length(record), x''
        FROM (SELECT n, unixepoch() * 1000 - (1100000 - n) * 28000 AS at FROM numbers)
        JOIN templates ON number = CASE WHEN n <= 1000000 THEN n % 241 ELSE 241 + n % 9 END;
    INSERT INTO pieces SELECT id, 0, record FROM games JOIN templates USING (seed);
";

pub async fn fill(path: &str) -> sqlx::Result<()> {
    drop(Server::start_on(Kind::Ours, path));
    let options = sqlx::sqlite::SqliteConnectOptions::new()
        .filename(path)
        .pragma("cache_size", "-500000");
    let mut sql = options.pragma("synchronous", "OFF").connect().await?;
    let templates = "CREATE TEMP TABLE templates (number INTEGER PRIMARY KEY, mode, seed UNIQUE, score, moves, board, record)";
    sqlx::raw_sql(templates).execute(&mut sql).await?;
    for number in 0..TEMPLATES {
        let in_progress = number >= 241;
        let mode = if number % 5 > 0 || in_progress {
            Mode::Classic
        } else {
            [Mode::Three, Mode::Retro][usize::from(number % 2)]
        };
        let mut game = Game::new(mode, Seed::from([number; 32]));
        let mut record = Vec::new();
        while !(game.is_over() || in_progress && game.moves() == 5) {
            let dir = rand::random_range(..4usize);
            if game.play(Direction::ALL[dir]).is_some() {
                // 500 ms and the direction, as `docs/storage.md` lays them out.
                record.extend([0xd0 | dir as u8, 0x0f]);
            }
        }
        let insert = sqlx::query("INSERT INTO templates VALUES (?, ?, ?, ?, ?, ?, ?)")
            .bind(number)
            .bind(mode.name());
        let insert = insert
            .bind(vec![number; 32])
            .bind(game.score() as i64)
            .bind(game.moves());
        insert
            .bind(Vec::from(*game.board()))
            .bind(record)
            .execute(&mut sql)
            .await?;
    }
    sqlx::raw_sql(FILL).execute(&mut sql).await?;
    // Those who play in the benchmark are old players, from all over the tables.
    for player in 0..PLAYERS * rounds() {
        let fingerprint = key(player).fingerprint(Default::default()).to_string();
        let insert = sqlx::query("INSERT INTO credentials VALUES (?, ?, 0)").bind(fingerprint);
        insert
            .bind(1 + player as i64 * 31 % 100_000)
            .execute(&mut sql)
            .await?;
    }
    sql.close().await
}

async fn one_run(database: &str, round: usize) -> Figures {
    const TOPS: usize = 900;
    let started = Instant::now();
    let server = Server::start_on(Kind::Ours, database);
    let start = started.elapsed();
    let memory = server.memory();
    let cpu = server.cpu();
    let players = gather(&server, round * PLAYERS..(round + 1) * PLAYERS, |_| None).await;
    let login = millis(server.cpu() - cpu) * 1e3 / PLAYERS as f64;
    warm_up(&players).await;
    let mut figures = play(&server, &players, 2).await.figures();
    let asker = Player::connect(&server, round * PLAYERS).await;
    tokio::time::sleep(std::time::Duration::from_secs(2)).await;
    let cpu = server.cpu();
    for _ in 0..TOPS {
        assert_eq!(asker.run("top", "").await.lines().count(), 11);
    }
    figures.extend([
        ("CPU per login, µs", login),
        (
            "CPU per `top`, µs",
            millis(server.cpu() - cpu) * 1e3 / TOPS as f64,
        ),
        ("start, s", start.as_secs_f64()),
        ("memory at the start, MiB", memory / 1024.0),
    ]);
    figures
}

pub async fn compare() {
    let folder = folder();
    let path = folder.path().join("history.db").display().to_string();
    fill(&path).await.expect("filling the database");
    let mut empty = Vec::new();
    let mut full = Vec::new();
    for round in 0..rounds() {
        empty.push(one_run("empty.db", round).await);
        full.push(one_run(&path, round).await);
    }
    report(
        "1,000 players, 2 moves a second each",
        &[("empty", empty), ("1,000,000 games", full)],
    );
}

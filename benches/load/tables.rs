//! Profiles and tables among a million stored games, and the timing of those games.

use std::time::{Duration, Instant};

use sqlx::{ConnectOptions, SqliteConnection};
use tokio::time::sleep;

use crate::client::Player;
use crate::crowd::{Figures, gather, millis, percentile, play, report, warm_up};
use crate::history::fill;
use crate::servers::{Kind, Server, folder};

const ASKED: usize = 21;

/// A third of the finished games become dailies, and everyone gets a rating. `old1`, who asks, gets
/// 5,000 games, 2,000 races and 200 friends. No game has been timed, as after an upgrade.
const COMPETITION: &str = "
    UPDATE games SET player = 1 WHERE ended = 1 AND id % 200 = 0;
    UPDATE games SET kind = 'daily', event = started_at / 86400000, mode = 'classic'
        WHERE ended = 1 AND id % 3 = 1 AND id % 200 <> 0 AND mode = 'classic';
    INSERT INTO ratings SELECT id, 1000000 + id * 7919 % 1000000, 60000, 60000000, 20, 0 FROM players;
    INSERT INTO races (id, room, open, seed, starts_at, expected, rated, settled)
        SELECT id, '', 0, zeroblob(32), id, 0, 1, 1 FROM players WHERE id <= 2000;
    INSERT INTO results SELECT id, 1, id, 0, 1 + id % 2, 4000, 1500000, 1510000, 60000 FROM races;
    INSERT INTO follows SELECT 1, id, '' FROM players WHERE id % 500 = 0;
    INSERT INTO untimed_players SELECT id, 0 FROM players;
";

async fn number(sql: &mut SqliteConnection, text: &'static str) -> i64 {
    let found = sqlx::query_scalar(text).fetch_one(sql).await;
    found.expect("a number")
}

pub async fn measure() {
    let folder = folder();
    let path = folder.path().join("history.db").display().to_string();
    fill(&path).await.expect("filling the database");
    let options = sqlx::sqlite::SqliteConnectOptions::new().filename(&path);
    let mut sql = options.connect().await.expect("opening the database");
    let adding = sqlx::raw_sql(COMPETITION).execute(&mut sql);
    adding.await.expect("adding dailies and ratings");

    let started = Instant::now();
    let server = Server::start_on(Kind::Ours, &path);
    let start = started.elapsed();
    let players = gather(&server, 1..1000, |_| None).await;
    warm_up(&players).await;
    let while_timing = play(&server, &players, 2).await.figures();
    while number(&mut sql, "SELECT COUNT(*) FROM untimed_players").await > 0 {
        sleep(Duration::from_secs(1)).await;
    }
    let timing = started.elapsed();
    let afterwards = play(&server, &players, 2).await.figures();
    report(
        "1,000 players, 2 moves a second each",
        &[
            ("afterwards", vec![afterwards]),
            ("while games are timed", vec![while_timing]),
        ],
    );

    let mut figures = vec![
        ("start, s", start.as_secs_f64()),
        ("until all games are timed, s", timing.as_secs_f64()),
    ];
    figures.extend(time_commands(&Player::connect(&server, 0).await).await);
    report(
        "1,000,000 games; answers in ms",
        &[("median", vec![figures])],
    );
}

async fn time_commands(asker: &Player) -> Figures {
    let day = jiff::Timestamp::now() - Duration::from_secs(100 * 86_400);
    let past_daily = format!("top daily --day {}", day.strftime("%Y-%m-%d"));
    let commands = [
        ("a profile of 11 games", "profile old2"),
        ("a profile of 5,000 games and 2,000 races", "profile"),
        ("the fastest to 128", "top --tile 128 --limit 100"),
        (
            "the same among 200 friends",
            "top --tile 128 --limit 100 --friends",
        ),
        ("100,000 ratings", "top rating --limit 100"),
        ("a past daily", &past_daily),
        ("scores among 200 friends", "top --limit 100 --friends"),
        ("100 races", "races"),
    ];
    let mut figures = Vec::new();
    for (name, command) in commands {
        let mut waits = Vec::new();
        for _ in 0..ASKED {
            let started = Instant::now();
            assert!(
                asker.run(command, "").await.lines().count() > 5,
                "{command}"
            );
            waits.push(millis(started.elapsed()));
            sleep(Duration::from_millis(20)).await;
        }
        figures.push((name, percentile(waits, 50)));
    }
    figures
}

//! A site of a million players: its start, its largest reads, and what those do to a login.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tokio::sync::oneshot;
use tokio::time::sleep;

use crate::client::{Player, credential_rows};
use crate::crowd::{Figures, millis, percentile, report};
use crate::database::{Backend, Database, chosen_backends};
use crate::process;
use crate::scale::{crowd, rounds, rows, seconds};
use crate::scenarios::build_to_measure;
use crate::servers::{Endpoint, Server};

const PLAYERS: usize = 1_000_000;
const ASKED: usize = 41;
const LOOPING_CLIENTS: usize = 10;
const DAYS_BACK: i64 = 30;

/// Everyone has a finished game, and one in ten has a game in progress and a rating. The third player has
/// 50,000 games and 2,000 races. Scores are spread as people's are, with most of them low.
async fn fill(backend: Backend) -> Database {
    let mut database = Database::with_tables(backend, build_to_measure()).await;
    let day = jiff::Timestamp::now().as_second() / 86_400 - DAYS_BACK;
    let [players, tenth, of_one, races] = [PLAYERS, PLAYERS / 10, 50_000, 2000].map(rows);
    let seed = "unhex('0101010101010101010101010101010101010101010101010101010101010101')";
    let game = |ended| {
        format!(
            "'classic', 1, {seed}, 0, {day} * CAST(86400000 AS BIGINT) + n, 0, 0, {ended},
             4 * ((n * 7919 % 1009) * (n * 104729 % 997) / 100), 9, unhex('00000000000000000100000009020100'),
             n, 9000, 0, 0, unhex('')"
        )
    };
    let (finished, in_progress) = (game(1), game(0));
    let keys = credential_rows(logins() + 1, |client| 13 + client * (players / 1000));
    let script = format!(
        "INSERT INTO players SELECT n, 'old' || n, 'old' || n, 'old' || n, 0, 0, '{{}}', 0, 0 FROM numbers({players});
         INSERT INTO credentials SELECT 'SHA256:' || id, id, 0 FROM players;
         INSERT INTO credentials VALUES {keys};
         INSERT INTO games SELECT n, 1 + n * 7919 % {players}, 'solo', 0, {finished} FROM numbers({players});
         INSERT INTO games SELECT 2000000 + n, 10 * n, 'solo', 0, {in_progress} FROM numbers({tenth});
         INSERT INTO games SELECT 3000000 + n, 3, 'solo', 0, {finished} FROM numbers({of_one});
         INSERT INTO games SELECT 4000000 + n, 10 * n - 7, 'daily', {day}, {finished} FROM numbers({tenth});
         INSERT INTO ratings SELECT 10 * n - 7, 1000000 + n * 7919 % 1000000, 60000, 60000000, 20, 0 FROM numbers({tenth});
         INSERT INTO races (id, room, open, seed, starts_at, expected, rated, settled)
             SELECT n, '', 0, {seed}, n, 0, 1, 1 FROM numbers({races});
         INSERT INTO results SELECT id, 3, id, 0, 1 + id % 2, 4000, 1500000, 1510000, 60000, 2, 0, 10, '', 0 FROM races"
    );
    database.fill(&script).await;
    database.tidy().await;
    database
}

fn logins() -> usize {
    2 * crowd(ASKED) * rounds()
}

fn largest_reads() -> [(&'static str, String); 5] {
    let day = jiff::Timestamp::now() - Duration::from_secs(DAYS_BACK as u64 * 86_400);
    let past_daily = format!("top daily --day {}", day.strftime("%Y-%m-%d"));
    [
        ("a profile of 1 game, ms", "profile old2".into()),
        ("a profile of 50,000 games, ms", "profile old3".into()),
        ("a past daily of 100,000, ms", past_daily.clone()),
        ("its first 1,000, ms", past_daily + " --limit 1000"),
        ("100,000 ratings, ms", "top rating".into()),
    ]
}

async fn median_ms(mut work: impl AsyncFnMut(usize)) -> f64 {
    let mut waits = Vec::new();
    for count in 0..crowd(ASKED) {
        let started = Instant::now();
        work(count).await;
        waits.push(millis(started.elapsed()));
        sleep(Duration::from_millis(20)).await;
    }
    percentile(waits, 50)
}

async fn read(client: &Player, command: &str) {
    let answer = client.run(command, "").await;
    assert!(answer.lines().count() > 3, "`{command}` gave {answer:?}");
}

/// Times logins while clients of another address loop the largest reads. Those have a thread of low priority, so
/// that their own work delays no login.
async fn time_under_reads(server: &Server, timing: impl Future<Output = f64>) -> f64 {
    let endpoint = Endpoint::from(server);
    let (stop, is_stopped) = oneshot::channel::<()>();
    let looping = async move |first| {
        // A connection is good for 1,000 sessions.
        loop {
            let client = Player::connect_from([127, 0, 0, 2].into(), endpoint, 0).await;
            for (_, command) in largest_reads().iter().cycle().skip(first).take(900) {
                read(&client, command).await;
            }
        }
    };
    let thread = std::thread::spawn(move || {
        process::lower_thread_priority();
        crate::runtime().block_on(async {
            tokio::select! {
                _ = join_all((0..LOOPING_CLIENTS).map(|first| looping(first))) => {}
                _ = is_stopped => {}
            }
        })
    });
    sleep(seconds(1)).await;
    let figure = timing.await;
    drop(stop);
    let ended = tokio::task::spawn_blocking(|| thread.join()).await;
    ended.expect("a thread").expect("the reads end well");
    figure
}

async fn one_run(database: &mut Database, round: usize) -> Figures {
    let started = Instant::now();
    let server = database.serve(build_to_measure());
    let mut figures = vec![
        ("the start, s", started.elapsed().as_secs_f64()),
        ("memory at the start, MiB", server.memory() / 1024.0),
    ];
    database.wait_for_totals().await;
    // The asker is on a board, as someone is who opens a profile or a table.
    let asker = Player::open(&server, 0, None).await;
    for (name, command) in largest_reads() {
        figures.push((
            name,
            median_ms(async |_| read(&asker, &command).await).await,
        ));
    }
    let log_in = |first: usize| {
        let server = &server;
        median_ms(async move |count| drop(Player::open(server, 1 + first + count, None).await))
    };
    let first = 2 * crowd(ASKED) * round;
    figures.push(("connect to first screen, quiet, ms", log_in(first).await));
    let loaded = time_under_reads(&server, log_in(first + crowd(ASKED))).await;
    figures.push(("while one address loops those reads, ms", loaded));
    server.stop();
    figures
}

pub async fn measure() {
    let mut columns = Vec::new();
    for (name, backend) in chosen_backends("sqlite,1ms") {
        let mut database = fill(backend).await;
        let mut runs = Vec::new();
        for round in 0..rounds() {
            runs.push(one_run(&mut database, round).await);
        }
        columns.push((name, runs));
    }
    report("1,000,000 players", &columns);
}

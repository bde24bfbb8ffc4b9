//! SIGKILL under load.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use rand::{RngExt, SeedableRng};
use russh::ChannelMsg;
use rustix::process::Signal;

use crate::support::*;

const SERVERS: u64 = 5;
const KILLS_EACH: usize = 10;
const BOTS: usize = 4;
/// How old a move may be, and still be lost.
const AT_RISK: Duration = Duration::from_secs(2);

/// Plays until the server dies, and gives each answer with the time that it came.
async fn play_until_killed(ssh: Ssh, mode: &str) -> Vec<(Instant, Value)> {
    let mut channel = ssh.handle.channel_open_session().await.unwrap();
    channel.exec(false, format!("bot {mode}")).await.unwrap();
    let mut answers = Vec::new();
    let mut dirs = ["left\n", "down\n", "right\n", "up\n"].into_iter().cycle();
    while let Some(message) = channel.wait().await {
        let ChannelMsg::Data { data } = message else {
            continue;
        };
        let game: Value = serde_json::from_slice(&data).unwrap();
        let _ = channel
            .data_bytes(if game["over"] == true {
                "new\n"
            } else {
                dirs.next().unwrap()
            })
            .await;
        answers.push((Instant::now(), game));
    }
    answers
}

async fn kill_repeatedly(seed: u64) {
    // At this pace games outlive a round and end in a later one, and none is old enough to be
    // pruned.
    let folder = Folder::with("[limits]\nbot_moves_per_second = 150");
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    let mut checked = 0;
    for _ in 0..KILLS_EACH {
        let daemon = folder.serve().await;
        let bots =
            join_all((0..BOTS).map(async |bot| daemon.player(&format!("bot{bot}")).await)).await;
        let playing = join_all(
            bots.into_iter()
                .zip(["classic", "5x5", "retro", "6x6"])
                .map(|(ssh, mode)| play_until_killed(ssh, mode)),
        );
        let killing = async {
            tokio::time::sleep(Duration::from_millis(random.random_range(500..3500))).await;
            daemon.signal(Signal::KILL);
            Instant::now()
        };
        let (answers, killed_at) = tokio::join!(playing, killing);
        drop(daemon);

        let mut verify = folder.command();
        Outcome::from(
            tokio::task::spawn_blocking(move || verify.arg("verify").output())
                .await
                .unwrap()
                .unwrap(),
        )
        .ok();
        let rows: Vec<(i64, i64)> = sqlx::query_as("SELECT id, moves FROM current_games")
            .fetch_all(&mut folder.database().await)
            .await
            .unwrap();
        let stored: HashMap<_, _> = rows.into_iter().collect();
        for (_, game) in answers
            .iter()
            .flatten()
            .filter(|(at, _)| killed_at.duration_since(*at) > AT_RISK)
        {
            let (server, serial) = text(&game["id"]).split_once('-').unwrap();
            let id = i64::from_str_radix(server, 36).unwrap() << 40
                | i64::from_str_radix(serial, 36).unwrap();
            assert!(
                stored.get(&id).copied().unwrap_or(0) >= game["moves"].as_i64().unwrap(),
                "lost: {game}"
            );
            checked += 1;
        }
    }
    assert!(checked > 100, "too few moves were old enough to check");
}

#[tokio::test]
async fn fifty_kills_lose_no_move_older_than_two_seconds() {
    join_all((0..SERVERS).map(kill_repeatedly)).await;
}

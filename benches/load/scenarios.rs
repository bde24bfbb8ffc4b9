//! The parts of the benchmark.

use std::cell::Cell;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use ssh2048::game::{Board, Mode};
use ssh2048::internals::Coach;
use tokio::time::sleep;

use crate::client::{Player, Seen};
use crate::crowd::{ClientLoad, Figures, gather, millis, percentile, play, report, warm_up};
use crate::scale::{crowd, is_trial, rounds, seconds};
use crate::servers::{Kind, Server, has_sshd};

/// Returns the build that `BASELINE` names, if that is set, and otherwise this one.
pub fn build_to_measure() -> Kind {
    std::env::var_os("BASELINE").map_or(Kind::Ours, |_| Kind::Baseline)
}

async fn one_run(kind: Kind, count: usize, rate: usize) -> Figures {
    let server = Server::start(kind);
    // The first login loads code and tables that later ones share.
    drop(Player::open(&server, count, None).await);
    let empty = server.memory();
    let started = Instant::now();
    let load = ClientLoad::start();
    let players = gather(&server, 0..count, |_| None).await;
    let logins = count as f64 / started.elapsed().as_secs_f64();
    load.warn_if_limiting(&format!("logins on {}", kind.name()));
    let mut waits = Vec::new();
    for player in count..count + crowd(31) {
        let started = Instant::now();
        let _player = Player::open(&server, player, None).await;
        waits.push(millis(started.elapsed()));
    }
    if kind != Kind::Sshd {
        warm_up(&players).await;
    }
    let mut figures = play(&server, &players, rate).await.figures();
    figures.extend([
        (
            "memory per player, KiB",
            (server.memory() - empty) / count as f64,
        ),
        ("connect to first screen p50, ms", percentile(waits, 50)),
        ("logins a second", logins),
    ]);
    figures
}

/// Compares this build with the one that `BASELINE` names. Builds differ by less than runs do, so
/// both serve at the same time, on one core.
pub async fn baseline() {
    let players = crowd(500);
    for kinds in [
        [Kind::Baseline, Kind::Ours],
        [Kind::AnimatedBaseline, Kind::Animated],
    ] {
        let [old, new] = kinds.map(Server::start);
        // The first login loads code and tables that later ones share.
        for server in [&old, &new] {
            drop(Player::open(server, players, None).await);
        }
        let empty = [old.memory(), new.memory()];
        let on_old = gather(&old, 0..players, |_| None).await;
        let on_new = gather(&new, 0..players, |_| None).await;
        tokio::join!(warm_up(&on_old), warm_up(&on_new));
        let mut columns = kinds.map(|kind| (kind.name(), Vec::new()));
        for _ in 0..rounds() {
            let (of_old, of_new) = tokio::join!(play(&old, &on_old, 2), play(&new, &on_new, 2));
            for (index, (server, played)) in [(&old, of_old), (&new, of_new)].iter().enumerate() {
                let mut figures = played.figures();
                let memory = (server.memory() - empty[index]) / players as f64;
                figures.push(("memory per player, KiB", memory));
                columns[index].1.push(figures);
            }
        }
        report("500 players on each, 2 moves a second each", &columns);
    }
}

/// What a slower disk does to moves, and to how much a power cut would lose. It needs strace.
pub async fn syncs() {
    let disks = [
        ("this disk", 0),
        ("10 ms more", 10),
        ("100 ms more", 100),
        ("500 ms more", 500),
    ];
    let mut columns = disks.map(|(name, _)| (name, Vec::new()));
    for _ in 0..rounds() {
        for ((_, millis), (_, runs)) in disks.into_iter().zip(&mut columns) {
            runs.push(run_with_syncs(millis).await);
        }
    }
    report("1,000 players, 2 moves a second each", &columns);
}

async fn run_with_syncs(millis: u32) -> Figures {
    let server = Server::start_with_slow_syncs(Kind::Ours, "ssh2048.db", millis);
    let players = gather(&server, 0..crowd(1000), |_| None).await;
    warm_up(&players).await;
    let mut oldest_unsaved: f64 = 0.0;
    let watching = async {
        loop {
            oldest_unsaved = oldest_unsaved.max(server.health().await.save_lag);
            sleep(Duration::from_millis(20)).await;
        }
    };
    let played = tokio::select! {
        played = play(&server, &players, 2) => played,
        never = watching => never,
    };
    vec![
        ("key to frame p50, ms", played.p50),
        ("key to frame p99, ms", played.p99),
        ("oldest unsynced move, s", oldest_unsaved),
    ]
}

/// Runs the servers in turn, so that whatever else slows the machine slows them all.
pub async fn players(count: usize) {
    let rate = if count < 10_000 { 2 } else { 1 };
    let count = crowd(count);
    let mut kinds = vec![Kind::Floor, Kind::Ours, Kind::Animated];
    kinds.extend((rate > 1).then_some(Kind::AnimatedFloor));
    kinds.extend(std::env::var_os("BASELINE").map(|_| Kind::Baseline));
    kinds.extend((count == 100 && has_sshd()).then_some(Kind::Sshd));
    let mut columns = Vec::from_iter(kinds.iter().map(|kind| (kind.name(), Vec::new())));
    for _ in 0..rounds() {
        for (&kind, (_, runs)) in kinds.iter().zip(&mut columns) {
            runs.push(one_run(kind, count, rate).await);
        }
    }
    report(&format!("{count} players, {rate} a second each"), &columns);
}

/// Each visit is by one of 1,000 players, who makes a move, or by a stranger, who only looks.
pub async fn churn() {
    let step = crowd(20_000);
    let server = &Server::start(Kind::Ours);
    println!("\n| connects and disconnects | memory, MiB |\n|---|---|");
    for done in (1..=5).map(|steps| steps * step) {
        let visit = |visit: usize| async move {
            let regular = visit.is_multiple_of(2);
            let player =
                Player::open(server, if regular { visit % 2000 } else { visit }, None).await;
            if regular {
                player.make_move().await;
            }
        };
        stream::iter(done - step..done)
            .for_each_concurrent(16, visit)
            .await;
        sleep(seconds(2)).await;
        println!("| {done} | {:.1} |", server.memory() / 1024.0);
    }
}

pub async fn watchers() {
    const RATE: usize = 10;
    let mut alone = Vec::new();
    let mut watched = Vec::new();
    for _ in 0..rounds() {
        let server = Server::start(Kind::Ours);
        let loner = gather(&server, 1001..1002, |_| None).await;
        alone.push(play(&server, &loner, RATE).await.figures());
        let star = gather(&server, 0..1, |_| None).await;
        let audience = gather(&server, 1..1 + crowd(1000), |_| {
            Some("watch player0".into())
        })
        .await;
        watched.push(play(&server, &star, RATE).await.figures());
        star[0].until(|seen| seen.key_sent_at.is_none()).await;
        let board = star[0].seen().screen.board();
        join_all(
            audience
                .iter()
                .map(|watcher| watcher.until(|seen| seen.screen.board() == board)),
        )
        .await;
    }
    report(
        "one player, 10 moves a second",
        &[("alone", alone), ("with 1,000 watchers", watched)],
    );
}

/// A full room, beside as many solo players. They move as fast as keen racers do.
pub async fn club() {
    let count = crowd(100);
    const RATE: usize = 4;
    let mut solo = Vec::new();
    let mut room = Vec::new();
    for _ in 0..rounds() {
        let server = Server::start(Kind::Ours);
        let players = gather(&server, 0..count, |_| None).await;
        solo.push(play(&server, &players, RATE).await.figures());
        drop(players);

        let runners = gather(&server, 0..count, |_| Some("race club".into())).await;
        for runner in &runners {
            runner.press("\r").await;
        }
        let has_started =
            |seen: &Seen| seen.screen.shows("2:5") && seen.screen.shows(&format!(" of {count}"));
        join_all(runners.iter().map(|runner| runner.until(has_started))).await;
        room.push(play(&server, &runners, RATE).await.figures());
    }
    report(
        "100 players, 4 moves a second each",
        &[("solo", solo), ("in one race", room)],
    );
}

pub async fn races() {
    let server = Server::start(Kind::Ours);
    let runners = gather(&server, 0..crowd(1000), |runner| {
        Some(format!("race room{}", runner / 4))
    })
    .await;
    // Races that began together would all move their clocks on at the same moment of each second.
    for room in runners.chunks(4) {
        join_all(room.iter().map(|runner| runner.press("\r"))).await;
        sleep(Duration::from_millis(3)).await;
    }
    join_all(
        runners.iter().map(|runner| {
            runner.until(|seen| seen.screen.shows("2:5") && seen.screen.shows(" of 4"))
        }),
    )
    .await;
    // Rivals would otherwise all move within the same millisecond or two.
    let mut runners: Vec<_> = runners.into_iter().enumerate().collect();
    runners.sort_by_key(|(number, _)| number % 4);
    let runners: Vec<_> = runners.into_iter().map(|(_, runner)| runner).collect();
    let mut runs = Vec::new();
    for _ in 0..rounds() {
        runs.push(play(&server, &runners, 2).await.figures());
    }
    report(
        "250 races of four, 2 moves a second each",
        &[("ssh2048", runs)],
    );
}

/// Has a bot play 1,000 good moves, and gives the finished game's id.
async fn game_to_review(server: &Server) -> String {
    let mut line = String::new();
    let mut coach = Coach::default();
    loop {
        let bot = Player::connect(server, usize::MAX - 1).await;
        let answer = bot.run("bot", &line).await;
        let game: serde_json::Value =
            serde_json::from_str(answer.lines().last().expect("a game")).expect("JSON");
        if game["moves"] == crowd(1000) {
            bot.run("bot", "new").await;
            return game["id"].as_str().expect("an id").to_owned();
        }
        let rows = game["board"]
            .to_string()
            .replace("],[", "/")
            .replace(['[', ']'], "");
        let best = coach.best_move(Mode::Classic, &rows.parse::<Board>().expect("a board"));
        line = best.map_or("new", |dir| dir.name()).to_owned();
    }
}

pub async fn reviews() {
    let server = &Server::start(Kind::Ours);
    let command = &format!("review {}", game_to_review(server).await);
    let reviewer = Player::open(server, 2000, Some(command)).await;
    let started = Instant::now();
    reviewer.until(|seen| seen.screen.shows("Accuracy")).await;
    println!(
        "\nOne review of 1,000 moves, alone: {:.1} s",
        started.elapsed().as_secs_f64()
    );

    let players = gather(server, 0..crowd(1000), |_| None).await;
    warm_up(&players).await;
    let mut without = Vec::new();
    let mut with = Vec::new();
    let served = &Cell::new(0);
    let refused = &Cell::new(0);
    for _ in 0..rounds() {
        without.push(play(server, &players, 2).await.figures());
        let asking = (1000..1000 + crowd(20)).map(|reviewer| async move {
            loop {
                // A connection is good for 1,000 sessions.
                let reviewer = Player::connect(server, reviewer).await;
                for _ in 0..900 {
                    let mut is_served = false;
                    let viewing = reviewer.view(command, |screen| {
                        let is_thinking = screen.shows("thinking") && !screen.shows("move 0 of");
                        if !is_served && (is_thinking || screen.shows("Accuracy")) {
                            is_served = true;
                            served.update(|served| served + 1);
                        }
                        screen.shows("Accuracy")
                    });
                    if let Err(complaint) = viewing.await {
                        assert!(complaint.contains("busy"), "{complaint}");
                        refused.update(|refused| refused + 1);
                    }
                }
            }
        });
        tokio::select! {
            figures = play(server, &players, 2) => with.push(figures.figures()),
            _ = join_all(asking) => {}
        }
    }
    assert!(
        served.get() > 0 || is_trial(),
        "the coach made no progress on any review"
    );
    println!(
        "Reviews worked on: {}; refused as busy: {}",
        served.get(),
        refused.get()
    );
    report(
        "1,000 players, 2 moves a second each",
        &[("no reviews", without), ("20 asking for reviews", with)],
    );
}

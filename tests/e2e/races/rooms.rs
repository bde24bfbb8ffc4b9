//! Rooms: their size, their host, their series, and watching them.

use futures_util::{StreamExt, stream};

use crate::support::*;

#[tokio::test]
async fn a_room_takes_a_hundred_and_each_sees_the_leaders_and_their_neighbours() {
    let site = Site::with(|config| {
        config.limits.connections_per_ip = 0;
        config.limits.logins_per_minute_per_ip = 0;
        config.limits.new_players_per_hour_per_ip = 0;
    })
    .await;
    let enter = async |number| {
        site.terminal(&format!("runner{number:02}"), "race club")
            .await
    };
    let mut runners: Vec<_> = stream::iter(0..100).then(enter).collect().await;
    let late = site.player("late").await;
    late.open("race club").await.shows("room is full").await;
    runners.pop().unwrap().quit().await;
    runners[0].shows("99 of 100").await;
    runners.push(late.screen("race club").await);
    for runner in &runners {
        runner.press("\r").await;
    }
    runners[70].shows("PLACE").await;
    site.clock.advance(seconds(3));
    runners[70].hides("Starting in").await;
    runners[70].make_moves(12).await;

    runners[50].shows("1 runner70").await;
    for neighbour in ["runner48", "runner49", "runner51", "runner52"] {
        runners[50].shows(neighbour).await;
    }
    assert!(!runners[50].text().contains("runner30"));
    site.clock.advance(minutes(3));
    runners[70].shows("You win!").await;
    let races = late.json("races").await;
    assert_eq!(column(&races, "room"), json!(["club"]));
    let results = late
        .json(&format!("results {}", text(&races[0]["code"])))
        .await;
    assert_eq!(results.as_array().unwrap().len(), 100);
    assert_eq!(results[0]["name"], "runner70");
}

#[tokio::test]
async fn the_host_removes_locks_and_begins_without_the_unready() {
    let site = Site::repeatable().await;
    let mut runners = Vec::new();
    for name in ["ada", "bob", "eve", "joe"] {
        runners.push(site.terminal(name, "race club").await);
    }
    let [ada, bob, eve, joe] = &runners[..] else {
        unreachable!()
    };
    bob.reach("l", "Only the host").await;
    ada.shows("4 of 100").await;
    ada.reach("b", "Nobody else is ready").await;
    ada.reach("jjjr", "Remove this runner?").await;
    ada.reach("y", "3 of 100").await;
    joe.shows("host has removed you").await;
    joe.ssh
        .open("race club")
        .await
        .shows("host has removed you")
        .await;

    ada.reach("l", "3, locked").await;
    let sue = site.player("sue").await;
    sue.open("race club").await.shows("locked that room").await;
    eve.quit().await;
    ada.shows("2, locked").await;
    let eve = site.terminal("eve", "race club").await;

    bob.press("\r").await;
    ada.shows("● ready").await;
    site.clock.advance(seconds(1));
    ada.reach("b", "of 2").await;
    eve.shows("began before you were ready").await;
    eve.reach("\r", "watching race club").await;
    site.clock.advance(minutes(4));
    eve.shows("Press Enter when you are ready").await;
    eve.reach("l", "Only the host").await;
    ada.shows("standings").await;
    ada.reach("r", "2, locked").await;
    eve.until("the mouse", |seen| seen.reports_mouse()).await;
    eve.click("Enter ready").await;
    eve.shows("Waiting for bob. Starting in 10").await;
    site.player("boss").await.run("admin ban bob").await.ok();
    site.clock.advance(seconds(1));
    eve.shows("Waiting for bob. Starting in 9").await;
}

#[tokio::test]
async fn rematches_keep_the_score_and_a_watcher_follows_from_the_lobby_on() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "race club").await;
    let mut watchers = Vec::new();
    for command in ["watch ada", "watch club", "race club --watch"] {
        let watcher = site.terminal("sue", command).await;
        watcher.shows("RUNNERS · 1 of 100").await;
        watchers.push(watcher);
    }
    let watcher = &watchers[0];
    let bob = site.terminal("bob", "race club").await;
    for runner in [&ada, &bob] {
        runner.press("\r").await;
    }
    bob.shows("Starting in").await;
    for round in 1..=2 {
        site.clock.advance(seconds(3));
        bob.hides("Starting in").await;
        bob.make_moves(8).await;
        let board = bob.board().await;
        watcher
            .until("the leader", |seen| seen.board() == Some(board))
            .await;
        site.clock.advance(minutes(3));
        watcher.shows("bob wins.").await;
        bob.shows("You win!").await;
        bob.reach("r", "RUNNERS").await;
        bob.shows(&format!("{round} win")).await;
        ada.shows("1 waiting for a rematch").await;
        ada.reach("r", "Starting in").await;
        bob.shows("classic, 3 min.").await;
    }
    watcher.shows("Enter join next").await;
    site.clock.advance(seconds(3));
    watcher.reach("\r", "You will be in the lobby").await;
    let races = ada.ssh.json("races bob").await;
    let results = ada
        .ssh
        .json(&format!("results {}", text(&races[0]["code"])))
        .await;
    assert_eq!(column(&results, "series_wins"), json!([2, 0]));
    assert_eq!(column(&races, "rank"), json!([1, 1]));
    assert_eq!(races[1]["at"], "2027-01-04T12:00:03Z");
    assert_eq!(ada.ssh.json("profile").await["rating"], json!(null));
    site.clock.advance(minutes(4));
    watcher.shows("Press Enter when you are ready").await;
    let sue = site.player("sue").await;
    sue.open("race empty --watch")
        .await
        .shows("Nobody is in this room yet")
        .await;
    sue.run("results 9-9")
        .await
        .fails(1, "No race has that code");
}

#[tokio::test]
async fn a_watcher_sees_a_banned_runner_resign_and_a_private_one_not_at_all() {
    let site = Site::repeatable().await;
    let mut runners = Vec::new();
    for name in ["ada", "bob", "eve"] {
        let runner = site.terminal(name, "race den").await;
        runner.shows("RUNNERS").await;
        runners.push(runner);
    }
    let watcher = site.terminal("sue", "race den --watch").await;
    for runner in &runners {
        runner.press("\r").await;
    }
    runners[0].shows("Starting in").await;
    site.clock.advance(seconds(3));
    for runner in &runners {
        runner.hides("Starting in").await;
        runner.make_moves(4).await;
    }
    site.player("boss").await.run("admin ban bob").await.ok();
    watcher.shows("resigned").await;
    watcher.shows("1st of 3").await;
    runners[2].ssh.run("private on").await.ok();
    runners[0].make_moves(1).await;
    watcher.shows("1st of 2").await;
}

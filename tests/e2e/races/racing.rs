//! Races and challenges.

use std::time::Duration;

use futures_util::future::join_all;

use crate::support::*;

/// Gathers runners, each on their own port, in a room, and waits until the race is on.
pub async fn start_race(runners: &[(Port, &str)], room: &str) -> Vec<Terminal> {
    let terminals = join_all(
        runners
            .iter()
            .map(async |(port, name)| port.terminal(name, &format!("race {room}")).await),
    )
    .await;
    for terminal in &terminals {
        terminal
            .shows(&format!("RUNNERS · {} of 100", runners.len()))
            .await;
    }
    for terminal in &terminals {
        terminal.press("\r").await;
    }
    for terminal in &terminals {
        terminal.shows("Starting in").await;
    }
    let boards = join_all(terminals.iter().map(Terminal::board)).await;
    assert!(boards.iter().all(|board| *board == boards[0]));
    terminals
}

#[tokio::test]
async fn three_race_a_fourth_watches_and_a_fifth_takes_the_challenge_after_a_restart() {
    let mut site = Site::start().await;
    let runners = start_race(&[(*site, "ada"), (*site, "bob"), (*site, "eve")], "Friday").await;
    let [ada, bob, eve] = &runners[..] else {
        unreachable!()
    };
    let start = ada.board().await;
    let watcher = site.terminal("joe", "watch ada").await;
    ada.make_moves(30).await;
    let score = ada.ssh.game().await["score"].to_string();
    let board = ada.board().await;
    watcher
        .until("ada's board", |seen| seen.board() == Some(board))
        .await;
    bob.counts("ada", &score).await;
    bob.shows("2:5").await;
    site.player("late")
        .await
        .open("race friday")
        .await
        .shows("has started")
        .await;

    eve.mash().await;
    eve.shows("blocked").await;
    bob.make_moves(3).await;
    bob.reach("q", "Leave the race?").await;
    bob.press("y").await;
    bob.ends().await;
    site.clock.advance(minutes(3));
    ada.reach("asdw", "You came 2nd of 3.").await;
    assert_eq!(ada.ssh.game().await["moves"], 30);
    let challenge = format!("challenge {}", ada.race_code());

    site.restart().await;
    let fifth = site.terminal("sue", "challenge").await;
    fifth.shows("  eve  ").await;
    fifth.reach("\r", "Starting in").await;
    assert_eq!(fifth.board().await, start);
    site.clock.advance(minutes(1));
    fifth.counts("ada", &score).await;
    fifth.make_moves(30).await;
    site.clock.advance(minutes(2));
    fifth.shows("challenger").await;
    assert_eq!(fifth.ssh.game().await["score"].to_string(), score);
    assert_eq!(
        column(&fifth.ssh.json("top race").await, "name"),
        json!(["eve", "ada", "bob"])
    );
    for name in ["sue", "ada"] {
        let again = site.terminal(name, &challenge).await;
        again.shows("already run this race").await;
        again.shows("challenger").await;
    }
    site.terminal("joe", "race friday")
        .await
        .shows("RUNNERS · 1 of 100")
        .await;
    site.player("joe")
        .await
        .open("challenge 9-9")
        .await
        .shows("No race has that code")
        .await;
}

#[tokio::test]
async fn a_dropped_runner_carries_on_even_across_a_restart_which_voids_the_race() {
    let mut site = Site::start().await;
    let runners = start_race(&[(*site, "ada"), (*site, "bob")], "room").await;
    for runner in &runners {
        runner.make_moves(10).await;
    }
    let board = runners[0].board().await;
    let score = runners[1].ssh.game().await["score"].clone();
    site.restart().await;
    runners[0].ends().await;
    assert_has(&runners[0].text(), "An outage of the server cut the race");
    let ada = site.terminal("ada", "race room").await;
    assert_eq!(ada.board().await, board);
    ada.counts("bob", score).await;
    ada.shows("An outage cut this race").await;
    ada.make_moves(10).await;
    site.clock.advance(minutes(3));
    ada.shows("The race is void.").await;
}

#[tokio::test]
async fn a_race_ends_when_every_board_is_blocked_and_one_key_starts_the_rematch() {
    let site = Site::start().await;
    let runners = start_race(&[(*site, "ada"), (*site, "bob")], "room").await;
    let first = runners[0].ssh.game().await["id"].clone();
    join_all(runners.iter().map(Terminal::mash)).await;
    join_all(runners.iter().map(|runner| runner.shows("standings"))).await;
    // A key that is no move comes between the last of the moves and `r`.
    join_all(runners.iter().map(|runner| runner.press(" "))).await;
    join_all(
        runners
            .iter()
            .map(|runner| runner.reach("r", "Starting in")),
    )
    .await;
    site.clock.advance(Duration::from_secs(3));
    runners[0].make_moves(1).await;
    assert_ne!(runners[0].ssh.game().await["id"], first);
}

#[tokio::test]
async fn a_race_fetches_its_runners_from_the_menu_and_from_a_bare_ssh() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "race room").await;
    let bob = site.terminal("bob", "race room").await;
    ada.reach("\rm", "COMPETE").await;
    bob.press("\r").await;
    ada.shows("Starting in").await;
    site.clock.advance(Duration::from_secs(3));
    bob.make_moves(15).await;
    let watcher = site.terminal("eve", "watch ada").await;
    watcher.counts("bob", &bob.ssh.game().await["score"]).await;
    site.terminal("bob", "").await.shows("race room").await;
    site.clock.advance(minutes(3));
    watcher.shows("bob wins.").await;
    ada.reach("r", "RUNNERS").await;
    bob.shows("1 waiting for a rematch").await;
}

#[tokio::test]
async fn challenges_list_real_races_with_the_best_score_and_a_dropped_challenger_gets_back_in() {
    let site = Site::start().await;
    let idle = start_race(&[(*site, "ada"), (*site, "bob")], "idle").await;
    let runners = start_race(&[(*site, "eve"), (*site, "joe")], "real").await;
    runners[0].make_moves(10).await;
    site.measures("unsaved_moves 0.0").await;
    site.clock.advance(minutes(4));
    idle[0].shows("standings").await;
    runners[0].shows("You win!").await;
    let code = runners[0].race_code();

    let sue = site.terminal("sue", "challenge").await;
    sue.shows("  eve  ").await;
    assert!(!sue.text().contains("idle"));
    sue.reach("\r", "Starting in").await;
    site.clock.advance(Duration::from_secs(3));
    sue.make_moves(5).await;
    let board = sue.board().await;
    sue.channel.close().await.unwrap();

    let sue = site.terminal("sue", "").await;
    sue.counts("eve", &runners[0].ssh.game().await["score"])
        .await;
    assert_eq!(sue.board().await, board);
    sue.make_moves(35).await;
    site.clock.advance(minutes(3));
    sue.shows("challenger").await;
    let list = site.terminal("sue", "challenge").await;
    list.shows("  sue  ").await;
    list.shows(&format!("{code}  ")).await;
    list.shows("you ran it").await;
}

//! Races that are called off, resigned or missed: nobody pays for what they did not do.

use futures_util::future::join_all;

use crate::races::ratings::{lopsided_match, provisional, rating_of};
use crate::races::rivals::{LOOKING, quick_match};
use crate::support::*;

#[tokio::test]
async fn a_link_that_drops_in_the_countdown_calls_the_race_off_after_twenty_seconds() {
    let site = Site::repeatable().await;
    let [ada, bob] = quick_match([(*site, "ada"), (*site, "bob")]).await;
    bob.channel.close().await.unwrap();
    site.run(&[(&ada, 10)]).await;
    site.clock.advance(seconds(21));
    ada.shows("bob made no move in 20 seconds").await;
    let races = ada.ssh.json("races").await;
    assert_eq!(column(&races, "outcome"), json!(["called_off"]));
    for name in ["ada", "bob"] {
        assert_eq!(rating_of(&site, name).await, json!(null));
    }
    site.terminal("bob", "").await.shows("was called off").await;
}

#[tokio::test]
async fn escape_in_the_countdown_calls_a_race_off_and_who_does_it_often_must_wait() {
    let site = Site::repeatable().await;
    for _ in 0..3 {
        let [ada, bob] = quick_match([(*site, "ada"), (*site, "bob")]).await;
        bob.press(&ESC.repeat(3)).await;
        ada.shows("bob left before two had moved").await;
        for runner in [ada, bob] {
            runner.channel.close().await.unwrap();
        }
        site.clock.advance(seconds(10));
    }
    let bob = site.player("bob").await;
    bob.open("race").await.shows("must wait 2 min").await;
    let ada = site.terminal("ada", "race").await;
    ada.shows(LOOKING).await;
    ada.quit().await;
    site.clock.advance(minutes(2));
    bob.screen("race").await.shows(LOOKING).await;
}

#[tokio::test]
async fn a_quick_match_takes_its_runner_out_of_a_room() {
    let site = Site::repeatable().await;
    let in_room = site.terminal("ada", "race club").await;
    let eve = site.terminal("eve", "race club").await;
    in_room.reach("\r", "● ready").await;
    let [ada, _bob] = quick_match([(*site, "ada"), (*site, "bob")]).await;
    eve.shows("1 of 100").await;
    eve.reach("\r", "Waiting for a friend").await;
    ada.ssh.open("race club").await.shows("PLACE").await;
    let started = "SELECT COUNT(*) FROM races WHERE starts_at <> 0";
    assert_eq!(number(&mut site.database().await, started).await, 1);
}

#[tokio::test]
async fn a_leader_whom_nobody_can_catch_may_finish() {
    let site = Site::repeatable().await;
    let [ada, bob] = lopsided_match(&site, "ada", "bob").await;
    ada.press("fy").await;
    bob.press(&"wdsa".repeat(1000)).await;
    bob.shows("You are blocked").await;
    ada.shows("blocked").await;
    while !ada.text().contains("Nobody can catch you") {
        let hint = bob
            .ssh
            .json(&format!("hint --board {}", ada.board().await))
            .await;
        let keys = json!({"left": "a", "down": "s", "right": "d", "up": "w"});
        let board = ada.board().await;
        ada.press(text(&keys[text(&hint["best"])])).await;
        ada.until("a move", |seen| seen.board() != Some(board))
            .await;
        site.clock.advance(std::time::Duration::from_millis(250));
    }
    ada.reach("fy", "(+162)").await;
    bob.shows("(-162)").await;
}

#[tokio::test]
async fn a_leader_who_resigns_loses() {
    let site = Site::repeatable().await;
    let [ada, bob] = lopsided_match(&site, "ada", "bob").await;
    // The question still allows for a call-off until the race has stored that both have moved.
    eventually("the question is sure of a loss", async || {
        ada.reach("r", "Resign the race?").await;
        let is_sure = ada.text().contains("It counts as a loss");
        ada.press(if is_sure { "y" } else { "n" }).await;
        ada.hides("Resign the race?").await;
        is_sure
    })
    .await;
    bob.shows("Nobody can catch you").await;
    bob.make_moves(3).await;
    bob.reach("fy", "You win!").await;
    assert_eq!(rating_of(&site, "ada").await, provisional(1338));
    let results = bob.ssh.json(&format!("results {}", bob.race_code())).await;
    assert_eq!(column(&results, "resigned"), json!([false, true]));
}

#[tokio::test]
async fn one_who_resigns_before_their_rival_has_moved_calls_the_race_off() {
    let site = Site::repeatable().await;
    let [ada, bob] = quick_match([(*site, "ada"), (*site, "bob")]).await;
    site.run(&[(&ada, 10)]).await;
    ada.reach("r", "or a call-off").await;
    ada.reach("y", "ada left before two had moved").await;
    bob.shows("The race is called off.").await;
}

#[tokio::test]
async fn a_house_bot_has_no_score_in_a_race_that_is_called_off() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "race").await;
    ada.shows(LOOKING).await;
    site.clock.advance(seconds(10));
    ada.shows("Starting in").await;
    site.clock.advance(seconds(24));
    ada.shows("ada made no move").await;
    let results = ada.ssh.json(&format!("results {}", ada.race_code())).await;
    assert_eq!(column(&results, "score"), json!([0, 0]));
    assert!(!ada.text().contains("256"));
}

#[tokio::test]
async fn after_a_restart_a_room_does_not_wait_for_those_who_have_not_come_back() {
    let mut site = Site::repeatable().await;
    let _runners = run_in_room(&site, &["ada", "bob", "eve"]).await;
    site.restart().await;
    let ada = site.terminal("ada", "race club").await;
    ada.shows("An outage cut this race").await;
    ada.reach("ry", "The race is void.").await;
    assert!(!ada.text().contains("resigned"));
    ada.reach("r", "RUNNERS").await;
}

#[tokio::test]
async fn keys_are_not_linked_during_a_race() {
    let site = Site::repeatable().await;
    let [ada, _bob] = lopsided_match(&site, "ada", "bob").await;
    let code = site.player("eve").await.json("link").await["code"].clone();
    let link = format!("link {} --yes", text(&code));
    ada.ssh.run(&link).await.fails(1, "is in a race");
    site.clock.advance(minutes(3));
    ada.shows("You win!").await;
    ada.ssh.run(&link).await.ok();
}

#[tokio::test]
async fn a_challenge_is_the_one_race_of_its_runner() {
    let site = Site::repeatable().await;
    let code = finish_in_room(&site, &["ada", "bob"]).await[0].race_code();
    let eve = site.terminal("eve", &format!("challenge {code}")).await;
    site.run(&[(&eve, 3)]).await;
    for command in ["race", "race den"] {
        eve.ssh
            .open(command)
            .await
            .shows("running in challenge")
            .await;
    }
    site.clock.advance(minutes(3));
    eve.ssh.screen("race").await.shows(LOOKING).await;
}

#[tokio::test]
async fn watching_a_lobby_holds_no_place_in_it() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "race club").await;
    let _watching = site.terminal("bob", "race club --watch").await;
    let bob = site.terminal("bob", "race club").await;
    ada.shows("2 of 100").await;
    bob.quit().await;
    ada.shows("1 of 100").await;
}

#[tokio::test]
async fn an_idle_player_does_not_stand_in_for_the_host() {
    let site = Site::repeatable().await;
    let runners = finish_in_room(&site, &["ada", "bob", "eve"]).await;
    let _idle = site.terminal("joe", "race club").await;
    runners[0].quit().await;
    for runner in &runners[1..] {
        runner.reach("r", "RUNNERS").await;
    }
    site.clock.advance(minutes(1));
    runners[1].shows("Press b to begin").await;
    runners[1].reach("b", "PLACE").await;
}

/// Starts a race in the room `club`, in which each runner makes more moves than the next.
async fn run_in_room(site: &Site, names: &[&str]) -> Vec<Terminal> {
    let mut runners = Vec::new();
    for name in names {
        runners.push(site.terminal(name, "race club").await);
    }
    join_all(runners.iter().map(|runner| runner.press("\r"))).await;
    let moves: Vec<_> = runners.iter().rev().zip((1..).step_by(8)).collect();
    site.run(&moves).await;
    runners
}

async fn finish_in_room(site: &Site, names: &[&str]) -> Vec<Terminal> {
    let runners = run_in_room(site, names).await;
    site.clock.advance(minutes(3));
    join_all(runners.iter().map(|runner| runner.shows("r rematch"))).await;
    runners
}

#[tokio::test]
async fn one_who_reviews_through_the_start_of_the_rematch_watches_it_and_joins_the_next() {
    let site = Site::repeatable().await;
    let runners = finish_in_room(&site, &["ada", "bob", "eve"]).await;
    let [ada, bob, eve] = &runners[..] else {
        unreachable!()
    };
    eve.reach("v", "Accuracy").await;
    eve.reach("?", "A review gives").await;
    site.escape(eve, "Accuracy").await;
    for runner in [ada, bob] {
        runner.reach("r", "RUNNERS").await;
    }
    ada.shows("Waiting for eve").await;
    site.clock.advance(seconds(10));
    ada.shows("PLACE").await;
    bob.shows("PLACE").await;
    site.run(&[(ada, 5), (bob, 3)]).await;
    site.escape(eve, "The rematch has started. Press r").await;
    eve.reach("r", "You will be in the lobby for the next")
        .await;
    site.clock.advance(minutes(3));
    ada.shows("r rematch").await;
    site.clock.advance(seconds(30));
    eve.shows("Press Enter when you are ready").await;
}

#[tokio::test]
async fn a_rematch_of_nine_starts_without_the_host_who_quit() {
    let site = Site::repeatable().await;
    let names: Vec<_> = (0..10).map(|number| format!("runner{number}")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let runners = finish_in_room(&site, &names).await;
    runners[0].quit().await;
    for runner in &runners[1..] {
        runner.reach("r", "RUNNERS").await;
    }
    runners[1].shows("Waiting for runner0").await;
    site.clock.advance(minutes(1));
    runners[1].shows("Starting in").await;
}

#[tokio::test]
async fn a_drain_gives_a_room_its_result_and_the_way_back() {
    let site = Site::repeatable().await;
    let runners = run_in_room(&site, &["ada", "bob"]).await;
    site.player("boss").await.run("admin drain").await.ok();
    site.clock.advance(minutes(3));
    runners[0].shows("You win!").await;
    let has_ended = async || {
        site.clock.advance(seconds(1));
        runners[0].seen().closed
    };
    eventually("the drain ends", has_ended).await;
    assert_has(&runners[0].text(), "in the race. You win!");
    assert_has(&runners[0].text(), "play.example.org race club");
}

#[tokio::test]
async fn a_blocked_players_invitations_go_unseen_until_they_are_unblocked() {
    let site = Site::repeatable().await;
    let bob = site.terminal("bob", "").await;
    bob.make_moves(2).await;
    let ada = site.terminal("ada", "watch bob").await;
    ada.reach("r", "Waiting for bob").await;
    bob.shows("invites you").await;
    assert_eq!(bob.ssh.json("block ada").await, json!([{"name": "ada"}]));
    bob.hides("invites you").await;
    let ada = site.terminal("ada", "watch bob").await;
    ada.reach("r", "Waiting for bob").await;
    bob.make_moves(2).await;
    assert!(!bob.text().contains("invites you"));
    site.clock.advance(seconds(30));
    ada.shows("No race with bob").await;

    assert_eq!(bob.ssh.json("unblock ada").await, json!([]));
    site.clock.advance(minutes(1));
    let ada = site.terminal("ada", "watch bob").await;
    ada.press("r").await;
    bob.shows("invites you").await;
    bob.reach("xb", "You block ada").await;
    assert_eq!(bob.ssh.json("export").await["blocked"], json!(["ada"]));
}

//! Finding a rival: offers, pairing, house bots and invitations.

use futures_util::future::join_all;

use crate::support::*;

pub const LOOKING: &str = "Looking for a rival";

/// Pairs two players in a quick match, and waits for its countdown.
pub async fn quick_match(runners: [(Port, &str); 2]) -> [Terminal; 2] {
    let first = runners[0].0.terminal(runners[0].1, "race").await;
    first.shows(LOOKING).await;
    let second = runners[1].0.terminal(runners[1].1, "race").await;
    for terminal in [&first, &second] {
        terminal.shows("PLACE").await;
    }
    [first, second]
}

#[tokio::test]
async fn an_offer_shows_on_a_board_and_both_games_wait_for_the_race_to_end() {
    let site = Site::repeatable().await;
    let bob = site.terminal("bob", "").await;
    bob.make_moves(6).await;
    let waiting = bob.board().await;
    let ada = site.terminal("ada", "race").await;
    ada.shows(LOOKING).await;
    ada.make_moves(3).await;
    bob.shows("ada (1500?) wants a race").await;
    assert_eq!(bob.board().await, waiting);

    bob.click("wants a race").await;
    bob.click("y yes").await;
    bob.shows("A rated race against ada").await;
    ada.shows("A rated race against bob").await;
    site.clock.advance(seconds(3));
    bob.hides("Starting in").await;
    bob.make_moves(8).await;
    ada.make_moves(1).await;
    site.clock.advance(minutes(3));
    bob.shows("You win!").await;
    ada.shows("good game").await;
    ada.press("g").await;
    bob.shows("\"Good game,\" says ada.").await;
    site.escape(&bob, "BEST").await;
    bob.counts("MOVES", 6).await;
    assert_eq!(bob.board().await, waiting);
}

#[tokio::test]
async fn two_who_ask_eight_seconds_apart_race_each_other() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "race").await;
    ada.shows(LOOKING).await;
    site.clock.advance(seconds(8));
    let bob = site.terminal("bob", "race").await;
    ada.shows("A rated race against bob").await;
    bob.shows("A rated race against ada").await;
}

#[tokio::test]
async fn with_nobody_there_a_house_bot_of_the_same_rating_comes_within_ten_seconds() {
    let mut site = Site::repeatable().await;
    let ada = site.terminal("ada", "race").await;
    ada.shows(LOOKING).await;
    site.clock.advance(seconds(10));
    ada.shows("against house bot (steady) · 1500").await;
    site.clock.advance(seconds(3));
    ada.hides("Starting in").await;
    ada.make_moves(1).await;
    site.clock.advance(minutes(3));
    ada.shows("You came 2nd of 2.").await;
    let command = format!("results {}", ada.race_code());
    let results = ada.ssh.json(&command).await;
    assert_eq!(
        column(&results, "name"),
        json!(["house bot (steady)", "ada"])
    );
    assert_eq!(column(&results, "bot"), json!([true, false]));
    assert_eq!(
        column(&ada.ssh.json("top race").await, "name"),
        json!(["ada"])
    );

    // The loss has lowered her rating, and so the next bot is weaker.
    ada.reach("r", LOOKING).await;
    site.clock.advance(seconds(10));
    ada.shows("against house bot (casual)").await;
    site.restart().await;
    assert_eq!(site.player("bob").await.json(&command).await, results);
}

#[tokio::test]
async fn an_offer_ends_when_its_asker_stops_or_leaves_and_can_be_turned_off() {
    let site = Site::repeatable().await;
    let bob = site.terminal("bob", "").await;
    let eve = site.terminal("eve", "").await;
    eve.ssh.run("settings offers off").await.ok();
    let ada = site.terminal("ada", "race").await;
    bob.shows("wants a race").await;
    eve.press("x").await;
    eve.make_moves(1).await;
    assert!(!eve.text().contains("wants a race"));
    ada.reach("x", "No longer looking").await;
    bob.hides("wants a race").await;

    ada.choose("Quick match").await;
    bob.shows("wants a race").await;
    ada.quit().await;
    bob.hides("wants a race").await;
    site.clock.advance(minutes(5));
    assert_eq!(bob.ssh.json("races ada").await, json!([]));
}

#[tokio::test]
async fn an_offer_goes_to_a_sample_of_a_crowd_and_only_one_gets_the_race() {
    let site = Site::repeatable().await;
    let terminal = async |number| site.terminal(&format!("player{number}"), "").await;
    let crowd = join_all((0..30).map(terminal)).await;
    let ada = site.terminal("ada", "race").await;
    ada.shows(LOOKING).await;
    join_all(crowd.iter().map(|player| player.make_moves(2))).await;
    let is_offered = |player: &&Terminal| player.text().contains("wants a race");
    eventually("24 offers", async || {
        crowd.iter().filter(is_offered).count() == 24
    })
    .await;

    let offered: Vec<_> = crowd.iter().filter(is_offered).collect();
    join_all(offered.iter().map(|player| player.press("xy"))).await;
    ada.shows("Starting in").await;
    join_all(offered.iter().map(|player| player.hides("wants a race"))).await;
    let is_racing = |player: &&Terminal| player.text().contains("Starting in");
    eventually("one rival", async || {
        crowd.iter().filter(is_racing).count() == 1
    })
    .await;
    let mut sql = site.database().await;
    assert_eq!(number(&mut sql, "SELECT COUNT(*) FROM entrants").await, 2);
}

#[tokio::test]
async fn a_watcher_invites_a_player_to_an_unrated_race() {
    let site = Site::repeatable().await;
    let bob = site.terminal("bob", "").await;
    let eve = site.terminal("eve", "").await;
    bob.make_moves(2).await;
    let ada = site.terminal("ada", "watch bob").await;
    ada.reach("r", "Waiting for bob to accept").await;
    bob.shows("ada (1500?) invites you").await;
    eve.make_moves(1).await;
    assert!(!eve.text().contains("a race"));
    site.clock.advance(seconds(30));
    ada.shows("No race with bob this time").await;
    bob.hides("invites you").await;

    let ada = site.terminal("ada", "watch bob").await;
    ada.press("r").await;
    bob.shows("invites you").await;
    bob.reach("xy", "Starting in").await;
    ada.shows("Starting in").await;
    site.run(&[(&ada, 8), (&bob, 1)]).await;
    site.clock.advance(minutes(3));
    ada.shows("You win!").await;
    let races = ada.ssh.json("races").await;
    assert_eq!(column(&races, "rating_change"), json!([null]));

    bob.shows("You came").await;
    bob.ssh.run("settings offers off").await.ok();
    ada.reach("r", "bob takes no invitations").await;
}

#[tokio::test]
async fn a_blocked_runner_watches_the_leader_at_full_size() {
    let site = Site::repeatable().await;
    let [ada, bob] = quick_match([(*site, "ada"), (*site, "bob")]).await;
    site.clock.advance(seconds(3));
    ada.hides("Starting in").await;
    ada.mash().await;
    ada.shows("You are blocked at").await;
    site.clock.advance(seconds(2));
    ada.shows("watching bob").await;
    bob.make_moves(5).await;
    let board = bob.board().await;
    ada.until("bob's board", |seen| seen.board() == Some(board))
        .await;
    let eve = site.terminal("eve", "watch bob").await;
    eve.reach("r", "bob is in a race").await;
    ada.click("good game").await;
    bob.shows("says ada").await;
}

//! The news: what makes it, and the line that tells it on arrival.

use crate::races::racing::start_race;
use crate::support::*;

async fn play_and_leave(site: &Site, name: &str, command: &str, moves: usize) {
    let terminal = site.terminal(name, command).await;
    terminal.make_moves(moves).await;
    terminal.quit().await;
    site.measures("unsaved_moves 0.0").await;
    site.clock.advance(minutes(1));
}

async fn news_of(site: &Site, name: &str) -> Value {
    column(&site.player(name).await.json("news").await, "text")
}

#[tokio::test]
async fn a_player_who_lost_the_lead_while_away_is_told_once_and_can_move_at_once() {
    let mut site = Site::repeatable().await;
    play_and_leave(&site, "ada", "", 10).await;
    site.restart().await;
    let bob = site.terminal("bob", "").await;
    bob.make_moves(20).await;

    let ada = site.terminal("ada", "").await;
    ada.shows("bob has taken your lead in classic.").await;
    ada.make_moves(1).await;
    assert!(ada.text().contains("taken your lead"));
    site.clock.advance(seconds(6));
    ada.hides("taken your lead").await;
    ada.quit().await;
    let unseen = "SELECT COUNT(*) FROM news WHERE seen = 0";
    let is_marked = async || number(&mut site.database().await, unseen).await == 0;
    eventually("the news is marked as seen", is_marked).await;
    let news = site.player("ada").await.json("news").await;
    let text = "bob has taken your lead in classic.";
    assert_eq!(
        news,
        json!([{"at": "2027-01-04T12:01:00Z", "kind": "lead", "text": text}])
    );
    assert_eq!(news_of(&site, "bob").await, json!([]));
}

#[tokio::test]
async fn a_friend_who_passes_is_news_and_one_who_was_ahead_already_is_not() {
    let site = Site::repeatable().await;
    for (name, moves) in [("eve", 40), ("ada", 20), ("bob", 5)] {
        play_and_leave(&site, name, "", moves).await;
    }
    let ada = site.player("ada").await;
    for friend in ["bob", "eve"] {
        ada.run(&format!("follow {friend}")).await.ok();
    }
    play_and_leave(&site, "eve", "", 5).await;
    assert_eq!(news_of(&site, "ada").await, json!([]));
    play_and_leave(&site, "bob", "", 25).await;
    let expected = json!([
        "Your friend bob has passed you in classic.",
        "You have slipped to 3rd of 3 in classic.",
    ]);
    assert_eq!(news_of(&site, "ada").await, expected);

    let boss = site.player("boss").await;
    boss.run("admin ban bob").await.ok();
    assert_eq!(news_of(&site, "ada").await, json!([]));
    boss.run("admin unban bob").await.ok();
    assert_eq!(news_of(&site, "ada").await, expected);
    let game = boss.json("games bob").await[0]["id"].clone();
    boss.run(&format!("admin remove {}", text(&game)))
        .await
        .ok();
    assert_eq!(news_of(&site, "ada").await, json!([]));
}

#[tokio::test]
async fn yesterdays_place_is_told_on_arrival_once_the_line_is_free() {
    let site = Site::repeatable().await;
    for (name, moves) in [("ada", 10), ("bob", 20)] {
        play_and_leave(&site, name, "daily", moves).await;
    }
    assert_eq!(news_of(&site, "ada").await, json!([]));
    site.clock.advance(minutes(24 * 60));
    let ada = site.terminal("ada", "race").await;
    site.clock.advance(seconds(8));
    ada.reach("x", "No longer looking").await;
    ada.make_moves(1).await;
    ada.shows("You came 2nd of 2 in yesterday's daily.").await;
    ada.choose("Profile").await;
    ada.reach("n\r", "You are 2nd of 2.").await;
}

#[tokio::test]
async fn a_beaten_ghost_is_news_until_its_challenger_is_forgotten() {
    let site = Site::seeded().await;
    let runners = start_race(&[(*site, "ada"), (*site, "bob")], "room").await;
    runners[0].make_moves(10).await;
    runners[1].make_moves(40).await;
    site.clock.advance(minutes(3));
    runners[0].shows("You came").await;
    let code = runners[0].race_code();
    assert_eq!(
        news_of(&site, "ada").await,
        json!(["You came 2nd of 2 in the race in room."])
    );

    let eve = site.terminal("eve", &format!("challenge {code}")).await;
    site.clock.advance(seconds(4));
    eve.hides("Starting in").await;
    eve.make_moves(20).await;
    let beaten = "eve has beaten your run in the race in room.";
    eventually("the news", async || {
        news_of(&site, "ada").await[0] == beaten
    })
    .await;
    assert_eq!(
        news_of(&site, "bob").await,
        json!(["You came 1st of 2 in the race in room."])
    );
    eve.ssh.run("forget --yes").await.ok();
    assert_eq!(
        news_of(&site, "ada").await,
        json!(["You came 2nd of 2 in the race in room."])
    );
}

#[tokio::test]
async fn only_the_latest_fifty_items_are_kept() {
    let site = Site::repeatable().await;
    play_and_leave(&site, "ada", "", 3).await;
    let mut sql = site.database().await;
    let old_news = "WITH RECURSIVE n(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n WHERE n < 70)
        INSERT INTO news SELECT id, 'daily', n, 'classic', id, 0, 1, n, n, 0, '' FROM players, n";
    execute(&mut sql, old_news).await;
    let news = news_of(&site, "ada").await;
    assert_eq!(news[0], "You came 1st of 70 in the daily of 1970-03-12.");
    assert_eq!(news.as_array().unwrap().len(), 50);
    assert_eq!(number(&mut sql, "SELECT COUNT(*) FROM news").await, 50);
}

#[tokio::test]
async fn news_is_seen_only_once_it_has_been_shown() {
    let site = Site::repeatable().await;
    play_and_leave(&site, "ada", "daily", 10).await;
    site.clock.advance(minutes(24 * 60));
    let ada = site.player("ada").await;
    let replay = ada.screen(&format!("replay {}", ada.game_id().await)).await;
    replay.quit().await;
    ada.screen("").await.shows("yesterday's daily").await;
}

#[tokio::test]
async fn a_race_that_was_watched_to_its_end_is_no_news_on_the_board() {
    let site = Site::repeatable().await;
    let [ada, bob] = crate::races::ratings::lopsided_match(&site, "ada", "bob").await;
    bob.press("qy").await;
    bob.ends().await;
    site.clock.advance(minutes(3));
    ada.shows("You win!").await;
    ada.quit().await;
    let [ada, bob] = [
        site.terminal("ada", "").await,
        site.terminal("bob", "").await,
    ];
    bob.shows("in the race against ada").await;
    ada.make_moves(3).await;
    assert!(!ada.raw().contains("against"));
}

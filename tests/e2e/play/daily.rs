//! The daily game.

use crate::support::*;

const DAY: u64 = 24 * 60;

#[tokio::test]
async fn everyone_gets_the_same_tiles_once_and_they_survive_a_restart() {
    let mut site = Site::start().await;
    let ada = site.terminal("ada", "daily").await;
    ada.make_moves(15).await;
    let board = ada.board().await;
    ada.reach("n", "one attempt").await;
    site.restart().await;
    let bob = site.terminal("bob", "daily").await;
    bob.make_moves(15).await;
    let ada = site.terminal("ada", "daily").await;
    assert_eq!((ada.board().await, bob.board().await), (board, board));

    // Another site has another secret, so the date alone does not give the tiles.
    let elsewhere = Site::start().await;
    let other = elsewhere.terminal("ada", "daily").await;
    other.make_moves(15).await;
    assert_ne!(other.board().await, board);

    ada.mash().await;
    ada.shows("Game over").await;
    ada.quit().await;
    assert!(
        ada.text().contains("ssh2048 daily 20")
            && ada.text().contains("rank 1 of 2")
            && ada.text().contains('🟧')
    );
    site.terminal("ada", "daily")
        .await
        .shows("already played")
        .await;
}

#[tokio::test]
async fn other_players_boards_are_sealed_until_midnight() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    let watcher = site.terminal("eve", "watch ada").await;
    ada.choose("Daily").await;
    ada.shows("ENDS IN").await;
    ada.make_moves(10).await;
    watcher.shows("Sealed").await;
    watcher.counts("MOVES", 0).await;

    let bob = site.player("bob").await;
    let game = ada.ssh.game().await;
    let id = text(&game["id"]);
    for command in [
        "watch ada".to_owned(),
        format!("replay {id}"),
        format!("review {id}"),
        format!("replay {id} --json"),
    ] {
        bob.open(&command).await.shows("sealed").await;
    }
    let listed = bob.json("games ada").await;
    assert_eq!(
        (&listed[0]["board"], &listed[0]["score"]),
        (&Value::Null, &game["score"])
    );
    assert_eq!(bob.json("top daily").await[0]["score"], game["score"]);

    site.clock.advance(minutes(DAY));
    ada.reach("asdw", "The day has ended").await;
    assert_eq!(
        bob.json(&format!("replay {id}")).await["moves"]
            .as_array()
            .unwrap()
            .len(),
        10
    );
    assert_eq!(bob.json("games ada").await[0]["board"], game["board"]);
    assert_eq!(bob.json("top daily").await, json!([]));
}

#[tokio::test]
async fn a_streak_grows_by_the_day_and_ends_with_two_missed_ones() {
    let mut site = Site::start().await;
    for (streak, days_later) in [(1, 1), (2, 1), (3, 2), (4, 3), (1, 0)] {
        let ada = site.terminal("ada", "daily").await;
        ada.counts("MOVES", 0).await;
        ada.make_moves(1).await;
        ada.shows(&format!("Streak: {streak} day")).await;
        site.clock.advance(minutes(days_later * DAY));
        site.restart().await;
    }
}

#[tokio::test]
async fn tab_on_the_dailys_table_changes_no_other_table() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "daily").await;
    ada.reach("t", "leaderboard").await;
    let daily = ada.text();
    let next_table = async || {
        ada.press("a").await;
        ada.until("another table", |seen| seen.text() != daily)
            .await;
        let text = ada.text();
        ada.press("d").await;
        ada.until("the daily", |seen| seen.text() == daily).await;
        text
    };
    let before = next_table().await;
    ada.reach("\t", "ranked by day only").await;
    ada.press("x").await;
    ada.hides("ranked by day only").await;
    assert_eq!(next_table().await, before);
}

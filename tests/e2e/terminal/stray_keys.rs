//! Keys that are brushed in passing, and bytes that are no keys at all.

use crate::races::ratings::lopsided_match;
use crate::support::*;

#[tokio::test]
async fn no_key_but_yes_commits_a_player_who_is_moving() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(1).await;
    let _bob = site.terminal("bob", "race").await;
    ada.shows("wants a race").await;
    ada.reach("hjhjohjljhjxhjnhjzhj?", "Slide the tiles").await;
    let games = ada.ssh.json("games").await;
    assert_eq!(column(&games, "kind"), json!(["solo"]));
    assert!(games[0]["moves"].as_u64().unwrap() > 10);
    assert_eq!(ada.ssh.json("settings").await["keys"], "qwerty");
}

#[tokio::test]
async fn no_key_but_yes_ends_a_race_or_starts_the_next() {
    let site = Site::repeatable().await;
    let [ada, bob] = lopsided_match(&site, "ada", "bob").await;
    ada.press("asrasfasqas").await;
    ada.settle().await;
    ada.shows("PLACE").await;
    ada.make_moves(1).await;
    assert_eq!(ada.ssh.game().await["over"], false);
    site.clock.advance(minutes(3));
    ada.shows("You win!").await;
    ada.reach("asr", "Race again?").await;
    ada.reach("asg", "good game\"?").await;
    assert!(!bob.text().contains("says ada"));
}

#[tokio::test]
async fn a_brushed_key_does_not_end_the_search_for_a_rival() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "race").await;
    ada.shows("Looking for a rival").await;
    ada.reach("asdx", "Stop waiting?").await;
    ada.press("sa").await;
    site.clock.advance(seconds(10));
    ada.shows("Starting in").await;
}

#[tokio::test]
async fn a_late_answer_about_the_background_is_no_moves() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "").await;
    ada.press("\x1b]11").await;
    ada.repaint(80, 24).await;
    site.clock.advance(std::time::Duration::from_millis(250));
    ada.reach(";rgb:2828/2a2a/3636\x1b\\?", "Slide the tiles")
        .await;
    assert_eq!(ada.ssh.game().await["moves"], 0);
}

#[tokio::test]
async fn a_notice_covers_no_tile_of_the_smallest_screen() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(20).await;
    ada.repaint(24, 12).await;
    let tiles = || {
        let text = ada.text();
        let is_tiles = |line: &&str| !line.contains(char::is_alphabetic);
        let rows = text.lines().filter(is_tiles);
        rows.flat_map(str::split_whitespace).collect::<String>()
    };
    let before = tiles();
    ada.reach("u", "press m.").await;
    assert_has(&ada.text(), "This game is ranked.");
    assert!(before.len() >= 4);
    assert_eq!(tiles(), before);
}

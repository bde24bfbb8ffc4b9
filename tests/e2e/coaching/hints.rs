//! Hints, by command and in practice.

use crate::support::*;

/// Left makes 2048; up and down are not legal.
const BOARD: &str = "1024,1024,8,4/64,32,16,2/2,4,8,16/4,8,16,32";
/// Up nearly always ends the game.
const RISKY: &str = "512,128,2,64/2,64,1024,32/16,32,16,2/2,4,8,2";

#[tokio::test]
async fn practice_and_the_command_give_the_same_hint_and_a_ranked_game_gives_none() {
    let site = Site::start().await;
    let ada = site
        .terminal("ada", &format!("practice --board {BOARD}"))
        .await;
    let hint = ada.ssh.json(&format!("hint --board {BOARD}")).await;
    assert_eq!(
        (&hint["best"], column(&hint["moves"], "dir")),
        (&json!("left"), json!(["left", "right"]))
    );
    ada.reach("i", "Best move: left").await;
    assert_eq!(
        (&hint["goal"], &hint["moves"][0]["chance"]),
        (&json!(2048), &json!(1.0))
    );
    ada.shows("100%").await;
    ada.resize(24, 12).await;
    ada.shows("← best").await;
    ada.reach("i", "← best 100%").await;
    assert_eq!(
        ada.ssh.json("hint --board 2,4,2/4,2,4/2,4,2").await,
        json!({"best": null, "goal": 8, "moves": []})
    );

    let ranked = site.terminal("ada", "").await;
    ranked.make_moves(1).await;
    ranked.reach("i", "This game is ranked").await;
    ada.ssh
        .open(&format!("review {}", text(&ada.ssh.game().await["id"])))
        .await
        .shows("still being played")
        .await;
}

#[tokio::test]
async fn a_hint_says_why_and_gives_no_points_or_chances_where_it_has_none() {
    let site = Site::start().await;
    let ada = site.player("ada").await;
    let risky = &format!("hint --board {RISKY}");
    assert_has(
        &ada.run(risky).await.ok(),
        "9 in 10 new tiles now end the game.",
    );

    let large = "hint --board 2,2,0,0,0/0,0,0,0,0/0,0,4,0,0/0,0,0,0,0/0,0,0,0,0";
    let moves = &ada.json(large).await["moves"];
    for field in ["expected", "chance"] {
        assert_eq!(column(moves, field), json!([null, null, null, null]));
    }
    assert_eq!(moves[0]["grade"], "best");
}

#[tokio::test]
async fn the_board_of_ones_own_ranked_game_gets_no_hint_however_it_is_turned() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(12).await;
    let board = ada.board().await.to_string();
    let upside_down = board.rsplit('/').collect::<Vec<_>>().join("/");
    let hint = format!("hint --board {board}");
    ada.ssh.run(&hint).await.fails(1, "your ranked game");
    ada.quit().await;
    let turned = format!("hint --board {upside_down}");
    ada.ssh.run(&turned).await.fails(1, "your ranked game");
    let practice = ada.ssh.open(&format!("practice --board {board}")).await;
    practice.shows("your ranked game").await;
    site.player("bob").await.run(&hint).await.ok();

    let ada = site.terminal("ada", "").await;
    ada.press("ny").await;
    ada.counts("MOVES", 0).await;
    ada.quit().await;
    ada.ssh.run(&hint).await.ok();
}

#[tokio::test]
async fn a_board_can_be_given_as_a_2048verse_code() {
    let site = Site::start().await;
    let ada = site.player("ada").await;
    let by_rows = ada.json(&format!("hint --board {BOARD}")).await;
    for code in ["aa32654112342345", "AA32654112342345"] {
        assert_eq!(ada.json(&format!("hint --board {code}")).await, by_rows);
    }
    ada.run("hint --board aa3265411234234")
        .await
        .fails(2, "3 to 6 rows");
}

#[tokio::test]
async fn hints_stay_on_until_they_are_turned_off() {
    let site = Site::repeatable().await;
    let ada = site
        .terminal("ada", &format!("practice --board {BOARD}"))
        .await;
    ada.reach("e", "chance of 2048").await;
    ada.press("a").await;
    ada.shows("chance of 4096").await;
    ada.reach("u", "chance of 2048").await;
    ada.reach("e", "Nothing is ranked").await;
}

#[tokio::test]
async fn practice_stops_a_blunder_and_the_keys_behind_it_and_plays_it_if_the_player_insists() {
    let site = Site::repeatable().await;
    let ada = site
        .terminal("ada", &format!("practice --board {RISKY}"))
        .await;
    ada.reach("bws", "That is a blunder").await;
    ada.shows("9 in 10 new tiles").await;
    ada.reach("wi", "Best move").await;
    assert_eq!(ada.board().await.to_string(), RISKY);
    site.clock.advance(seconds(1));
    ada.press("w").await;
    ada.hides("That is a blunder").await;
    assert_ne!(ada.board().await.to_string(), RISKY);

    ada.press("us").await;
    ada.counts("MOVES", 1).await;
    ada.reach("ub", "let blunders pass").await;
    ada.counts("MOVES", 0).await;
    ada.reach("w", "Game over").await;
}

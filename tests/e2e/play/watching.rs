//! Watching and replaying.

use crate::support::*;

#[tokio::test]
async fn a_watcher_sees_each_move_and_follows_into_the_next_game() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(2).await;
    let by_name = site.terminal("bob", "watch ADA").await;
    let by_list = site.terminal("eve", "watch").await;
    let by_row = site.terminal("joe", "").await;
    by_list.shows("ada").await;
    by_list.reach("\r", "watching ada").await;
    by_row.reach("t", "1 player").await;
    by_row.shows("1 ada").await;
    by_row.reach("\r", "watching ada").await;
    ada.shows("3 watching").await;
    for round in 0..6 {
        if round == 3 {
            ada.press("ny").await;
            ada.counts("MOVES", 0).await;
        }
        ada.make_moves(1).await;
        let board = ada.board().await;
        for watcher in [&by_name, &by_list, &by_row] {
            watcher
                .until("ada's board", |seen| seen.board() == Some(board))
                .await;
        }
    }
    ada.mash().await;
    by_name.shows("Game over").await;
    ada.quit().await;
    by_name.shows("ada has left").await;
    by_name
        .ssh
        .open("watch ada")
        .await
        .shows("ada is not playing")
        .await;
    by_name
        .ssh
        .open("watch nobody")
        .await
        .shows("No player has that name")
        .await;
}

#[tokio::test]
async fn a_private_game_is_hidden_everywhere_until_it_ends() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(2).await;
    let bob = site.terminal("bob", "watch ada").await;
    let replay = format!("replay {} --json", text(&ada.ssh.game().await["id"]));
    assert_eq!(column(&bob.ssh.json("live").await, "name"), json!(["ada"]));
    ada.choose("Settings").await;
    ada.click("Privacy").await;
    bob.shows("plays in private").await;
    assert_eq!(bob.ssh.json("live").await, json!([]));
    assert_eq!(bob.ssh.json("games ada").await[0]["board"], Value::Null);
    bob.ssh.run(&replay).await.fails(1, "private");
    ada.reach(&ESC.repeat(2), "SCORE").await;
    ada.press("ny").await;
    ada.counts("MOVES", 0).await;
    bob.ssh.run(&replay).await.ok();
    bob.counts("MOVES", 2).await;
    ada.ssh.run("private off").await.ok();
    bob.counts("MOVES", 0).await;
}

#[tokio::test]
async fn a_replay_pauses_steps_both_ways_and_seeks() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    let mut boards = Vec::new();
    for _ in 0..20 {
        boards.push(ada.board().await);
        ada.make_moves(1).await;
    }
    boards.push(ada.board().await);
    let score = ada.ssh.game().await["score"].clone();
    ada.press("ny").await;
    ada.choose("My games").await;
    ada.shows(&format!("{score}     classic")).await;
    ada.reach("\r", "replay of ada").await;
    ada.reach("ww", "The end").await;
    for (keys, at) in [
        ("a", 19),
        ("aa", 17),
        ("d", 18),
        ("5", 10),
        ("\x1b[H", 0),
        // A step back from the first move stays there.
        ("ad", 1),
        ("\x1b[F", 20),
        ("2", 4),
    ] {
        ada.reach(keys, &format!("move {at} of 20")).await;
        assert_eq!(ada.board().await, boards[at]);
    }
    ada.shows("Paused · 4×").await;
    ada.reach(" ", "The end").await;
}

#[tokio::test]
async fn a_replay_of_very_quick_moves_ends_at_its_full_time() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "").await;
    ada.quit_after_moves(30).await;
    let game = ada.ssh.game_id().await;
    let replay = ada.ssh.screen(&format!("replay {game}")).await;
    replay.shows("0:00 / 0:01").await;
    replay.reach("\x1b[F", "0:01 / 0:01").await;
}

#[tokio::test]
async fn a_player_who_finishes_one_game_stays_listed_with_their_other() {
    let site = Site::start().await;
    let open = site.terminal("ada", "").await;
    open.make_moves(3).await;
    let finished = site.terminal("ada", "play 3x3").await;
    finished.mash().await;
    finished.shows("Game over").await;
    let bob = site.player("bob").await;
    eventually("the open game is listed", async || {
        column(&bob.json("live").await, "mode") == json!(["classic"])
    })
    .await;
    assert_eq!(
        bob.screen("watch ada").await.board().await,
        open.board().await
    );
}

#[tokio::test]
async fn viewers_of_a_long_game_seek_apart_and_a_later_one_gets_its_later_moves() {
    let site = Site::with(|config| config.limits.bot_moves_per_second = 0).await;
    let ada = site.player("ada").await;
    let play = async |rounds| {
        let lines = ada
            .bot("6x6", &"left\ndown\nright\nup\n".repeat(rounds))
            .await;
        lines.last().unwrap().clone()
    };
    let early = play(1300).await;
    let command = format!("replay {}", text(&early["id"]));
    let bob = site.terminal("bob", &command).await;
    let eve = site.terminal("eve", &command).await;
    bob.press("\x1b[F").await;
    eve.reach(" \x1b[H", "Paused").await;
    eve.shows("move 0 of 5,").await;
    bob.counts("SCORE", &early["score"]).await;

    let late = play(100).await;
    let sue = site.terminal("sue", &command).await;
    sue.press("\x1b[F").await;
    sue.counts("SCORE", &late["score"]).await;
    eve.press("\x1b[F").await;
    eve.counts("SCORE", &early["score"]).await;
    let moves = ada.json(&command).await["moves"].as_array().unwrap().len();
    assert_eq!(late["moves"], moves);
}

//! The board, its keys and its screens.

use crate::support::*;

const CORNER: &str = "0,0,0,0/0,0,0,0/0,0,0,0/0,0,0";

#[tokio::test]
async fn a_game_is_played_to_its_end_and_seen_live_by_another() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    let bob = site.terminal("bob", "").await;
    ada.shows("You appear as ada").await;
    assert_eq!(ada.board().await.tiles().count(), 2);
    ada.mash().await;
    ada.shows("Rank  1 of 1").await;
    let game = ada.ssh.game().await;
    assert_eq!(
        (&game["over"], &game["board"]),
        (&json!(true), &json!(ada.board().await.rows()))
    );
    let score = game["score"].to_string();
    bob.until("ada's score", |seen| {
        seen.text()
            .lines()
            .any(|line| line.contains("1 ada") && line.replace(',', "").contains(&score))
    })
    .await;

    // Help and back proves that the mashed keys have all been handled.
    ada.reach("wasdhjklWASD\x1b[A?", "Slide the tiles").await;
    ada.reach("?", &format!("Moves {} ", game["moves"])).await;
    assert_has(&ada.text(), "Game over");
    ada.press("n").await;
    ada.counts("MOVES", 0).await;
    ada.counts("BEST", score).await;
}

#[tokio::test]
async fn the_score_counts_on_after_the_win() {
    let mut site = Site::start().await;
    site.terminal("ada", "").await.make_moves(1).await;
    site.stop().await;
    execute(
        &mut site.database().await,
        "UPDATE games SET score = 0, board = x'0a0a0000000000000000000005050505'",
    )
    .await;
    site.restart().await;
    let ada = site.terminal("ada", "").await;
    ada.reach("a", "You win").await;
    ada.press("a").await;
    site.clock.advance(minutes(1));
    ada.hides("You win").await;
    let game = ada.ssh.game().await;
    assert_eq!((&game["won"], &game["over"]), (&json!(true), &json!(false)));
    assert!(game["score"].as_u64().unwrap() >= 2048 + 128 + 128);
}

#[tokio::test]
async fn a_full_board_with_one_merge_left_survives_the_wrong_direction() {
    let site = Site::start().await;
    let ada = site
        .terminal(
            "ada",
            "practice --board 8,8,64,32/64,32,16,128/32,16,128,64/16,128,64,32",
        )
        .await;
    ada.reach("wsi", "Best move").await;
    ada.counts("MOVES", 0).await;
    ada.reach("a", "Game over").await;
    ada.shows("Score 16").await;
    ada.press("u").await;
    ada.counts("SCORE", 0).await;
    assert_eq!(ada.board().await.rows()[0], [8, 8, 64, 32]);
    assert_eq!(ada.ssh.json("top").await, json!([]));
}

#[tokio::test]
async fn six_digit_tiles_are_drawn_whole_where_there_is_room() {
    let site = Site::start().await;
    let ada = site
        .terminal(
            "ada",
            "practice --board 65536,65536,0,0/0,0,0,0/0,0,0,0/0,0,0,0",
        )
        .await;
    ada.reach("a", "131072").await;
    for (columns, rows, label) in [(24, 12, "128k"), (100, 30, "131072"), (27, 20, "131072")] {
        ada.resize(23, 11).await;
        ada.shows("too small").await;
        ada.resize(columns, rows).await;
        ada.shows(label).await;
    }
}

#[tokio::test]
async fn arrows_work_however_they_are_spelt_and_split() {
    let site = Site::start().await;
    let ada = site
        .terminal("ada", &format!("practice --board {CORNER},64"))
        .await;
    for packets in [
        &["\x1b[D"][..],
        &["\x1bOD"],
        &["\x1b[1;5D"],
        &["\x1b[d"],
        &["\x1b[", "D"],
        &["A"],
        &["H"],
    ] {
        for packet in packets {
            ada.press(packet).await;
        }
        ada.counts("MOVES", 1).await;
        assert_eq!(ada.board().await.rows()[3][0], 64, "{packets:?}");
        ada.press("u").await;
        ada.counts("MOVES", 0).await;
    }
    // On the largest board, forty moves in a circle each change something.
    let bob = site
        .terminal(
            "bob",
            "practice 6x6 --board 64,0,0,0,0,0/0,0,0,0,0,0/0,0,0,0,0,0/0,0,0,0,0,0/0,0,0,0,0,0/0,0,0,0,0,0",
        )
        .await;
    bob.press(&"\x1b[C\x1b[B\x1b[D\x1b[A".repeat(10)).await;
    bob.counts("MOVES", 40).await;
}

#[tokio::test]
async fn escape_and_pasted_text_lose_nothing() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(3).await;
    let game = ada.ssh.game().await;
    ada.press("\x1b[200~wasd ny q\r\x03\x04\x1b[201~").await;
    ada.reach(ESC, "COMPETE").await;
    ada.reach(ESC, "SCORE").await;
    ada.reach("n", "Start a new game?").await;
    ada.press("\r").await;
    ada.hides("Start a new game?").await;
    assert_eq!(ada.ssh.game().await, game);
}

#[tokio::test]
async fn odd_terminals_get_a_board_or_a_reason() {
    let site = Site::start().await;
    let ssh = site.player("ada").await;
    Terminal::open(&ssh, "", "xterm", (0, 0))
        .await
        .board()
        .await;
    Terminal::open(&ssh, "", "xterm", (65535, 65535))
        .await
        .shows("SCORE")
        .await;
    let tiny = Terminal::open(&ssh, "", "xterm", (1, 1)).await;
    tiny.until("something", |seen| !seen.raw.is_empty()).await;
    tiny.resize(24, 12).await;
    tiny.shows("Score 0").await;

    let dumb = Terminal::open(&ssh, "practice", "dumb", (80, 24)).await;
    assert_eq!(dumb.ends().await, Some(1));
    assert!(dumb.raw().contains("cannot draw that screen") && !dumb.raw().contains(ESC));
    ssh.run("").await.fails(1, "ssh -t");
    ssh.run("practice").await.fails(1, "ssh -t");
}

#[tokio::test]
async fn colours_follow_the_terminal() {
    let site = Site::start().await;
    let ssh = site.player("ada").await;
    for (term, uses, avoids) in [
        ("xterm-kitty", "48;2;", "48;5;"),
        ("screen", "48;5;", "48;2;"),
        ("linux", "30;4", "48;"),
        ("vt100", "7m", "←"),
    ] {
        let terminal = Terminal::open(&ssh, "", term, (80, 24)).await;
        terminal.shows("quit").await;
        assert!(
            terminal.raw().contains(uses) && !terminal.raw().contains(avoids),
            "{term}: {:?}",
            terminal.raw()
        );
    }
}

#[tokio::test]
async fn choices_and_each_modes_game_survive_a_restart() {
    let mut site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(5).await;
    let classic = ada.ssh.game().await;
    ada.choose("Settings").await;
    ada.reach("jj\r\r", "light").await;
    ada.reach(&ESC.repeat(2), "SCORE").await;
    ada.choose("Modes").await;
    ada.reach("j\r", "2048  3x3").await;
    site.restart().await;
    assert_eq!(ada.ends().await, Some(0));
    assert_has(&ada.text(), "shutting down");
    assert_has(&ada.text(), "Come back with:  ssh -p");

    let ada = site.terminal("ada", "").await;
    ada.shows("2048  3x3").await;
    ada.choose("Settings").await;
    ada.shows("light").await;
    let ada = site.terminal("ada", "play classic").await;
    assert_eq!(
        (ada.ssh.game().await, json!(ada.board().await.rows())),
        (classic.clone(), classic["board"].clone())
    );
}

#[tokio::test]
async fn every_way_of_quitting_restores_the_terminal() {
    let site = Site::start().await;
    for key in ["q", "Q", "\x03", "\x04"] {
        let ada = site.terminal("ada", "").await;
        ada.make_moves(1).await;
        ada.press(key).await;
        assert_eq!(ada.ends().await, Some(0));
        assert_has(
            &ada.text(),
            &format!("Score {} in classic", ada.ssh.game().await["score"]),
        );
    }
}

#[tokio::test]
async fn the_leaderboard_scrolls_and_keeps_your_own_row_in_view() {
    let site = Site::start().await;
    for number in 0..20 {
        let player = site.terminal(&format!("player{number}"), "").await;
        player.press(&"asds".repeat(8)).await;
        player.settle().await;
        player.shows("TOP").await;
        player.quit().await;
    }
    let last = site.terminal("last", "").await;
    last.make_moves(1).await;
    last.shows("21 last").await;
    last.reach("t", "21 players").await;
    assert!(last.text().contains("21 last") && !last.text().contains("20 player"));
    last.reach("\x1b[F", "20 player").await;
    last.reach("\t", "this week").await;
    last.reach("d", "Nobody has a score").await;

    assert_eq!(
        last.ssh.json("top --week").await.as_array().unwrap().len(),
        10
    );
    site.clock.advance(minutes(7 * 24 * 60));
    assert_eq!(last.ssh.json("top --week").await, json!([]));
    assert_eq!(last.ssh.json("top --limit 30").await[20]["name"], "last");
}

#[tokio::test]
async fn one_move_is_not_called_moves() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(1).await;
    ada.repaint(40, 24).await;
    ada.shows(" 1 move").await;
    ada.quit().await;
    let all = ada.raw() + &ada.ssh.run("me").await.ok();
    assert!(!all.contains(" 1 moves"), "{all}");
}

/// In a crowd, a move reads nothing from the services again. On a stopped clock, no refresh hides that.
#[tokio::test]
async fn a_player_in_a_crowd_hears_of_news_and_of_losing_the_game() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "").await;
    let mut crowd = Vec::new();
    for number in 0..50 {
        crowd.push(site.terminal(&format!("idler{number}"), "practice").await);
    }
    let mut turn = 0;
    eventually(
        "her row of the leaderboard lags behind her score",
        async || {
            turn += 1;
            ada.press(["a", "s", "d", "s"][turn % 4]).await;
            ada.settle().await;
            let text = ada.text();
            let row = text.lines().find(|line| line.contains(" ada ●"));
            let ranked =
                row.and_then(|row| row.split_whitespace().nth_back(1)?.parse::<usize>().ok());
            ranked.or(Some(0)) < ada.seen().figure("SCORE").and_then(|it| it.parse().ok())
        },
    )
    .await;

    site.player("boss")
        .await
        .run("admin rename ada eve")
        .await
        .ok();
    ada.shows("An admin").await;

    let _second = site.terminal("ada", "").await;
    ada.shows("Playing elsewhere").await;
}

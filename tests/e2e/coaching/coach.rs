//! Hints and reviews.

use futures_util::future::join_all;

use crate::support::*;

/// Left makes 2048; up and down are not legal.
const BOARD: &str = "1024,1024,8,4/64,32,16,2/2,4,8,16/4,8,16,32";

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
    let expected = hint["moves"][0]["expected"].as_u64().unwrap();
    assert!(expected > 2048);
    assert_has(&ada.text().replace(',', ""), &expected.to_string());
    ada.resize(24, 12).await;
    ada.shows("← best").await;
    assert_eq!(
        ada.ssh.json("hint --board 2,4,2/4,2,4/2,4,2").await,
        json!({"best": null, "moves": []})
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
async fn a_hint_says_why_and_gives_no_points_where_it_has_none() {
    let site = Site::start().await;
    let ada = site.player("ada").await;
    let risky = "hint --board 512,128,2,64/2,64,1024,32/16,32,16,2/2,4,8,2";
    assert_has(
        &ada.run(risky).await.ok(),
        "9 in 10 new tiles now end the game.",
    );

    let large = "hint --board 2,2,0,0,0/0,0,0,0,0/0,0,4,0,0/0,0,0,0,0/0,0,0,0,0";
    let moves = &ada.json(large).await["moves"];
    assert_eq!(column(moves, "expected"), json!([null, null, null, null]));
    assert_eq!(moves[0]["grade"], "best");
}

#[tokio::test]
async fn a_review_opens_where_the_game_was_lost_and_leads_to_trying_that_move_again() {
    let site = Site::seeded().await;
    let ada = site.terminal("ada", "").await;
    ada.mash().await;
    ada.shows("Game over").await;
    let id = ada.ssh.game().await["id"].clone();
    let review = ada.ssh.json(&format!("review {}", text(&id))).await;
    let number = review["turning_point"].as_u64().unwrap();
    let made = &review["moves"][number as usize - 1];

    ada.reach("v", "Turning point").await;
    ada.shows(&format!("Move {number}: {}", text(&made["grade"])))
        .await;
    for label in ["BEFORE", "PLAYED", "BETTER"] {
        ada.shows(label).await;
    }
    ada.reach("\r", "practice").await;
    ada.reach("i", &format!("Best move: {}", text(&made["best"])))
        .await;
    ada.reach(ESC, "Turning point").await;

    ada.resize(24, 12).await;
    ada.shows(&format!("Turning point: move {number}")).await;
    ada.hides("BETTER").await;
    ada.reach(" ", "BETTER").await;

    let mistakes = column(&review["mistakes"], "move");
    let numbers = mistakes.as_array().unwrap().iter().flat_map(Value::as_u64);
    ada.reach("a", &format!("Move {}:", number - 1)).await;
    ada.reach("\x1b[Hd", "Move 2:").await;
    let next_mistake = numbers.filter(|&number| number > 2).min().unwrap();
    ada.reach("s", &format!("Move {next_mistake}:")).await;
}

#[tokio::test]
async fn a_review_in_json_grades_every_move_and_is_hidden_as_a_replay_is() {
    let site = Site::seeded().await;
    let ada = site.terminal("ada", "daily").await;
    ada.make_moves(1).await;
    let id = text(&ada.ssh.game().await["id"]).to_owned();
    let command = &format!("review {id} --json");
    ada.ssh.run(command).await.fails(1, "still being played");
    ada.mash().await;
    ada.shows("Game over").await;
    site.player("bob")
        .await
        .run(command)
        .await
        .fails(1, "sealed");
    ada.ssh
        .run("review nonsense --json")
        .await
        .fails(1, "No game");

    let review = ada.ssh.json(command.trim_end_matches(" --json")).await;
    let replay = ada.ssh.json(&format!("replay {id}")).await;
    assert_eq!(review["id"], id);
    assert_eq!(
        column(&review["moves"], "dir"),
        column(&replay["moves"], "dir")
    );
    assert!(review["accuracy"].as_f64().unwrap() <= 75.0);
    let moves = review["moves"].as_array().unwrap();
    for made in moves {
        assert_eq!(
            made["dir"] == made["best"],
            made["grade"] == "best",
            "{made}"
        );
        assert!(made["grade"] != "best" || made["loss"] == 0, "{made}");
    }
    let mistakes = review["mistakes"].as_array().unwrap();
    let is_mistake = |made: &&Value| made["grade"] == "mistake" || made["grade"] == "blunder";
    assert_eq!(mistakes.len(), moves.iter().filter(is_mistake).count());
    assert!(mistakes.is_sorted_by(|a, b| a["loss"].as_u64() >= b["loss"].as_u64()));
    for mistake in mistakes {
        let made = &moves[mistake["move"].as_u64().unwrap() as usize - 1];
        assert_eq!(
            (&mistake["loss"], &mistake["best"]),
            (&made["loss"], &made["best"])
        );
        assert!(text(&mistake["why"]).ends_with('.'));
    }
}

#[tokio::test]
async fn long_reviews_hold_up_no_other_and_a_player_has_two_until_one_is_cancelled() {
    let site = Site::with(|config| config.limits.bot_moves_per_second = 0).await;
    let bot = site.player("bot").await;
    let review_of = async |mode, rounds| {
        let lines = "left\ndown\nright\nup\n".repeat(rounds) + "new";
        format!("review {}", text(&bot.bot(mode, &lines).await[0]["id"]))
    };
    let long = &review_of("6x6", 1500).await;
    let short = review_of("classic", 5).await;
    let ada = site.player("ada").await;
    let askers = join_all((0..2).map(|_| ada.open(long))).await;
    join_all(askers.iter().map(|asker| asker.shows("thinking"))).await;
    ada.run(&format!("{long} --json"))
        .await
        .fails(1, "busy, try again");

    assert_ne!(bot.json(&short).await["moves"], json!([]));
    ada.run(&format!("hint --board {BOARD}")).await.ok();

    askers[0].reach(ESC, "COMPETE").await;
    eventually("room for a review", async || {
        let asker = ada.open(long).await;
        let has_answer = |seen: &Seen| seen.closed || seen.text().contains("thinking");
        asker.until("an answer", has_answer).await;
        !asker.seen().closed
    })
    .await;
}

#[tokio::test]
async fn an_address_that_fills_its_share_of_reviews_leaves_room_for_others() {
    let site = Site::with(|config| {
        config.limits.bot_moves_per_second = 0;
        config.limits.connections_per_ip = 0;
    })
    .await;
    let bot = site.player("bot").await;
    let review_of = async |mode, rounds| {
        let lines = "left\ndown\nright\nup\n".repeat(rounds) + "new";
        format!("review {}", text(&bot.bot(mode, &lines).await[0]["id"]))
    };
    let (long, short) = (review_of("6x6", 1500).await, review_of("classic", 5).await);
    let has_answer = |seen: &Seen| seen.closed || seen.text().contains("thinking");
    let mut askers = Vec::<Terminal>::new();
    while askers.last().is_none_or(|asker| !asker.seen().closed) {
        let name = format!("player{}", askers.len() / 2);
        let asker = site.player(&name).await.open(&long).await;
        asker.until("an answer", has_answer).await;
        askers.push(asker);
    }
    assert!(askers.len() > 32);
    askers.last().unwrap().shows("busy").await;
    let ada = site.player_from(2, "ada").await;
    assert_ne!(ada.json(&short).await["moves"], json!([]));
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

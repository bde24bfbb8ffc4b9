//! Reviews: on the screen, as text and JSON, and of 2048verse's files.

use futures_util::future::join_all;

use crate::support::*;

/// Has a player's bot go round the four keys, and gives the id of that game, which is then over.
async fn game_of(player: &Ssh, mode: &str, rounds: usize) -> String {
    let lines = "left\ndown\nright\nup\n".repeat(rounds) + "new";
    text(&player.bot(mode, &lines).await[0]["id"]).to_owned()
}

fn percent(chance: &Value) -> f64 {
    (100.0 * chance.as_f64().unwrap()).round()
}

#[tokio::test]
async fn a_review_opens_on_its_summary_and_leads_to_a_moment_and_to_trying_that_again() {
    let site = Site::seeded().await;
    let ada = site.terminal("ada", "").await;
    ada.mash().await;
    ada.shows("Game over").await;
    let review = ada
        .ssh
        .json(&format!("review {}", ada.ssh.game_id().await))
        .await;
    let moments = review["moments"].as_array().unwrap();
    assert_eq!(moments.len(), 3);

    ada.reach("v", "CHANCE OF THE NEXT TILE").await;
    ada.shows(&format!("> Move {}", review["turning_point"]))
        .await;
    for moment in moments {
        ada.shows(&format!("Move {}", moment["move"])).await;
        ada.shows(&text(&moment["why"])[..30]).await;
        assert!(percent(&moment["chance_before"]) > percent(&moment["chance_after"]));
    }
    ada.shows(&text(&review["habits"][0]["text"])[..60]).await;
    assert!(!ada.text().contains("points") && !ada.text().contains('!'));

    let moment = &moments[0];
    let number = moment["move"].as_u64().unwrap();
    ada.reach("ww", &format!("> Move {number}")).await;
    ada.reach("\r", &format!("Move {number}:")).await;
    for label in ["BEFORE", "PLAYED", "BETTER"] {
        ada.shows(label).await;
    }
    let arrow = |dir: &Value| match text(dir) {
        "up" => '↑',
        "down" => '↓',
        "left" => '←',
        _ => '→',
    };
    let line = String::from_iter(moment["line"].as_array().unwrap().iter().map(arrow));
    ada.reach("   ", &format!("BETTER {line}")).await;
    ada.reach("\r", "practice").await;
    ada.reach("i", &format!("Best move: {}", text(&moment["best"])))
        .await;
    ada.reach(ESC, &format!("Move {number}:")).await;

    ada.resize(24, 12).await;
    ada.reach("ad", "PLAYED").await;
    ada.hides("BETTER").await;
    ada.reach(" ", "BETTER").await;

    let mistakes = column(&review["mistakes"], "move");
    let numbers = mistakes.as_array().unwrap().iter().flat_map(Value::as_u64);
    ada.reach("\x1b[Hd", "Move 2:").await;
    let next_stop = numbers
        .filter(|&number| number > 2)
        .min()
        .unwrap()
        .min(number);
    ada.reach("s", &format!("Move {next_stop}:")).await;
    ada.reach(ESC, "Accuracy").await;
    let last_word = text(&review["habits"].as_array().unwrap().last().unwrap()["text"]);
    ada.reach(&"s".repeat(40), last_word.rsplit(' ').next().unwrap())
        .await;
}

#[tokio::test]
async fn with_no_terminal_a_review_is_text_in_the_players_language() {
    let site = Site::seeded().await;
    let ada = site.player("ada").await;
    let command = format!("review {}", game_of(&ada, "3x3", 40).await);
    let (review, printed) = (ada.json(&command).await, ada.run(&command).await.ok());
    for moment in review["moments"].as_array().unwrap() {
        assert_has(&printed, &format!("Move {}", moment["move"]));
        assert_has(&printed, text(&moment["why"]));
    }
    assert_has(&printed, "Turning point · The chance of");
    ada.run("settings language zh-Hans").await.ok();
    assert_has(&ada.run(&command).await.ok(), "转折点");
    assert_eq!(ada.json(&command).await, review);
}

#[tokio::test]
async fn accuracy_is_kept_and_shown_in_my_games_the_profile_and_the_export() {
    let mut site = Site::seeded().await;
    let ada = site.terminal("ada", "play 3x3").await;
    let mut accuracies = Vec::new();
    for _ in 0..2 {
        ada.mash().await;
        ada.shows("Game over").await;
        let review = ada
            .ssh
            .json(&format!("review {}", ada.ssh.game_id().await))
            .await;
        accuracies.push(review["accuracy"].as_f64().unwrap().round() as u64);
        site.clock.advance(minutes(1));
        ada.press("n").await;
        ada.counts("MOVES", 0).await;
    }
    let [first, last] = accuracies[..] else {
        unreachable!()
    };

    site.restart().await;
    let ada = site.terminal("ada", "").await;
    assert_eq!(
        ada.ssh.json("profile").await["modes"][0]["accuracy"],
        json!(accuracies)
    );
    assert_eq!(
        column(&ada.ssh.json("export").await["reviews"], "accuracy"),
        json!(accuracies)
    );
    ada.choose("Profile").await;
    ada.shows(&format!("accuracy, {first} to {last}")).await;
    let ada = site.terminal("ada", "").await;
    ada.choose("My games").await;
    ada.shows("ACCURACY").await;
    ada.shows(&format!("Accuracy in 3x3: {first} → {last}"))
        .await;
}

#[tokio::test]
async fn a_game_written_for_2048verse_gets_the_same_review_and_nothing_is_stored() {
    let site = Site::seeded().await;
    let (ada, bob) = (site.player("ada").await, site.player("bob").await);
    let id = game_of(&ada, "classic", 15).await;
    let file = ada.run(&format!("replay {id} --vrs")).await.ok();
    assert!(file.starts_with("4x4-1_"));
    let of_file = bob.pipe("review - --json", &file).await.ok();
    let mut of_file: Value = serde_json::from_str(&of_file).unwrap();
    assert_has(&bob.pipe("review -", &file).await.ok(), "Accuracy");
    assert_eq!(ada.json("export").await["reviews"], json!([]));
    assert_eq!(
        of_file["score"],
        ada.json(&format!("replay {id}")).await["score"]
    );
    assert_eq!(
        std::mem::replace(&mut of_file["id"], json!(id)),
        Value::Null
    );
    assert_eq!(of_file, ada.json(&format!("review {id}")).await);

    let step = game_of(&ada, "step", 1).await;
    ada.run(&format!("replay {step} --vrs"))
        .await
        .fails(1, "rules of step");
    bob.pipe("review -", "2x4-1_00g00A").await.fails(1, "2x4");
    bob.pipe("review -", "4x4-1_00g00A7bM")
        .await
        .fails(1, "move 1 is illegal");
    bob.open("review -").await.shows("cannot send a file").await;
}

#[tokio::test]
async fn a_file_that_passes_through_ones_own_ranked_board_is_refused() {
    let site = Site::repeatable().await;
    let (ada, bob) = (
        site.terminal("ada", "").await,
        site.terminal("bob", "").await,
    );
    ada.make_moves(50).await;
    bob.make_moves(55).await;
    let command = format!("replay {} --vrs", bob.ssh.game_id().await);
    let file = bob.ssh.run(&command).await.ok();
    let refused = ada.ssh.pipe("review -", &file).await;
    refused.fails(1, "your ranked game");
    // A game that has just begun is like many others.
    let eve = site.terminal("eve", "").await;
    eve.make_moves(1).await;
    eve.ssh.pipe("review -", &file).await.ok();
}

#[tokio::test]
async fn a_file_may_be_larger_than_other_input_and_no_longer_than_a_review() {
    let site = Site::start().await;
    let ada = site.player("ada").await;
    let padded = |bytes| format!("4x4-1_00g00A{}7bO", " ".repeat(bytes));
    assert_has(&ada.pipe("review -", &padded(300_000)).await.ok(), "1 move");
    ada.pipe("review -", &padded(360_000))
        .await
        .fails(1, "move 50000");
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
    for command in ["review nonsense", "review nonsense --json"] {
        ada.ssh.run(command).await.fails(1, "No game");
    }

    let review = ada.ssh.json(command.trim_end_matches(" --json")).await;
    let replay = ada.ssh.json(&format!("replay {id}")).await;
    assert_eq!(review["id"], id);
    assert_eq!(
        column(&review["moves"], "dir"),
        column(&replay["moves"], "dir")
    );
    assert!(review["accuracy"].as_f64().unwrap() <= 60.0);
    let moves = review["moves"].as_array().unwrap();
    for made in moves {
        assert_eq!(
            made["dir"] == made["best"],
            made["grade"] == "best",
            "{made}"
        );
        assert!(
            made["grade"] != "best" || made["loss"].as_u64() <= Some(0),
            "{made}"
        );
    }
    let mistakes = review["mistakes"].as_array().unwrap();
    let is_mistake = |made: &&Value| made["grade"] == "mistake" || made["grade"] == "blunder";
    assert_eq!(mistakes.len(), moves.iter().filter(is_mistake).count());
    assert!(mistakes.is_sorted_by_key(|made| made["grade"] == "mistake"));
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
    let review_of = async |mode, rounds| format!("review {}", game_of(&bot, mode, rounds).await);
    let long = &review_of("6x6", 1500).await;
    let short = review_of("classic", 5).await;
    let ada = site.player("ada").await;
    let askers = join_all((0..2).map(|_| ada.open(long))).await;
    join_all(askers.iter().map(|asker| asker.shows("thinking"))).await;
    ada.run(&format!("{long} --json"))
        .await
        .fails(1, "busy, try again");

    assert_ne!(bot.json(&short).await["moves"], json!([]));
    ada.run("hint --board 2,2,0/0,0,0/0,0,0").await.ok();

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
    let review_of = async |mode, rounds| format!("review {}", game_of(&bot, mode, rounds).await);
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

//! The game in lines of text.

use crate::support::*;

#[tokio::test]
async fn it_is_the_same_ranked_game_and_says_what_each_move_did() {
    let site = Site::seeded().await;
    let ada = site.player("ada").await;
    let moves = "left\nS\r\n right \nw\n".repeat(5);
    let output = ada
        .pipe("plain", &format!("{moves}board\ncolumn 2\ntop"))
        .await
        .ok();
    assert!(!output.contains(['\x1b', '\r']), "{output}");

    let game = ada.game().await;
    let replay = ada.json(&format!("replay {}", text(&game["id"]))).await;
    let said: Vec<_> = output
        .lines()
        .filter(|line| line.contains("; new "))
        .collect();
    let played = replay["moves"].as_array().unwrap();
    assert_eq!(said.len(), played.len());
    for (line, played) in said.iter().zip(played) {
        let tile = &played["tile"];
        let [row, column] = ["row", "col"].map(|field| tile[field].as_u64().unwrap() + 1);
        let end = format!("new {} at row {row}, column {column}.", tile["value"]);
        assert!(line.ends_with(&end), "{line}");
    }
    let score = &game["score"];
    assert_has(said.last().unwrap(), &format!("; score {score};"));
    assert_has(&output, &format!("1. ada, {score}.\n"));

    let rows: Vec<Vec<u64>> = serde_json::from_value(game["board"].clone()).unwrap();
    let spoken = |values: Vec<u64>| {
        let list = format!("{values:?}").replace('[', " ").replace(']', ".\n");
        list.replace(" 0", " empty")
    };
    assert_has(&output, &format!("Row 4:{}", spoken(rows[3].clone())));
    let column = rows.iter().map(|row| row[1]).collect();
    assert_has(&output, &format!("Column 2:{}", spoken(column)));
    assert_eq!(ada.screen("").await.board().await.rows(), rows);
}

#[tokio::test]
async fn the_end_of_a_game_and_bad_lines_say_what_to_do() {
    let site = Site::seeded().await;
    let ada = site.player("ada").await;
    let mash = "a\ns\nd\nw\n".repeat(100);
    let long = "x".repeat(5000);
    let input = format!("{mash}row 4\n\x1b[2J{long}\nnew\nscore\nhelp\nquit\nleft\n");
    let output = ada.pipe("plain 3x3", &input).await.ok();
    for part in [
        "Game over: no move is left. Type new to play again.\nScore ",
        "Give a number from 1 to 3",
        "That is no command.",
        ". New game.\nRow 1: ",
        "Score 0, after 0 moves",
        "quit: leave. Your game is kept.\nThanks for playing, ada.",
    ] {
        assert_has(&output, part);
    }
    ada.run("plain --json").await.fails(2, "`bot`");
}

#[tokio::test]
async fn a_dumb_terminal_gets_it_and_sees_what_is_typed() {
    let site = Site::start().await;
    let guest = Terminal::open(&site.keyless("guest").await, "", "dumb", (120, 50)).await;
    guest.shows("Row 4:").await;
    assert_has(&guest.text(), "You are playing as a guest");
    guest.reach("rox\x7fw 9", "row 9").await;
    guest.reach("\r", "Give a number").await;
    guest.reach("\x1b[D\x1b[C", "; new ").await;
    guest.press("\x04").await;
    assert_eq!(guest.ends().await, Some(0));
    assert_has(&guest.text(), "Your game is kept.");
    assert!(!guest.raw().contains('\x1b'));
}

#[tokio::test]
async fn it_hears_announcements_and_takes_its_game_back() {
    let site = Site::start().await;
    let ssh = site.player("ada").await;
    let plain = Terminal::open(&ssh, "plain", "xterm", (120, 50)).await;
    plain.shows("Row 4:").await;
    site.player("boss")
        .await
        .run("admin announce Back soon")
        .await
        .ok();
    plain.shows("Admin: Back soon").await;

    let screen = ssh.screen("").await;
    screen.make_moves(3).await;
    plain.reach("left\r", "It is back here").await;
    screen.shows("Playing elsewhere").await;
    plain.reach("score\r", "after 3 moves").await;
}

#[tokio::test]
async fn the_daily_is_the_same_one_attempt_in_lines_of_text() {
    let site = Site::repeatable().await;
    let ada = site.player("ada").await;
    let output = ada.pipe("plain Daily", "left\nup\nnew\ntop\n").await.ok();
    for line in [
        "2048, daily.",
        "has no new game",
        "1. ada",
        "org plain daily",
    ] {
        assert_has(&output, line);
    }
    let on_screen = ada.screen("daily").await;
    on_screen.counts("MOVES", 2).await;
    on_screen.mash().await;
    on_screen.shows("Game over").await;
    assert_has(&ada.run("plain daily").await.ok(), "This daily is over.");
    ada.run("plain dialy").await.fails(2, "or daily");
}

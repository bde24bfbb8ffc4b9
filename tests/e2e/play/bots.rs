//! Programs that play.

use crate::support::*;

#[tokio::test]
async fn each_line_gets_a_line_and_a_bad_one_changes_nothing() {
    let site = Site::start().await;
    let ada = site.player("ada").await;
    let lines = ada
        .bot(
            "5x5",
            &format!(
                "sideways\n\n{}\nleft\r\nRIGHT\n\"up\"\nnew",
                "x".repeat(5000)
            ),
        )
        .await;
    assert_eq!(lines.len(), 8);
    assert!(lines[1..4].iter().all(|line| line["error"].is_string()));
    assert_eq!(
        (&lines[0]["kind"], &lines[0]["mode"], &lines[0]["moves"]),
        (&json!("bot"), &json!("5x5"), &json!(0))
    );
    assert!(
        lines[6]["id"] == lines[0]["id"] && (1..=3).contains(&lines[6]["moves"].as_u64().unwrap())
    );
    assert!(lines[7]["id"] != lines[0]["id"] && lines[7]["moves"] == 0);
}

#[tokio::test]
async fn a_bots_games_are_apart_from_its_players_and_can_be_watched() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(1).await;
    let own = ada.ssh.game().await;
    let bot = ada.ssh.open("bot").await;
    bot.shows("\"kind\":\"bot\"").await;
    let watcher = site.terminal("bob", "watch").await;
    bot.press(&"left\rdown\rright\r".repeat(10)).await;
    watcher
        .until("the bot on top", |seen| {
            seen.text()
                .lines()
                .nth(4)
                .is_some_and(|line| line.contains("(bot)"))
        })
        .await;
    watcher.reach("\x1b[H\r", "watching ada's bot").await;
    assert_eq!(ada.ssh.game().await, own);
    assert_eq!(
        column(&ada.ssh.json("top").await, "game"),
        json!([own["id"]])
    );
    assert_ne!(ada.ssh.json("top --bots").await[0]["game"], own["id"]);
    ada.make_moves(1).await;
}

#[tokio::test]
async fn only_a_bots_best_and_last_ten_games_are_kept() {
    let mut site = Site::start().await;
    let lines = "left\ndown\nright\ndown\n".repeat(15) + &"new\nleft\nright\n".repeat(15) + "new";
    let best = site.player("ada").await.bot("", &lines).await[0]["id"].clone();
    site.restart().await;
    let ada = site.player("ada").await;
    let games = ada.json("games").await;
    assert_eq!(
        games
            .as_array()
            .unwrap()
            .iter()
            .filter(|game| game["over"] == true)
            .count(),
        11
    );
    assert_eq!(ada.json("top --bots").await[0]["game"], best);
    assert_eq!(
        ada.json(&format!("replay {}", text(&best))).await["kind"],
        "bot"
    );
}

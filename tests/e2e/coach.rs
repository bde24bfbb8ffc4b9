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
    ada.shows(&format!(
        "{:.1}",
        hint["moves"][0]["value"].as_f64().unwrap()
    ))
    .await;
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
async fn a_review_leads_from_the_game_over_screen_to_trying_a_mistake_again() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.mash().await;
    ada.shows("Game over").await;
    ada.press("v").await;
    // The coach has the lowest priority, so on a busy machine it may take any time. It must not
    // stall.
    let mut screen = ada.text();
    while !screen.contains("were the coach's move") {
        ada.until("progress", |seen| seen.text() != screen).await;
        screen = ada.text();
    }
    let worst = ada.board().await;
    let better = ada.word_after("Better: ");
    ada.reach("\r", "practice").await;
    assert_eq!(ada.board().await, worst);
    ada.reach("i", &format!("Best move: {}", better.trim_end_matches('.')))
        .await;
    ada.reach(ESC, "were the coach's move").await;
}

#[tokio::test]
async fn a_full_pool_says_busy_until_reviews_are_cancelled() {
    let site = Site::with(|config| config.limits.bot_moves_per_second = 0).await;
    let bot = site.player("bot").await;
    let game = bot
        .bot("6x6", &("left\ndown\nright\nup\n".repeat(600) + "new"))
        .await;
    let review = &format!("review {}", text(&game[0]["id"]));
    let askers = join_all((0..20).map(async |number| {
        site.player(&format!("asker{number}"))
            .await
            .open(review)
            .await
    }))
    .await;
    join_all(askers.iter().map(|asker| {
        asker.until("an answer", |seen| {
            seen.closed || seen.text().contains("of 2,000")
        })
    }))
    .await;
    let (refused, served): (Vec<_>, Vec<_>) = askers.iter().partition(|asker| asker.seen().closed);
    assert!(!served.is_empty());
    assert_has(&refused[0].text(), "busy, try again");
    bot.run(&format!("hint --board {BOARD}")).await.ok();

    join_all(served.iter().map(|asker| asker.reach(ESC, "COMPETE"))).await;
    eventually("room for a review", async || {
        let asker = bot.open(review).await;
        asker
            .until("an answer", |seen| {
                seen.closed || seen.text().contains("thinking")
            })
            .await;
        !asker.seen().closed
    })
    .await;
}

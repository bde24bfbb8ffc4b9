//! Profiles, friends and past dailies.

use crate::rankings::speed::reach_128;
use crate::support::*;

#[tokio::test]
async fn a_profile_keeps_modes_apart_and_counts_a_game_in_play_only_for_the_best() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "").await;
    let mut scores = Vec::new();
    for moves in [10, 20] {
        ada.make_moves(moves).await;
        scores.push(ada.ssh.game().await["score"].as_u64().unwrap());
        ada.press("ny").await;
        ada.counts("MOVES", 0).await;
    }
    let fastest = reach_128(&site, &ada, 2).await;
    let best = ada.ssh.game().await["score"].clone();
    let small = site.terminal("ada", "play 3x3").await;
    small.mash().await;
    small.shows("Game over").await;
    let small_score = ada.ssh.game().await["score"].clone();
    ada.ssh.bot("classic", "left\ndown\nnew\n").await;

    let bob = site.player("bob").await;
    let profile = bob.json("profile ADA").await;
    assert_eq!(profile["name"], "ada");
    assert_eq!(
        profile["modes"],
        json!([
            {"mode": "classic", "games": 2, "best": best, "mean": (scores[0] + scores[1]) / 2,
             "reached": {}, "fastest": {"128": fastest}, "accuracy": []},
            {"mode": "3x3", "games": 1, "best": small_score, "mean": small_score,
             "reached": {}, "fastest": {}, "accuracy": []},
        ])
    );
    assert_eq!(bob.json("profile").await["modes"], json!([]));
    site.player("boss").await.run("admin ban ada").await.ok();
    bob.run("profile ada")
        .await
        .fails(1, "No player has that name");
}

#[tokio::test]
async fn a_profile_is_reached_and_followed_by_mouse_and_a_private_player_stays_hidden() {
    let site = Site::repeatable().await;
    let mut players = Vec::new();
    for (name, moves) in [("eve", 30), ("bob", 20), ("ada", 10)] {
        let player = site.terminal(name, "").await;
        player.make_moves(moves).await;
        players.push(player);
    }
    let ada = &players[2];
    players[0].ssh.run("private on").await.ok();
    for text in ["TOP ·", "p profile", "f follow"] {
        ada.click(text).await;
    }
    ada.shows("You follow eve.").await;
    ada.reach("\r", "eve plays in private").await;
    ada.reach("r", "eve takes no invitations").await;
    ada.click("back").await;
    ada.click("f friends").await;
    ada.shows("You are 2nd of 2.").await;
    assert!(!ada.text().contains("bob"));

    let top = ada.ssh.json("top --friends --week").await;
    assert_eq!(column(&top, "name"), json!(["eve", "ada"]));
    assert_eq!(column(&top, "rank"), json!([1, 2]));
    assert_eq!(
        ada.ssh.json("follow Bob").await,
        json!([{"name": "bob"}, {"name": "eve"}])
    );
    assert_eq!(ada.ssh.json("unfollow eve").await, json!([{"name": "bob"}]));
    ada.ssh.run("follow ada").await.fails(1, "That is you");
    players[1].ssh.run("forget --yes").await.ok();
    assert_eq!(ada.ssh.json("follow").await, json!([]));
}

#[tokio::test]
async fn friends_are_bounded_and_linking_keeps_friends_and_followers() {
    let site = Site::start().await;
    let [ada, bob, eve, joe] = [
        site.player("ada").await,
        site.player("bob").await,
        site.player("eve").await,
        site.player("joe").await,
    ];
    for player in [&ada, &bob, &eve, &joe] {
        player.run("private off").await.ok();
    }
    for (player, friend) in [(&ada, "bob"), (&bob, "ada"), (&bob, "eve"), (&joe, "bob")] {
        player.run(&format!("follow {friend}")).await.ok();
    }
    let code = ada.json("link").await["code"].clone();
    bob.run(&format!("link {} --yes", text(&code))).await.ok();
    assert_eq!(ada.json("follow").await, json!([{"name": "eve"}]));
    assert_eq!(joe.json("follow").await, json!([{"name": "ada"}]));

    let crowd = "WITH RECURSIVE n(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n WHERE n < 199)
        INSERT INTO players SELECT n, 'p' || n, 'P' || n, 'p' || n, 0, 0, '{}', 0, 0 FROM n;
        INSERT INTO follows SELECT ada.id, other.id, '' FROM players AS ada, players AS other
        WHERE ada.name = 'ada' AND other.id < 200";
    execute(&mut site.database().await, crowd).await;
    ada.run("follow joe").await.fails(1, "200 players at most");
}

#[tokio::test]
async fn the_board_leads_to_the_daily_and_past_ones_can_be_browsed() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "").await;
    ada.click("today's daily is unplayed").await;
    ada.click("y yes").await;
    ada.shows("daily 2027-01-04").await;
    ada.make_moves(10).await;
    let score = ada.ssh.game().await["score"].clone();
    site.terminal("ada", "")
        .await
        .shows(&format!("your daily waits at {score}"))
        .await;
    let bob = site.terminal("bob", "daily").await;
    bob.mash().await;
    bob.shows("Game over").await;
    site.terminal("bob", "").await.shows("· 1 of 2").await;
    let top = ada.ssh.json("top daily").await;
    site.measures("unsaved_moves 0.0").await;

    site.clock.advance(minutes(3 * 24 * 60));
    let past = ada.ssh.json("top daily --day 2027-01-04").await;
    assert_eq!(column(&past, "game"), column(&top, "game"));
    assert_eq!(ada.ssh.json("top --day 2027-01-05").await, json!([]));
    let own = ada.ssh.json("top daily --day 2027-01-04 --friends").await;
    assert_eq!(column(&own, "name"), json!(["ada"]));
    let ada = site.terminal("ada", "daily").await;
    ada.reach("t---", "You are 2nd of 2.").await;
    ada.reach("\r", "replay of bob").await;
}

#[tokio::test]
async fn a_banned_friend_can_be_unfollowed() {
    let site = Site::start().await;
    let [ada, boss] = [site.player("ada").await, site.player("boss").await];
    site.player("bob").await.run("private off").await.ok();
    ada.run("follow bob").await.ok();
    boss.run("admin ban bob").await.ok();
    ada.run("unfollow bob").await.ok();
    boss.run("admin unban bob").await.ok();
    assert_eq!(ada.json("follow").await, json!([]));
}

#[tokio::test]
async fn following_is_charged_as_any_other_change() {
    let site = Site::repeatable().await;
    site.player("joe").await.run("private off").await.ok();
    let mut allowed = Vec::new();
    for (host, name, command) in [(2, "ada", "follow joe"), (3, "bob", "private on")] {
        let player = site.player_from(host, name).await;
        let mut count = 0;
        while count < 500 && player.run(command).await.status == Some(0) {
            count += 1;
            // An address's commands are limited too, by a clock that stands still here.
            site.clock.advance(std::time::Duration::from_millis(20));
        }
        allowed.push(count);
    }
    assert!(allowed[0] < 500);
    assert_eq!(allowed[0], allowed[1]);
}

#[tokio::test]
async fn empty_tables_come_last_and_a_gap_stands_before_ones_own_distant_rank() {
    let site = Site::repeatable().await;
    let mut players = Vec::new();
    for number in 0..8 {
        let player = site.terminal(&format!("player{number}"), "daily").await;
        player.make_moves(40 - 5 * number).await;
        players.push(player);
    }
    let last = &players[7];
    last.reach("t", " daily  classic  3x3 ").await;
    last.repaint(24, 12).await;
    let text = last.text();
    let mut from_gap = text.lines().skip_while(|line| line.trim() != "⋮");
    assert_has(from_gap.nth(1).expect(&text), "8 player7");
}

#[tokio::test]
async fn a_score_that_only_equals_the_best_is_not_called_the_best() {
    let mut site = Site::seeded().await;
    let ada = site.terminal("ada", "").await;
    ada.mash().await;
    ada.shows("Your best yet!").await;
    let board = ada.board().await;

    // A restart deals the same tiles again.
    site.restart().await;
    let ada = site.terminal("ada", "").await;
    ada.mash().await;
    ada.shows("Game over").await;
    assert_eq!(ada.board().await, board);
    assert!(!ada.text().contains("best yet"), "{}", ada.text());
}

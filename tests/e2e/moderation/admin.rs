//! Moderation.

use crate::support::*;

#[tokio::test]
async fn only_admins_keys_may_moderate() {
    let site = Site::start().await;
    let boss = site.player("boss").await;
    let impostor = site.keyless("boss").await;
    let ada = site.terminal("ada", "").await;
    boss.run(&format!(
        "link {}",
        text(&ada.ssh.json("link").await["code"])
    ))
    .await
    .ok();
    let help = boss.run("admin help").await.ok();
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = commands
        .map_while(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.len() > 20, "{help}");
    for command in commands.into_iter().filter(|&command| command != "help") {
        let command = command.replace("event", "event cancel");
        let help = boss.run(&format!("admin help {command}")).await.ok();
        let usage = help
            .lines()
            .find(|line| line.starts_with("Usage:"))
            .unwrap();
        let command = command + &" ada".repeat(usage.matches('<').count());
        for client in [&impostor, &ada.ssh] {
            client
                .run(&format!("admin {command}"))
                .await
                .fails(1, "admins");
        }
    }
    assert_eq!(boss.json("admin status").await["playing"], 1);
}

#[tokio::test]
async fn who_announce_and_kick_act_at_once() {
    let site = Site::start().await;
    let boss = site.player("boss").await;
    let ada = site.player_from(7, "ada").await.screen("").await;
    let who = boss.json("admin who").await;
    assert_eq!(
        (column(&who, "name"), column(&who, "address")),
        (json!(["ada"]), json!(["127.0.0.7"]))
    );
    boss.run("admin announce \x1b[2J")
        .await
        .fails(1, "Control characters");
    boss.json("admin announce Back in five minutes").await;
    ada.make_moves(1).await;
    ada.shows("Back in five minutes").await;
    boss.run("admin kick ada").await.ok();
    assert_eq!(ada.ends().await, Some(1));
    assert_has(&ada.text(), "An admin ended this session");
    ada.ssh.screen("").await.counts("MOVES", 1).await;
}

#[tokio::test]
async fn a_banned_player_leaves_the_leaderboards_and_comes_back_whole() {
    let mut site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(10).await;
    let game = ada.ssh.game().await;
    site.player("boss").await.run("admin ban ada").await.ok();
    assert_eq!(ada.ends().await, Some(1));
    for _ in 0..2 {
        site.player("ada").await.run("me").await.fails(1, "banned");
        assert_eq!(site.player("bob").await.json("top").await, json!([]));
        site.restart().await;
    }
    let boss = site.player("boss").await;
    assert_eq!(
        boss.json("admin bans").await,
        json!([{"target": "ada", "until": null}])
    );
    boss.run("admin unban ada").await.ok();
    boss.run("admin unban ada").await.fails(1, "no such ban");
    assert_eq!(boss.json("top").await[0]["game"], game["id"]);
    assert_eq!(site.player("ada").await.game().await, game);

    boss.run("admin ban ada --for 2h").await.ok();
    assert_eq!(boss.json("top").await, json!([]));
    site.clock.advance(minutes(120));
    eventually("the ban ends", async || {
        boss.json("top").await[0]["name"] == "ada"
    })
    .await;
}

#[tokio::test]
async fn a_banned_range_is_turned_away() {
    let mut site = Site::start().await;
    let boss = site.player("boss").await;
    let ada = site.player_from(9, "ada").await.screen("").await;
    boss.run("admin ban 127.0.0.0/8")
        .await
        .fails(1, "shut you out");
    boss.run("admin ban 127.0.0.8/29 --for 1d").await.ok();
    ada.ends().await;
    site.restart().await;
    assert_has(
        &site.refusal_for(15).await,
        "banned from this server until 20",
    );
    site.player_from(16, "ada").await.run("me").await.ok();
}

#[tokio::test]
async fn a_rename_and_a_removal_stick() {
    let mut site = Site::start().await;
    let boss = site.player("boss").await;
    let ada = site.terminal("ada", "").await;
    ada.make_moves(2).await;
    let modest = ada.ssh.game().await["id"].clone();
    ada.press("ny").await;
    ada.counts("MOVES", 0).await;
    ada.make_moves(30).await;
    boss.run(&format!(
        "admin remove {}",
        text(&ada.ssh.game().await["id"])
    ))
    .await
    .ok();
    ada.shows("off the leaderboards").await;
    let games = ada.ssh.json("games").await;
    assert_eq!(column(&games, "removed"), json!([true, null]));
    assert_has(&ada.ssh.run("games").await.ok(), "removed");
    boss.run("admin rename ada polite").await.ok();
    ada.shows("1 polite").await;
    ada.make_moves(2).await;
    for _ in 0..2 {
        let ada = site.player("ada").await;
        ada.run("name rude")
            .await
            .fails(1, "An admin chose your name");
        assert_eq!(column(&ada.json("top").await, "game"), json!([modest]));
        site.restart().await;
    }
}

#[tokio::test]
async fn prune_shows_long_gone_guests_before_it_deletes_them() {
    let mut site = Site::start().await;
    site.keyless("gone")
        .await
        .screen("")
        .await
        .make_moves(1)
        .await;
    site.terminal("keyed", "").await.make_moves(1).await;
    site.stop().await;
    site.clock.advance(minutes(91 * 24 * 60));
    site.restart().await;
    site.keyless("recent")
        .await
        .screen("")
        .await
        .make_moves(1)
        .await;
    site.restart().await;
    let boss = site.player("boss").await;
    assert_has(
        &boss.run("admin prune").await.ok(),
        "would delete 1 guest not seen for 90 days, with 1 game:\ngone\n",
    );
    boss.run("games gone").await.ok();
    boss.run("admin prune --yes").await.ok();
    boss.run("games gone").await.fails(1, "No player");
    assert_eq!(boss.json("top").await.as_array().unwrap().len(), 2);
}

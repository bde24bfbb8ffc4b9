//! Offers, ratings, rooms, tables and news, when the players are on different servers.

use rustix::process::Signal;

use crate::races::rivals::{LOOKING, quick_match};
use crate::support::*;

on_both_buses!(
    an_offer_crosses_servers_and_its_race_counts_once_and_survives_a_backup,
    a_race_is_void_when_a_runners_server_is_killed,
    a_lead_that_is_taken_without_the_database_has_one_outcome_everywhere,
    a_race_and_the_daily_open_again_while_the_database_is_down,
    a_host_an_invitation_and_the_news_reach_the_other_server,
);

async fn an_offer_crosses_servers_and_its_race_counts_once_and_survives_a_backup(bus: Bus) {
    let cluster = Cluster::start(bus).await;
    let Cluster { a, b, folder, .. } = &cluster;
    let bob = b.terminal("bob", "play 5x5").await;
    bob.press(&"asdw".repeat(100)).await;
    let ada = a.terminal("ada", "race").await;
    bob.shows("ada (1500?) wants a race").await;
    bob.press("xy").await;
    for runner in [&ada, &bob] {
        runner.shows("Starting in").await;
    }
    for (runner, keys) in [(&ada, "asdw"), (&bob, "dwas")] {
        runner.hides("Starting in").await;
        runner.press(&keys.repeat(1000)).await;
    }
    for runner in [&ada, &bob] {
        runner.shows("162)").await;
    }
    ada.press("gy").await;
    bob.shows("says ada").await;
    assert_eq!(
        cluster
            .number("SELECT SUM(races)::bigint FROM ratings")
            .await,
        2
    );
    ada.ssh.run("follow bob").await.ok();

    let commands = [
        "profile",
        "profile bob",
        "races",
        "follow",
        "news",
        "top 5x5 --tile 128 --friends",
        "top rating",
        "top --day 2026-01-01",
        &format!("results {}", ada.race_code()),
    ];
    let mut answers = Vec::new();
    for command in commands {
        answers.push(ada.ssh.json(command).await);
    }
    assert_eq!(column(&answers[5], "name"), json!(["bob"]));
    let file = folder.path("backup.db").display().to_string();
    folder.run(&["backup", &file]).ok();
    let restored = Folder::with_host_key(&format!("database = '{}'", new_postgres().await));
    restored.run(&["restore", &file]).ok();
    let daemon = restored.serve().await;
    let same_ada = daemon.player("ada").await;
    for (command, answer) in commands.iter().zip(&answers) {
        assert_eq!(&same_ada.json(command).await, answer, "{command}");
    }

    let boss = b.player("boss").await;
    for game in [&answers[5][0]["game"], &answers[8][0]["game"]] {
        boss.run(&format!("admin remove {}", text(game))).await.ok();
    }
    assert_eq!(ada.ssh.json("top 5x5 --tile 128").await, json!([]));
    assert_eq!(cluster.number("SELECT COUNT(*) FROM ratings").await, 0);
}

async fn a_race_is_void_when_a_runners_server_is_killed(bus: Bus) {
    let mut cluster = Cluster::start(bus).await;
    let [ada, bob] = quick_match([(cluster.a.port(), "ada"), (cluster.b.port(), "bob")]).await;
    ada.hides("Starting in").await;
    ada.mash().await;
    ada.shows("You are blocked").await;
    bob.make_moves(5).await;
    cluster.b.end(Signal::KILL).await;
    cluster.b.start_again(&cluster.folder).await;

    ada.shows("The race is void.").await;
    let races = cluster.b.player("bob").await.json("races").await;
    assert_eq!(column(&races, "outcome"), json!(["void"]));
    assert_eq!(cluster.number("SELECT COUNT(*) FROM ratings").await, 0);
}

async fn a_lead_that_is_taken_without_the_database_has_one_outcome_everywhere(bus: Bus) {
    let Cluster { a, b, .. } = &Cluster::start(bus).await;
    let [ada, bob] = quick_match([(a.port(), "ada"), (b.port(), "bob")]).await;
    for (runner, moves) in [(&ada, 10), (&bob, 1)] {
        runner.hides("Starting in").await;
        runner.make_moves(moves).await;
    }
    b.to_database.set(Flow::Cut);
    for (runner, keys) in [(&ada, "asdw"), (&bob, "dwas")] {
        runner.press(&keys.repeat(1000)).await;
    }
    let is_unhealthy = async || !http_get(b.metrics.0, "/healthz").await.ends_with("ok\n");
    eventually("the outage is noticed", is_unhealthy).await;
    b.to_database.set(Flow::Open);

    for runner in [&ada, &bob] {
        let has_result = |text: String| text.contains("162)") || text.contains("is void.");
        runner
            .until("a result", |seen| has_result(seen.text()))
            .await;
        let race = &runner.ssh.json("races").await[0];
        assert_eq!(race["score"], runner.ssh.game().await["score"]);
        let shown = runner.text();
        let change = match (shown.contains("is void."), shown.contains("You win!")) {
            (true, _) => json!(null),
            (false, true) => json!(162),
            (false, false) => json!(-162),
        };
        assert_eq!(race["rating_change"], change, "{shown}");
    }
}

async fn a_race_and_the_daily_open_again_while_the_database_is_down(bus: Bus) {
    let Cluster { a, .. } = &Cluster::start(bus).await;
    let [ada, _bob] = quick_match([(a.port(), "ada"), (a.port(), "bob")]).await;
    ada.hides("Starting in").await;
    let eve = a.terminal("eve", "daily").await;
    eve.make_moves(1).await;
    eve.ssh.run("private off").await.ok();
    a.to_database.set(Flow::Cut);
    for (terminal, name, command) in [(ada, "ada", "race"), (eve, "eve", "daily")] {
        terminal.make_moves(3).await;
        let board = terminal.board().await;
        terminal.channel.close().await.unwrap();
        let again = a.terminal(name, command).await;
        assert_eq!(again.board().await, board);
        again.make_moves(1).await;
    }
}

async fn a_host_an_invitation_and_the_news_reach_the_other_server(bus: Bus) {
    let Cluster { a, b, .. } = &Cluster::start(bus).await;
    let ada = a.terminal("ada", "race club").await;
    let bob = b.terminal("bob", "race club").await;
    let watcher = b.terminal("eve", "watch ada").await;
    watcher.shows("2 of 100").await;
    ada.shows("2 of 100").await;
    ada.reach("jry", "1 of 100").await;
    bob.shows("host has removed you").await;
    ada.press("l").await;
    watcher.shows("1, locked").await;

    ada.quit().await;
    watcher.shows("Nobody is in this room").await;
    let ada = a.terminal("ada", "").await;
    ada.make_moves(8).await;
    let bob = b.terminal("bob", "watch ada").await;
    bob.reach("r", "Waiting for ada").await;
    ada.shows("invites you").await;
    bob.press("x").await;
    ada.hides("invites you").await;
    bob.choose("Quick match").await;
    bob.shows(LOOKING).await;
    bob.reach("x", "No longer looking").await;

    ada.ssh.run("follow bob").await.ok();
    ada.quit().await;
    bob.make_moves(50).await;
    eventually("the news", async || {
        let news = ada.ssh.json("news").await.to_string();
        news.contains("bob has passed you") && news.contains("bob has taken your lead")
    })
    .await;
    let code = bob.ssh.json("link").await["code"].clone();
    ada.ssh
        .run(&format!("link {} --yes", text(&code)))
        .await
        .ok();
    assert_eq!(bob.ssh.json("news").await, json!([]));
}

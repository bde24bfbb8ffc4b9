//! Members, moderation and announcements, when the admin and the players are on different servers.

use rustix::process::Signal;

use crate::support::*;

on_both_buses!(
    a_member_of_one_server_is_a_member_of_all,
    moderation_crosses_servers_and_survives_a_backup,
    a_server_that_was_cut_off_learns_what_admins_did_meanwhile,
    announcing_works_with_no_database,
);

async fn close(cluster: &Cluster) {
    let path = cluster.folder.path("config.toml");
    let settings = std::fs::read_to_string(&path).unwrap();
    std::fs::write(path, format!("access = 'members'\n{settings}")).unwrap();
    for server in [&cluster.a, &cluster.b] {
        server.signal(Signal::HUP);
        server.logs("reloaded the settings").await;
    }
}

async fn a_member_of_one_server_is_a_member_of_all(bus: Bus) {
    let cluster = Cluster::start(bus).await;
    let Cluster { a, b, .. } = &cluster;
    close(&cluster).await;
    let boss = a.player("boss").await;
    let join = boss.invite("--uses 2").await;
    let on_b = b.player("ada").await;
    on_b.run("me").await.fails(1, "members");
    a.player("ada").await.run(&join).await.ok();
    let ada = on_b.screen("").await;

    let (bob, eve) = (a.player("bob").await, b.player("eve").await);
    let (bob, eve) = tokio::join!(bob.run(&join), eve.run(&join));
    assert_eq!(bob.status.unwrap() + eve.status.unwrap(), 1);
    boss.run("admin revoke ada --reason left").await.ok();
    assert_eq!(ada.ends().await, Some(1));
    assert_has(&ada.text(), "not one now");
}

async fn moderation_crosses_servers_and_survives_a_backup(bus: Bus) {
    let cluster = Cluster::start(bus).await;
    let Cluster { a, b, folder, .. } = &cluster;
    let boss = a.player("boss").await;
    let ada = b.player_from(7, "ada").await.screen("play 5x5").await;
    ada.reach(&"asdw".repeat(100), "1 ada").await;
    let game = ada.ssh.game_id().await;
    let is_suspect = async || column(&boss.json("admin suspects").await, "game") == json!([game]);
    eventually("the script is found", is_suspect).await;
    assert_eq!(
        boss.json("admin player ada").await["last_address"],
        "127.0.0.7"
    );
    boss.run(&format!("admin remove {game} --reason scripted"))
        .await
        .ok();
    ada.shows("scripted").await;
    boss.run(&format!("admin restore {game}")).await.ok();
    ada.shows("back on the leaderboards").await;
    assert_eq!(
        column(&ada.ssh.json("top 5x5").await, "game"),
        json!([game])
    );

    b.player("eve").await.run("name evil").await.ok();
    for command in [
        "rename ada adam",
        "admit adam",
        "invite",
        "hide rude",
        "announce Finals --pin",
        "ban evil --reason spam",
        "forget evil --yes",
    ] {
        boss.run(&format!("admin {command}")).await.ok();
    }
    ada.shows("Finals").await;
    // A pinned line can arrive ahead of stored events, so it does not show that the ban has.
    let boss_on_b = b.player("boss").await;
    let banned = async || column(&boss_on_b.json("admin bans").await, "target");
    let has_key_ban = async || banned().await == json!([fingerprint("eve")]);
    eventually("the other server has the ban", has_key_ban).await;
    b.player("eve").await.run("me").await.fails(1, "spam");
    assert_eq!(
        ada.ssh.json("export").await["player"]["former_names"],
        json!(["ada"])
    );

    let file = folder.path("backup.db").display().to_string();
    folder.run(&["backup", &file]).ok();
    let settings = format!(
        "database = '{}'\nadmins = '{}'",
        new_postgres().await,
        public_key("boss")
    );
    let restored = Folder::with_host_key(&settings);
    restored.run(&["restore", &file]).ok();
    let daemon = restored.serve().await;
    assert_has(&restored.run(&["admin", "invites"]).ok(), "No invitation");
    for command in ["log", "bans", "members", "hidden"] {
        let answer = restored.run(&["admin", command]).ok();
        assert_eq!(answer, boss.run(&format!("admin {command}")).await.ok());
    }
    daemon.terminal("ada", "").await.shows("Finals").await;
    assert_eq!(
        daemon.player("boss").await.json("admin player adam").await["former_names"],
        json!(["ada"])
    );
}

async fn a_server_that_was_cut_off_learns_what_admins_did_meanwhile(bus: Bus) {
    let cluster = Cluster::start(bus).await;
    let Cluster { a, b, .. } = &cluster;
    let boss = a.player("boss").await;
    for name in ["ada", "bob"] {
        boss.run(&format!("admin admit {}", fingerprint(name)))
            .await
            .ok();
    }
    close(&cluster).await;
    let [ada, bob] = [b.terminal("ada", "").await, b.terminal("bob", "").await];
    ada.make_moves(5).await;
    let game = ada.ssh.game_id().await;
    let remove = format!("admin remove {game}");
    b.player("boss").await.run(&remove).await.ok();

    b.set_all_links(Flow::Cut);
    for command in [
        format!("restore {game}"),
        format!("revoke {}", fingerprint("bob")),
        "announce Finals --pin".to_owned(),
        "hide rude".to_owned(),
    ] {
        boss.run(&format!("admin {command}")).await.ok();
    }
    cluster.execute("DELETE FROM events").await;
    b.set_all_links(Flow::Open);
    assert_eq!(bob.ends().await, Some(1));
    ada.shows("Finals").await;
    assert_eq!(ada.ssh.game().await["removed"], json!(null));
    assert_eq!(
        b.player("boss").await.json("admin hidden").await,
        json!([{"room": "rude"}])
    );
}

async fn announcing_works_with_no_database(bus: Bus) {
    let cluster = Cluster::start(bus).await;
    let Cluster { a, b, .. } = &cluster;
    let [ada, bob] = [a.terminal("ada", "").await, b.terminal("bob", "").await];
    for server in [a, b] {
        server.to_database.set(Flow::Cut);
    }
    let boss = a.player("boss").await;
    boss.run("admin announce We are on it --pin").await.ok();
    ada.shows("We are on it").await;
    if bus == Bus::Nats {
        bob.shows("We are on it").await;
    }
    for server in [a, b] {
        server.to_database.set(Flow::Open);
    }
    bob.shows("We are on it").await;
    let is_logged = async || cluster.number("SELECT COUNT(*) FROM admin_log").await == 1;
    eventually("it is logged", is_logged).await;
}

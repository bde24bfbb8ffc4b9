//! `admin add` and `admin export`: members as people with several keys, who sometimes lose one.

use std::fs::{self, File};

use crate::support::*;

async fn club() -> Site {
    Site::with(|config| config.access = ssh2048::config::SiteAccess::Members).await
}

async fn name_of(server: Port, key: &str) -> Value {
    server.player(key).await.json("me").await["name"].clone()
}

#[tokio::test]
async fn keys_in_any_form_make_one_player_and_a_revocation_takes_them_all() {
    let site = club().await;
    let boss = site.player("boss").await;
    let [a, b, c, d] = ["a", "b", "c", "d"].map(public_key);
    let added = boss
        .json(&format!("admin add 小明 \"{a} my old laptop\" {b}"))
        .await;
    assert_eq!(
        (&added["name"], added["keys"].as_array().unwrap().len()),
        (&json!("小明"), 2)
    );
    let from_github = format!("\u{feff}{a}\r\n\r\n{c}\r\n{d}\r\n{d}");
    boss.pipe("admin add 小明", &from_github).await.ok();
    boss.pipe("admin add 小明", &from_github)
        .await
        .fails(1, "has those keys already");
    for key in ["a", "b", "c", "d"] {
        assert_eq!(name_of(*site, key).await, "小明");
    }
    boss.run("admin revoke 小明").await.ok();
    for key in ["a", "b", "c", "d"] {
        site.player(key).await.run("top").await.fails(1, "member");
    }
}

#[tokio::test]
async fn a_refused_key_or_name_changes_nothing() {
    let site = club().await;
    let boss = site.player("boss").await;
    let [ada, new] = ["ada", "new"].map(public_key);
    boss.pipe("admin add ada", &ada).await.ok();
    let many = Vec::from_iter((0..33).map(|number| public_key(&number.to_string()))).join("\n");
    for (name, keys, why) in [
        ("bob", format!("{new}\n{ada}"), "belongs to the player ada"),
        (
            "bob",
            format!("{new}\n{}", &ada[..40]),
            "line 2: not a public key",
        ),
        ("bob", private_key("new"), "private key"),
        (
            "bob",
            format!("from=\"192.0.2.1\" {new}"),
            "only `members_file`",
        ),
        ("bob", "Not Found".to_owned(), "not a public key"),
        ("bob", String::new(), "there is no key"),
        ("bob", "x".repeat(100_000), "too large"),
        ("bob", many, "at most 32 keys"),
        ("\u{430}d\u{430}", new.clone(), "looks like ada"),
        ("guest-1", new.clone(), "cannot start"),
    ] {
        boss.pipe(&format!("admin add {name}"), &keys)
            .await
            .fails(1, why);
    }
    assert_eq!(
        number(
            &mut site.database().await,
            "SELECT COUNT(*) FROM credentials"
        )
        .await,
        1
    );
    site.player("new")
        .await
        .run("top")
        .await
        .fails(1, "is for its members");
    let ada = site.player("ada").await;
    ada.pipe("admin add ada", &new)
        .await
        .fails(1, "for this server's admins");
}

#[tokio::test]
async fn someone_who_has_lost_their_key_gets_their_games_back_and_is_told() {
    let site = Site::start().await;
    site.terminal("ada", "").await.quit_after_moves(5).await;
    let ada = site.player("ada").await;
    let own_export = ada.json("export").await;
    let boss = site.player("boss").await;
    let mut for_her = boss.json("admin export ada").await;
    for_her["exported"] = own_export["exported"].clone();
    assert_eq!(for_her, own_export);

    let stray = site.terminal("laptop", "").await;
    let add = format!(
        "admin add ADA {} --reason lost on a train",
        public_key("laptop")
    );
    assert_has(&boss.run(&add).await.ok(), &fingerprint("ada"));
    stray.ends().await;
    let laptop = site.player("laptop").await;
    assert_eq!(laptop.json("games").await, ada.json("games").await);
    assert_eq!(laptop.json("news").await[0]["kind"], "key_added");
    site.terminal("laptop", "").await.shows("a new key").await;
    let log = boss.json("admin log").await;
    assert_eq!(column(&log, "action"), json!(["add", "export"]));
    assert_eq!(log[0]["detail"], fingerprint("laptop"));
    boss.run(&format!("admin ban {}", fingerprint("ada")))
        .await
        .ok();
    let thief = site.player("ada").await;
    for command in ["export", "forget --yes"] {
        thief.run(command).await.fails(1, "shut this key out");
    }
    assert_eq!(name_of(*site, "laptop").await, "ada");
}

#[tokio::test]
async fn on_the_host_keys_come_in_files_and_an_export_comes_whole() {
    let folder = Folder::with("access = 'members'");
    let daemon = folder.serve().await;
    let utf16 = format!("\u{feff}{}\r\n", public_key("a"));
    let utf16 = Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes));
    fs::write(folder.path("her key.pub"), utf16).unwrap();
    folder.write("b.pub", &public_key("b"));
    folder.write("ada", "a file of the player's name");
    folder
        .run(&[
            "admin",
            "add",
            "ada",
            "her key.pub",
            "b.pub",
            &public_key("c"),
        ])
        .ok();
    folder.write("d.keys", &public_key("d"));
    let mut piped = folder.command();
    piped
        .args(["admin", "add", "ada"])
        .stdin(File::open(folder.path("d.keys")).unwrap());
    Outcome::from(piped.output().unwrap()).ok();
    folder
        .run(&["admin", "add", "bob", "missing.pub"])
        .fails(1, "missing.pub");
    for key in ["a", "b", "c", "d"] {
        assert_eq!(name_of(*daemon, key).await, "ada");
    }

    let ada = daemon.player("a").await;
    ada.bot("6x6", &"left\ndown\nright\nup\n".repeat(200)).await;
    let export: Value =
        serde_json::from_str(&folder.run(&["admin", "export", "ada"]).ok()).unwrap();
    assert_eq!(export["games"], ada.json("export").await["games"]);
    assert!(export["games"][0]["history"].as_array().unwrap().len() > 700);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_member_who_is_added_on_one_server_plays_on_another_at_once() {
    let settings = format!("database = '{}'\naccess = 'members'", new_postgres().await);
    let folder = Folder::with_host_key(&format!("{settings}\nadmins = ['{}']", public_key("boss")));
    let (one, two) = (folder.serve().await, folder.serve().await);
    let boss = one.player("boss").await;
    for key in ["a", "b"] {
        boss.pipe("admin add ada", &public_key(key)).await.ok();
        assert_eq!(name_of(*two, key).await, "ada");
    }
    two.terminal("b", "").await.quit_after_moves(3).await;
    assert_eq!(boss.json("admin export ada").await["games"][0]["moves"], 3);
}

//! A members' site stays closed whatever becomes of its settings, and a reload says how it went.

use std::fs;

use rustix::process::Signal;

use crate::support::*;

const PORTS: &str = "web_listen = '127.0.0.1:0'\nmetrics_listen = '127.0.0.1:0'";

fn settings(more: &str) -> String {
    format!("admins = ['{}']\n{PORTS}\n{more}", public_key("boss"))
}

pub async fn assert_closed(server: Port) {
    let stranger = server.player("stranger").await;
    stranger.run("top").await.fails(1, "is for its members");
}

pub async fn assert_open(server: Port) {
    server.player("stranger").await.run("top").await.ok();
}

#[tokio::test]
async fn a_club_that_loses_its_settings_stays_closed_until_someone_opens_it() {
    let folder = Folder::with(&settings("access = 'members'"));
    let mut daemon = folder.serve().await;
    let boss = daemon.player("boss").await;
    let join = boss.invite("").await;
    daemon.player("ada").await.run(&join).await.ok();

    fs::remove_file(folder.path("config.toml")).unwrap();
    daemon.signal(Signal::HUP);
    daemon.logs("keeping the old settings").await;
    let reload = boss.run("admin reload").await;
    reload.fails(1, "cannot read config.toml");
    assert_closed(*daemon).await;
    assert_eq!(daemon.web().await.get("/api/top/classic").await.status, 403);
    daemon.end(Signal::KILL).await;
    fs::remove_file(folder.path("keys/host_ed25519.members")).unwrap();

    assert_has(&folder.run(&["check"]).ok(), "members only");
    let daemon = Daemon::start(folder.command().args(["--listen", "127.0.0.1:0"])).await;
    assert_closed(*daemon).await;
    daemon.player("ada").await.run("top").await.ok();

    // The shipped file says nothing about access.
    let shipped = include_str!("../../../config.toml");
    folder.write("config.toml", shipped);
    assert_has(&folder.run(&["admin", "reload"]).ok(), "is for members");
    folder.configure("access = 'open'");
    assert_has(&folder.run(&["check"]).ok(), "will open it to all");
    assert_has(&folder.run(&["admin", "reload"]).ok(), "is open to all");
    assert_open(*daemon).await;
    drop(daemon);
    folder.configure("");
    assert_open(*folder.serve().await).await;
}

#[tokio::test]
async fn a_club_that_loses_its_database_too_starts_no_new_site_and_comes_back_closed() {
    let folder = Folder::with("database = 'elsewhere.db'");
    let daemon = folder.serve().await;
    folder.run(&["backup", "while_open.db"]).ok();
    folder.configure("database = 'elsewhere.db'\naccess = 'members'");
    folder.run(&["admin", "reload"]).ok();
    drop(daemon);

    folder.configure("");
    for arguments in [&[][..], &["check"]] {
        folder.run(arguments).fails(1, "has served a members' site");
    }
    let said = folder.run(&["restore", "while_open.db"]).ok();
    assert_has(&said, "The site is for members.");
    assert_closed(*folder.serve().await).await;
}

#[tokio::test]
async fn a_site_that_is_closed_while_its_database_is_away_is_remembered_as_closed() {
    let folder = Folder::with(&settings(""));
    let daemon = folder.serve().await;
    let boss = daemon.player("boss").await;
    let locked = lock(folder.database().await).await;
    for access in ["access = 'members'", ""] {
        folder.configure(&settings(access));
        assert_eq!(boss.json("admin reload").await, json!({"reloaded": true}));
        assert_closed(*daemon).await;
    }
    drop(locked);
    let mut sql = folder.database().await;
    let is_stored = async || number(&mut sql, "SELECT members_only FROM site").await == 1;
    eventually("the database knows", is_stored).await;
}

#[tokio::test]
async fn a_members_file_closes_the_site_and_an_empty_variable_changes_nothing() {
    let folder = Folder::with(&settings("members_file = 'members.keys'"));
    folder.write("members.keys", &public_key("ada"));
    let empty = ["ADMINS", "ACCESS", "MEMBERS_FILE", "DATABASE", "LIMITS"];
    let empty = empty.map(|name| (format!("SSH2048_{name}"), ""));
    let daemon = Daemon::start(folder.command().envs(empty)).await;
    assert_closed(*daemon).await;
    daemon.player("ada").await.run("top").await.ok();
    let status = daemon.player("boss").await.json("admin status").await;
    assert_eq!(status["access"], "members");
}

#[tokio::test]
async fn a_failed_reload_shows_until_one_succeeds() {
    let folder = Folder::with(&settings("members_file = 'members.keys'"));
    folder.write("members.keys", &public_key("ada"));
    let daemon = folder.serve().await;
    let boss = daemon.player("boss").await;
    let ada = daemon.terminal("ada", "").await;

    folder.write("members.keys", "oops");
    daemon.signal(Signal::HUP);
    daemon.logs("keeping the old settings").await;
    let has_failed = async || metric(daemon.metrics().await, "reload_failed").await == 1.0;
    eventually("the metric shows it", has_failed).await;
    assert_has(&boss.run("admin status").await.ok(), "members.keys, line 1");
    folder.run(&["admin", "reload"]).fails(1, "line 1");
    ada.ssh.run("admin reload").await.fails(1, "admins");

    folder.write("members.keys", "");
    folder.configure(&settings(
        "members_file = 'members.keys'\nlog_format = 'json'",
    ));
    let answer = boss.run("admin reload").await.ok();
    assert_has(&answer, "need a restart: log_format");
    assert_eq!(ada.ends().await, Some(1));
    assert!(!has_failed().await);
    assert_eq!(boss.json("admin status").await["reload_error"], json!(null));
}

#[tokio::test]
async fn what_is_pasted_in_place_of_a_public_key_is_named_and_never_shown() {
    let folder = Folder::with("");
    let private = private_key("ada");
    let body = private.lines().nth(2).unwrap();
    for (pasted, words) in [
        (&*private, "this is a private key"),
        (
            "PuTTY-User-Key-File-3: ssh-ed25519",
            "this is a private key",
        ),
        ("---- BEGIN SSH2 PUBLIC KEY ----", "`ssh-keygen -i -f FILE`"),
        ("-----BEGIN PUBLIC KEY-----", "-m PKCS8"),
    ] {
        folder.write("members.keys", pasted);
        let in_admins = format!("admins = ['''{pasted}''']");
        for settings in ["members_file = 'members.keys'", &in_admins] {
            folder.configure(settings);
            let outcome = folder.run(&["check"]);
            assert!(!outcome.errors.contains(body));
            outcome.fails(1, words);
        }
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_server_whose_settings_are_silent_closes_with_the_others() {
    let url = new_postgres().await;
    let settings = format!("database = '{url}'");
    let [first, second] = [(); 2].map(|()| Folder::with_host_key(&settings));
    let (a, b) = tokio::join!(first.serve(), second.serve());
    let ada = b.terminal("ada", "").await;
    first.configure(&format!("{settings}\naccess = 'members'"));
    a.signal(Signal::HUP);
    assert_eq!(ada.ends().await, Some(1));
    assert_closed(*b).await;
}

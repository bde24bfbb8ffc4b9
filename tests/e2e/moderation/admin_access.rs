//! An admin's ways in: spare places over SSH, and commands on the server's own host.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

use tokio::io::AsyncWriteExt;

use crate::support::*;

async fn is_sent_away(ssh: Ssh, words: &str) {
    eventually(words, async || ssh.goodbye.lock().contains(words)).await;
    assert!(ssh.handle.channel_open_session().await.is_err());
}

#[tokio::test]
async fn an_admin_gets_into_a_full_server_and_strangers_cannot_hold_the_spare_places() {
    let site = Site::with(|config| config.limits.connections = 1).await;
    let ada = site.terminal("ada", "").await;
    is_sent_away(site.player("eve").await, "server is full").await;
    is_sent_away(site.keyless("boss").await, "server is full").await;

    let mut squatters = Vec::new();
    for _ in 0..80 {
        let mut socket = site.socket_from(1).await;
        socket.write_all(b"SSH-2.0-squatter\r\n").await.unwrap();
        squatters.push(socket);
    }
    let boss = site.player("boss").await;
    for host in 2..80 {
        squatters.push(site.socket_from(host).await);
    }
    boss.run("admin kick ada").await.ok();
    assert_eq!(ada.ends().await, Some(1));
}

#[tokio::test]
async fn an_admin_gets_in_from_a_banned_address_and_nobody_else_does() {
    let site = Site::start().await;
    let at_school = site.player_from(9, "boss").await.screen("").await;
    site.player("boss")
        .await
        .run("admin ban 127.0.0.9")
        .await
        .ok();
    at_school.make_moves(1).await;
    is_sent_away(site.player_from(9, "eve").await, "banned").await;
    let boss = site.player_from(9, "boss").await;
    boss.screen("").await.make_moves(1).await;
    boss.run("admin unban 127.0.0.9").await.ok();
    site.player_from(9, "eve").await.run("me").await.ok();
}

#[tokio::test]
async fn admin_commands_run_on_the_host_with_no_key() {
    let folder = Folder::with("access = 'members'\npublic_address = 'play.example.org'");
    folder
        .run(&["admin", "status"])
        .fails(1, "no server is running");
    assert_has(
        &folder.run(&["admin", "--help"]).ok(),
        "Usage: ssh2048 admin",
    );
    folder
        .run(&["admin", "bann"])
        .fails(2, "Did you mean `ban`?");
    let daemon = folder.serve().await;
    let other = Folder::with("");
    let _other_daemon = other.serve().await;

    let invitation = folder.run(&["admin", "invite"]).ok();
    let (_, join) = invitation
        .trim_end()
        .split_once("ssh play.example.org ")
        .unwrap();
    let ada = daemon.player("ada").await;
    ada.run(join).await.ok();
    let config = folder.path("config.toml").display().to_string();
    other
        .run(&[
            "admin", "ban", "ada", "--reason", "too loud", "--config", &config,
        ])
        .ok();
    ada.run("me").await.fails(1, "too loud");
    folder
        .run(&["admin", "ban", "nobody"])
        .fails(1, "no player's name");

    let log = |folder: &Folder| {
        serde_json::from_str::<Value>(&folder.run(&["admin", "log", "--json"]).ok())
    };
    assert_eq!(
        column(&log(&folder).unwrap(), "admin"),
        json!(["the host", "the host"])
    );
    assert_eq!(log(&other).unwrap(), json!([]));
}

#[tokio::test]
#[ignore = "needs root or sudo, and Python"]
async fn the_host_takes_no_command_from_another_user() {
    let folder = Folder::with("");
    let daemon = folder.serve().await;
    let sockets = fs::read_to_string("/proc/net/unix").unwrap();
    let is_the_servers = |line: &&str| {
        let socket = format!("socket:[{}]", line.split_whitespace().nth(6).unwrap());
        let open = fs::read_dir(format!("/proc/{}/fd", daemon.pid())).unwrap();
        open.flatten()
            .any(|file| fs::read_link(file.path()).is_ok_and(|to| to == *socket))
    };
    let mut ours = sockets.lines().filter(|line| line.contains("@ssh2048/"));
    let (_, name) = ours.find(is_the_servers).unwrap().split_once('@').unwrap();

    fs::copy(env!("CARGO_BIN_EXE_ssh2048"), folder.path("ssh2048")).unwrap();
    fs::set_permissions(folder.path(""), fs::Permissions::from_mode(0o755)).unwrap();
    let as_nobody = |words: &[&str]| {
        let mut command = folder.program("env");
        if rustix::process::geteuid().is_root() {
            command.uid(65_534);
        } else {
            command.args(["sudo", "-u", "nobody"]);
        }
        Outcome::from(command.args(words).output().unwrap())
    };
    as_nobody(&["./ssh2048", "admin", "drain"]).fails(1, "the user that the server runs as");
    let script = format!(
        "import socket; s = socket.socket(socket.AF_UNIX); s.connect('\\0{name}')\n\
         s.send(b'admin drain'); s.shutdown(socket.SHUT_WR); print(s.recv(99))"
    );
    as_nobody(&["/usr/bin/python3", "-c", &script]);
    daemon.logs("host_user").await;
    assert_has(
        &folder.run(&["admin", "status", "--json"]).ok(),
        "\"draining\":false",
    );
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn of_two_servers_on_a_host_the_one_with_the_same_address_is_drained() {
    let folder = Folder::with(&format!("database = '{}'", new_postgres().await));
    let on = |port: u16| format!("--listen=127.0.0.1:{port}");
    let port = free_port().0;
    let mut first = folder.serve().await;
    let mut second = Daemon::start(folder.command().arg(on(port))).await;
    folder.run(&[&on(1), "admin", "status"]).ok();
    folder
        .run(&[&on(1), "admin", "drain"])
        .fails(1, "say which");
    folder.run(&[&on(port), "admin", "drain"]).ok();
    assert_eq!(second.exits().await, Some(0));
    assert!(first.is_running());
}

//! Draining a server, and restarting one on a socket that systemd holds.

use std::net::TcpListener;
use std::os::fd::OwnedFd;

use rustix::process::Signal;

use crate::races::racing::start_race;
use crate::support::*;

#[tokio::test]
async fn a_drain_tells_the_players_starts_no_race_and_waits_for_those_that_run() {
    let folder = Folder::with(&format!(
        "metrics_listen = '127.0.0.1:0'\nadmins = ['{}']\n[ui]\nanimation = false\n\
         [limits]\nkeys_per_second = 0",
        public_key("boss")
    ));
    let mut daemon = folder.serve().await;
    let metrics = daemon.port_after("serving metrics").await;
    let runners = start_race(&[(*daemon, "ada"), (*daemon, "bob")], "early").await;
    let waiting = daemon.terminal("eve", "race late").await;
    let solo = daemon.terminal("sol", "").await;
    let plain = daemon.player("pat").await.open("plain").await;
    plain.shows("Row 4").await;
    assert_has(&http_get(metrics, "/readyz").await, "200");

    solo.ssh.run("admin drain").await.fails(1, "admins");
    let boss = daemon.player("boss").await;
    assert_has(&boss.run("admin drain").await.ok(), "Draining server 1");
    assert_eq!(boss.json("admin status").await["draining"], true);
    assert_has(&http_get(metrics, "/readyz").await, "503");
    assert_has(&http_get(metrics, "/healthz").await, "200");
    solo.shows("restarts soon").await;
    plain.shows("restarts soon").await;
    waiting.shows("no race starts here").await;
    assert!(!waiting.text().contains("ready"), "{}", waiting.text());
    let late = daemon.player("lee").await.open("race").await;
    late.shows("no race starts here").await;

    solo.make_moves(3).await;
    tokio::join!(runners[0].mash(), runners[1].mash());
    runners[0].shows("standings").await;
    assert_eq!(daemon.exits().await, Some(0));
    solo.ends().await;
    assert_has(&solo.text(), "Your game is kept");
}

/// Starts a server as systemd does, with the socket as its descriptor 3.
async fn activate(folder: &Folder, socket: &TcpListener) -> Daemon {
    let mut command = folder.program("sh");
    let script = "LISTEN_PID=$$ LISTEN_FDS=1 exec \"$0\" 3<&0 </dev/null";
    command.args(["-c", script, env!("CARGO_BIN_EXE_ssh2048")]);
    Daemon::start(command.stdin(OwnedFd::from(socket.try_clone().unwrap()))).await
}

#[tokio::test]
async fn on_a_socket_that_is_passed_in_a_restart_refuses_nobody() {
    let folder = Folder::with("[ui]\nanimation = false");
    let socket = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = Port(socket.local_addr().unwrap().port());
    let mut daemon = activate(&folder, &socket).await;
    port.terminal("ada", "").await.make_moves(3).await;
    assert_eq!(daemon.end(Signal::TERM).await, Some(0));

    let while_down = port.socket_from(1).await;
    let _daemon = activate(&folder, &socket).await;
    let ada = Ssh::over(while_down, Default::default()).await;
    let ada = ada.with_key("ada", "ada").await;
    ada.screen("").await.counts("MOVES", 3).await;
}

#[tokio::test]
async fn those_who_waited_in_a_lobby_are_not_in_it_after_a_restart() {
    let folder = Folder::with("");
    let mut daemon = folder.serve().await;
    let ada = daemon.terminal("ada", "race den").await;
    let bob = daemon.terminal("bob", "race den").await;
    tokio::join!(ada.shows("2 of 100"), bob.shows("2 of 100"));
    daemon.end(Signal::KILL).await;

    let daemon = folder.serve().await;
    daemon
        .terminal("eve", "race den")
        .await
        .shows("1 of 100")
        .await;
}

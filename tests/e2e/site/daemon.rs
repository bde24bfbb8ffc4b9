//! The binary: starting, signals and logs.

use std::fs;

use rustix::process::Signal;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use crate::support::*;

#[tokio::test]
async fn a_signal_tells_the_players_saves_every_move_and_exits_0() {
    let folder = Folder::with("[ui]\nanimation = false");
    for (signal, moves) in [(Signal::TERM, 4), (Signal::INT, 8)] {
        let mut daemon =
            Daemon::start(folder.command().env("NO_COLOR", "1").env("TERM", "dumb")).await;
        let ada = daemon.terminal("ada", "").await;
        assert_has(&ada.raw(), "48;5;");
        ada.make_moves(4).await;
        ada.counts("MOVES", moves).await;
        assert_eq!(daemon.end(signal).await, Some(0));
        ada.ends().await;
        assert_has(&ada.text(), "shutting down");
    }
    assert_eq!(
        number(
            &mut folder.database().await,
            "SELECT moves FROM current_games"
        )
        .await,
        8
    );
}

#[tokio::test]
async fn on_one_core_it_serves_and_saves_with_no_worker_threads() {
    let folder = Folder::with("[ui]\nanimation = false");
    // The server inherits this thread's cores.
    let all = sched_getaffinity(None).unwrap();
    let mut one = CpuSet::new();
    one.set(sched_getcpu());
    sched_setaffinity(None, &one).unwrap();
    let mut daemon = folder.serve().await;
    sched_setaffinity(None, &all).unwrap();

    let ada = daemon.terminal("ada", "").await;
    ada.make_moves(4).await;
    ada.counts("MOVES", 4).await;
    for thread in fs::read_dir(format!("/proc/{}/task", daemon.pid())).unwrap() {
        let name = fs::read_to_string(thread.unwrap().path().join("comm")).unwrap();
        assert!(!name.starts_with("tokio"), "{name}");
    }
    assert_eq!(daemon.end(Signal::TERM).await, Some(0));
    assert_eq!(
        number(
            &mut folder.database().await,
            "SELECT moves FROM current_games"
        )
        .await,
        4
    );
}

#[tokio::test]
async fn a_database_that_is_not_ours_to_use_is_left_untouched() {
    let folder = Folder::with("");
    let path = folder.path("data/ssh2048.db");
    folder.serve().await.end(Signal::TERM).await;
    let refuses = |reason| {
        let before = fs::read(&path).unwrap();
        folder.run(&[]).fails(1, reason);
        assert!(fs::read(&path).unwrap() == before);
    };
    for (change, reason) in [
        ("UPDATE site SET schema_version = 99", "newer ssh2048"),
        ("DROP TABLE site", "another program's"),
    ] {
        let mut sql = folder.database().await;
        execute(&mut sql, change).await;
        sqlx::Connection::close(sql).await.unwrap();
        refuses(reason);
    }
    fs::write(&path, "not a database, but somebody's notes").unwrap();
    refuses("cannot use the database data/ssh2048.db");
}

#[tokio::test]
async fn an_address_that_is_taken_stops_the_start_before_any_file_is_made() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    let folder = Folder::with("");
    folder
        .run(&["--listen", &address])
        .fails(1, &format!("cannot listen on {address}"));
    assert!(!folder.path("data").exists() && !folder.path("keys").exists());
}

#[tokio::test]
async fn sighup_reloads_limits_and_admins_and_a_bad_file_keeps_the_old_ones() {
    let folder = Folder::with("");
    let daemon = folder.serve().await;
    let boss = daemon.player("boss").await;
    boss.run("admin status").await.fails(1, "admins");
    folder.configure(&format!(
        "admins = ['restrict {} me@home']\n[limits]\nconnections = 1",
        public_key("boss")
    ));
    daemon.signal(Signal::HUP);
    daemon.logs("reloaded").await;
    folder.configure("admins = 7");
    daemon.signal(Signal::HUP);
    daemon
        .logs("keeping the old settings error=config.toml, line 2 (admins)")
        .await;
    assert_eq!(boss.json("admin status").await["connections"], 1);
    assert_has(&daemon.refusal_for(1).await, "server is full");
}

#[tokio::test]
async fn json_logs_have_a_span_for_each_connection_and_no_secrets() {
    let folder = Folder::with(
        "log_format = 'json'\nmetrics_listen = '127.0.0.1:0'\n[ui]\nanimation = false",
    );
    let daemon = Daemon::start(folder.command().env("RUST_LOG", "trace")).await;
    let guest = daemon.keyless("guest").await.screen("").await;
    guest.make_moves(2).await;
    guest.quit().await;
    let secret = guest.word_after("guest-");
    daemon
        .keyless(&format!("guest-{secret}"))
        .await
        .run("name back")
        .await
        .ok();
    daemon.logs("renamed").await;
    assert!(!daemon.log().contains(&secret));
    let lines: Vec<Value> = daemon
        .log()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        lines
            .iter()
            .find(|line| line["fields"]["message"] == "playing")
            .unwrap()["span"]["address"],
        "127.0.0.1"
    );

    let port = daemon.port_after("serving metrics").await;
    assert_has(&http_get(port, "/healthz").await, "200 OK");
    assert_has(&http_get(port, "/other").await, "404");
    let metrics = http_get(port, "/metrics").await;
    for line in [
        "moves_total 2\n",
        "connections ",
        "frame_seconds_bucket",
        "save_lag_seconds ",
        "save_failures_total 0\n",
    ] {
        assert_has(&metrics, &format!("\nssh2048_{line}"));
    }
}

#[tokio::test]
async fn systemd_is_told_when_the_server_is_ready() {
    let folder = Folder::with("");
    let systemd = tokio::net::UnixDatagram::bind(folder.path("notify")).unwrap();
    let _daemon = Daemon::start(folder.command().env("NOTIFY_SOCKET", folder.path("notify"))).await;
    let mut message = [0; 7];
    tokio::time::timeout(PATIENCE, systemd.recv(&mut message))
        .await
        .unwrap()
        .unwrap();
    assert_eq!(&message, b"READY=1");
}

#[tokio::test]
async fn the_sample_alerts_name_only_metrics_that_there_are() {
    let site = Site::with(|config| {
        config.limits.connections = 1;
        config.backups.folder = Some(config.host_key.with_file_name("backups"));
    })
    .await;
    let has_age = async || {
        http_get(site.metrics_port, "/metrics")
            .await
            .contains("backup_age")
    };
    eventually("the backups are known", has_age).await;
    let _ada = site.player("ada").await;
    site.refusal_for(1).await;
    let page = http_get(site.metrics_port, "/metrics").await;
    let alerts = include_str!("../../../deploy/alerts.yml");
    let words = alerts.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let metrics: Vec<_> = words.filter(|word| word.starts_with("ssh2048_")).collect();
    assert!(metrics.len() > 5);
    for metric in metrics {
        let is_its_line = |line: &str| line.split([' ', '{']).next() == Some(metric);
        assert!(page.lines().any(is_its_line), "{metric}");
    }
}

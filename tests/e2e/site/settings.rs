//! Settings as people type them, and `check`.

use std::fs;

use rustix::process::Signal;

use crate::support::*;

const SECRET: &str = "s3cret";

#[tokio::test]
async fn bad_settings_stop_the_start_and_name_the_cause_but_no_secret() {
    let folder = Folder::with("");
    folder
        .run(&["--config", "missing.toml"])
        .fails(1, "missing.toml");
    let key = public_key("boss");
    let url = |rest: &str| format!("database = 'postgres://{rest}'");
    for (settings, cause) in [
        (
            "[limits]\nconections = 1".into(),
            "did you mean `connections`?",
        ),
        ("[ui]\nanimation = 'perhaps'".into(), "line 3 (animation)"),
        (
            format!("[ui]\nadmins = ['{key}']"),
            "belongs at the top of the file",
        ),
        ("admins\u{a0}= []".into(), "non-breaking"),
        ("log_format = “json”".into(), "curly"),
        ("bus = nats://localhost".into(), "put a URL in quotes"),
        ("```toml".into(), "line 2"),
        ("idle_minutes = 5".into(), "belongs under [limits]"),
        ("blocked_names = ['one two']".into(), "list its words apart"),
        ("blocked_names = ['darn*']".into(), "has a wildcard"),
        ("blocked_names = 'words.txt'".into(), "list the words here"),
        ("port = 2222".into(), "`listen` has"),
        ("metrics_listen = 9100".into(), "an IP address and a port"),
        ("public_address = 2048".into(), "expected text in quotes"),
        ("[limits]\nconnections = 10,000".into(), "like 10000"),
        ("database = 'data/'".into(), "name a file in it"),
        ("host_key = 'keys/'".into(), "name a file in it"),
        ("host_key = 'x'\ndatabase = 'x'".into(), "the same file"),
        (
            format!("admins = [\"from=\"192.0.2.1\" {key}\"]"),
            "put single ones around it",
        ),
        (url("127.0.0.1/game?ssl=true"), "write sslmode=verify-full"),
        (
            url("127.0.0.1/game?pasword=s3cret"),
            "did you mean \"password\"?",
        ),
        (
            "admins = ['ssh-ed25519 oops']".into(),
            "entry 1 of `admins`",
        ),
        (
            format!("admins = ['command=\"top\" {key}']"),
            "\"command\" is not supported",
        ),
        (
            format!("admins = ['expiry-time=\"20200101\" {key}']"),
            "\"expiry-time\"",
        ),
        (
            format!("admins = ['from=\"*.example.org\" {key}']"),
            "list addresses or ranges",
        ),
        (
            "database = 'host=db user=u password=s3cret'".into(),
            "postgres://user:password@host",
        ),
        (
            "database = 'u:s3cret@127.0.0.1/game'".into(),
            "postgres://user:password@host",
        ),
        (
            "database = 'mysql://u:s3cret@127.0.0.1/game'".into(),
            "postgres://user:password@host",
        ),
        (
            "database = postgres://u:s3cret@127.0.0.1/game".into(),
            "line 2 (database)",
        ),
        (url("u:s3cret/x@127.0.0.1/game"), "percent-encode"),
        (url("u:1#s3cret@127.0.0.1/game"), "percent-encode"),
        (
            url("127.0.0.1/game?sslpassword=s3cret"),
            "\"sslpassword\" is not supported",
        ),
        (
            url("127.0.0.1/game?target_session_attrs=read-write"),
            "\"target_session_attrs\"",
        ),
        (
            url("u:s3cret@127.0.0.1/game?sslmode=bogus"),
            "\"bogus\" is unknown; use one of disable",
        ),
        (url("127.0.0.1;password=s3cret"), "not a URL like"),
        (
            url("127.0.0.1/game?sslmode=require;password=s3cret"),
            "not a URL like",
        ),
        (
            url("u:s3cret@127.0.0.1/game?sslmode=require&sslrootcert=missing.crt"),
            "the file that sslrootcert names",
        ),
    ] {
        folder.configure(&settings);
        for arguments in [&[][..], &["check"]] {
            let outcome = folder.run(arguments);
            assert!(!format!("{outcome:?}").contains(SECRET), "{outcome:?}");
            outcome.fails(1, cause);
        }
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[tokio::test]
async fn settings_that_can_be_read_only_one_way_are_read_that_way() {
    let folder = Folder::with(&format!(
        "admins = '{}'\nlog_format = 'JSON'\nblocked_names = ['one, two']\n\
         [Limits]\nConnections-Per-IP = '1'",
        public_key("boss")
    ));
    let daemon = folder.serve().await;
    assert!(daemon.log().starts_with('{'));
    let boss = daemon.player("boss").await;
    boss.run("admin status").await.ok();
    for name in ["name one", "name two"] {
        boss.run(name).await.fails(1, "not allowed");
    }
    assert_has(&daemon.refusal_for(1).await, "Too many connections");
}

#[tokio::test]
async fn an_admins_key_with_from_works_only_from_there() {
    let line = format!(
        "no-pty,from=\"127.0.0.7,127.0.0.16/28\" {}",
        public_key("boss")
    );
    let site = Site::with(|config| config.admins = vec![line]).await;
    for (host, status) in [(7, 0), (20, 0), (1, 1)] {
        let boss = site.player_from(host, "boss").await;
        for command in ["admin status", "admin who"] {
            assert_eq!(boss.run(command).await.status, Some(status), "{host}");
        }
    }
}

#[tokio::test]
async fn the_variables_of_kubernetes_are_not_taken_for_mistyped_settings() {
    let folder = Folder::with("");
    let mut command = folder.command();
    command.envs([
        ("SSH2048_SERVICE_HOST", "192.0.2.1"),
        ("SSH2048_SERVICE_PORT_SSH", "22"),
        ("SSH2048_PORT", "tcp://192.0.2.1:22"),
        ("SSH2048_PORT_22_TCP_ADDR", "192.0.2.1"),
        ("SSH2048_METRICS_SERVICE_PORT", "9100"),
    ]);
    Daemon::start(&mut command).await.terminal("ada", "").await;
    let mistyped = command.env("SSH2048_LIMITS_CONNECTIONS", "5").output();
    Outcome::from(mistyped.unwrap()).fails(1, "did you mean SSH2048_LIMITS__CONNECTIONS?");
}

#[tokio::test]
async fn a_log_level_that_is_none_does_not_silence_the_log() {
    let folder = Folder::with("");
    for levels in ["verbose", "1", "ssh2048:debug", "sqlx=warn", "ssh2048=loud"] {
        let mut daemon = Daemon::start(folder.command().env("RUST_LOG", levels)).await;
        assert_has(&daemon.log(), "use error, warn, info, debug or trace");
        daemon.end(Signal::TERM).await;
    }
}

#[tokio::test]
async fn a_variable_can_hold_a_whole_section() {
    let folder = Folder::with("");
    let mut command = folder.command();
    command.env("SSH2048_LIMITS", "{ connections_per_ip = 1 }");
    let daemon = Daemon::start(&mut command).await;
    let _ada = daemon.player("ada").await;
    assert_has(&daemon.refusal_for(1).await, "Too many connections");
    let mistyped = command.env("SSH2048_UI", "{ animaton = false }").output();
    Outcome::from(mistyped.unwrap()).fails(1, "did you mean `animation`?");
}

#[tokio::test]
async fn check_says_what_it_read_and_changes_nothing() {
    let folder = Folder::with(&format!("admins = ['{}']", public_key("boss")));
    let report = folder.run(&["check"]).ok();
    for part in [
        "valid",
        "/config.toml",
        "1 admin key",
        "the first start makes it",
    ] {
        assert_has(&report, part);
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);

    let mut daemon = folder.serve().await;
    let address = format!("127.0.0.1:{}", daemon.0);
    let report = folder.run(&["--listen", &address, "check"]).ok();
    assert_has(&report, "is in use");
    let fingerprints: Vec<_> = report
        .split_whitespace()
        .filter(|word| word.starts_with("SHA256:"))
        .collect();
    assert_eq!(fingerprints.len(), 2);
    for fingerprint in fingerprints {
        assert_has(&daemon.log(), fingerprint);
    }
    daemon.end(Signal::TERM).await;
    fs::write(
        folder.path("data/ssh2048.db"),
        "somebody's notes, and no database",
    )
    .unwrap();
    folder.run(&["check"]).fails(1, "cannot use the database");
}

#[tokio::test]
async fn check_finds_what_would_stop_the_start() {
    let folder = Folder::with("metrics_listen = '127.0.0.1:2222'");
    let clash = folder.run(&["--listen", "127.0.0.1:2222", "check"]);
    clash.fails(1, "127.0.0.1:2222");
    for (settings, cause) in [
        ("database = 'config.toml/game.db'", "is not a folder"),
        ("database = '.'", "it is a folder"),
        ("host_key = 'config.toml'", "not a private key"),
    ] {
        folder.configure(settings);
        folder.run(&["check"]).fails(1, cause);
    }
}

#[tokio::test]
async fn check_finds_a_database_that_this_user_cannot_write() {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65534;
    let folder = Folder::with("host_key = 'open/key'");
    // Another user may not be able to reach the build's folder.
    fs::copy(env!("CARGO_BIN_EXE_ssh2048"), folder.path("ssh2048")).unwrap();
    for (name, mode) in [("", 0o755), ("open", 0o777), ("data", 0o555)] {
        fs::create_dir_all(folder.path(name)).unwrap();
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    let mut command = folder.program("./ssh2048");
    if rustix::process::geteuid().is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    // The copy cannot be run while another test's new process still holds it open.
    let mut outcome = None;
    command.arg("check");
    eventually("the copy runs", async || {
        outcome = command.output().ok();
        outcome.is_some()
    })
    .await;
    Outcome::from(outcome.unwrap()).fails(1, "this user cannot write");
}

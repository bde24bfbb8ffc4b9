//! A server's connections to PostgreSQL and NATS, and what PostgreSQL alone would refuse.

use futures_util::future::join_all;
use sqlx::{Connection, PgConnection};

use crate::support::*;

const BACKENDS: &str = "SELECT COUNT(*) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'ssh2048'";
const MAX_BACKENDS: i64 = 8;

async fn one_server() -> (Daemon, String, Folder) {
    let url = new_postgres().await;
    let folder = Folder::with(&format!(
        "database = '{url}'\nweb_listen = '127.0.0.1:0'\nadmins = ['{}']",
        public_key("boss")
    ));
    (folder.serve().await, url, folder)
}

/// Runs these statements in a transaction that lasts until the connection is dropped.
async fn hold(url: &str, statements: &str) -> PgConnection {
    let mut connection = PgConnection::connect(url).await.unwrap();
    let text = sqlx::AssertSqlSafe(format!("BEGIN; {statements}"));
    sqlx::raw_sql(text).execute(&mut connection).await.unwrap();
    connection
}

async fn wait_for_locked_backends(url: &str, count: i64) {
    let locked = format!("{BACKENDS} AND wait_event_type = 'Lock'");
    let are_waiting = async || postgres_number(url, &locked).await >= count;
    eventually("backends wait for the lock", are_waiting).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn locks_take_a_server_over_no_bound_and_its_idle_connections_close() {
    let (daemon, url, _folder) = one_server().await;
    let ada = daemon.player("ada").await;
    let locks = hold(&url, "LOCK TABLE events, credentials").await;
    let asking = async {
        for _ in 0..3 {
            for outcome in join_all((0..8).map(|_| ada.run("me"))).await {
                outcome.fails(1, "too busy");
            }
        }
    };
    let counting = async {
        loop {
            let backends = postgres_number(&url, BACKENDS).await;
            assert!(backends <= MAX_BACKENDS, "{backends}");
        }
    };
    tokio::select! {
        () = asking => {}
        () = counting => {}
    }
    let asking = join_all((0..8).map(|_| ada.run("me")));
    tokio::join!(asking, async {
        wait_for_locked_backends(&url, 2).await;
        drop(locks);
    });
    let profile = || ada.run("profile");
    let are_many = async || {
        join_all([profile(), profile(), profile()]).await;
        postgres_number(&url, BACKENDS).await >= 6
    };
    eventually("more readers open", are_many).await;
    let are_few = async || postgres_number(&url, BACKENDS).await <= 4;
    eventually("idle connections close", are_few).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn text_with_a_nul_finds_nothing() {
    let (daemon, _, _folder) = one_server().await;
    let web = daemon.web().await;
    for path in ["/player/%00", "/api/player/a%00b", "/watch/%00"] {
        assert_eq!(web.get(path).await.status, 404, "{path}");
    }
    let boss = daemon.player("boss").await;
    for command in ["profile a\0b", "admin player a\0b", "admin ban a\0b"] {
        let outcome = boss.run(command).await;
        assert!(outcome.status != Some(0) && !outcome.errors.contains("Tell an admin"));
    }
    assert!(!daemon.log().contains("the database failed"));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_game_that_is_opened_during_its_keys_link_says_to_connect_again() {
    let (daemon, url, _folder) = one_server().await;
    let code = daemon.player("ada").await.json("link").await["code"].take();
    let joiner = daemon.player("joiner").await;
    joiner.run("name joiner").await.ok();
    let locks = hold(&url, "LOCK TABLE link_codes IN EXCLUSIVE MODE").await;
    let link = format!("link {}", text(&code));
    let (linked, game) = tokio::join!(joiner.run(&link), async {
        wait_for_locked_backends(&url, 1).await;
        let game = joiner.open("").await;
        game.shows("Waiting").await;
        drop(locks);
        game
    });
    linked.ok();
    game.shows("Connect again").await;
    assert!(!daemon.log().contains("the database failed"));
    assert_eq!(joiner.json("me").await["name"], "ada");
}

/// A NATS that takes messages of this size at most, and the settings for a server that uses it.
async fn small_nats(max_payload: usize) -> (Daemon, Folder) {
    let port = free_port();
    let folder = Folder::with(&format!(
        "database = '{}'\nbus = '127.0.0.1:{}'\nadmins = ['{}']",
        new_postgres().await,
        port.0,
        public_key("boss")
    ));
    let settings = format!("listen: 127.0.0.1:{}\nmax_payload: {max_payload}", port.0);
    folder.write("nats.conf", &settings);
    let nats = Daemon::spawn(
        folder
            .program("/usr/sbin/nats-server")
            .args(["-c", "nats.conf"]),
    );
    nats.logs("Server is ready").await;
    (nats, folder)
}

#[tokio::test]
#[ignore = "needs PostgreSQL and NATS"]
async fn messages_fit_the_max_payload_of_nats_or_the_server_says_why_not() {
    let (_nats, folder) = small_nats(512).await;
    let (a, b) = (folder.serve().await, folder.serve().await);
    let terminal = async |number| a.terminal(&format!("player{number}"), "").await;
    let _crowd = join_all((0..20).map(terminal)).await;
    let boss = b.player("boss").await;
    let has_all = async || boss.json("admin who").await.as_array().unwrap().len() == 20;
    eventually("the roster arrives", has_all).await;

    let (_nats, folder) = small_nats(100).await;
    folder.run(&["check"]).fails(1, "max_payload of 100 bytes");
    folder.serve().await.logs("max_payload of 100 bytes").await;
}

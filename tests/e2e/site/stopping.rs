//! What is stored, and what players are told, when a server stops or loses power.

use std::fs;
use std::time::Duration;

use futures_util::future::join_all;
use rustix::process::Signal;
use tokio::net::UnixDatagram;
use tokio::time::timeout;

use crate::support::*;

const CROWD: &str = "metrics_listen = '127.0.0.1:0'\n[ui]\nanimation = false\n[limits]\n\
    connections_per_ip = 0\nlogins_per_minute_per_ip = 0\nnew_players_per_hour_per_ip = 0";

#[tokio::test]
async fn sessions_that_wait_for_the_database_are_told_the_truth() {
    let folder = Folder::with(CROWD);
    let mut daemon = folder.serve().await;
    let mut waiting = Vec::new();
    for number in 0..20 {
        let room = format!("race room{number}");
        waiting.push(daemon.terminal(&format!("player{number}"), &room).await);
    }
    let ada = daemon.terminal("ada", "").await;
    let guest = daemon.keyless("guest").await.screen("").await;
    let _locked = lock(folder.database().await).await;
    let player = &waiting[0].ssh;
    player
        .run("settings theme light")
        .await
        .fails(1, "too busy");
    assert_ne!(player.json("settings").await["theme"], "light");
    tokio::join!(ada.make_moves(2), guest.make_moves(1));
    join_all(waiting.iter().map(|player| player.reach("\r", "Waiting"))).await;
    assert_eq!(daemon.end(Signal::TERM).await, Some(1));
    for player in &waiting {
        player.shows("shutting down").await;
    }
    ada.shows("your latest moves are lost").await;
    guest.shows("Come back with").await;
    assert!(
        !guest
            .text()
            .split("Come back with")
            .last()
            .unwrap()
            .contains("guest-")
    );
    assert!(!daemon.log().contains("panicked"));
}

#[tokio::test]
async fn a_game_is_called_kept_only_once_it_is_stored() {
    let folder = Folder::with(CROWD);
    let mut daemon = folder.serve().await;
    let (ada, bob) = tokio::join!(daemon.terminal("ada", ""), daemon.terminal("bob", ""));
    let locked = lock(folder.database().await).await;
    bob.quit_after_moves(1).await;
    bob.shows("not safe yet").await;
    drop(locked);
    let is_saved = async || number(&mut folder.database().await, SAVED_MOVES).await == 1;
    eventually("bob's move is saved", is_saved).await;
    ada.quit_after_moves(3).await;
    daemon.end(Signal::KILL).await;
    ada.shows("Your game is kept").await;
    assert_eq!(number(&mut folder.database().await, SAVED_MOVES).await, 4);
}

#[tokio::test]
async fn a_player_who_leaves_does_not_wait_for_their_bot() {
    let site = Site::with(|config| config.limits.bot_moves_per_second = 5000).await;
    let ada = site.terminal("ada", "").await;
    let bot = ada.ssh.open("bot 6x6").await;
    bot.reach(&"left\nup\nright\nnew\n".repeat(3000), "score")
        .await;
    ada.quit_after_moves(1).await;
    ada.shows("Your game is kept").await;
}

/// A server whose PostgreSQL is this far away, with the link to it and its direct URL.
async fn far_from_postgres(round_trip: Duration) -> (Daemon, Relay, String, Folder) {
    let direct = new_postgres().await;
    let mut url = url::Url::parse(&direct).unwrap();
    let relay = Relay::with_round_trip(url.port().unwrap(), round_trip).await;
    url.set_port(Some(relay.port.0)).unwrap();
    let folder = Folder::with(&format!("database = '{url}'\n{CROWD}"));
    (folder.serve().await, relay, direct, folder)
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn three_hundred_newcomers_are_all_stored() {
    let (mut daemon, _relay, url, _folder) = far_from_postgres(Duration::from_millis(5)).await;
    let mut crowd = Vec::new();
    for number in 0..300 {
        crowd.push(daemon.terminal(&format!("player{number}"), "").await);
    }
    join_all(crowd.iter().map(|player| player.make_moves(1))).await;
    assert_eq!(daemon.end(Signal::TERM).await, Some(0));
    assert_eq!(postgres_number(&url, SAVED_MOVES).await, 300);
    join_all(crowd.iter().map(|player| player.shows("Your game is kept"))).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_last_save_that_is_slow_goes_on_and_one_that_gets_no_answer_is_given_up() {
    let (mut daemon, _relay, url, folder) = far_from_postgres(Duration::ZERO).await;
    let ada = daemon.terminal("ada", "").await;
    let slow = "CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql
                    AS 'BEGIN PERFORM pg_sleep(2); RETURN NULL; END';
                CREATE TRIGGER slow AFTER INSERT ON players EXECUTE FUNCTION slow();
                CREATE TRIGGER slow AFTER INSERT ON credentials EXECUTE FUNCTION slow();
                CREATE TRIGGER slow AFTER INSERT ON games EXECUTE FUNCTION slow()";
    let pool = sqlx::PgPool::connect(&url).await.unwrap();
    sqlx::raw_sql(slow).execute(&pool).await.unwrap();
    ada.make_moves(2).await;
    assert_eq!(daemon.end(Signal::TERM).await, Some(0));
    assert_eq!(postgres_number(&url, SAVED_MOVES).await, 2);
    ada.shows("Your game is kept").await;
    drop(folder);

    let (mut daemon, relay, _, _folder) = far_from_postgres(Duration::ZERO).await;
    let ada = daemon.terminal("ada", "").await;
    relay.set(Flow::Frozen);
    ada.make_moves(2).await;
    assert_eq!(daemon.end(Signal::TERM).await, Some(1));
    ada.shows("your latest moves are lost").await;
}

#[tokio::test]
async fn a_drain_outwaits_an_outage() {
    let folder = Folder::with(CROWD);
    let mut daemon = folder.serve().await;
    let ada = daemon.terminal("ada", "").await;
    let locked = lock(folder.database().await).await;
    ada.make_moves(2).await;
    daemon.signal(Signal::USR1);
    let metrics = daemon.metrics().await;
    // With nothing to wait for, a drain ends after 5 s.
    let has_lasted = async || metric(metrics, "save_lag_seconds").await > 12.0;
    eventually("the outage goes on", has_lasted).await;
    ada.make_moves(1).await;
    drop(locked);
    assert_eq!(daemon.exits().await, Some(0));
    assert_eq!(number(&mut folder.database().await, SAVED_MOVES).await, 3);
}

#[tokio::test]
async fn a_drain_waits_for_a_database_that_fails_only_its_last_save() {
    for is_stopped in [false, true] {
        let folder = Folder::with(CROWD);
        let mut daemon = folder.serve().await;
        daemon.terminal("ada", "").await.quit_after_moves(1).await;
        let _open = daemon.terminal("ada", "").await;
        let mut sql = folder.database().await;
        let refuse_closing = "CREATE TRIGGER away BEFORE DELETE ON progress
                              BEGIN SELECT * FROM nowhere; END";
        execute(&mut sql, refuse_closing).await;
        daemon.signal(Signal::USR1);
        daemon.logs("the drain waits for the database").await;
        if is_stopped {
            assert_eq!(daemon.end(Signal::TERM).await, Some(1));
        } else {
            execute(&mut sql, "DROP TRIGGER away").await;
            assert_eq!(daemon.exits().await, Some(0));
        }
    }
}

fn syncs_of_the_log(folder: &Folder) -> usize {
    let trace = fs::read_to_string(folder.path("trace")).unwrap();
    trace.matches("ssh2048.db-wal>").count()
}

#[tokio::test]
#[ignore = "needs strace"]
async fn all_that_is_confirmed_has_been_synced_to_the_disk() {
    let folder = Folder::with(CROWD);
    let daemon = Daemon::start(&mut folder.traced("-e trace=fsync,fdatasync")).await;
    let ada = daemon.terminal("ada", "").await;
    let mut before = syncs_of_the_log(&folder);
    let mut assert_synced = |what: &str| {
        let after = syncs_of_the_log(&folder);
        assert!(after > before, "{what}");
        before = after;
    };
    ada.quit_after_moves(1).await;
    assert_synced("a move");
    for command in ["settings theme light", "private on", "name ada2"] {
        ada.ssh.run(command).await.ok();
        assert_synced(command);
    }
    folder.run(&["admin", "ban", "192.0.2.1"]).ok();
    assert_synced("a ban");
}

#[tokio::test]
#[ignore = "needs strace"]
async fn a_slow_sync_holds_up_no_move_and_systemd_is_asked_to_wait_for_the_start() {
    let folder = Folder::with(CROWD);
    drop(folder.serve().await);
    let systemd = UnixDatagram::bind(folder.path("notify")).unwrap();
    let mut command = folder.traced("-e trace=fsync -e inject=fsync:delay_enter=3s");
    let daemon = Daemon::start(command.env("NOTIFY_SOCKET", folder.path("notify"))).await;
    let mut message = [0; 19];
    let received = timeout(PATIENCE, systemd.recv(&mut message)).await;
    received.unwrap().unwrap();
    assert_eq!(&message, b"EXTEND_TIMEOUT_USEC");

    let ada = daemon.terminal("ada", "").await;
    let before = syncs_of_the_log(&folder);
    ada.make_moves(1).await;
    eventually("a sync begins", async || syncs_of_the_log(&folder) > before).await;
    ada.make_moves(10).await;
    assert_eq!(number(&mut folder.database().await, SAVED_MOVES).await, 0);
}

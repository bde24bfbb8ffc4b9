//! Clients that misbehave, and storage that fails. In each, a good player plays on and loses
//! nothing.

use std::time::Duration;

use rustix::process::Signal;
use tokio::io::AsyncWriteExt;
use tracing_subscriber::layer::{Context, SubscriberExt};

use crate::support::*;

/// Makes moves after a fault, and checks that a restart has them all.
async fn plays_on(mut site: Site, good: Terminal) {
    good.make_moves(5).await;
    let game = good.ssh.game().await;
    site.restart().await;
    assert_eq!(site.player("good").await.game().await, game);
}

async fn site_with_good_player() -> (Site, Terminal) {
    let site =
        Site::with(|config| (config.limits.login_seconds, config.limits.idle_minutes) = (3, 30))
            .await;
    let good = site.terminal("good", "").await;
    good.make_moves(2).await;
    (site, good)
}

#[tokio::test]
async fn a_client_that_gives_no_window_is_dropped() {
    let (site, good) = site_with_good_player().await;
    let config = russh::client::Config {
        window_size: 0,
        ..Default::default()
    };
    let deaf = Ssh::over(site.socket_from(1).await, config)
        .await
        .with_key("deaf", "deaf")
        .await
        .open("")
        .await;
    site.measures("playing 2.0").await;
    deaf.press("asdw").await;
    good.make_moves(2).await;
    site.clock.advance(minutes(2));
    assert_eq!(deaf.ends().await, Some(1));
    site.measures("connections 1.0").await;
    plays_on(site, good).await;
}

#[tokio::test]
async fn a_client_that_stops_reading_while_it_sends_keys_is_dropped() {
    let (site, good) = site_with_good_player().await;
    let relay = Relay::to(site.0).await;
    let deaf = Terminal::open(
        &relay.port.player("deaf").await,
        "",
        "xterm-kitty",
        (300, 100),
    )
    .await;
    deaf.shows("SCORE").await;
    relay.set(Flow::Deaf);
    // The keys come a few seconds apart. After a long gap, the link might only have been down.
    eventually("the session is dropped", async || {
        deaf.press("m").await;
        good.reach("?", "Slide").await;
        good.reach("?", "SCORE").await;
        site.clock.advance(std::time::Duration::from_secs(3));
        http_get(site.metrics_port, "/metrics")
            .await
            .contains("ssh2048_playing 1.0")
    })
    .await;
    site.measures("connections 1.0").await;
    plays_on(site, good).await;
}

#[tokio::test]
async fn floods_of_keys_resizes_and_channels_hurt_only_their_sender() {
    let site = Site::with(|config| config.limits.keys_per_second = 100).await;
    let good = site.terminal("good", "").await;
    let flooder = site.terminal("flooder", "").await;
    for width in (0..5000).map(|step| 30 + step % 400) {
        flooder
            .channel
            .window_change(width, 100, 0, 0)
            .await
            .unwrap();
    }
    flooder.channel.window_change(80, 24, 0, 0).await.unwrap();
    good.make_moves(2).await;
    flooder.press(&"asdw".repeat(20_000)).await;
    assert_eq!(flooder.ends().await, Some(1));
    assert_has(&flooder.text(), "too much input");

    let mut channels = Vec::new();
    for _ in 0..200 {
        channels.extend(flooder.ssh.handle.channel_open_session().await);
    }
    assert_eq!(channels.len(), 10);
    site.measures("connections 1.0").await;
    plays_on(site, good).await;
}

#[tokio::test]
async fn silence_and_bytes_that_are_not_ssh_free_their_places() {
    let (site, good) = site_with_good_player().await;
    let mut sockets = Vec::new();
    for bytes in [
        &b""[..],
        b"GET / HTTP/1.1\r\n\r\n",
        &[0xff; 50_000],
        b"SSH-2.0-x\r\n\xff\xff\xff\xffjunkjunk",
        b"SSH-2.0-x\r\n",
    ] {
        sockets.push(site.socket_from(1).await);
        let _ = sockets.last_mut().unwrap().write_all(bytes).await;
    }
    good.make_moves(2).await;
    site.measures("connections 1.0").await;
    plays_on(site, good).await;
}

#[tokio::test]
async fn a_client_that_vanishes_keeps_its_game_and_frees_its_place() {
    let (site, good) = site_with_good_player().await;
    let relay = Relay::to(site.0).await;
    let ghost = relay.port.terminal("ghost", "").await;
    ghost.make_moves(3).await;
    relay.set(Flow::Frozen);
    site.clock.advance(minutes(20));
    good.make_moves(1).await;
    site.clock.advance(minutes(20));
    site.measures("connections 1.0").await;
    site.terminal("ghost", "").await.counts("MOVES", 3).await;
    plays_on(site, good).await;
}

/// Panics in whichever task logs a rename, which is that player's session.
struct Tripwire;

impl<S: tracing::Subscriber> tracing_subscriber::Layer<S> for Tripwire {
    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
        assert!(
            !format!("{event:?}").contains("tripwire"),
            "a planted panic"
        );
    }
}

#[tokio::test]
async fn a_panic_ends_one_session_and_restores_its_terminal() {
    tracing::subscriber::set_global_default(
        tracing_subscriber::registry()
            .with(Tripwire)
            .with(tracing::level_filters::LevelFilter::INFO),
    )
    .unwrap();
    let (site, good) = site_with_good_player().await;
    let unlucky = site.terminal("unlucky", "").await;
    unlucky.make_moves(3).await;
    unlucky.choose("Name").await;
    unlucky.press("tripwire\r").await;
    assert_eq!(unlucky.ends().await, Some(1));
    assert_has(&unlucky.text(), "something went wrong");
    site.measures("playing 1.0").await;
    assert_eq!(unlucky.ssh.game().await["moves"], 3);
    plays_on(site, good).await;
}

#[tokio::test]
async fn a_row_that_the_database_rejects_does_not_hold_up_the_rest() {
    let (site, good) = site_with_good_player().await;
    let trap = "CREATE TRIGGER trap BEFORE INSERT ON games WHEN new.mode = 'retro' BEGIN SELECT RAISE(ABORT, 'no'); END";
    execute(&mut site.database().await, trap).await;
    let bad = site.terminal("bad", "play retro").await;
    bad.make_moves(1).await;
    good.make_moves(1).await;
    site.measures("rows_set_aside_total 1").await;
    bad.ends().await;
    assert_has(&bad.text(), "could not be saved");
    assert!(!bad.text().contains("is kept"));
    plays_on(site, good).await;
}

#[tokio::test]
async fn a_player_whose_game_the_last_save_rejects_is_told() {
    let folder = Folder::with(QUIET);
    let daemon = folder.serve().await;
    let mut sql = folder.database().await;
    let ada = daemon.terminal("ada", "").await;
    ada.make_moves(1).await;
    eventually("the game is saved", async || {
        number(&mut sql, SAVED_MOVES).await == 1
    })
    .await;

    // The lock keeps the regular saves out until the shutdown has begun.
    execute(&mut sql, "BEGIN IMMEDIATE").await;
    let trap = "CREATE TRIGGER trap BEFORE UPDATE ON games BEGIN SELECT RAISE(ABORT, 'no'); END";
    execute(&mut sql, trap).await;
    ada.make_moves(2).await;
    daemon.signal(Signal::TERM);
    daemon.logs("shutting down").await;
    execute(&mut sql, "COMMIT").await;
    ada.ends().await;
    assert_has(&ada.text(), "your latest moves are lost");
}

const QUIET: &str = "[ui]\nanimation = false";

#[tokio::test]
async fn play_goes_on_while_the_database_is_locked_and_all_is_saved_after() {
    let folder = Folder::with(QUIET);
    let mut daemon = folder.serve().await;
    let mut sql = folder.database().await;
    let ada = daemon.terminal("ada", "").await;
    execute(&mut sql, "BEGIN IMMEDIATE").await;
    ada.make_moves(5).await;
    daemon.logs("database is locked").await;
    ada.press("ny").await;
    ada.counts("MOVES", 0).await;
    ada.make_moves(5).await;
    daemon.terminal("bob", "").await.make_moves(5).await;
    execute(&mut sql, "COMMIT").await;
    daemon.logs("the database is back").await;
    eventually("all is saved", async || {
        number(&mut sql, SAVED_MOVES).await == 15
    })
    .await;

    execute(&mut sql, "BEGIN IMMEDIATE").await;
    ada.make_moves(2).await;
    assert_eq!(daemon.end(Signal::TERM).await, Some(1));
    daemon.logs("the last save failed").await;
    ada.ends().await;
    assert_has(&ada.text(), "your latest moves are lost");
    assert!(!ada.text().contains("is kept"));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn play_goes_on_while_the_disk_is_full_and_all_is_saved_after() {
    let folder = Folder::with(QUIET);
    let mut daemon = folder.serve().await;
    let room = |bytes| {
        rlimit::prlimit(
            daemon.pid(),
            rlimit::Resource::FSIZE,
            Some((bytes, rlimit::INFINITY)),
            None,
        )
        .unwrap()
    };
    let ada = daemon.terminal("ada", "").await;
    room(0);
    ada.make_moves(5).await;
    daemon.logs("cannot save; play goes on").await;
    ada.make_moves(5).await;
    room(rlimit::INFINITY);
    daemon.logs("the database is back").await;
    assert_eq!(daemon.end(Signal::TERM).await, Some(0));
    assert_eq!(number(&mut folder.database().await, SAVED_MOVES).await, 10);
    folder.run(&["verify"]).ok();
}

#[tokio::test]
async fn a_wait_for_a_locked_database_is_shown_and_ctrl_c_leaves_it() {
    let folder = Folder::with(QUIET);
    let daemon = folder.serve().await;
    let mut sql = folder.database().await;
    let ada = daemon.terminal("ada", "").await;
    ada.make_moves(2).await;
    execute(&mut sql, "BEGIN IMMEDIATE").await;
    ada.choose("Quick match").await;
    ada.reach(&"\r".repeat(10), "Waiting. Ctrl-C leaves.").await;
    ada.press("\x03").await;
    assert_eq!(ada.ends().await, Some(0));

    // The same goes for a session that has no screen yet.
    let bob = daemon.player("bob").await.open("race").await;
    bob.shows("Waiting. Ctrl-C leaves.").await;
    bob.press("\x03").await;
    bob.ends().await;
    assert!(!bob.text().contains("Waiting"), "{}", bob.text());
    assert!(!(ada.raw() + &bob.raw()).contains("cannot reach"));
}

#[tokio::test]
async fn a_short_wait_is_shown_until_it_is_over() {
    let site = Site::stopped(|_| {}).await;
    let mut sql = site.database().await;
    let ada = site.terminal("ada", "").await;
    execute(&mut sql, "BEGIN IMMEDIATE").await;
    ada.choose("Quick match").await;
    // A connection is served in order, so after this answer the wait has begun.
    ada.ssh.run("help").await.ok();
    assert!(!ada.text().contains("Loading"));
    site.clock.advance(Duration::from_millis(50));
    ada.shows("Loading...").await;
    execute(&mut sql, "ROLLBACK").await;
    ada.shows("Looking for a rival").await;
}

#[tokio::test]
async fn a_slow_first_screen_says_how_to_leave_on_the_smallest_terminal() {
    let site = Site::start().await;
    let mut sql = site.database().await;
    let ada = site.player("ada").await;
    execute(&mut sql, "BEGIN IMMEDIATE").await;
    for (locale, line) in [
        ("LANG=en_GB.UTF-8", "Waiting. Ctrl-C leaves."),
        ("LANG=zh_CN.UTF-8", "请稍候，按 Ctrl-C 退出。"),
        ("LANG=zh_TW.UTF-8", "請稍候，按 Ctrl-C 離開。"),
    ] {
        let waiting = Terminal::open_with(&ada, "race", "xterm", (24, 12), locale).await;
        waiting.shows(line).await;
    }
}

#[tokio::test]
async fn a_slow_command_says_that_it_is_working_unless_it_answers_in_json() {
    let site = Site::start().await;
    let mut sql = site.database().await;
    let [ada, bob] = [site.player("ada").await, site.player("bob").await];
    execute(&mut sql, "BEGIN IMMEDIATE").await;
    let unlocking = async {
        let waiting = site.player("eve").await.open("race").await;
        waiting.shows("Waiting. Ctrl-C leaves.").await;
        execute(&mut sql, "ROLLBACK").await;
    };
    let (text, json, ()) =
        tokio::join!(ada.run("name ada2"), bob.run("name bob2 --json"), unlocking);
    assert_eq!([text.status, json.status], [Some(0); 2]);
    assert_eq!([text.said_working, json.said_working], [true, false]);
}

#[tokio::test]
async fn a_damaged_game_is_not_called_an_outage() {
    let mut site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.mash().await;
    ada.shows("Game over").await;
    let id = ada.ssh.game().await["id"].clone();
    site.stop().await;
    let damage = "DELETE FROM pieces; UPDATE games SET tail = x''";
    execute(&mut site.database().await, damage).await;
    site.restart().await;
    let bob = site.player("bob").await;
    let replay = format!("replay {}", text(&id));
    bob.run(&format!("{replay} --json"))
        .await
        .fails(1, "that game is damaged");
    bob.open(&replay).await.shows("damaged").await;
}

//! Each of `[limits]`, at its edge.

use std::time::Duration;

use futures_util::future::join_all;

use crate::support::*;

#[tokio::test]
async fn connections_are_limited_in_all_and_for_each_address() {
    let site =
        Site::with(|config| (config.limits.connections, config.limits.connections_per_ip) = (3, 2))
            .await;
    let ada = site.terminal("ada", "").await;
    let bob = site.player("bob").await;
    assert_has(
        &site.refusal_for(1).await,
        "Too many connections from your address",
    );
    let _eve = site.player_from(2, "eve").await;
    assert_has(&site.refusal_for(3).await, "server is full");
    site.measures("refusals_total{reason=\"connections\"} 1")
        .await;
    ada.make_moves(2).await;
    drop(bob);
    site.measures("connections 2.0").await;
    site.player("bob").await.run("me").await.ok();
}

#[tokio::test]
async fn logins_are_limited_for_each_address() {
    let site = Site::with(|config| config.limits.logins_per_minute_per_ip = 2).await;
    let ada = site.terminal("ada", "").await;
    let _bob = site.player("bob").await;
    assert_has(&site.refusal_for(1).await, "Too many logins");
    site.player_from(2, "eve").await.run("me").await.ok();
    ada.make_moves(2).await;
    site.clock.advance(minutes(1));
    site.player("bob").await.run("me").await.ok();
}

#[tokio::test]
async fn new_players_are_limited_but_old_ones_and_onlookers_are_not() {
    let site = Site::with(|config| config.limits.new_players_per_hour_per_ip = 2).await;
    site.terminal("ada", "").await.make_moves(1).await;
    site.keyless("guest").await.screen("").await;
    let eve = site.player("eve").await;
    eve.run("name eve2").await.fails(1, "Too many new players");
    eve.open("").await.shows("Too many new players").await;
    eve.run("top").await.ok();
    site.terminal("ada", "").await.make_moves(1).await;
    site.clock.advance(minutes(30));
    eve.screen("").await;
}

#[tokio::test]
async fn a_connection_that_starts_no_session_loses_its_place() {
    let site = Site::with(|config| config.limits.login_seconds = 2).await;
    let ada = site.terminal("ada", "").await;
    let _silent = site.socket_from(1).await;
    let undecided = Ssh::over(site.socket_from(1).await, Default::default()).await;
    let idle = site.player("bob").await;
    let _unused_channel = idle.handle.channel_open_session().await.unwrap();
    site.measures("refusals_total{reason=\"login_seconds\"} 3")
        .await;
    site.measures("connections 1.0").await;
    assert_has(&undecided.goodbye.lock(), "in time");
    ada.make_moves(2).await;
}

#[tokio::test]
async fn an_idle_player_is_sent_home_but_a_watcher_is_not() {
    let site = Site::with(|config| config.limits.idle_minutes = 30).await;
    let ada = site.terminal("ada", "").await;
    let bob = site.terminal("bob", "").await;
    let watcher = site.terminal("eve", "watch bob").await;
    site.clock.advance(minutes(29));
    bob.make_moves(1).await;
    ada.shows("1 bob").await;
    site.clock.advance(minutes(1));
    assert_eq!(ada.ends().await, Some(0));
    assert_has(&ada.text(), "idle");
    bob.make_moves(1).await;
    watcher.counts("MOVES", 2).await;
}

#[tokio::test]
async fn a_burst_of_keys_waits_its_turn_and_ctrl_c_does_not() {
    let site = Site::with(|config| config.limits.keys_per_second = 10).await;
    let ada = site.terminal("ada", "play 6x6").await;
    ada.reach(&("asdw".repeat(5) + "?"), "Slide the tiles")
        .await;
    let replay = ada
        .ssh
        .json(&format!("replay {}", text(&ada.ssh.game().await["id"])))
        .await;
    let times = column(&replay["moves"], "ms");
    let times: Vec<_> = times
        .as_array()
        .unwrap()
        .iter()
        .map(|ms| ms.as_u64().unwrap())
        .collect();
    // Ten go at once and the rest at ten a second; a few may have moved nothing.
    assert!(
        times.len() >= 17 && times[times.len() - 1] - times[0] >= 700,
        "{times:?}"
    );

    ada.press(&("?".to_owned() + &"asdw".repeat(5000) + "\x03"))
        .await;
    assert_eq!(ada.ends().await, Some(0));
}

#[tokio::test]
async fn hints_and_bot_moves_are_limited_for_each_address() {
    let site = Site::with(|config| {
        config.limits.hints_per_minute_per_ip = 2;
        config.limits.bot_moves_per_second = 10;
    })
    .await;
    let ada = site.player("ada").await;
    let hint = "hint --board 2,2,0/0,0,0/0,0,0";
    ada.run(hint).await.ok();
    ada.run(hint).await.ok();
    site.player("bob")
        .await
        .run(hint)
        .await
        .fails(1, "Too many hints");
    site.clock.advance(Duration::from_secs(30));
    ada.run(hint).await.ok();

    let bob = site.player("bob").await;
    let lines = "left\nright\n".repeat(5);
    let started = site.clock.unix_millis();
    let (first, second) = tokio::join!(ada.bot("", &lines), bob.bot("", &lines));
    assert_eq!((first.len(), second.len()), (11, 11));
    assert!(site.clock.unix_millis() - started >= 990);
}

#[tokio::test]
async fn one_player_cannot_start_games_without_end() {
    let site = Site::start().await;
    let ada = site.terminal("ada", "").await;
    ada.reach(&"asny".repeat(200), "Too many").await;
    assert!(
        ada.ssh
            .json("games --limit 1000")
            .await
            .as_array()
            .unwrap()
            .len()
            < 150
    );
}

#[tokio::test]
async fn a_connection_has_ten_channels_at_once() {
    let site = Site::start().await;
    let ada = site.player("ada").await;
    let mut terminals = Vec::new();
    for _ in 0..10 {
        terminals.push(ada.screen("practice").await);
    }
    assert!(ada.handle.channel_open_session().await.is_err());
    terminals[0].quit().await;
    for _ in 0..30 {
        ada.run("me").await.ok();
    }
    terminals[9].make_moves(2).await;
}

#[tokio::test]
async fn the_table_of_descriptors_has_room_for_every_connection_from_the_start() {
    let folder = Folder::with("[limits]\nconnections = 800");
    let daemon = folder.serve().await;
    let status = std::fs::read_to_string(format!("/proc/{}/status", daemon.pid())).unwrap();
    let size: u32 = status
        .lines()
        .find_map(|line| line.strip_prefix("FDSize:")?.trim().parse().ok())
        .unwrap();
    assert!(size > 800, "the table has {size} places");
}

#[tokio::test]
async fn running_out_of_descriptors_passes() {
    let folder = Folder::with(
        "[ui]\nanimation = false\n[limits]\nconnections_per_ip = 0\nlogins_per_minute_per_ip = 0",
    );
    let script = "ulimit -S -n 32 && ulimit -H -n 48 && exec \"$0\"";
    let daemon =
        Daemon::start(
            folder
                .program("sh")
                .args(["-c", script, env!("CARGO_BIN_EXE_ssh2048")]),
        )
        .await;
    assert_has(
        &daemon.log(),
        "too few file descriptors for limits.connections; raise `ulimit -n` descriptors=48",
    );
    let ada = daemon.terminal("ada", "").await;
    let mut sockets = Vec::new();
    for _ in 0..100 {
        sockets.push(daemon.socket_from(1).await);
    }
    daemon.logs("cannot accept connections for now").await;
    ada.make_moves(3).await;
    let mut sql = folder.database().await;
    eventually("the moves are saved", async || {
        number(&mut sql, SAVED_MOVES).await == 3
    })
    .await;
    drop(sockets);
    eventually("the places are freed", async || {
        let socket = daemon.socket_from(1).await;
        let mut greeting = [0; 200];
        socket.peek(&mut greeting).await.is_ok()
            && !String::from_utf8_lossy(&greeting).contains("full")
    })
    .await;
    daemon.terminal("bob", "").await.make_moves(1).await;
}

#[tokio::test]
async fn every_way_to_get_stored_counts_as_a_new_player() {
    let site = Site::with(|config| config.limits.new_players_per_hour_per_ip = 5).await;
    site.player_from(2, "ada").await.run("name ada").await.ok();
    let commands = [
        "settings theme light",
        "private on",
        "link",
        "follow ada",
        "bot",
    ];
    for (number, command) in commands.iter().cycle().take(40).enumerate() {
        let newcomer = site.player(&format!("player{number}")).await;
        let outcome = newcomer.pipe(command, "left\nright\n").await;
        if number < 5 {
            outcome.ok();
        } else {
            outcome.fails(1, "Too many new players");
        }
    }
    let mut sql = site.database().await;
    let has_all = async || number(&mut sql, "SELECT COUNT(*) FROM players").await == 1 + 5;
    eventually("five are stored", has_all).await;
}

#[tokio::test]
async fn screens_and_commands_share_the_rate_of_their_address() {
    let site = Site::stopped(|_| {}).await;
    let ada = site.player("ada").await;
    // The first is counted as the login.
    for _ in 0..=10 {
        ada.screen("practice").await.quit().await;
    }
    for _ in 0..10 {
        ada.run("me").await.ok();
    }
    let waiting = ada.open("practice").await;
    let bob = site.player_from(2, "bob").await;
    for _ in 0..5 {
        bob.screen("practice").await.quit().await;
    }
    assert_eq!(waiting.raw(), "");
    site.clock.advance(seconds(1));
    waiting.board().await;
}

#[tokio::test]
async fn a_race_that_cannot_be_entered_costs_its_address_no_new_game() {
    let site = Site::stopped(|config| config.limits.connections_per_ip = 1).await;
    let ada = site.player("ada").await;
    let mut sql = site.database().await;
    let reject = "CREATE TRIGGER reject BEFORE INSERT ON races
                  BEGIN SELECT RAISE(ABORT, 'rejected'); END";
    execute(&mut sql, reject).await;
    for _ in 0..3 {
        ada.open("race friday").await.shows("Tell an admin").await;
    }
    ada.screen("").await.make_moves(1).await;
}

#[tokio::test]
async fn the_keys_of_one_address_share_its_new_games() {
    let mut site = Site::stopped(|config| config.limits.connections_per_ip = 8).await;
    let terminal = async |number| site.terminal(&format!("player{number}"), "").await;
    let crowd = join_all((0..8).map(terminal)).await;
    let restarts = "asny".repeat(30) + "m";
    join_all(crowd.iter().map(|it| it.reach(&restarts, "Settings"))).await;
    let refused = crowd[0].ssh.screen("play retro").await;
    refused
        .reach(legal_key(&refused.board().await), "from your address")
        .await;
    let room = crowd[0].ssh.open("race friday").await;
    room.shows("Too many new games from your address").await;
    let elsewhere = site.player_from(2, "ada").await.screen("").await;
    elsewhere.make_moves(1).await;
    site.stop().await;
    let stored = "SELECT COUNT(*) FROM games WHERE moves > 0";
    assert_eq!(number(&mut site.database().await, stored).await, 2 * 8 + 1);
}

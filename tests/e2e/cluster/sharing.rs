//! What two servers share while all is well.

use crate::races::racing::start_race;
use crate::support::*;

on_both_buses!(
    players_leaderboards_the_daily_and_watching_are_shared,
    moderation_and_linking_reach_every_server,
    a_race_spans_servers,
    a_takeover_loses_no_move,
    a_game_that_is_not_saved_yet_is_the_same_on_the_next_server,
    a_server_hears_of_moves_only_while_someone_there_watches,
    a_server_with_another_host_key_is_reported,
);

async fn players_leaderboards_the_daily_and_watching_are_shared(bus: Bus) {
    let Cluster { a, b, .. } = &Cluster::start(bus).await;
    let ada = a.terminal("ada", "").await;
    let bob = b.terminal("bob", "").await;
    ada.make_moves(3).await;
    bob.shows("1 ada").await;
    bob.shows("2 playing").await;
    bob.ssh.run("name ADA").await.fails(1, "taken");
    let watcher = b.terminal("eve", "watch ada").await;
    ada.shows("1 watching").await;
    ada.make_moves(5).await;
    watcher.counts("MOVES", 8).await;
    ada.press("ny").await;
    watcher.counts("MOVES", 0).await;

    let here = a.terminal("ada", "daily").await;
    let there = b.terminal("bob", "daily").await;
    tokio::join!(here.make_moves(10), there.make_moves(10));
    assert_eq!(here.board().await, there.board().await);
    watcher.shows("Sealed").await;

    let (first, second) = tokio::join!(ada.ssh.run("name same"), bob.ssh.run("name same"));
    assert_eq!(first.status.unwrap() + second.status.unwrap(), 1);
}

async fn moderation_and_linking_reach_every_server(bus: Bus) {
    let Cluster { a, b, .. } = &Cluster::start(bus).await;
    let ada = a.terminal("ada", "").await;
    let boss = b.player("boss").await;
    ada.make_moves(3).await;
    eventually("ada is listed", async || {
        column(&boss.json("admin who").await, "name") == json!(["ada"])
    })
    .await;
    let laptop = b.terminal("laptop", "play retro").await;
    laptop.make_moves(2).await;
    laptop
        .ssh
        .run(&format!(
            "link {} --yes",
            text(&ada.ssh.json("link").await["code"])
        ))
        .await
        .ok();
    eventually("the games move over", async || {
        ada.ssh.json("top retro").await[0]["name"] == "ada"
    })
    .await;
    boss.run("admin announce hello").await.ok();
    ada.shows("hello").await;
    boss.run("admin ban ada").await.ok();
    assert_eq!(ada.ends().await, Some(1));
    let onlooker = a.player("eve").await;
    assert_eq!(onlooker.json("top").await, json!([]));
    boss.run("admin unban ada").await.ok();
    eventually("ada is back", async || {
        onlooker.json("top").await[0]["moves"] == 3
    })
    .await;
    assert_has(&boss.run("admin prune").await.ok(), "No guest");
}

async fn a_race_spans_servers(bus: Bus) {
    let Cluster { a, b, .. } = &Cluster::start(bus).await;
    let runners = start_race(&[(a.port(), "ada"), (b.port(), "bob")], "room").await;
    runners[0].make_moves(20).await;
    runners[1]
        .counts("ada", &runners[0].ssh.game().await["score"])
        .await;
    for runner in &runners {
        runner.mash().await;
    }
    for runner in &runners {
        runner.shows("standings").await;
    }
    let challenger = b
        .terminal("eve", &format!("challenge {}", runners[0].race_code()))
        .await;
    challenger.shows("of 3").await;
    let (ada, bob) = tokio::join!(a.terminal("ada", "race"), b.terminal("bob", "race"));
    tokio::join!(ada.shows("PLACE"), bob.shows("PLACE"));
    assert_eq!(ada.board().await, bob.board().await);
}

async fn a_takeover_loses_no_move(bus: Bus) {
    let Cluster { a, b, .. } = &Cluster::start(bus).await;
    let mut terminal = a.terminal("ada", "").await;
    for (round, server) in [b, a, b, a].into_iter().enumerate() {
        terminal.make_moves(5).await;
        let old = std::mem::replace(&mut terminal, server.terminal("ada", "").await);
        terminal.counts("MOVES", 5 * (round + 1)).await;
        old.shows("another terminal").await;
    }
}

async fn a_game_that_is_not_saved_yet_is_the_same_on_the_next_server(bus: Bus) {
    let cluster = Cluster::start(bus).await;
    let Cluster { a, b, .. } = &cluster;
    // A visitor who has not moved is stored nowhere.
    let first = a.terminal("ada", "").await;
    let game = first.ssh.game().await;
    let second = b.terminal("ada", "").await;
    first.shows("another terminal").await;
    assert_eq!(second.ssh.game().await, game);

    second.make_moves(2).await;
    second.press("ny").await;
    second.counts("MOVES", 0).await;
    second.make_moves(1).await;
    a.terminal("ada", "").await.counts("MOVES", 1).await;

    let (here, there) = tokio::join!(a.terminal("ada", "daily"), b.terminal("ada", "daily"));
    let is_taken = |terminal: &Terminal| terminal.text().contains("another terminal");
    eventually("one has it", async || is_taken(&here) != is_taken(&there)).await;
    assert_eq!(cluster.number("SELECT COUNT(*) FROM games").await, 3);
}

async fn a_server_hears_of_moves_only_while_someone_there_watches(bus: Bus) {
    const MOVES: usize = 15;
    let Cluster { a, b, .. } = &Cluster::start(bus).await;
    let ada = a.terminal("ada", "").await;
    let games_heard = async || metric(b.metrics, "bus_games_total").await;
    ada.make_moves(MOVES).await;
    let bob = b.player("bob").await;
    let is_ranked = async || bob.json("top").await[0]["moves"] == MOVES;
    eventually("the rank arrives", is_ranked).await;
    assert_eq!(column(&bob.json("live").await, "name"), json!(["ada"]));
    assert_eq!(games_heard().await, 0.0);

    let watcher = bob.screen("watch").await;
    watcher.shows("ada").await;
    watcher.reach("\r", "MOVES").await;
    ada.make_moves(1).await;
    watcher.counts("MOVES", MOVES + 1).await;
    eventually("the game is sent", async || games_heard().await > 0.0).await;
    ada.quit().await;
    watcher.shows("left").await;
}

async fn a_server_with_another_host_key_is_reported(bus: Bus) {
    let Cluster { a, url, .. } = &Cluster::start(bus).await;
    let folder = Folder::with(&format!("database = '{url}'"));
    let mut command = folder.command();
    if bus == Bus::Nats {
        command.env("SSH2048_BUS", std::env::var("TEST_NATS").unwrap());
    }
    let odd_one = Daemon::start(&mut command).await;
    for server in [a, &odd_one] {
        server.logs("another server has a different host key").await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_screen_that_waits_for_the_database_still_redraws_and_hears_ctrl_c() {
    let Cluster { a, url, .. } = &Cluster::start(Bus::Postgres).await;
    let pool = sqlx::PgPool::connect(url).await.unwrap();
    let ada = a.terminal("ada", "").await;
    let rename_while_locked = async |keys: &str| {
        ada.choose("Name").await;
        ada.shows("call you?").await;
        let mut lock = pool.begin().await.unwrap();
        sqlx::raw_sql("LOCK TABLE players")
            .execute(&mut *lock)
            .await
            .unwrap();
        ada.press(keys).await;
        let waiting =
            "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database()
                       AND wait_event_type = 'Lock' AND query LIKE '%upper_form = $1%')";
        let is_waiting = async || sqlx::query_scalar(waiting).fetch_one(&pool).await.unwrap();
        eventually("the rename waits", is_waiting).await;
        lock
    };

    // The `?` is typed ahead, and belongs to the screen that follows the rename.
    let lock = rename_while_locked("lovelace\r?").await;
    ada.repaint(60, 20).await;
    ada.shows("lovelace_").await;
    lock.commit().await.unwrap();
    ada.shows("Slide the tiles").await;
    ada.press("?").await;
    ada.hides("Slide the tiles").await;
    ada.shows("lovelace").await;
    ada.repaint(80, 24).await;

    let lock = rename_while_locked("countess\r").await;
    ada.press("\x03").await;
    assert_eq!(ada.ends().await, Some(0));
    lock.commit().await.unwrap();
    let me = a.player("ada").await;
    eventually("the rename is made", async || {
        me.json("me").await["name"] == "countess"
    })
    .await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL and NATS"]
async fn check_tries_the_bus_and_shows_no_password() {
    let nats = std::env::var("TEST_NATS").unwrap();
    let database = new_postgres().await;
    let check = |bus: &str| {
        Folder::with(&format!("database = '{database}'\nbus = '{bus}'")).run(&["check"])
    };
    let report = check(&nats).ok();
    assert!(report.contains("nats://127.0.0.1") && !report.contains("cret"));
    assert!(!report.contains("note"));
    check(&nats.replace("nats:", "tls:")).fails(1, "check `tls://`");
    check(&nats.replace("cret", "wrong")).fails(1, "check the user and the password");
    let nobody = format!("127.0.0.1:{}", free_port().0);
    assert_has(&check(&nobody).ok(), "NATS cannot be reached");
    let on_sqlite = Folder::with(&format!("bus = '{nats}'"));
    on_sqlite.run(&["check"]).fails(1, "share PostgreSQL");
}

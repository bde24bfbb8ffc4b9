//! Two server processes on one PostgreSQL.

use rustix::process::Signal;

use crate::races::start_race;
use crate::support::*;

struct Cluster {
    a: Daemon,
    b: Daemon,
    url: String,
    /// Both servers reach the database through this.
    relay: Relay,
    _folder: Folder,
}

async fn cluster() -> Cluster {
    let url = new_postgres().await;
    let port = url.rsplit([':', '/']).nth(1).unwrap().to_owned();
    let relay = Relay::to(port.parse().unwrap()).await;
    let relayed = url.replace(&format!(":{port}/"), &format!(":{}/", relay.port.0));
    let certificate = std::env::var("PGDATA").unwrap() + "/server.crt";
    let folder = Folder::with(&format!(
        "database = '{relayed}?sslmode=verify-full&sslrootcert={certificate}'\nadmins = ['{}']\n\
         [ui]\nanimation = false\n[limits]\nkeys_per_second = 0",
        public_key("boss")
    ));
    let (a, b) = tokio::join!(folder.serve(), folder.serve());
    Cluster {
        a,
        b,
        url,
        relay,
        _folder: folder,
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn players_leaderboards_the_daily_and_watching_are_shared() {
    let Cluster { a, b, .. } = &cluster().await;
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

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn moderation_and_linking_reach_every_server() {
    let Cluster { a, b, .. } = &cluster().await;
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

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_race_spans_servers() {
    let Cluster { a, b, .. } = &cluster().await;
    let runners = start_race(&[(**a, "ada"), (**b, "bob")], "room").await;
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
        .terminal(
            "eve",
            &format!("challenge {}", runners[0].word_after(" challenge ")),
        )
        .await;
    challenger.shows("of 3").await;
    let (ada, bob) = tokio::join!(a.terminal("ada", "race"), b.terminal("bob", "race"));
    assert_eq!(ada.board().await, bob.board().await);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_takeover_loses_no_move_and_a_killed_server_only_its_last() {
    let mut cluster = cluster().await;
    let mut terminal = cluster.a.terminal("ada", "").await;
    terminal.ssh.run("name ada").await.ok();
    // Another server can only take over a game that has a row. The moves below are still unsaved.
    let pool = sqlx::PgPool::connect(&cluster.url).await.unwrap();
    eventually("the game has a row", async || {
        sqlx::query("SELECT FROM games")
            .fetch_optional(&pool)
            .await
            .unwrap()
            .is_some()
    })
    .await;
    for (round, server) in [&cluster.b, &cluster.a, &cluster.b, &cluster.a]
        .into_iter()
        .enumerate()
    {
        terminal.make_moves(5).await;
        let old = std::mem::replace(&mut terminal, server.terminal("ada", "").await);
        terminal.counts("MOVES", 5 * (round + 1)).await;
        old.shows("another terminal").await;
    }
    terminal.make_moves(5).await;
    let onlooker = cluster.b.player("eve").await;
    eventually("the moves are saved", async || {
        onlooker.json("top").await[0]["moves"] == 25
    })
    .await;
    cluster.a.end(Signal::KILL).await;
    let rescued = cluster.b.terminal("ada", "").await;
    rescued.counts("MOVES", 25).await;
    rescued.make_moves(1).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_frozen_server_cannot_overwrite_a_game_that_was_taken_from_it() {
    let Cluster { a, b, url, .. } = &cluster().await;
    let old = a.terminal("ada", "").await;
    let onlooker = b.player("eve").await;
    old.make_moves(5).await;
    eventually("the moves are saved", async || {
        onlooker.json("top").await[0]["moves"] == 5
    })
    .await;
    a.signal(Signal::STOP);
    old.press("asdwasdw").await;
    let ada = b.player("ada").await;
    // The frozen server may hold the writers' turn until PostgreSQL takes it away.
    eventually("writes work", async || {
        ada.run("name ada").await.status == Some(0)
    })
    .await;
    let new = ada.screen("").await;
    new.make_moves(2).await;
    a.signal(Signal::CONT);
    old.shows("another terminal").await;
    eventually("both agree", async || {
        old.ssh.json("top").await[0]["moves"] == 7
    })
    .await;
    Folder::with(&format!("database = '{url}'"))
        .run(&["verify"])
        .ok();
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn games_go_on_while_postgres_is_down_and_all_is_saved_when_it_returns() {
    let Cluster { a, b, relay, .. } = &cluster().await;
    let ada = a.terminal("ada", "").await;
    let bob = b.terminal("bob", "").await;
    ada.make_moves(3).await;
    bob.shows("1 ada").await;
    relay.set(Flow::Cut);
    ada.make_moves(7).await;
    a.logs("cannot save; play goes on").await;
    b.player("newcomer")
        .await
        .open("")
        .await
        .shows("cannot reach its database")
        .await;
    assert!(a.player("boss").await.json("admin status").await["save_failures"].as_u64() > Some(0));
    a.terminal("ada", "").await.make_moves(5).await;
    relay.set(Flow::Open);
    eventually("the moves arrive", async || {
        bob.ssh.json("top").await[0]["moves"] == 15
    })
    .await;
    b.terminal("ada", "").await.counts("MOVES", 15).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_server_that_missed_the_journal_reloads() {
    let Cluster { a, b, url, .. } = &cluster().await;
    let pool = sqlx::PgPool::connect(url).await.unwrap();
    let bob = b.player("bob").await;
    // A change that reaches no server: no notification, and no row in the journal.
    let unannounced =
        "INSERT INTO bans VALUES ('127.0.0.9/32', 0); UPDATE site SET revision = revision + 1";
    sqlx::raw_sql(unannounced).execute(&pool).await.unwrap();
    b.logs("reloading the leaderboards").await;
    a.terminal("ada", "").await.make_moves(3).await;
    eventually("the journal is followed again", async || {
        bob.json("top").await[0]["moves"] == 3
    })
    .await;
    assert_has(&b.refusal_for(9).await, "banned");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_server_with_another_host_key_is_reported() {
    let Cluster { a, url, .. } = &cluster().await;
    let folder = Folder::with(&format!("database = '{url}'"));
    let odd_one = folder.serve().await;
    for server in [a, &odd_one] {
        server.logs("another server has a different host key").await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_screen_that_waits_for_the_database_still_redraws_and_hears_ctrl_c() {
    let Cluster { a, url, .. } = &cluster().await;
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
    ada.reach("?", "lovelace").await;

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

//! Servers, NATS and PostgreSQL that fail while players move.

use rustix::process::Signal;

use crate::races::racing::start_race;
use crate::races::rivals::quick_match;
use crate::support::*;

on_both_buses!(
    a_server_is_killed,
    a_server_is_frozen_and_thawed,
    a_server_is_cut_off_for_long,
    postgres_goes_down_and_comes_back,
    moves_made_in_an_outage_survive_a_drain_and_a_change_of_server,
    postgres_goes_silent_on_the_connections_that_are_open,
    postgres_is_behind_pgbouncer,
    postgres_fails_over_to_a_replica_that_lags,
    a_race_whose_start_a_failover_has_lost_says_so,
    a_save_that_waits_holds_up_no_other_server,
);

/// A site with bots at play, and an entry in the ledger from each server.
async fn busy(cluster: &Cluster) -> (Traffic, Ledger) {
    let traffic = Traffic::start(cluster, cluster.ports()).await;
    let mut ledger = Ledger::default();
    for server in cluster.ports() {
        ledger.add(cluster, server).await;
    }
    (traffic, ledger)
}

/// Checks that the site takes new writes, and has kept the old.
async fn recovers(cluster: &Cluster, traffic: Traffic, mut ledger: Ledger) {
    for node in [&cluster.a, &cluster.b] {
        let is_healthy = async || http_get(node.metrics.0, "/healthz").await.ends_with("ok\n");
        eventually("the server is healthy", is_healthy).await;
        ledger.add(cluster, node.port()).await;
    }
    traffic.finish(cluster, &cluster.ports()).await;
    ledger.check(&cluster.ports()).await;
}

async fn a_server_is_killed(bus: Bus) {
    let mut cluster = Cluster::start(bus).await;
    let (mut traffic, ledger) = busy(&cluster).await;
    let _ada = cluster.a.terminal("ada", "race den").await;
    let bob = cluster.b.terminal("bob", "race den").await;
    bob.shows("2 of 100").await;
    let idler = cluster.a.terminal("idler", "").await;
    idler.make_moves(3).await;
    traffic.is_saved(&cluster).await;

    cluster.a.end(Signal::KILL).await;
    traffic.goes_on(20).await;
    bob.shows("1 of 100").await;
    let open = "SELECT COUNT(*) FROM current_games WHERE server <> 0 AND kind = 'solo'";
    eventually("its games are closed", async || {
        cluster.number(open).await == 0
    })
    .await;
    cluster.a.start_again(&cluster.folder).await;
    recovers(&cluster, traffic, ledger).await;
}

async fn a_server_is_frozen_and_thawed(bus: Bus) {
    let cluster = Cluster::start(bus).await;
    let Cluster { a, b, .. } = &cluster;
    let (mut traffic, mut ledger) = busy(&cluster).await;
    let old = a.terminal("ada", "").await;
    old.make_moves(5).await;
    let saved = "SELECT COUNT(*) FROM current_games WHERE kind = 'solo' AND moves = 5";
    eventually("they are saved", async || cluster.number(saved).await == 1).await;
    traffic.is_saved(&cluster).await;

    a.signal(Signal::STOP);
    old.press("asdwasdw").await;
    let new = b.terminal("ada", "").await;
    new.make_moves(2).await;
    ledger.add(&cluster, b.port()).await;
    traffic.goes_on(20).await;
    a.signal(Signal::CONT);
    old.shows("another terminal").await;
    let agrees = async || old.ssh.json("top").await[0]["moves"] == 7;
    eventually("both agree", agrees).await;
    recovers(&cluster, traffic, ledger).await;
}

async fn a_server_is_cut_off_for_long(bus: Bus) {
    let cluster = Cluster::start(bus).await;
    let Cluster { a, b, .. } = &cluster;
    let (traffic, mut ledger) = busy(&cluster).await;
    let ada = b.player("ada").await;
    let code = ada.json("link").await;
    let link = format!("link {}", text(&code["code"]));
    a.player("laptop").await.run(&link).await.ok();
    let laptop = a.terminal("laptop", "").await;
    let troll = a.terminal("troll", "play retro").await;
    let cheat = a.terminal("cheat", "play step").await;
    tokio::join!(troll.make_moves(2), cheat.make_moves(2));
    let boss = b.player("boss").await;
    for mode in ["top retro", "top step"] {
        eventually("it is ranked", async || boss.json(mode).await != json!([])).await;
    }
    let game = boss.json("top step").await[0]["game"].take();

    a.set_all_links(Flow::Cut);
    b.counts_servers(1).await;
    boss.run("admin ban troll").await.ok();
    boss.run(&format!("admin remove {}", text(&game)))
        .await
        .ok();
    let keys = ada.json("keys").await;
    let unlink = format!("unlink {}", text(&keys[1]["fingerprint"]));
    ada.run(&unlink).await.ok();
    ledger.add(&cluster, b.port()).await;
    cheat.make_moves(2).await;
    // An hour passes.
    cluster.execute("DELETE FROM events").await;
    a.set_all_links(Flow::Open);

    for (terminal, why) in [(&laptop, "unlinked"), (&troll, "banned")] {
        terminal.ends().await;
        assert_has(&terminal.text(), why);
    }
    cheat.shows("admin").await;
    boss.run("admin unban troll").await.ok();
    traffic.has_lost_nothing();
    recovers(&cluster, traffic, ledger).await;
    for ssh in [&boss, &cheat.ssh] {
        assert_eq!(ssh.json("top step").await, json!([]));
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL and NATS"]
async fn nats_goes_down_and_comes_back() {
    let cluster = Cluster::start(Bus::Nats).await;
    let Cluster { a, b, .. } = &cluster;
    let (traffic, mut ledger) = busy(&cluster).await;
    let set_nats = |flow| [a, b].map(|node| node.to_nats.as_ref().unwrap().set(flow));
    let ada = a.terminal("ada", "").await;
    ada.make_moves(2).await;
    b.terminal("bob", "").await.shows("1 ada").await;
    let watcher = b.terminal("eve", "watch ada").await;

    set_nats(Flow::Cut);
    a.logs("cannot use NATS").await;
    // The database stands in for the bus, more slowly.
    ada.make_moves(3).await;
    watcher.counts("MOVES", 5).await;
    let runners = start_race(&[(a.port(), "ann"), (b.port(), "bob")], "room").await;
    runners[0].make_moves(20).await;
    let score = runners[0].ssh.game().await["score"].take();
    runners[1].counts("ann", score).await;
    ada.make_moves(2).await;
    let moved = b.terminal("ada", "").await;
    moved.counts("MOVES", 7).await;
    let is_ranked = async || moved.ssh.json("top").await[0]["moves"] == 7;
    eventually("the new server ranks the game", is_ranked).await;
    ada.shows("another terminal").await;
    ledger.add(&cluster, a.port()).await;

    assert_eq!(a.log().matches("cannot use NATS").count(), 1);
    assert!(!a.log().contains("event:"), "{}", a.log());
    let status = b.player("boss").await.json("admin status").await;
    assert_eq!(status["servers_unheard"], 1);

    set_nats(Flow::Open);
    moved.make_moves(1).await;
    let has_caught_up = async || ada.ssh.json("top").await[0]["moves"] == 8;
    eventually("the score in play arrives", has_caught_up).await;
    traffic.has_lost_nothing();
    recovers(&cluster, traffic, ledger).await;
}

async fn postgres_goes_down_and_comes_back(bus: Bus) {
    let cluster = Cluster::start(bus).await;
    let Cluster { a, b, .. } = &cluster;
    let (traffic, ledger) = busy(&cluster).await;
    let set_postgres = |flow| [a, b].map(|node| node.to_database.set(flow));
    let ada = a.terminal("ada", "").await;
    ada.make_moves(3).await;
    b.terminal("bob", "").await.shows("1 ada").await;

    set_postgres(Flow::Cut);
    ada.make_moves(7).await;
    a.logs("cannot save; play goes on").await;
    let newcomer = b.player("newcomer").await.open("").await;
    newcomer.shows("cannot reach its database").await;
    assert_has(&http_get(a.metrics.0, "/healthz").await, "503");
    assert_has(&http_get(a.metrics.0, "/readyz").await, "200");
    a.terminal("ada", "").await.make_moves(5).await;
    traffic.goes_on(100).await;

    set_postgres(Flow::Open);
    a.logs("the database is back").await;
    traffic.has_lost_nothing();
    recovers(&cluster, traffic, ledger).await;
    b.terminal("ada", "").await.counts("MOVES", 15).await;
}

async fn moves_made_in_an_outage_survive_a_drain_and_a_change_of_server(bus: Bus) {
    let mut cluster = Cluster::start(bus).await;
    let ada = cluster.a.terminal("ada", "").await;
    ada.make_moves(3).await;
    let saved = "SELECT COUNT(*) FROM current_games WHERE moves = 3";
    eventually("they are saved", async || cluster.number(saved).await == 1).await;
    for node in [&cluster.a, &cluster.b] {
        node.to_database.set(Flow::Cut);
    }
    ada.make_moves(4).await;
    cluster.a.logs("cannot save").await;
    cluster.a.signal(Signal::USR1);
    let failures = metric(cluster.a.metrics, "save_failures_total").await;
    let has_waited =
        async || metric(cluster.a.metrics, "save_failures_total").await > failures + 8.0;
    eventually("all leases have expired", has_waited).await;

    // The other server is back first, and must still ask for the game.
    cluster.b.to_database.set(Flow::Open);
    let renewed =
        "SELECT COUNT(*) FROM servers WHERE lease_until > EXTRACT(EPOCH FROM now()) * 1000";
    eventually("it is back", async || cluster.number(renewed).await > 0).await;
    cluster.a.to_database.set(Flow::Open);
    cluster.b.terminal("ada", "").await.counts("MOVES", 7).await;
    assert_eq!(cluster.a.exits().await, Some(0));
}

async fn postgres_goes_silent_on_the_connections_that_are_open(bus: Bus) {
    // Without TLS, so that the relay can see a transaction begin.
    let cluster = Cluster::on(new_postgres().await + "?sslmode=disable", bus).await;
    let (mut traffic, ledger) = busy(&cluster).await;
    let relay = &cluster.a.to_database;
    relay.set(Flow::FreezesAtBegin(2));
    cluster.a.logs("did not answer in time").await;
    eventually("two are silent", async || relay.flow() == Flow::Open).await;
    assert_has(&http_get(cluster.a.metrics.0, "/healthz").await, "503");
    traffic.is_saved(&cluster).await;
    traffic.has_lost_nothing();
    recovers(&cluster, traffic, ledger).await;
}

async fn postgres_is_behind_pgbouncer(bus: Bus) {
    let direct = new_postgres().await;
    let mut url = url::Url::parse(&direct).unwrap();
    let (port, _daemon, _folder) = pgbouncer(Port(url.port().unwrap())).await;
    url.set_port(Some(port.0)).unwrap();
    let mut cluster = Cluster::on(url.into(), bus).await;
    cluster.url = direct;
    let (traffic, ledger) = busy(&cluster).await;
    let ada = cluster.a.terminal("ada", "").await;
    ada.make_moves(3).await;
    cluster.b.terminal("ada", "").await.counts("MOVES", 3).await;
    traffic.has_lost_nothing();
    recovers(&cluster, traffic, ledger).await;
}

async fn a_race_whose_start_a_failover_has_lost_says_so(bus: Bus) {
    let mut primary = Postgres::start().await;
    let stream = Relay::to(primary.port.0).await;
    let replica = Postgres::replica_of(stream.port).await;
    let mut cluster = Cluster::on(primary.url(), bus).await;
    let ada = cluster.a.player("ada").await;
    ada.run("private off").await.ok();
    replica.catches_up_with(&primary).await;

    // The replica has ada, and never hears of bob or of the race.
    stream.set(Flow::Cut);
    let runners = quick_match([(cluster.a.port(), "ada"), (cluster.b.port(), "bob")]).await;
    for runner in &runners {
        runner.hides("Starting in").await;
        runner.make_moves(10).await;
    }
    primary.crash().await;
    replica.promote().await;
    cluster.url = replica.url();
    for node in [&cluster.a, &cluster.b] {
        node.to_database.lead_to(replica.port);
    }
    let causes = ["An outage", "The database lost its latest changes"];
    for runner in &runners {
        let says_why = |seen: &Seen| causes.iter().any(|cause| seen.text().contains(cause));
        runner.until("the cause", says_why).await;
        assert!(!runner.raw().contains("You win!") && !runner.text().contains(", ?."));
    }
    assert_eq!(cluster.number("SELECT COUNT(*) FROM ratings").await, 0);
}

async fn postgres_fails_over_to_a_replica_that_lags(bus: Bus) {
    let mut primary = Postgres::start().await;
    let stream = Relay::to(primary.port.0).await;
    let replica = Postgres::replica_of(stream.port).await;
    let mut cluster = Cluster::on(primary.url(), bus).await;
    let (mut traffic, ledger) = busy(&cluster).await;
    let ada = cluster.a.terminal("ada", "").await;
    ada.make_moves(3).await;
    ada.quit().await;
    let closed = "SELECT COUNT(*) FROM current_games WHERE moves = 3 AND mode = 'classic'";
    eventually("it is saved", async || cluster.number(closed).await == 1).await;
    replica.catches_up_with(&primary).await;

    stream.set(Flow::Cut);
    let ada = cluster.b.terminal("ada", "").await;
    ada.make_moves(2).await;
    let boss = cluster.a.player("boss").await;
    boss.run("admin ban 198.51.100.1").await.ok();
    traffic.goes_on(200).await;
    traffic.is_saved(&cluster).await;
    primary.crash().await;
    replica.promote().await;
    cluster.url = replica.url();
    for node in [&cluster.a, &cluster.b] {
        node.to_database.lead_to(replica.port);
    }

    // The replica never got ada's claim, so her game goes back. The bots' moves are written again.
    ada.ends().await;
    assert_has(&ada.text(), "The database lost its latest changes");
    traffic.is_saved(&cluster).await;
    traffic.has_lost_nothing();
    recovers(&cluster, traffic, ledger).await;
    cluster.a.terminal("ada", "").await.counts("MOVES", 3).await;
}

async fn a_save_that_waits_holds_up_no_other_server(bus: Bus) {
    let cluster = Cluster::start(bus).await;
    let ada = cluster.a.terminal("ada", "play retro").await;
    ada.make_moves(1).await;
    let rows = "SELECT COUNT(*) FROM progress";
    eventually("it is saved", async || cluster.number(rows).await == 1).await;
    let pool = sqlx::PgPool::connect(&cluster.url).await.unwrap();
    let mut lock = pool.begin().await.unwrap();
    // As a save would that has stopped halfway.
    let locking = sqlx::raw_sql("SELECT FROM progress, players FOR NO KEY UPDATE");
    locking.execute(&mut *lock).await.unwrap();
    ada.make_moves(1).await;
    cluster.a.logs("cannot save").await;

    let elsewhere = cluster.b.terminal("ada", "play step").await;
    elsewhere.make_moves(1).await;
    let traffic = Traffic::start(&cluster, vec![cluster.b.port()]).await;
    let waits = "SELECT COUNT(*) FROM pg_stat_activity AS waiting, pg_stat_activity AS blocking
                 WHERE blocking.pid = ANY(pg_blocking_pids(waiting.pid))
                 AND waiting.datname = current_database() AND blocking.application_name = 'ssh2048'";
    for _ in 0..20 {
        traffic.goes_on(5).await;
        assert_eq!(cluster.number(waits).await, 0);
    }
    assert_eq!(metric(cluster.b.metrics, "save_failures_total").await, 0.0);
}

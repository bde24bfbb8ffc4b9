//! Events and formats across servers, and beside an older release.

use sqlx::PgPool;

use crate::support::*;

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_event_starts_once_for_the_runners_of_all_servers() {
    let cluster = Cluster::start(Bus::Postgres).await;
    let Cluster { a, b, .. } = &cluster;
    let soon = jiff::Timestamp::now() + seconds(10);
    let add = format!("admin event add friday --at {soon:.0} --rounds 2 --to 16");
    let boss = a.player("boss").await;
    boss.run(&add).await.ok();
    let (ada, bob) = tokio::join!(
        a.terminal("ada", "race friday"),
        b.terminal("bob", "race friday")
    );
    for runner in [&ada, &bob] {
        runner.shows("Round 1 of 2 starts in").await;
    }
    for runner in [&ada, &bob] {
        runner.shows("First to 16 wins").await;
        runner.hides("Starting in").await;
        runner.mash().await;
    }
    for runner in [&ada, &bob] {
        runner.shows("Round 2 of 2 starts in").await;
    }
    assert_eq!(
        cluster
            .number("SELECT COUNT(*) FROM races WHERE starts_at > 0")
            .await,
        1
    );
    let league = bob.ssh.json("league friday --evening").await;
    assert_eq!(column(&league, "points"), json!([100, 10]));
    assert_eq!(bob.ssh.json("top race").await, json!([]));
    bob.reach("r", "RUNNERS").await;
    boss.run("admin event cancel friday").await.ok();
    bob.shows("The event is off").await;
}

/// Release 0.2.0 renews its lease in this way at the start of each transaction.
const RENEW_OLD_LEASE: &str =
    "UPDATE servers SET lease_until = 9e12, writes = writes + 1 WHERE id = 99";

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn no_format_is_run_beside_an_older_server_and_none_comes_back_after_one() {
    let cluster = Cluster::start(Bus::Postgres).await;
    cluster
        .execute("INSERT INTO servers VALUES (99, 0, 6, 1, 0, 0)")
        .await;
    cluster.execute(RENEW_OLD_LEASE).await;
    let boss = cluster.a.player("boss").await;
    boss.run("admin event add club --at tomorrow 19:00")
        .await
        .fails(1, "upgraded");
    boss.open("race club --time 1m")
        .await
        .shows("upgraded")
        .await;
    let lobby = boss.screen("race club").await;
    lobby.reach("i", "upgraded").await;

    cluster
        .execute("UPDATE servers SET lease_until = -1 WHERE id = 99")
        .await;
    lobby.reach("i", "5 min").await;
    let pool = PgPool::connect(&cluster.url).await.unwrap();
    let renewal = sqlx::query(RENEW_OLD_LEASE).execute(&pool).await;
    assert_has(&renewal.unwrap_err().to_string(), "upgrade this server");
    assert_eq!(
        cluster
            .number("SELECT oldest_known FROM schemas WHERE version = 10")
            .await,
        10
    );
}

//! Restarting a site's servers in turn, and releases that share it.

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use rustix::process::Signal;
use sha2::{Digest, Sha256};
use sqlx::postgres::PgListener;

use crate::races::racing::start_race;
use crate::support::*;

on_both_buses!(
    behind_haproxy_restarting_every_server_in_turn_loses_no_move_and_no_race,
    servers_go_on_beside_a_newer_releases_schema_events_and_preferences,
);

async fn haproxy(cluster: &Cluster) -> (Port, Daemon) {
    let front = free_port();
    let mut config = format!(
        "defaults\n mode tcp\n timeout connect 1s\n timeout client 1m\n timeout server 1m\n\
         listen ssh\n bind 127.0.0.1:{}\n balance roundrobin\n retries 3\n option redispatch 1\n \
         option httpchk GET /readyz\n default-server check inter 500ms fall 1 rise 1\n",
        front.0
    );
    for (name, node) in [("a", &cluster.a), ("b", &cluster.b)] {
        let (ssh, metrics) = (node.port().0, node.metrics.0);
        config += &format!(" server {name} 127.0.0.1:{ssh} port {metrics}\n");
    }
    std::fs::write(cluster.folder.path("haproxy.cfg"), config).unwrap();
    let mut command = cluster.folder.program("/usr/sbin/haproxy");
    let daemon = Daemon::spawn(command.args(["-db", "-f", "haproxy.cfg"]));
    wait_until_listening(front).await;
    (front, daemon)
}

async fn behind_haproxy_restarting_every_server_in_turn_loses_no_move_and_no_race(bus: Bus) {
    let mut cluster = Cluster::start(bus).await;
    let (front, haproxy) = haproxy(&cluster).await;
    let traffic = Traffic::start(&cluster, vec![front]).await;
    for name in ["a", "b"] {
        let ports = cluster.ports();
        let runners = start_race(&[(ports[0], "ada"), (ports[1], "bob")], name).await;
        let node = if name == "a" {
            &mut cluster.a
        } else {
            &mut cluster.b
        };
        node.signal(Signal::USR1);
        haproxy.logs(&format!("ssh/{name} is DOWN")).await;
        // At their pace, the bots take longer over this than a server with no race would stay.
        traffic.goes_on(700).await;
        assert!(node.is_running());
        for runner in &runners {
            runner.make_moves(1).await;
        }
        let rival = &runners[usize::from(name == "a")];
        tokio::join!(runners[0].mash(), runners[1].mash());
        rival.shows("standings").await;
        assert_eq!(node.exits().await, Some(0));
        node.start_again(&cluster.folder).await;
        haproxy.logs(&format!("ssh/{name} is UP")).await;
    }
    let finished = "SELECT COUNT(*) FROM games WHERE kind = 'race' AND ended = 1";
    assert_eq!(cluster.number(finished).await, 4);
    traffic.goes_on(20).await;
    traffic.has_lost_nothing();
    traffic.finish(&cluster, &cluster.ports()).await;
}

const NEXT_SCHEMA: &str = "
    ALTER TABLE players ADD COLUMN motto TEXT NOT NULL DEFAULT '';
    ALTER TABLE games ADD COLUMN stars BIGINT NOT NULL DEFAULT 0;
    ALTER TABLE progress ADD COLUMN stars BIGINT NOT NULL DEFAULT 0;
    ALTER TABLE races ADD COLUMN laps BIGINT NOT NULL DEFAULT 1;
    CREATE TABLE tournaments (id BIGINT PRIMARY KEY);
    INSERT INTO schemas SELECT MAX(version) + 1, MAX(version) FROM schemas;
    UPDATE site SET schema_version = schema_version + 1";
const NEWER_EVENTS: &str = r#"
    INSERT INTO servers VALUES (99, 0, 99, 0, 1, 1);
    INSERT INTO events (server, number, made_at, body) VALUES (99, 1, 9e12, '[
        {"kind": "tournament", "id": 1},
        {"kind": "announced", "text": "from the future", "until": 9000000000000, "colour": "red"}]')"#;

async fn servers_go_on_beside_a_newer_releases_schema_events_and_preferences(bus: Bus) {
    let mut cluster = Cluster::start(bus).await;
    let traffic = Traffic::start(&cluster, cluster.ports()).await;
    cluster.a.player("ada").await.run("name ada").await.ok();
    cluster.execute(NEXT_SCHEMA).await;
    let preferences = r#"'{"theme": "neon", "sound": true, "keys": "azerty"}'"#;
    let choose = format!("UPDATE players SET preferences = {preferences} WHERE name = 'ada'");
    cluster.execute(&choose).await;
    assert_eq!(cluster.b.end(Signal::TERM).await, Some(0));
    cluster.b.start_again(&cluster.folder).await;

    let Cluster { a, b, folder, .. } = &cluster;
    let ada = b.terminal("ada", "").await;
    assert_eq!(ada.ssh.json("settings").await["keys"], "azerty");
    ada.ssh.run("settings mouse off").await.ok();
    let kept = format!(
        r#"SELECT COUNT(*) FROM players
           WHERE preferences::jsonb = {preferences}::jsonb || '{{"mouse": false}}'"#
    );
    eventually("all are kept", async || cluster.number(&kept).await == 1).await;
    cluster.execute(NEWER_EVENTS).await;
    ada.shows("from the future").await;
    start_race(&[(a.port(), "ann"), (b.port(), "bob")], "room").await;
    traffic.has_lost_nothing();
    traffic.finish(&cluster, &cluster.ports()).await;
    assert!(!a.log().contains("reloading") && !b.log().contains("reloading"));

    // A backup would lack the new table, and a later schema may shut this release out.
    folder.run(&["backup", "out.db"]).fails(1, "newer ssh2048");
    let shut_out = "UPDATE schemas SET oldest_known = version";
    cluster.execute(shut_out).await;
    folder.run(&[]).fails(1, "newer ssh2048");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_newer_releases_messages_are_skipped_and_its_requests_answered() {
    let cluster = Cluster::start(Bus::Postgres).await;
    let mut listener = PgListener::connect(&cluster.url).await.unwrap();
    listener.listen("ssh2048").await.unwrap();
    let pool = sqlx::PgPool::connect(&cluster.url).await.unwrap();
    let secret = sqlx::query_scalar("SELECT secret FROM site").fetch_one(&pool);
    let secret: Vec<u8> = secret.await.unwrap();
    let key: [u8; 32] = Sha256::digest([b"bus key", &*secret].concat()).into();
    let cipher = XChaCha20Poly1305::new(&key.into());
    let mut next_with = async |words: &str| loop {
        let heard = tokio::time::timeout(PATIENCE, listener.recv()).await;
        let payload = heard.unwrap().unwrap().payload().to_owned();
        if payload.contains(words) {
            break Vec::from_iter(payload.split(' ').map(str::to_owned));
        }
    };
    let everyone = next_with(".all.").await.remove(0);
    let request =
        |id| json!({"kind": "request", "id": id, "request": {"kind": "dance"}, "urgency": 3});
    let messages = json!([{"kind": "weather", "rain": true}, request(7)]).to_string();
    let payload = Payload {
        msg: messages.as_bytes(),
        aad: &99i64.to_be_bytes(),
    };
    let nonce = [5; 24];
    let encrypted = cipher.encrypt(&nonce.into(), payload).unwrap();
    let sealed = BASE64_STANDARD_NO_PAD.encode([&nonce, &*encrypted].concat());
    // A request from someone who lacks the secret gets no reply.
    for (serial, body) in [(1, json!([request(6)]).to_string()), (2, sealed)] {
        let notify = format!("NOTIFY ssh2048, '{everyone} 99 {serial} 0 1 {body}'");
        cluster.execute(&notify).await;
    }

    let packet = next_with(".server.99 ").await;
    let bytes = BASE64_STANDARD_NO_PAD.decode(&packet[5]).unwrap();
    let (nonce, msg) = bytes.split_first_chunk::<24>().unwrap();
    let aad = &packet[1].parse::<i64>().unwrap().to_be_bytes();
    let reply = cipher.decrypt(nonce.into(), Payload { msg, aad }).unwrap();
    assert_has(
        &String::from_utf8(reply).unwrap(),
        r#""kind":"reply","id":7"#,
    );
}

//! What those who cannot read the tables can hear, and whom a server takes for its database.

use std::collections::HashSet;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use futures_util::StreamExt;
use sqlx::postgres::PgListener;
use tokio::sync::mpsc;

use crate::support::*;

on_both_buses!(an_eavesdropper_learns_no_seed_and_no_address);

/// Every payload on the site's bus, as a role with no grants or a client of NATS hears it.
async fn eavesdrop(cluster: &Cluster, bus: Bus) -> mpsc::UnboundedReceiver<String> {
    let (sender, heard) = mpsc::unbounded_channel();
    if bus == Bus::Nats {
        let url = url::Url::parse(&std::env::var("TEST_NATS").unwrap()).unwrap();
        let login =
            async_nats::ConnectOptions::with_user_and_password("test".into(), "s@cret".into());
        let client = login
            .connect(format!("127.0.0.1:{}", url.port().unwrap()))
            .await
            .unwrap();
        let mut messages = client.subscribe("ssh2048.>").await.unwrap();
        client.flush().await.unwrap();
        tokio::spawn(async move {
            while let Some(message) = messages.next().await {
                let payload = String::from_utf8_lossy(&message.payload);
                let _ = sender.send(format!("{} {payload}", message.subject));
            }
        });
    } else {
        let role = format!("role_{:x}", rand::random::<u64>());
        cluster.execute(&format!("CREATE ROLE {role} LOGIN")).await;
        let url = cluster.url.replace("postgres@", &format!("{role}@"));
        let mut listener = PgListener::connect(&url).await.unwrap();
        listener.listen("ssh2048").await.unwrap();
        tokio::spawn(async move {
            while let Ok(notification) = listener.recv().await {
                let _ = sender.send(notification.payload().to_owned());
            }
        });
    }
    heard
}

async fn an_eavesdropper_learns_no_seed_and_no_address(bus: Bus) {
    let cluster = Cluster::start(bus).await;
    let mut heard = eavesdrop(&cluster, bus).await;
    let ada = cluster.a.player_from(77, "ada").await.screen("").await;
    ada.make_moves(1).await;
    let bob = cluster.b.player("bob").await;
    let is_known = async || bob.run("profile ada").await.status == Some(0);
    eventually("ada is known there", is_known).await;
    let bob = bob.screen("watch ada").await;
    ada.make_moves(2).await;
    bob.counts("MOVES", 3).await;
    let who = cluster.b.player("boss").await.run("admin who").await.ok();
    assert_has(&who, "127.0.0.77");

    let mut kinds = HashSet::new();
    while !kinds.contains("player") || !kinds.contains("server") || !heard.is_empty() {
        let payload = tokio::time::timeout(PATIENCE, heard.recv()).await;
        let payload = payload.unwrap().unwrap();
        kinds.insert(payload.split('.').nth(2).unwrap().to_owned());
        let body = payload.splitn(6, ' ').nth(5).unwrap();
        let decoded = BASE64_STANDARD_NO_PAD.decode(body).unwrap_or_default();
        for text in [body, &String::from_utf8_lossy(&decoded)] {
            assert!(
                !text.contains("\"seed\"") && !text.contains("127.0.0.77"),
                "{payload}"
            );
        }
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn tls_checks_the_name_and_can_trust_the_system() {
    let url = new_postgres().await;
    let certificate = std::env::var("PGDATA").unwrap() + "/server.crt";
    let check = |url: String, variables: &[(&str, &str)]| {
        let folder = Folder::with(&format!("database = '{url}'"));
        let mut command = folder.command();
        command.env_remove("SSL_CERT_DIR").envs(variables.to_vec());
        Outcome::from(command.arg("check").output().unwrap())
    };
    for mode in ["verify-ca", "require"] {
        let with_file = format!("{url}?sslmode={mode}&sslrootcert={certificate}");
        check(with_file, &[]).fails(1, "write sslmode=verify-full");
        let variable = [("PGSSLROOTCERT", &*certificate)];
        check(format!("{url}?sslmode={mode}"), &variable).fails(1, "write sslmode=verify-full");
    }
    check(url.clone(), &[("PGSSLMODE", "verify-ca")]).fails(1, "write sslmode=verify-full");
    check(format!("{url}?sslmode=require"), &[("PGSSLROOTCERT", "")]).ok();

    let other = Folder::with("");
    let make_root =
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=other -keyout key -out crt";
    shell(&other, make_root, "").ok();
    let wrong = other.path("crt").display().to_string();
    // Only `system` brings in the system's authorities.
    let with_wrong = format!("{url}?sslmode=verify-full&sslrootcert={wrong}");
    check(with_wrong, &[("SSL_CERT_FILE", &certificate)]).fails(1, "UnknownIssuer");

    let verified = format!("{url}?sslmode=verify-full&sslrootcert={certificate}");
    check(verified.replace("localhost", "127.0.0.1"), &[]).fails(1, "not valid for name");
    let by_address = check(verified + "&hostaddr=127.0.0.1", &[]).ok();
    assert!(!by_address.contains("note"));

    let system = format!("{url}?sslrootcert=system");
    let trusted = check(system.clone(), &[("SSL_CERT_FILE", &certificate)]).ok();
    assert!(!trusted.contains("note"));
    check(system, &[("SSL_CERT_FILE", "/dev/null")]).fails(1, "install ca-certificates");
}

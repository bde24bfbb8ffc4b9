//! What a visitor may use, and what they are told past that.

use futures_util::future::join_all;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio::time::timeout;

use crate::support::*;

#[track_caller]
fn assert_refused(page: &Page, status: u16) {
    assert_eq!(page.status, status, "{}", page.text);
    assert!(page.headers.contains_key("retry-after"));
}

#[tokio::test]
async fn requests_are_limited_by_address_and_only_a_listed_proxy_can_name_one() {
    let site = Site::stopped(|config| {
        config.limits.web_requests_per_second_per_ip = 1;
        config.web_proxies = vec!["127.0.0.9/32".parse().unwrap()];
    })
    .await;
    let claiming = |from, address| {
        site.web()
            .from(from)
            .with_header("x-forwarded-for", address)
    };
    for address in [
        "192.0.2.1",
        "192.0.2.2",
        "192.0.2.3",
        "192.0.2.4",
        "192.0.2.5",
    ] {
        claiming(2, address).page("/").await;
        claiming(9, "192.0.2.1").page("/").await;
    }
    assert_refused(&claiming(2, "192.0.2.6").get("/").await, 429);
    assert_refused(
        &claiming(9, "192.0.2.6, 192.0.2.1").get("/api/top").await,
        429,
    );
    claiming(9, "192.0.2.2").page("/").await;
    site.measures("refusals_total{reason=\"web_requests_per_second_per_ip\"} 2")
        .await;
    site.clock.advance(seconds(1));
    claiming(2, "192.0.2.6").page("/").await;
}

#[tokio::test]
async fn connections_and_viewers_are_bounded_and_players_do_not_notice() {
    let site = Site::with(|config| {
        config.limits.web_connections = 4;
        config.limits.web_connections_per_ip = 2;
    })
    .await;
    let web = site.web();
    let ada = site.terminal("ada", "").await;
    let mut viewers = Vec::new();
    for host in [1, 1, 2] {
        viewers.push(web.from(host).events("/watch/ada/events").await);
    }
    assert_refused(&web.from(1).get("/").await, 429);
    assert_refused(&web.from(3).get("/watch/ada/events").await, 503);
    site.measures("web_connections 3").await;
    web.from(3).page("/").await;
    site.measures("web_connections 3").await;

    let _silent = web.port.socket_from(3).await;
    site.measures("web_connections 4").await;
    assert_refused(&web.from(4).get("/").await, 503);
    site.terminal("bob", "").await.make_moves(1).await;
    ada.make_moves(1).await;
    viewers[2].until_board(ada.board().await).await;
}

#[tokio::test]
async fn a_connection_past_a_limit_is_not_answered_before_it_asks() {
    let site = Site::with(|config| config.limits.web_connections = 1).await;
    let web = site.web();
    let _first = web.port.socket_from(1).await;
    site.measures("web_connections 1").await;
    let (asking, mut silent) = (web.port.socket_from(2).await, web.port.socket_from(3).await);
    site.measures("refusals_total{reason=\"web_connections\"} 2")
        .await;
    assert_eq!(web.send_on(asking, "GET", "/").await.status(), 503);

    let mut answer = String::new();
    let reading = timeout(PATIENCE, silent.read_to_string(&mut answer));
    reading.await.unwrap().unwrap();
    assert_has(&answer, "HTTP/1.1 503");
}

#[tokio::test]
async fn a_large_request_is_refused_and_a_client_that_stalls_is_dropped() {
    let site = Site::start().await;
    let web = site.web();
    let large = web.with_header("cookie", &"x".repeat(20_000));
    assert_eq!(large.send("GET", "/").await.status(), 431);

    let mut half_sent = web.port.socket_from(1).await;
    half_sent.write_all(b"GET / HTTP/1.1\r\nHo").await.unwrap();
    let request = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n";
    let _idle = slow_client(&web, 1, request).await;
    let _not_reading = slow_client(&web, 1, &request.repeat(300)).await;
    site.measures("web_connections 3").await;
    site.measures("web_connections 0").await;
}

#[tokio::test]
async fn a_rush_for_one_page_is_served_whatever_trackers_add_to_its_address() {
    let site = Site::with(|config| config.limits.web_connections_per_ip = 0).await;
    let web = site.web();
    let visit = async |number| {
        web.page(&format!("/top?fbclid={number}&move={number}"))
            .await
    };
    let pages = join_all((0..400).map(visit)).await;
    assert!(pages.iter().all(|page| *page == pages[0]));
}

/// It reads no more than the status line.
async fn slow_client(web: &Web, host: u8, requests: &str) -> (TcpStream, String) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(4096).unwrap();
    socket.bind(([127, 0, 0, host], 0).into()).unwrap();
    let mut socket = socket
        .connect(([127, 0, 0, 1], web.port.0).into())
        .await
        .unwrap();
    socket.write_all(requests.as_bytes()).await.unwrap();
    let mut status = [0; 12];
    socket.read_exact(&mut status).await.unwrap();
    (socket, String::from_utf8_lossy(&status[9..]).into_owned())
}

#[tokio::test]
async fn one_address_cannot_take_all_the_room_for_long_downloads() {
    let site = Site::repeatable().await;
    let ada = site.terminal("ada", "play 6x6").await;
    ada.press(&"asdw".repeat(2500)).await;
    ada.reach("m", "Settings").await;
    let game = ada.ssh.game().await;
    assert!(game["moves"].as_u64().unwrap() > 8000);
    let path = format!("/api/game/{}", text(&game["id"]));
    let request = format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n");
    let web = site.web();
    let mut clients = Vec::new();
    for expected in ["200", "200", "429"] {
        let (client, status) = slow_client(&web, 2, &request).await;
        assert_eq!(status, expected);
        clients.push(client);
    }
    let moves = web.json(&path).await["moves"].take();
    assert_eq!(game["moves"], moves.as_array().unwrap().len());
    drop(clients);
    web.from(2).comes_to(&path, |page| page.status == 200).await;
}

#[tokio::test]
#[ignore = "needs Caddy"]
async fn the_caddy_sample_passes_events_on_and_names_each_visitor() {
    let site = Site::stopped(|config| {
        config.limits.web_requests_per_second_per_ip = 1;
        config.web_proxies = vec!["127.0.0.1/32".parse().unwrap()];
    })
    .await;
    let port = free_port();
    let sample = include_str!("../../../deploy/Caddyfile")
        .replace(
            "\nplay.example.org {",
            &format!("\nhttp://:{} {{\nbind 127.0.0.1", port.0),
        )
        .replace(":8048", &format!(":{}", site.web().port.0));
    let folder = Folder::with("");
    std::fs::write(
        folder.path("Caddyfile"),
        format!("{{\nadmin off\n}}\n{sample}"),
    )
    .unwrap();
    let mut command = folder.program("caddy");
    let _caddy = Daemon::spawn(command.arg("run").env_clear().env("HOME", folder.path("")));
    wait_until_listening(port).await;

    let web = Web::on(port).from(2);
    let ada = site.terminal("ada", "").await;
    let compressing = web.with_header("accept-encoding", "gzip");
    let mut events = compressing.events("/watch/ada/events").await;
    ada.make_moves(1).await;
    events.until_board(ada.board().await).await;
    assert_eq!(
        compressing.send("GET", "/").await.headers()["content-encoding"],
        "gzip"
    );
    for _ in 0..3 {
        web.page("/").await;
    }
    assert_refused(
        &web.with_header("x-forwarded-for", "192.0.2.1")
            .get("/")
            .await,
        429,
    );
    web.from(3).page("/").await;
}

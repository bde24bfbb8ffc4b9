//! What a rush of visitors to the web site costs the players.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::time::{sleep, sleep_until};

use crate::client::Player;
use crate::crowd::{Figures, gather, millis, percentile, play, report, warm_up};
use crate::scale::{crowd, rounds, seconds};
use crate::servers::{Kind, Server};
use crate::{process, runtime};

const PLAYERS: usize = 1000;
const VIEWERS: usize = 1000;
/// One request in this many is for the profile or the game of a player whom nobody else asks for.
const COLD_ONE_IN: usize = 10;
const HOT_PAGES: [&str; 5] = [
    "/",
    "/",
    "/top/classic",
    "/watch/player0",
    "/api/top/classic",
];

#[derive(Clone, Copy)]
struct Rush {
    name: &'static str,
    requests_per_second: u32,
    /// How many different players the viewers watch.
    watched: usize,
}

const RUSHES: [Rush; 3] = [
    Rush {
        name: "viewers of one game",
        requests_per_second: 1000,
        watched: 1,
    },
    Rush {
        name: "viewers of 1,000 games",
        requests_per_second: 1000,
        watched: PLAYERS,
    },
    Rush {
        name: "five times the requests",
        requests_per_second: 5000,
        watched: 1,
    },
];

#[derive(Default)]
struct Tally {
    waits: RefCell<Vec<f64>>,
    refused: Cell<usize>,
    events: Cell<usize>,
}

impl Tally {
    fn figures(self, span: Duration) -> Figures {
        let each_second = |count: usize| count as f64 / span.as_secs_f64();
        let waits = self.waits.into_inner();
        vec![
            ("pages served a second", each_second(waits.len())),
            ("refused a second", each_second(self.refused.get())),
            ("events a second", each_second(self.events.get())),
            ("page p50, ms", percentile(waits.clone(), 50)),
            ("page p99, ms", percentile(waits, 99)),
        ]
    }
}

/// Each request has a connection of its own, as each new visitor does.
async fn ask(port: u16, path: &str) -> TcpStream {
    let mut socket = TcpStream::connect(("127.0.0.1", port))
        .await
        .expect("connecting");
    let request = format!("GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
    socket.write_all(request.as_bytes()).await.expect("asking");
    socket
}

/// Returns the whole answer to a request.
pub async fn page(port: u16, path: &str) -> Vec<u8> {
    let mut answer = Vec::with_capacity(64 * 1024);
    let mut socket = ask(port, path).await;
    socket.read_to_end(&mut answer).await.expect("an answer");
    answer
}

async fn fetch(port: u16, path: String, tally: &Tally) {
    let started = Instant::now();
    let answer = page(port, &path).await;
    if answer.starts_with(b"HTTP/1.1 503") {
        return tally.refused.update(|count| count + 1);
    }
    assert!(answer.starts_with(b"HTTP/1.1 200"), "{path} failed");
    tally.waits.borrow_mut().push(millis(started.elapsed()));
}

async fn start_watching(port: u16, player: usize) -> TcpStream {
    let mut socket = ask(port, &format!("/watch/player{player}/events")).await;
    let mut status = [0; 12];
    socket.read_exact(&mut status).await.expect("an answer");
    assert_eq!(&status, b"HTTP/1.1 200", "a viewer was refused");
    socket
}

async fn count_events(mut socket: TcpStream, tally: &Tally) {
    let mut buffer = vec![0; 4096];
    loop {
        let length = socket.read(&mut buffer).await.expect("events");
        assert!(length > 0, "a viewer's stream ended");
        let ends = buffer[..length].windows(2).filter(|pair| pair == b"\n\n");
        tally.events.set(tally.events.get() + ends.count());
    }
}

fn path(number: usize, games: &[String]) -> String {
    let cold = number / COLD_ONE_IN;
    match number % COLD_ONE_IN {
        0 if cold.is_multiple_of(2) => format!("/player/player{}", cold % crowd(PLAYERS)),
        0 => format!("/game/{}", games[cold % games.len()]),
        _ => HOT_PAGES[number % HOT_PAGES.len()].to_owned(),
    }
}

impl Rush {
    /// Says when its viewers are watching, and goes on until it is told to stop.
    async fn run(
        self,
        port: u16,
        games: &[String],
        ready: oneshot::Sender<()>,
        stop: oneshot::Receiver<()>,
    ) -> Figures {
        let viewers =
            stream::iter(0..crowd(VIEWERS)).map(|n| start_watching(port, n % crowd(self.watched)));
        let viewers: Vec<_> = viewers.buffered(16).collect().await;
        let tally = Tally::default();
        let watching = viewers
            .into_iter()
            .map(|socket| count_events(socket, &tally));

        let started = Instant::now();
        let gap = Duration::from_secs(1) / self.requests_per_second;
        let on_time = stream::iter(0..).then(|number| async move {
            let due = started + gap * number as u32;
            if Instant::now() < due {
                sleep_until(due.into()).await;
            }
            path(number, games)
        });
        let asking = on_time.for_each_concurrent(2000, |path| fetch(port, path, &tally));
        ready.send(()).expect("the players wait");
        tokio::select! {
            _ = join_all(watching) => {}
            () = asking => {}
            _ = stop => {}
        }
        tally.figures(started.elapsed())
    }

    /// The visitors have a thread of low priority, so that the players' client times only the server.
    async fn measure(self, server: &Server, players: &[Player], games: &[String]) -> Figures {
        let (ready, is_ready) = oneshot::channel();
        let (stop, stopped) = oneshot::channel();
        let (port, games) = (server.web_port, games.to_vec());
        let visitors = std::thread::spawn(move || {
            process::lower_thread_priority();
            runtime().block_on(self.run(port, &games, ready, stopped))
        });
        is_ready.await.expect("the viewers watch");
        sleep(seconds(1)).await;
        let mut figures = play(server, players, 2).await.figures();
        drop(stop);
        figures.extend(visitors.join().expect("the visitors' figures"));
        figures
    }
}

pub async fn compare() {
    let server = Server::start(Kind::Web);
    let players = gather(&server, 0..crowd(PLAYERS), |_| None).await;
    warm_up(&players).await;
    let top = Player::connect(&server, PLAYERS).await;
    let top = top.run("top --limit 1000 --json", "").await;
    let top: Vec<serde_json::Value> = serde_json::from_str(&top).expect("JSON");
    let id = |row: &serde_json::Value| row["game"].as_str().expect("an id").to_owned();
    let games: Vec<_> = top.iter().map(id).collect();

    let mut columns = vec![("quiet", Vec::new())];
    columns.extend(RUSHES.map(|rush| (rush.name, Vec::new())));
    for _ in 0..rounds() {
        let mut quiet = play(&server, &players, 2).await.figures();
        quiet.extend(Tally::default().figures(Duration::from_secs(1)));
        columns[0].1.push(quiet);
        for (rush, (_, runs)) in RUSHES.into_iter().zip(&mut columns[1..]) {
            runs.push(rush.measure(&server, &players, &games).await);
            sleep(seconds(2)).await;
        }
    }
    report(
        "1,000 players, 2 moves a second each, and the web site",
        &columns,
    );
}

//! How far a player's screen falls behind on a link that is slow or long.

use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::FusedFuture;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::time::{interval, sleep, sleep_until};

use crate::client::{PATIENCE, Player};
use crate::crowd::{Figures, millis, percentile, report};
use crate::scale::{crowd, rounds};
use crate::screen::{Size, USUAL_SIZE};
use crate::servers::{Endpoint, Kind, Server};

const MOVES: usize = 100;
const MOVE_INTERVAL: Duration = Duration::from_millis(200);
const FAST: u32 = 100_000;

#[derive(Clone, Copy)]
struct Link {
    kilobits_per_second: u32,
    round_trip: Duration,
}

/// Reads without limit, as a proxy with large buffers does, so TCP never slows the sender.
async fn carry(mut from: impl AsyncRead + Unpin, mut to: impl AsyncWrite + Unpin, link: Link) {
    let (sender, mut in_flight) = mpsc::unbounded_channel();
    let reading = async move {
        let mut packet = [0; 1400];
        let mut free_at = Instant::now();
        while let Ok(length @ 1..) = from.read(&mut packet).await {
            let sending = Duration::from_millis(8 * length as u64) / link.kilobits_per_second;
            free_at = free_at.max(Instant::now()) + sending;
            let _ = sender.send((free_at + link.round_trip / 2, packet[..length].to_vec()));
        }
    };
    let writing = async move {
        while let Some((arrival, packet)) = in_flight.recv().await {
            sleep_until(arrival.into()).await;
            let _ = to.write_all(&packet).await;
        }
    };
    tokio::join!(reading, writing);
}

/// Starts a relay for one connection.
async fn relay(server: Endpoint, link: Link) -> Endpoint {
    let listener = TcpListener::bind("127.0.0.1:0").await.expect("a port");
    let port = listener.local_addr().expect("its address").port();
    tokio::spawn(async move {
        let (mut near, _) = listener.accept().await?;
        let mut far = TcpStream::connect(("127.0.0.1", server.port)).await?;
        near.set_nodelay(true)?;
        far.set_nodelay(true)?;
        let (near, far) = (near.split(), far.split());
        tokio::join!(carry(near.0, far.1, link), carry(far.0, near.1, link));
        std::io::Result::Ok(())
    });
    Endpoint { port, ..server }
}

/// Notes the time for each move that the screen has newly reached.
fn note_moves(player: &Player, times: &mut Vec<Instant>) {
    let moves = player.seen().screen.figure("MOVES").unwrap_or(0);
    times.resize(times.len().max(moves), Instant::now());
}

/// A watcher on loopback shows when each key reached the server and was a move.
async fn one_run(link: Link, size: Size) -> Figures {
    let server = Server::start(Kind::Animated);
    let mut player = Player::connect(relay((&server).into(), link).await, 0).await;
    player.open_terminal(None, size).await;
    player.until(|seen| seen.screen.shows("MOVES")).await;
    let watcher = Player::open(&server, 1, Some("watch player0")).await;
    player.seen().bytes = 0;

    let mut made = Vec::new();
    let mut shown = Vec::new();
    let pressing = async {
        let mut ticks = interval(MOVE_INTERVAL);
        for key in ["a", "s", "d", "w"].iter().cycle().take(crowd(MOVES)) {
            ticks.tick().await;
            player.press(key).await;
        }
        sleep(link.round_trip + MOVE_INTERVAL).await;
    };
    let mut pressing = std::pin::pin!(pressing.fuse());
    let (started, too_few) = (Instant::now(), crowd(MOVES) / 2);
    while !pressing.is_terminated() || shown.len() < made.len() || made.len() <= too_few {
        assert!(
            made.len() > too_few || started.elapsed() < PATIENCE,
            "few of the keys were moves"
        );
        tokio::select! {
            () = &mut pressing => {}
            () = sleep(Duration::from_millis(2)) => {}
        }
        note_moves(&watcher, &mut made);
        note_moves(&player, &mut shown);
        // The end of a game hides the count.
        if player.seen().screen.shows("Game over") {
            shown.resize(made.len(), Instant::now());
        }
        let oldest_unseen = made.get(shown.len());
        assert!(
            oldest_unseen.is_none_or(|at| at.elapsed() < PATIENCE),
            "the screen is stuck"
        );
    }

    let lag = |(made, shown): (&Instant, Instant)| millis(shown - *made + link.round_trip / 2);
    let lags: Vec<f64> = made.iter().zip(shown).map(lag).collect();
    let bytes = player.seen().bytes as f64 / made.len() as f64;
    vec![
        ("key to screen p50, ms", percentile(lags.clone(), 50)),
        ("at worst, ms", lags.into_iter().fold(0.0, f64::max)),
        ("bytes per move", bytes),
    ]
}

pub async fn compare() {
    let cases = [
        ("loopback", FAST, 0, USUAL_SIZE),
        ("fast, 300 ms", FAST, 300, USUAL_SIZE),
        ("32 kbit/s, 300 ms", 32, 300, USUAL_SIZE),
        ("64 kbit/s, 300 ms, 160×50", 64, 300, (160, 50)),
    ];
    let mut columns = Vec::new();
    for (name, kilobits_per_second, round_trip, size) in cases {
        let link = Link {
            kilobits_per_second,
            round_trip: Duration::from_millis(round_trip),
        };
        let mut runs = Vec::new();
        for _ in 0..rounds() {
            runs.push(one_run(link, size).await);
        }
        columns.push((name, runs));
    }
    report("one player, 5 moves a second", &columns);
}

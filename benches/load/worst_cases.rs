//! What the largest requests of one address do to everybody else.

use std::cell::Cell;
use std::net::Ipv4Addr;
use std::time::Duration;

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use russh::keys::HashAlg;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::time::{interval, sleep};

use crate::client::{self, Player};
use crate::crowd::{Play, gather, percentile, play, warm_up};
use crate::longest_game::{SEED, longest_game};
use crate::process;
use crate::scale::{crowd, is_trial, rounds, rows, seconds};
use crate::scenarios::build_to_measure;
use crate::screen::{Size, USUAL_SIZE};
use crate::servers::{ADMIN, Endpoint, Server, folder};

/// All have a game open, and the first `MOVERS` are timed.
const PLAYERS: usize = 10_000;
const MOVERS: usize = 1000;
const BANS: usize = 20_000;
const LARGEST_TERMINAL: Size = (500, 200);

#[derive(Clone, Copy)]
enum Load {
    /// So many clients each run these commands in turn, without pause.
    Commands(usize, &'static [&'static str]),
    /// One admin asks for the suspects, without pause.
    Suspects,
    /// So many clients open a screen, and press these keys in turn, so many a second.
    Keys {
        clients: usize,
        command: &'static str,
        size: Size,
        keys: &'static [&'static str],
        per_second: u32,
    },
    /// So many connections a second, each of which is checked against the bans.
    Connects(u32),
}

/// `0-1` is the game that `fill` stores. It is the admin's, who runs all the commands.
const CASES: [(&str, Load); 9] = [
    (
        "500 open the longest replay, and seek each second",
        Load::Keys {
            clients: 500,
            command: "replay 0-1",
            size: USUAL_SIZE,
            keys: &["\x1b[F", "3", "\x1b[H", "7"],
            per_second: 1,
        },
    ),
    (
        "10 loop `replay --json` of it",
        Load::Commands(10, &["replay 0-1 --json"]),
    ),
    ("10 loop `export` of it", Load::Commands(10, &["export"])),
    ("10 loop `live`", Load::Commands(10, &["live"])),
    (
        "10 loop `top --limit 1000`",
        Load::Commands(10, &["top --limit 1000", "top --limit 1000 --json"]),
    ),
    (
        "an admin loops `who` and `bans`",
        Load::Commands(1, &["admin who", "admin bans"]),
    ),
    ("an admin loops `suspects`", Load::Suspects),
    ("200 connect each second", Load::Connects(200)),
    (
        "10 repaint and switch screens at 500×200",
        Load::Keys {
            clients: 10,
            command: "play",
            size: LARGEST_TERMINAL,
            keys: &["\x0c", "t", "\x0c", "m"],
            per_second: 100,
        },
    ),
];

async fn fill(path: &str) -> sqlx::Result<()> {
    drop(Server::start_on(build_to_measure(), path));
    let mut sql = SqliteConnectOptions::new().filename(path).connect().await?;
    let mut transaction = sql.begin().await?;
    let (game, record) = longest_game();
    let text = "
        INSERT INTO players VALUES (1, 'marathon', 'MARATHON', 'marathon', 0, 0, '{}', 0, 0);
        INSERT INTO credentials VALUES (?, 1, 0);
        INSERT INTO games VALUES (1, 1, 'solo', 0, '6x6', 1, ?, 0, 1, 0, 0, 1, ?, ?, ?, 1, 0, 0, ?, x'');
        INSERT INTO pieces VALUES (1, 0, ?);";
    let admin = client::key(ADMIN).fingerprint(HashAlg::Sha256);
    sqlx::query(text)
        .bind(admin.to_string())
        .bind(&SEED[..])
        .bind(game.score() as i64)
        .bind(game.moves())
        .bind(Vec::from(*game.board()))
        .bind(record.len() as i64)
        .bind(record)
        .execute(&mut *transaction)
        .await?;
    for ban in 0..rows(BANS) as u32 {
        // These addresses are reserved for benchmarks.
        let address = Ipv4Addr::from_bits(Ipv4Addr::new(198, 18, 0, 0).to_bits() + ban);
        let insert =
            sqlx::query("INSERT INTO bans VALUES (?, 0, '')").bind(format!("{address}/32"));
        insert.execute(&mut *transaction).await?;
    }
    transaction.commit().await?;
    sql.close().await
}

impl Load {
    /// Logs the clients in, which is not a part of the load.
    async fn connect(self, server: Endpoint) -> Vec<Player> {
        let players = match self {
            Load::Commands(clients, _) => vec![ADMIN; crowd(clients)],
            Load::Suspects => vec![ADMIN],
            Load::Keys { clients, .. } => (PLAYERS..PLAYERS + crowd(clients)).collect(),
            Load::Connects(_) => Vec::new(),
        };
        let connecting = stream::iter(players).then(|player| Player::connect(server, player));
        connecting.collect().await
    }

    /// Goes on until it is dropped, and counts each request that it has made.
    async fn run(self, server: Endpoint, clients: Vec<Player>, requests: &Cell<usize>) {
        let count = || requests.update(|requests| requests + 1);
        match self {
            Load::Commands(_, commands) => {
                let asking = async |client: &Player| {
                    for command in commands.iter().cycle() {
                        count();
                        let answer = client.run(command, "").await;
                        assert!(answer.len() > rows(10_000), "`{command}` gave {answer:?}");
                    }
                };
                join_all(clients.iter().map(asking)).await;
            }
            Load::Suspects => loop {
                count();
                let answer = clients[0].run("admin suspects", "").await;
                let has_checked = answer.contains("Looked at") && !answer.contains("Looked at 0");
                assert!(has_checked, "`admin suspects` gave {answer:?}");
            },
            Load::Keys {
                command,
                size,
                keys,
                per_second,
                ..
            } => {
                let period = Duration::from_secs(1) / per_second;
                let pressing = async |mut client: Player| {
                    sleep((seconds(1) / per_second).mul_f64(rand::random())).await;
                    client.open_terminal(Some(command), size).await;
                    let mut ticks = interval(period);
                    for key in keys.iter().cycle() {
                        ticks.tick().await;
                        client.press(key).await;
                        count();
                    }
                };
                join_all(clients.into_iter().map(pressing)).await;
            }
            Load::Connects(per_second) => {
                let mut ticks = interval(Duration::from_secs(1) / per_second);
                loop {
                    ticks.tick().await;
                    let socket = TcpStream::connect(("127.0.0.1", server.port)).await;
                    let greeting = socket.expect("connecting").read_u32().await;
                    assert_eq!(greeting.expect("a version line").to_be_bytes(), *b"SSH-");
                    count();
                }
            }
        }
    }
}

/// The load has a thread of low priority, so that its work does not delay the timed players.
/// Also gives the number of its requests.
async fn play_under(load: Load, server: &Server, movers: &[Player]) -> (Play, usize) {
    let endpoint = Endpoint::from(server);
    let (ready, is_ready) = oneshot::channel();
    let (stop, is_stopped) = oneshot::channel::<()>();
    let loading = async move || {
        let requests = Cell::new(0);
        let clients = load.connect(endpoint).await;
        let _ = ready.send(());
        tokio::select! {
            () = load.run(endpoint, clients, &requests) => {}
            _ = is_stopped => {}
        }
        requests.get()
    };
    let thread = std::thread::spawn(move || {
        process::lower_thread_priority();
        crate::runtime().block_on(loading())
    });
    is_ready.await.expect("the load starts");
    let played = play(server, movers, 2).await;
    drop(stop);
    let requests = tokio::task::spawn_blocking(|| thread.join()).await;
    let requests = requests.expect("a thread").expect("the load ends well");
    (played, requests)
}

pub async fn compare() {
    let folder = folder();
    let path = folder.path().join("worst.db").display().to_string();
    fill(&path).await.expect("filling the database");
    let server = Server::start_on(build_to_measure(), &path);
    let players = gather(&server, 0..crowd(PLAYERS), |_| None).await;
    warm_up(&players).await;
    sleep(seconds(10)).await;

    println!(
        "\n| {MOVERS} of {PLAYERS} move, while | p50, ms | p99, ms | quiet p99, ms | requests |"
    );
    println!("|---|---|---|---|---|");
    let only = std::env::var("CASE").unwrap_or_default();
    for (name, load) in CASES.into_iter().filter(|(name, _)| name.contains(&only)) {
        let mut runs = Vec::new();
        for _ in 0..rounds() {
            let quiet = play(&server, &players[..crowd(MOVERS)], 2).await;
            let (loaded, requests) = play_under(load, &server, &players[..crowd(MOVERS)]).await;
            assert!(requests > 0 || is_trial(), "the load made no request");
            runs.push([loaded.p50, loaded.p99, quiet.p99, requests as f64]);
            sleep(seconds(1)).await;
        }
        let median = |column: usize| percentile(runs.iter().map(|run| run[column]).collect(), 50);
        let [p50, p99, quiet, requests] = std::array::from_fn(median);
        println!("| {name} | {p50:.2} | {p99:.2} | {quiet:.2} | {requests} |");
    }
}

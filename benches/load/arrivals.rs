//! Crowds that arrive at once, on each kind of database.

use std::time::{Duration, Instant, SystemTime};

use futures_util::future::join_all;
use tokio::time::{sleep, timeout};

use crate::client::{PATIENCE, Player, Seen, credential_rows};
use crate::crowd::{Figures, gather, millis, percentile, report};
use crate::database::{Backend, Database, chosen_backends};
use crate::scale::{crowd, rounds};
use crate::scenarios::build_to_measure;
use crate::screen::USUAL_SIZE;
use crate::servers::{Kind, Server};

const CROWD: usize = 1000;
const LARGE_CROWD: usize = 10_000;
const QUICK_MATCHES: usize = 200;
const WRITING_TIME: Duration = Duration::from_secs(5);
/// A player may make 120 changes in a burst.
const MAX_WRITES_EACH: usize = 100;
const DAY_MS: i64 = 86_400_000;
const NOT_READY: &str = "Press Enter when you are ready";

/// Makes a site whose players each have a game in progress, and have yet to hear their place in yesterday's
/// daily.
async fn site_of(players: usize, backend: Backend) -> Database {
    let mut database = Database::with_tables(backend, build_to_measure()).await;
    let keys = credential_rows(players, |client| client + 1);
    let yesterday = unix_millis() / DAY_MS - 1;
    let its_start = yesterday * DAY_MS;
    let game = "'classic', 1, unhex('0101010101010101010101010101010101010101010101010101010101010101'), 0";
    let position = "unhex('00000000000000000100000003020100'), 1, 9000, 0, 0, unhex('')";
    let script = format!(
        "INSERT INTO players SELECT n, 'old' || n, 'old' || n, 'old' || n, 0, 0, '{{}}', n, 0 FROM numbers({players});
         INSERT INTO credentials VALUES {keys};
         INSERT INTO games SELECT id, id, 'solo', 0, {game}, 1, 0, 0, 0, 20, 9, {position} FROM players;
         INSERT INTO games SELECT id + {players}, id, 'daily', {yesterday}, {game}, {its_start}, 0, 0, 1,
             4 * id, 9, {position} FROM players"
    );
    database.fill(&script).await;
    database
}

fn unix_millis() -> i64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .expect("a time after 1970")
        .as_millis() as i64
}

/// One player of a crowd, and how long their screen took after their login. A player who was refused has no
/// time.
struct Arrival(Player, Option<Duration>);

/// Connects all the players at once, and waits until each sees `text` or is refused.
async fn arrive(
    server: &Server,
    players: impl Iterator<Item = usize>,
    command: impl Fn(usize) -> Option<String>,
    text: &'static str,
) -> Vec<Arrival> {
    let endpoint = crate::servers::Endpoint::from(server);
    let arriving = players.map(|number| {
        let command = command(number);
        tokio::spawn(async move {
            let mut player = Player::connect(endpoint, number).await;
            let logged_in = Instant::now();
            player.open_terminal(command.as_deref(), USUAL_SIZE).await;
            let is_there = |seen: &Seen| !endpoint.kind.is_ours() || seen.screen.shows(text);
            player.until(|seen| seen.has_ended || is_there(seen)).await;
            let wait = (!player.seen().has_ended).then(|| logged_in.elapsed());
            Arrival(player, wait)
        })
    });
    let arrivals = join_all(Vec::from_iter(arriving)).await.into_iter();
    arrivals
        .map(|arrival| arrival.expect("a player connects"))
        .collect()
}

fn refused(arrivals: &[Arrival]) -> f64 {
    arrivals
        .iter()
        .filter(|Arrival(player, _)| player.seen().has_ended)
        .count() as f64
}

fn longest_wait(arrivals: &[Arrival]) -> f64 {
    arrivals
        .iter()
        .filter_map(|arrival| arrival.1)
        .max()
        .unwrap_or_default()
        .as_secs_f64()
}

/// A name for each of its two figures, whether its players are new, their command, and a text of their screen.
type Crowd = (
    [&'static str; 2],
    bool,
    fn(usize) -> Option<String>,
    &'static str,
);

const CROWDS: [Crowd; 5] = [
    (
        ["1,000 come back: refused", "login to screen at worst, s"],
        false,
        |_| None,
        "SCORE",
    ),
    (
        ["1,000 enter rooms: refused", "login to screen at worst, s"],
        false,
        room_of_four,
        "RUNNERS",
    ),
    (
        [
            "1,000 new players enter rooms: refused",
            "login to screen at worst, s",
        ],
        true,
        room_of_four,
        "RUNNERS",
    ),
    (
        [
            "1,000 open the daily: refused",
            "login to screen at worst, s",
        ],
        false,
        |_| Some("daily".into()),
        "SCORE",
    ),
    (
        [
            "1,000 ask for a match: refused",
            "login to screen at worst, s",
        ],
        false,
        |_| Some("race".into()),
        "PLACE",
    ),
];

fn room_of_four(player: usize) -> Option<String> {
    Some(format!("race room{}", player / 4))
}

async fn crowds(backend: Backend) -> Figures {
    let mut figures = Vec::new();
    for (names, are_new, command, text) in CROWDS {
        let database = site_of(crowd(CROWD), backend).await;
        let server = database.serve(build_to_measure());
        let first = if are_new { crowd(CROWD) } else { 0 };
        let arrivals = arrive(&server, first..first + crowd(CROWD), command, text).await;
        figures.extend(
            names
                .into_iter()
                .zip([refused(&arrivals), longest_wait(&arrivals)]),
        );
    }
    figures
}

/// Times a reconnection of all players, beside one to a server that does nothing but the key exchange.
async fn reconnection(backend: Backend) -> Figures {
    let time = async |server: &Server| {
        let started = Instant::now();
        let arrivals = arrive(server, 0..crowd(LARGE_CROWD), |_| None, "SCORE").await;
        (started.elapsed().as_secs_f64(), arrivals)
    };
    let floor = time(&Server::start(Kind::Floor)).await.0;
    let database = site_of(crowd(LARGE_CROWD), backend).await;
    let server = database.serve(build_to_measure());
    let before = time(&server).await.1;
    let refused_at_first = refused(&before);
    server.stop();
    drop(before);
    let server = database.serve(build_to_measure());
    let (seconds, arrivals) = time(&server).await;
    vec![
        (
            "10,000 come, and reconnect after a restart: refused",
            refused_at_first + refused(&arrivals),
        ),
        ("until all are back, s", seconds),
        ("the same on the floor server, s", floor),
        ("login to screen at worst, s", longest_wait(&arrivals)),
    ]
}

/// Has each player make one write after another, and returns the writes a second. `write` gets the number of
/// that player's earlier writes, and returns false if it was refused.
async fn write_rate<'a>(
    players: impl Iterator<Item = &'a Player>,
    write: impl AsyncFn(&Player, usize) -> bool,
) -> f64 {
    let started = Instant::now();
    let writing = async |player| {
        let mut count = 0;
        while count < crowd(MAX_WRITES_EACH)
            && started.elapsed() < WRITING_TIME
            && write(player, count).await
        {
            count += 1;
        }
        count
    };
    let counts = join_all(players.map(writing)).await;
    counts.iter().sum::<usize>() as f64 / started.elapsed().as_secs_f64()
}

async fn writes(backend: Backend) -> Figures {
    let database = site_of(crowd(CROWD), backend).await;
    let server = database.serve(build_to_measure());
    let players = gather(&server, 0..crowd(CROWD), room_of_four).await;
    join_all(
        players
            .iter()
            .map(|player| player.until(|seen| seen.screen.shows(NOT_READY))),
    )
    .await;
    // One of each room stays as they are, so that no race starts.
    let active = players
        .iter()
        .enumerate()
        .filter(|(number, _)| number % 4 > 0)
        .map(|(_, player)| player);
    let toggle = async |player: &Player, count: usize| {
        player.press("\r").await;
        let has_changed = player.until(|seen| seen.screen.shows(NOT_READY) == (count % 2 == 1));
        timeout(4 * WRITING_TIME, has_changed).await.is_ok()
    };
    let in_lobbies = write_rate(active, toggle).await;
    let set_privacy = async |player: &Player, count: usize| {
        !player
            .run(["private on", "private off"][count % 2], "")
            .await
            .is_empty()
    };
    drop(players);
    // One address may start only 100 sessions a second.
    let from_own_address = |number| {
        Player::connect_from(
            [127, 0, 1, (1 + number % 250) as u8].into(),
            (&server).into(),
            number,
        )
    };
    let players = join_all((0..crowd(CROWD)).map(from_own_address)).await;
    vec![
        ("writes a second: ready and not ready", in_lobbies),
        (
            "`private on` and `off`",
            write_rate(players.iter(), set_privacy).await,
        ),
    ]
}

async fn quick_matches(backend: Backend) -> Figures {
    let mut database = site_of(2 * crowd(QUICK_MATCHES), backend).await;
    let server = database.serve(build_to_measure());
    let arrivals = arrive(
        &server,
        0..2 * crowd(QUICK_MATCHES),
        |_| Some("race".into()),
        "SCORE",
    )
    .await;
    let started = Instant::now();
    let mut starts = Vec::new();
    while starts.len() + (refused(&arrivals) as usize) < arrivals.len()
        && started.elapsed() < 4 * WRITING_TIME
    {
        sleep(Duration::from_millis(100)).await;
        starts = database
            .pairs("SELECT player, starts_at FROM entrants JOIN races ON id = race")
            .await;
    }
    let first_move = async |&(player, start): &(i64, i64)| {
        let Arrival(player, _) = &arrivals[player as usize - 1];
        player
            .until(|seen| seen.has_ended || seen.screen.shows(" of 2"))
            .await;
        sleep(Duration::from_millis(
            (start + 1 - unix_millis()).max(0) as u64
        ))
        .await;
        // So many moves are sure to score, unless they come before the start by the server's clock.
        let has_scored = |seen: &Seen| seen.has_ended || seen.screen.figure("SCORE") > Some(0);
        while !has_scored(&player.seen()) {
            assert!(
                unix_millis() - start < PATIENCE.as_millis() as i64,
                "no move scores"
            );
            player.press(&"asdw".repeat(4)).await;
            let _ = timeout(Duration::from_secs(1), player.until(has_scored)).await;
        }
        (unix_millis() - start) as f64
    };
    let delays = join_all(starts.iter().map(first_move)).await;

    let ending = Instant::now();
    join_all(arrivals.iter().map(|Arrival(player, _)| player.press("ry"))).await;
    let unsettled = "SELECT id, id FROM races WHERE settled = 0 LIMIT 1";
    while !database.pairs(unsettled).await.is_empty() && ending.elapsed() < 12 * WRITING_TIME {
        sleep(Duration::from_millis(20)).await;
    }
    vec![
        ("200 quick matches: refused", refused(&arrivals)),
        (
            "first points seen after the start, median, ms",
            percentile(delays.clone(), 50),
        ),
        ("at worst, ms", delays.into_iter().fold(0.0, f64::max)),
        (
            "all resign, until all races are counted, ms",
            millis(ending.elapsed()),
        ),
    ]
}

pub async fn measure() {
    let only = std::env::var("CASE").unwrap_or_default();
    let mut columns = Vec::new();
    for (name, backend) in chosen_backends("sqlite,slow,0ms,1ms,5ms") {
        let mut runs = vec![Vec::new(); rounds()];
        for figures in &mut runs {
            if "crowds".contains(&only) {
                figures.extend(crowds(backend).await);
            }
            if "reconnection".contains(&only) {
                figures.extend(reconnection(backend).await);
            }
            if "writes".contains(&only) {
                figures.extend(writes(backend).await);
            }
            if "matches".contains(&only) {
                figures.extend(quick_matches(backend).await);
            }
        }
        columns.push((name, runs));
    }
    report("all at once", &columns);
}

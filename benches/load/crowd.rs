//! Many players at once, and the figures that come of it.

use std::ops::Range;
use std::time::{Duration, Instant};

use futures_util::{StreamExt, stream};
use tokio::time::sleep;

use crate::client::{Player, Seen};
use crate::process;
use crate::scale::seconds;
use crate::servers::{Kind, Server};

const LOGINS_AT_ONCE: usize = 16;
pub const PLAY_SECONDS: u64 = 6;
/// How often in that time the server is asked how it is doing.
const CHECKS: u32 = 5;
/// Past this share of its core, the client's own delays are in the figures.
const CLIENT_BUSY: f64 = 0.85;

pub async fn gather(
    server: &Server,
    players: Range<usize>,
    command: impl Fn(usize) -> Option<String>,
) -> Vec<Player> {
    let open = |player| {
        let command = command(player);
        async move { Player::open(server, player, command.as_deref()).await }
    };
    stream::iter(players)
        .map(open)
        .buffered(LOGINS_AT_ONCE)
        .collect()
        .await
}

/// Plays each game to its middle, where boards are full and frames are at their largest.
pub async fn warm_up(players: &[Player]) {
    for players in players.chunks(100) {
        for player in players {
            player.press(&"asds".repeat(15)).await;
        }
        sleep(Duration::from_millis(25)).await;
    }
    sleep(seconds(3)).await;
    for player in players {
        // A finished game shows no count of moves, and neither does a floor.
        player
            .until(|seen| seen.screen.figure("MOVES") != Some(0))
            .await;
    }
}

/// The value below which `percent` of them lie.
pub fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values
        .get(values.len() * percent / 100)
        .copied()
        .unwrap_or(f64::NAN)
}

pub fn millis(span: Duration) -> f64 {
    span.as_secs_f64() * 1e3
}

/// How busy the client was between two moments.
pub struct ClientLoad(Instant, Duration);

impl ClientLoad {
    pub fn start() -> ClientLoad {
        ClientLoad(Instant::now(), process::own_cpu(std::process::id()))
    }

    pub fn warn_if_limiting(&self, what: &str) {
        let share =
            (process::own_cpu(std::process::id()) - self.1).div_duration_f64(self.0.elapsed());
        if share > CLIENT_BUSY {
            println!(
                "note: the load client is the bottleneck for {what} ({:.0}% of its core)",
                share * 100.0
            );
        }
    }
}

pub struct Play {
    pub moves_per_second: f64,
    pub cpu_micros: f64,
    pub bytes: f64,
    pub frames: f64,
    pub p50: f64,
    pub p99: f64,
    pub shedding_percent: f64,
    pub save_lag: f64,
}

/// Has each player move `rate` times a second, spread evenly, for [`PLAY_SECONDS`].
pub async fn play(server: &Server, players: &[Player], rate: usize) -> Play {
    for player in players {
        let mut seen = player.seen();
        seen.bytes = 0;
        seen.frames = 0;
        seen.latencies = Vec::new();
        seen.key_sent_at = None;
    }
    let started = Instant::now();
    let cpu = server.cpu();
    let load = ClientLoad::start();
    let gap = Duration::from_secs(1) / (players.len() * rate) as u32;
    let moving = async {
        for (turn, player) in (0..)
            .zip(players.iter().cycle())
            .take_while(|&(turn, _)| gap * turn < seconds(PLAY_SECONDS))
        {
            if started.elapsed() < gap * turn {
                tokio::time::sleep_until((started + gap * turn).into()).await;
            }
            player.make_move().await;
        }
    };
    let checking = stream::iter(0..CHECKS).then(|_| async {
        sleep(seconds(PLAY_SECONDS) / (CHECKS + 1)).await;
        server.health().await
    });
    let ((), checks) = tokio::join!(moving, checking.collect::<Vec<_>>());
    load.warn_if_limiting(&format!("moves on {}", server.kind.name()));
    let elapsed = started.elapsed();
    sleep(Duration::from_millis(200)).await;
    let cpu = server.cpu() - cpu;

    let waits = |player: &Player| {
        let seen = player.seen();
        // A key that is still unanswered counts, for as long as it has waited.
        let unanswered = seen
            .key_sent_at
            .filter(|_| server.kind != Kind::Sshd)
            .map(|at| at.elapsed());
        seen.latencies.clone().into_iter().chain(unanswered)
    };
    let latencies: Vec<f64> = players.iter().flat_map(waits).map(millis).collect();
    let moves = latencies.len() as f64;
    let per_move = |count: fn(&Seen) -> usize| {
        players
            .iter()
            .map(|player| count(&player.seen()))
            .sum::<usize>() as f64
            / moves
    };
    Play {
        moves_per_second: moves / elapsed.as_secs_f64(),
        cpu_micros: millis(cpu) * 1e3 / moves,
        bytes: per_move(|seen| seen.bytes),
        frames: per_move(|seen| seen.frames),
        p50: percentile(latencies.clone(), 50),
        p99: percentile(latencies, 99),
        shedding_percent: 100.0 * checks.iter().filter(|check| check.shedding).count() as f64
            / f64::from(CHECKS),
        save_lag: checks
            .iter()
            .map(|check| check.save_lag)
            .fold(0.0, f64::max),
    }
}

/// Named figures from one run.
pub type Figures = Vec<(&'static str, f64)>;

/// Prints the median of each column's runs, and in brackets its ratio to the first column's.
pub fn report(title: &str, columns: &[(&str, Vec<Figures>)]) {
    let names = columns
        .iter()
        .map(|(name, runs)| format!("{name} ({})", runs.len()));
    println!("\n| {title} | {} |", Vec::from_iter(names).join(" | "));
    println!("|{}", "---|".repeat(columns.len() + 1));
    for (row, (name, _)) in columns[0].1[0].iter().enumerate() {
        let median = |(_, runs): &(_, Vec<Figures>)| {
            percentile(runs.iter().map(|run| run[row].1).collect(), 50)
        };
        let cells = columns
            .iter()
            .map(median)
            .enumerate()
            .map(|(column, value)| {
                let figure = format!("{value:.*}", if value < 20.0 { 2 } else { 0 });
                match value / median(&columns[0]) {
                    ratio if column > 0 && ratio.is_finite() => format!("{figure} ({ratio:.2})"),
                    _ => figure,
                }
            });
        println!("| {name} | {} |", Vec::from_iter(cells).join(" | "));
    }
    println!();
}

impl Play {
    pub fn figures(&self) -> Figures {
        vec![
            ("moves a second", self.moves_per_second),
            ("CPU per move, µs", self.cpu_micros),
            ("bytes per move", self.bytes),
            ("frames per move", self.frames),
            ("key to frame p50, ms", self.p50),
            ("key to frame p99, ms", self.p99),
            ("time with animation held back, %", self.shedding_percent),
            ("oldest unsaved move seen, s", self.save_lag),
        ]
    }
}

//! Several servers on PostgreSQL. Run these parts under `.ci/with-postgres` and `.ci/with-nats`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use sqlx::PgPool;
use tokio::time::sleep;

use crate::crowd::{Figures, PLAY_SECONDS, gather, percentile, play, report, warm_up};
use crate::database::{Database, USUAL_POSTGRES, variable};
use crate::driven_server::{Plan, Report};
use crate::process;
use crate::scale::{crowd, is_trial, rounds, seconds};
use crate::servers::{Kind, Server};

/// The servers and the players of each site, unless `SITES` is a list like `1x1000,8x20000`.
const SITES: &str = "1x1000,8x1000,1x2500,1x20000,8x20000";
const TRIAL_SITES: &str = "2x20";
const SETTLING_SECONDS: u64 = 20;
const MEASURING_SECONDS: u64 = 40;

/// A new database at the usual distance, and the means to measure PostgreSQL.
struct ScratchDatabase {
    admin: PgPool,
    url: String,
    postmaster: u32,
}

/// What PostgreSQL has used since it started.
struct Usage {
    cpu: Duration,
    log_bytes: f64,
    at: Instant,
}

impl ScratchDatabase {
    async fn new() -> ScratchDatabase {
        let admin = PgPool::connect(&variable("TEST_POSTGRES"))
            .await
            .expect("PostgreSQL");
        let pid_file = std::fs::read_to_string(variable("PGDATA") + "/postmaster.pid");
        let pid = pid_file
            .ok()
            .and_then(|text| text.lines().next()?.parse().ok());
        ScratchDatabase {
            admin,
            url: Database::new(USUAL_POSTGRES).await.address,
            postmaster: pid.expect("PostgreSQL's process id"),
        }
    }

    async fn usage(&self) -> Usage {
        let query = sqlx::query_scalar("SELECT (pg_current_wal_lsn() - '0/0')::float8");
        Usage {
            log_bytes: query.fetch_one(&self.admin).await.expect("the log's end"),
            cpu: process::cpu(self.postmaster) + process::ended_children_cpu(self.postmaster),
            at: Instant::now(),
        }
    }

    async fn figures_since(&self, before: &Usage, moves: f64) -> Figures {
        let after = self.usage().await;
        let seconds = (after.at - before.at).as_secs_f64();
        let cpu = after.cpu.saturating_sub(before.cpu).as_secs_f64();
        let log_bytes = after.log_bytes - before.log_bytes;
        vec![
            ("moves a second", moves / seconds),
            ("database CPU, % of a core", 100.0 * cpu / seconds),
            ("database CPU per move, µs", 1e6 * cpu / moves),
            ("log, KiB a second", log_bytes / 1024.0 / seconds),
            ("log per move, bytes", log_bytes / moves),
        ]
    }
}

/// 1,000 players on two servers, over SSH, beside `BASELINE` if that is set.
pub async fn over_ssh() {
    let has_baseline = std::env::var_os("BASELINE").is_some();
    let kinds = has_baseline.then_some(Kind::Baseline).into_iter();
    let mut columns = Vec::new();
    for kind in kinds.chain([Kind::Ours]) {
        let database = ScratchDatabase::new().await;
        let servers = [(); 2].map(|()| Server::start_on(kind, &database.url));
        let mut players = gather(&servers[0], 0..crowd(500), |_| None).await;
        players.extend(gather(&servers[1], 500..500 + crowd(500), |_| None).await);
        warm_up(&players).await;
        let mut runs = Vec::new();
        for _ in 0..rounds() {
            let before = database.usage().await;
            let played = play(&servers[0], &players, 2).await;
            let moves = played.moves_per_second * seconds(PLAY_SECONDS).as_secs_f64();
            let mut figures = database.figures_since(&before, moves).await;
            figures.push(("key to frame p99, ms", played.p99));
            runs.push(figures);
        }
        columns.push((kind.name(), runs));
    }
    report("1,000 players on two servers", &columns);
}

/// A process that runs `driven_server`. It stops when dropped.
struct DrivenServer(Child);

impl DrivenServer {
    fn start(plan: &Plan) -> DrivenServer {
        let mut command = Command::new(std::env::current_exe().expect("this program"));
        command.args(["driven", &serde_json::to_string(plan).expect("JSON")]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        DrivenServer(process::spawn_on_server_core(&mut command))
    }

    fn prompt(&mut self) {
        writeln!(self.0.stdin.as_mut().expect("a pipe")).expect("writing to a server");
    }

    /// It prints one line at a time, so the buffer takes no more than that.
    fn read_line(&mut self) -> String {
        let mut lines = BufReader::new(self.0.stdout.as_mut().expect("a pipe")).lines();
        lines
            .next()
            .expect("a line")
            .expect("reading from a server")
    }

    fn report(&mut self) -> Report {
        self.prompt();
        serde_json::from_str(&self.read_line()).expect("a report")
    }
}

impl Drop for DrivenServer {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

async fn driven_site(count: usize, players: usize) -> Figures {
    let database = ScratchDatabase::new().await;
    let plan = |index| Plan {
        database: database.url.clone(),
        bus: std::env::var("TEST_NATS").ok(),
        index,
        servers: count,
        players,
    };
    let mut servers: Vec<_> = (0..count)
        .map(|at| DrivenServer::start(&plan(at)))
        .collect();
    for server in &mut servers {
        server.read_line();
    }
    servers.iter_mut().for_each(DrivenServer::prompt);
    sleep(seconds(SETTLING_SECONDS)).await;

    let nats = std::env::var("TEST_NATS_PID").ok();
    let nats = nats.map(|pid| pid.parse().expect("a process id"));
    let pids: Vec<_> = servers.iter().map(|server| server.0.id()).collect();
    let servers_cpu = || pids.iter().map(|&pid| process::cpu(pid)).sum::<Duration>();
    let nats_cpu = || nats.map(process::cpu).unwrap_or_default();
    let earlier: Vec<_> = servers.iter_mut().map(DrivenServer::report).collect();
    let before = database.usage().await;
    let servers_before = servers_cpu();
    let nats_before = nats_cpu();
    sleep(seconds(MEASURING_SECONDS)).await;

    let reports: Vec<_> = servers.iter_mut().map(DrivenServer::report).collect();
    let sum = |of: &[Report], field: fn(&Report) -> f64| of.iter().map(field).sum::<f64>();
    let moves = sum(&reports, |report| report.moves as f64);
    let per_move = |cpu: Duration| 1e6 * cpu.as_secs_f64() / moves;
    let per_second = |total: f64| total / seconds(MEASURING_SECONDS).as_secs_f64();
    let heard = sum(&reports, |it| it.bytes_heard) - sum(&earlier, |it| it.bytes_heard);
    let delays: Vec<_> = reports.iter().flat_map(|it| it.delays.clone()).collect();
    let save_lags = reports.iter().map(|report| report.save_lag);
    let mut figures = database.figures_since(&before, moves).await;
    figures.extend([
        (
            "servers' CPU per move, µs",
            per_move(servers_cpu() - servers_before),
        ),
        ("NATS CPU per move, µs", per_move(nats_cpu() - nats_before)),
        (
            "heard by a server, KiB a second",
            per_second(heard / 1024.0 / count as f64),
        ),
        ("memory of a server, MiB", process::memory(pids[0]) / 1024.0),
        (
            "arrivals a second",
            per_second(sum(&reports, |it| it.arrivals as f64)),
        ),
        (
            "move to watcher or rival p50, ms",
            percentile(delays.clone(), 50),
        ),
        ("move to watcher or rival p99, ms", percentile(delays, 99)),
        ("oldest unsaved move seen, s", save_lags.fold(0.0, f64::max)),
        (
            "failed saves and requests",
            sum(&reports, |it| it.failures as f64),
        ),
    ]);
    figures
}

/// Sites of several sizes, whose players are moved with no SSH. They use NATS if it is there.
pub async fn driven() {
    let sites =
        std::env::var("SITES").unwrap_or(if is_trial() { TRIAL_SITES } else { SITES }.to_owned());
    let mut columns = Vec::new();
    for site in sites.split(',') {
        let size = site
            .split_once('x')
            .and_then(|(servers, players)| Some((servers.parse().ok()?, players.parse().ok()?)));
        let (servers, players) = size.expect("a site is like 8x20000");
        columns.push((site, vec![driven_site(servers, players).await]));
    }
    report("servers x players, a move a second each", &columns);
}

//! One server of a site, in a process of its own, with its share of the players and no SSH.
//!
//! It prints a line when its players are in, and then its figures for each line that it reads.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::error::Error;
use std::rc::Rc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use ssh2048::Config;
use ssh2048::config::Database;
use ssh2048::internals::{DrivenGame, DrivenPlayer, Driver};
use tokio::task::{spawn_blocking, spawn_local};
use tokio::time::{interval, sleep};

use crate::servers::read_metric;

/// Of each 100 players, this many run in one race, and this many more are watched.
const RUNNERS: usize = 4;
const WATCHED: usize = 2;
const VISIT: Duration = Duration::from_secs(300);
const ONE_NEW_PLAYER_IN: usize = 5;
/// A second's moves are made in this many bursts.
const TICKS: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct Plan {
    pub database: String,
    pub bus: Option<String>,
    pub index: usize,
    pub servers: usize,
    /// On the whole site. Player n is on server n modulo `servers`.
    pub players: usize,
}

/// Since the last report.
#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    pub moves: u64,
    pub arrivals: u64,
    pub failures: u64,
    /// From a move until a watcher or a rival here had it, in ms.
    pub delays: Vec<f64>,
    pub save_lag: f64,
    /// Since the start.
    pub bytes_heard: f64,
}

struct Visit {
    name: String,
    game: DrivenGame,
    _player: DrivenPlayer,
}

struct Load {
    driver: Driver,
    /// Those who come and go, longest here first.
    visits: RefCell<VecDeque<Visit>>,
    watched: RefCell<Vec<Visit>>,
    runs: RefCell<Vec<Option<DrivenGame>>>,
    report: RefCell<Report>,
}

impl Load {
    async fn arrive(&self, name: String) -> Visit {
        loop {
            let opening = async {
                let player = self.driver.log_in(&name).await?;
                Ok((player.play().await?, player))
            };
            match opening.await {
                Ok((game, player)) => {
                    self.report.borrow_mut().arrivals += 1;
                    return Visit {
                        name,
                        game,
                        _player: player,
                    };
                }
                Err(error) => self.fail("arriving", error).await,
            }
        }
    }

    async fn fail(&self, doing: &str, error: Box<dyn Error + Send + Sync>) {
        eprintln!("note: {doing} failed: {error}");
        self.report.borrow_mut().failures += 1;
        sleep(Duration::from_millis(500)).await;
    }

    fn note_delay(&self, millis: i64) {
        self.report.borrow_mut().delays.push(millis as f64);
    }

    /// Everyone makes a move a second.
    async fn make_moves(self: Rc<Self>) {
        let mut ticks = interval(Duration::from_secs(1) / TICKS as u32);
        for tick in (0..TICKS).cycle() {
            ticks.tick().await;
            let mut report = self.report.borrow_mut();
            let mut visits = self.visits.borrow_mut();
            let mut watched = self.watched.borrow_mut();
            let solo = watched.iter_mut().chain(visits.iter_mut());
            for visit in solo.skip(tick).step_by(TICKS) {
                if visit.game.make_move() {
                    report.moves += 1;
                } else {
                    visit.game.restart();
                }
            }
            let mut runs = self.runs.borrow_mut();
            for run in runs.iter_mut().skip(tick).step_by(TICKS).flatten() {
                report.moves += u64::from(run.make_move());
            }
        }
    }

    /// The oldest unsaved move is at its oldest just before a save ends, so this looks often.
    async fn note_save_lag(self: Rc<Self>) {
        loop {
            sleep(Duration::from_millis(370)).await;
            let lag = read_metric(&self.driver.metrics(), "save_lag_seconds");
            let mut report = self.report.borrow_mut();
            report.save_lag = report.save_lag.max(lag);
        }
    }

    /// For each player who leaves, one comes: a new one, or the one who left before.
    async fn come_and_go(self: Rc<Self>, server: usize) {
        let mut turns = interval(VISIT / self.visits.borrow().len() as u32);
        let mut away = None;
        for turn in 0.. {
            turns.tick().await;
            let returning = away.filter(|_| turn % ONE_NEW_PLAYER_IN != 0);
            away = self.visits.borrow_mut().pop_front().map(|visit| visit.name);
            let name = returning.unwrap_or(format!("new{server}x{turn}"));
            let visit = self.arrive(name).await;
            self.visits.borrow_mut().push_back(visit);
        }
    }

    async fn watch(self: Rc<Self>, player: usize) {
        let target = format!("player{player}");
        loop {
            let watching = async {
                let watcher = self.driver.log_in(&format!("watcher{player}")).await?;
                watcher.watch(&target, |ms| self.note_delay(ms)).await
            };
            if let Err(error) = watching.await {
                self.fail("watching", error).await;
            }
        }
    }

    async fn race(self: Rc<Self>, player: usize) {
        let room = format!("room{}", player / 100);
        let lane = self.runs.borrow().len();
        self.runs.borrow_mut().push(None);
        // The first races end at different times, so that new ones keep starting.
        let mut head_start = player / 100 * 37 % 140;
        loop {
            let started = |mut game: DrivenGame| {
                for _ in 0..std::mem::take(&mut head_start) {
                    game.make_move();
                }
                self.runs.borrow_mut()[lane] = Some(game);
            };
            let racing = async {
                let runner = self.driver.log_in(&format!("player{player}")).await?;
                let seen = |ms| self.note_delay(ms);
                runner.race(&room, RUNNERS, started, seen).await
            };
            if let Err(error) = racing.await {
                self.fail("racing", error).await;
            }
            self.runs.borrow_mut()[lane] = None;
        }
    }
}

async fn read_line() -> bool {
    let reading = spawn_blocking(|| std::io::stdin().read_line(&mut String::new()));
    matches!(reading.await, Ok(Ok(1..)))
}

pub async fn serve(plan: Plan) {
    let mut config = Config::default();
    config.database = Database::Postgres(plan.database);
    config.bus = Vec::from_iter(plan.bus.map(|url| url.try_into().expect("a NATS URL")));
    // All players share one address, whose limit on new games follows from `connections_per_ip`.
    config.limits.connections_per_ip = 0;
    config.limits.new_players_per_hour_per_ip = 0;
    let load = Rc::new(Load {
        driver: Driver::start(&config).await.expect("starting"),
        visits: RefCell::default(),
        watched: RefCell::default(),
        runs: RefCell::default(),
        report: RefCell::default(),
    });
    let own = (plan.index..plan.players).step_by(plan.servers);
    let (runners, solo): (Vec<_>, Vec<_>) = own.partition(|player| player % 100 < RUNNERS);
    let is_watched = |player: usize| (RUNNERS..RUNNERS + WATCHED).contains(&(player % 100));
    let gather = async |player| {
        let mut visit = load.arrive(format!("player{player}")).await;
        for _ in 0..rand::random_range(1..120) {
            visit.game.make_move();
        }
        if is_watched(player) {
            load.watched.borrow_mut().push(visit);
        } else {
            load.visits.borrow_mut().push_back(visit);
        }
    };
    stream::iter(solo).for_each_concurrent(4, gather).await;
    println!("ready");

    read_line().await;
    spawn_local(load.clone().make_moves());
    spawn_local(load.clone().note_save_lag());
    spawn_local(load.clone().come_and_go(plan.index));
    for player in runners {
        spawn_local(load.clone().race(player));
    }
    // A player is watched from the next server.
    let is_next_door = |player: usize| (player + 1) % plan.servers == plan.index;
    for player in (0..plan.players).filter(|&it| is_watched(it) && is_next_door(it)) {
        spawn_local(load.clone().watch(player));
    }
    while read_line().await {
        let metrics = load.driver.metrics();
        let mut report = load.report.take();
        report.bytes_heard = read_metric(&metrics, "bus_received_bytes_total");
        report.failures += read_metric(&metrics, "save_failures_total") as u64;
        println!("{}", serde_json::to_string(&report).expect("JSON"));
    }
}

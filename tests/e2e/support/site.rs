//! A server inside the test's own process, with a clock that the test can move.

use std::ops::Deref;
use std::path::Path;
use std::time::Duration;

use ssh2048::config::Database;
use ssh2048::game::Seed;
use ssh2048::internals::{Clock, bind_with_clock, bind_with_seed};
use ssh2048::{Config, ServerError};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use super::{Port, Web, eventually, http_get, public_key, sqlite};

const DAY_MS: i64 = 86_400_000;
const SEED: [u8; 32] = [7; 32];

type Serving = JoinHandle<Result<(), ServerError>>;

pub struct Site {
    pub config: Config,
    pub clock: Clock,
    seed: Option<Seed>,
    port: Port,
    pub metrics_port: u16,
    web_port: Port,
    running: Option<(oneshot::Sender<()>, Serving)>,
    /// Several threads of its own, as in production, so that sessions really run at once.
    runtime: Option<Runtime>,
    folder: TempDir,
}

impl Drop for Site {
    fn drop(&mut self) {
        // A plain drop would block, which a test's own runtime does not allow.
        self.runtime.take().unwrap().shutdown_background();
    }
}

impl Deref for Site {
    type Target = Port;

    fn deref(&self) -> &Port {
        &self.port
    }
}

/// A clock that runs from just past midnight on a Monday, so that no test crosses a day by chance.
fn monday_clock() -> Clock {
    let clock = Clock::default();
    let since_monday = (clock.unix_millis() + 3 * DAY_MS) % (7 * DAY_MS);
    let until_next_monday = 7 * DAY_MS - since_monday;
    clock.advance(Duration::from_millis(until_next_monday as u64 + 1000));
    clock
}

impl Site {
    /// Keys and web requests are not rate-limited, nobody idles out, and the key named `boss` is an admin.
    pub async fn start() -> Site {
        Site::with(|_| {}).await
    }

    pub async fn with(change: impl FnOnce(&mut Config)) -> Site {
        Site::new(monday_clock(), None, change).await
    }

    /// A site whose clock moves only when the test moves it.
    pub async fn stopped(change: impl FnOnce(&mut Config)) -> Site {
        let clock = Clock::stopped_at(monday_clock().unix_millis());
        Site::new(clock, None, change).await
    }

    /// A site where every game has the same seed, so that the same keys always last as long.
    pub async fn seeded() -> Site {
        Site::new(monday_clock(), Some(Seed::from(SEED)), |_| {}).await
    }

    /// A site whose screens are the same in every run: its clock stands still at noon on
    /// 2027-01-04, and every game has the same seed.
    pub async fn repeatable() -> Site {
        Site::repeatable_with(|_| {}).await
    }

    pub async fn repeatable_with(change: impl FnOnce(&mut Config)) -> Site {
        let clock = Clock::stopped_at(20_822 * DAY_MS + DAY_MS / 2);
        let address = "play.example.org".to_owned().try_into().unwrap();
        Site::new(clock, Some(Seed::from(SEED)), |config| {
            config.public_address = Some(address);
            change(config);
        })
        .await
    }

    async fn new(clock: Clock, seed: Option<Seed>, change: impl FnOnce(&mut Config)) -> Site {
        let folder = tempfile::tempdir().unwrap();
        let mut config = Config::default();
        config.listen = vec!["127.0.0.1:0".parse().unwrap()];
        config.metrics_listen = Some(config.listen[0]);
        config.web_listen = Some(config.listen[0]);
        config.host_key = folder.path().join("host_key");
        config.database = Database::Sqlite(folder.path().join("game.db"));
        config.admins = vec![public_key("boss")];
        config.ui.animation = false;
        config.limits.keys_per_second = 0;
        config.limits.idle_minutes = 0;
        config.limits.web_requests_per_second_per_ip = 0;
        change(&mut config);
        super::write_host_key(&config.host_key);
        let runtime = Builder::new_multi_thread()
            .worker_threads(3)
            .enable_all()
            .build();
        let mut site = Site {
            config,
            clock,
            seed,
            port: Port(0),
            metrics_port: 0,
            web_port: Port(0),
            running: None,
            runtime: Some(runtime.unwrap()),
            folder,
        };
        site.restart().await;
        site
    }

    pub async fn stop(&mut self) {
        if let Some((stop, server)) = self.running.take() {
            drop(stop);
            server.await.unwrap().unwrap();
        }
    }

    pub async fn restart(&mut self) {
        self.stop().await;
        // The old server lets go of the file when the last of its connections has ended.
        let mut server = None;
        let runtime = self.runtime.as_ref().unwrap();
        eventually("the database is free", async || {
            let config = self.config.clone();
            let clock = self.clock.clone();
            let binding = match self.seed {
                Some(seed) => runtime.spawn(bind_with_seed(config, clock, seed)),
                None => runtime.spawn(bind_with_clock(config, clock)),
            };
            match binding.await.unwrap() {
                Ok(bound) => server = Some(bound),
                Err(error) => eprintln!("{error}"),
            }
            server.is_some()
        })
        .await;
        let server = server.unwrap();
        let (stop, stopped) = oneshot::channel();
        self.port = Port(server.addresses()[0].port());
        self.metrics_port = server.metrics_address().unwrap().port();
        self.web_port = Port(server.web_address().unwrap().port());
        self.running = Some((
            stop,
            runtime.spawn(server.run(async { drop(stopped.await) })),
        ));
    }

    /// Presses Esc on a stopped clock, which must move for the key to be told from a sequence.
    pub async fn escape(&self, terminal: &super::Terminal, then_shown: &str) {
        terminal.press(super::ESC).await;
        eventually(then_shown, async || {
            self.clock.advance(Duration::from_millis(20));
            terminal.text().contains(then_shown)
        })
        .await;
    }

    /// Ends the countdown of a race that has just begun, and has each runner make some moves.
    pub async fn run(&self, runners: &[(&super::Terminal, usize)]) {
        for (runner, _) in runners {
            runner.shows("Starting in").await;
        }
        self.clock.advance(Duration::from_secs(3));
        for (runner, moves) in runners {
            runner.hides("Starting in").await;
            runner.make_moves(*moves).await;
        }
    }

    pub fn web(&self) -> Web {
        Web::on(self.web_port)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub async fn database(&self) -> sqlx::SqliteConnection {
        sqlite(&self.folder().join("game.db")).await
    }

    /// Waits until `/metrics` has this line.
    pub async fn measures(&self, line: &str) {
        eventually(line, async || {
            http_get(self.metrics_port, "/metrics")
                .await
                .contains(&format!("ssh2048_{line}\n"))
        })
        .await;
    }
}

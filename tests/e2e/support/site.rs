//! A server inside the test's own process, with a clock that the test can move.

use std::ops::Deref;
use std::time::Duration;

use ssh2048::config::Database;
use ssh2048::internals::{Clock, bind_with_clock};
use ssh2048::{Config, ServerError};
use tempfile::TempDir;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use super::{Port, eventually, http_get, public_key, sqlite};

const DAY_MS: i64 = 86_400_000;

type Serving = JoinHandle<Result<(), ServerError>>;

pub struct Site {
    pub config: Config,
    pub clock: Clock,
    port: Port,
    pub metrics_port: u16,
    running: Option<(oneshot::Sender<()>, Serving)>,
    folder: TempDir,
}

impl Deref for Site {
    type Target = Port;

    fn deref(&self) -> &Port {
        &self.port
    }
}

impl Site {
    /// Keys are not rate-limited, nobody idles out, and the key named `boss` is an admin.
    pub async fn start() -> Site {
        Site::with(|_| {}).await
    }

    pub async fn with(change: impl FnOnce(&mut Config)) -> Site {
        let (folder, mut config) = (tempfile::tempdir().unwrap(), Config::default());
        config.listen = vec!["127.0.0.1:0".parse().unwrap()];
        config.metrics_listen = Some(config.listen[0]);
        config.host_key = folder.path().join("host_key");
        config.database = Database::Sqlite(folder.path().join("game.db"));
        config.admins = vec![public_key("boss")];
        config.ui.animation = false;
        (config.limits.keys_per_second, config.limits.idle_minutes) = (0, 0);
        change(&mut config);
        // It is always just past midnight on a Monday, so that no test crosses a day by chance.
        let clock = Clock::default();
        let since_monday = (clock.unix_millis() + 3 * DAY_MS) % (7 * DAY_MS);
        clock.advance(Duration::from_millis((7 * DAY_MS - since_monday + 1000) as u64));
        let mut site = Site { config, clock, port: Port(0), metrics_port: 0, running: None, folder };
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
        eventually("the database is free", async || {
            server = bind_with_clock(self.config.clone(), self.clock.clone())
                .await
                .inspect_err(|error| eprintln!("{error}"))
                .ok();
            server.is_some()
        })
        .await;
        let (server, (stop, stopped)) = (server.unwrap(), oneshot::channel());
        (self.port, self.metrics_port) =
            (Port(server.addresses()[0].port()), server.metrics_address().unwrap().port());
        self.running = Some((stop, tokio::spawn(server.run(async { drop(stopped.await) }))));
    }

    pub async fn database(&self) -> sqlx::SqliteConnection {
        sqlite(&self.folder.path().join("game.db")).await
    }

    /// Waits until `/metrics` has this line.
    pub async fn measures(&self, line: &str) {
        eventually(line, async || {
            http_get(self.metrics_port, "/metrics").await.contains(&format!("ssh2048_{line}\n"))
        })
        .await;
    }
}

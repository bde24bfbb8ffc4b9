//! Starts all parts of a server, and stops them.

mod descriptors;
mod error;
mod ports;
mod settings;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};
use tracing::{info, warn};

pub use self::error::ServerError;
pub(crate) use self::settings::members_in;

use self::descriptors::reserve_descriptors;
use self::ports::{check_addresses, listen, listen_for_web, listeners};
use self::settings::settings;
use crate::clock::Clock;
use crate::config::{Config, Database};
use crate::game::Seed;
use crate::host::HostListener;
use crate::listener::Listener;
use crate::monitor;
use crate::service::{Services, drain, lifecycle, status, workers};
use crate::ssh::{HostKey, SshServer};
use crate::store::{Access, Store};
use crate::text::format::count;
use crate::web::{SshDetails, WebServer};

// Shutting down takes at most the sum of these three: under 5 s.
const TIME_FOR_LAST_SAVE: Duration = Duration::from_millis(3500);
const TIME_FOR_FAREWELLS: Duration = Duration::from_millis(500);
const TIME_FOR_DATABASE: Duration = Duration::from_millis(700);
/// However quick the last save is, sessions have this long to end.
const TIME_FOR_SESSIONS: Duration = Duration::from_secs(2);

/// A server that has its ports, its host key and its database, and is ready to run.
///
/// ```
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let folder = tempfile::tempdir()?;
/// let mut config = ssh2048::Config::default();
/// config.listen = vec!["127.0.0.1:0".parse()?];
/// config.database = ssh2048::config::Database::Memory;
/// config.host_key = folder.path().join("host_key");
///
/// let server = ssh2048::Server::bind(config).await?;
/// assert_ne!(server.addresses()[0].port(), 0);
/// server.run(async { /* until this ends */ }).await?;
/// # Ok(())
/// # }
/// ```
pub struct Server {
    reloader: Reloader,
    host_key: HostKey,
    listeners: Vec<Listener>,
    monitor: Option<Listener>,
    web: Option<WebServer>,
    host_admin: Option<HostListener>,
}

/// Changes the settings of a running server, or drains it.
#[derive(Clone)]
pub struct Reloader {
    services: Arc<Services>,
    started_with: Arc<Config>,
}

/// Refuses settings that contradict `database`.
fn check_storage(config: &Config) -> Result<(), ServerError> {
    match &config.database {
        Database::Sqlite(_) | Database::Memory if !config.bus.is_empty() => Err(ServerError::new(
            "`bus` is for servers that share PostgreSQL",
            "point `database` at PostgreSQL, or leave `bus` out",
        )),
        Database::Sqlite(file) if *file == config.host_key => Err(ServerError::new(
            "`database` and `host_key` name the same file",
            "give each its own",
        )),
        _ => Ok(()),
    }
}

fn create_host_key(config: &Config, players: usize) -> Result<HostKey, ServerError> {
    let key = HostKey::create(&config.host_key).map_err(ServerError::host_key(config))?;
    let path = config.host_key.display();
    info!(%path, fingerprint = %key.fingerprint(), "made a host key");
    if players > 0 {
        warn!(
            %path,
            "the host key is new, but the database has players: their ssh will refuse it. \
             Restore the old key if you can"
        );
    }
    Ok(key)
}

impl Server {
    /// Checks what can be checked without serving or changing anything.
    pub fn check(config: &Config) -> Result<(), ServerError> {
        settings(config)?;
        check_addresses(config)?;
        check_storage(config)?;
        Store::check(&config.database).map_err(ServerError::database(config))?;
        HostKey::load(&config.host_key)
            .map(drop)
            .map_err(ServerError::host_key(config))
    }

    /// Takes the ports, and opens or creates the database and the host key.
    /// It also raises the process's limit on open files as far as it may.
    pub async fn bind(config: Config) -> Result<Server, ServerError> {
        Server::bind_on(config, Vec::new()).await
    }

    /// The same, but on sockets that are listening already, such as systemd's. If there are any,
    /// they take the place of `listen`.
    pub async fn bind_on(config: Config, sockets: Vec<TcpListener>) -> Result<Server, ServerError> {
        Server::bind_with(config, sockets, Clock::default(), None).await
    }

    pub(crate) async fn bind_with(
        config: Config,
        sockets: Vec<TcpListener>,
        clock: Clock,
        fixed_seed: Option<Seed>,
    ) -> Result<Server, ServerError> {
        let settings = settings(&config)?;
        check_addresses(&config)?;
        check_storage(&config)?;
        let existing_key =
            HostKey::load(&config.host_key).map_err(ServerError::host_key(&config))?;
        let listeners = listeners(&config, sockets)?;
        if let Some(listener) = listeners.first() {
            let limits = settings.limits();
            let for_web = config.web_listen.map_or(0, |_| limits.web_connections);
            reserve_descriptors(listener, limits.connections.saturating_add(for_web));
        }
        let monitor = config
            .metrics_listen
            .map(|address| listen(address, &[]))
            .transpose()?;
        let web = config.web_listen.map(listen_for_web).transpose()?;
        let store = Store::open(&config.database, Access::Serve)
            .await
            .map_err(ServerError::database(&config))?;
        let services = lifecycle::start(store, config.bus.clone(), settings, clock, fixed_seed)
            .await
            .map_err(ServerError::database(&config))?;

        let status = status::status(&services);
        let host_key = match existing_key {
            Some(key) => {
                let fingerprint = key.fingerprint();
                info!(path = %config.host_key.display(), %fingerprint, "host key");
                key
            }
            None => create_host_key(&config, status.players)?,
        };
        if let Some(fingerprint) = host_key.ecdsa_fingerprint() {
            info!(%fingerprint, "ECDSA host key, for clients without Ed25519");
        }
        lifecycle::set_host_key(&services, host_key.fingerprint());
        info!(
            database = %config.database,
            server = status.server,
            players = status.players,
            "loaded"
        );
        let host_admin = HostListener::bind(&config);
        if let Err(error) = &host_admin {
            warn!(%error, "`ssh2048 admin` will not work on this host");
        }
        Ok(Server {
            reloader: Reloader {
                services,
                started_with: Arc::new(config),
            },
            host_key,
            listeners,
            monitor,
            web,
            host_admin: host_admin.ok(),
        })
    }

    /// Where it listens for SSH, with the real port wherever the settings said 0.
    pub fn addresses(&self) -> Vec<SocketAddr> {
        self.listeners.iter().flat_map(Listener::address).collect()
    }

    /// Where it serves `/metrics`, if it does.
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.monitor.as_ref()?.address()
    }

    /// Where it serves the web site, if it does.
    pub fn web_address(&self) -> Option<SocketAddr> {
        self.web.as_ref()?.listener().address()
    }

    /// A handle for changing settings while it runs.
    pub fn reloader(&self) -> Reloader {
        self.reloader.clone()
    }

    /// Serves until `shutdown` or a drain ends. It then tells the players and saves every move,
    /// within 5 s, and fails if that save does.
    pub async fn run(self, shutdown: impl Future<Output = ()>) -> Result<(), ServerError> {
        for address in self.addresses() {
            info!(%address, "listening");
        }
        if let Some(address) = self.metrics_address() {
            info!(%address, "serving metrics");
        }
        if let Some(address) = self.web_address() {
            info!(%address, "serving the web site");
        }
        let ssh_port = self.addresses().first().map_or(0, SocketAddr::port);
        let services = self.reloader.services;
        let fingerprints = self.host_key.all_fingerprints();
        let server = SshServer::new(services.clone(), self.host_key);
        let mut tasks = workers::spawn(&services);
        for listener in self.listeners {
            tasks.spawn(server.clone().listen(listener));
        }
        if let Some(listener) = self.monitor {
            tasks.spawn(monitor::serve(services.clone(), listener));
        }
        if let Some(web) = self.web {
            let ssh = SshDetails {
                port: ssh_port,
                fingerprints,
            };
            tasks.spawn(web.serve(services.clone(), ssh));
        }
        if let Some(listener) = self.host_admin {
            tasks.spawn(listener.serve(services.clone(), ssh_port));
        }

        // These tasks end only by a panic. Stopping is safer than serving on with no saver.
        let failed = tokio::select! {
            () = shutdown => None,
            () = drain::finished(&services) => None,
            ended = tasks.join_next() => ended.and_then(Result::err),
        };
        info!("shutting down");
        lifecycle::close(&services);
        tasks.shutdown().await;
        let saving = lifecycle::save_last(&services, Instant::now() + TIME_FOR_LAST_SAVE);
        // A farewell says whether its player's moves were saved, so it comes after the save.
        let grace = async {
            tokio::join!(
                sleep(TIME_FOR_SESSIONS),
                lifecycle::last_save_ended(&services)
            );
            sleep(TIME_FOR_FAREWELLS).await;
        };
        let (saved, ()) = tokio::join!(saving, server.shut_down(grace));
        let _ = timeout(TIME_FOR_DATABASE, lifecycle::close_store(&services)).await;
        let unsaved = status::status(&services).unsaved_moves;
        saved.map_err(|cause| {
            ServerError::new(
                format!(
                    "the last save failed, with {} unsaved",
                    count(unsaved as u64, "move")
                ),
                cause,
            )
        })?;
        info!("all is saved");
        match failed {
            Some(cause) => Err(ServerError::new("a background task failed", cause)),
            None => Ok(()),
        }
    }
}

impl Reloader {
    /// Has [`Server::run`] end once this server's races have, within 4 minutes. Meanwhile `/readyz`
    /// answers 503, the players are told, and no race starts here.
    pub fn drain(&self) {
        drain::start(&self.services);
    }

    /// Applies the settings that can change while serving. On an error, the old ones all stay.
    pub fn reload(&self, config: &Config) -> Result<(), ServerError> {
        let old = &self.started_with;
        let in_force = Config {
            web_listen: old.web_listen,
            ..config.clone()
        };
        lifecycle::reconfigure(&self.services, settings(&in_force)?);
        for (setting, changed) in [
            ("listen", old.listen != config.listen),
            ("host_key", old.host_key != config.host_key),
            ("database", old.database != config.database),
            ("bus", old.bus != config.bus),
            (
                "metrics_listen",
                old.metrics_listen != config.metrics_listen,
            ),
            ("web_listen", old.web_listen != config.web_listen),
            ("log_format", old.log_format != config.log_format),
        ] {
            if changed {
                warn!(setting, "this change needs a restart");
            }
        }
        Ok(())
    }
}

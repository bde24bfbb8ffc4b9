//! Starts all parts of a server, and stops them.

use std::error::Error;
use std::io;
use std::net::{Ipv6Addr, SocketAddr, TcpListener};
use std::os::fd::{AsFd, RawFd};
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};
use tracing::{info, warn};

use crate::clock::Clock;
use crate::config::{Config, Database};
use crate::game::Seed;
use crate::listener::{self, Listener};
use crate::monitor;
use crate::service::{ServerSettings, Services, drain, lifecycle, status, workers};
use crate::ssh::{self, HostKey, HostKeyError, SshServer};
use crate::store::{Access, Store, StoreError};
use crate::text::format::count;

// Shutting down takes at most the sum of these three: under 5 s.
const TIME_FOR_LAST_SAVE: Duration = Duration::from_millis(3500);
const TIME_FOR_FAREWELLS: Duration = Duration::from_millis(500);
const TIME_FOR_DATABASE: Duration = Duration::from_millis(700);
/// However quick the last save is, sessions have this long to end.
const TIME_FOR_SESSIONS: Duration = Duration::from_secs(2);
/// Descriptors kept back for the database, the listeners and clients that are being refused.
const SPARE_DESCRIPTORS: u64 = 96;
/// Half a MiB of the kernel's memory. A server with more connections lets the table grow.
const MAX_RESERVED_DESCRIPTORS: u64 = 65_536;

/// Why a server could not start, reload or stop cleanly. It reads as what failed, and why.
#[derive(Debug, thiserror::Error)]
#[error("{doing}: {cause}")]
pub struct ServerError {
    doing: String,
    cause: Box<dyn Error + Send + Sync>,
}

impl ServerError {
    pub(crate) fn new(
        doing: impl Into<String>,
        cause: impl Into<Box<dyn Error + Send + Sync>>,
    ) -> ServerError {
        ServerError {
            doing: doing.into(),
            cause: cause.into(),
        }
    }

    pub(crate) fn database(config: &Config) -> impl Fn(StoreError) -> ServerError {
        |cause| {
            ServerError::new(
                format!("cannot use the database {}", config.database),
                cause,
            )
        }
    }

    pub(crate) fn listen(address: SocketAddr, error: io::Error) -> ServerError {
        let cure = match error.kind() {
            io::ErrorKind::AddrInUse => "stop what is using the port, or choose another",
            io::ErrorKind::PermissionDenied => "ports below 1024 need CAP_NET_BIND_SERVICE",
            _ => "choose an address that this host has",
        };
        ServerError::new(
            format!("cannot listen on {address}"),
            format!("{error}; {cure}"),
        )
    }

    pub(crate) fn host_key(config: &Config) -> impl Fn(HostKeyError) -> ServerError {
        |cause| {
            ServerError::new(
                format!("cannot use the host key {}", config.host_key.display()),
                cause,
            )
        }
    }
}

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
}

/// Changes the settings of a running server, or drains it.
#[derive(Clone)]
pub struct Reloader {
    services: Arc<Services>,
    started_with: Arc<Config>,
}

fn listen(address: SocketAddr, others: &[SocketAddr]) -> Result<Listener, ServerError> {
    Listener::bind(address, others).map_err(|error| ServerError::listen(address, error))
}

/// Refuses addresses that clash with each other, which the system would report as in use.
fn check_addresses(config: &Config) -> Result<(), ServerError> {
    let clash = |[a, b]: [SocketAddr; 2], settings: &str| {
        let problem = format!("{a} has that port already; in {settings}, give each its own");
        Err(ServerError::new(format!("cannot listen on {b}"), problem))
    };
    if let Some(pair) = listener::find_overlap(&config.listen) {
        return clash(pair, "`listen`");
    }
    let Some(metrics) = config.metrics_listen else {
        return Ok(());
    };
    for &ssh in &config.listen {
        // Here `[::]` takes IPv4 too.
        let takes_all = |address: SocketAddr| address.ip() == Ipv6Addr::UNSPECIFIED;
        let shares_port = ssh.port() == metrics.port() && ssh.port() != 0;
        let covers = shares_port && (takes_all(ssh) || takes_all(metrics));
        if covers || listener::find_overlap(&[ssh, metrics]).is_some() {
            return clash([ssh, metrics], "`listen` and `metrics_listen`");
        }
    }
    Ok(())
}

/// The sockets that were handed over, or else those that the settings name.
fn listeners(config: &Config, given: Vec<TcpListener>) -> Result<Vec<Listener>, ServerError> {
    if given.is_empty() {
        let addresses = config.listen.iter();
        return addresses.map(|&at| listen(at, &config.listen)).collect();
    }
    let adopted: io::Result<_> = given.into_iter().map(Listener::adopt).collect();
    adopted.map_err(|cause| ServerError::new("cannot use the sockets that were passed in", cause))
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

/// Checks the settings that only `ssh` can read, and fits them to the limit on open files.
fn settings(config: &Config) -> Result<ServerSettings, ServerError> {
    let admin = |(index, line): (usize, &String)| {
        ssh::read_admin_key(line)
            .map_err(|cause| ServerError::new(format!("entry {} of `admins`", index + 1), cause))
    };
    let admins = config
        .admins
        .iter()
        .enumerate()
        .map(admin)
        .collect::<Result<_, _>>()?;

    let mut limits = config.limits;
    limits.connections = connections_that_fit(limits.connections);
    Ok(ServerSettings::new(config, limits, admins))
}

/// Raises the limit on open files as far as it may. `wanted` is 0 for as many as that allows.
fn connections_that_fit(wanted: u32) -> u32 {
    let descriptors = rlimit::increase_nofile_limit(u64::MAX).unwrap_or(u64::MAX);
    let spare = SPARE_DESCRIPTORS.min(descriptors / 2);
    let room = u32::try_from(descriptors - spare).unwrap_or(u32::MAX);
    if wanted > room {
        warn!(
            descriptors,
            connections = wanted,
            fits = room,
            "too few file descriptors for limits.connections; raise `ulimit -n`"
        );
    }
    if wanted == 0 { room } else { wanted.min(room) }
}

/// Linux doubles its table of descriptors when that is full, and stalls the accepting thread for up
/// to 10 ms. One high descriptor grows the table for good, before anyone is playing.
fn reserve_descriptors(any: impl AsFd, connections: u32) {
    let count = (u64::from(connections) + SPARE_DESCRIPTORS).min(MAX_RESERVED_DESCRIPTORS);
    let _ = rustix::io::fcntl_dupfd_cloexec(any, count as RawFd - 1);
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
            reserve_descriptors(listener, settings.limits().connections);
        }
        let monitor = config
            .metrics_listen
            .map(|address| listen(address, &[]))
            .transpose()?;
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
        Ok(Server {
            reloader: Reloader {
                services,
                started_with: Arc::new(config),
            },
            host_key,
            listeners,
            monitor,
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
        let services = self.reloader.services;
        let server = SshServer::new(services.clone(), self.host_key);
        let mut tasks = workers::spawn(&services);
        for listener in self.listeners {
            tasks.spawn(server.clone().listen(listener));
        }
        if let Some(listener) = self.monitor {
            tasks.spawn(monitor::serve(services.clone(), listener));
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
        lifecycle::reconfigure(&self.services, settings(config)?);
        let old = &self.started_with;
        for (setting, changed) in [
            ("listen", old.listen != config.listen),
            ("host_key", old.host_key != config.host_key),
            ("database", old.database != config.database),
            ("bus", old.bus != config.bus),
            (
                "metrics_listen",
                old.metrics_listen != config.metrics_listen,
            ),
            ("log_format", old.log_format != config.log_format),
        ] {
            if changed {
                warn!(setting, "this change needs a restart");
            }
        }
        Ok(())
    }
}

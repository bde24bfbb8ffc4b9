//! Starts all parts of a server, and stops them.

pub(crate) mod checks;

use std::future::pending;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use self::checks::{
    check_addresses, listen, listen_for_web, listeners, reserve_descriptors, settings,
};
use crate::clock::Clock;
use crate::config::{Config, ConfigError, Database, SiteAccess};
use crate::error::ServerError;
use crate::game::Seed;
use crate::host::HostListener;
use crate::listener::Listener;
use crate::maintenance::daily;
use crate::monitor;
use crate::service::site::control::{self, NewSettings};
use crate::service::site::{self, status};
use crate::service::{ServerSettings, Services, workers};
use crate::ssh::{HostKey, SshServer};
use crate::store::{Access, SiteSummary, Store};
use crate::text::format::count;
use crate::web::{SshDetails, WebServer};

// After its last save, a shutdown takes at most these two times more.
const TIME_FOR_FAREWELLS: Duration = Duration::from_millis(500);
const TIME_FOR_DATABASE: Duration = Duration::from_millis(700);
/// However quick the last save is, sessions have this long to end.
const TIME_FOR_SESSIONS: Duration = Duration::from_secs(2);

/// This is only a warning, since only the operator knows whether that key was made for this site.
pub(crate) const NEW_SITE_UNDER_OLD_KEY: &str = "the database is new, and the host key is not, as is usual after `init`; if this site has had \
     players, check `database`";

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

/// Reads the files that the settings name, and refuses settings that cannot be right.
pub(crate) fn read_and_check(
    config: &Config,
) -> Result<(ServerSettings, Option<HostKey>), ServerError> {
    let settings = settings(config)?;
    check_addresses(config)?;
    check_storage(config)?;
    let key = HostKey::load(&config.host_key).map_err(ServerError::host_key(config))?;
    Ok((settings, key))
}

/// Refuses a `database` that cannot be right, and settings that contradict it.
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
        database => Store::check(database).map_err(ServerError::database(config)),
    }
}

/// Refuses to make a host key for a site that has players. Their `ssh` would take the server for an
/// impostor.
pub(crate) fn check_may_create_host_key(
    config: &Config,
    site: &SiteSummary,
) -> Result<(), ServerError> {
    if !site.has_players {
        return Ok(());
    }
    let path = config.host_key.display();
    let folder = config.host_key.with_file_name(".");
    Err(ServerError::new(
        format!("the database has players, but the host key {path} is missing"),
        format!(
            "put it back, or every player's ssh will warn of an impostor. If it is lost, make a \
             new one as the server's user, and have players run `ssh-keygen -R HOST`:\n    \
             mkdir -p {} && ssh-keygen -t ed25519 -N '' -f {path}",
            folder.components().as_path().display()
        ),
    ))
}

fn create_host_key(config: &Config) -> Result<HostKey, ServerError> {
    let key = HostKey::create(&config.host_key).map_err(ServerError::host_key(config))?;
    let path = config.host_key.display();
    info!(%path, fingerprint = %key.fingerprint(), "made a host key");
    Ok(key)
}

impl Server {
    /// Checks what can be checked without serving or changing anything.
    pub fn check(config: &Config) -> Result<(), ServerError> {
        read_and_check(config).map(drop)
    }

    /// Takes the ports, and opens or creates the database and the host key.
    /// It also raises the process's limit on open files as far as it may.
    pub async fn bind(config: Config) -> Result<Server, ServerError> {
        Server::bind_on(config, Vec::new()).await
    }

    /// Binds as [`Server::bind`] does, but on sockets that are listening already, such as
    /// systemd's. If there are any, they take the place of `listen`.
    pub async fn bind_on(config: Config, sockets: Vec<TcpListener>) -> Result<Server, ServerError> {
        Server::bind_with(config, sockets, Clock::default(), None).await
    }

    pub(crate) fn bind_with(
        mut config: Config,
        sockets: Vec<TcpListener>,
        clock: Clock,
        fixed_seed: Option<Seed>,
    ) -> BoxFuture<'static, Result<Server, ServerError>> {
        Box::pin(async move {
            let is_access_written = config.members_only().is_some();
            if config.members_only_or_marked() == Some(true) {
                config.access = SiteAccess::Members;
            }
            let (settings, existing_key) = read_and_check(&config)?;
            if existing_key.is_none() {
                let site = Store::try_out(&config.database).await;
                check_may_create_host_key(&config, &site.map_err(ServerError::database(&config))?)?;
            }
            // Opening the database reports any fault in it.
            if config.is_key_marked()
                && let Ok(site) = Store::try_out(&config.database).await
            {
                checks::check_not_lost(&config, &site)?;
            }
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
            let services = site::start(store, config.bus.clone(), settings, clock, fixed_seed)
                .await
                .map_err(ServerError::database(&config))?;

            let status = status::status(&services);
            let host_key = match existing_key {
                Some(key) => {
                    let fingerprint = key.fingerprint();
                    info!(path = %config.host_key.display(), %fingerprint, "host key");
                    if status.server == 1 && config.database != Database::Memory {
                        warn!("{NEW_SITE_UNDER_OLD_KEY}");
                    }
                    key
                }
                None => create_host_key(&config)?,
            };
            if let Some(fingerprint) = host_key.ecdsa_fingerprint() {
                info!(%fingerprint, "ECDSA host key, for clients without Ed25519");
            }
            site::set_host_key(&services, host_key.fingerprint());
            info!(
                database = %config.database,
                server = status.server,
                players = status.players,
                access = status.access,
                "loaded"
            );
            config.mark_host_key();
            if !is_access_written && services.settings().is_members_only() {
                info!("the site has been for members; only `access = \"open\"` opens it");
            }
            let host_admin = HostListener::bind(&config);
            if let Err(error) = &host_admin {
                warn!(%error, "`ssh2048 admin` will not work on this host");
            }
            Ok(Server {
                reloader: Reloader::new(services, config),
                host_key,
                listeners,
                monitor,
                web,
                host_admin: host_admin.ok(),
            })
        })
    }

    /// Returns where the server listens for SSH, with the real port wherever the settings said 0.
    pub fn addresses(&self) -> Vec<SocketAddr> {
        self.listeners.iter().flat_map(Listener::address).collect()
    }

    /// Returns where the server serves `/metrics`, if it does.
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.monitor.as_ref()?.address()
    }

    /// Returns where the server serves the web site, if it does.
    pub fn web_address(&self) -> Option<SocketAddr> {
        self.web.as_ref()?.listener().address()
    }

    /// Returns a handle for changing the settings while the server runs.
    pub fn reloader(&self) -> Reloader {
        self.reloader.clone()
    }

    /// Serves until `shutdown` or a drain ends. It then tells the players and saves every move. If
    /// the database refuses that save or goes silent, it fails about 3 s after `shutdown`.
    pub async fn run(self, shutdown: impl Future<Output = ()>) -> Result<(), ServerError> {
        let stop = CancellationToken::new();
        let stopping = async {
            shutdown.await;
            stop.cancel();
            pending().await
        };
        tokio::select! {
            served = self.serve(stop.clone()) => served,
            never = stopping => never,
        }
    }

    fn serve(self, stop: CancellationToken) -> BoxFuture<'static, Result<(), ServerError>> {
        Box::pin(async move {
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
            let services = self.reloader.services().clone();
            let fingerprints = self.host_key.all_fingerprints();
            let server = SshServer::new(services.clone(), self.host_key);
            let mut tasks = workers::spawn(&services);
            tasks.spawn(daily::run(services.clone()).boxed());
            for listener in self.listeners {
                tasks.spawn(server.clone().listen(listener).boxed());
            }
            if let Some(listener) = self.monitor {
                tasks.spawn(monitor::serve(services.clone(), listener).boxed());
            }
            if let Some(web) = self.web {
                let ssh = SshDetails {
                    port: ssh_port,
                    fingerprints,
                };
                tasks.spawn(web.serve(services.clone(), ssh).boxed());
            }
            if let Some(listener) = self.host_admin {
                tasks.spawn(listener.serve(services.clone(), ssh_port).boxed());
            }

            // These tasks end only by a panic. Stopping is safer than serving on with no saver.
            let (is_drained, failed) = tokio::select! {
                () = stop.cancelled() => (false, None),
                () = control::drained(&services) => (true, None),
                ended = tasks.join_next() => (false, ended.and_then(Result::err)),
            };
            info!("shutting down");
            site::close(&services);
            tasks.shutdown().await;
            // After a drain, only `stop` can make it give up on the database.
            let saving = site::save_last(&services, async {
                if is_drained {
                    stop.cancelled().await;
                }
            });
            // A farewell says whether its player's moves were saved, so it comes after the save.
            let grace = async {
                tokio::join!(sleep(TIME_FOR_SESSIONS), site::last_save_ended(&services));
                sleep(TIME_FOR_FAREWELLS).await;
            };
            let (saved, ()) = tokio::join!(saving, server.shut_down(grace));
            let _ = timeout(TIME_FOR_DATABASE, site::close_store(&services)).await;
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
        })
    }
}

/// A handle that changes the settings of a running server, or drains it.
#[derive(Clone)]
pub struct Reloader {
    services: Arc<Services>,
    started_with: Arc<Config>,
}

impl Reloader {
    fn new(services: Arc<Services>, config: Config) -> Reloader {
        let reloader = Reloader {
            services,
            started_with: Arc::new(config.clone()),
        };
        reloader.set_source(move || Ok(config.clone()));
        reloader
    }

    fn services(&self) -> &Arc<Services> {
        &self.services
    }

    /// Makes [`Server::run`] end once this server's races have ended and all is saved. Meanwhile
    /// `/readyz` answers 503, the players are told, and no race starts here.
    pub fn drain(&self) {
        control::start_drain(&self.services);
    }

    /// Applies the settings that can change while serving, and makes `config` the source for
    /// `admin reload`. On an error, the old ones all stay.
    pub fn reload(&self, config: &Config) -> Result<(), ServerError> {
        let config = config.clone();
        self.set_source(move || Ok(config.clone()));
        self.reload_from_source()
    }

    /// Sets where `admin reload` and [`Reloader::reload_from_source`] get the settings.
    pub fn set_source(
        &self,
        mut load: impl FnMut() -> Result<Config, ConfigError> + Send + 'static,
    ) {
        let started_with = self.started_with.clone();
        let read = move || {
            let config = load().map_err(|error| error.to_string())?;
            prepare(&started_with, config).map_err(|error| error.to_string())
        };
        control::set_settings_reader(&self.services, Box::new(read));
    }

    /// Reloads the settings, as `admin reload` does. A failure is logged, and shows in `admin
    /// status`.
    pub fn reload_from_source(&self) -> Result<(), ServerError> {
        let reloaded = control::reload(&self.services).map(drop);
        reloaded.map_err(|cause| ServerError::new("cannot reload", cause))
    }
}

fn prepare(old: &Config, new: Config) -> Result<NewSettings, ServerError> {
    let fixed = [
        ("listen", old.listen != new.listen),
        ("host_key", old.host_key != new.host_key),
        ("database", old.database != new.database),
        ("bus", old.bus != new.bus),
        ("metrics_listen", old.metrics_listen != new.metrics_listen),
        ("web_listen", old.web_listen != new.web_listen),
        ("log_format", old.log_format != new.log_format),
    ];
    let changed = fixed.into_iter().filter(|&(_, has_changed)| has_changed);
    let in_force = Config {
        host_key: old.host_key.clone(),
        database: old.database.clone(),
        web_listen: old.web_listen,
        ..new
    };
    let settings = settings(&in_force)?;
    in_force.mark_host_key();
    Ok(NewSettings {
        settings,
        needing_restart: changed.map(|(name, _)| name).collect(),
    })
}

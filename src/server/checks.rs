//! What a server checks before it starts or reloads, and why it may refuse to.
//!
//! The database remembers that its site is for members, but it may be lost, or restored to a time
//! when the site was open. So a file beside the host key remembers what the settings last said.

use std::error::Error;
use std::fs;
use std::io::{self, ErrorKind};
use std::net::{Ipv6Addr, SocketAddr, TcpListener};
use std::os::fd::{AsFd, RawFd};
use std::path::{Path, PathBuf};

use tracing::warn;

use crate::config::{Config, Database, Limits, Site, read_text};
use crate::listener::{self, Listener};
use crate::model::accounts::AuthorizedKeys;
use crate::model::calendar::Zone;
use crate::model::site::{SiteText, SiteTextError};
use crate::service::{CheckedSettings, ServerSettings};
use crate::ssh::{HostKeyError, read_authorized_key};
use crate::store::{SiteSummary, StoreError};
use crate::text::Text;
use crate::web::WebServer;

/// Why a server could not start, reload or stop cleanly. Its text says what failed, and why.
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

/// Checks the settings that can change while a server runs, and fits the limits on connections to
/// the limit on open files.
pub(super) fn settings(config: &Config) -> Result<ServerSettings, ServerError> {
    let members = config.members_file.as_deref().map(members_in);
    let checked = CheckedSettings {
        admins: admins(&config.admins)?,
        members_in_file: members.transpose()?.unwrap_or_default(),
        site: site_text(&config.site)?,
        zone: Zone::named(&config.site.time_zone)
            .map_err(|cause| ServerError::new("`time_zone` under [site]", cause))?,
    };
    Ok(ServerSettings::new(config, fitted_limits(config), checked))
}

fn admins(entries: &[String]) -> Result<AuthorizedKeys, ServerError> {
    let read = |(number, entry): (usize, &String)| {
        read_authorized_key(entry)
            .map_err(|cause| ServerError::new(format!("entry {number} of `admins`"), cause))
    };
    (1..).zip(entries).map(read).collect()
}

fn members_in(file: &Path) -> Result<AuthorizedKeys, ServerError> {
    let name = file.display();
    let text = read_text(file).map_err(|cause| {
        let cause = match cause.kind() {
            ErrorKind::NotFound => format!("{cause}; make it, or leave `members_file` out"),
            _ => cause.to_string(),
        };
        ServerError::new(format!("cannot read {name}"), cause)
    })?;
    let read = |(number, line): (usize, &str)| {
        read_authorized_key(line)
            .map_err(|cause| ServerError::new(format!("{name}, line {number}"), cause))
    };
    // Joining files that Windows wrote leaves a byte order mark at the start of each.
    let lines = text
        .lines()
        .map(|line| line.trim_start_matches('\u{feff}').trim());
    let lines = (1..).zip(lines);
    let keys = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    keys.map(read).collect()
}

fn site_text(site: &Site) -> Result<SiteText, ServerError> {
    SiteText::new(&site.name, &site.welcome, &site.contact).map_err(|error| {
        let SiteTextError { setting, problem } = error;
        ServerError::new(
            format!("`{setting}` under [site]"),
            Text::from(problem).to_string(),
        )
    })
}

const MARK: &str =
    "This host key belongs to a members' site. `access = \"open\"` removes this file.\n";

fn mark_path(config: &Config) -> PathBuf {
    config.host_key.with_added_extension("members")
}

/// Returns the file that marks a host key as a members' site's, if it exists. It belongs with every
/// copy of that key, because it stops a start on an empty database.
pub fn members_mark(config: &Config) -> Option<PathBuf> {
    Some(mark_path(config)).filter(|mark| mark.exists())
}

/// Whether the site is for members, by the settings or else by the host key's mark. `None` leaves
/// it to the database.
pub(crate) fn members_only(config: &Config) -> Option<bool> {
    let by_key = || members_mark(config).map(|_| true);
    config.members_only().or_else(by_key)
}

/// Writes or removes the host key's mark. If the key's folder is read-only, the database alone
/// remembers.
pub(super) fn mark_host_key(config: &Config, members_only: Option<bool>) {
    let _ = match members_only {
        Some(true) => fs::write(mark_path(config), MARK),
        Some(false) => fs::remove_file(mark_path(config)),
        None => Ok(()),
    };
}

/// Refuses an empty database under a marked host key. A key is marked only once it has served, so
/// the site's database must have been lost.
pub(crate) fn check_not_lost(config: &Config, site: &SiteSummary) -> Result<(), ServerError> {
    if !site.is_new || config.database == Database::Memory || members_mark(config).is_none() {
        return Ok(());
    }
    Err(ServerError::new(
        format!(
            "the host key has served a members' site, but the database {} is empty",
            config.database
        ),
        format!(
            "put the database or the settings back, or run `ssh2048 restore FILE`. To start a new, \
             empty site, delete {}",
            mark_path(config).display()
        ),
    ))
}

pub(super) fn listen(address: SocketAddr, others: &[SocketAddr]) -> Result<Listener, ServerError> {
    Listener::bind(address, others).map_err(|error| ServerError::listen(address, error))
}

/// Refuses addresses that clash with each other, which the system would report as in use.
pub(super) fn check_addresses(config: &Config) -> Result<(), ServerError> {
    let clash = |[a, b]: [SocketAddr; 2], settings: &str| {
        let problem = format!("{a} has that port already; in {settings}, give each its own");
        Err(ServerError::new(format!("cannot listen on {b}"), problem))
    };
    if let Some(pair) = listener::find_overlap(&config.listen) {
        return clash(pair, "`listen`");
    }
    let mut taken: Vec<_> = config.listen.iter().map(|&at| ("listen", at)).collect();
    for (setting, address) in [
        ("metrics_listen", config.metrics_listen),
        ("web_listen", config.web_listen),
    ] {
        let Some(address) = address else { continue };
        if let Some(&(other, at)) = taken.iter().find(|(_, at)| overlap(*at, address)) {
            return clash([at, address], &format!("`{other}` and `{setting}`"));
        }
        taken.push((setting, address));
    }
    Ok(())
}

/// Whether the addresses of two settings clash. `[::]` takes IPv4 too.
fn overlap(a: SocketAddr, b: SocketAddr) -> bool {
    let takes_all = |address: SocketAddr| address.ip() == Ipv6Addr::UNSPECIFIED;
    let shares_port = a.port() == b.port() && a.port() != 0;
    let covers = shares_port && (takes_all(a) || takes_all(b));
    covers || listener::find_overlap(&[a, b]).is_some()
}

pub(super) fn listen_for_web(address: SocketAddr) -> Result<WebServer, ServerError> {
    let web = WebServer::new(listen(address, &[])?);
    web.map_err(|cause| ServerError::new("cannot start the web site's thread", cause))
}

/// Returns the sockets that were handed over, or else binds those that the settings name.
pub(super) fn listeners(
    config: &Config,
    given: Vec<TcpListener>,
) -> Result<Vec<Listener>, ServerError> {
    if given.is_empty() {
        let addresses = config.listen.iter();
        return addresses.map(|&at| listen(at, &config.listen)).collect();
    }
    let adopted: io::Result<_> = given.into_iter().map(Listener::adopt).collect();
    adopted.map_err(|cause| ServerError::new("cannot use the sockets that were passed in", cause))
}

/// Descriptors kept back for the database, the listeners, refusals and admins' spare places.
const SPARE_DESCRIPTORS: u64 = 144;
/// Descriptors kept back for the web site's refusals and its thread.
const SPARE_FOR_WEB: u32 = 48;
/// At most this many descriptors are reserved, which takes half a MiB of the kernel's memory.
const MAX_RESERVED_DESCRIPTORS: u64 = 65_536;

/// Raises the limit on open files as far as it may, and lowers the limits on connections to fit
/// it. Where both cannot have all that they want, the web site keeps a quarter.
pub(super) fn fitted_limits(config: &Config) -> Limits {
    let descriptors = rlimit::increase_nofile_limit(u64::MAX).unwrap_or(u64::MAX);
    let spare = SPARE_DESCRIPTORS.min(descriptors / 2);
    let mut room = u32::try_from(descriptors - spare).unwrap_or(u32::MAX);
    let mut limits = config.limits;
    if config.web_listen.is_some() {
        room -= SPARE_FOR_WEB.min(room / 2);
        let left_by_players = match limits.connections {
            0 => 0,
            wanted => room.saturating_sub(wanted),
        };
        let for_web = left_by_players.max(room / 4).max(1);
        limits.web_connections = fit(
            "web_connections",
            limits.web_connections,
            for_web,
            descriptors,
        );
        room = room.saturating_sub(limits.web_connections);
    }
    limits.connections = fit("connections", limits.connections, room, descriptors);
    limits
}

/// Returns the limit that fits. A `wanted` of 0 asks for as many as there is room for.
fn fit(setting: &str, wanted: u32, room: u32, descriptors: u64) -> u32 {
    if wanted > room {
        warn!(
            descriptors,
            connections = wanted,
            fits = room,
            "too few file descriptors for limits.{setting}; raise `ulimit -n`"
        );
    }
    if wanted == 0 { room } else { wanted.min(room) }
}

/// Grows the process's table of descriptors before anyone is playing. Linux doubles that table when
/// it is full, which stalls the accepting thread for up to 10 ms.
pub(super) fn reserve_descriptors(any: impl AsFd, connections: u32) {
    let count = (u64::from(connections) + SPARE_DESCRIPTORS).min(MAX_RESERVED_DESCRIPTORS);
    let _ = rustix::io::fcntl_dupfd_cloexec(any, count as RawFd - 1);
}

//! What a server checks before it starts or reloads, and why it may refuse to.

use std::io::{self, ErrorKind};
use std::net::{Ipv6Addr, SocketAddr, TcpListener};
use std::os::fd::{AsFd, RawFd};
use std::path::Path;

use tracing::warn;

use crate::config::{Config, Database, Limits, Site, read_text};
use crate::error::ServerError;
use crate::listener::{self, Listener};
use crate::model::accounts::AuthorizedKeys;
use crate::model::accounts::public_key::{read_authorized_key, read_key_file};
use crate::model::calendar::Zone;
use crate::model::site::{SiteText, SiteTextError};
use crate::service::{CheckedSettings, ServerSettings};
use crate::store::SiteSummary;
use crate::text::Text;
use crate::web::WebServer;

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
    let keys = read_key_file(&text)
        .map_err(|bad| ServerError::new(format!("{name}, line {}", bad.number), bad.problem))?;
    Ok(keys.into_iter().map(|(key, _)| key).collect())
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

/// Refuses an empty database under a marked host key. A key is marked only once it has served, so
/// the site's database must have been lost.
pub(crate) fn check_not_lost(config: &Config, site: &SiteSummary) -> Result<(), ServerError> {
    if !site.is_new || config.database == Database::Memory || !config.is_key_marked() {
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
            config.mark_path().display()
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

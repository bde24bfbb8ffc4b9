//! `ssh2048 check`: finds what would stop a start or keep a server from NATS. It changes nothing.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use rustix::fs::Access;
use tokio::time::timeout;

use crate::cluster::{BusError, try_out_bus};
use crate::config::{Config, Database, SiteAccess};
use crate::error::ServerError;
use crate::listener;
use crate::server::{NEW_SITE_UNDER_OLD_KEY, check_may_create_host_key, checks, read_and_check};
use crate::store::{SiteSummary, Store, StoreError};

const DATABASE_TIMEOUT: Duration = Duration::from_secs(5);

/// What a check found besides errors.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct CheckReport {
    /// The fingerprints of the host keys. There are none before the first start.
    pub fingerprints: Vec<String>,
    /// How many keys `members_file` has.
    pub member_keys: usize,
    /// Whether only members would get in, by the settings or by what the database remembers.
    pub is_members_only: bool,
    /// Problems that would stop a start now but may be expected, such as a port that the running
    /// server holds.
    pub notes: Vec<String>,
}

/// Makes the checks of [`Server::check`](crate::Server::check), and then tries the addresses, the files and the database.
pub async fn check(config: &Config) -> Result<CheckReport, ServerError> {
    let (settings, host_key) = read_and_check(config)?;
    let mut report = CheckReport {
        member_keys: settings.members_in_file().credentials().len(),
        ..CheckReport::default()
    };
    if config.members_file.is_some() && config.access == SiteAccess::Open {
        let note = "`access = \"open\"` lets everyone in, whatever `members_file` says";
        report.notes.push(note.to_owned());
    }
    if config.web_address.is_some() && config.web_listen.is_none() {
        let note = "`web_listen` is not set, so links to `web_address` need another server";
        report.notes.push(note.to_owned());
    }
    let others = [config.metrics_listen, config.web_listen];
    for &address in config.listen.iter().chain(others.iter().flatten()) {
        report.notes.extend(check_address(address, &config.listen)?);
    }
    if let Some(folder) = &config.backups.folder
        && let Err(error) = check_writable(&folder.join("backup.db"))
    {
        report
            .notes
            .push(format!("the daily backups will fail: {error}"));
    }
    let key_error = ServerError::host_key(config);
    match host_key {
        Some(key) => {
            let fingerprints = key.all_fingerprints().into_iter();
            report.fingerprints = fingerprints.map(|it| it.hash).collect();
        }
        None => check_writable(&config.host_key).map_err(|error| key_error(error.into()))?,
    }
    let site = match check_database(&config.database).await {
        Err(error) if error.is_outage() => {
            let note = format!("the database cannot be reached just now: {error}");
            report.notes.push(note);
            SiteSummary::default()
        }
        checked => checked.map_err(ServerError::database(config))?,
    };
    if report.fingerprints.is_empty() {
        check_may_create_host_key(config, &site)?;
    } else if site.is_new && config.database != Database::Memory {
        report.notes.push(NEW_SITE_UNDER_OLD_KEY.to_owned());
    }
    checks::check_not_lost(config, &site)?;
    report.is_members_only = config
        .members_only_or_marked()
        .unwrap_or(site.is_members_only);
    if site.is_members_only && !report.is_members_only {
        let note = "the site has been for members, and `access = \"open\"` will open it to all";
        report.notes.push(note.to_owned());
    }
    report.notes.extend(check_bus(config).await?);
    Ok(report)
}

async fn check_bus(config: &Config) -> Result<Option<String>, ServerError> {
    if config.bus.is_empty() {
        return Ok(None);
    }
    match try_out_bus(&config.bus).await {
        Ok(()) => Ok(None),
        Err(BusError::Unreachable(error)) => {
            Ok(Some(format!("NATS cannot be reached just now: {error}")))
        }
        Err(error) => Err(ServerError::new("cannot use `bus`", error)),
    }
}

fn check_address(address: SocketAddr, all: &[SocketAddr]) -> Result<Option<String>, ServerError> {
    let Err(error) = listener::try_address(address, all) else {
        return Ok(None);
    };
    let note = match error.kind() {
        ErrorKind::AddrInUse => "is in use; unless that is this server, it will not start",
        ErrorKind::PermissionDenied => "needs CAP_NET_BIND_SERVICE, which this shell lacks",
        _ => return Err(ServerError::listen(address, error)),
    };
    Ok(Some(format!("{address} {note}")))
}

async fn check_database(database: &Database) -> Result<SiteSummary, StoreError> {
    if let Database::Sqlite(path) = database {
        check_writable(path)?;
    }
    let trying = timeout(DATABASE_TIMEOUT, Store::try_out(database));
    trying.await.map_err(|_| StoreError::Timeout)?
}

/// Checks that this user can write the file, and make files beside it.
fn check_writable(file: &Path) -> io::Result<()> {
    if file.is_dir() {
        return Err(io::Error::other("it is a folder; name a file in it"));
    }
    let file = std::path::absolute(file)?;
    let folder = file.ancestors().skip(1).find(|folder| folder.exists());
    if let Some(other) = folder.filter(|folder| !folder.is_dir()) {
        let problem = format!("{} is not a folder; choose another path", other.display());
        return Err(io::Error::other(problem));
    }
    let existing = Some(file.as_path()).filter(|file| file.exists());
    for path in existing.into_iter().chain(folder) {
        rustix::fs::access(path, Access::WRITE_OK).map_err(|cause| {
            io::Error::other(format!(
                "this user cannot write {}: {cause}; run as the server's user, or change its owner",
                path.display()
            ))
        })?;
    }
    Ok(())
}

//! Who may play when a server starts.
//!
//! The database remembers that its site is for members. But it may be lost, or go back to a time when
//! the site was open. So a file beside the host key remembers what the settings last said.

use std::fs;
use std::path::PathBuf;

use super::ServerError;
use crate::config::{Config, Database};
use crate::store::SiteSummary;

const MARK: &str =
    "This host key belongs to a members' site. `access = \"open\"` removes this file.\n";

fn mark_path(config: &Config) -> PathBuf {
    config.host_key.with_added_extension("members")
}

/// The file beside a members' site's host key. It belongs with every copy of that key, because it
/// stops a start on an empty database.
pub fn members_mark(config: &Config) -> Option<PathBuf> {
    Some(mark_path(config)).filter(|mark| mark.exists())
}

/// What the settings say, or else what they last said. `None` leaves it to the database.
pub(crate) fn members_only(config: &Config) -> Option<bool> {
    let by_key = || members_mark(config).map(|_| true);
    config.members_only().or_else(by_key)
}

/// A key's folder may be read-only. The database then remembers alone.
pub(super) fn mark_host_key(config: &Config, members_only: Option<bool>) {
    let _ = match members_only {
        Some(true) => fs::write(mark_path(config), MARK),
        Some(false) => fs::remove_file(mark_path(config)),
        None => Ok(()),
    };
}

/// A key is marked only once it has served, so an empty database means that the club's is lost.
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

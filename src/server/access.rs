//! Who may play when a server starts.
//!
//! The database remembers that its site is for members. But settings that are lost may have named that
//! database, so a file beside the host key remembers it too, for a new database.

use std::fs;
use std::path::PathBuf;

use crate::config::Config;
use crate::store::SiteSummary;

const MARK: &str = "This host key is a members' site's, so a new database starts closed.\n";

fn mark_path(config: &Config) -> PathBuf {
    config.host_key.with_added_extension("members")
}

/// Whether the key is a club's, and the settings do not say who may play.
pub(super) fn is_left_to_the_key(config: &Config) -> bool {
    config.members_only().is_none() && mark_path(config).exists()
}

pub(crate) fn is_members_only(config: &Config, site: &SiteSummary) -> bool {
    let is_new_under_clubs_key = !site.has_players && is_left_to_the_key(config);
    let remembered = site.is_members_only || is_new_under_clubs_key;
    config.members_only().unwrap_or(remembered)
}

/// A key's folder may be read-only. The database then remembers alone.
pub(super) fn mark_host_key(config: &Config, is_members_only: bool) {
    let _ = if is_members_only {
        fs::write(mark_path(config), MARK)
    } else {
        fs::remove_file(mark_path(config))
    };
}

//! The file beside the host key that marks it as a members' site's.
//!
//! The database remembers that its site is for members, but it may be lost, or restored to a time
//! when the site was open. So this file remembers what the settings last said.

use std::fs;
use std::path::PathBuf;

use super::Config;

const MARK: &str =
    "This host key belongs to a members' site. `access = \"open\"` removes this file.\n";

impl Config {
    pub(crate) fn mark_path(&self) -> PathBuf {
        self.host_key.with_added_extension("members")
    }

    pub(crate) fn is_key_marked(&self) -> bool {
        self.mark_path().exists()
    }

    /// Whether the site is for members, by the settings or else by the mark. `None` leaves it to the
    /// database.
    pub(crate) fn members_only_or_marked(&self) -> Option<bool> {
        self.members_only().or(self.is_key_marked().then_some(true))
    }

    /// Writes or removes the mark, as the settings say. If the key's folder is read-only, the database
    /// alone remembers.
    pub(crate) fn mark_host_key(&self) {
        let _ = match self.members_only() {
            Some(true) => fs::write(self.mark_path(), MARK),
            Some(false) => fs::remove_file(self.mark_path()),
            None => Ok(()),
        };
    }
}

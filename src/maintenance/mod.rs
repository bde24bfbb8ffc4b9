//! Backing up, restoring and verifying a site.

pub(crate) mod backup;
pub(crate) mod daily;
pub(crate) mod new_file;
pub(crate) mod restore;
mod site_files;
mod verify;

pub use self::backup::backup;
pub use self::restore::restore;
pub use self::verify::{verify, verify_backup};

/// A function that is called with how much is done, and how much there is in all.
pub type Progress<'a> = &'a mut dyn FnMut(u64, u64);

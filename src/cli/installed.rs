//! What the binary knows of the Debian package, so that `sudo ssh2048 …` acts on the installed site.

use std::io::{self, Write};
use std::os::unix::fs::lchown;
use std::path::{Path, PathBuf};
use std::{env, fs};

use nix::unistd::{self, User};
use ssh2048::Config;

const PROGRAM: &str = "/usr/bin/ssh2048";
const SETTINGS: &str = "/etc/ssh2048/config.toml";
const STATE: &str = "/var/lib/ssh2048";
const USER: &str = "ssh2048";

/// Returns the package's settings, if this is the package's binary and this user may use them.
pub fn settings() -> Option<PathBuf> {
    if env::current_exe().ok()? != Path::new(PROGRAM) {
        return None;
    }
    let tell = |note: &str| drop(writeln!(io::stderr(), "ssh2048: {note}"));
    let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    if fs::metadata(SETTINGS).is_err_and(is_denied) {
        tell("acting on this folder; for the installed site, use sudo");
        return None;
    }
    let local = Path::new(Config::DEFAULT_FILE).canonicalize();
    if local.is_ok_and(|local| local != Path::new(SETTINGS)) {
        tell("acting on the installed site; for this folder's, add --config config.toml");
    }
    Some(SETTINGS.into())
}

/// The user that the installed server runs as, for root to act for.
pub struct ServerUser(User);

impl ServerUser {
    /// Returns the user, if root is acting on the installed site.
    pub fn for_settings(path: &Path) -> Option<ServerUser> {
        let applies = path == Path::new(SETTINGS) && unistd::geteuid().is_root();
        applies.then(|| User::from_name(USER).ok()?.map(ServerUser))?
    }

    /// Gives the user the files that root has made in the server's folder.
    pub fn take_files(&self) -> io::Result<()> {
        let entries = fs::read_dir(STATE).into_iter().flatten().flatten();
        let paths = entries.map(|entry| entry.path()).chain([STATE.into()]);
        let (user, group) = (self.0.uid.as_raw(), self.0.gid.as_raw());
        paths
            .filter(|path| path.exists())
            .try_for_each(|path| lchown(path, Some(user), Some(group)))
    }

    /// Gives up root for good.
    pub fn switch_to(&self) -> io::Result<()> {
        unistd::setgroups(&[])?;
        unistd::setgid(self.0.gid)?;
        Ok(unistd::setuid(self.0.uid)?)
    }
}

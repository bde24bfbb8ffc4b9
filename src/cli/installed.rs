//! What the binary knows of the Debian package, so that `sudo ssh2048 …` acts on the installed site.

use std::fs::Permissions;
use std::io::{self, Write};
use std::os::unix::fs::{PermissionsExt, lchown};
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

    /// Lets the user have files that root has made. Those beside the settings stay root's, and the
    /// user may only read them.
    pub fn take_files(&self, files: &[PathBuf]) -> io::Result<()> {
        let (user, group) = (Some(self.0.uid.as_raw()), Some(self.0.gid.as_raw()));
        for file in files {
            if file.parent() == Path::new(SETTINGS).parent() {
                lchown(file, None, group)?;
                fs::set_permissions(file, Permissions::from_mode(0o640))?;
                continue;
            }
            lchown(file, user, group)?;
            for folder in file.ancestors().filter(|path| path.starts_with(STATE)) {
                lchown(folder, user, group)?;
            }
        }
        Ok(())
    }

    /// Does `work` as the user, and then is root again. So nothing that the server has put into its
    /// folder is opened by root.
    pub async fn act_for<T>(&self, work: impl Future<Output = T>) -> io::Result<T> {
        unistd::setgroups(&[])?;
        unistd::setegid(self.0.gid)?;
        unistd::seteuid(self.0.uid)?;
        let done = work.await;
        unistd::seteuid(unistd::getuid())?;
        unistd::setegid(unistd::getgid())?;
        Ok(done)
    }

    /// Gives up root for good.
    pub fn switch_to(&self) -> io::Result<()> {
        unistd::setgroups(&[])?;
        unistd::setgid(self.0.gid)?;
        Ok(unistd::setuid(self.0.uid)?)
    }
}

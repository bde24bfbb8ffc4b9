//! Writing a site's files and its backups, without overwriting anyone's work.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use crate::config::SettingsFile;

/// Writes a file that only its owner can read. It fails with `AlreadyExists` if there is one.
pub(super) fn write_new(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.with_file_name(".");
    fs::create_dir_all(folder.components()).map_err(io::Error::other)?;
    let mut file = File::options()
        .write(true)
        .create_new(true)
        .mode(0o600)
        .open(path)?;
    let written = file.write_all(content).and_then(|()| file.sync_all());
    if written.is_err() {
        let _ = fs::remove_file(path);
    }
    sync_folder_of(path);
    written
}

/// Gives a finished draft its name. It fails with `AlreadyExists` if another file has that.
pub fn name_draft(draft: &Path, path: &Path) -> io::Result<()> {
    File::open(draft)?.sync_all()?;
    // Taking the name first means that the rename replaces nothing but our own empty file.
    File::create_new(path)?;
    fs::rename(draft, path)?;
    sync_folder_of(path);
    Ok(())
}

/// Makes a new name survive a power cut. Not every file system can sync a folder.
fn sync_folder_of(path: &Path) {
    let _ = File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all());
}

/// Writes settings as [`write_new`] does, or else in the place of the package's unchanged ones.
pub(crate) fn write_settings(path: &Path, text: &[u8]) -> io::Result<()> {
    if path.exists() && SettingsFile::is_place_free(path) {
        let mut file = File::create(path)?;
        return file.write_all(text).and_then(|()| file.sync_all());
    }
    write_new(path, text)
}

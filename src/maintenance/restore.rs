//! Bringing a site back from a backup, without overwriting anything.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::Progress;
use super::backup::{open_backup, unreadable_backup};
use super::new_file::{write_new, write_settings};
use super::site_files::SiteFiles;
use crate::config::{Config, Database, SettingsFile};
use crate::error::ServerError;
use crate::store::{self, Access, Store};

type WriteFile = fn(&Path, &[u8]) -> io::Result<()>;

/// What a restore has done.
pub struct Restored {
    /// The settings that the site will start with.
    pub config: Config,
    /// How many rows the database has been given.
    pub rows: u64,
    /// Each of the backup's files, with what it is.
    pub files: Vec<(&'static str, Placed)>,
    /// Whether the backup has a host key. Those of 0.1.0 and 0.2.0 do not.
    pub has_host_key: bool,
    /// The settings that named files or servers of the site's old home, and have been changed.
    pub moved_settings: Vec<&'static str>,
    /// Whether only members will get in.
    pub is_members_only: bool,
}

impl Restored {
    /// Lists the files that the restore has made.
    pub fn new_files(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for (_, placed) in &self.files {
            if let Placed::At(path) | Placed::Beside { copy: path, .. } = placed {
                paths.push(path.clone());
            }
        }
        if let Database::Sqlite(file) = &self.config.database {
            paths.extend([file.clone(), file.with_added_extension("lock")]);
        }
        paths
    }
}

/// Where one of a backup's files has gone.
pub enum Placed {
    /// It has been written in its place.
    At(PathBuf),
    /// The same file was there already.
    Found(PathBuf),
    /// A different file has its place, and stays.
    Beside {
        /// Where the file belongs.
        place: PathBuf,
        /// Where it has been written.
        copy: PathBuf,
    },
}

/// Loads a backup into the configured database, which must be new, and returns the number of rows.
/// The host key and the members file go where `config` has them, or beside a different file that is
/// there. Invitations and link codes are withdrawn.
pub async fn restore(
    config: &Config,
    file: &Path,
    progress: Progress<'_>,
) -> Result<u64, ServerError> {
    Ok(restore_site(config.clone(), None, file, progress)
        .await?
        .rows)
}

/// Restores as [`restore`] does, and also puts the backup's settings at `settings_path`, for which
/// `local` has been loaded. Settings that someone has written there stay in force.
pub async fn restore_site(
    local: Config,
    settings_path: Option<&Path>,
    file: &Path,
    progress: Progress<'_>,
) -> Result<Restored, ServerError> {
    let source = open_backup(file).await?;
    let restoring = async {
        let files = store::backup::files_in(&source).await;
        let files = SiteFiles::from_named(files.map_err(unreadable_backup(file))?);
        Plan::new(local, settings_path, files)?
            .carry_out(&source, progress)
            .await
    };
    let restored = restoring.await;
    source.close().await;
    restored
}

struct Plan<'a> {
    config: Config,
    files: SiteFiles,
    settings_path: Option<&'a Path>,
    members_path: Option<PathBuf>,
    moved_settings: Vec<&'static str>,
}

impl<'a> Plan<'a> {
    fn new(
        local: Config,
        settings_path: Option<&'a Path>,
        mut files: SiteFiles,
    ) -> Result<Plan<'a>, ServerError> {
        let mut config = local;
        let mut members_path = config.members_file.clone();
        let mut moved_settings = Vec::new();
        if let Some((path, text)) = settings_path.zip(files.settings.as_mut()) {
            let mut settings = SettingsFile::new(&String::from_utf8_lossy(text));
            // A site that is restored where it was keeps the paths that it had.
            if settings.text() != config.source.text() {
                moved_settings = settings.move_to(path, &config);
            }
            let restored = Config::from_text(settings.text(), path);
            members_path = members_path.or(restored
                .as_ref()
                .ok()
                .and_then(|it| it.members_file.clone()));
            *text = settings.text().into();
            if SettingsFile::is_place_free(path) {
                config = restored.map_err(|cause| {
                    let cure = format!("write your own in {}, and restore again", path.display());
                    ServerError::new(
                        "cannot use the backup's settings",
                        format!("{cause}; {cure}"),
                    )
                })?;
            } else {
                moved_settings.clear();
            }
        }
        Ok(Plan {
            config,
            files,
            settings_path,
            members_path,
            moved_settings,
        })
    }

    /// Writes the files between the copy of the database and its commit. So a database that refuses
    /// the copy leaves no files, and a restore that a file has stopped can be run again.
    async fn carry_out(
        self,
        source: &Store,
        progress: Progress<'_>,
    ) -> Result<Restored, ServerError> {
        let database = &self.config.database;
        let refused = |cause| ServerError::new(format!("cannot restore into {database}"), cause);
        if *database == Database::Memory {
            return Err(ServerError::new(
                "cannot restore into :memory:",
                "point `database` at a file or at PostgreSQL",
            ));
        }
        let members_only = self.config.members_only_or_marked();
        let target = Store::open(database, Access::Restore)
            .await
            .map_err(refused)?;
        let copying = async {
            let draft =
                store::backup::restore(source, &target, members_only == Some(true), progress);
            let draft = draft.await.map_err(refused)?;
            let files = self.place_files()?;
            let rows = draft.commit().await.map_err(refused)?;
            let is_closed = async { target.read().await?.is_members_only().await };
            Ok((files, rows, is_closed.await.map_err(refused)?))
        };
        let copied = copying.await;
        target.close().await;
        let (files, rows, is_closed) = copied?;
        Ok(Restored {
            config: self.config,
            rows,
            files,
            has_host_key: self.files.host_key.is_some(),
            moved_settings: self.moved_settings,
            is_members_only: members_only.unwrap_or(is_closed),
        })
    }

    fn place_files(&self) -> Result<Vec<(&'static str, Placed)>, ServerError> {
        let SiteFiles {
            host_key,
            settings,
            members,
        } = &self.files;
        let mut placed = Vec::new();
        for (what, path, content, write) in [
            (
                "host key",
                Some(&*self.config.host_key),
                host_key,
                write_new as WriteFile,
            ),
            ("members", self.members_path.as_deref(), members, write_new),
            ("settings", self.settings_path, settings, write_settings),
        ] {
            if let Some((path, content)) = path.zip(content.as_deref()) {
                let written = place(path, content, write);
                placed.push((what, written.map_err(ServerError::file("write", path))?));
            }
        }
        Ok(placed)
    }
}

/// Writes a file at `path`, or else at the first free name after `path.restored`.
fn place(path: &Path, content: &[u8], write: WriteFile) -> io::Result<Placed> {
    let mut copy = path.to_owned();
    let is_new = loop {
        match write(&copy, content) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
            Err(_) if fs::read(&copy).is_ok_and(|there| there == content) => break false,
            Err(_) => copy = copy.with_added_extension("restored"),
            Ok(()) => break true,
        }
    };
    Ok(match copy == path {
        true if is_new => Placed::At(copy),
        true => Placed::Found(copy),
        false => Placed::Beside {
            place: path.to_owned(),
            copy,
        },
    })
}

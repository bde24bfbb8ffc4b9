//! The backup that a server writes each day, into `[backups] folder`.
//!
//! The work has a thread of low priority and connections of its own, so that neither a slow folder nor a
//! long copy holds up play. Nothing waits for that thread.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Builder;
use tokio::sync::oneshot;
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use super::backup::write_backup;
use super::verify::check_backup;
use crate::config::Config;
use crate::error::ServerError;
use crate::service::site::backups::{self, BackupTurn, Failure};
use crate::service::site::status::status;
use crate::service::{Services, spawn_low_priority};
use crate::store::StoreError;

const CHECK_EVERY: Duration = Duration::from_secs(2);
const NICENESS: i32 = 10;
/// A backup leaves at least this much of its disk free, since the database may be on it too.
const SPARE_BYTES: u64 = 64 << 20;

const GOOD: &str = ".db";
/// The ending of a whole copy of a site that has lost a file, or in which some game does not replay.
const DAMAGED: &str = ".damaged.db";
/// The ending of a file that has not been verified yet.
const UNVERIFIED: &str = ".unverified";

/// Writes each backup that is due, unless another server is first. It runs until it is dropped.
pub(crate) async fn run(services: Arc<Services>) {
    let mut earlier: Option<Arc<Config>> = None;
    loop {
        let config = services.settings().config().clone();
        let is_reloaded = earlier.as_ref().is_none_or(|it| !Arc::ptr_eq(it, &config));
        // The saver already reports an outage.
        if write_if_due(&services, &config, is_reloaded).await.is_ok() {
            earlier = Some(config);
        }
        sleep(CHECK_EVERY).await;
    }
}

async fn write_if_due(
    services: &Services,
    config: &Arc<Config>,
    is_reloaded: bool,
) -> Result<(), StoreError> {
    let Some(folder) = &config.backups.folder else {
        return Ok(());
    };
    let last = backups::last(services).await?;
    // New settings may have cured a failure. Or they may name an empty folder, though with other
    // servers, the backups may rightly be in theirs.
    let mut is_wanted = is_reloaded && last.error.is_some();
    if is_reloaded && status(services).servers == 1 {
        let (folder, tag) = (folder.clone(), last.tag.clone());
        let is_empty = spawn_blocking(move || own_files(&folder, &tag, |it| it == GOOD).is_empty());
        is_wanted |= is_empty.await.unwrap_or(false);
    }
    if let Some(mut turn) = backups::take_turn(services, last, is_wanted).await? {
        let writing = on_own_thread(config.clone(), folder.clone(), turn.clone());
        let outcome = backups::keep_turn(services, &mut turn, writing).await;
        while backups::finish(services, &turn, &outcome).await.is_err() {
            sleep(CHECK_EVERY).await;
        }
    }
    Ok(())
}

async fn on_own_thread(
    config: Arc<Config>,
    folder: PathBuf,
    turn: BackupTurn,
) -> Result<(), Failure> {
    let (sender, written) = oneshot::channel();
    let work = move || {
        if let Ok(runtime) = Builder::new_current_thread().enable_all().build() {
            let _ = sender.send(runtime.block_on(write(&config, &folder, &turn)));
        }
    };
    let _ = spawn_low_priority("backup", NICENESS, work);
    let failure = match written.await {
        Ok(Ok((file, None))) => {
            tracing::info!(file = %file.display(), "wrote and verified the daily backup");
            return Ok(());
        }
        Ok(Ok((file, Some(flaw)))) => {
            Failure::Lasting(format!("{} is kept, but {flaw}", file.display()))
        }
        Ok(Err(error)) => Failure::Passing(error.to_string()),
        Err(_) => Failure::Passing("its thread could not run".to_owned()),
    };
    tracing::error!(
        error = failure.text(),
        "the daily backup failed; play goes on"
    );
    Err(failure)
}

/// Writes and verifies a backup, and deletes the older ones of its kind. Returns its path, and what
/// keeps it from being a good one.
async fn write(
    config: &Config,
    folder: &Path,
    turn: &BackupTurn,
) -> Result<(PathBuf, Option<String>), ServerError> {
    let failed = ServerError::file("back up to", folder);
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(folder)
        .map_err(&failed)?;
    let tag = &turn.stored.tag;
    let stem = prefix(tag) + &turn.started_at.rfc_3339().replace(':', "");
    // A server that was stopped during a backup has left its draft.
    delete_all_but(0, own_files(folder, tag, |it| it.starts_with(UNVERIFIED)));
    let prune = |ending| {
        if config.backups.keep > 0 {
            delete_all_but(
                config.backups.keep as usize,
                own_files(folder, tag, |it| it == ending),
            );
        }
    };
    // This makes room if `keep` has been lowered.
    prune(GOOD);
    let disk = rustix::fs::statvfs(folder).map_err(|error| failed(error.into()))?;
    let (free, needed) = (
        disk.f_bavail.saturating_mul(disk.f_frsize),
        turn.database_bytes + SPARE_BYTES,
    );
    // Some network file systems report no size at all.
    if disk.f_blocks > 0 && free < needed {
        let problem = format!(
            "it has {} MiB free, and needs {}; make room, or lower `keep`",
            free >> 20,
            needed >> 20
        );
        return Err(failed(std::io::Error::other(problem)));
    }

    let draft = folder.join(stem.clone() + UNVERIFIED);
    let contents = write_backup(config, &draft, &mut |_, _| {}).await?;
    let mut damaged = 0;
    let count = |_, _, is_removed: bool| damaged += u64::from(!is_removed);
    let verified = check_backup(&draft, count, &mut |_, _| {}).await;
    let flaw = match contents.missing.first() {
        Some(file) => Some(format!("it lacks {}; put that file back", file.display())),
        None => (damaged > 0)
            .then(|| format!("{damaged} of its games did not replay; `ssh2048 verify` lists them")),
    };
    let ending = if flaw.is_none() { GOOD } else { DAMAGED };
    let file = folder.join(stem + ending);
    let named = verified.and_then(|_| fs::rename(&draft, &file).map_err(&failed));
    if named.is_err() {
        let _ = fs::remove_file(&draft);
    }
    named?;
    prune(ending);
    Ok((file, flaw))
}

fn prefix(tag: &str) -> String {
    format!("ssh2048-{tag}-")
}

/// Lists the site's own files that have such an ending, oldest first.
fn own_files(folder: &Path, tag: &str, is_of_kind: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    const TIME_LENGTH: usize = "2027-01-04T120000Z".len();
    let is_own = |name: &String| {
        let rest = name.strip_prefix(&prefix(tag));
        let parts = rest.and_then(|rest| rest.split_at_checked(TIME_LENGTH));
        parts.is_some_and(|(time, ending)| time.ends_with('Z') && is_of_kind(ending))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.flat_map(|entry| entry.file_name().into_string());
    let mut own = Vec::from_iter(names.filter(is_own).map(|name| folder.join(name)));
    own.sort();
    own
}

fn delete_all_but(newest: usize, files: Vec<PathBuf>) {
    for file in files.iter().rev().skip(newest) {
        if let Err(error) = fs::remove_file(file) {
            tracing::warn!(file = %file.display(), %error, "cannot delete an old backup");
        }
    }
}

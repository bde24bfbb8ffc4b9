//! `backup`, `restore` and `verify`, on a file or on a pipe.

use std::fs::{File, Permissions};
use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use ssh2048::config::SiteAccess;
use ssh2048::internals::{
    Contents, Placed, Restored, count, name_draft, restore_site, write_backup,
};
use ssh2048::{Config, maintenance};
use tempfile::{NamedTempFile, TempDir};

use super::installed::ServerUser;
use super::setup::print_rows;

const PIPE: &str = "-";

/// Returns a private folder, and a path in it. SQLite cannot read or write a pipe, so a backup passes
/// through there.
fn scratch_file() -> anyhow::Result<(TempDir, PathBuf)> {
    let mut builder = tempfile::Builder::new();
    builder
        .prefix("ssh2048-")
        .permissions(Permissions::from_mode(0o700));
    // /tmp is often in memory, and too small.
    let place = std::env::var_os("TMPDIR").unwrap_or("/var/tmp".into());
    let folder = builder
        .tempdir_in(place)
        .context("cannot make a scratch folder; set TMPDIR")?;
    let file = folder.path().join("backup");
    Ok((folder, file))
}

/// Returns the path to read a backup at, which stays good until the folder is dropped.
fn receive(file: &Path) -> anyhow::Result<(Option<TempDir>, PathBuf)> {
    if file != Path::new(PIPE) {
        return Ok((None, file.into()));
    }
    if io::stdin().is_terminal() {
        bail!("- reads a backup from a pipe; send one, or name its file");
    }
    let (folder, copy) = scratch_file()?;
    let copied = File::create_new(&copy).and_then(|mut copy| io::copy(&mut io::stdin(), &mut copy));
    if copied.context("cannot hold the backup; set TMPDIR to a folder with room for it")? == 0 {
        bail!("no backup came on standard input");
    }
    Ok((Some(folder), copy))
}

/// Makes a backup in a file that has no name, so that nothing is left if this process is killed.
async fn unnamed_backup(config: &Config) -> anyhow::Result<(File, Contents<'_>)> {
    let (_folder, scratch) = scratch_file()?;
    let contents = write_backup(config, &scratch, &mut progress("rows")).await?;
    Ok((File::open(scratch)?, contents))
}

/// Writes a backup. With a `user`, root only copies what that user has made.
pub async fn back_up(
    config: &Config,
    file: &Path,
    user: Option<&ServerUser>,
) -> anyhow::Result<()> {
    let is_piped = file == Path::new(PIPE);
    if is_piped && io::stdout().is_terminal() {
        bail!("- writes a backup to a pipe; add one, or name a file");
    }
    let place = if is_piped {
        "standard output".to_owned()
    } else {
        file.display().to_string()
    };
    let Contents { rows, missing } = if !is_piped && user.is_none() {
        write_backup(config, file, &mut progress("rows")).await?
    } else {
        if !is_piped && file.symlink_metadata().is_ok() {
            bail!("{place} exists, and nothing is ever overwritten; choose another name");
        }
        let (mut whole, contents) = match user {
            Some(user) => user.act_for(unnamed_backup(config)).await??,
            None => unnamed_backup(config).await?,
        };
        let copied = match is_piped {
            true => io::copy(&mut whole, &mut io::stdout()).and_then(|_| io::stdout().flush()),
            false => copy_whole(&mut whole, file),
        };
        copied.with_context(|| format!("cannot back up to {place}"))?;
        contents
    };
    let mut out: Box<dyn Write> = if is_piped {
        Box::new(io::stderr())
    } else {
        Box::new(io::stdout())
    };
    writeln!(out, "Backed up {} to {place}.", count(rows, "row"))?;
    if missing.is_empty() {
        writeln!(
            out,
            "It holds the host key and the settings too, so keep it private."
        )?;
    }
    for file in missing {
        writeln!(out, "It lacks {}, which is not there.", file.display())?;
    }
    Ok(())
}

/// Copies to a new file, which gets its name only when it is whole.
fn copy_whole(from: &mut File, to: &Path) -> io::Result<()> {
    let mut draft = NamedTempFile::new_in(to.with_file_name("."))?;
    io::copy(from, &mut draft)?;
    name_draft(draft.path(), to)
}

pub async fn restore(local: Config, settings: &Path, file: &Path) -> anyhow::Result<Restored> {
    let (_scratch, file) = receive(file)?;
    Ok(restore_site(local, Some(settings), &file, &mut progress("rows")).await?)
}

/// Says what a restore has put where, and what is left to do.
pub fn report(restored: &Restored) -> io::Result<()> {
    let Restored { config, files, .. } = restored;
    let mut rows = vec![("database", config.database.to_string())];
    let mut notes = Vec::new();
    for (what, placed) in files {
        rows.push((
            what,
            match placed {
                Placed::At(path) => path.display().to_string(),
                Placed::Found(path) => format!("{}, which was there already", path.display()),
                Placed::Beside { place, copy } => {
                    let (place, copy) = (place.display(), copy.display());
                    notes.push(format!(
                    "{place} differs from the backup's, and stays in force. For the same {what} as \
                     before, run:\n    mv {copy} {place}"
                ));
                    copy.to_string()
                }
            },
        ));
    }
    if !restored.has_host_key {
        let place = config.host_key.display();
        notes.push(format!(
            "This backup has no host key. Put the site's own at {place},\nwith mode 0600 and the server's user as its owner."
        ));
    }
    if !restored.moved_settings.is_empty() {
        let names = restored.moved_settings.join(", ");
        notes.push(format!(
            "These settings were changed to fit this place: {names}."
        ));
    }
    if let Some(folder) = &config.backups.folder {
        notes.push(format!(
            "Its daily backups go to {}, and the older ones there stay.",
            folder.display()
        ));
    }
    notes.push(access_note(restored).to_owned());
    print_rows(&format!("Restored {}.", count(restored.rows, "row")), rows)?;
    writeln!(
        io::stdout(),
        "\n{}\n\
         Invitations and link codes are withdrawn, since they may have been used.\n\
         All that was done after the backup is undone. Tell your players, and repeat the bans,\n\
         revocations, removals and erasures that the server's log lists.",
        notes.join("\n")
    )
}

fn access_note(restored: &Restored) -> &'static str {
    if restored.is_members_only {
        "The site is for members. Only `access = \"open\"` opens it."
    } else if restored.config.access == SiteAccess::Open {
        "The settings have `access = \"open\"`, which opens the site to all.\n\
         For a club, change it to `access = \"members\"`."
    } else {
        "The site will be open to all. For a club, set `access = \"members\"` before you start."
    }
}

pub async fn verify(config: &Config, backup: Option<&Path>) -> anyhow::Result<()> {
    let mut out = io::stdout();
    let mut mismatches = 0;
    let report = |mismatch| {
        mismatches += 1;
        let _ = writeln!(out, "{mismatch}");
    };
    let mut progress = progress("games");
    let games = match backup {
        Some(file) => {
            let (_scratch, file) = receive(file)?;
            maintenance::verify_backup(&file, report, &mut progress).await?
        }
        None => maintenance::verify(config, report, &mut progress).await?,
    };
    let games = count(games, "game");
    if mismatches > 0 {
        bail!("{mismatches} of {games} did not replay as stored; `admin remove ID` unranks one");
    }
    writeln!(out, "Replayed {games}. Every score follows from its moves.")?;
    Ok(())
}

/// Returns a function that reports progress on standard error about once a second, so a short run
/// says nothing.
fn progress(unit: &'static str) -> impl FnMut(u64, u64) {
    let mut reported_at = Instant::now();
    move |done, total| {
        if reported_at.elapsed() >= Duration::from_secs(1) {
            reported_at = Instant::now();
            let _ = writeln!(
                io::stderr(),
                "{:>3}%  {done} of {total} {unit}",
                100 * done / total.max(1)
            );
        }
    }
}

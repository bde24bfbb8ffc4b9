//! `backup`, `restore` and `verify`, on a file or on a pipe.

use std::fs::{File, Permissions};
use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use ssh2048::config::SiteAccess;
use ssh2048::internals::{Placed, Restored, SiteFiles, count, restore_site};
use ssh2048::{Config, maintenance};
use tempfile::TempDir;

use super::setup::print_rows;

const PIPE: &str = "-";

/// Returns a private folder, and a path in it. SQLite cannot read or write a pipe, so a backup passes
/// through there.
fn scratch_file() -> anyhow::Result<(TempDir, PathBuf)> {
    let mut builder = tempfile::Builder::new();
    builder
        .prefix("ssh2048-")
        .permissions(Permissions::from_mode(0o700));
    let folder = builder
        .tempdir()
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

pub async fn back_up(config: &Config, file: &Path) -> anyhow::Result<()> {
    let mut progress = progress("rows");
    let (rows, place, mut out): (_, _, Box<dyn Write>) = if file == Path::new(PIPE) {
        if io::stdout().is_terminal() {
            bail!("- writes a backup to a pipe; add one, or name a file");
        }
        let (folder, scratch) = scratch_file()?;
        let rows = maintenance::backup(config, &scratch, &mut progress).await?;
        let mut whole = File::open(scratch)?;
        // The open file needs no name, so nothing is left if this process is killed from here on.
        drop(folder);
        let sent = io::copy(&mut whole, &mut io::stdout()).and_then(|_| io::stdout().flush());
        sent.context("the backup was not sent whole")?;
        (rows, "standard output".to_owned(), Box::new(io::stderr()))
    } else {
        let rows = maintenance::backup(config, file, &mut progress).await?;
        (rows, file.display().to_string(), Box::new(io::stdout()))
    };
    writeln!(out, "Backed up {} to {place}.", count(rows, "row"))?;
    let missing = SiteFiles::read(config)?.missing(config);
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

pub async fn restore(local: Config, settings: &Path, file: &Path) -> anyhow::Result<()> {
    let (_scratch, file) = receive(file)?;
    let restored = restore_site(local, Some(settings), &file, &mut progress("rows")).await?;
    let Restored { config, files, .. } = &restored;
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
    if !files.iter().any(|(what, _)| *what == "host key") {
        let place = config.host_key.display();
        notes.push(format!(
            "This backup has no host key. Put the site's own at {place}"
        ));
    }
    if !restored.moved_settings.is_empty() {
        let names = restored.moved_settings.join(", ");
        notes.push(format!(
            "These settings were changed to fit this place: {names}."
        ));
    }
    notes.push(access_note(&restored).to_owned());
    print_rows(&format!("Restored {}.", count(restored.rows, "row")), rows)?;
    writeln!(
        io::stdout(),
        "\n{}\n\
         Invitations and link codes are withdrawn, since they may have been used.\n\
         All that was done after the backup is undone. Tell your players, and repeat the bans,\n\
         revocations, removals and erasures that the server's log lists.",
        notes.join("\n")
    )?;
    Ok(())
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

//! The `ssh2048` binary: its flags, its subcommands and its signals.

mod logging;

use std::io::Write;
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use clap::{Parser, Subcommand};
use listenfd::ListenFd;
use sd_notify::NotifyState;
use ssh2048::config::{ConfigError, LogFormat, SiteAccess};
use ssh2048::internals::{AdminOutcome, count, run_admin};
use ssh2048::{Config, Server, maintenance};
use tokio::runtime::{Builder, Runtime};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Notify;

/// Multiplayer 2048 over SSH. With no command, serves until SIGTERM or SIGINT.
/// SIGUSR1 stops it once its races have ended.
#[derive(Clone, Parser)]
#[command(version)]
struct Flags {
    /// The settings [default: config.toml, if there is one here]
    #[arg(long, value_name = "FILE", global = true)]
    config: Option<PathBuf>,
    /// Where to listen, like 0.0.0.0:2048; may be repeated
    #[arg(long, value_name = "ADDR", global = true, value_parser = listen_address)]
    listen: Vec<SocketAddr>,
    #[command(subcommand)]
    command: Option<CliCommand>,
}

#[derive(Clone, Subcommand)]
enum CliCommand {
    /// Find what would stop the start, without serving or changing anything
    Check,
    /// Write a consistent SQLite copy of the database, even while a server runs
    Backup { file: PathBuf },
    /// Load a backup into an empty database, of either engine
    Restore { file: PathBuf },
    /// Replay every stored game, and report any whose score does not follow from its moves
    Verify {
        /// A backup to check, in place of the database
        file: Option<PathBuf>,
    },
    /// Run an admin command on the server that is running here; `admin help` lists them
    #[command(disable_help_flag = true)]
    Admin {
        #[arg(
            value_name = "COMMAND",
            trailing_var_arg = true,
            allow_hyphen_values = true
        )]
        words: Vec<String>,
    },
}

fn listen_address(text: &str) -> Result<SocketAddr, &'static str> {
    let expected = "give an IP address and a port, like 0.0.0.0:2048 or 127.0.0.1:2048";
    text.parse().map_err(|_| expected)
}

impl Flags {
    /// Parses the flags. clap leaves all that follows `admin` to that command, so `--config` is
    /// taken out of its words here.
    fn read() -> Flags {
        let mut flags = Flags::parse();
        let Some(CliCommand::Admin { words }) = &mut flags.command else {
            return flags;
        };
        let is_config = |word: &String| word == "--config" || word.starts_with("--config=");
        if let Some(index) = words.iter().position(is_config) {
            match words.remove(index).split_once('=') {
                Some((_, file)) => flags.config = Some(file.into()),
                None if index < words.len() => flags.config = Some(words.remove(index).into()),
                None => {}
            }
        }
        flags
    }

    /// Loads the settings. Once the default file has been found it counts as named, so a later
    /// reload fails if it is gone.
    fn load_config(&mut self) -> Result<Config, ConfigError> {
        let default_file = Path::new(Config::DEFAULT_FILE);
        if self.config.is_none() && default_file.symlink_metadata().is_ok() {
            self.config = Some(default_file.into());
        }
        let mut config = Config::load(self.config.as_deref())?;
        if !self.listen.is_empty() {
            config.listen.clone_from(&self.listen);
        }
        Ok(config)
    }
}

fn main() -> ExitCode {
    start(Flags::read()).unwrap_or_else(|error| {
        let _ = writeln!(std::io::stderr(), "ssh2048: {error:#}");
        ExitCode::FAILURE
    })
}

fn start(mut flags: Flags) -> anyhow::Result<ExitCode> {
    let config = flags.load_config()?;
    logging::start(config.log_format);
    let sockets = inherited_sockets().context("cannot use the sockets that systemd passed")?;
    let runtime = runtime().context("cannot start threads")?;
    let result = runtime.block_on(run(&flags, config, sockets));
    // A name look-up for an unreachable database must not hold up the exit.
    runtime.shutdown_background();
    result
}

/// Takes the sockets that systemd has passed. This changes the environment, so it must come before
/// any thread starts.
fn inherited_sockets() -> std::io::Result<Vec<TcpListener>> {
    let mut passed = ListenFd::from_env();
    let taken = (0..passed.len()).map(|index| passed.take_tcp_listener(index));
    taken.filter_map(Result::transpose).collect()
}

/// Builds the runtime. On one core there is no work to share out, and the simpler scheduler costs
/// less.
fn runtime() -> std::io::Result<Runtime> {
    let one_core = std::thread::available_parallelism().is_ok_and(|cores| cores.get() == 1);
    let mut builder = if one_core {
        Builder::new_current_thread()
    } else {
        Builder::new_multi_thread()
    };
    builder.enable_all().build()
}

async fn run(flags: &Flags, config: Config, sockets: Vec<TcpListener>) -> anyhow::Result<ExitCode> {
    match &flags.command {
        None if config.log_format == LogFormat::Json => {
            if let Err(error) = serve(flags, config, sockets).await {
                tracing::error!(error = format!("{error:#}"), "stopped");
                return Ok(ExitCode::FAILURE);
            }
        }
        None => serve(flags, config, sockets).await?,
        Some(CliCommand::Check) => check(flags, &config).await?,
        Some(CliCommand::Backup { file }) => {
            let rows = maintenance::backup(&config, file, &mut progress("rows")).await?;
            writeln!(
                std::io::stdout(),
                "Backed up {} to {}.\nCopy the host key too: {}",
                count(rows, "row"),
                file.display(),
                config.host_key.display()
            )?;
            if let Some(mark) = maintenance::members_mark(&config) {
                let mark = mark.display();
                writeln!(
                    std::io::stdout(),
                    "Keep {mark} beside it, so that the site stays closed."
                )?;
            }
        }
        Some(CliCommand::Restore { file }) => restore(&config, file).await?,
        Some(CliCommand::Verify { file }) => verify(&config, file.as_deref()).await?,
        Some(CliCommand::Admin { words }) => return admin(&config, words).await,
    }
    Ok(ExitCode::SUCCESS)
}

async fn restore(config: &Config, backup: &Path) -> anyhow::Result<()> {
    let rows = maintenance::restore(config, backup, &mut progress("rows")).await?;
    let access = if maintenance::is_members_only(config).await? {
        "The site is for members. Only `access = \"open\"` opens it."
    } else if config.access == SiteAccess::Open {
        "The settings have `access = \"open\"`, which opens the site to all.\n\
         For a club, change it to `access = \"members\"`."
    } else {
        "The site will be open to all. For a club, set `access = \"members\"` before you start."
    };
    writeln!(
        std::io::stdout(),
        "Restored {} into {}.\n\
         The host key belongs at {}\n\
         {access}\n\
         Invitations and link codes are withdrawn, since they may have been used.\n\
         All that was done after the backup is undone. Tell your players, and repeat the bans,\n\
         revocations, removals and erasures that the server's log lists.",
        count(rows, "row"),
        config.database,
        config.host_key.display()
    )?;
    Ok(())
}

async fn verify(config: &Config, backup: Option<&Path>) -> anyhow::Result<()> {
    let mut out = std::io::stdout();
    let mut mismatches = 0;
    let report = |mismatch| {
        mismatches += 1;
        let _ = writeln!(out, "{mismatch}");
    };
    let mut progress = progress("games");
    let games = match backup {
        Some(file) => maintenance::verify_backup(file, report, &mut progress).await?,
        None => maintenance::verify(config, report, &mut progress).await?,
    };
    let games = count(games, "game");
    if mismatches > 0 {
        bail!("{mismatches} of {games} did not replay as stored; `admin remove ID` unranks one");
    }
    writeln!(out, "Replayed {games}. Every score follows from its moves.")?;
    Ok(())
}

async fn admin(config: &Config, words: &[String]) -> anyhow::Result<ExitCode> {
    let tell = |line: &str| drop(std::io::stderr().write_all(line.as_bytes()));
    let AdminOutcome { text, status } = run_admin(config, words, tell).await?;
    // A reader that has had enough, as `head` does, is no failure of the command.
    let _ = match status {
        0 => std::io::stdout().write_all(text.as_bytes()),
        _ => std::io::stderr().write_all(text.as_bytes()),
    };
    Ok(status.into())
}

async fn check(flags: &Flags, config: &Config) -> anyhow::Result<()> {
    let report = ssh2048::check(config).await?;
    let file = match &flags.config {
        Some(file) => std::path::absolute(file)?.display().to_string(),
        None => format!("none, as there is no {} here", Config::DEFAULT_FILE),
    };
    let listen: Vec<_> = config.listen.iter().map(ToString::to_string).collect();
    let mut rows = vec![("file", file), ("listen", listen.join(", "))];
    rows.extend(config.metrics_listen.map(|at| ("metrics", at.to_string())));
    rows.extend(config.web_listen.map(|at| ("web", at.to_string())));
    let links = config.web_address.as_ref();
    rows.extend(links.map(|address| ("links", address.to_string())));
    rows.push(("host key", config.host_key.display().to_string()));
    if report.fingerprints.is_empty() {
        rows.push(("", "not there yet; the first start makes it".to_owned()));
    }
    rows.extend(report.fingerprints.into_iter().map(|print| ("", print)));
    rows.push(("database", config.database.to_string()));
    rows.extend(
        config
            .bus
            .iter()
            .map(|address| ("bus", address.to_string())),
    );
    rows.push(("admins", count(config.admins.len() as u64, "admin key")));
    let access = if report.is_members_only {
        "members only"
    } else {
        "open to all"
    };
    rows.push(("access", access.to_owned()));
    if let Some(file) = &config.members_file {
        let keys = count(report.member_keys as u64, "key");
        rows.push(("members", format!("{keys} in {}", file.display())));
    }
    rows.extend(report.notes.into_iter().map(|note| ("note", note)));

    let mut out = std::io::stdout();
    writeln!(out, "The settings are valid.")?;
    for (label, value) in rows {
        writeln!(out, "{label:<10}{value}")?;
    }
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
                std::io::stderr(),
                "{:>3}%  {done} of {total} {unit}",
                100 * done / total.max(1)
            );
        }
    }
}

async fn serve(flags: &Flags, config: Config, sockets: Vec<TcpListener>) -> anyhow::Result<()> {
    // The handlers are installed first, so that a signal during the start waits for it to finish.
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hangup = signal(SignalKind::hangup())?;
    let mut drain = signal(SignalKind::user_defined1())?;
    // With a handler, passing `ulimit -f` fails one write and does not end the process.
    let _file_too_large = signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?;

    let server = keep_systemd_waiting(Server::bind_on(config, sockets)).await?;
    let reloader = server.reloader();
    let mut flags = flags.clone();
    reloader.set_source(move || flags.load_config());
    let _ = sd_notify::notify(&[NotifyState::Ready]);
    let stopping = Notify::new();
    let stopped = async {
        loop {
            tokio::select! {
                _ = terminate.recv() => break,
                _ = interrupt.recv() => break,
                // A reload reports its own failure.
                _ = hangup.recv() => drop(reloader.reload_from_source()),
                _ = drain.recv() => reloader.drain(),
            }
        }
        let _ = sd_notify::notify(&[NotifyState::Stopping]);
        stopping.notify_one();
    };
    let mut running = pin!(server.run(stopped));
    tokio::select! {
        ended = &mut running => Ok(ended?),
        () = stopping.notified() => Ok(keep_systemd_waiting(running).await?),
    }
}

/// Asks systemd for more time until `work` is done. It would otherwise kill a long migration or a
/// long last save.
async fn keep_systemd_waiting<T>(work: impl Future<Output = T>) -> T {
    const ASK_EVERY: Duration = Duration::from_secs(1);
    const MORE_MICROS: u32 = 60_000_000;
    let mut work = pin!(work);
    loop {
        if let Ok(done) = tokio::time::timeout(ASK_EVERY, &mut work).await {
            return done;
        }
        let _ = sd_notify::notify(&[NotifyState::ExtendTimeoutUsec(MORE_MICROS)]);
    }
}

//! The binary's subcommands.

mod backups;
mod flags;
mod installed;
mod logging;
mod manual;
mod serve;
mod setup;

use std::io;
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use listenfd::ListenFd;
use ssh2048::Config;
use ssh2048::config::LogFormat;
use ssh2048::internals::{HostCommand, with_servers_variables};
use tokio::runtime::{Builder, Runtime};

use self::flags::{CliCommand, Flags};
use self::installed::ServerUser;

pub fn run() -> anyhow::Result<ExitCode> {
    let mut flags = Flags::read();
    let config = flags.load_config()?;
    logging::start(config.log_format);
    let sockets = inherited_sockets().context("cannot use the sockets that systemd passed")?;
    let runtime = runtime().context("cannot start threads")?;
    let result = runtime.block_on(run_command(&flags, config, sockets));
    // A name look-up for an unreachable database must not hold up the exit.
    runtime.shutdown_background();
    result
}

/// Takes the sockets that systemd has passed. This changes the environment, so it must come before
/// any thread starts.
fn inherited_sockets() -> io::Result<Vec<TcpListener>> {
    let mut passed = ListenFd::from_env();
    let taken = (0..passed.len()).map(|index| passed.take_tcp_listener(index));
    taken.filter_map(Result::transpose).collect()
}

/// Builds the runtime. On one core there is no work to share out, and the simpler scheduler costs
/// less.
fn runtime() -> io::Result<Runtime> {
    let one_core = std::thread::available_parallelism().is_ok_and(|cores| cores.get() == 1);
    let mut builder = if one_core {
        Builder::new_current_thread()
    } else {
        Builder::new_multi_thread()
    };
    builder.enable_all().build()
}

async fn run_command(
    flags: &Flags,
    config: Config,
    sockets: Vec<TcpListener>,
) -> anyhow::Result<ExitCode> {
    // Root reads and writes the files that it names as itself, and does the rest as the server's user.
    let user = ServerUser::for_settings(flags.settings_path());
    let give_up_root = || user.as_ref().map_or(Ok(()), ServerUser::switch_to);
    let hand_over = |files: &[PathBuf]| user.as_ref().map_or(Ok(()), |user| user.take_files(files));
    match &flags.command {
        None => {
            give_up_root()?;
            let is_json = config.log_format == LogFormat::Json;
            match serve::run(flags, config, sockets).await {
                Err(error) if is_json => {
                    tracing::error!(error = format!("{error:#}"), "stopped");
                    return Ok(ExitCode::FAILURE);
                }
                served => served?,
            }
        }
        Some(CliCommand::Init { admin, members }) => {
            let path = flags.settings_path();
            let had_key = config.host_key.exists();
            let (config, fingerprint) =
                ssh2048::internals::init(&config, path, admin, *members).await?;
            let new_key = (!had_key).then(|| config.host_key.clone());
            hand_over(&Vec::from_iter(
                new_key.into_iter().chain([path.to_owned()]),
            ))?;
            give_up_root()?;
            setup::welcome(flags, &config, &fingerprint, user.is_some()).await?;
        }
        Some(CliCommand::Check) => {
            give_up_root()?;
            // The server's user must be able to read the settings too.
            setup::check(flags, &flags.clone().load_config()?).await?;
        }
        Some(CliCommand::Backup { file }) => {
            let asking = with_servers_variables(&config, flags.settings_path());
            let config = match &user {
                Some(user) => user.act_for(asking).await??,
                None => asking.await?,
            };
            backups::back_up(&config, file, user.as_ref()).await?;
        }
        Some(CliCommand::Restore { file }) => {
            let restored = backups::restore(config, flags.settings_path(), file).await;
            let restored = restored.map_err(|error| match user {
                Some(_) => anyhow!("{error:#}\nThat is the installed site. For a copy in this folder, add --config config.toml."),
                None => error,
            })?;
            hand_over(&restored.new_files())?;
            backups::report(&restored)?;
        }
        Some(CliCommand::Verify { file }) => {
            if file.is_none() {
                give_up_root()?;
            }
            backups::verify(&config, file.as_deref()).await?;
        }
        Some(CliCommand::Admin { words }) => {
            let command = HostCommand::new(words.clone())?;
            give_up_root()?;
            let status = command
                .run(&config, &mut io::stdout(), &mut io::stderr())
                .await?;
            return Ok(status.into());
        }
        Some(CliCommand::Manual { folder }) => manual::write(folder)?,
    }
    Ok(ExitCode::SUCCESS)
}

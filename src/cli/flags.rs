//! The binary's flags and subcommands. Its help, manual page and completions all follow from these.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use clap::{Parser, Subcommand};
use ssh2048::Config;
use ssh2048::config::ConfigError;

use ssh2048::internals::without_file;

use super::installed;

/// Multiplayer 2048 over SSH
///
/// With no command, it serves until SIGTERM or SIGINT. SIGHUP reloads the settings, and SIGUSR1 stops
/// it once its races have ended.
#[derive(Clone, Parser)]
#[command(version)]
pub struct Flags {
    /// The settings [default: the package's, or else config.toml, if there is one here]
    #[arg(long, value_name = "FILE", global = true)]
    pub config: Option<PathBuf>,
    /// Where to listen, like 0.0.0.0:2048; may be repeated
    #[arg(long, value_name = "ADDR", global = true, value_parser = listen_address)]
    listen: Vec<SocketAddr>,
    #[command(subcommand)]
    pub command: Option<CliCommand>,
}

#[derive(Clone, Subcommand)]
pub enum CliCommand {
    /// Write a new site's settings and host key; it overwrites nothing
    Init {
        /// A .pub or .keys file, whose keys become admins; may be repeated
        #[arg(long, value_name = "KEY_FILE")]
        admin: Vec<PathBuf>,
        /// Let in only members
        #[arg(long)]
        members: bool,
    },
    /// Find what would stop the start, without serving or changing anything
    Check,
    /// Write the database, the host key, the settings and the members to one file, even while a server runs
    Backup {
        /// A new file, or - for standard output
        file: PathBuf,
    },
    /// Bring a site back from a backup; it overwrites nothing
    Restore {
        /// The backup, or - for standard input
        file: PathBuf,
    },
    /// Replay every stored game, and report any whose score does not follow from its moves
    Verify {
        /// A backup to check in place of the database, or - for standard input
        file: Option<PathBuf>,
    },
    /// Run an admin command on the server that is running here; `admin help` lists them
    #[command(disable_help_flag = true)]
    Admin {
        /// The command and its arguments
        #[arg(
            value_name = "COMMAND",
            trailing_var_arg = true,
            allow_hyphen_values = true
        )]
        words: Vec<String>,
    },
    /// Write the manual page and the shells' completions into a folder
    #[command(hide = true)]
    Manual { folder: PathBuf },
}

fn listen_address(text: &str) -> Result<SocketAddr, &'static str> {
    let expected = "give an IP address and a port, like 0.0.0.0:2048 or 127.0.0.1:2048";
    text.parse().map_err(|_| expected)
}

impl Flags {
    /// Parses the flags. Without `--config`, the package's binary takes the package's settings.
    pub fn read() -> Flags {
        let mut flags = Flags::parse();
        flags.take_config_from_admin();
        flags.config = flags.config.or_else(installed::settings);
        flags
    }

    /// clap leaves all that follows `admin` to that command, so `--config` is taken out of its words.
    fn take_config_from_admin(&mut self) {
        let Some(CliCommand::Admin { words }) = &mut self.command else {
            return;
        };
        let is_config = |word: &String| word == "--config" || word.starts_with("--config=");
        if let Some(index) = words.iter().position(is_config) {
            match words.remove(index).split_once('=') {
                Some((_, file)) => self.config = Some(file.into()),
                None if index < words.len() => self.config = Some(words.remove(index).into()),
                None => {}
            }
        }
    }

    /// Returns where the settings are, or where new ones go.
    pub fn settings_path(&self) -> &Path {
        self.config
            .as_deref()
            .unwrap_or(Path::new(Config::DEFAULT_FILE))
    }

    /// Loads the settings. Once the default file has been found it counts as named, so a later
    /// reload fails if it is gone.
    pub fn load_config(&mut self) -> Result<Config, ConfigError> {
        let path = self.settings_path().to_owned();
        let exists = path.symlink_metadata().is_ok();
        let may_create = matches!(
            self.command,
            Some(CliCommand::Init { .. } | CliCommand::Restore { .. })
        );
        let mut config = if exists || self.config.is_some() && !may_create {
            Config::load(Some(self.config.insert(path)))?
        } else {
            without_file(&path)?
        };
        if !self.listen.is_empty() {
            config.listen.clone_from(&self.listen);
        }
        Ok(config)
    }
}

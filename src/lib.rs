//! Multiplayer 2048, served over SSH.
//!
//! To run a server inside your own program, start at [`Server`]. For the rules
//! alone, see [`game`].
//!
//! # The map
//!
//! A module imports only those that are above it in this table. Pure means that it does no I/O,
//! and is handed the time.
//!
//! | module | job | |
//! |---|---|---|
//! | [`game`] | the rules: boards, moves, new tiles, playback | pure |
//! | `model` | values: players, names, leaderboards, races, days | pure |
//! | `coach` | hints, reviews, puzzles and the house bots | pure |
//! | `text` | every sentence that a player reads, in each language | pure |
//! | `term` | bytes to keys and clicks, and ratatui widgets to bytes | pure |
//! | [`config`], `clock`, `listener` | settings; the time; a listening socket | |
//! | `live` | what is in memory: the core and the directory | never waits |
//! | `store` | SQL, on SQLite and PostgreSQL | |
//! | `cluster` | what servers tell each other | |
//! | `service` | use cases, and the workers that save and clean up | |
//! | `client` | a session's input and output, whatever carries them | |
//! | `tui` | the screens | |
//! | `plain` | the game as lines of text | |
//! | `commands` | `ssh host COMMAND`, and the bot protocol | |
//! | `session` | one session's loop | |
//! | `ssh` | the transport, and the only user of russh | |
//! | `web` | the read-only web site, and its API | |
//! | `host` | admin commands from the server's own host | |
//! | `error`, [`maintenance`] | what an operator is told; backups | |
//! | `monitor`, `server`, `check`, `init` | metrics; running; checking; a new site | |
//! | `driver` | players with no SSH, for the benchmark | |
//! | `cli` | the binary: its flags, its signals, and the package's files | |
//!
//! `docs/architecture.md` follows a key and a command through these, gives the rules that a change
//! must keep, and says where each kind of addition goes.

mod check;
mod client;
mod clock;
mod cluster;
mod coach;
mod commands;
pub mod config;
mod driver;
mod error;
pub mod game;
mod host;
mod init;
mod listener;
mod live;
pub mod maintenance;
mod model;
mod monitor;
mod plain;
mod server;
mod service;
mod session;
mod ssh;
mod store;
mod term;
mod text;
mod tui;
mod web;

pub use crate::check::{CheckReport, check};
pub use crate::config::Config;
pub use crate::error::ServerError;
pub use crate::server::{Reloader, Server};

/// For this crate's own binary, tests, benchmarks and fuzzers. Any of it may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::clock::Clock;
    pub use crate::coach::house::final_position;
    pub use crate::coach::learned::{
        CalibrationRow, DISCOUNT, Goals, Network, PackedBoard, PackedRules, Person, Selection,
        Shape, Survival, calibration_index, logistic,
    };
    pub use crate::coach::{Budget, Coach, Estimate};
    pub use crate::driver::{DrivenGame, DrivenPlayer, Driver};
    use crate::game::Seed;
    pub use crate::host::{HostCommand, HostError, with_servers_variables};
    pub use crate::init::init;
    pub use crate::maintenance::backup::{Contents, write_backup};
    pub use crate::maintenance::new_file::name_draft;
    pub use crate::maintenance::restore::{Placed, Restored, restore_site};
    pub use crate::model::races::house_bot::HouseBot;
    use crate::model::time::Timestamp;
    pub use crate::text::format::count;
    use crate::{Config, Server, ServerError};

    /// Adds the admin commands to `command`, for the manual page and the completions.
    pub fn with_admin_commands(command: clap::Command) -> clap::Command {
        <crate::commands::AdminRequest as clap::Subcommand>::augment_subcommands(command)
    }

    /// The settings that the variables give, for a file at `path` that is not there.
    pub fn without_file(path: &std::path::Path) -> Result<Config, crate::config::ConfigError> {
        Config::from_text("", path)
    }

    /// A server that tells the time by `clock`.
    pub async fn bind_with_clock(config: Config, clock: Clock) -> Result<Server, ServerError> {
        Server::bind_with(config, Vec::new(), clock, None).await
    }

    /// A server that also starts every game from `seed`, so that its screens never vary.
    pub async fn bind_with_seed(
        config: Config,
        clock: Clock,
        seed: Seed,
    ) -> Result<Server, ServerError> {
        Server::bind_with(config, Vec::new(), clock, Some(seed)).await
    }

    /// The keys, clicks and replies that these bytes make, if they all arrive at once.
    pub fn decode_keys<'a>(packets: impl Iterator<Item = &'a [u8]>) -> Vec<String> {
        let mut decoder = crate::term::Decoder::default();
        for packet in packets {
            for &byte in packet {
                decoder.push(byte, Timestamp(0));
            }
            decoder.expire(Timestamp(0));
        }
        decoder.expire(Timestamp(i64::MAX));
        let keys = std::iter::from_fn(|| decoder.pop());
        keys.map(|key| format!("{key:?}")).collect()
    }
}

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2048);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

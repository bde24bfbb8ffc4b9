//! Settings: the defaults, then a file, then the environment.

mod database;
mod file;
mod load;
mod members_mark;
mod postgres_url;
mod setting;
mod sources;
mod values;

use std::net::{Ipv6Addr, SocketAddr};
use std::path::PathBuf;

use ipnet::IpNet;
use serde::Deserialize;

pub use self::database::{BusAddress, Database};
pub use self::sources::ConfigError;
pub use self::values::{PublicAddress, WebAddress};
pub use crate::text::Language;

pub(crate) use self::database::BusLogin;
pub(crate) use self::file::SettingsFile;
pub(crate) use self::load::read_text;
pub(crate) use self::postgres_url::{PostgresUrl, UrlError};

/// Everything that an operator can set. `config.toml` explains each field.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// Where to accept SSH connections.
    #[serde(deserialize_with = "values::listen")]
    pub listen: Vec<SocketAddr>,
    /// The address in commands shown to players.
    pub public_address: Option<PublicAddress>,
    /// The host key's file, made at a new site's first start.
    #[serde(deserialize_with = "values::key_path")]
    pub host_key: PathBuf,
    /// Where players and games are kept.
    pub database: Database,
    /// The NATS servers that carry messages between the servers of a site. With none, PostgreSQL
    /// carries them.
    #[serde(deserialize_with = "database::bus_addresses")]
    pub bus: Vec<BusAddress>,
    /// The public keys of admins, as lines of `authorized_keys`.
    #[serde(deserialize_with = "values::lines")]
    pub admins: Vec<String>,
    /// Whether anyone may play, or only members.
    pub access: SiteAccess,
    /// A file of `authorized_keys` lines, whose keys are members.
    #[serde(deserialize_with = "values::members_path")]
    pub members_file: Option<PathBuf>,
    /// Whole names that only an admin can give out.
    #[serde(deserialize_with = "values::names")]
    pub reserved_names: Vec<String>,
    /// Words that no name, room or announcement may contain.
    #[serde(deserialize_with = "values::words")]
    pub blocked_names: Vec<String>,
    /// How log lines are written.
    pub log_format: LogFormat,
    /// Where to serve `/metrics`, `/healthz` and `/readyz`.
    #[serde(deserialize_with = "values::address")]
    pub metrics_listen: Option<SocketAddr>,
    /// The peers whose PROXY headers are believed, and required.
    #[serde(deserialize_with = "values::ranges")]
    pub proxy_protocol_from: Vec<IpNet>,
    /// Where to serve the web site.
    #[serde(deserialize_with = "values::address")]
    pub web_listen: Option<SocketAddr>,
    /// The web site's address, for the links shown to players.
    pub web_address: Option<WebAddress>,
    /// The peers whose `X-Forwarded-For` headers are believed.
    #[serde(deserialize_with = "values::ranges")]
    pub web_proxies: Vec<IpNet>,
    /// What the site says about itself.
    pub site: Site,
    /// Bounds on what clients may use.
    pub limits: Limits,
    /// Defaults for players who have not chosen.
    pub ui: Ui,
    /// The backups that the server writes by itself.
    pub backups: Backups,
    /// The file and the variables that these settings were loaded from, for backups to hold.
    #[serde(skip)]
    pub(crate) source: SettingsFile,
}

impl Default for Config {
    fn default() -> Self {
        Config {
            listen: vec![(Ipv6Addr::UNSPECIFIED, 2048).into()],
            public_address: None,
            host_key: "keys/host_ed25519".into(),
            database: Database::Sqlite("data/ssh2048.db".into()),
            bus: Vec::new(),
            admins: Vec::new(),
            access: SiteAccess::Unchanged,
            members_file: None,
            reserved_names: ["admin", "moderator", "root"].map(String::from).into(),
            blocked_names: Vec::new(),
            log_format: LogFormat::Text,
            metrics_listen: None,
            proxy_protocol_from: Vec::new(),
            web_listen: None,
            web_address: None,
            web_proxies: Vec::new(),
            site: Site::default(),
            limits: Limits::default(),
            ui: Ui::default(),
            backups: Backups::default(),
            source: SettingsFile::default(),
        }
    }
}

impl Config {
    /// Whether these settings close the site. `None` leaves it to the database.
    pub(crate) fn members_only(&self) -> Option<bool> {
        match self.access {
            SiteAccess::Open => Some(false),
            SiteAccess::Members => Some(true),
            SiteAccess::Unchanged => self.members_file.is_some().then_some(true),
        }
    }
}

/// Who may use the site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SiteAccess {
    /// Anyone.
    Open,
    /// Admins, those who have been invited, and the keys in `members_file`.
    Members,
    /// Only members if there is a `members_file`, and otherwise as the database or the `.members`
    /// file beside the host key remembers. A new site is open.
    #[serde(skip_deserializing)]
    Unchanged,
}

/// What the site says about itself.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Site {
    /// The site's name, which the header shows.
    pub name: String,
    /// A welcome, which is shown on arrival and in the help.
    pub welcome: String,
    /// Whom to write to, which is shown with bans and refusals.
    pub contact: String,
    /// The IANA name of the time zone that events are set and shown in.
    pub time_zone: String,
}

impl Default for Site {
    fn default() -> Self {
        Site {
            name: "ssh2048".into(),
            welcome: String::new(),
            contact: String::new(),
            time_zone: "UTC".into(),
        }
    }
}

/// How log lines are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LogFormat {
    /// Lines of text, for people.
    Text,
    /// One JSON object a line.
    Json,
}

/// Bounds on what clients may use. 0 turns one off. An IPv6 /64 counts as one address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Connections at once.
    pub connections: u32,
    /// Connections at once from one address.
    pub connections_per_ip: u32,
    /// New connections from one address.
    pub logins_per_minute_per_ip: u32,
    /// New keys and guests from one address.
    pub new_players_per_hour_per_ip: u32,
    /// How long a connection may be open with no session on it.
    pub login_seconds: u32,
    /// How long a session may go with no key pressed and no game being watched.
    pub idle_minutes: u32,
    /// Keys handled for one terminal. The rest wait.
    pub keys_per_second: u32,
    /// Lines handled for all the bots of one address. The rest wait.
    pub bot_moves_per_second: u32,
    /// Hints for one address.
    pub hints_per_minute_per_ip: u32,
    /// Wrong invitations and link codes from one address, in ten minutes.
    pub wrong_codes_per_ip: u32,
    /// Connections to the web site at once. Three in four of them may be watching a game.
    pub web_connections: u32,
    /// Connections to the web site, and games being watched on it, from one address.
    pub web_connections_per_ip: u32,
    /// Requests to the web site from one address.
    pub web_requests_per_second_per_ip: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Limits {
            connections: 10_000,
            connections_per_ip: 64,
            logins_per_minute_per_ip: 120,
            new_players_per_hour_per_ip: 200,
            login_seconds: 120,
            idle_minutes: 30,
            keys_per_second: 100,
            bot_moves_per_second: 1000,
            hints_per_minute_per_ip: 600,
            wrong_codes_per_ip: 10,
            web_connections: 4000,
            web_connections_per_ip: 64,
            web_requests_per_second_per_ip: 30,
        }
    }
}

/// Defaults for players who have not chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Ui {
    /// Whether tiles slide.
    pub animation: bool,
    /// For players whose locale names no language that the game speaks.
    pub language: Language,
}

impl Default for Ui {
    fn default() -> Self {
        Ui {
            animation: true,
            language: Language::ENGLISH,
        }
    }
}

/// The backups that the server writes by itself.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Backups {
    /// Where one is written each day. With `None`, none is written.
    #[serde(deserialize_with = "values::folder_path")]
    pub folder: Option<PathBuf>,
    /// How many are kept. 0 keeps all.
    pub keep: u32,
}

impl Default for Backups {
    fn default() -> Self {
        Backups {
            folder: None,
            keep: 14,
        }
    }
}

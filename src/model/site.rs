//! What a site says about itself: its name, its announcements, who is on it, and its web addresses.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::net::IpAddr;
use std::sync::Arc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::accounts::Name;
use super::id::{GameId, PlayerId, RaceId, ServerId};
use super::plain_text::{TextError, plain_line};
use super::races::{LeagueSpan, Room, Schedule};
use super::rankings::TableChoice;
use super::time::{Millis, SECOND, Timestamp};
use crate::game::value_of;

const DEFAULT_NAME: &str = "ssh2048";
const MAX_NAME_WIDTH: usize = 60;
const MAX_WELCOME_WIDTH: usize = 400;
const MAX_CONTACT_WIDTH: usize = 200;

/// A setting of `[site]` that cannot be shown.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct SiteTextError {
    pub setting: &'static str,
    pub problem: TextError,
}

/// The fingerprint by which a player can check a host key.
pub(crate) struct HostFingerprint {
    /// The kind of key, as OpenSSH names it.
    pub key_kind: &'static str,
    pub hash: String,
}

/// The operator's words for the site. Each is one line that is safe to show, or `None` if it is not
/// set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct SiteText {
    pub name: Option<Arc<str>>,
    pub welcome: Option<Arc<str>>,
    pub contact: Option<Arc<str>>,
}

impl SiteText {
    pub fn new(name: &str, welcome: &str, contact: &str) -> Result<SiteText, SiteTextError> {
        let line = |setting, text, max_width| match plain_line(text, max_width) {
            Ok(line) => Ok((!line.is_empty()).then(|| Arc::<str>::from(line))),
            Err(problem) => Err(SiteTextError { setting, problem }),
        };
        Ok(SiteText {
            name: line("name", name, MAX_NAME_WIDTH)?.filter(|name| **name != *DEFAULT_NAME),
            welcome: line("welcome", welcome, MAX_WELCOME_WIDTH)?,
            contact: line("contact", contact, MAX_CONTACT_WIDTH)?,
        })
    }

    pub fn name_or_default(&self) -> &str {
        self.name.as_deref().unwrap_or(DEFAULT_NAME)
    }
}

/// The small state that admins set for the whole site. Whenever a part of it changes, every server
/// reads all of it again.
#[derive(Default)]
pub(crate) struct SiteState {
    pub hidden_rooms: BTreeSet<Room>,
    pub schedules: BTreeMap<Room, Schedule>,
}

/// The site's state as the database has it. Access and the pinned line stand apart, because they also
/// change in memory while the database is away.
pub(crate) struct StoredSiteState {
    pub state: SiteState,
    pub is_members_only: bool,
    pub pinned: PinnedLine,
}

/// An announcement or a pinned line takes at most this many cells.
pub(crate) const MAX_WIDTH: usize = 140;
/// An announcement is shown this long even if keys are pressed, or a player in mid-game would never
/// see it.
pub(crate) const SHOWN_FOR: Millis = 15 * SECOND;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Announcement {
    pub text: Arc<str>,
    pub until: Timestamp,
}

impl Announcement {
    pub fn new(text: &str, now: Timestamp) -> Announcement {
        Announcement {
            text: text.into(),
            until: now + SHOWN_FOR,
        }
    }
}

/// An announcement that stays. Unpinning makes one with no text, which replaces the last as any
/// other would.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PinnedLine {
    pub text: Arc<str>,
    /// When the line was made. Of two lines, the later wins.
    pub made_at: Timestamp,
    pub until: Option<Timestamp>,
}

impl PinnedLine {
    pub fn is_shown(&self, now: Timestamp) -> bool {
        !self.text.is_empty() && self.until.is_none_or(|until| now < until)
    }
}

/// A server that has not written to the database for this long counts as dead.
pub(crate) const LEASE_LENGTH: Millis = 7 * SECOND;

/// How a server's lease stands, by the database's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ServerLease {
    Held,
    Expired,
    /// The server has shut down.
    GivenUp,
}

/// A session that is playing: a line of `admin who`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RosterEntry {
    pub player: PlayerId,
    pub name: Name,
    pub address: IpAddr,
    pub since: Timestamp,
    pub server: ServerId,
}

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// The address of a page. It is displayed as a path, with a query if it needs one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum WebPath {
    Front,
    Table(TableChoice),
    /// A later page of a table. Pages count from 1.
    TablePage(TableChoice, u16),
    Player(Name),
    Game(GameId),
    Position(GameId, u32),
    Race(RaceId),
    Room(Room, LeagueSpan),
    Calendar,
    LiveGames,
    Watch {
        name: Name,
        bot: bool,
    },
}

impl WebPath {
    fn write_path(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            WebPath::Front => f.write_str("/"),
            WebPath::Table(choice) | WebPath::TablePage(choice, _) => {
                write!(f, "/top/{}", choice.subject())
            }
            WebPath::Player(name) => write!(f, "/player/{}", segment(name)),
            WebPath::Game(id) | WebPath::Position(id, _) => write!(f, "/game/{id}"),
            WebPath::Race(id) => write!(f, "/race/{id}"),
            WebPath::Room(room, _) => {
                write!(f, "/room/{}", utf8_percent_encode(room.as_str(), ESCAPED))
            }
            WebPath::Calendar => f.write_str("/events.ics"),
            WebPath::LiveGames => f.write_str("/watch"),
            WebPath::Watch { name, .. } => write!(f, "/watch/{}", segment(name)),
        }
    }

    fn parameters(&self) -> Vec<String> {
        let mut parameters = Vec::new();
        match self {
            WebPath::Table(choice) => {
                parameters.extend(choice.bots.then(|| "bots".to_owned()));
                parameters.extend(choice.week.then(|| "week".to_owned()));
                let tile = choice.exponent.map(value_of);
                parameters.extend(tile.map(|tile| format!("tile={tile}")));
                parameters.extend(choice.day.map(|day| format!("day={day}")));
            }
            WebPath::TablePage(choice, page) => {
                parameters = WebPath::Table(*choice).parameters();
                parameters.extend((*page > 1).then(|| format!("page={page}")));
            }
            WebPath::Position(_, number) => parameters.push(format!("move={number}")),
            WebPath::Room(_, LeagueSpan::Evening) => parameters.push("evening".to_owned()),
            WebPath::Room(_, LeagueSpan::ThisMonth) => parameters.push("month".to_owned()),
            WebPath::Room(_, LeagueSpan::LastMonth) => parameters.push("last-month".to_owned()),
            WebPath::Room(_, LeagueSpan::Days(from, to)) => {
                parameters.extend(from.map(|day| format!("from={day}")));
                parameters.extend(to.map(|day| format!("to={day}")));
            }
            WebPath::Watch { bot: true, .. } => parameters.push("bot".to_owned()),
            _ => {}
        }
        parameters
    }

    /// Returns the address of something that belongs to this page. `suffix` starts with a slash.
    pub fn with_suffix(&self, suffix: &str) -> String {
        self.join(suffix, self.parameters())
    }

    pub fn with_parameter(&self, parameter: String) -> String {
        let mut parameters = self.parameters();
        parameters.push(parameter);
        self.join("", parameters)
    }

    fn join(&self, suffix: &str, parameters: Vec<String>) -> String {
        let path = fmt::from_fn(|f| self.write_path(f));
        if parameters.is_empty() {
            format!("{path}{suffix}")
        } else {
            format!("{path}{suffix}?{}", parameters.join("&"))
        }
    }
}

impl fmt::Display for WebPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.with_suffix(""))
    }
}

/// Escapes a name for a path. Browsers take `..` for the parent folder even when it is escaped, so
/// it becomes full-width dots, which find the same player.
fn segment(name: &Name) -> impl fmt::Display {
    let name = match name.as_str() {
        ".." => "．．",
        other => other,
    };
    utf8_percent_encode(name, ESCAPED)
}

/// What the servers of a site know of its daily backups.
#[derive(Clone, Debug, Default)]
pub(crate) struct DailyBackup {
    /// This is in the names of the site's own files, which are the only ones that it deletes.
    pub tag: String,
    pub due_at: Timestamp,
    pub good_at: Option<Timestamp>,
    /// Why the last try failed.
    pub error: Option<String>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_joined_and_control_characters_are_refused() {
        let site = SiteText::new("ssh2048", "Hello,\r\n  all.\n", " ").unwrap();
        let welcome = Some("Hello, all.".into());
        assert_eq!(
            site,
            SiteText {
                welcome,
                ..SiteText::default()
            }
        );
        let error = SiteText::new("Club", "", "\x1b[2J").unwrap_err();
        assert_eq!(
            (error.setting, error.problem),
            ("contact", TextError::Control)
        );
    }
}

//! A room: its name, and what its races hand on to each other.

use std::str::FromStr;

use derive_more::Display;
use serde::{Deserialize, Serialize};
use unicode_normalization::char::is_combining_mark;

use crate::model::id::{PlayerId, RaceId, ScheduleId};
use crate::model::plain_text::{is_joiner, plain_text, width};
use crate::model::time::Timestamp;

/// A room's name. It is shown in a command for others to paste, so it holds nothing a shell reads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Display)]
pub(crate) struct Room(String);

impl FromStr for Room {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Room, &'static str> {
        const RULE: &str = "a room's name is 1 to 20 letters, digits or hyphens";
        let text = plain_text(text).map_err(|_| RULE)?;
        let is_part_of_word = |c: char| c.is_alphanumeric() || is_combining_mark(c) || is_joiner(c);
        let is_valid = (1..=20).contains(&width(&text))
            && text.starts_with(char::is_alphanumeric)
            && text
                .chars()
                .all(|c| is_part_of_word(c) || "-_.".contains(c));
        if is_valid {
            Ok(Room(text.to_lowercase()))
        } else {
            Err(RULE)
        }
    }
}

impl Room {
    /// Returns the command that leads to this room.
    pub fn command(&self) -> String {
        format!("race {self}")
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// One race of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Round {
    pub schedule: ScheduleId,
    /// The announced start of the first round.
    pub evening: Timestamp,
    /// The round's number, from 1.
    pub number: u32,
    /// How many rounds the evening has.
    pub of: u32,
    pub starts_at: Timestamp,
}

/// The state of a room at one of its races. A rematch starts from a copy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RoomState {
    pub name: Room,
    /// A round starts by the clock, and has no host but admins.
    pub round: Option<Round>,
    /// The first race of the series.
    pub series: RaceId,
    /// The player who hosted the first race. They are the host whenever they are present.
    pub first_host: Option<PlayerId>,
    /// Until this time the room waits for its first host, and has no other.
    pub host_due_by: Timestamp,
    /// The runners of the race before. Locking the room does not shut them out.
    pub last_runners: Vec<PlayerId>,
    /// When a rematch that is ready starts without the runners who are missing.
    pub rematch_at: Option<Timestamp>,
    /// The players who may enter while the room is locked. This is empty if the room is open.
    pub locked_to: Vec<PlayerId>,
    /// Those whom a host has removed, oldest first.
    pub removed: Vec<PlayerId>,
    /// How many races of the series each player has won. It holds no zeros.
    pub wins: Vec<(PlayerId, u32)>,
}

impl RoomState {
    pub fn new(name: Room, series: RaceId) -> RoomState {
        RoomState {
            name,
            round: None,
            series,
            first_host: None,
            host_due_by: Timestamp::default(),
            last_runners: Vec::new(),
            rematch_at: None,
            locked_to: Vec::new(),
            removed: Vec::new(),
            wins: Vec::new(),
        }
    }

    pub fn is_locked(&self) -> bool {
        !self.locked_to.is_empty()
    }

    pub fn wins_of(&self, player: PlayerId) -> u32 {
        let found = self.wins.iter().find(|(winner, _)| *winner == player);
        found.map_or(0, |&(_, wins)| wins)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_room_name_is_safe_to_paste() {
        for name in ["", "a;rm", "$(id)", "-x", "a b", "`x`", "a\u{202e}"] {
            assert!(name.parse::<Room>().is_err(), "{name}");
        }
    }
}

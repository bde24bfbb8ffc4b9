//! A race: a seed, a start time and who is in it.

use std::{fmt, str::FromStr};

use unicode_normalization::char::is_combining_mark;

use super::id::{PlayerId, RaceId, ServerId};
use super::plain_text::{is_joiner, plain_text, width};
use super::time::{MINUTE, Millis, SECOND, Timestamp};
use crate::game::{Game, Mode, Seed};

pub(crate) const RACE_LENGTH: Millis = 3 * MINUTE;
pub(crate) const COUNTDOWN: Millis = 3 * SECOND;
pub(crate) const MAX_RUNNERS: usize = 8;
/// From asking for a quick match to its first move, with room to stay under 5 s.
const QUICK_WAIT: Millis = 4500;
/// How long a rematch waits for the rest of the last race's runners.
const REMATCH_WAIT: Millis = 10 * SECOND;
/// Nobody joins this close to the start, so that every server knows the runners in time.
const ENTRY_CLOSES: Millis = SECOND;

/// A room's name. It is shown in a command for others to paste, so it holds nothing a shell reads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

impl fmt::Display for Room {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What a player who asks for a rematch brings from the last race.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rematch {
    pub runners: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entrant {
    pub player: PlayerId,
    /// Where they joined. If that server dies, their place in a lobby is freed.
    pub server: ServerId,
    pub ready: bool,
    /// Whether their board is blocked.
    pub finished: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Race {
    pub id: RaceId,
    /// `None` for a quick match.
    pub room: Option<Room>,
    pub seed: Seed,
    pub starts_at: Option<Timestamp>,
    /// For a rematch, how many ran the race before. For a quick match, how many have joined it.
    pub expected: usize,
    pub entrants: Vec<Entrant>,
}

/// Why a race takes no more runners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JoinError {
    Full,
    Started,
}

impl Race {
    pub fn new(
        id: RaceId,
        room: Option<Room>,
        seed: Seed,
        expected: usize,
        now: Timestamp,
    ) -> Race {
        let starts_at = room.is_none().then_some(now + QUICK_WAIT);
        let expected = if room.is_some() { expected } else { 0 };
        Race {
            id,
            room,
            seed,
            starts_at,
            expected,
            entrants: Vec::new(),
        }
    }

    /// The position that every runner starts from.
    pub fn start(&self) -> Game {
        Game::new(Mode::Classic, self.seed)
    }

    pub fn entrant(&self, player: PlayerId) -> Option<&Entrant> {
        self.entrants
            .iter()
            .find(|entrant| entrant.player == player)
    }

    pub fn ends_at(&self) -> Option<Timestamp> {
        Some(self.starts_at? + RACE_LENGTH)
    }

    pub fn has_started(&self, now: Timestamp) -> bool {
        self.starts_at.is_some_and(|start| start <= now)
    }

    pub fn is_over(&self, now: Timestamp) -> bool {
        self.ends_at().is_some_and(|end| end <= now)
            || (self.has_started(now) && self.entrants.iter().all(|entrant| entrant.finished))
    }

    /// A quick match that nobody else joined is run against the house bot.
    pub fn has_house_bot(&self) -> bool {
        self.room.is_none() && self.expected == 1
    }

    /// Whether one more runner may join.
    pub fn check_open(&self, now: Timestamp) -> Result<(), JoinError> {
        if self.has_started(now + ENTRY_CLOSES) {
            return Err(JoinError::Started);
        }
        if self.entrants.len() >= MAX_RUNNERS {
            return Err(JoinError::Full);
        }
        Ok(())
    }

    /// Adds a runner, or notes the server that one has come back on.
    pub fn join(
        &mut self,
        player: PlayerId,
        server: ServerId,
        ready: bool,
        now: Timestamp,
    ) -> Result<(), JoinError> {
        if let Some(entrant) = self
            .entrants
            .iter_mut()
            .find(|entrant| entrant.player == player)
        {
            entrant.server = server;
            entrant.ready |= ready;
        } else {
            self.check_open(now)?;
            let ready = ready || self.starts_at.is_some();
            self.entrants.push(Entrant {
                player,
                server,
                ready,
                finished: false,
            });
            self.expected += usize::from(self.room.is_none());
        }
        self.schedule(now);
        Ok(())
    }

    pub fn toggle_ready(&mut self, player: PlayerId, now: Timestamp) {
        for entrant in self
            .entrants
            .iter_mut()
            .filter(|entrant| entrant.player == player)
        {
            entrant.ready = !entrant.ready || self.starts_at.is_some();
        }
        self.schedule(now);
    }

    /// Frees places in the lobby. Once the countdown runs, an entrant stays one, and may come back.
    pub fn drop_entrants(&mut self, gone: impl Fn(&Entrant) -> bool, now: Timestamp) {
        if self.starts_at.is_none() {
            self.entrants.retain(|entrant| !gone(entrant));
            self.schedule(now);
        }
    }

    /// Starts the countdown once two or more are there and all are ready.
    fn schedule(&mut self, now: Timestamp) {
        let ready = self.entrants.len() >= 2 && self.entrants.iter().all(|entrant| entrant.ready);
        if self.room.is_some() && ready {
            let wait = if self.entrants.len() < self.expected {
                REMATCH_WAIT
            } else {
                COUNTDOWN
            };
            self.starts_at = Some(
                self.starts_at
                    .map_or(now + wait, |start| start.min(now + wait)),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HERE: ServerId = ServerId(1);
    const NOON: Timestamp = Timestamp(1_000_000);

    fn room(expected: usize) -> Race {
        Race::new(
            RaceId(1),
            "Friday".parse().ok(),
            Seed::from([0; 32]),
            expected,
            NOON,
        )
    }

    #[test]
    fn a_lobby_starts_when_the_last_unready_runner_leaves() {
        let mut race = room(0);
        race.join(PlayerId(1), HERE, true, NOON).unwrap();
        assert_eq!(race.starts_at, None);
        race.join(PlayerId(2), HERE, false, NOON).unwrap();
        race.join(PlayerId(3), HERE, true, NOON).unwrap();
        assert_eq!(race.starts_at, None);
        race.drop_entrants(|entrant| entrant.player == PlayerId(2), NOON);
        assert_eq!(race.starts_at, Some(NOON + COUNTDOWN));
        assert_eq!(
            race.join(PlayerId(2), HERE, true, NOON + COUNTDOWN),
            Err(JoinError::Started)
        );
        assert_eq!(race.join(PlayerId(3), HERE, true, NOON + MINUTE), Ok(()));
        assert_eq!(race.starts_at, Some(NOON + COUNTDOWN));
    }

    #[test]
    fn a_rematch_waits_a_while_for_everyone() {
        let mut race = room(3);
        for player in 1..=2 {
            race.join(PlayerId(player), HERE, true, NOON).unwrap();
        }
        assert_eq!(race.starts_at, Some(NOON + REMATCH_WAIT));
        race.join(PlayerId(3), HERE, true, NOON + SECOND).unwrap();
        assert_eq!(race.starts_at, Some(NOON + SECOND + COUNTDOWN));
    }

    #[test]
    fn a_room_name_is_safe_to_paste() {
        for name in ["", "a;rm", "$(id)", "-x", "a b", "`x`", "a\u{202e}"] {
            assert!(name.parse::<Room>().is_err(), "{name}");
        }
    }
}

//! Everyone in a race, live or recorded, for those who run it and those who watch.

use crate::model::id::PlayerId;
use crate::model::race::Race;
use crate::model::race_result::RaceOutcome;
use crate::model::runner::{RunState, Runner};
use crate::model::standings::{Standing, standings};
use crate::model::time::{Millis, Timestamp};
use crate::service::Viewer;
use crate::service::race::catch_up;
use crate::service::race::ghosts::{Ghost, house_bot};
use crate::text::{Message, Text};

/// Ghosts' moves are drawn together, so that seven of them cost no more frames than one.
const GHOST_FRAME: Millis = 100;

pub(crate) struct RaceProgress {
    race: Race,
    /// The runs that are not played back: those going on now, and challengers' results.
    runners: Vec<Runner>,
    ghosts: Vec<Ghost>,
}

/// The command that leads to a race's lobby.
pub(crate) fn race_command(race: &Race) -> String {
    match race.room() {
        Some(room) => format!("race {room}"),
        None => "race".to_owned(),
    }
}

pub(crate) fn race_title(race: &Race) -> Text {
    match race.room() {
        Some(room) => Message::TitleRoom.with("room", room.to_string()),
        None => Message::ModeRace.into(),
    }
}

impl RaceProgress {
    pub fn new(race: Race, runners: Vec<Runner>, ghosts: Vec<Ghost>) -> RaceProgress {
        RaceProgress {
            race,
            runners,
            ghosts,
        }
    }

    pub fn race(&self) -> &Race {
        &self.race
    }

    /// The command that runs this race as a challenge.
    pub fn challenge_command(&self) -> String {
        format!("challenge {}", self.race.id)
    }

    /// Catches up with a live race, whose only ghost is the house bot.
    pub fn follow(&mut self, viewer: Viewer) {
        catch_up(viewer, &mut self.race, &mut self.runners);
        // A call-off takes the house bot's run back.
        if self.ghosts.is_empty() || self.race.outcome == Some(RaceOutcome::CalledOff) {
            self.ghosts = Vec::from_iter(house_bot(&self.race));
        }
    }

    /// For a live race: its entrants, in the order that they came.
    pub fn entrants(&self) -> &[Runner] {
        &self.runners
    }

    /// The last to say "good game", and how many others have.
    pub fn good_games(&self) -> Option<Text> {
        let (last, earlier) = self.race.good_games.split_last()?;
        let runner = self.runners.iter().find(|runner| runner.is(*last))?;
        let text = match earlier.len() {
            0 => Message::GoodGameFrom.into(),
            others => Message::GoodGameFromMany.with("count", others),
        };
        Some(text.with("name", &runner.name))
    }

    pub fn set_runner(&mut self, player: PlayerId, runner: Runner) {
        self.runners.retain(|known| !known.is(player));
        self.runners.push(runner);
    }

    /// The ghosts as they stand this long after the start, and the other runners that are `shown`.
    /// The leader is first.
    pub fn runners_after(
        &mut self,
        elapsed: Millis,
        shown: impl Fn(&Runner) -> bool,
    ) -> Vec<Runner> {
        let mut runners: Vec<_> = self
            .runners
            .iter()
            .filter(|runner| shown(runner))
            .cloned()
            .collect();
        for Ghost { finish, playback } in &mut self.ghosts {
            playback.advance_to_time(elapsed.try_into().unwrap_or(0));
            let has_stopped = finish.state == RunState::Blocked || finish.has_resigned();
            let state = match has_stopped && playback.peek().is_none() {
                true => finish.state,
                false => RunState::Running,
            };
            runners.push(Runner {
                game: *playback.game(),
                state,
                ..finish.clone()
            });
        }
        runners.sort_unstable_by(Runner::compare);
        runners
    }

    pub fn standings(&self) -> Vec<Standing> {
        let mut runners = self.runners.clone();
        runners.extend(self.ghosts.iter().map(|ghost| ghost.finish.clone()));
        standings(&self.race, runners)
    }

    /// When a ghost is next seen to move, in a run that began at `start`.
    pub fn next_frame(&self, start: Timestamp, now: Timestamp) -> Option<Timestamp> {
        let next_move_after = |Ghost { playback, .. }: &Ghost| {
            Some(playback.ms() + u64::from(playback.peek()?.after_ms))
        };
        let soonest = self.ghosts.iter().filter_map(next_move_after).min()?;
        Some((start + soonest as Millis).max(now + GHOST_FRAME))
    }
}

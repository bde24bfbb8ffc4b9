//! How a race stands, live or recorded, and the panel that shows it beside a board.

use std::sync::Arc;

use ratatui::layout::Alignment;

use super::board_pane::BoardPane;
use super::headline::view_figure;
use super::rivals;
use crate::game::Game;
use crate::model::id::PlayerId;
use crate::model::races::{
    Race, RaceFormat, RaceOutcome, Room, RunState, Runner, Standing, standings,
};
use crate::model::rankings::Placing;
use crate::model::time::{Millis, SECOND, Timestamp, countdown_seconds};
use crate::service::races::ghosts::{Ghost, house_bot};
use crate::service::races::{self, catch_up};
use crate::service::{PlayerSession, Subscription, Viewer};
use crate::text::format::countdown;
use crate::text::{Message, Text, names, race};
use crate::tui::frame::{Frame, Labels};
use crate::tui::layout::{InfoArea, below, row, split_at};
use crate::tui::popup;
use crate::tui::theme::StyleRole;

const FIGURE_WIDTH: u16 = 9;
/// Above the rivals are the figures, and a gap.
const ROWS_ABOVE_RIVALS: u16 = 3;
/// The clock stands out for this long before the end.
const LAST_SECONDS: Millis = 10 * SECOND;

/// Draws the header, the footer and an empty board with the countdown on it.
pub(crate) fn view_countdown(
    frame: &mut Frame,
    pane: &BoardPane,
    labels: Labels,
    format: RaceFormat,
    until_start: Millis,
) {
    pane.view(frame, labels, &Game::empty(format.mode()));
    let title = Message::CountdownTitle.with("seconds", countdown_seconds(until_start));
    let rules = Message::CountdownText
        .with("mode", names::mode(format.mode()))
        .with("length", names::length(format))
        .with("winner", race::what_wins(format));
    popup::view(frame, title, rules, &[]);
}

/// Reminds of a race's goal, if it has one and nothing else is to be said.
pub(crate) fn view_goal(frame: &mut Frame, format: RaceFormat) {
    if format.goal().is_some() {
        frame.notice(StyleRole::Faint, race::what_wins(format));
    }
}

/// Returns the index of the best runner who is still running, and so the one to watch.
pub(crate) fn leader_to_watch(runners: &[Runner]) -> Option<usize> {
    runners.iter().position(Runner::is_running)
}

/// Draws the panel. `runners` has the leader first, and `focus` is the index of the one whose board
/// is in `pane`.
pub(crate) fn view(
    frame: &mut Frame,
    pane: &BoardPane,
    runners: &[Runner],
    focus: usize,
    time_left: Millis,
) {
    let score = runners.get(focus).map_or(0, |runner| runner.game.score());
    let placing = Placing {
        rank: focus + 1,
        total: runners.len(),
    };
    let place = names::with_placing(Message::PlaceOf, placing);
    let clock_role = if time_left <= LAST_SECONDS {
        StyleRole::Accent
    } else {
        StyleRole::Strong
    };
    match pane.info_area() {
        InfoArea::Panel(panel) => {
            let (time_area, rest) = split_at(panel, FIGURE_WIDTH);
            let (score_area, place_area) = split_at(rest, FIGURE_WIDTH);
            frame.text(time_area, StyleRole::Faint, Message::LabelTime);
            frame.text(row(time_area, 1), clock_role, countdown(time_left));
            view_figure(frame, score_area, Message::LabelScore, score);
            view_figure(frame, place_area, Message::LabelPlace, place);
            rivals::view(
                frame,
                below(panel, ROWS_ABOVE_RIVALS),
                pane.grid(),
                runners,
                focus,
            );
        }
        InfoArea::Strip(strip) => {
            let (time_area, rest) = split_at(strip, 5);
            let own = format!("{} · {}", frame.translate(score), frame.translate(place));
            let with_best_rival = match runners.get(usize::from(focus == 0)) {
                Some(best) => {
                    let rival = Message::StripRival.with("score", best.game.score());
                    format!("{own} · {}", frame.translate(rival))
                }
                None => own.clone(),
            };
            let text = frame.first_that_fits(rest.width, [with_best_rival.into(), own.into()]);
            frame.text(time_area, clock_role, countdown(time_left));
            frame.aligned_text(rest, Alignment::Right, StyleRole::Strong, text);
        }
    }
}

/// Ghosts' moves are drawn together at this interval, so that seven of them cost no more frames
/// than one.
const GHOST_FRAME: Millis = 100;

pub(crate) struct RaceProgress {
    race: Race,
    /// The runs that are not played back: those going on now, and challengers' results.
    runners: Vec<Runner>,
    ghosts: Vec<Ghost>,
    /// This wakes the screen for a live race. A challenge has none.
    subscription: Option<Subscription>,
}

/// Returns the command that leads to a race's lobby.
pub(crate) fn race_command(race: &Race) -> String {
    race.room().map_or("race".to_owned(), Room::command)
}

pub(crate) fn race_title(race: &Race) -> Text {
    match race.room() {
        Some(room) => Message::TitleRoom.with("room", room.to_string()),
        None => Message::ModeRace.into(),
    }
}

impl RaceProgress {
    pub fn live(race: Race, runners: Vec<Runner>, subscription: Subscription) -> RaceProgress {
        RaceProgress {
            subscription: Some(subscription),
            ..RaceProgress::challenge(race, runners, Vec::new())
        }
    }

    pub fn watched(race: Race, session: &Arc<PlayerSession>) -> RaceProgress {
        let subscription = races::watch(session, race.id);
        RaceProgress::live(race, Vec::new(), subscription)
    }

    pub fn challenge(race: Race, runners: Vec<Runner>, ghosts: Vec<Ghost>) -> RaceProgress {
        RaceProgress {
            race,
            runners,
            ghosts,
            subscription: None,
        }
    }

    pub fn is_live(&self) -> bool {
        self.subscription.is_some()
    }

    pub fn race(&self) -> &Race {
        &self.race
    }

    /// Returns the command that runs this race as a challenge.
    pub fn challenge_command(&self) -> String {
        format!("challenge {}", self.race.id)
    }

    /// Catches up with a live race, whose only ghost is the house bot.
    pub fn catch_up(&mut self, viewer: Viewer) {
        catch_up(viewer, &mut self.race, &mut self.runners);
        // A call-off takes the house bot's run back.
        if self.ghosts.is_empty() || self.race.outcome == Some(RaceOutcome::CalledOff) {
            self.ghosts = Vec::from_iter(house_bot(&self.race));
        }
    }

    /// Returns a live race's entrants, in the order in which they came.
    pub fn entrants(&self) -> &[Runner] {
        &self.runners
    }

    /// Names the last to say "good game", and how many others have.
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

    /// Lists the ghosts as they stand this long after the start, and the other runners that are
    /// `shown`. The leader is first.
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
            let has_stopped = !matches!(finish.state, RunState::Running | RunState::Stopped);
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

    /// Returns when a ghost is next seen to move, in a run that began at `start`.
    pub fn next_frame(&self, start: Timestamp, now: Timestamp) -> Option<Timestamp> {
        let next_move_after = |Ghost { playback, .. }: &Ghost| {
            Some(playback.ms() + u64::from(playback.peek()?.after_ms))
        };
        let soonest = self.ghosts.iter().filter_map(next_move_after).min()?;
        Some((start + soonest as Millis).max(now + GHOST_FRAME))
    }
}

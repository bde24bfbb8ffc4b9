//! A race while it runs: the player's board, or once their run is over, the leader's.

use crate::model::races::{Race, RaceKind, RunState, Runner, index_of};
use crate::model::rankings::Placing;
use crate::model::time::{Millis, earliest, next_tick};
use crate::service::play::{GameLease, LeaseStatus};
use crate::service::races::running;
use crate::text::format::{rating, stopwatch};
use crate::text::names;
use crate::tui::components::{BoardPane, RaceProgress, race_panel, ranked_game};
use crate::tui::frame::Priority;
use crate::tui::keys::{GOOD_GAME, HELP, MENU, MOVE, QUIT};
use crate::tui::layout::PanelWidth;
use crate::tui::screen::Question;
use crate::tui::screens::prelude::*;

const RESIGN: KeyHint = KeyHint::letter("r", Message::KeyResign);
const FINISH: KeyHint = KeyHint::letter("f", Message::KeyFinish);
const COUNTDOWN_KEYS: KeyHints = &[MOVE, KeyHint::escape(Message::KeyLeave), QUIT];
const KEYS: KeyHints = &[MOVE, RESIGN, MENU, HELP, QUIT];
const VOID_KEYS: KeyHints = &[
    MOVE,
    KeyHint::letter("r", Message::KeyLeave),
    MENU,
    HELP,
    QUIT,
];
const FINISHING_KEYS: KeyHints = &[MOVE, FINISH, MENU, HELP, QUIT];
const DONE_KEYS: KeyHints = &[GOOD_GAME.essential(), MENU, QUIT];
/// A runner sees their own last board for this long.
const PAUSE_WHEN_DONE: Millis = 1500;

#[derive(Default)]
pub(super) struct RunningRace {
    /// This is false for a challenge.
    is_live: bool,
    board: BoardPane,
    /// The runners, with the leader first.
    runners: Vec<Runner>,
    /// The player's index among the runners.
    own: usize,
    /// This is `None` if the player's game is not open here.
    lease_status: Option<LeaseStatus>,
    /// When the leader's board takes the place of the player's. This is `None` while the player
    /// runs.
    watches_from: Option<Timestamp>,
    /// The index of the runner whose board is shown.
    shown: usize,
}

impl RunningRace {
    pub fn new(is_live: bool) -> RunningRace {
        RunningRace {
            is_live,
            ..RunningRace::default()
        }
    }

    /// Handles a key of a player who is still running.
    pub fn input(
        &mut self,
        key: Key,
        lease: &mut GameLease,
        race: &Race,
        cx: &mut Context,
    ) -> Option<Action> {
        if let Some(direction) = key.move_on_board() {
            ranked_game::make_move(lease, direction, &mut self.board, cx);
            return Some(Action::Stay);
        }
        let game = lease.summary();
        let is_leaving = key == Key::Escape && cx.now() < game.started_at;
        match key.lowercase() {
            Key::Char('f') if self.may_finish() => {
                let text = Message::AskFinishText.with("score", game.game.score());
                Some(Action::EndGame.if_confirmed(Question::new(Message::AskFinish, text)))
            }
            _ if !self.is_live => None,
            Key::Char('r') if race.was_cut => {
                let question = Question::new(Message::AskLeaveRace, Message::AskResignVoid);
                Some(Action::EndGame.if_confirmed(question))
            }
            _ if is_leaving && race.room().is_none() => Some(resign(cx)),
            key if is_leaving || key == Key::Char('r') => {
                let text = match game.game.moves() {
                    0 if race.entrants.len() <= 2 && race.round().is_none() => {
                        Message::AskResignUnstarted
                    }
                    _ if race.lacked_a_runner() && race.kind == RaceKind::Rated => {
                        Message::AskResignEarly
                    }
                    _ if race.kind == RaceKind::Rated => Message::AskResignRated,
                    _ => Message::AskResignText,
                };
                Some(resign(cx).if_confirmed(Question::new(Message::AskResign, text)))
            }
            _ => None,
        }
    }

    pub fn update(&mut self, lease: Option<&GameLease>, runners: Vec<Runner>, cx: &Context) {
        self.own = index_of(cx.player(), &runners).unwrap_or(0);
        if runners.get(self.own).is_some_and(|own| !own.is_running()) {
            self.watches_from.get_or_insert(cx.now() + PAUSE_WHEN_DONE);
        }
        let is_watching = self.watches_from.is_some_and(|from| from <= cx.now());
        let leader = race_panel::leader_to_watch(&runners).filter(|_| is_watching);
        if leader.is_some() {
            self.board.forget_move();
        }
        self.shown = leader.unwrap_or(self.own);
        if let Some(shown) = runners.get(self.shown) {
            self.board
                .fit(cx.surface(), shown.game.board(), PanelWidth::ForRivals);
        }
        self.runners = runners;
        self.lease_status = lease.map(GameLease::status);
    }

    pub fn next_frame(&self, end: Timestamp, now: Timestamp) -> Option<Timestamp> {
        earliest([
            next_tick(end, now),
            self.watches_from.filter(|&from| now < from),
        ])
    }

    pub fn view(&self, frame: &mut Frame, title: Text, start: Timestamp, progress: &RaceProgress) {
        let (Some(own), Some(shown)) = (self.runners.get(self.own), self.runners.get(self.shown))
        else {
            return;
        };
        let race = progress.race();
        let elapsed = frame.now() - start;
        let keys = match own.is_running() {
            false => DONE_KEYS,
            true if self.may_finish() => FINISHING_KEYS,
            true if race.was_cut => VOID_KEYS,
            true if elapsed < 0 => COUNTDOWN_KEYS,
            true => KEYS,
        };
        let title = match self.shown == self.own {
            true => title,
            false => Message::TitleWatching.with("name", names::runner(shown.role, &shown.name)),
        };
        let watchers = self.lease_status.map_or(0, |status| status.watchers);
        let labels = Labels::new(title, keys).with_watchers(watchers);
        if elapsed < 0 {
            race_panel::view_countdown(frame, &self.board, labels, race.format, -elapsed);
        } else {
            self.board.view(frame, labels, &shown.game);
        }
        let time_left = race.format.length() - elapsed.max(0);
        race_panel::view(frame, &self.board, &self.runners, self.shown, time_left);
        race_panel::view_goal(frame, race.format);
        if let Some((role, texts)) = self.notice(own, progress, elapsed < 0, frame) {
            match role {
                StyleRole::Faint => frame.announce_fitting(Priority::Reminder, role, texts),
                _ => frame.announce_fitting(Priority::Screen, role, texts),
            }
        }
        if let Some(status) = self.lease_status.filter(|_| own.is_running()) {
            ranked_game::view_status(frame, status);
        }
    }

    /// Whether the player may stop early. A challenger always may, and an entrant may once nobody
    /// can catch them.
    fn may_finish(&self) -> bool {
        let is_won = self.own == 0 && !self.runners.iter().skip(1).any(Runner::is_running);
        is_won || !self.is_live
    }

    /// Offers a notice, whose wordings come longest first.
    fn notice(
        &self,
        own: &Runner,
        progress: &RaceProgress,
        is_counting_down: bool,
        frame: &Frame,
    ) -> Option<(StyleRole, [Text; 3])> {
        let race = progress.race();
        let either = |long: Text, short: Text| [long.clone(), long, short];
        Some(if self.is_live && race.was_cut && !own.is_running() {
            let texts = either(Message::ReasonOutage.into(), Message::ReasonShort.into());
            (StyleRole::Accent, texts)
        } else if !own.is_running() {
            (StyleRole::Accent, self.when_done(own, progress, frame))
        } else if self.is_live && race.was_cut {
            let texts = either(Message::RaceCut.into(), Message::ReasonShort.into());
            (StyleRole::Accent, texts)
        } else if is_counting_down {
            let strength = race.entrant(own.player()?)?.rival?;
            let rival = self.runners.get(usize::from(self.own == 0))?;
            let name = names::runner(rival.role, &rival.name);
            let text = Message::RaceRatedAgainst.with("name", name.clone());
            (
                StyleRole::Plain,
                either(text.with("rating", rating(strength)), name),
            )
        } else if self.is_live && self.may_finish() {
            let texts = either(Message::RaceWon.into(), Message::RaceWonShort.into());
            (StyleRole::Good, texts)
        } else {
            (
                StyleRole::Faint,
                either(progress.good_games()?, Text::EMPTY),
            )
        })
    }

    fn when_done(&self, own: &Runner, progress: &RaceProgress, frame: &Frame) -> [Text; 3] {
        let race = progress.race();
        let entrant = own.player().and_then(|player| race.entrant(player));
        let (long, short) = match own.state {
            RunState::Resigned => (Message::RaceResigned, Message::RaceResignedShort),
            RunState::AtGoal => (Message::RaceAtGoal, Message::RaceAtGoalShort),
            _ if entrant.is_some_and(|it| it.departure.is_some()) => {
                (Message::RaceAbsent, Message::RaceAbsentShort)
            }
            _ => (Message::RaceBlocked, Message::RaceBlockedShort),
        };
        let [long, short] = [long, short].map(|message| {
            let text = message.with("tile", own.game.board().max_tile().to_string());
            text.with("clock", stopwatch(own.goal_ms().unwrap_or(0)))
        });
        let placing = Placing {
            rank: self.own + 1,
            total: self.runners.len(),
        };
        let place = names::with_placing(Message::PlaceOf, placing);
        let long = frame.translate(long.with("score", own.game.score()).with("place", place));
        let longest = match progress.good_games() {
            Some(text) => format!("{long} {}", frame.translate(text)).into(),
            None => long.clone(),
        };
        [longest.into(), long.into(), short]
    }
}

fn resign(cx: &Context) -> Action {
    Action::call(cx, |session| async move { running::resign(&session).await })
}

//! What the screens of ranked games share: making a move, the short leaderboard, the line about the
//! daily, and the clock with its splits.

use std::collections::BTreeMap;
use std::sync::Arc;

use ratatui::layout::Rect;

use super::board_pane::BoardPane;
use super::headline::HeadlineNote;
use crate::game::{Direction, Mode, Turn};
use crate::model::play::{GameSummary, MAX_PAUSE};
use crate::model::rankings::{
    DailyState, FIRST_TIMED_EXPONENT, FastestTimes, LeaderboardPage, Split, TileTime,
};
use crate::model::time::{Millis, SECOND, Timestamp, earliest};
use crate::service::play::{GameLease, LeaseStatus, PlayError};
use crate::service::{Latest, RequestError, accounts, rankings};
use crate::term::Key;
use crate::text::play::word_for;
use crate::text::{Describe, Message};
use crate::tui::context::Context;
use crate::tui::frame::{Frame, MouseTarget, Priority};
use crate::tui::keys::{KeyHint, KeyHints};
use crate::tui::layout::{row, split_at, top};
use crate::tui::pending::Pending;
use crate::tui::popup;
use crate::tui::route::Route;
use crate::tui::screen::{Action, Question};
use crate::tui::theme::StyleRole;
use crate::tui::widgets::ShortLeaderboard;

const TAKE_BACK: KeyHints = &[KeyHint::enter(Message::KeyTakeBack)];

/// Makes a move and shows it, or says why it cannot be made.
pub(crate) fn make_move(
    lease: &mut GameLease,
    direction: Direction,
    board: &mut BoardPane,
    cx: &mut Context,
) -> Option<Turn> {
    match lease.play(direction) {
        Ok(Some(turn)) => {
            board.show_move(turn, cx);
            return Some(turn);
        }
        // A game that is taken has a card that says so.
        Ok(None) | Err(PlayError::Taken) => {}
        Err(error) => cx.warn(error),
    }
    None
}

/// Tells the player if the game has been taken by another terminal, or removed by an admin.
pub(crate) fn view_status(frame: &mut Frame, status: LeaseStatus) {
    if status.is_taken {
        popup::view(frame, Message::TakenTitle, Message::TakenText, TAKE_BACK);
    } else if status.is_removed {
        frame.announce(
            Priority::GameRemoved,
            StyleRole::Accent,
            Message::GameRemoved,
        );
    }
}

/// The leaderboard has this many lines in a panel of the usual height.
const USUAL_LINES: usize = 10;
const MAX_LINES: usize = 20;

/// Returns how many lines of the leaderboard fit below its title, or 0 if the area is too short to
/// be worth using.
pub(crate) fn leaderboard_lines(area: Rect) -> usize {
    match usize::from(area.height) {
        ..4 => 0,
        height @ ..18 => USUAL_LINES.min(height - 1),
        height => MAX_LINES.min(height - 1),
    }
}

/// Draws the short leaderboard. A click on it opens the full one.
pub(crate) fn view_leaderboard(frame: &mut Frame, area: Rect, page: &Arc<LeaderboardPage>) {
    let leaderboard = ShortLeaderboard {
        page: page.clone(),
        theme: frame.theme(),
        language: frame.language(),
    };
    frame.add(leaderboard, area);
    frame.add_target(
        top(area, page.rows.len() as u16 + 1),
        MouseTarget::Key(Key::Char('t')),
    );
}

const READ_EVERY: Millis = 20 * SECOND;

#[derive(Default)]
pub(crate) struct DailyLine {
    /// This is `None` until it has been read.
    state: Option<DailyState>,
    loading: Pending<Result<DailyState, RequestError>>,
    read_at: Timestamp,
}

impl DailyLine {
    pub const KEY: Key = Key::Char('o');
    pub const KEY_NAME: &str = "o";

    /// Opens the daily. It asks first in the midst of moves, since the key is beside those that
    /// move and the next moves would spend the one attempt.
    pub fn open(&self) -> Action {
        let question = Question::new(Message::AskDaily, Message::AskDailyText);
        match self.state {
            Some(DailyState::Played { .. }) => Action::Open(Route::Daily),
            _ => Action::Open(Route::Daily).if_confirmed(question),
        }
    }

    pub fn update(&mut self, cx: &Context) {
        if let Some(Ok(state)) = self.loading.take() {
            self.state = Some(state);
        }
        if cx.now() - self.read_at < READ_EVERY && cx.now().day() == self.read_at.day() {
            return;
        }
        self.read_at = cx.now();
        self.state = match (rankings::known_daily_state(cx.viewer()), self.state) {
            (DailyState::Unplayed, _) => Some(DailyState::Unplayed),
            (played, Some(DailyState::Played { .. })) => Some(played),
            (_, earlier) => {
                self.loading.start(cx.session(), |session| async move {
                    Ok(rankings::daily_state(session.viewer()).await)
                });
                earlier
            }
        };
    }

    pub fn view(&self, frame: &mut Frame, area: Rect) {
        let Some(state) = self.state else { return };
        let rest = DailyLine::view_key(frame, area);
        match state {
            // A sentence without variables costs a frame nothing.
            DailyState::Unplayed => frame.text(rest, StyleRole::Faint, state.describe()),
            _ => frame.steady_text(rest, StyleRole::Faint, state),
        }
    }

    /// Draws the line's key, and returns the rest of its area.
    pub fn view_key(frame: &mut Frame, area: Rect) -> Rect {
        let (key_area, rest) = split_at(area, 2);
        frame.text(key_area, StyleRole::Strong, DailyLine::KEY_NAME);
        frame.add_target(row(area, 0), MouseTarget::Key(DailyLine::KEY));
        rest
    }

    /// Draws the line as a notice, for a terminal that has no room for it in a panel.
    pub fn view_as_notice(&self, frame: &mut Frame) {
        if let Some(state) = self.state {
            let text = Message::DailyLineShort.with("state", word_for(state));
            frame.announce(Priority::QuietLine, StyleRole::Faint, text);
        }
    }
}

/// The clock ticks by itself only once the player has paused this long. Each move shows the time
/// anyway, so steady play costs no extra frames.
const TICKS_AFTER: Millis = 1100;
/// After this long, the time to beat for the next tile takes a split's place, if there is one.
const SPLIT_SHOWN_FOR: Millis = 15 * SECOND;

#[derive(Default)]
pub(crate) struct PlayClock {
    /// The player's best times in the game's mode, including the splits made here.
    best: FastestTimes,
    loading: Pending<Result<BTreeMap<Mode, FastestTimes>, RequestError>>,
    /// The last split, and when it was made.
    last_split: Option<(Split, Timestamp)>,
    may_tick: bool,
}

impl PlayClock {
    /// Starts to read the best times in the background, so that the board does not wait for them.
    pub fn load_best_times(&mut self, cx: &Context) {
        if accounts::is_registered(cx.session()) {
            self.loading.start(cx.session(), |session| async move {
                Ok(Latest::of(session.services(), session.player())
                    .fastest()
                    .await?)
            });
        }
    }

    pub fn update(&mut self, mode: Mode, cx: &Context) {
        self.may_tick = cx.can_spare_frames();
        if let Some(Ok(by_mode)) = self.loading.take() {
            for time in by_mode.get(&mode).into_iter().flat_map(FastestTimes::iter) {
                self.best.add(time);
            }
        }
    }

    /// Records a move's split, if it has one. `game` is as the turn left it.
    pub fn note_move(&mut self, turn: &Turn, game: &GameSummary, now: Timestamp) {
        if let Some(time) = TileTime::made_by(turn, &game.game, game.played_ms) {
            let best_ms = self.best.to(time.exponent);
            self.last_split = Some((Split { time, best_ms }, now));
            self.best.add(time);
        }
    }

    pub fn forget_split(&mut self) {
        self.last_split = None;
    }

    /// Returns the split that was made a moment ago, if one was.
    pub fn fresh_split(&self, now: Timestamp) -> Option<Split> {
        let (split, made_at) = self.last_split?;
        (now < made_at + SPLIT_SHOWN_FOR).then_some(split)
    }

    pub fn note(&self, game: &GameSummary, now: Timestamp) -> HeadlineNote {
        let exponent = FIRST_TIMED_EXPONENT.max(game.game.board().max_exponent() + 1);
        match (self.last_split, self.best.to(exponent)) {
            (Some((split, _)), None) => HeadlineNote::Split(split),
            (Some((split, _)), _) if self.fresh_split(now).is_some() => HeadlineNote::Split(split),
            (_, Some(ms)) => HeadlineNote::ToBeat(TileTime { exponent, ms }),
            (None, None) => HeadlineNote::Blank,
        }
    }

    /// Returns the play time, as a move made now would record it.
    pub fn time(lease: &GameLease, now: Timestamp) -> Millis {
        let pause = pause_so_far(lease, now).unwrap_or(0);
        lease.summary().played_ms as Millis + pause.min(MAX_PAUSE)
    }

    pub fn next_frame(&self, lease: &GameLease, now: Timestamp) -> Option<Timestamp> {
        let pause = pause_so_far(lease, now).filter(|&pause| self.may_tick && pause < MAX_PAUSE);
        let next_second = now + (SECOND - PlayClock::time(lease, now) % SECOND);
        let tick = pause.map(|_| next_second.max(lease.active_at() + TICKS_AFTER));
        let split_ends = self
            .last_split
            .map(|(_, made_at)| made_at + SPLIT_SHOWN_FOR);
        earliest([tick, split_ends.filter(|&at| now < at)])
    }
}

/// Returns the time since the last move. It is `None` before the first move, and once the game is
/// over.
fn pause_so_far(lease: &GameLease, now: Timestamp) -> Option<Millis> {
    let game = lease.summary();
    let is_running = game.game.moves() > 0 && !game.is_over(now);
    is_running.then(|| (now - lease.active_at()).max(0))
}

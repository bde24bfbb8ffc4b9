//! A ranked game on one's own: any mode, or the daily.

use ratatui::layout::Rect;

use super::prelude::*;
use crate::game::{Direction, Mode};
use crate::model::id::GameId;
use crate::model::play::GameSummary;
use crate::model::rankings::{Category, LeaderboardPage, Split};
use crate::model::site::WebPath;
use crate::model::time::{Day, Millis, earliest};
use crate::service::play::{self, GameLease, LeaseStatus};
use crate::service::{Rows, rankings};
use crate::text::play::DailyResult;
use crate::text::{Describe, ExitSummary, names, site};
use crate::tui::components::{
    BoardPane, DailyLine, GameResult, Headline, HeadlineNote, PlayClock, event_line, ranked_game,
};
use crate::tui::frame::Priority;
use crate::tui::keys::{HELP, MENU, MOVE, NEW, QUIT, REPLAY, REVIEW, TOP};
use crate::tui::layout::{InfoArea, PanelWidth, below};
use crate::tui::screen::Question;

struct PlayScreen {
    lease: GameLease,
    lease_status: LeaseStatus,
    board: BoardPane,
    clock: PlayClock,
    /// The line about the daily, which the daily itself does not show.
    daily_line: DailyLine,
    /// Whether the player is a guest, whose notice is about their pass.
    is_guest: bool,
    leaderboard: Arc<LeaderboardPage>,
    /// How many lines of the leaderboard the panel has room for.
    leaderboard_lines: usize,
    /// For the daily, the days on which the player has played it, newest first. This is `None` if
    /// the database was away.
    days_played: Option<Vec<Day>>,
    /// Whether the player asked for a game that has since ended.
    replaces_ended_game: bool,
    /// The game's web page, once the game is over.
    link: Option<String>,
}

pub(crate) async fn open_solo(
    session: Arc<PlayerSession>,
    mode: Option<Mode>,
) -> Result<impl Screen, RequestError> {
    let lease = play::open_solo(&session, mode).await?;
    Ok(PlayScreen::new(lease, None))
}

pub(crate) async fn take_back(
    session: Arc<PlayerSession>,
    id: GameId,
    mode: Mode,
) -> Result<impl Screen, RequestError> {
    let lease = play::open_solo(&session, Some(mode)).await?;
    Ok(PlayScreen {
        replaces_ended_game: lease.summary().id != id,
        ..PlayScreen::new(lease, None)
    })
}

pub(crate) async fn open_daily(session: Arc<PlayerSession>) -> Result<impl Screen, RequestError> {
    let lease = play::open_daily(&session).await?;
    let days_played = rankings::daily_days(session.viewer(), session.player()).await;
    Ok(PlayScreen::new(lease, days_played))
}

impl Screen for PlayScreen {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        self.board.dismiss_win();
        if let Some(direction) = key.move_on_board() {
            self.make_move(direction, cx);
            return Some(Action::Stay);
        }
        let GameSummary { id, slot, .. } = *self.summary();
        let is_over = self.summary().is_over(cx.now());
        match key.lowercase() {
            Key::Enter => match self.day() {
                Some(day) if day != cx.now().day() || self.lease.is_taken() => {
                    Some(Action::Open(Route::Daily))
                }
                None if self.lease.is_taken() => Some(Action::Open(Route::TakeBack(id, slot.mode))),
                _ => None,
            },
            DailyLine::KEY => {
                event_line::join(cx).or(self.day().is_none().then(|| self.daily_line.open()))
            }
            Key::Char('n' | 'r') => Some(self.ask_for_new_game(cx)),
            Key::Char('v') if is_over => Some(Action::Open(Route::Review(id))),
            Key::Char('p') if is_over => Some(Action::Open(Route::Replay(id))),
            Key::Char('c') if !is_over && self.day().is_some() => {
                cx.inform(Message::DailyUnfinished);
                Some(Action::Stay)
            }
            Key::Char('c') if self.day().is_none() => {
                let link = self.link.clone()?;
                cx.copy(&link);
                Some(Action::Open(Route::ShareLink(link)))
            }
            Key::Char('c') => {
                let result = self.daily_result(cx)?;
                cx.copy(&result);
                Some(Action::Open(Route::Share(result)))
            }
            Key::Char('u' | 'i') => {
                cx.inform(Message::NoUndo);
                Some(Action::Stay)
            }
            _ => None,
        }
    }

    fn update(&mut self, cx: &mut Context) {
        if !cx.is_quiet() {
            self.lease_status = self.lease.status();
        }
        self.link = None;
        if self.summary().is_over(cx.now()) {
            self.link = cx.link_to(WebPath::Game(self.summary().id));
        }
        self.board.fit(
            cx.surface(),
            self.lease.summary().game.board(),
            PanelWidth::Usual,
        );
        // The rank on a result must not lag behind, however busy the server is.
        if cx.is_refreshing() || self.summary().is_over(cx.now()) {
            self.read_leaderboard(cx);
        }
        self.clock.update(self.summary().slot.mode, cx);
        if self.day().is_none() {
            self.daily_line.update(cx);
        }
        let (room, _) = self.split_panel(self.board.area_below(&self.headline(cx.now())));
        let lines = ranked_game::leaderboard_lines(room);
        if lines != self.leaderboard_lines {
            self.leaderboard_lines = lines;
            self.read_leaderboard(cx);
        }
        if let Some(result) = self.daily_result(cx) {
            cx.set_daily_result(result);
        }
    }

    fn view(&self, frame: &mut Frame) {
        let game = &self.summary().game;
        let now = frame.now();
        self.board.view(frame, self.labels(now), game);
        let rest = self.board.view_headline(frame, self.headline(now), game);
        let (room, last_row) = self.split_panel(rest);
        if self.leaderboard_lines > 0 {
            ranked_game::view_leaderboard(frame, room, &self.leaderboard);
        }
        if let InfoArea::Strip(_) = self.board.info_area() {
            self.view_split_as_notice(frame);
        }
        if self.day().is_none() {
            self.view_link_as_notice(frame);
        }
        match event_line::view(frame, last_row) {
            false if !last_row.is_empty() => self.daily_line.view(frame, last_row),
            false if !self.is_guest => self.daily_line.view_as_notice(frame),
            _ => {}
        }
        ranked_game::view_status(frame, self.lease_status);
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let end_of_day = self.summary().deadline();
        let countdown = end_of_day.and_then(|end| names::time_left_changes_at(end, now));
        let clock = self.clock.next_frame(&self.lease, now);
        earliest([self.board.win_ends_at(now), countdown, clock])
    }

    fn opened(&mut self, cx: &mut Context) {
        cx.set_category(self.leaderboard.id.category);
        if self.replaces_ended_game {
            cx.warn(Message::EndedElsewhere);
        }
        self.is_guest = cx.connect().has_pass();
        if self.day().is_none() {
            self.clock.load_best_times(cx);
            return;
        }
        if self.summary().is_over(cx.now()) {
            cx.warn(Message::DailyAlreadyPlayed);
        } else if self.summary().game.moves() == 0 {
            cx.inform(Message::RulesDaily);
        }
    }

    fn kind(&self) -> ScreenKind {
        ScreenKind::Board(match self.day() {
            Some(_) => Route::Daily,
            None => Route::Play(Some(self.summary().slot.mode)),
        })
    }

    fn end_game(&mut self, cx: &mut Context) {
        cx.refresh_next_frame();
        match self.lease.restart() {
            Ok(()) => {
                self.board.forget_move();
                self.clock.forget_split();
            }
            Err(error) => cx.warn(error),
        }
    }

    fn exit_summary(&self, cx: &Context) -> Option<ExitSummary> {
        // This terminal no longer knows the score.
        if self.lease_status.is_taken {
            return None;
        }
        let placing = rankings::own_rank(cx.viewer(), self.leaderboard.id).placing();
        let summary = ExitSummary::ranked(self.summary(), placing, cx.now());
        if self.day().is_some() && summary.is_kept {
            return Some(summary.returning_by("daily".to_owned()));
        }
        // A daily's link is in its result.
        let link = self.link.clone().filter(|_| self.day().is_none());
        Some(summary.with_link(link.map(site::replay_link)))
    }
}

impl PlayScreen {
    fn new(lease: GameLease, days_played: Option<Vec<Day>>) -> PlayScreen {
        let GameSummary {
            slot, started_at, ..
        } = *lease.summary();
        PlayScreen {
            lease,
            lease_status: LeaseStatus::default(),
            board: BoardPane::default(),
            clock: PlayClock::default(),
            daily_line: DailyLine::default(),
            is_guest: false,
            leaderboard: Arc::new(LeaderboardPage::empty(
                Category::of(slot).main(started_at.day()),
            )),
            leaderboard_lines: 0,
            days_played,
            replaces_ended_game: false,
            link: None,
        }
    }

    fn summary(&self) -> &GameSummary {
        self.lease.summary()
    }

    /// Returns the day, if this is a daily.
    fn day(&self) -> Option<Day> {
        self.summary().slot.kind.day()
    }

    fn make_move(&mut self, direction: Direction, cx: &mut Context) {
        let had_won = self.summary().game.is_won();
        let turn = ranked_game::make_move(&mut self.lease, direction, &mut self.board, cx);
        if let Some(turn) = turn.filter(|_| self.day().is_none()) {
            self.clock.note_move(&turn, self.lease.summary(), cx.now());
        }
        if !had_won && self.summary().game.is_won() {
            self.board.show_win(cx.now());
        }
    }

    fn ask_for_new_game(&mut self, cx: &mut Context) -> Action {
        if self.lease.is_taken() {
            return Action::Stay;
        }
        if self.day().is_some() {
            cx.warn(Message::DailyOneAttempt);
            return Action::Stay;
        }
        if !self.summary().is_over(cx.now()) {
            return Action::EndGame.if_confirmed(Question::new_game());
        }
        self.end_game(cx);
        Action::Stay
    }

    fn read_leaderboard(&mut self, cx: &Context) {
        self.leaderboard = cx.leaderboard(
            self.leaderboard.id,
            Rows::TopAndOwn {
                lines: self.leaderboard_lines,
            },
        );
    }
}

const SHARE: KeyHint = keys::SHARE.essential();
const KEYS: KeyHints = &[MOVE, NEW, TOP, MENU, HELP, QUIT];
const DAILY_KEYS: KeyHints = &[MOVE, TOP, MENU, HELP, QUIT];
const OVER_KEYS: KeyHints = &[NEW.essential(), REVIEW, REPLAY, TOP, MENU, QUIT];
const LINKED_OVER_KEYS: KeyHints = &[NEW.essential(), REVIEW, REPLAY, SHARE, TOP, MENU, QUIT];
const DAILY_OVER_KEYS: KeyHints = &[SHARE, REVIEW, REPLAY, TOP, MENU, QUIT];
const AFTER_GAME: KeyHints = &[
    KeyHint::letter("n", Message::KeyPlayAgain),
    KeyHint::letter("v", Message::KeyAskCoach),
];
const AFTER_DAILY: KeyHints = &[KeyHint::letter("c", Message::KeyCopyResult)];
const AFTER_MIDNIGHT: KeyHints = &[KeyHint::enter(Message::KeyNextDaily)];

/// The line about the daily takes a row, and a gap above it.
const DAILY_LINE_ROWS: u16 = 2;

impl PlayScreen {
    /// Splits what is left of the panel: the last row goes to the daily, and the rest to the
    /// leaderboard.
    fn split_panel(&self, rest: Rect) -> (Rect, Rect) {
        if self.day().is_some() || rest.is_empty() {
            return (rest, Rect::ZERO);
        }
        let height = rest.height.saturating_sub(DAILY_LINE_ROWS);
        (Rect { height, ..rest }, below(rest, rest.height - 1))
    }

    fn view_split_as_notice(&self, frame: &mut Frame) {
        if let Some(split) = self.clock.fresh_split(frame.now()) {
            let short = Split {
                best_ms: None,
                ..split
            };
            let texts = [split, short].map(Split::describe);
            frame.announce_fitting(Priority::Split, StyleRole::Good, texts);
        }
    }

    fn view_link_as_notice(&self, frame: &mut Frame) {
        if let Some(link) = self.link.as_ref() {
            let text = frame.whole_link(frame.layout().notice.width, site::replay_link, link);
            frame.announce(Priority::GameLink, StyleRole::Faint, text);
        }
    }

    fn best_score(&self) -> u64 {
        let ranked = self
            .leaderboard
            .own
            .as_ref()
            .map_or(0, |own| own.entry.score);
        ranked.max(self.summary().game.score())
    }

    /// Returns the player's streak with this day's daily, if it is known.
    fn streak(&self, day: Day) -> Option<u32> {
        let days = self.days_played.as_ref()?;
        let is_new = self.summary().game.moves() > 0 && days.first() != Some(&day);
        Some(day.streak(days) + u32::from(is_new))
    }

    fn streak_note(&self, day: Day) -> Text {
        let note = |streak| Message::DailyStreak.with("streak", streak);
        self.streak(day).map_or(Text::EMPTY, note)
    }

    fn labels(&self, now: Timestamp) -> Labels {
        let is_over = self.summary().is_over(now);
        let labels = match self.day() {
            Some(day) => Labels::new(
                Message::TitleDaily.with("day", day.to_string()),
                if is_over { DAILY_OVER_KEYS } else { DAILY_KEYS },
            ),
            None => Labels::new(
                names::mode(self.summary().slot.mode),
                match self.link {
                    Some(_) => LINKED_OVER_KEYS,
                    None if is_over => OVER_KEYS,
                    None => KEYS,
                },
            ),
        };
        labels.with_watchers(self.lease_status.watchers)
    }

    fn headline(&self, now: Timestamp) -> Headline {
        let time = Some(PlayClock::time(&self.lease, now));
        match self.day() {
            _ if self.summary().is_over(now) => Headline::Result(self.result(now)),
            _ if self.board.is_showing_win(now) => Headline::Win,
            Some(day) => Headline::Score {
                label: Message::LabelEndsIn,
                value: names::time_left(day.end() - now),
                time,
                note: Some(HeadlineNote::Text(self.streak_note(day))),
            },
            None => Headline::Score {
                label: Message::LabelBest,
                value: self.best_score().into(),
                time,
                note: Some(self.clock.note(self.summary(), now)),
            },
        }
    }

    fn result(&self, now: Timestamp) -> GameResult {
        let best = self.best_score();
        // Of two equal scores, the earlier is the best.
        let is_best = self.leaderboard.own.as_ref().is_none_or(|own| {
            own.entry.game == self.summary().id || own.entry.score < self.summary().game.score()
        });
        let (note, next) = match self.day() {
            Some(day) if day.end() <= now => (self.streak_note(day), AFTER_MIDNIGHT),
            Some(day) => {
                let note = |streak| Message::DailyNext.with("streak", streak);
                let note = self.streak(day).map_or(Text::EMPTY, note);
                (
                    note.with("time", names::time_left(day.end() - now)),
                    AFTER_DAILY,
                )
            }
            None if self.lease_status.is_removed => (Message::ResultUnranked.into(), AFTER_GAME),
            None if is_best => (Message::ResultBest.into(), AFTER_GAME),
            None => (Message::ResultNotBest.with("best", best), AFTER_GAME),
        };
        GameResult {
            placing: self.leaderboard.placing(),
            played: Some(self.summary().played_ms as Millis),
            note,
            next,
        }
    }

    /// Returns the text to share, if this is a daily that is over.
    fn daily_result(&self, cx: &Context) -> Option<String> {
        let day = self.day().filter(|_| self.summary().is_over(cx.now()))?;
        let result = DailyResult {
            day,
            game: &self.summary().game,
            placing: self.leaderboard.placing(),
            streak: self.streak(day),
            command: cx.connect().public_to("daily"),
            link: self.link.clone(),
        };
        Some(result.translate(cx.language()))
    }
}

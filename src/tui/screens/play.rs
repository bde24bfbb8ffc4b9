//! A ranked game on one's own: any mode, or the daily.

use ratatui::layout::Rect;

use super::prelude::*;
use crate::game::{Direction, Mode};
use crate::model::id::GameId;
use crate::model::leaderboard::{Category, LeaderboardPage, Placing};
use crate::model::record::GameSummary;
use crate::model::time::{Day, earliest};
use crate::service::play::{self, GameLease, LeaseStatus};
use crate::service::{history, leaderboard};
use crate::text::daily::DailyResult;
use crate::text::format::{count, number};
use crate::text::rules;
use crate::tui::action::Question;
use crate::tui::components::{BoardPane, Headline, game_over_card, leaderboard_panel, leased_game};
use crate::tui::layout::below;
use crate::tui::screen::ExitSummary;
use crate::tui::widgets::Card;

const KEYS: KeyHints = &[
    ("←↑↓→", "move"),
    ("n", "new"),
    ("t", "top"),
    ("m", "menu"),
    ("?", "help"),
    ("q", "quit"),
];
const DAILY_KEYS: KeyHints = &[
    ("←↑↓→", "move"),
    ("t", "top"),
    ("m", "menu"),
    ("?", "help"),
    ("q", "quit"),
];
const OVER_KEYS: KeyHints = &[
    ("v", "review"),
    ("p", "replay"),
    ("t", "top"),
    ("n", "new"),
    ("m", "menu"),
    ("q", "quit"),
];
const DAILY_OVER_KEYS: KeyHints = &[
    ("v", "review"),
    ("p", "replay"),
    ("t", "top"),
    ("m", "menu"),
    ("q", "quit"),
];

struct PlayScreen {
    lease: GameLease,
    lease_status: LeaseStatus,
    board: BoardPane,
    leaderboard: LeaderboardPage,
    /// How many lines of the leaderboard the panel has room for.
    leaderboard_lines: usize,
    /// For the daily, the days on which the player has played it, newest first.
    days_played: Vec<Day>,
    /// Whether the player asked for a game that has since ended.
    replaces_ended_game: bool,
}

pub(crate) async fn open_solo(
    session: Arc<PlayerSession>,
    mode: Option<Mode>,
) -> Result<impl Screen, RequestError> {
    let lease = play::open_solo(&session, mode).await?;
    Ok(PlayScreen::new(lease, Vec::new()))
}

pub(crate) async fn take_back(
    session: Arc<PlayerSession>,
    id: GameId,
    mode: Mode,
) -> Result<impl Screen, RequestError> {
    let lease = play::open_solo(&session, Some(mode)).await?;
    Ok(PlayScreen {
        replaces_ended_game: lease.summary().id != id,
        ..PlayScreen::new(lease, Vec::new())
    })
}

pub(crate) async fn open_daily(session: Arc<PlayerSession>) -> Result<impl Screen, RequestError> {
    let days_played = history::daily_days(session.viewer(), session.player()).await?;
    let lease = play::open_daily(&session).await?;
    Ok(PlayScreen::new(lease, days_played))
}

impl Screen for PlayScreen {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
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
            Key::Char('n' | 'r') => Some(self.ask_for_new_game(cx)),
            Key::Char('v') if is_over => Some(Action::Open(Route::Review(id))),
            Key::Char('p') if is_over => Some(Action::Open(Route::Replay(id))),
            Key::Char('u' | 'i') => {
                cx.inform("This game is ranked. Undo and hints are in practice: press m.");
                Some(Action::Stay)
            }
            _ => None,
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.lease_status = self.lease.status();
        self.board.fit(cx.size(), self.lease.summary().game.board());
        // The rank on a result must not lag behind, however busy the server is.
        if cx.is_refreshing() || self.summary().is_over(cx.now()) {
            self.read_leaderboard(cx);
        }
        let room = self.headline(cx.now()).area_below(self.board.info_area());
        let lines = leaderboard_panel::lines_in(room);
        if lines != self.leaderboard_lines {
            self.leaderboard_lines = lines;
            self.read_leaderboard(cx);
        }
        if let Some(result) = self.daily_result(cx.now()) {
            let text = format!("{result}{}\n", cx.connect().public_to("daily"));
            cx.set_daily_result(text);
        }
    }

    fn view(&self, frame: &mut Frame) {
        let game = &self.summary().game;
        let now = frame.now();
        self.board.view(frame, self.labels(now), game);
        let rest = self.board.view_headline(frame, self.headline(now), game);
        if let Some(result) = self.daily_result(now) {
            view_daily_result(frame, rest, &result);
        } else if self.leaderboard_lines > 0 {
            leaderboard_panel::view(frame, rest, &self.leaderboard);
        }
        leased_game::view_status(frame, self.lease_status);
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let end_of_day = self.summary().deadline().filter(|&end| now < end);
        earliest([self.board.next_frame(now), end_of_day])
    }

    fn opened(&mut self, cx: &mut Context) {
        cx.set_category(self.leaderboard.id.category);
        if self.replaces_ended_game {
            cx.warn("That game ended in the other terminal. This is your next one.");
        }
        if self.day().is_none() {
            return;
        }
        if self.summary().is_over(cx.now()) {
            cx.warn("You have already played today's daily. The next starts at midnight UTC.");
        } else if self.summary().game.moves() == 0 {
            cx.inform(rules::DAILY);
        }
    }

    fn is_game(&self) -> bool {
        true
    }

    fn start_new_game(&mut self, cx: &mut Context) {
        cx.refresh_next_frame();
        match self.lease.restart() {
            Ok(()) => self.board.forget_move(),
            Err(error) => cx.warn(error.to_string()),
        }
    }

    fn exit_summary(&self, cx: &Context) -> Option<ExitSummary> {
        // This terminal no longer knows the score.
        if self.lease_status == LeaseStatus::Taken {
            return None;
        }
        let GameSummary { game, slot, .. } = self.summary();
        let is_over = self.summary().is_over(cx.now());
        let mut text = format!("Score {} in {}", number(game.score()), slot.title());
        if let Some(Placing { rank, total }) =
            leaderboard::own_rank(cx.viewer(), self.leaderboard.id).placing()
        {
            text += &format!(", rank {rank} of {total}");
        }
        text += ".";
        let is_unfinished_daily = self.day().is_some() && !is_over;
        Some(ExitSummary {
            text,
            is_kept: !is_over,
            command: is_unfinished_daily.then(|| "daily".to_owned()),
        })
    }
}

impl PlayScreen {
    fn new(lease: GameLease, days_played: Vec<Day>) -> PlayScreen {
        let GameSummary {
            slot, started_at, ..
        } = *lease.summary();
        PlayScreen {
            lease,
            lease_status: LeaseStatus::Held {
                watchers: 0,
                is_removed: false,
            },
            board: BoardPane::default(),
            leaderboard: LeaderboardPage::empty(Category::of(slot).main(started_at.day())),
            leaderboard_lines: 0,
            days_played,
            replaces_ended_game: false,
        }
    }

    fn summary(&self) -> &GameSummary {
        self.lease.summary()
    }

    /// `None` unless this is a daily.
    fn day(&self) -> Option<Day> {
        self.summary().slot.kind.day()
    }

    fn make_move(&mut self, direction: Direction, cx: &mut Context) {
        let had_won = self.summary().game.is_won();
        leased_game::make_move(&mut self.lease, direction, &mut self.board, cx);
        if !had_won && self.summary().game.is_won() {
            self.board.mark_win(cx.now());
        }
    }

    fn ask_for_new_game(&mut self, cx: &mut Context) -> Action {
        if self.lease.is_taken() {
            return Action::Stay;
        }
        if self.day().is_some() {
            cx.warn("The daily is one attempt. Press m for other games.");
            return Action::Stay;
        }
        if !self.summary().is_over(cx.now()) {
            return Action::Ask(Question::NewGame);
        }
        self.start_new_game(cx);
        Action::Stay
    }

    fn read_leaderboard(&mut self, cx: &Context) {
        self.leaderboard =
            leaderboard::top_and_own(cx.viewer(), self.leaderboard.id, self.leaderboard_lines);
    }

    fn best_score(&self) -> u64 {
        let ranked = self
            .leaderboard
            .own
            .as_ref()
            .map_or(0, |own| own.entry.score);
        ranked.max(self.summary().game.score())
    }

    /// How many days running the player has played the daily, up to this one.
    fn streak(&self, day: Day) -> u32 {
        let was_counted = self.days_played.first() == Some(&day);
        let has_moved = self.summary().game.moves() > 0;
        day.streak(&self.days_played) + u32::from(has_moved && !was_counted)
    }

    fn labels(&self, now: Timestamp) -> Labels {
        let is_over = self.summary().is_over(now);
        let labels = match self.day() {
            Some(day) => Labels::new(
                format!("daily {day}"),
                if is_over { DAILY_OVER_KEYS } else { DAILY_KEYS },
            ),
            None => Labels::new(
                self.summary().slot.title(),
                if is_over { OVER_KEYS } else { KEYS },
            ),
        };
        labels.with_watchers(self.lease_status.watchers())
    }

    fn headline(&self, now: Timestamp) -> Headline {
        match self.day() {
            _ if self.summary().is_over(now) => Headline::Result(self.result_card()),
            _ if self.board.has_just_won(&self.summary().game, now) => Headline::Win,
            Some(day) => Headline::Score {
                label: "STREAK",
                value: count(self.streak(day).into(), "day"),
            },
            None => Headline::Score {
                label: "BEST",
                value: number(self.best_score()),
            },
        }
    }

    fn result_card(&self) -> Card {
        let game = &self.summary().game;
        let mut lines = Vec::new();
        if let Some(Placing { rank, total }) = self.leaderboard.placing() {
            lines.push(format!(
                "Rank {} of {}",
                number(rank as u64),
                number(total as u64)
            ));
        }
        lines.push(match self.day() {
            Some(day) => format!("Streak: {}", count(self.streak(day).into(), "day")),
            None if self.lease_status.is_removed() => "This game is not ranked.".to_owned(),
            None if self.best_score() == game.score() => "Your best yet!".to_owned(),
            None => format!("with your best, {}", number(self.best_score())),
        });
        game_over_card(game, lines)
    }

    /// `None` unless this is a daily that is over.
    fn daily_result(&self, now: Timestamp) -> Option<DailyResult<'_>> {
        let day = self.day().filter(|_| self.summary().is_over(now))?;
        Some(DailyResult {
            day,
            game: &self.summary().game,
            placing: self.leaderboard.placing(),
            streak: self.streak(day),
        })
    }
}

fn view_daily_result(frame: &mut Frame, mut area: Rect, result: &DailyResult) {
    for line in result.to_string().lines() {
        frame.text(area, StyleRole::Plain, line.to_owned());
        area = below(area, 1);
    }
    frame.text(
        below(area, 1),
        StyleRole::Faint,
        "Quit, and this stays to be pasted.",
    );
}

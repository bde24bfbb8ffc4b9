//! A ranked game on one's own: any mode, or the daily.

use super::{Action, CELEBRATION, Context, ExitSummary, Question, Screen, soonest};
use crate::game::{Direction, Mode};
use crate::model::leaderboard::{Category, LeaderboardPage};
use crate::model::record::GameKind;
use crate::model::time::{Day, Timestamp};
use crate::service::{RequestError, play::GameLease, play::PlayError};
use crate::session::destination::Route;
use crate::ui::board::Motion;
use crate::ui::format::{count, number};
use crate::ui::frame::{Card, Frame};
use crate::ui::stage::{Stats, end_card};
use crate::ui::{Key, Keys, Scene, StyleRole, daily};

const KEYS: Keys =
    &[("←↑↓→", "move"), ("n", "new"), ("t", "top"), ("m", "menu"), ("?", "help"), ("q", "quit")];
const DAILY_KEYS: Keys = &[("←↑↓→", "move"), ("t", "top"), ("m", "menu"), ("?", "help"), ("q", "quit")];
const OVER_KEYS: Keys =
    &[("v", "review"), ("p", "replay"), ("t", "top"), ("n", "new"), ("m", "menu"), ("q", "quit")];
const DAILY_OVER_KEYS: Keys = &[("v", "review"), ("p", "replay"), ("t", "top"), ("m", "menu"), ("q", "quit")];
const PANEL_LINES: usize = 8;
const MAX_PANEL_LINES: usize = 24;

struct Play {
    seat: GameLease,
    motion: Motion,
    ranking: LeaderboardPage,
    /// How many lines the ranking was read for.
    ranking_lines: usize,
    audience: Result<usize, PlayError>,
    celebrating_until: Option<Timestamp>,
    /// For the daily, the days played, newest first.
    days: Vec<Day>,
}

pub(in crate::session) async fn solo(
    mode: Option<Mode>,
    cx: &mut Context,
) -> Result<Box<dyn Screen>, RequestError> {
    Ok(open(crate::service::play::open_solo(&cx.visit, mode).await?, Vec::new(), cx))
}

pub(in crate::session) async fn daily(cx: &mut Context) -> Result<Box<dyn Screen>, RequestError> {
    let (days, seat) = (
        crate::service::history::daily_days(cx.visit.viewer(), cx.visit.player()).await?,
        crate::service::play::open_daily(&cx.visit).await?,
    );
    if seat.summary().is_over(cx.now) {
        cx.say(StyleRole::Accent, "You have already played today's daily. The next starts at midnight UTC.");
    } else if seat.summary().game.moves() == 0 {
        cx.say(StyleRole::Plain, "One attempt, the same tiles for everyone, until midnight UTC.");
    }
    Ok(open(seat, days, cx))
}

fn open(seat: GameLease, days: Vec<Day>, cx: &mut Context) -> Box<dyn Screen> {
    cx.category = Category::of(seat.summary().slot);
    let ranking = crate::service::leaderboard::top_and_own(
        cx.visit.viewer(),
        cx.category.main(seat.summary().started_at.day()),
        PANEL_LINES,
    );
    Box::new(Play {
        seat,
        motion: Motion::default(),
        ranking,
        ranking_lines: PANEL_LINES,
        audience: Ok(0),
        celebrating_until: None,
        days,
    })
}

pub(super) fn taken_card() -> Card {
    Card::new(
        "Playing elsewhere",
        ["This game is now open", "in another terminal.", "", "Enter: take it back"],
    )
}

impl Play {
    fn day(&self) -> Option<Day> {
        if let GameKind::Daily(day) = self.seat.summary().slot.kind { Some(day) } else { None }
    }

    fn streak(&self, day: Day) -> u32 {
        day.streak(&self.days)
            + u32::from(self.seat.summary().game.moves() > 0 && self.days.first() != Some(&day))
    }

    fn make_move(&mut self, dir: Direction, cx: &mut Context) {
        let had_won = self.seat.summary().game.is_won();
        match self.seat.play(dir) {
            Ok(Some(turn)) => self.motion = cx.motion(turn),
            Ok(None) | Err(PlayError::Taken) => {}
            Err(halt) => cx.say(StyleRole::Accent, halt.to_string()),
        }
        if self.seat.summary().game.is_won() && !had_won {
            self.celebrating_until = Some(cx.now + CELEBRATION);
        }
    }

    fn read_ranking(&mut self, lines: usize, cx: &Context) {
        (self.ranking, self.ranking_lines) =
            (crate::service::leaderboard::top_and_own(cx.visit.viewer(), self.ranking.id, lines), lines);
    }

    /// The player's rank, and the number ranked.
    fn rank(&self, cx: &Context) -> Option<(usize, usize)> {
        let LeaderboardPage { own, total, .. } =
            crate::service::leaderboard::page(cx.visit.viewer(), self.ranking.id, 0, 0);
        Some((own?.rank, total))
    }

    fn best(&self) -> u64 {
        self.ranking.own.as_ref().map_or(0, |own| own.entry.score).max(self.seat.summary().game.score())
    }

    fn result(&self, cx: &Context) -> Card {
        let game = &self.seat.summary().game;
        let rank = self
            .rank(cx)
            .map(|(rank, total)| format!("Rank {} of {}", number(rank as u64), number(total as u64)));
        let note = match self.day() {
            Some(day) => format!("Streak: {}", count(self.streak(day).into(), "day")),
            None if self.best() == game.score() => "Your best yet!".to_owned(),
            None => format!("with your best, {}", number(self.best())),
        };
        end_card(game, rank.into_iter().chain([note]))
    }
}

impl Screen for Play {
    fn key(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        let (over, is_daily) = (self.seat.summary().is_over(cx.now), self.day().is_some());
        if let Some(dir) = key.direction() {
            self.make_move(dir, cx);
            return Some(Action::Stay);
        }
        let taken = self.seat.watchers().ok_or(crate::service::play::PlayError::Taken).is_err();
        Some(match (key, key.letter()) {
            (Key::Enter, _) if is_daily && (taken || self.day() != Some(cx.now.day())) => {
                Action::Open(Route::Daily)
            }
            (Key::Enter, _) if taken => Action::Open(Route::Play(Some(self.seat.summary().slot.mode))),
            (_, Some('n' | 'r')) if taken => Action::Stay,
            (_, Some('n' | 'r')) if is_daily => {
                cx.say(StyleRole::Accent, "The daily is one attempt. Press m for other games.");
                Action::Stay
            }
            (_, Some('n' | 'r')) if over => self.start_again(cx),
            (_, Some('n' | 'r')) => Action::Ask(Question::NewGame),
            (_, Some('v')) if over => Action::Open(Route::Review(self.seat.summary().id)),
            (_, Some('p')) if over => Action::Open(Route::Replay(self.seat.summary().id)),
            (_, Some('u' | 'i')) => {
                cx.say(StyleRole::Plain, "This game is ranked. Undo and hints are in practice: press m.");
                Action::Stay
            }
            _ => return None,
        })
    }

    fn start_again(&mut self, cx: &mut Context) -> Action {
        cx.refresh_next();
        match self.seat.restart() {
            Ok(()) => (self.motion, self.celebrating_until) = (Motion::default(), None),
            Err(halt) => cx.say(StyleRole::Accent, halt.to_string()),
        }
        Action::Stay
    }

    fn update(&mut self, cx: &mut Context) -> Action {
        self.audience = self.seat.watchers().ok_or(crate::service::play::PlayError::Taken);
        if cx.refreshing || self.seat.summary().is_over(cx.now) {
            self.read_ranking(self.ranking_lines, cx);
        }
        self.celebrating_until.take_if(|until| *until <= cx.now);
        if let Some(day) = self.day().filter(|_| self.seat.summary().is_over(cx.now)) {
            cx.share = Some(daily::share(
                day,
                &self.seat.summary().game,
                self.rank(cx),
                self.streak(day),
                &cx.contact.public_to("daily"),
            ));
        }
        Action::Stay
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        let (game, over) = (self.seat.summary().game, self.seat.summary().is_over(cx.now));
        let (title, keys) = match self.day() {
            Some(day) => (&*format!("daily {day}"), if over { DAILY_OVER_KEYS } else { DAILY_KEYS }),
            None => (self.seat.summary().slot.title(), if over { OVER_KEYS } else { KEYS }),
        };
        let frame = Frame { watching: self.audience.unwrap_or(0), ..cx.frame(title, keys) };
        let Some(stage) = scene.stage(&frame, &game, &self.motion, cx.now) else { return };

        let rest = if over {
            scene.result(&stage, &self.result(cx))
        } else if self.celebrating_until.is_some() {
            scene.celebrate(&stage)
        } else {
            let beside = match self.day() {
                Some(day) => ("STREAK", count(self.streak(day).into(), "day")),
                None => ("BEST", number(self.best())),
            };
            scene.figures(&stage, Stats { game: &game, motion: &self.motion, beside })
        };
        if let Some(share) = cx.share.as_ref().filter(|_| over && self.day().is_some()) {
            scene.share(rest, share);
        } else if rest.height > 3 {
            let height = usize::from(rest.height);
            let lines = PANEL_LINES.min(height - 1).max(height - 3).min(MAX_PANEL_LINES);
            if lines != self.ranking_lines {
                self.read_ranking(lines, cx);
            }
            scene.ranking_panel(rest, &self.ranking);
        }
        if self.audience.is_err() {
            scene.card(&taken_card());
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        soonest([
            self.motion.next_frame(now),
            self.celebrating_until,
            self.seat.summary().deadline().filter(|&end| end > now),
        ])
    }

    fn parting(&self, cx: &Context) -> Option<ExitSummary> {
        let over = self.seat.summary().is_over(cx.now);
        let rank = self.rank(cx).map(|(rank, total)| format!(", rank {rank} of {total}")).unwrap_or_default();
        let kept = match (
            crate::service::account::is_kept(&cx.visit),
            crate::service::status::is_failing_to_save(cx.visit.services()),
            over,
        ) {
            (true, true, _) => "\nThe server cannot save just now, so your latest moves are not safe yet.",
            (true, false, false) => "\nYour game is kept.",
            _ => "",
        };
        Some(ExitSummary {
            summary: format!(
                "Score {} in {}{rank}.{kept}",
                number(self.seat.summary().game.score()),
                self.seat.summary().slot.title()
            ),
            screen: self.day().filter(|_| !over).map(|_| "daily".into()),
        })
    }
}

//! What stands around the board of a ranked game: its keys, its figures and its result.

use ratatui::layout::Rect;

use super::PlayScreen;
use crate::model::speed::Split;
use crate::model::time::{Day, Millis};
use crate::text::daily::DailyResult;
use crate::text::{Describe, names, site};
use crate::tui::components::{GameResult, Headline, HeadlineNote, PlayClock};
use crate::tui::frame::Priority;
use crate::tui::hint::{HELP, MENU, MOVE, NEW, QUIT, REPLAY, REVIEW, TOP};
use crate::tui::layout::below;
use crate::tui::screens::prelude::*;

const SHARE: KeyHint = hint::SHARE.essential();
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

/// The line about the daily, and a gap above it.
const DAILY_LINE_ROWS: u16 = 2;

impl PlayScreen {
    /// What is left of the panel goes to the leaderboard, and its last row to the daily.
    pub(super) fn split_panel(&self, rest: Rect) -> (Rect, Rect) {
        if self.day().is_some() || rest.is_empty() {
            return (rest, Rect::ZERO);
        }
        let height = rest.height.saturating_sub(DAILY_LINE_ROWS);
        (Rect { height, ..rest }, below(rest, rest.height - 1))
    }

    pub(super) fn view_split_as_notice(&self, frame: &mut Frame) {
        if let Some(split) = self.clock.fresh_split(frame.now()) {
            let short = Split {
                best_ms: None,
                ..split
            };
            let texts = [split, short].map(Split::describe);
            frame.announce_fitting(Priority::Split, StyleRole::Good, texts);
        }
    }

    pub(super) fn view_link_as_notice(&self, frame: &mut Frame) {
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

    /// The player's streak with this day's daily, if it is known.
    fn streak(&self, day: Day) -> Option<u32> {
        let days = self.days_played.as_ref()?;
        let is_new = self.summary().game.moves() > 0 && days.first() != Some(&day);
        Some(day.streak(days) + u32::from(is_new))
    }

    fn streak_note(&self, day: Day) -> Text {
        let note = |streak| Message::DailyStreak.with("streak", streak);
        self.streak(day).map_or(Text::EMPTY, note)
    }

    pub(super) fn labels(&self, now: Timestamp) -> Labels {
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
        labels.with_watchers(self.lease_status.watchers())
    }

    pub(super) fn headline(&self, now: Timestamp) -> Headline {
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
            None if self.lease_status.is_removed() => (Message::ResultUnranked.into(), AFTER_GAME),
            None if best == self.summary().game.score() => (Message::ResultBest.into(), AFTER_GAME),
            None => (Message::ResultNotBest.with("best", best), AFTER_GAME),
        };
        GameResult {
            placing: self.leaderboard.placing(),
            played: Some(self.summary().played_ms as Millis),
            note,
            next,
        }
    }

    /// The text to share. It is `None` unless this is a daily that is over.
    pub(super) fn daily_result(&self, cx: &Context) -> Option<String> {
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

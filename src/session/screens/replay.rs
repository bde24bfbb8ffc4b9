//! Replaying a game: a recorded feed, moved by a clock and by keys.

use super::{Action, Context, Screen, soonest};
use crate::game::Direction;
use crate::game::playback::Playback;
use crate::model::id::GameId;
use crate::model::record::GameRecord;
use crate::model::time::{Millis, Timestamp};
use crate::service::RequestError;
use crate::session::destination::Route;
use crate::ui::board::Motion;
use crate::ui::format::{clock, number};
use crate::ui::frame::{below, line};
use crate::ui::stage::Stats;
use crate::ui::{Key, Keys, Scene, StyleRole};

const KEYS: Keys = &[
    ("↑↓", "speed"),
    ("0-9", "seek"),
    ("v", "review"),
    ("←→", "step"),
    ("Space", "play/pause"),
    ("Esc", "back"),
];
/// At normal speed, a move is shown for as long as it took, within these bounds.
const GAP: (Millis, Millis) = (120, 1000);
const MAX_SPEED: Millis = 64;
const MIN_FRAME: Millis = 30;

struct Replay {
    record: GameRecord,
    title: String,
    playback: Playback,
    motion: Motion,
    speed: Millis,
    /// When the move on the screen was due. `None` while paused.
    playing_since: Option<Timestamp>,
}

pub(in crate::session) async fn open(id: GameId, cx: &mut Context) -> Result<Box<dyn Screen>, RequestError> {
    let crate::service::history::Recording { record, playback } =
        crate::service::history::recording(cx.visit.viewer(), id).await?;
    let title = format!("replay of {}", cx.visit.viewer().name_of(record.player));
    Ok(Box::new(Replay {
        record,
        title,
        playback,
        motion: Motion::default(),
        speed: 1,
        playing_since: Some(cx.now),
    }))
}

impl Replay {
    fn next_move_at(&self) -> Option<Timestamp> {
        Some(
            self.playing_since?
                + Millis::from(self.playback.peek()?.after_ms).clamp(GAP.0, GAP.1) / self.speed,
        )
    }

    fn seek(&mut self, target: u32, now: Timestamp) {
        self.playback.seek(target);
        (self.motion, self.playing_since) = (Motion::default(), self.playing_since.map(|_| now));
    }
}

impl Screen for Replay {
    fn key(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        let (at, length) = (self.playback.game().moves(), self.record.game.moves());
        let leap = (length / 20).max(10);
        match (key, key.direction()) {
            (_, Some(Direction::Up)) | (Key::Char('+' | '='), _) => {
                self.speed = (self.speed * 2).min(MAX_SPEED)
            }
            (_, Some(Direction::Down)) | (Key::Char('-'), _) => self.speed = (self.speed / 2).max(1),
            (_, Some(Direction::Left)) => {
                self.playing_since = None;
                self.seek(at.saturating_sub(1), cx.now);
            }
            (_, Some(Direction::Right)) => {
                self.playing_since = None;
                self.motion = self.playback.advance().map_or(self.motion, |turn| cx.motion(turn));
            }
            (Key::Char(' ') | Key::Enter, _) if at == length => {
                self.playing_since = Some(cx.now);
                self.seek(0, cx.now);
            }
            (Key::Char(' ') | Key::Enter, _) => self.playing_since = self.playing_since.xor(Some(cx.now)),
            (Key::Char(digit @ '0'..='9'), _) => self.seek(length * digit.to_digit(10)? / 10, cx.now),
            (Key::Home, _) => self.seek(0, cx.now),
            (Key::End, _) => self.seek(length, cx.now),
            (Key::PageUp | Key::Char('['), _) => self.seek(at.saturating_sub(leap), cx.now),
            (Key::PageDown | Key::Char(']'), _) => self.seek(at + leap, cx.now),
            (Key::Char('v' | 'V'), _) => {
                self.playing_since = None;
                return Some(Action::Open(Route::Review(self.record.id)));
            }
            _ => return None,
        }
        Some(Action::Stay)
    }

    fn update(&mut self, cx: &mut Context) -> Action {
        // Time spent under another screen is not caught up with.
        self.playing_since =
            self.playing_since.map(|since| since.max(cx.now - (GAP.1 / self.speed + 2 * MIN_FRAME)));
        while let Some(due) = self.next_move_at().filter(|&due| due <= cx.now) {
            let turn = self.playback.advance();
            self.playing_since = turn.map(|_| due);
            self.motion = turn.map_or(self.motion, |turn| {
                if self.speed <= 2 { cx.motion(turn) } else { Motion::of(turn, false, due) }
            });
        }
        Action::Stay
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        let (game, last) = (self.playback.game(), &self.record.game);
        let Some(stage) = scene.stage(&cx.frame(&self.title, KEYS), game, &self.motion, cx.now) else {
            return;
        };
        let rest = scene
            .figures(&stage, Stats { game, motion: &self.motion, beside: ("FINAL", number(last.score())) });
        let state = match (self.playback.peek(), self.playing_since) {
            (None, _) => "The end".to_owned(),
            (_, None) => format!("Paused · {}×", self.speed),
            (_, Some(_)) => format!("Playing · {}×", self.speed),
        };
        let place = format!("move {} of {}", number(game.moves().into()), number(last.moves().into()));
        if rest.is_empty() {
            return scene.notice(StyleRole::Faint, &format!("{state} · {}/{}", game.moves(), last.moves()));
        }
        scene.text(rest, StyleRole::Accent, state);
        scene.bar(line(rest, 1), StyleRole::Good, game.moves().into(), last.moves().into());
        scene.text(line(rest, 2), StyleRole::Plain, place);
        scene.text(
            line(rest, 3),
            StyleRole::Plain,
            format!("{} of {}", clock(self.playback.ms() as i64), clock(self.record.played_ms as i64)),
        );
        let about =
            format!("{} · {} · {}", self.record.slot().title(), self.record.started_at.day(), self.record.id);
        scene.text(below(rest, 5), StyleRole::Faint, about);
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        soonest([self.motion.next_frame(now), self.next_move_at().map(|due| due.max(now + MIN_FRAME))])
    }

    fn is_showing(&self) -> bool {
        self.next_move_at().is_some()
    }
}

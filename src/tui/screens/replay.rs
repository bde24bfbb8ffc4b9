//! Replays a game, at the speed that the viewer chooses.

use ratatui::layout::Rect;

use super::prelude::*;
use crate::game::Direction;
use crate::game::playback::Playback;
use crate::model::id::GameId;
use crate::model::play::GameRecord;
use crate::model::rankings::Category;
use crate::model::time::Millis;
use crate::service::Recording;
use crate::service::play::history;
use crate::text::format::clock;
use crate::text::names;
use crate::tui::components::{BoardPane, Headline};
use crate::tui::layout::{PanelWidth, row};
use crate::tui::widgets::progress_bar;

const KEYS: KeyHints = &[
    KeyHint::new("Space", Key::Char(' '), Message::KeyPause).essential(),
    KeyHint::several("←→", Message::KeyStep),
    KeyHint::several("↑↓", Message::KeySpeed),
    KeyHint::several("0-9", Message::KeySeek),
    keys::REVIEW,
    keys::PROFILE,
    keys::BACK,
];
/// At normal speed, a move is shown for as long as it took, within these bounds.
const SHORTEST_MOVE: Millis = 120;
const LONGEST_MOVE: Millis = 1000;
const MAX_SPEED: Millis = 64;
const MAX_ANIMATED_SPEED: Millis = 2;
/// A frame lasts at least this long, so at high speeds it covers several moves.
const SHORTEST_FRAME: Millis = 30;

struct ReplayScreen {
    title: Text,
    record: GameRecord,
    playback: Playback,
    board: BoardPane,
    speed: Millis,
    /// When the move on the screen was due. This is `None` while the replay is paused.
    last_move_at: Option<Timestamp>,
}

pub(crate) async fn open(
    session: Arc<PlayerSession>,
    id: GameId,
) -> Result<impl Screen, RequestError> {
    let Recording { record, playback } = history::recording(session.viewer(), id).await?;
    Ok(ReplayScreen {
        title: Message::TitleReplay.with("name", &session.viewer().name_of(record.player)),
        record,
        playback,
        board: BoardPane::default(),
        speed: 1,
        last_move_at: Some(session.services().now()),
    })
}

impl Screen for ReplayScreen {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        let position = self.playback.game().moves();
        match (key.lowercase(), key.direction()) {
            (Key::Char('+' | '='), _) | (_, Some(Direction::Up)) => {
                self.speed = MAX_SPEED.min(self.speed * 2)
            }
            (Key::Char('-'), _) | (_, Some(Direction::Down)) => self.speed = 1.max(self.speed / 2),
            (_, Some(Direction::Left)) => {
                self.pause();
                self.seek(position.saturating_sub(1), cx.now());
            }
            (_, Some(Direction::Right)) => {
                self.pause();
                if let Some(turn) = self.playback.advance() {
                    self.board.show_move(turn, cx);
                }
            }
            (Key::Char(' ') | Key::Enter, _) => self.play_or_pause(cx.now()),
            (Key::Char('v'), _) => {
                self.pause();
                return Some(Action::Open(Route::Review(self.record.id)));
            }
            _ => self.seek(self.seek_target(key)?, cx.now()),
        }
        Some(Action::Stay)
    }

    fn chosen_player(&self) -> Option<PlayerId> {
        Some(self.record.player)
    }

    fn update(&mut self, cx: &mut Context) {
        // Time spent under another screen is not caught up with.
        let furthest_behind = cx.now() - (LONGEST_MOVE / self.speed + 2 * SHORTEST_FRAME);
        self.last_move_at = self.last_move_at.map(|at| at.max(furthest_behind));
        while let Some(due) = self.next_move_at()
            && due <= cx.now()
        {
            self.last_move_at = Some(due);
            match self.playback.advance() {
                Some(turn) if self.speed <= MAX_ANIMATED_SPEED => self.board.show_move(turn, cx),
                Some(turn) => self.board.show_move_at_once(turn),
                None => self.pause(),
            }
        }
        self.board.fit(
            cx.surface(),
            self.playback.game().board(),
            PanelWidth::Usual,
        );
    }

    fn view(&self, frame: &mut Frame) {
        let game = self.playback.game();
        let headline = Headline::score(Message::LabelFinal, self.record.game.score());
        self.board
            .view(frame, Labels::new(self.title.clone(), KEYS), game);
        let rest = self.board.view_headline(frame, headline, game);
        if rest.is_empty() {
            let state = frame.translate(self.state());
            let progress = format!("{state} · {}/{}", game.moves(), self.length());
            frame.notice(StyleRole::Faint, progress);
        } else {
            self.view_progress(frame, rest);
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        self.next_move_at().map(|due| due.max(now + SHORTEST_FRAME))
    }

    fn is_showing_game(&self) -> bool {
        self.next_move_at().is_some()
    }
}

impl ReplayScreen {
    fn length(&self) -> u32 {
        self.record.game.moves()
    }

    fn next_move_at(&self) -> Option<Timestamp> {
        let took = Millis::from(self.playback.peek()?.after_ms);
        Some(self.last_move_at? + took.clamp(SHORTEST_MOVE, LONGEST_MOVE) / self.speed)
    }

    fn pause(&mut self) {
        self.last_move_at = None;
    }

    /// Plays or pauses. At the end, it plays from the start again.
    fn play_or_pause(&mut self, now: Timestamp) {
        if self.playback.game().moves() == self.length() {
            self.seek(0, now);
            self.last_move_at = Some(now);
        } else if self.last_move_at.is_some() {
            self.pause();
        } else {
            self.last_move_at = Some(now);
        }
    }

    /// Returns the number of the move that a key jumps to, if it is such a key.
    fn seek_target(&self, key: Key) -> Option<u32> {
        let position = self.playback.game().moves();
        let page = (self.length() / 20).max(10);
        match key {
            Key::Home => Some(0),
            Key::End => Some(self.length()),
            Key::PageUp | Key::Char('[') => Some(position.saturating_sub(page)),
            Key::PageDown | Key::Char(']') => Some(position + page),
            Key::Char(tenths) => Some(self.length() * tenths.to_digit(10)? / 10),
            _ => None,
        }
    }

    fn seek(&mut self, target: u32, now: Timestamp) {
        self.playback.seek(target);
        self.board.forget_move();
        self.last_move_at = self.last_move_at.and(Some(now));
    }

    fn state(&self) -> Text {
        match (self.playback.peek(), self.last_move_at) {
            (None, _) => Message::ReplayEnded.into(),
            (_, None) => Message::ReplayPaused.with("speed", self.speed as u64),
            (_, Some(_)) => Message::ReplayPlaying.with("speed", self.speed as u64),
        }
    }

    fn view_progress(&self, frame: &mut Frame, area: Rect) {
        let GameRecord {
            id,
            started_at,
            played_ms,
            ..
        } = self.record;
        let position = self.playback.game().moves().into();
        let length = self.length().into();
        let bar = progress_bar(position, length, area.width, StyleRole::Good, frame.theme());
        let moves = Message::MoveOf
            .with("number", position)
            .with("total", length);
        // The play time counts very quick moves as slower ones, so it can exceed the sum of the pauses.
        let elapsed = self
            .playback
            .peek()
            .map_or(played_ms, |_| self.playback.ms());
        let elapsed = clock(elapsed as Millis);
        let time = format!("{elapsed} / {}", clock(played_ms as Millis));
        let mode = frame.translate(names::category(Category::of(self.record.slot())));
        let about = format!("{mode} · {} · {id}", started_at.day());
        frame.text(row(area, 0), StyleRole::Accent, self.state());
        frame.render_widget(bar, row(area, 1));
        frame.text(row(area, 2), StyleRole::Plain, moves);
        frame.text(row(area, 3), StyleRole::Plain, time);
        frame.text(row(area, 5), StyleRole::Faint, about);
        if let Some(format) = self.record.kind.race_format() {
            frame.text(row(area, 6), StyleRole::Faint, names::format(format));
        }
    }
}

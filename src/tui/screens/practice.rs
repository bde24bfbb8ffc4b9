//! Practice: undo and hints, and nothing saved or ranked.

use super::prelude::*;
use crate::game::play::Move;
use crate::game::playback::Playback;
use crate::game::{Direction, Game};
use crate::model::coaching::Advice;
use crate::service::{coaching, play};
use crate::text::{ExitSummary, names};
use crate::tui::components::{BoardPane, GameResult, Headline, advice};
use crate::tui::keys::{BACK, HELP, MENU, MOVE, NEW, QUIT};
use crate::tui::layout::PanelWidth;
use crate::tui::pending::Pending;
use crate::tui::screen::Question;

const UNDO: KeyHint = KeyHint::letter("u", Message::KeyUndo).essential();
const HINT: KeyHint = KeyHint::letter("i", Message::KeyHint).essential();
const KEYS: KeyHints = &[MOVE, UNDO, HINT, NEW, MENU, HELP, QUIT];
const OVER_KEYS: KeyHints = &[UNDO, NEW.essential(), MENU, QUIT];
const RETRY_KEYS: KeyHints = &[MOVE, UNDO, HINT, BACK];
const AFTER_GAME: KeyHints = &[UNDO, KeyHint::letter("n", Message::KeyPlayAgain)];

enum HintState {
    NotAsked,
    Waiting(Pending<Result<Advice, RequestError>>),
    Given(Advice),
}

struct PracticeScreen {
    /// The playback keeps the moves, for undo.
    playback: Playback,
    board: BoardPane,
    hint: HintState,
    /// Whether a review lies beneath this screen.
    is_retry: bool,
}

pub(crate) fn open(game: Game) -> impl Screen {
    PracticeScreen::new(game)
}

pub(crate) fn open_retry(game: Game) -> impl Screen {
    PracticeScreen {
        is_retry: true,
        ..PracticeScreen::new(game)
    }
}

impl Screen for PracticeScreen {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        self.board.dismiss_win();
        match (key.lowercase(), key.move_on_board()) {
            (_, Some(direction)) => self.make_move(direction, cx),
            (Key::Char('u'), _) => self.undo(),
            (Key::Char('i'), _) => self.ask_for_hint(cx),
            (Key::Char('n' | 'r'), _) if self.game().is_over() => self.end_game(cx),
            (Key::Char('n' | 'r'), _) => {
                return Some(Action::EndGame.if_confirmed(Question::new_game()));
            }
            _ => return None,
        }
        Some(Action::Stay)
    }

    fn update(&mut self, cx: &mut Context) {
        self.board.fit(
            cx.surface(),
            self.playback.game().board(),
            PanelWidth::Usual,
        );
        if let HintState::Waiting(answer) = &mut self.hint
            && let Some(Ok(advice)) = answer.take()
        {
            self.hint = HintState::Given(advice);
        }
    }

    fn view(&self, frame: &mut Frame) {
        let game = self.game();
        self.board.view(
            frame,
            Labels::new(Message::TitlePractice, self.keys()),
            game,
        );
        let rest = self
            .board
            .view_headline(frame, self.headline(frame.now()), game);
        match &self.hint {
            _ if game.is_over() => {}
            HintState::Given(given) => advice::view_hint(frame, rest, given),
            HintState::Waiting(_) => frame.text(rest, StyleRole::Faint, Message::CoachThinking),
            HintState::NotAsked => {
                frame.paragraph(rest, StyleRole::Faint, Message::PracticeNote);
            }
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        self.board.win_ends_at(now)
    }

    fn kind(&self) -> ScreenKind {
        match self.is_retry {
            true => ScreenKind::Page,
            false => ScreenKind::Board(Route::Practice(*self.game())),
        }
    }

    fn end_game(&mut self, _: &mut Context) {
        self.playback = Playback::at(Game::new(self.game().mode(), play::random_seed()));
        self.board.forget_move();
        self.hint = HintState::NotAsked;
    }

    fn exit_summary(&self, _: &Context) -> Option<ExitSummary> {
        let text = Message::FarewellScore.with("score", self.game().score());
        Some(ExitSummary::new(text.with("mode", Message::TitlePractice)))
    }
}

impl PracticeScreen {
    fn new(game: Game) -> PracticeScreen {
        PracticeScreen {
            playback: Playback::at(game),
            board: BoardPane::default(),
            hint: HintState::NotAsked,
            is_retry: false,
        }
    }

    fn game(&self) -> &Game {
        self.playback.game()
    }

    fn make_move(&mut self, dir: Direction, cx: &Context) {
        let had_won = self.game().is_won();
        let Some(turn) = self.playback.branch(Move { dir, after_ms: 0 }) else {
            return;
        };
        self.board.show_move(turn, cx);
        self.hint = HintState::NotAsked;
        if !had_won && self.game().is_won() {
            self.board.show_win(cx.now());
        }
    }

    fn undo(&mut self) {
        self.playback.seek(self.game().moves().saturating_sub(1));
        self.board.forget_move();
        self.hint = HintState::NotAsked;
    }

    fn ask_for_hint(&mut self, cx: &mut Context) {
        if !matches!(self.hint, HintState::NotAsked) {
            return;
        }
        match coaching::hint(cx.session(), self.game().mode(), *self.game().board()) {
            Ok(search) => {
                let mut answer = Pending::default();
                answer.start_search(cx.session(), search);
                self.hint = HintState::Waiting(answer);
            }
            Err(error) => cx.show_error(&error),
        }
    }

    fn keys(&self) -> KeyHints {
        if self.is_retry {
            RETRY_KEYS
        } else if self.game().is_over() {
            OVER_KEYS
        } else {
            KEYS
        }
    }

    fn headline(&self, now: Timestamp) -> Headline {
        let game = self.game();
        if game.is_over() {
            Headline::Result(GameResult {
                placing: None,
                played: None,
                note: Text::EMPTY,
                next: AFTER_GAME,
            })
        } else if self.board.is_showing_win(now) {
            Headline::Win
        } else {
            Headline::score(Message::LabelMode, names::mode(game.mode()))
        }
    }
}

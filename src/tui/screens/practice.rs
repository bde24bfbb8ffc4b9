//! Practice: undo and hints, and nothing saved or ranked.

use std::collections::VecDeque;

use ratatui::layout::Rect;

use super::prelude::*;
use crate::game::play::Move;
use crate::game::playback::Playback;
use crate::game::{Direction, Game};
use crate::model::coaching::{Advice, Grade, Skill};
use crate::model::time::Millis;
use crate::service::{coaching, play};
use crate::text::{self, ExitSummary, names};
use crate::tui::components::{BoardPane, DailyLine, GameResult, Headline, advice, event_line};
use crate::tui::frame::Priority;
use crate::tui::keys::{BACK, HELP, MENU, MOVE, NEW, QUIT};
use crate::tui::layout::PanelWidth;
use crate::tui::pending::Pending;
use crate::tui::screen::Question;

const UNDO: KeyHint = KeyHint::letter("u", Message::KeyUndo).essential();
const HINT: KeyHint = KeyHint::letter("i", Message::KeyHint).essential();
const HINTS_ON: KeyHint = KeyHint::letter("e", Message::KeyHintsOn);
const STOPS: KeyHint = KeyHint::letter("b", Message::KeyBlunders);
const KEYS: KeyHints = &[MOVE, UNDO, HINT, NEW, MENU, HELP, QUIT];
const OVER_KEYS: KeyHints = &[UNDO, NEW.essential(), MENU, QUIT];
const RETRY_KEYS: KeyHints = &[MOVE, UNDO, HINT, HINTS_ON, STOPS, BACK];
const AFTER_GAME: KeyHints = &[UNDO, KeyHint::letter("n", Message::KeyPlayAgain)];

/// At most this many moves wait for the coach's check. Further keys are dropped.
const MAX_WAITING_MOVES: usize = 256;
/// Moves that are typed within this time of a stop were meant for a board that has not come.
const STOP_PAUSE: Millis = 500;

/// What the coach has said of the position on the board.
enum Opinion {
    NotAsked,
    Waiting(Pending<Result<Advice, RequestError>>),
    Given(Advice),
    Refused,
}

struct PracticeScreen {
    /// The playback keeps the moves, for undo.
    playback: Playback,
    board: BoardPane,
    opinion: Opinion,
    /// How often the player has asked for a hint on this position.
    hints_asked: usize,
    keeps_hints_on: bool,
    stops_blunders: bool,
    /// The moves that have been typed, and wait to be checked for a blunder.
    waiting_moves: VecDeque<Direction>,
    /// The blunder that was stopped on this position. Typing it again plays it.
    stopped: Option<Direction>,
    /// Moves are not taken until this time.
    paused_until: Timestamp,
    /// The skill of the review that lies beneath this screen, if one does.
    review_skill: Option<Skill>,
}

pub(crate) fn open(game: Game) -> impl Screen {
    PracticeScreen::new(game, None)
}

pub(crate) fn open_retry(game: Game, skill: Skill) -> impl Screen {
    PracticeScreen::new(game, Some(skill))
}

impl Screen for PracticeScreen {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        self.board.dismiss_win();
        match (key.lowercase(), key.move_on_board()) {
            (_, Some(_)) if cx.now() < self.paused_until => {}
            (_, Some(dir)) => {
                self.waiting_moves.push_back(dir);
                self.waiting_moves.truncate(MAX_WAITING_MOVES);
                self.forget_refusal();
                self.play_waiting_moves(cx);
            }
            (DailyLine::KEY, _) => return event_line::join(cx),
            (Key::Char('u'), _) => self.undo(),
            (Key::Char('i'), _) => self.ask_for_hint(),
            (Key::Char('e'), _) => {
                let texts = [Message::PracticeHintsOff, Message::PracticeHintsOn];
                cx.inform(toggle(&mut self.keeps_hints_on, texts));
            }
            (Key::Char('b'), _) => {
                let texts = [Message::PracticeStopsOff, Message::PracticeStopsOn];
                cx.inform(toggle(&mut self.stops_blunders, texts));
            }
            (Key::Char('n' | 'r'), _) if self.game().is_over() => self.end_game(cx),
            (Key::Char('n' | 'r'), _) => {
                return Some(Action::EndGame.if_confirmed(Question::new_game()));
            }
            _ => return None,
        }
        Some(Action::Stay)
    }

    fn update(&mut self, cx: &mut Context) {
        if let Opinion::Waiting(answer) = &mut self.opinion
            && let Some(answer) = answer.take()
        {
            self.opinion = answer.map_or_else(|error| refused(&error, cx), Opinion::Given);
        }
        self.play_waiting_moves(cx);
        if self.shows_hint() || self.stops_blunders {
            self.ask_coach(cx);
        }
        let board = self.playback.game().board();
        self.board.fit(cx.surface(), board, PanelWidth::Usual);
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
        match &self.opinion {
            _ if game.is_over() => {}
            Opinion::Given(given) if self.shows_hint() => {
                let page = self.hints_asked + usize::from(self.keeps_hints_on) - 1;
                advice::view_hint(frame, rest, given, page);
            }
            Opinion::Waiting(_) if self.hints_asked > 0 => {
                frame.text(rest, StyleRole::Faint, Message::CoachThinking);
            }
            _ if self.shows_hint() => {}
            _ => _ = frame.paragraph(rest, StyleRole::Faint, Message::PracticeNote),
        }
        event_line::view(frame, Rect::ZERO);
        if let Some(warning) = self.warning(frame) {
            frame.announce(Priority::Message, StyleRole::Bad, warning);
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        self.board.win_ends_at(now)
    }

    fn kind(&self) -> ScreenKind {
        match self.review_skill {
            Some(_) => ScreenKind::Page,
            None => ScreenKind::Board(Route::Practice(*self.game())),
        }
    }

    fn end_game(&mut self, _: &mut Context) {
        self.playback = Playback::at(Game::new(self.game().mode(), play::random_seed()));
        self.board.forget_move();
        self.waiting_moves.clear();
        self.leave_position();
    }

    fn exit_summary(&self, _: &Context) -> Option<ExitSummary> {
        let text = Message::FarewellScore.with("score", self.game().score());
        Some(ExitSummary::new(text.with("mode", Message::TitlePractice)))
    }
}

impl PracticeScreen {
    fn new(game: Game, review_skill: Option<Skill>) -> PracticeScreen {
        PracticeScreen {
            playback: Playback::at(game),
            board: BoardPane::default(),
            opinion: Opinion::NotAsked,
            hints_asked: 0,
            keeps_hints_on: false,
            stops_blunders: false,
            waiting_moves: VecDeque::new(),
            stopped: None,
            paused_until: Timestamp(0),
            review_skill,
        }
    }

    fn game(&self) -> &Game {
        self.playback.game()
    }

    fn shows_hint(&self) -> bool {
        self.hints_asked > 0 || self.keeps_hints_on
    }

    fn leave_position(&mut self) {
        self.opinion = Opinion::NotAsked;
        self.hints_asked = 0;
        self.stopped = None;
    }

    /// Plays the moves that have been typed, as far as the coach has passed them.
    fn play_waiting_moves(&mut self, cx: &mut Context) {
        while let Some(&dir) = self.waiting_moves.front() {
            if self.stops_blunders && self.stopped != Some(dir) {
                self.ask_coach(cx);
                match &self.opinion {
                    Opinion::Waiting(_) => return,
                    Opinion::Refused => return self.waiting_moves.clear(),
                    Opinion::Given(advice) if is_blunder(advice, dir) => {
                        self.stopped = Some(dir);
                        self.paused_until = cx.now() + STOP_PAUSE;
                        return self.waiting_moves.clear();
                    }
                    _ => {}
                }
            }
            self.waiting_moves.pop_front();
            self.make_move(dir, cx);
        }
    }

    /// Says why a move was stopped. The better move is left for the player to find.
    fn warning(&self, frame: &Frame) -> Option<String> {
        let (Opinion::Given(given), Some(dir)) = (&self.opinion, self.stopped) else {
            return None;
        };
        let reason = given.on(dir)?.reason.map(text::advice::reason);
        let insist = Message::PracticeInsist.with("move", advice::arrow(dir));
        let sentences = [Message::PracticeStopped.into()].into_iter().chain(reason);
        Some(text::review::join(
            sentences.chain([insist]),
            frame.language(),
        ))
    }

    fn make_move(&mut self, dir: Direction, cx: &Context) {
        let had_won = self.game().is_won();
        let Some(turn) = self.playback.branch(Move { dir, after_ms: 0 }) else {
            return;
        };
        self.board.show_move(turn, cx);
        self.leave_position();
        if !had_won && self.game().is_won() {
            self.board.show_win(cx.now());
        }
    }

    fn undo(&mut self) {
        if self.waiting_moves.pop_back().is_none() {
            self.playback.seek(self.game().moves().saturating_sub(1));
            self.board.forget_move();
            self.leave_position();
        }
    }

    fn ask_for_hint(&mut self) {
        self.hints_asked += 1;
        self.forget_refusal();
    }

    fn forget_refusal(&mut self) {
        if matches!(self.opinion, Opinion::Refused) {
            self.opinion = Opinion::NotAsked;
        }
    }

    fn ask_coach(&mut self, cx: &mut Context) {
        let game = self.game();
        if !matches!(self.opinion, Opinion::NotAsked) || game.is_over() {
            return;
        }
        let search = coaching::hint(cx.session(), game.mode(), *game.board(), self.review_skill);
        self.opinion = match search {
            Ok(search) => {
                let mut answer = Pending::default();
                answer.start_search(cx.session(), search);
                Opinion::Waiting(answer)
            }
            Err(error) => refused(&error, cx),
        };
    }

    fn keys(&self) -> KeyHints {
        if self.review_skill.is_some() {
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

/// Turns a switch, and returns the text for off or for on.
fn toggle(switch: &mut bool, texts: [Message; 2]) -> Message {
    *switch = !*switch;
    texts[usize::from(*switch)]
}

fn refused(error: &RequestError, cx: &mut Context) -> Opinion {
    cx.show_error(error);
    Opinion::Refused
}

fn is_blunder(advice: &Advice, dir: Direction) -> bool {
    advice.on(dir).is_some_and(|it| it.grade == Grade::Blunder)
}

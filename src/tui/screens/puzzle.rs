//! Puzzles: find the one good move, and see what is wrong with the others.

use std::sync::OnceLock;

use ratatui::layout::Rect;

use super::prelude::*;
use crate::game::{Direction, Game};
use crate::model::coaching::{Grade, Puzzle, PuzzleProgress};
use crate::service::coaching::puzzles::{self, ServedPuzzle};
use crate::service::play;
use crate::text::format::rating;
use crate::text::{self, names};
use crate::tui::components::{BoardPane, advice, view_figure};
use crate::tui::frame::Priority;
use crate::tui::layout::{InfoArea, PanelWidth, below, split_at};
use crate::tui::pending::Pending;

const NEXT: KeyHint = KeyHint::enter(Message::KeyNext);
const WAITING_KEYS: KeyHints = &[keys::BACK, keys::QUIT];
const FAILED_KEYS: KeyHints = &[KeyHint::enter(Message::KeyRetry), keys::BACK, keys::QUIT];
const ASKING_KEYS: KeyHints = &[keys::MOVE.essential(), keys::BACK, keys::QUIT];
const ANSWERED_KEYS: KeyHints = &[
    NEXT,
    KeyHint::several("←↑↓→", Message::KeyCompare).essential(),
    KeyHint::letter("u", Message::KeyBefore),
    keys::BACK,
    keys::QUIT,
];
const FIGURE_WIDTH: u16 = 8;
/// The figures take their rows, and a gap.
const FIGURES_HEIGHT: u16 = 3;

/// The puzzle that is on the screen.
struct Attempt {
    served: ServedPuzzle,
    position: Game,
    answer: Option<Direction>,
    /// This is set once the answer has been stored.
    counted: Arc<OnceLock<PuzzleProgress>>,
    /// The move whose result the board shows, in place of the position.
    shown: Option<Direction>,
}

#[derive(Default)]
struct PuzzleScreen {
    /// The last puzzle stays on the screen until the next has come.
    attempt: Option<Attempt>,
    next: Pending<Result<ServedPuzzle, RequestError>>,
    /// Why the next puzzle did not come.
    failure: Option<Text>,
    board: BoardPane,
}

pub(crate) fn open() -> impl Screen {
    PuzzleScreen::default()
}

impl Screen for PuzzleScreen {
    fn opened(&mut self, cx: &mut Context) {
        self.ask_for_next(cx);
    }

    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        let is_asking = self
            .attempt
            .as_ref()
            .is_some_and(|attempt| attempt.answer.is_none());
        match (key.lowercase(), key.move_on_board()) {
            // A key that was meant for the last puzzle must not answer the next.
            (_, Some(_)) if self.next.is_running() => {}
            (_, Some(dir)) => {
                return self
                    .attempt
                    .as_mut()
                    .map(|attempt| attempt.try_move(dir, cx));
            }
            (Key::Enter | Key::Char(' ' | 'n'), _) if !is_asking => self.ask_for_next(cx),
            (Key::Char('?'), _) => return Some(Action::Open(Route::PuzzleHelp)),
            (Key::Char('u'), _) => self.attempt.as_mut()?.shown = None,
            _ => return None,
        }
        Some(Action::Stay)
    }

    fn update(&mut self, cx: &mut Context) {
        match self.next.take() {
            Some(Ok(served)) => self.attempt = Attempt::new(served),
            Some(Err(error)) => self.failure = Some(error.text()),
            None => {}
        }
        if let Some(attempt) = &self.attempt {
            self.board.fit(
                cx.surface(),
                attempt.shown_game().board(),
                PanelWidth::Usual,
            );
        }
    }

    fn view(&self, frame: &mut Frame) {
        let Some(attempt) = &self.attempt else {
            let keys = if self.failure.is_some() {
                FAILED_KEYS
            } else {
                WAITING_KEYS
            };
            let area = frame.page(Labels::new(Message::TitlePuzzles, keys));
            let text = self
                .failure
                .clone()
                .unwrap_or(Message::CoachThinking.into());
            frame.paragraph(below(area, area.height / 3), StyleRole::Strong, text);
            return;
        };
        let keys = if attempt.answer.is_some() {
            ANSWERED_KEYS
        } else {
            ASKING_KEYS
        };
        let title = Message::TitlePuzzle
            .with("number", attempt.served.progress.answered.saturating_add(1))
            .with("mode", names::mode(attempt.position.mode()));
        self.board
            .view(frame, Labels::new(title, keys), &attempt.shown_game());
        match self.board.info_area() {
            InfoArea::Panel(panel) => attempt.view_in_panel(frame, panel),
            InfoArea::Strip(strip) => attempt.view_in_strip(frame, strip),
        }
        if let Some(failure) = &self.failure {
            frame.announce(Priority::Message, StyleRole::Accent, failure.clone());
        } else if self.next.is_running() {
            frame.announce(Priority::Screen, StyleRole::Faint, Message::CoachThinking);
        }
    }
}

impl PuzzleScreen {
    fn ask_for_next(&mut self, cx: &Context) {
        self.failure = None;
        self.next.start(cx.session(), |session| async move {
            puzzles::next(&session).await
        });
    }
}

impl Attempt {
    fn new(served: ServedPuzzle) -> Option<Attempt> {
        let position = served.puzzle.position;
        Some(Attempt {
            position: Game::from_board(position.mode, play::random_seed(), position.board).ok()?,
            served,
            answer: None,
            counted: Arc::default(),
            shown: None,
        })
    }

    fn puzzle(&self) -> &Puzzle {
        &self.served.puzzle
    }

    /// Tries a move. The first legal one is the answer, and later ones only show what they would
    /// do.
    fn try_move(&mut self, dir: Direction, cx: &mut Context) -> Action {
        if self.puzzle().advice.on(dir).is_none() {
            cx.inform(Message::PuzzleIllegal.with("direction", names::direction(dir)));
            return Action::Stay;
        }
        self.shown = Some(dir);
        if self.answer.is_some() {
            return Action::Stay;
        }
        self.answer = Some(dir);
        let session = cx.session().clone();
        let served = self.served.clone();
        let counted = self.counted.clone();
        Action::run(async move {
            let progress = puzzles::answer(&session, &served, dir).await?;
            counted.get_or_init(|| progress);
            Ok(Action::Stay)
        })
    }

    fn shown_game(&self) -> Game {
        let after = self.shown.and_then(|dir| self.position.shifted(dir));
        after.unwrap_or(self.position)
    }

    fn is_solved(&self) -> Option<bool> {
        self.answer.map(|dir| self.puzzle().is_solved_by(dir))
    }

    fn progress(&self) -> PuzzleProgress {
        *self.counted.get().unwrap_or(&self.served.progress)
    }

    fn heading(&self) -> (StyleRole, Text) {
        let best = self
            .puzzle()
            .advice
            .best()
            .map(|best| names::direction(best.dir));
        match (self.is_solved(), best) {
            (Some(true), _) => (StyleRole::Good, Message::PuzzleRight.into()),
            (Some(false), Some(best)) => {
                (StyleRole::Bad, Message::PuzzleWrong.with("direction", best))
            }
            _ => (StyleRole::Accent, Message::PuzzleQuestion.into()),
        }
    }

    /// Says where the puzzle is from. The move that was played is told only after the answer, since
    /// it rules out a choice.
    fn origin(&self) -> Text {
        let position = self.puzzle().position;
        match (position.origin, self.answer) {
            (Some(own), Some(_)) => Message::PuzzleOwnPlayed
                .with("number", own.number)
                .with("direction", names::direction(own.played)),
            _ if position.was_missed => Message::PuzzleMissed.into(),
            (Some(_), None) => Message::PuzzleOwn.into(),
            (None, _) => Message::PuzzleCoachs.into(),
        }
    }

    fn view_in_panel(&self, frame: &mut Frame, panel: Rect) {
        let progress = self.progress();
        let (left, rest) = split_at(panel, FIGURE_WIDTH);
        let (middle, right) = split_at(rest, FIGURE_WIDTH);
        let difficulty = self.puzzle().difficulty.to_string();
        view_figure(
            frame,
            left,
            Message::LabelRating,
            rating(progress.rating.strength),
        );
        view_figure(frame, middle, Message::LabelPuzzle, difficulty);
        view_figure(frame, right, Message::LabelStreak, progress.streak);
        let rest = below(panel, FIGURES_HEIGHT);
        let (role, heading) = self.heading();
        frame.text(rest, role, heading);
        if self.answer.is_none() {
            frame.paragraph(below(rest, 1), StyleRole::Faint, self.origin());
            return;
        }
        let rest = advice::view_moves(frame, below(rest, 1), &self.puzzle().advice);
        if let Some(explanation) = self.explanation(frame) {
            frame.paragraph(rest, StyleRole::Plain, explanation);
        }
        let after = |dir| Message::PuzzleAfter.with("direction", names::direction(dir));
        frame.notice(StyleRole::Faint, self.shown.map_or(self.origin(), after));
    }

    fn view_in_strip(&self, frame: &mut Frame, strip: Rect) {
        let (role, heading) = self.heading();
        let own = Message::PuzzleRating.with("rating", rating(self.progress().rating.strength));
        let both = format!(
            "{}  {}",
            frame.translate(heading.clone()),
            frame.translate(own)
        );
        let text = frame.first_that_fits(strip.width, [both.into(), heading]);
        frame.text(strip, role, text);
        match self.explanation(frame) {
            Some(explanation) => frame.notice(StyleRole::Plain, explanation),
            None => frame.notice(StyleRole::Faint, self.origin()),
        }
    }

    /// Explains the move that the board shows, which at first is the player's answer.
    fn explanation(&self, frame: &Frame) -> Option<String> {
        let graded = self.puzzle().advice.on(self.shown?)?;
        let why = match graded.grade {
            Grade::Best => Message::PuzzleOnlyMove.into(),
            _ => text::advice::why(graded),
        };
        Some(format!(
            "{} {}",
            advice::arrow(graded.dir),
            frame.translate(why)
        ))
    }
}

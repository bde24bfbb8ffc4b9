//! Practice: undo and hints, and nothing saved or ranked.

use super::{Action, CELEBRATION, Context, ExitSummary, Question, Screen, soonest};
use crate::game::Game;
use crate::game::moves::Move;
use crate::game::playback::Playback;
use crate::model::advice::Advice;
use crate::model::time::Timestamp;
use crate::service::{coaching::PendingAnswer as Pending, seeds::random_seed as fresh_seed};
use crate::ui::board::Motion;
use crate::ui::format::number;
use crate::ui::stage::{Stats, end_card};
use crate::ui::{Key, Keys, Scene, StyleRole};

const KEYS: Keys = &[
    ("←↑↓→", "move"),
    ("n", "new"),
    ("m", "menu"),
    ("?", "help"),
    ("u", "undo"),
    ("i", "hint"),
    ("q", "quit"),
];
const OVER_KEYS: Keys = &[("m", "menu"), ("u", "undo"), ("n", "new"), ("q", "quit")];
const RETRY_KEYS: Keys = &[("←↑↓→", "move"), ("u", "undo"), ("i", "hint"), ("Esc", "back")];

enum Hint {
    Unasked,
    Coming(Pending<Advice>),
    Given(Advice),
}

struct Practice {
    playback: Playback,
    motion: Motion,
    hint: Hint,
    celebrating_until: Option<Timestamp>,
    /// Whether a review lies beneath it.
    is_retry: bool,
}

pub(in crate::session) fn open(game: Game, is_retry: bool) -> Box<dyn Screen> {
    Box::new(Practice {
        playback: Playback::at(game),
        motion: Motion::default(),
        hint: Hint::Unasked,
        celebrating_until: None,
        is_retry,
    })
}

impl Screen for Practice {
    fn key(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        let game = *self.playback.game();
        match (key.direction(), key.letter()) {
            (Some(dir), _) => {
                if let Some(turn) = self.playback.branch(Move { dir, after_ms: 0 }) {
                    (self.motion, self.hint) = (cx.motion(turn), Hint::Unasked);
                    if self.playback.game().is_won() && !game.is_won() {
                        self.celebrating_until = Some(cx.now + CELEBRATION);
                    }
                }
            }
            (_, Some('u')) => {
                self.playback.seek(game.moves().saturating_sub(1));
                (self.motion, self.hint) = (Motion::default(), Hint::Unasked);
            }
            (_, Some('i')) if matches!(self.hint, Hint::Unasked) => {
                match crate::service::coaching::hint(&cx.visit, game.mode(), *game.board()) {
                    Ok(advice) => self.hint = Hint::Coming(advice),
                    Err(refusal) => cx.refuse(&refusal),
                }
            }
            (_, Some('n' | 'r')) if game.is_over() => return Some(self.start_again(cx)),
            (_, Some('n' | 'r')) => return Some(Action::Ask(Question::NewGame)),
            _ => return None,
        }
        Some(Action::Stay)
    }

    fn start_again(&mut self, _: &mut Context) -> Action {
        self.playback = Playback::at(Game::new(self.playback.game().mode(), fresh_seed()));
        (self.motion, self.hint) = (Motion::default(), Hint::Unasked);
        Action::Stay
    }

    fn update(&mut self, cx: &mut Context) -> Action {
        self.celebrating_until.take_if(|until| *until <= cx.now || !self.playback.game().is_won());
        if let Hint::Coming(pending) = &self.hint
            && let Some(advice) = pending.take()
        {
            self.hint = Hint::Given(advice);
        }
        Action::Stay
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        let game = self.playback.game();
        let keys = if self.is_retry {
            RETRY_KEYS
        } else if game.is_over() {
            OVER_KEYS
        } else {
            KEYS
        };
        let Some(stage) = scene.stage(&cx.frame("practice", keys), game, &self.motion, cx.now) else {
            return;
        };
        if game.is_over() {
            scene.result(&stage, &end_card(game, ["Press u to take a move back.".into()]));
            return;
        }
        let rest = match self.celebrating_until {
            Some(_) => scene.celebrate(&stage),
            None => scene.figures(
                &stage,
                Stats { game, motion: &self.motion, beside: ("MODE", game.mode().to_string()) },
            ),
        };
        match &self.hint {
            Hint::Given(advice) => scene.advice(rest, advice),
            Hint::Coming(_) | Hint::Unasked => {
                scene.paragraph(
                    rest,
                    StyleRole::Faint,
                    "Nothing here is ranked, so undo and ask for hints all you like.",
                );
            }
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        soonest([self.motion.next_frame(now), self.celebrating_until])
    }

    fn parting(&self, _: &Context) -> Option<ExitSummary> {
        Some(ExitSummary {
            summary: format!("Score {} in practice.", number(self.playback.game().score())),
            screen: None,
        })
    }
}

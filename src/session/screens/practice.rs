//! Practice: undo and hints, and nothing saved or ranked.

use super::{Context, Parting, Question, Screen, Step};
use crate::game::Game;
use crate::game::feed::Feed;
use crate::game::moves::Move;
use crate::hub::{Pending, fresh_seed};
use crate::model::advice::Advice;
use crate::model::time::Timestamp;
use crate::ui::board::Motion;
use crate::ui::format::number;
use crate::ui::frame::Card;
use crate::ui::stage::Figures;
use crate::ui::{Key, Keys, Scene, Tone};

const KEYS: Keys =
    &[("←↑↓→", "move"), ("n", "new"), ("m", "menu"), ("u", "undo"), ("i", "hint"), ("q", "quit")];
const RETRY_KEYS: Keys = &[("←↑↓→", "move"), ("u", "undo"), ("i", "hint"), ("Esc", "back")];

enum Hint {
    Unasked,
    Coming(Pending<Advice>),
    Given(Advice),
}

struct Practice {
    feed: Feed,
    motion: Motion,
    hint: Hint,
    /// Whether a review lies beneath it.
    is_retry: bool,
}

pub(in crate::session) fn open(game: Game, is_retry: bool) -> Box<dyn Screen> {
    Box::new(Practice { feed: Feed::at(game), motion: Motion::default(), hint: Hint::Unasked, is_retry })
}

impl Screen for Practice {
    fn key(&mut self, key: Key, cx: &mut Context) -> Option<Step> {
        let game = *self.feed.game();
        match (key.direction(), key.letter()) {
            (Some(dir), _) => {
                if let Some(turn) = self.feed.branch(Move { dir, after_ms: 0 }) {
                    (self.motion, self.hint) = (cx.motion(turn), Hint::Unasked);
                }
            }
            (_, Some('u')) => {
                self.feed.seek(game.moves().saturating_sub(1));
                (self.motion, self.hint) = (Motion::default(), Hint::Unasked);
            }
            (_, Some('i')) if matches!(self.hint, Hint::Unasked) => {
                match cx.visit.hint(game.mode(), *game.board()) {
                    Ok(advice) => self.hint = Hint::Coming(advice),
                    Err(refusal) => cx.refuse(&refusal),
                }
            }
            (_, Some('n' | 'r')) if game.is_over() => return Some(self.start_again(cx)),
            (_, Some('n' | 'r')) => return Some(Step::Ask(Question::NewGame)),
            _ => return None,
        }
        Some(Step::Stay)
    }

    fn start_again(&mut self, _: &mut Context) -> Step {
        self.feed = Feed::at(Game::new(self.feed.game().mode(), fresh_seed()));
        (self.motion, self.hint) = (Motion::default(), Hint::Unasked);
        Step::Stay
    }

    fn update(&mut self, _: &mut Context) -> Step {
        if let Hint::Coming(pending) = &self.hint
            && let Some(advice) = pending.take()
        {
            self.hint = Hint::Given(advice);
        }
        Step::Stay
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        let game = self.feed.game();
        let frame = cx.frame("practice", if self.is_retry { RETRY_KEYS } else { KEYS });
        let Some(stage) = scene.stage(&frame, game, &self.motion, cx.now) else { return };
        if game.is_over() {
            let (score, tile) = (number(game.score()), game.board().max_tile());
            let lines =
                [format!("Score {score}"), format!("Largest tile {tile}"), "u: undo    n: new game".into()];
            scene.result(&stage, &Card::new("Game over", lines));
            return;
        }
        let rest = scene.figures(
            &stage,
            Figures { game, motion: &self.motion, beside: ("MODE", game.mode().to_string()) },
        );
        if game.is_won() && matches!(self.hint, Hint::Unasked) {
            scene.notice(Tone::Good, "You win! Keep going.");
        }
        match &self.hint {
            Hint::Given(advice) => scene.advice(rest, advice),
            Hint::Coming(_) | Hint::Unasked => {
                scene.paragraph(
                    rest,
                    Tone::Faint,
                    "Nothing here is ranked. Take moves back with u, or ask the coach with i.",
                );
            }
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        self.motion.next_frame(now)
    }

    fn parting(&self, _: &Context) -> Option<Parting> {
        Some(Parting {
            summary: format!("Score {} in practice.", number(self.feed.game().score())),
            screen: None,
        })
    }
}

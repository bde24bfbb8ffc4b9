//! The coach's review of a finished game.

use super::{Action, Context, Screen};
use crate::game::Game;
use crate::model::advice::Review;
use crate::model::id::GameId;
use crate::model::time::{Millis, Timestamp};
use crate::service::{RequestError, coaching::StartedReview as Reviewing, seeds::random_seed as fresh_seed};
use crate::session::destination::Route;
use crate::ui::board::Motion;
use crate::ui::format::number;
use crate::ui::frame::{below, line};
use crate::ui::list::Selection;
use crate::ui::{Key, Keys, Scene, StyleRole};

const WORKING_KEYS: Keys = &[("Esc", "cancel"), ("q", "quit")];
const KEYS: Keys = &[("p", "replay"), ("↑↓", "choose"), ("Enter", "try it again"), ("Esc", "back")];
const PROGRESS_EVERY: Millis = 100;

struct ReviewScreen {
    title: String,
    /// `None` once cancelled.
    work: Option<Reviewing>,
    review: Option<Review>,
    cursor: Selection,
}

pub(in crate::session) async fn open(id: GameId, cx: &mut Context) -> Result<Box<dyn Screen>, RequestError> {
    let work = crate::service::coaching::review(&cx.visit, id).await?;
    let title = format!(
        "review of {}'s {}",
        cx.visit.viewer().name_of(work.game.player),
        number(work.game.game.score())
    );
    Ok(Box::new(ReviewScreen { title, work: Some(work), review: None, cursor: Selection::default() }))
}

impl Screen for ReviewScreen {
    fn key(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        let Some(review) = &self.review else {
            self.work.take_if(|_| key == Key::Escape);
            return None;
        };
        if self.cursor.key(key, review.mistakes.len()) {
            return Some(Action::Stay);
        }
        if key.letter() == Some('p') {
            return Some(Action::Open(Route::Replay(self.work.as_ref()?.game.id)));
        }
        // With a seed of its own: a daily's or a race's tiles must not be tried out in advance.
        let game = review.mistakes.get(self.cursor.chosen).filter(|_| key == Key::Enter)?.position;
        let game = Game::resume(game.mode(), fresh_seed(), *game.board(), game.score(), game.moves()).ok()?;
        Some(Action::Open(Route::Retry(game)))
    }

    fn update(&mut self, _: &mut Context) -> Action {
        self.review = self.review.take().or_else(|| self.work.as_ref()?.answer.take());
        Action::Stay
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        if let (Some(work), Some(review)) = (&self.work, &self.review) {
            let game =
                review.mistakes.get(self.cursor.chosen).map_or(&work.game.game, |mistake| &mistake.position);
            if let Some(stage) = scene.stage(&cx.frame(&self.title, KEYS), game, &Motion::default(), cx.now) {
                scene.review(&stage, review, self.cursor.chosen);
            }
            return;
        }
        let Some(area) = scene.page(&cx.frame("review", WORKING_KEYS)) else { return };
        let area = below(area, area.height / 3);
        let Some(work) = &self.work else { return scene.text(area, StyleRole::Plain, "Review cancelled.") };
        let (done, total) =
            (work.answer.positions_searched().min(work.positions).into(), work.positions.into());
        scene.text(area, StyleRole::Strong, "The coach is thinking.");
        scene.bar(line(area, 2), StyleRole::Good, done, total);
        scene.text(line(area, 3), StyleRole::Faint, format!("move {} of {}", number(done), number(total)));
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        (self.work.is_some() && self.review.is_none()).then_some(now + PROGRESS_EVERY)
    }
}

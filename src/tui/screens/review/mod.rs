//! The coach's review of a finished game: its progress, then its summary, and each move.

mod chart;
mod layout;
mod notes;
mod summary;

use std::sync::atomic::Ordering::Relaxed;

use ratatui::layout::Rect;

use self::notes::Notes;
use self::summary::Summary;
use super::prelude::*;
use crate::model::coaching::Review;
use crate::model::id::GameId;
use crate::model::time::Millis;
use crate::service::coaching::reviews::{self, StartedReview};
use crate::tui::layout::{below, row};
use crate::tui::pending::Pending;
use crate::tui::widgets::progress_bar;

const SEARCHING_KEYS: KeyHints = &[KeyHint::escape(Message::KeyCancel), keys::QUIT];
const PROGRESS_INTERVAL: Millis = 100;

enum ReviewState {
    Searching(Pending<Result<Review, RequestError>>),
    /// The search was cancelled or has failed, as this says.
    Stopped(Text),
    Done(Box<Pages>),
}

/// A finished review. It shows its summary, unless a move has been opened.
struct Pages {
    review: Review,
    summary: Summary,
    notes: Option<Notes>,
}

struct ReviewScreen {
    id: GameId,
    title: Text,
    started: StartedReview,
    state: ReviewState,
}

pub(crate) async fn open(
    session: Arc<PlayerSession>,
    id: GameId,
) -> Result<impl Screen, RequestError> {
    let (game, started, search) = reviews::of_game(&session, id).await?;
    let mut answer = Pending::default();
    answer.start_search(&session, search);
    let name = session.viewer().name_of(game.player);
    Ok(ReviewScreen {
        id,
        title: Message::TitleReviewOf
            .with("name", &name)
            .with("score", game.game.score()),
        started,
        state: ReviewState::Searching(answer),
    })
}

impl Screen for ReviewScreen {
    fn input(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        match (&mut self.state, key.lowercase()) {
            (_, Key::Char('?')) => Some(Action::Open(Route::ReviewHelp)),
            (ReviewState::Done(_), Key::Char('p')) => Some(Action::Open(Route::Replay(self.id))),
            (ReviewState::Done(pages), _) => pages.input(key),
            // As the lowest screen this stays open under the menu, so Esc must stop the search.
            (ReviewState::Searching(_), Key::Escape) => {
                self.state = ReviewState::Stopped(Message::ReviewCancelled.into());
                None
            }
            _ => None,
        }
    }

    fn update(&mut self, cx: &mut Context) {
        if let ReviewState::Searching(answer) = &mut self.state
            && let Some(answer) = answer.take()
        {
            self.state = match answer {
                Ok(review) if review.moves.is_empty() => {
                    ReviewState::Stopped(Message::ReviewNoMoves.into())
                }
                Ok(review) => ReviewState::Done(Box::new(Pages {
                    summary: Summary::new(&review),
                    notes: None,
                    review,
                })),
                Err(error) => ReviewState::Stopped(error.text()),
            };
        }
        if let ReviewState::Done(pages) = &mut self.state {
            match &mut pages.notes {
                Some(notes) => notes.fit(&pages.review, cx.surface()),
                None => (pages.summary).fit(&pages.review, cx.surface(), cx.language()),
            }
        }
    }

    fn view(&self, frame: &mut Frame) {
        match &self.state {
            ReviewState::Searching(_) => {
                view_progress(
                    frame,
                    self.started.graded.load(Relaxed),
                    self.started.length,
                );
            }
            ReviewState::Stopped(text) => {
                let area = waiting_page(frame);
                frame.paragraph(area, StyleRole::Plain, text.clone());
            }
            ReviewState::Done(pages) => match &pages.notes {
                Some(notes) => notes.view(frame, &pages.review, self.title.clone()),
                None => pages.summary.view(frame, &pages.review, self.title.clone()),
            },
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        matches!(self.state, ReviewState::Searching(_)).then_some(now + PROGRESS_INTERVAL)
    }
}

impl Pages {
    fn input(&mut self, key: Key) -> Option<Action> {
        match (&mut self.notes, key) {
            (_, Key::ClickRow(index)) => self.open(index as usize),
            (Some(_), Key::Escape) => self.notes = None,
            (Some(notes), _) => return notes.input(&self.review, key),
            (None, Key::Enter | Key::Char(' ')) => self.open(self.summary.chosen_move()),
            (None, _) if self.summary.input(key) => {}
            // The keys that step through the moves start from the chosen moment.
            (None, _) => {
                let chosen = self.summary.chosen_move();
                self.open(notes::target_of(&self.review, chosen, key)?);
            }
        }
        Some(Action::Stay)
    }

    fn open(&mut self, index: usize) {
        let notes = self.notes.get_or_insert_default();
        notes.go_to(&self.review, index);
    }
}

/// Draws the page that waits for the review, and returns the area for its message.
fn waiting_page(frame: &mut Frame) -> Rect {
    let area = frame.page(Labels::new(Message::TitleReview, SEARCHING_KEYS));
    below(area, area.height / 3)
}

fn view_progress(frame: &mut Frame, searched: u32, total: u32) {
    let area = waiting_page(frame);
    let bar = progress_bar(
        searched.into(),
        total.into(),
        area.width,
        StyleRole::Good,
        frame.theme(),
    );
    let moves = Message::MoveOf
        .with("number", searched)
        .with("total", total);
    frame.text(area, StyleRole::Strong, Message::CoachThinking);
    frame.render_widget(bar, row(area, 2));
    frame.text(row(area, 3), StyleRole::Faint, moves);
}

#[cfg(test)]
mod tests {
    use ratatui::layout::Size;

    use super::*;
    use crate::tui::testing::screen_text;

    #[test]
    fn the_progress_of_a_search() {
        let screen = screen_text(Size::new(24, 12), |frame| view_progress(frame, 300, 1200));
        let expected = [
            " 2048  review        ada",
            "",
            "",
            "",
            "The coach is thinking.",
            "",
            "━━━━━━──────────────────",
            "move 300 of 1,200",
            "",
            "",
            "",
            "Esc cancel   q quit",
        ];
        assert_eq!(screen, expected.join("\n"));
    }
}

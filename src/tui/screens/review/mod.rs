//! The coach's review of a finished game: its progress, and then its notes.

mod chart;
mod notes;

use std::sync::atomic::Ordering::Relaxed;

use ratatui::layout::Rect;

use self::notes::Notes;
use super::prelude::*;
use crate::model::coaching::Review;
use crate::model::id::GameId;
use crate::model::time::Millis;
use crate::service::Share;
use crate::service::coaching::{self, StartedReview};
use crate::tui::layout::{below, row};
use crate::tui::pending::Pending;
use crate::tui::widgets::progress_bar;

const SEARCHING_KEYS: KeyHints = &[KeyHint::escape(Message::KeyCancel), keys::QUIT];
const PROGRESS_INTERVAL: Millis = 100;

enum ReviewState {
    Searching {
        started: Box<StartedReview>,
        answer: Pending<Result<Review, RequestError>>,
    },
    Cancelled,
    Done(Box<Notes>),
}

struct ReviewScreen {
    title: Text,
    state: ReviewState,
    _reservation: Arc<Share>,
}

pub(crate) async fn open(
    session: Arc<PlayerSession>,
    id: GameId,
) -> Result<impl Screen, RequestError> {
    let (started, search) = coaching::review(&session, id).await?;
    let mut answer = Pending::default();
    answer.start_search(&session, search);
    let name = session.viewer().name_of(started.game.player);
    Ok(ReviewScreen {
        title: Message::TitleReviewOf
            .with("name", &name)
            .with("score", started.game.game.score()),
        _reservation: started.reservation.clone(),
        state: ReviewState::Searching {
            started: Box::new(started),
            answer,
        },
    })
}

impl Screen for ReviewScreen {
    fn input(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        if key == Key::Char('?') {
            return Some(Action::Open(Route::ReviewHelp));
        }
        if let ReviewState::Done(notes) = &mut self.state {
            return notes.input(key);
        }
        // As the lowest screen this stays open under the menu, so Esc must stop the search.
        if key == Key::Escape {
            self.state = ReviewState::Cancelled;
        }
        None
    }

    fn choose_row(&mut self, index: usize) {
        if let ReviewState::Done(notes) = &mut self.state {
            notes.go_to(index);
        }
    }

    fn update(&mut self, cx: &mut Context) {
        if let ReviewState::Searching { started, answer } = &mut self.state
            && let Some(Ok(review)) = answer.take()
        {
            let notes = Notes::new(started.game, started.playback.clone(), review);
            self.state = ReviewState::Done(Box::new(notes));
        }
        if let ReviewState::Done(notes) = &mut self.state {
            notes.fit(cx.surface());
        }
    }

    fn view(&self, frame: &mut Frame) {
        match &self.state {
            ReviewState::Searching { started, .. } => {
                let searched = started.searched.load(Relaxed).min(started.positions);
                view_progress(frame, searched, started.positions);
            }
            ReviewState::Cancelled => {
                let area = waiting_page(frame);
                frame.text(area, StyleRole::Plain, Message::ReviewCancelled);
            }
            ReviewState::Done(notes) => notes.view(frame, self.title.clone()),
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        matches!(self.state, ReviewState::Searching { .. }).then_some(now + PROGRESS_INTERVAL)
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

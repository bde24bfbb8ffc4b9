//! The coach's review of a finished game: its progress, and then the costliest moves.

use ratatui::layout::Rect;

use super::prelude::*;
use crate::game::Game;
use crate::model::advice::{Mistake, Review};
use crate::model::id::GameId;
use crate::model::record::GameSummary;
use crate::model::time::Millis;
use crate::service::coaching::{self, PendingAnswer, StartedReview};
use crate::service::seeds;
use crate::text::names;
use crate::tui::components::{BoardPane, SelectList, TableColumn};
use crate::tui::layout::{InfoArea, PanelWidth, below, row, top};
use crate::tui::widgets::{bar_chart, progress_bar};

const SEARCHING_KEYS: KeyHints = &[KeyHint::escape(Message::KeyCancel), hint::QUIT];
const KEYS: KeyHints = &[
    hint::CHOOSE.essential(),
    KeyHint::enter(Message::KeyRetry),
    hint::REPLAY,
    hint::BACK,
];
const COLUMNS: &[TableColumn] = &[
    TableColumn::NUMBER,
    TableColumn::NUMBER.headed(Message::LabelMove),
    TableColumn::TEXT.headed(Message::LabelPlayed),
    TableColumn::TEXT.headed(Message::LabelBetter),
    TableColumn::NUMBER.headed(Message::LabelDrop).minor(),
];
const PROGRESS_INTERVAL: Millis = 100;
/// What a panel needs for everything but the chart.
const ROWS_BESIDE_CHART: u16 = 11;
/// The chart's title and marks, and two lines about the moves.
const ROWS_WITH_CHART: u16 = 4;

enum ReviewState {
    Searching {
        answer: PendingAnswer<Review>,
        searched: u32,
        total: u32,
    },
    Cancelled,
    Done(Review),
}

struct ReviewScreen {
    title: Text,
    game: GameSummary,
    state: ReviewState,
    /// Each with its number, from 1.
    mistakes: SelectList<(usize, Mistake)>,
    board: BoardPane,
}

pub(crate) async fn open(
    session: Arc<PlayerSession>,
    id: GameId,
) -> Result<impl Screen, RequestError> {
    let StartedReview {
        game,
        positions,
        answer,
    } = coaching::review(&session, id).await?;
    let name = session.viewer().name_of(game.player);
    Ok(ReviewScreen {
        title: Message::TitleReviewOf
            .with("name", &name)
            .with("score", game.game.score()),
        game,
        state: ReviewState::Searching {
            answer,
            searched: 0,
            total: positions,
        },
        mistakes: SelectList::new(COLUMNS, Vec::new()).opened_only_by_enter(),
        board: BoardPane::default(),
    })
}

impl Screen for ReviewScreen {
    fn input(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        let ReviewState::Done(_) = &self.state else {
            // As the lowest screen this stays open under the menu, so Esc must stop the search.
            if key == Key::Escape {
                self.state = ReviewState::Cancelled;
            }
            return None;
        };
        match key.lowercase() {
            Key::Char('p') => Some(Action::Open(Route::Replay(self.game.id))),
            Key::Enter => retry(self.chosen_mistake()?).map(Action::Open),
            _ => self.mistakes.input(key),
        }
    }

    fn choose_row(&mut self, index: usize) {
        self.mistakes.choose_row(index);
    }

    fn update(&mut self, cx: &mut Context) {
        if let ReviewState::Searching {
            answer,
            searched,
            total,
        } = &mut self.state
        {
            *searched = answer.positions_searched().min(*total);
            if let Some(review) = answer.take() {
                let numbered = (1..).zip(review.mistakes.iter().copied());
                self.mistakes.replace_items(numbered.collect());
                self.state = ReviewState::Done(review);
            }
        }
        let board = *self.shown_game().board();
        self.board.fit(cx.surface(), &board, PanelWidth::Usual);
        if let InfoArea::Panel(panel) = self.board.info_area() {
            let rest = below(panel, chart_height(panel) + ROWS_WITH_CHART);
            self.mistakes.place(below(rest, (rest.height > 6).into()));
        }
    }

    fn view(&self, frame: &mut Frame) {
        match &self.state {
            ReviewState::Searching {
                searched, total, ..
            } => view_progress(frame, *searched, *total),
            ReviewState::Cancelled => {
                let area = waiting_page(frame);
                frame.text(area, StyleRole::Plain, Message::ReviewCancelled);
            }
            ReviewState::Done(review) => self.view_review(frame, review),
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        matches!(self.state, ReviewState::Searching { .. }).then_some(now + PROGRESS_INTERVAL)
    }
}

impl ReviewScreen {
    fn chosen_mistake(&self) -> Option<&Mistake> {
        self.mistakes.chosen().map(|(_, mistake)| mistake)
    }

    /// The position before the chosen mistake, or the last one if there was no mistake.
    fn shown_game(&self) -> &Game {
        self.chosen_mistake()
            .map_or(&self.game.game, |mistake| &mistake.position)
    }

    fn view_review(&self, frame: &mut Frame, review: &Review) {
        self.board.view(
            frame,
            Labels::new(self.title.clone(), KEYS),
            self.shown_game(),
        );
        match self.chosen_mistake() {
            Some(mistake) => {
                let text = Message::ReviewMistake
                    .with("number", move_number(mistake))
                    .with("played", names::direction(mistake.played.dir))
                    .with("better", names::direction(mistake.better.dir));
                frame.notice(StyleRole::Accent, text);
            }
            None => frame.notice(StyleRole::Good, Message::ReviewFlawless),
        }
        let agreement = Message::ReviewAgreement.with("percent", review.percent_agreed());
        match self.board.info_area() {
            InfoArea::Strip(strip) => {
                let short = Message::ReviewAgreementShort.with("percent", review.percent_agreed());
                let text = frame.first_that_fits(strip.width, [agreement, short]);
                frame.text(strip, StyleRole::Strong, text);
                frame.scroll_with_wheel();
            }
            InfoArea::Panel(panel) => {
                let rest = view_chart(frame, panel, review);
                let last = review.skipped as usize + review.values.len();
                let range = Message::ReviewRange.with("first", review.skipped + 1);
                frame.text(rest, StyleRole::Faint, range.with("last", last));
                frame.text(row(rest, 1), StyleRole::Strong, agreement);
                self.mistakes.view(frame, cells);
            }
        }
    }
}

fn cells((number, mistake): &(usize, Mistake)) -> Vec<Text> {
    vec![
        Text::from(*number),
        move_number(mistake).into(),
        names::direction(mistake.played.dir).into(),
        names::direction(mistake.better.dir).into(),
        format!("{:.1}", mistake.cost()).into(),
    ]
}

/// The position gets a new seed, so that a daily's or a race's tiles cannot be tried ahead.
fn retry(mistake: &Mistake) -> Option<Route> {
    let game = &mistake.position;
    let reseeded = Game::resume(
        game.mode(),
        seeds::random_seed(),
        *game.board(),
        game.score(),
        game.moves(),
    );
    reseeded.ok().map(Route::PracticeFromReview)
}

fn move_number(mistake: &Mistake) -> u32 {
    mistake.position.moves() + 1
}

/// Returns the area for the page's message.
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
    frame.text(area, StyleRole::Strong, Message::ReviewThinking);
    frame.render_widget(bar, row(area, 2));
    frame.text(row(area, 3), StyleRole::Faint, moves);
}

fn chart_height(panel: Rect) -> u16 {
    panel.height.saturating_sub(ROWS_BESIDE_CHART).clamp(2, 10)
}

/// The chart of the game, with each mistake's number below it. Returns the rest of the panel.
fn view_chart(frame: &mut Frame, panel: Rect, review: &Review) -> Rect {
    let moves = review.values.len();
    let columns = usize::from(panel.width);
    // Each column shows the lowest point of its moves, so that no crisis is averaged away.
    let lowest = |column: usize| {
        let start = column * moves / columns;
        let end = ((column + 1) * moves / columns).max(start + 1);
        review.values.get(start..end)?.iter().copied().min()
    };
    let area = top(below(panel, 1), chart_height(panel));
    frame.text(panel, StyleRole::Faint, Message::ReviewChart);
    frame.render_widget(
        bar_chart((0..columns).map(lowest), area, frame.theme()),
        area,
    );

    // Marks keep a column apart, so that two do not read as one number. The worse has its place.
    let mut marks = vec![None; columns];
    for (mark, mistake) in ('1'..).zip(&review.mistakes) {
        let reviewed_move = (mistake.position.moves() - review.skipped) as usize;
        let wanted = reviewed_move * columns / moves.max(1);
        let is_free = |&column: &usize| {
            let around = column.saturating_sub(1)..columns.min(column + 2);
            marks[around].iter().all(Option::is_none)
        };
        let free = (0..columns).filter(is_free);
        if let Some(column) = free.min_by_key(|column| column.abs_diff(wanted)) {
            marks[column] = Some(mark);
        }
    }
    let marks: String = marks.into_iter().map(|mark| mark.unwrap_or(' ')).collect();
    frame.text(row(panel, area.height + 1), StyleRole::Accent, marks);
    below(panel, area.height + 2)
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

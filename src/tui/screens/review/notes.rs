//! A finished review, open at one move.

use ratatui::layout::{Position, Rect, Size};
use ratatui::text::{Line, Span};

use super::chart::{GameChart, mark_of};
use crate::game::playback::Playback;
use crate::game::{Board, Direction, Game};
use crate::model::coaching::{Grade, Review, ReviewedMove, TurningPoint};
use crate::model::play::GameSummary;
use crate::service::play;
use crate::text::advice;
use crate::tui::components::advice::{move_name, role_of};
use crate::tui::components::view_still;
use crate::tui::layout::{Grid, PageLayout, Surface, below, digits_on, row, top};
use crate::tui::screens::prelude::*;

const STEP: KeyHint = KeyHint::several("←→", Message::KeyStep).essential();
const MISTAKES: KeyHint = KeyHint::several("↑↓", Message::KeyMistakes).essential();
const RETRY: KeyHint = KeyHint::new("Enter", Key::Enter, Message::KeyRetry);
const FLIP: KeyHint = KeyHint::new("Space", Key::Char(' '), Message::KeyBoards).essential();
const KEYS: KeyHints = &[STEP, MISTAKES, RETRY, keys::REPLAY, keys::BACK];
const KEYS_WITH_FLIP: KeyHints = &[STEP, MISTAKES, FLIP, RETRY, keys::REPLAY, keys::BACK];
/// Page Up and Page Down move by this share of the game.
const PAGES: usize = 10;
const BOARDS: u16 = 3;

pub(super) struct Notes {
    game: GameSummary,
    /// The playback stands at the position before the chosen move.
    playback: Playback,
    review: Review,
    /// The indices of the mistakes, the blunders and the turning point, in order.
    stops: Vec<usize>,
    /// How many moves have each grade that is worse than good, worst first.
    counts: [(Grade, usize); 3],
    chosen: usize,
    /// How often the player has asked for the other boards, where not all three fit.
    flips: usize,
    surface: Surface,
    layout: ReviewLayout,
    chart: GameChart,
}

impl Notes {
    /// Opens the notes at the turning point, or else at the costliest mistake.
    pub fn new(game: GameSummary, playback: Playback, review: Review) -> Notes {
        let turning_point = review.turning_point.map(TurningPoint::index);
        let mut stops = Vec::from_iter(turning_point);
        stops.extend(review.mistakes());
        let first = stops.first().copied().unwrap_or(0);
        stops.sort_unstable();
        let count = |grade| {
            let moves = review.moves.iter();
            (
                grade,
                moves.filter(|made| made.played.grade == grade).count(),
            )
        };
        let mut notes = Notes {
            game,
            playback,
            counts: [Grade::Blunder, Grade::Mistake, Grade::Inaccuracy].map(count),
            chart: GameChart::new(&review, Rect::ZERO),
            review,
            stops,
            chosen: 0,
            flips: 0,
            surface: Surface::default(),
            layout: ReviewLayout::default(),
        };
        notes.go_to(first);
        notes
    }

    pub fn go_to(&mut self, index: usize) {
        self.chosen = index.min(self.review.moves.len().saturating_sub(1));
        self.flips = 0;
        self.playback.seek(self.review.number_of(self.chosen) - 1);
    }

    pub fn fit(&mut self, surface: Surface) {
        if surface != self.surface {
            self.surface = surface;
            self.layout = ReviewLayout::new(surface, self.game.game.board());
            self.chart = GameChart::new(&self.review, self.layout.chart);
        }
    }

    pub fn input(&mut self, key: Key) -> Option<Action> {
        match key.lowercase() {
            Key::Char('p') => return Some(Action::Open(Route::Replay(self.game.id))),
            Key::Enter => return self.retry().map(Action::Open),
            Key::Char(' ') => self.flips += 1,
            _ => self.go_to(self.target_of(key)?),
        }
        Some(Action::Stay)
    }

    /// Returns the index of the move that a key goes to.
    fn target_of(&self, key: Key) -> Option<usize> {
        let chosen = self.chosen;
        let length = self.review.moves.len();
        let page = length.div_ceil(PAGES);
        let mut stops = self.stops.iter().copied();
        Some(match (key, key.direction()) {
            (_, Some(Direction::Left)) => chosen.saturating_sub(1),
            (_, Some(Direction::Right)) => chosen + 1,
            (_, Some(Direction::Up)) => stops.rfind(|&stop| stop < chosen).unwrap_or(chosen),
            (_, Some(Direction::Down)) => stops.find(|&stop| stop > chosen).unwrap_or(chosen),
            (Key::PageUp | Key::Char('['), _) => chosen.saturating_sub(page),
            (Key::PageDown | Key::Char(']'), _) => chosen + page,
            (Key::Home, _) => 0,
            (Key::End, _) => length,
            _ => return None,
        })
    }

    /// Returns the route to practise the position. It gets a new seed, so that a daily's or a
    /// race's tiles cannot be tried ahead.
    fn retry(&self) -> Option<Route> {
        let game = self.playback.game();
        let seed = play::random_seed();
        let reseeded = Game::resume(game.mode(), seed, *game.board(), game.score(), game.moves());
        reseeded.ok().map(Route::PracticeFromReview)
    }

    pub fn view(&self, frame: &mut Frame, title: Text) {
        let keys = if self.layout.boards.count < BOARDS {
            KEYS_WITH_FLIP
        } else {
            KEYS
        };
        frame.header_and_footer(self.layout.page, Labels::new(title, keys));
        frame.scroll_with_wheel();
        let Some(made) = self.review.moves.get(self.chosen) else {
            frame.paragraph(
                self.layout.page.body,
                StyleRole::Plain,
                Message::ReviewNoMoves,
            );
            return;
        };
        self.view_summary(frame);
        self.chart.view(frame, &self.review, self.chosen);
        self.view_boards(frame, made);
        self.view_verdict(frame, made);
        frame.paragraph(self.layout.reason, StyleRole::Plain, self.explanation(made));
    }

    /// Draws the summary. Its counts have the colours and the marks of the chart, and so are its
    /// legend too.
    fn view_summary(&self, frame: &mut Frame) {
        let accuracy = Message::ReviewAccuracy.with("percent", self.review.accuracy.round() as u32);
        let mut parts = vec![(StyleRole::Strong, accuracy)];
        for (grade, count) in self.counts.into_iter().filter(|&(_, count)| count > 0) {
            let counted = frame.translate(advice::count(grade, count));
            let mark = mark_of(grade).map_or(String::new(), |mark| format!("{mark} "));
            parts.push((role_of(grade), format!("{mark}{counted}").into()));
        }
        let line = line_of(frame, parts, self.layout.summary.width);
        frame.render_widget(line, self.layout.summary);
    }

    fn view_boards(&self, frame: &mut Frame, made: &ReviewedMove) {
        let before = *self.playback.game();
        let after = |label: Message, role, dir| {
            let label = label.with("move", move_name(frame, dir));
            Some((role, label, before.shifted(dir)?))
        };
        let played = made.played;
        let mut boards = vec![(StyleRole::Faint, Message::ReviewBefore.into(), before)];
        boards.extend(after(
            Message::ReviewPlayed,
            role_of(played.grade),
            played.dir,
        ));
        if made.best != played.dir {
            boards.extend(after(Message::ReviewBetter, StyleRole::Good, made.best));
        }
        // Where not all fit, the move played comes first.
        if boards.len() > self.layout.boards.count.into() {
            let first = (1 + self.flips) % boards.len();
            boards.rotate_left(first);
        }
        for (place, (role, label, game)) in (0..self.layout.boards.count).zip(boards) {
            let (label_area, origin) = self.layout.board_at(place);
            frame.text(label_area, role, label);
            view_still(frame, origin, self.layout.boards.grid, &game);
        }
    }

    fn view_verdict(&self, frame: &mut Frame, made: &ReviewedMove) {
        let area = self.layout.verdict;
        let played = &made.played;
        let role = role_of(played.grade);
        let number = self.review.number_of(self.chosen);
        let verdict = Message::ReviewVerdict
            .with("number", number)
            .with("grade", advice::grade(played.grade));
        let mut parts = vec![(role, verdict)];
        if self.review.turning_point.map(TurningPoint::index) == Some(self.chosen) {
            parts.push((StyleRole::Strong, Message::ReviewTurningPoint.into()));
            // Where both do not fit, the grade is left to the colour.
            if line_of(frame, parts.clone(), u16::MAX).width() > area.width.into() {
                let with_number = Message::ReviewTurningMove.with("number", number);
                let choices = [with_number, Message::ReviewTurningPoint.into()];
                parts = vec![(role, frame.first_that_fits(area.width, choices))];
            }
        }
        // A move with no reason has its cost in place of one.
        if let Some(points) = played.loss.filter(|_| played.reason.is_some()) {
            parts.push((StyleRole::Plain, Message::ReviewLoss.with("points", points)));
        }
        let line = line_of(frame, parts, area.width);
        frame.render_widget(line, area);
    }

    fn explanation(&self, made: &ReviewedMove) -> Text {
        if self.review.turning_point == Some(TurningPoint::BadLuck(self.chosen)) {
            Message::ReviewBadLuck.into()
        } else if made.played.grade == Grade::Best {
            Message::ReviewNoBetter.into()
        } else {
            advice::why(&made.played)
        }
    }
}

/// Joins the first part, and those of the others that fit whole.
fn line_of(frame: &Frame, parts: Vec<(StyleRole, Text)>, columns: u16) -> Line<'static> {
    const GAP: &str = "   ";
    let mut line = Line::default();
    for (role, text) in parts {
        let span = Span::styled(frame.translate(text), frame.style(role));
        if line.spans.is_empty() {
            line.push_span(span);
        } else if line.width() + GAP.len() + span.width() <= columns.into() {
            line.extend([GAP.into(), span]);
        }
    }
    line
}

const LARGEST_PAGE: Size = Size::new(126, 40);
const MIN_BOARD_GAP: u16 = 2;
const MAX_BOARD_GAP: u16 = 8;
/// The chart needs its title, two rows of bars, its axis, its numbers and a gap.
const MIN_CHART_HEIGHT: u16 = 6;
const MAX_CHART_HEIGHT: u16 = 14;
/// A review needs the summary, a label, the smallest 4×4, the verdict and three rows of a reason.
const MIN_HEIGHT: u16 = 10;
/// Nearly every reason fits in this many cells.
const REASON_LENGTH: u16 = 66;

/// How many boards stand side by side, and how large.
#[derive(Clone, Copy, Default)]
pub(super) struct BoardRow {
    pub count: u16,
    pub grid: Grid,
    pub size: Size,
}

#[derive(Clone, Copy, Default)]
pub(super) struct ReviewLayout {
    pub page: PageLayout,
    pub summary: Rect,
    /// The chart's area, which is empty if there is no room for it.
    pub chart: Rect,
    pub boards: BoardRow,
    /// A row of labels, and the boards below it.
    boards_area: Rect,
    pub verdict: Rect,
    pub reason: Rect,
}

impl ReviewLayout {
    /// Lays a review out. `last` is the game's last board, which has its longest number.
    pub fn new(surface: Surface, last: &Board) -> ReviewLayout {
        let page = PageLayout::no_larger_than(LARGEST_PAGE, surface);
        // A notice is rare here, so its row is used, and if need be the gap below the header.
        let mut area = page.body.union(page.notice);
        if area.height < MIN_HEIGHT {
            area = area.union(page.gap);
        }
        let reason_rows = REASON_LENGTH.div_ceil(area.width.max(1));
        // The summary, the labels and the verdict take a row each.
        let room = area.height.saturating_sub(3 + reason_rows);
        let fitting = |rows| board_row(surface, last, Size::new(area.width, rows));
        let above_chart = fitting(room.saturating_sub(MIN_CHART_HEIGHT));
        let boards = above_chart.or_else(|| fitting(room)).unwrap_or(BoardRow {
            count: 1,
            grid: Grid::SMALLEST,
            size: Grid::SMALLEST.board_size(last.size()),
        });

        let mut spare = room.saturating_sub(boards.size.height);
        let mut gap = || {
            let rows = u16::from(spare > MIN_CHART_HEIGHT + 1);
            spare -= rows;
            rows
        };
        let below_boards = gap();
        let below_summary = gap();
        let _above_footer = gap();
        let chart_rows = if spare < MIN_CHART_HEIGHT {
            0
        } else {
            spare.min(MAX_CHART_HEIGHT)
        };

        let rest = below(area, 1 + below_summary);
        let boards_area = top(below(rest, chart_rows), 1 + boards.size.height);
        let text = below(rest, chart_rows + boards_area.height + below_boards);
        ReviewLayout {
            page,
            summary: row(area, 0),
            chart: top(rest, chart_rows.saturating_sub(1)),
            boards,
            boards_area,
            verdict: row(text, 0),
            reason: below(text, 1),
        }
    }

    /// Returns the label's area and the top left corner of the board in this place, counted from
    /// the left.
    pub fn board_at(&self, place: u16) -> (Rect, Position) {
        let BoardRow { count, size, .. } = self.boards;
        let area = self.boards_area;
        let gaps = area.width.saturating_sub(count * size.width);
        let gap = (gaps / count.saturating_sub(1).max(1)).min(MAX_BOARD_GAP);
        let x = area.x + place * (size.width + gap);
        let is_last = place + 1 == count;
        let width = if is_last {
            area.right().saturating_sub(x)
        } else {
            size.width + gap - 1
        };
        (Rect::new(x, area.y, width, 1), Position::new(x, area.y + 1))
    }
}

/// Fits as many boards as can show their numbers whole, as large as they can then be. Three need
/// gaps between their rows, since so many dense boards are hard to read.
fn board_row(surface: Surface, last: &Board, room: Size) -> Option<BoardRow> {
    let largest = |count: u16| {
        let rows = Grid::all(surface, digits_on(last)).map(|grid| BoardRow {
            count,
            grid,
            size: grid.board_size(last.size()),
        });
        let mut readable = rows.filter(|row| count < 3 || row.grid.has_gaps_between_rows());
        readable.find(|row| {
            let width = count * (row.size.width + MIN_BOARD_GAP) - MIN_BOARD_GAP;
            width <= room.width && row.size.height <= room.height
        })
    };
    [3, 2, 1].into_iter().find_map(largest)
}

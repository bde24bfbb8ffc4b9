//! A review's first page: how the game went, its moments and its habits.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::chart::{GameChart, chart_area};
use super::layout::page_of;
use super::notes::STEP;
use crate::game::Direction;
use crate::model::coaching::Review;
use crate::text::{Language, review as sentences};
use crate::tui::components::advice::{arrow, role_of};
use crate::tui::frame::MouseTarget;
use crate::tui::layout::{PageLayout, Surface, below, row, split_at};
use crate::tui::screens::prelude::*;
use crate::tui::widgets::wrap;

const KEYS: KeyHints = &[
    keys::CHOOSE,
    KeyHint::enter(Message::KeyMoment),
    STEP,
    keys::REPLAY,
    keys::BACK,
];
/// A moment's rows start with a pointer or a space.
const POINTER_WIDTH: u16 = 2;

/// A row of the text below the chart.
struct Row {
    line: Line<'static>,
    role: StyleRole,
    /// The index of the moment that the row belongs to.
    moment: Option<usize>,
}

#[derive(Default)]
pub(super) struct Summary {
    /// The index of each moment's move.
    moves: Vec<usize>,
    /// The index of the chosen moment.
    chosen: usize,
    /// How many rows have been scrolled past, on a page that is too small for all.
    scrolled: usize,
    fitted_to: Option<(Surface, Language)>,
    page: PageLayout,
    /// The row of the accuracy and the counts.
    figures_area: Rect,
    figures: Vec<(StyleRole, String)>,
    chart: GameChart,
    text_area: Rect,
    rows: Vec<Row>,
}

impl Summary {
    /// Starts with the turning point chosen, or else the first moment.
    pub fn new(review: &Review) -> Summary {
        let moments = &review.moments;
        Summary {
            moves: moments.iter().map(|moment| moment.index).collect(),
            chosen: moments
                .iter()
                .position(|it| it.is_turning_point)
                .unwrap_or(0),
            ..Summary::default()
        }
    }

    /// Returns the index of the chosen moment's move, or else of the first move.
    pub fn chosen_move(&self) -> usize {
        self.moves.get(self.chosen).copied().unwrap_or(0)
    }

    /// Chooses another moment, or scrolls a page that is too small. Returns false for other keys.
    pub fn input(&mut self, key: Key) -> bool {
        let step = match key.direction() {
            Some(Direction::Up) => -1,
            Some(Direction::Down) => 1,
            _ => return false,
        };
        let last = self.moves.len().saturating_sub(1);
        let next = self.chosen.saturating_add_signed(step).min(last);
        let is_next_shown = self.shown_rows().any(|row| row.moment == Some(next));
        if next != self.chosen && is_next_shown {
            self.chosen = next;
        } else {
            self.scrolled = self.scrolled.saturating_add_signed(2 * step);
            self.keep_chosen_in_view();
        }
        true
    }

    fn shown_rows(&self) -> impl Iterator<Item = &Row> {
        let rows = self.rows.iter().skip(self.scrolled);
        rows.take(self.text_area.height.into())
    }

    fn hidden_rows(&self) -> usize {
        self.rows.len().saturating_sub(self.text_area.height.into())
    }

    /// Chooses a moment that is shown, if the chosen one is not.
    fn keep_chosen_in_view(&mut self) {
        self.scrolled = self.scrolled.min(self.hidden_rows());
        let moments = self.shown_rows().filter_map(|row| row.moment);
        let nearest = moments.min_by_key(|moment| moment.abs_diff(self.chosen));
        self.chosen = nearest.unwrap_or(self.chosen);
    }

    pub fn fit(&mut self, review: &Review, surface: Surface, language: Language) {
        if self.fitted_to.replace((surface, language)) == Some((surface, language)) {
            return;
        }
        let (page, area) = page_of(surface);
        let accuracy = sentences::accuracy(review).translate(language);
        let counts = sentences::counts(review, language).into_iter();
        self.figures = vec![(StyleRole::Strong, accuracy.into())];
        (self.figures).extend(counts.map(|(grade, text)| (role_of(grade), text)));
        self.rows = rows(review, area.width, language);
        let rest = below(area, 1);
        let chart = chart_area(rest, rest.height.saturating_sub(self.rows.len() as u16));
        self.page = page;
        self.figures_area = row(area, 0);
        self.chart = GameChart::new(review, chart);
        self.text_area = below(rest, chart.height);
        // The last row of a page that scrolls says so.
        self.text_area.height -= u16::from(self.hidden_rows() > 0).min(self.text_area.height);
        self.keep_chosen_in_view();
    }

    pub fn view(&self, frame: &mut Frame, review: &Review, title: Text) {
        frame.header_and_footer(self.page, Labels::new(title, KEYS));
        frame.scroll_with_wheel();
        self.view_figures(frame);
        self.chart.view(frame, review, self.chosen_move());
        let mut pointer = ">";
        for (shown, mut area) in self.shown_rows().zip(self.text_area.rows()) {
            if let Some(moment) = shown.moment {
                frame.add_target(area, MouseTarget::RowToChoose(self.moves[moment]));
                if moment == self.chosen {
                    frame.text(area, StyleRole::Strong, std::mem::take(&mut pointer));
                }
                area = split_at(area, POINTER_WIDTH).1;
            }
            frame.render_widget(shown.line.clone().style(frame.style(shown.role)), area);
        }
        if self.scrolled < self.hidden_rows() {
            frame.notice(StyleRole::Faint, Message::MoreBelow);
        }
    }

    /// Draws the figures that fit whole. The counts have the chart's colours and marks, and so are
    /// its legend too.
    fn view_figures(&self, frame: &mut Frame) {
        let mut line = Line::default();
        for (role, text) in &self.figures {
            let span = Span::styled(format!("{text}   "), frame.style(*role));
            if line.width() + span.width() <= usize::from(self.figures_area.width) + 3 {
                line.push_span(span);
            }
        }
        frame.render_widget(line, self.figures_area);
    }
}

fn rows(review: &Review, width: u16, language: Language) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut add = |role, text: &str, moment: Option<usize>| {
        let width = width.saturating_sub(moment.map_or(0, |_| POINTER_WIDTH));
        rows.extend(
            wrap(text, width)
                .into_iter()
                .map(|line| Row { line, role, moment }),
        );
    };
    add(
        StyleRole::Plain,
        &sentences::join(sentences::story(review), language),
        None,
    );
    for (index, moment) in review.moments.iter().enumerate() {
        let role = match moment.luck {
            Some(_) => StyleRole::Strong,
            None => role_of(review.moves[moment.index].played.grade),
        };
        let why = sentences::why(review, moment)
            .into_iter()
            .chain(sentences::line(moment, arrow));
        add(
            role,
            &sentences::heading(review, moment, language),
            Some(index),
        );
        add(
            StyleRole::Plain,
            &sentences::join(why, language),
            Some(index),
        );
    }
    if review.moments.is_empty() {
        add(
            StyleRole::Good,
            Message::ReviewNoMoments.translate(language),
            None,
        );
    }
    add(StyleRole::Plain, "", None);
    for &habit in &review.habits {
        add(
            StyleRole::Plain,
            &sentences::habit(habit).translate(language),
            None,
        );
    }
    rows
}

//! A leaderboard that memory has. It follows each move, and can be scrolled to its end.

use ratatui::layout::{Alignment, Rect};

use crate::model::leaderboard::{LeaderboardId, LeaderboardPage, LeaderboardRow};
use crate::model::rank_table::{RankedPlayer, TableId};
use crate::service::{Rows, rankings};
use crate::text::table::{Column, ColumnKind, Medium};
use crate::text::tables::{self, RankContext};
use crate::tui::components::Selection;
use crate::tui::layout::{below, row, split_at};
use crate::tui::screens::prelude::*;
use crate::tui::target::MouseTarget;
use crate::tui::widgets::RankLine;

/// The headings, and the last two rows, which are for a gap and the viewer's own rank.
const ROWS_BESIDE_LIST: u16 = 3;
/// A narrower page has fewer columns.
const WIDE_PAGE: u16 = 60;

pub(super) struct LiveTable {
    selection: Selection,
    /// What is on the screen, so that Enter opens the row that the player sees.
    page: Arc<LeaderboardPage>,
    area: Rect,
}

impl LiveTable {
    pub fn new(id: LeaderboardId) -> LiveTable {
        LiveTable {
            selection: Selection::default(),
            page: Arc::new(LeaderboardPage::empty(id)),
            area: Rect::ZERO,
        }
    }

    pub fn id(&self) -> LeaderboardId {
        self.page.id
    }

    pub fn input(&mut self, key: Key, cx: &Context) -> Option<Action> {
        if !self.selection.input(key, self.page.total) {
            return None;
        }
        // Keys that arrive together can choose a row before it has been drawn.
        if self.chosen().is_none() {
            self.update(self.area, cx);
        }
        Some(Action::Stay)
    }

    pub fn choose_row(&mut self, index: usize) {
        self.selection.choose(index);
    }

    pub fn chosen(&self) -> Option<RankedPlayer> {
        let mut shown = self.page.rows.iter().chain(&self.page.own);
        Some(shown.find(|line| self.is_chosen(line))?.clone().into())
    }

    pub fn update(&mut self, area: Rect, cx: &Context) {
        let total = rankings::own_rank(cx.viewer(), self.id()).total;
        self.selection.scroll(total, area.height - ROWS_BESIDE_LIST);
        let visible = self.selection.visible(total);
        self.page = cx.leaderboard(
            self.id(),
            Rows::Range {
                first: visible.start,
                count: visible.len(),
            },
        );
        self.area = area;
    }

    pub fn view(&self, frame: &mut Frame) {
        self.view_headings(frame, row(self.area, 0));
        self.view_rows(frame, below(self.area, 1));
        frame.scroll_with_wheel();
    }

    /// Returns the columns that follow the name on a wide page.
    fn figures(&self, rows: &[RankedPlayer]) -> impl Iterator<Item = Column> + use<> {
        let table = tables::ranks(
            Medium::Screen,
            rows,
            RankContext::new(TableId::Scores(self.id())),
        );
        table
            .columns
            .into_iter()
            .filter(|column| column.kind == ColumnKind::Number)
    }

    fn is_chosen(&self, line: &LeaderboardRow) -> bool {
        line.rank == self.selection.chosen() + 1
    }

    fn view_headings(&self, frame: &mut Frame, mut area: Rect) {
        if area.width >= WIDE_PAGE {
            let headings = self.figures(&[]).map(|column| column.heading).enumerate();
            for (index, label) in Vec::from_iter(headings).into_iter().rev() {
                let (rest, column) = split_at(
                    area,
                    area.width.saturating_sub(RankLine::figure_width(index)),
                );
                frame.aligned_text(column, Alignment::Right, StyleRole::Faint, label);
                area = rest;
            }
        }
        let total = frame.translate(Message::Players.with("count", self.page.total));
        let with_legend = format!("{total}   {}", frame.translate(Message::LegendPlaying));
        let text = frame.first_that_fits(area.width, [with_legend.into(), total.into()]);
        frame.text(area, StyleRole::Faint, text);
    }

    fn view_rows(&self, frame: &mut Frame, area: Rect) {
        if self.page.rows.is_empty() {
            frame.paragraph(below(area, 1), StyleRole::Plain, Message::LeaderboardEmpty);
        }
        for (line, line_area) in self.page.rows.iter().zip(area.rows()) {
            self.view_row(frame, line_area, line);
        }
        if let Some(own) = &self.page.own
            && !self.page.rows.contains(own)
        {
            let follows = |last: &LeaderboardRow| last.rank + 1 == own.rank;
            let mut rest = below(area, self.page.rows.len() as u16);
            if !self.page.rows.last().is_some_and(follows) {
                frame.text(rest, StyleRole::Faint, " ⋮");
                rest = below(rest, 1);
            }
            self.view_row(frame, row(rest, 0), own);
        }
    }

    fn view_row(&self, frame: &mut Frame, area: Rect, line: &LeaderboardRow) {
        let mut widget = RankLine::new(line, &self.page, frame.theme());
        if area.width >= WIDE_PAGE {
            let figures = self
                .figures(&[line.clone().into()])
                .map(|column| frame.translate(column.cells[0].text()));
            widget = widget.wide(figures.collect());
        }
        if self.is_chosen(line) {
            widget = widget.chosen();
        }
        frame.render_widget(widget, area);
        frame.add_target(area, MouseTarget::RowToOpen(line.rank - 1));
    }
}

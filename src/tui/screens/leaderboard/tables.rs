//! The two kinds of table: one in memory, which changes with each move, and one that was read from
//! the database.

use ratatui::layout::{Alignment, Rect};

use crate::model::rankings::{
    Among, LeaderboardId, LeaderboardPage, LeaderboardRow, Placing, RankTable, RankedPlayer,
    ScoreSpread, TableId, TableQuery,
};
use crate::service::{Rows, rankings};
use crate::text::format::number;
use crate::text::names;
use crate::text::table::{Cell, Column, ColumnKind, Medium};
use crate::text::tables::{self, RankContext};
use crate::tui::components::{SelectList, Selection, bars};
use crate::tui::frame::MouseTarget;
use crate::tui::layout::{below, row, split_at, top};
use crate::tui::pending::Pending;
use crate::tui::screens::prelude::*;
use crate::tui::widgets::RankLine;

/// Besides the list there are the headings, a gap and the viewer's own rank.
const ROWS_BESIDE_LIST: u16 = 3;
/// A narrower page has fewer columns.
const WIDE_PAGE: u16 = 60;

pub(super) struct LiveTable {
    selection: Selection,
    /// The page that is on the screen, so that Enter opens the row that the player sees.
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
        let figures = self.figures();
        self.view_headings(frame, row(self.area, 0), &figures);
        self.view_rows(frame, below(self.area, 1), &figures);
        frame.scroll_with_wheel();
    }

    /// Returns the columns that come after the name, of which a narrow page has none. Each has a cell
    /// for every row of the page, and then one for the viewer's own row.
    fn figures(&self) -> Vec<Column> {
        if self.area.width < WIDE_PAGE {
            return Vec::new();
        }
        let lines = self.page.rows.iter().chain(&self.page.own);
        let rows: Vec<RankedPlayer> = lines.cloned().map(Into::into).collect();
        let context = RankContext::new(TableId::Scores(self.id()));
        let mut columns = tables::ranks(Medium::Screen, &rows, context).columns;
        columns.retain(|column| column.kind == ColumnKind::Number);
        columns
    }

    fn is_chosen(&self, line: &LeaderboardRow) -> bool {
        line.rank == self.selection.chosen() + 1
    }

    fn view_headings(&self, frame: &mut Frame, mut area: Rect, figures: &[Column]) {
        for (index, figure) in figures.iter().enumerate().rev() {
            let (rest, column) = split_at(
                area,
                area.width.saturating_sub(RankLine::figure_width(index)),
            );
            frame.aligned_text(
                column,
                Alignment::Right,
                StyleRole::Faint,
                figure.heading.clone(),
            );
            area = rest;
        }
        let total = frame.translate(Message::Players.with("count", self.page.total));
        let with_legend = format!("{total}   {}", frame.translate(Message::LegendPlaying));
        let text = frame.first_that_fits(area.width, [with_legend.into(), total.into()]);
        frame.text(area, StyleRole::Faint, text);
    }

    fn view_rows(&self, frame: &mut Frame, area: Rect, figures: &[Column]) {
        let cells = |index: usize| figures.iter().map(move |column| &column.cells[index]);
        if self.page.rows.is_empty() {
            frame.paragraph(below(area, 1), StyleRole::Plain, Message::LeaderboardEmpty);
        }
        for (index, (line, line_area)) in self.page.rows.iter().zip(area.rows()).enumerate() {
            self.view_row(frame, line_area, line, cells(index));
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
            self.view_row(frame, row(rest, 0), own, cells(self.page.rows.len()));
        }
    }

    fn view_row<'a>(
        &self,
        frame: &mut Frame,
        area: Rect,
        line: &LeaderboardRow,
        cells: impl Iterator<Item = &'a Cell>,
    ) {
        let mut widget = RankLine::new(line, &self.page, frame.theme());
        let figures: Vec<_> = cells.map(|cell| frame.translate(cell.text())).collect();
        if !figures.is_empty() {
            widget = widget.wide(figures);
        }
        if self.is_chosen(line) {
            widget = widget.chosen();
        }
        frame.add(widget, area);
        frame.add_target(area, MouseTarget::RowToOpen(line.rank - 1));
    }
}

/// This many rows are read. The viewer's own row comes after them, wherever it stands.
const MAX_ROWS: usize = 100;
const CHART_HEIGHT: u16 = 3;
/// The chart takes its own rows, its scale and a gap.
const CHART_ROWS: u16 = CHART_HEIGHT + 2;
const MIN_HEIGHT_FOR_CHART: u16 = 14;

pub(super) struct StoredTable {
    /// The table that is being read, or was read last.
    asked: Option<TableQuery>,
    loading: Pending<Result<RankTable, RequestError>>,
    /// This is `None` until the chosen table has been read.
    shown: Option<ShownTable>,
    area: Rect,
}

struct ShownTable {
    query: TableQuery,
    rows: SelectList<RankedPlayer>,
    summary: Text,
    spread: Option<ScoreSpread>,
    own_score: Option<u64>,
}

impl StoredTable {
    pub fn new() -> StoredTable {
        StoredTable {
            asked: None,
            loading: Pending::default(),
            shown: None,
            area: Rect::ZERO,
        }
    }

    /// Has the next update read its table afresh.
    pub fn forget(&mut self) {
        self.asked = None;
        self.shown = None;
    }

    pub fn update(&mut self, id: TableId, among: Among, area: Rect, cx: &mut Context) {
        let query = TableQuery {
            id,
            among,
            skip: 0,
            limit: MAX_ROWS,
        };
        if self.asked != Some(query) {
            self.forget();
        }
        match self.loading.take().filter(|_| self.asked.is_some()) {
            Some(Ok(table)) => self.shown = Some(ShownTable::new(query, table)),
            Some(Err(error)) => cx.show_error(&error),
            None => {}
        }
        if self.asked.is_none() && !self.loading.is_running() {
            self.asked = Some(query);
            self.loading.start(cx.session(), |session| async move {
                rankings::read(session.viewer(), query).await
            });
        }
        self.area = area;
        if let Some(shown) = &mut self.shown {
            let chart_rows = shown.spread_in(area).map_or(0, |_| CHART_ROWS);
            shown.rows.place(below(area, 1 + chart_rows));
        }
    }

    pub fn input(&mut self, key: Key) -> Option<Action> {
        self.shown.as_mut()?.rows.input(key)
    }

    pub fn chosen(&self) -> Option<&RankedPlayer> {
        self.shown.as_ref()?.rows.chosen()
    }

    pub fn view(&self, frame: &mut Frame) {
        let Some(shown) = &self.shown else { return };
        frame.text(self.area, StyleRole::Faint, shown.summary.clone());
        if let Some(spread) = shown.spread_in(self.area) {
            view_spread(frame, below(self.area, 1), spread, shown.own_score);
        }
        let context = RankContext {
            viewer: Some(frame.info().player),
            ..RankContext::new(shown.query.id)
        };
        shown.rows.view(frame, |rows| {
            let table = tables::ranks(Medium::Screen, rows, context);
            match shown.query.among {
                Among::Everyone => table,
                Among::Friends => table.or_else(Message::FriendsTableEmpty),
            }
        });
    }
}

impl ShownTable {
    fn new(query: TableQuery, table: RankTable) -> ShownTable {
        let RankTable {
            total,
            rows,
            own,
            spread,
            ..
        } = table;
        let summary = match &own {
            Some(_) if total == 1 && query.among == Among::Friends => Message::FriendsHint.into(),
            Some(own) => {
                let place = names::with_placing(
                    Message::PlaceOf,
                    Placing {
                        rank: own.rank,
                        total,
                    },
                );
                Message::OwnPlace.with("place", place)
            }
            None => Message::Players.with("count", total),
        };
        let own_score = own
            .as_ref()
            .and_then(RankedPlayer::entry)
            .map(|entry| entry.score);
        let mut rows = SelectList::headed(rows);
        if let Some(own) = own.filter(|own| own.rank > query.limit) {
            rows.add_group(Message::MenuYou, [own]);
        }
        ShownTable {
            query,
            rows,
            summary,
            spread: spread.filter(|_| total > 1),
            own_score,
        }
    }

    fn spread_in(&self, area: Rect) -> Option<&ScoreSpread> {
        self.spread
            .as_ref()
            .filter(|_| area.height >= MIN_HEIGHT_FOR_CHART)
    }
}

/// Draws how many players scored how much, with the viewer's bar marked.
fn view_spread(frame: &mut Frame, area: Rect, spread: &ScoreSpread, own_score: Option<u64>) {
    let counts = spread
        .counts
        .map(|count| Some(count).filter(|&count| count > 0));
    let own_bar = own_score.map(|score| spread.index_of(score));
    let highest = format!(" {}", number(spread.highest));
    let (chart, _) = split_at(area, area.width.saturating_sub(highest.len() as u16));
    let bar_width = bars::view(frame, top(chart, CHART_HEIGHT), &counts, own_bar);
    let (scale, after) = split_at(row(area, CHART_HEIGHT), bar_width * counts.len() as u16);
    let line: String = (0..scale.width)
        .map(|column| {
            if Some(column) == own_bar.map(|bar| bar as u16 * bar_width) {
                '↑'
            } else {
                '─'
            }
        })
        .collect();
    frame.text(scale, StyleRole::Faint, line);
    frame.text(after, StyleRole::Faint, highest);
}

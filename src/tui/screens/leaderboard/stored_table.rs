//! A table as it stood when it was read: times, ratings, a past daily, or any table among friends.

use ratatui::layout::Rect;

use crate::model::daily::ScoreSpread;
use crate::model::leaderboard::Placing;
use crate::model::rank_table::{Among, RankTable, RankedPlayer, TableId, TableQuery};
use crate::service::rankings;
use crate::text::format::number;
use crate::text::names;
use crate::text::table::Medium;
use crate::text::tables::{self, RankContext};
use crate::tui::components::{SelectList, bars};
use crate::tui::layout::{below, row, split_at, top};
use crate::tui::pending::Pending;
use crate::tui::screens::prelude::*;

/// The viewer's own row follows these, wherever it stands.
const MAX_ROWS: usize = 100;
const CHART_HEIGHT: u16 = 3;
/// The chart, its scale and a gap.
const CHART_ROWS: u16 = CHART_HEIGHT + 2;
const MIN_HEIGHT_FOR_CHART: u16 = 14;

pub(super) struct StoredTable {
    /// What is being read, or was last.
    asked: Option<TableQuery>,
    loading: Pending<Result<RankTable, RequestError>>,
    /// `None` until the table that is chosen has been read.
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
            let session = cx.session().clone();
            self.loading.start(cx.session(), async move {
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

    pub fn choose_row(&mut self, index: usize) {
        if let Some(shown) = &mut self.shown {
            shown.rows.choose_row(index);
        }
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

/// How many scored how much, with the viewer's bar marked.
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

//! A table as it stood when it was read: times, ratings, a past daily, or any table among friends.

use ratatui::layout::Rect;

use crate::game::value_of;
use crate::model::daily::ScoreSpread;
use crate::model::leaderboard::Placing;
use crate::model::rank_table::{Achievement, Among, RankTable, RankedPlayer, TableId, TableQuery};
use crate::model::rating::points;
use crate::service::tables;
use crate::text::format::{number, stopwatch};
use crate::text::names;
use crate::tui::components::{Loading, SelectList, TableColumn, bars};
use crate::tui::layout::{below, row, split_at, top};
use crate::tui::screens::prelude::*;

/// The viewer's own row follows these, wherever it stands.
const MAX_ROWS: usize = 100;
const CHART_HEIGHT: u16 = 3;
/// The chart, its scale and a gap.
const CHART_ROWS: u16 = CHART_HEIGHT + 2;
const MIN_HEIGHT_FOR_CHART: u16 = 14;

const RANK: TableColumn = TableColumn::NUMBER.styled(StyleRole::Faint).at_least(2);
const PLAYER: TableColumn = TableColumn::TEXT.headed(Message::LabelPlayer).at_least(16);
const TILE: TableColumn = TableColumn::NUMBER.headed(Message::LabelTile).minor();
const MOVES: TableColumn = TableColumn::NUMBER.headed(Message::LabelMoves).minor();
const OWN_MARK: TableColumn = TableColumn::TEXT.minor().styled(StyleRole::Accent);
const SCORE_COLUMNS: &[TableColumn] = &[
    RANK,
    PLAYER,
    TableColumn::NUMBER.headed(Message::LabelScore),
    TILE,
    MOVES,
    OWN_MARK,
];
const TIME_COLUMNS: &[TableColumn] = &[
    RANK,
    PLAYER,
    TableColumn::NUMBER.headed(Message::LabelTime),
    TableColumn::NUMBER.headed(Message::LabelScore).minor(),
    OWN_MARK,
];
const RATING_COLUMNS: &[TableColumn] = &[
    RANK,
    PLAYER,
    TableColumn::NUMBER.headed(Message::LabelRating),
    TableColumn::NUMBER.headed(Message::LabelRaces).minor(),
    OWN_MARK,
];

pub(super) struct StoredTable {
    /// What is being read, or was last.
    asked: Option<TableQuery>,
    loading: Loading<RankTable>,
    /// `None` until the table that is chosen has been read.
    shown: Option<ShownTable>,
    area: Rect,
}

struct ShownTable {
    rows: SelectList<RankedPlayer>,
    summary: Text,
    spread: Option<ScoreSpread>,
    own_score: Option<u64>,
}

impl StoredTable {
    pub fn new() -> StoredTable {
        StoredTable {
            asked: None,
            loading: Loading::default(),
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
            self.loading.start(
                cx,
                async move { tables::read(session.viewer(), query).await },
            );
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
        let viewer = frame.info().player;
        shown.rows.view(frame, |row| cells(row, viewer));
    }
}

impl ShownTable {
    fn new(query: TableQuery, table: RankTable) -> ShownTable {
        let RankTable {
            total,
            rows,
            own,
            spread,
        } = table;
        let (columns, when_empty) = match query.id {
            TableId::Scores(_) => (SCORE_COLUMNS, Message::LeaderboardEmpty),
            TableId::Fastest { .. } => (TIME_COLUMNS, Message::FastestEmpty),
            TableId::Ratings => (RATING_COLUMNS, Message::RatingsEmpty),
        };
        let when_empty = match query.among {
            Among::Everyone => when_empty,
            Among::Friends => Message::FriendsTableEmpty,
        };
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
        let own_score = match own.as_ref().map(|own| own.achievement) {
            Some(Achievement::Game { entry, .. }) => Some(entry.score),
            _ => None,
        };
        let mut rows = SelectList::new(columns, rows).when_empty(when_empty);
        if let Some(own) = own.filter(|own| own.rank > query.limit) {
            rows.add_group(Message::MenuYou, [own]);
        }
        ShownTable {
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

fn cells(row: &RankedPlayer, viewer: PlayerId) -> Vec<Text> {
    let mut cells = vec![row.rank.to_string().into(), Text::from(&row.name)];
    match row.achievement {
        Achievement::Game {
            entry,
            ms: Some(ms),
            ..
        } => cells.extend([stopwatch(ms).into(), entry.score.into()]),
        Achievement::Game {
            entry, ms: None, ..
        } => cells.extend([
            entry.score.into(),
            value_of(entry.max_exponent).to_string().into(),
            entry.moves.into(),
        ]),
        Achievement::Rating(rating) => cells.extend([
            points(rating.strength.value).to_string().into(),
            rating.races.into(),
        ]),
    }
    cells.push(if row.player == viewer {
        Message::OwnMark.into()
    } else {
        Text::EMPTY
    });
    cells
}

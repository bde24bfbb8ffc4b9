//! The player's record, and their games to replay.

use ratatui::layout::Rect;

use super::prelude::*;
use crate::model::leaderboard::Category;
use crate::model::record::{GameKind, GameRecord, RankStatus};
use crate::model::stats::PlayerStats;
use crate::model::time::Millis;
use crate::service::history;
use crate::text::format::clock;
use crate::text::names;
use crate::tui::components::{SelectList, TableColumn, view_figure};
use crate::tui::layout::{below, split_at, top};
use crate::tui::widgets::bar_chart;

const KEYS: KeyHints = &[
    hint::CHOOSE,
    KeyHint::enter(Message::KeyReplay),
    hint::REVIEW,
    hint::BACK,
];
const COLUMNS: &[TableColumn] = &[
    TableColumn::NUMBER.headed(Message::LabelScore).at_least(7),
    TableColumn::TEXT.headed(Message::LabelGame).at_least(7),
    TableColumn::NUMBER.headed(Message::LabelTile).minor(),
    TableColumn::TEXT.headed(Message::LabelStarted).minor(),
    TableColumn::TEXT.headed(Message::LabelId).minor(),
];
const MAX_LISTED: usize = 200;

const FIGURE_WIDTH: u16 = 9;
/// With the gap below them.
const FIGURES_HEIGHT: u16 = 3;
/// The caption, and the gap below it.
const ROWS_BELOW_CHART: u16 = 2;
const MAX_BAR_WIDTH: usize = 3;

struct MyGamesScreen {
    stats: PlayerStats,
    games: SelectList<GameRecord>,
    /// Of the player's own games and not their bot's, newest first.
    scores: Vec<u64>,
}

pub(crate) async fn open(session: Arc<PlayerSession>) -> Result<impl Screen, RequestError> {
    let mut games = history::games_of(session.viewer(), session.player(), MAX_LISTED).await?;
    games.retain(|record| record.game.moves() > 0);
    let stats = history::stats_of(session.viewer(), session.player()).await?;
    let own_games = games.iter().filter(|record| record.kind != GameKind::Bot);
    let scores = own_games.map(|record| record.game.score()).collect();
    Ok(MyGamesScreen {
        stats,
        games: SelectList::new(COLUMNS, games).when_empty(Message::MyGamesEmpty),
        scores,
    })
}

impl Screen for MyGamesScreen {
    fn input(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        match key.lowercase() {
            Key::Enter => Some(Action::Open(Route::Replay(self.games.chosen()?.id))),
            Key::Char('v') => Some(Action::Open(Route::Review(self.games.chosen()?.id))),
            _ => self.games.input(key),
        }
    }

    fn choose_row(&mut self, index: usize) {
        self.games.choose_row(index);
    }

    fn update(&mut self, cx: &mut Context) {
        let area = cx.page_body();
        let rows_above = match self.chart_height(area) {
            _ if is_small(area) => 1,
            0 => FIGURES_HEIGHT,
            chart => FIGURES_HEIGHT + chart + ROWS_BELOW_CHART,
        };
        self.games.place(below(area, rows_above));
    }

    fn view(&self, frame: &mut Frame) {
        let area = frame.page(Labels::new(Message::TitleMyGames, KEYS));
        if is_small(area) {
            let summary = Message::MyGamesSummary.with("count", self.stats.games);
            frame.text(
                area,
                StyleRole::Faint,
                summary.with("best", self.stats.best),
            );
        } else {
            self.view_figures(frame, area);
            self.view_chart(frame, below(area, FIGURES_HEIGHT), self.chart_height(area));
        }
        let now = frame.now();
        self.games.view(frame, |record| cells(record, now));
    }
}

impl MyGamesScreen {
    /// It is 0 if there is no chart.
    fn chart_height(&self, page: Rect) -> u16 {
        if self.scores.len() > 1 {
            page.height / 5
        } else {
            0
        }
    }

    fn view_figures(&self, frame: &mut Frame, mut area: Rect) {
        let stats = &self.stats;
        let fastest = stats.fastest_win_ms.map(|ms| clock(ms as Millis).into());
        let fastest = fastest.unwrap_or(Text::from(Message::NotYet));
        for (label, value) in [
            (Message::LabelGames, stats.games),
            (Message::LabelWins, stats.wins),
            (Message::LabelBest, stats.best),
        ] {
            let (column, rest) = split_at(area, FIGURE_WIDTH.max(area.width / 6));
            view_figure(frame, column, label, value);
            area = rest;
        }
        view_figure(frame, area, Message::LabelFastest, fastest);
    }

    fn view_chart(&self, frame: &mut Frame, area: Rect, height: u16) {
        if height == 0 {
            return;
        }
        let columns = usize::from(area.width);
        let scores = &self.scores[..self.scores.len().min(columns)];
        let best = scores.iter().copied().max().unwrap_or(0);
        let bar_width = MAX_BAR_WIDTH.min(columns / scores.len());
        let bar = |score: &u64| {
            let percentage = (100 * score / best.max(1)) as u8;
            // The last column of a wide bar is a gap.
            (0..bar_width)
                .map(move |column| (column == 0 || column + 1 < bar_width).then_some(percentage))
        };
        let chart_area = top(area, height);
        let chart = bar_chart(scores.iter().rev().flat_map(bar), chart_area, frame.theme());
        frame.render_widget(chart, chart_area);
        let caption = Message::MyGamesChart.with("count", scores.len());
        frame.text(
            below(area, height),
            StyleRole::Faint,
            caption.with("best", best),
        );
    }
}

/// Whether a page has room only for a line above the list.
fn is_small(area: Rect) -> bool {
    area.width < 40 || area.height < 14
}

fn cells(record: &GameRecord, now: Timestamp) -> Vec<Text> {
    let mode = match record.kind {
        GameKind::Bot => Message::ModeBot,
        _ => names::category(Category::of(record.slot())),
    };
    let id = match record.rank_status {
        RankStatus::Removed => Message::MyGamesRemoved.with("id", record.id.to_string()),
        _ if record.is_over(now) => record.id.to_string().into(),
        _ => Message::InProgress.into(),
    };
    vec![
        record.game.score().into(),
        mode.into(),
        record.game.board().max_tile().to_string().into(),
        record.started_at.to_string().into(),
        id,
    ]
}

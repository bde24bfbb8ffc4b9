//! The player's record, and their games to replay.

use ratatui::layout::Rect;

use super::prelude::*;
use crate::model::record::{GameKind, GameRecord, RankStatus};
use crate::model::stats::PlayerStats;
use crate::model::time::Millis;
use crate::service::history;
use crate::text::format::{clock, count, number};
use crate::tui::components::{ListFormat, ListRow, SelectList, view_statistic};
use crate::tui::layout::{below, split_at, top};
use crate::tui::widgets::{bar_chart, wrap};

const KEYS: KeyHints = &[
    ("↑↓", "choose"),
    ("Enter", "replay"),
    ("v", "review"),
    ("Esc", "back"),
];
const LIST: ListFormat = ListFormat {
    label_width: 19,
    headings: Some(["   SCORE  GAME", "TILE    STARTED (UTC)      ID"]),
    when_empty: "No games yet. Make a move, and your game appears here.",
};
const MAX_LISTED: usize = 200;

const STATISTIC_WIDTH: u16 = 13;
/// With the gap below them.
const STATISTICS_HEIGHT: u16 = 3;
const CHART_HEIGHT: u16 = 3;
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
        games: SelectList::new(&LIST, games),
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

    fn update(&mut self, cx: &mut Context) {
        let area = cx.page_body();
        let rows_above = if is_small(area) {
            wrap(&self.summary(), area.width).len() as u16
        } else if self.has_chart() {
            // The chart has a caption and a gap below it.
            STATISTICS_HEIGHT + CHART_HEIGHT + 2
        } else {
            STATISTICS_HEIGHT
        };
        self.games.place(below(area, rows_above));
    }

    fn view(&self, frame: &mut Frame) {
        let area = frame.page(Labels::new("my games", KEYS));
        if is_small(area) {
            frame.paragraph(area, StyleRole::Faint, &self.summary());
        } else {
            self.view_statistics(frame, area);
            if self.has_chart() {
                self.view_chart(frame, below(area, STATISTICS_HEIGHT));
            }
        }
        let now = frame.now();
        self.games.view(frame, |record| list_row(record, now));
    }
}

impl MyGamesScreen {
    fn has_chart(&self) -> bool {
        self.scores.len() > 1
    }

    fn summary(&self) -> String {
        let PlayerStats {
            games, wins, best, ..
        } = self.stats;
        format!(
            "{}, {}, best {}",
            count(games, "game"),
            count(wins, "win"),
            number(best)
        )
    }

    fn view_statistics(&self, frame: &mut Frame, mut area: Rect) {
        let PlayerStats {
            games,
            wins,
            best,
            fastest_win_ms,
        } = self.stats;
        let fastest = fastest_win_ms.map_or("not yet".to_owned(), |ms| clock(ms as Millis));
        let statistics = [
            ("GAMES", number(games)),
            ("WINS", number(wins)),
            ("BEST", number(best)),
            ("FASTEST 2048", fastest),
        ];
        for (label, value) in statistics {
            let (column, rest) = split_at(area, STATISTIC_WIDTH);
            view_statistic(frame, column, label, value);
            area = rest;
        }
    }

    fn view_chart(&self, frame: &mut Frame, area: Rect) {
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
        let chart_area = top(area, CHART_HEIGHT);
        let chart = bar_chart(scores.iter().rev().flat_map(bar), chart_area, frame.theme());
        frame.render_widget(chart, chart_area);
        let caption = format!(
            "Your last {} scores, oldest first. The tallest is {}.",
            scores.len(),
            number(best)
        );
        frame.text(below(area, CHART_HEIGHT), StyleRole::Faint, caption);
    }
}

/// Whether a page has room only for a sentence above the list.
fn is_small(area: Rect) -> bool {
    area.width < 4 * STATISTIC_WIDTH || area.height < 14
}

fn list_row(record: &GameRecord, now: Timestamp) -> ListRow {
    let score = number(record.game.score());
    let title = if record.kind == GameKind::Bot {
        "bot"
    } else {
        record.slot().title()
    };
    let tile = record.game.board().max_tile();
    let id = match record.rank_status {
        RankStatus::Removed => format!("{} removed", record.id),
        _ if record.is_over(now) => record.id.to_string(),
        _ => "in progress".to_owned(),
    };
    ListRow::new(
        format!("{score:>8}  {title}"),
        format!("{tile:<8}{}   {id}", record.started_at),
    )
}

//! The parts of a profile. Those whose height varies return what is left below them.

use ratatui::layout::{Alignment, Rect};

use crate::game::value_of;
use crate::model::stats::{ModeStats, PlayerStats, RaceRecord};
use crate::text::format::{rating, stopwatch};
use crate::tui::components::{bars, view_figure};
use crate::tui::layout::{below, row, split_at, top};
use crate::tui::screens::prelude::*;
use crate::tui::widgets::progress_bar;

/// Fewer bars than this show no trend.
pub(super) const MIN_BARS: usize = 5;
const FIGURE_WIDTH: u16 = 12;
const TILE_WIDTH: u16 = 6;
const SHARE_WIDTH: u16 = 5;
const TIME_WIDTH: u16 = 10;
/// The lowest bar of a rating's chart stands for this many points, so that a small change looks small.
const LOWEST_BAR: u64 = 200;

pub(super) fn view_record(frame: &mut Frame, area: Rect, stats: &PlayerStats) -> Rect {
    let RaceRecord { played, won } = stats.races;
    let strength = stats.rating.map(|rating| rating.strength);
    let mut figures = vec![
        (
            Message::LabelRating,
            strength.map_or(Message::NotYet.into(), |it| rating(it).into()),
        ),
        (
            Message::LabelRacesWon,
            Message::RankOf.with("rank", won).with("total", played),
        ),
        (
            Message::LabelStreak,
            Message::Days.with("count", stats.streak),
        ),
    ];
    if stats.against_viewer.played > 0 {
        let RaceRecord { played, won } = stats.against_viewer;
        let record = Message::RankOf.with("rank", played - won);
        figures.push((Message::LabelYourWins, record.with("total", played)));
    }
    view_figures(frame, area, figures)
}

pub(super) fn view_mode_figures(frame: &mut Frame, area: Rect, stats: &ModeStats) -> Rect {
    let figures = vec![
        (Message::LabelGames, stats.games.into()),
        (Message::LabelBest, stats.best.into()),
        (
            Message::LabelMean,
            stats.mean.map_or(Message::NotYet.into(), Text::from),
        ),
    ];
    view_figures(frame, area, figures)
}

/// As many side by side as fit.
fn view_figures(frame: &mut Frame, mut area: Rect, figures: Vec<(Message, Text)>) -> Rect {
    let across = (area.width + 2) / FIGURE_WIDTH;
    for line in figures.chunks(across.max(1).into()) {
        let mut rest = area;
        for (label, value) in line {
            let (column, after) = split_at(rest, FIGURE_WIDTH);
            view_figure(frame, column, *label, value.clone());
            rest = after;
        }
        area = below(area, 2);
    }
    area
}

pub(super) fn view_rating_chart(frame: &mut Frame, area: Rect, history: &[i64]) {
    let shown = &history[history.len().saturating_sub(area.width.into())..];
    let (Some(&lowest), Some(&highest), MIN_BARS..) =
        (shown.iter().min(), shown.iter().max(), shown.len())
    else {
        return;
    };
    let height_of = |rating: &i64| Some(rating.abs_diff(lowest) + LOWEST_BAR);
    let caption = Message::RatingChart.with("low", lowest.to_string());
    let heights: Vec<_> = shown.iter().map(height_of).collect();
    view_chart(
        frame,
        area,
        &heights,
        caption.with("high", highest.to_string()),
    );
}

pub(super) fn view_progress(frame: &mut Frame, area: Rect, stats: &ModeStats) {
    if stats.progress.len() >= MIN_BARS {
        let scores: Vec<_> = stats.progress.iter().copied().map(Some).collect();
        let highest = stats.progress.iter().copied().max().unwrap_or(0);
        view_chart(
            frame,
            area,
            &scores,
            Message::ProgressChart.with("score", highest),
        );
    }
}

fn view_chart(frame: &mut Frame, area: Rect, amounts: &[Option<u64>], caption: Text) {
    let height = area.height.saturating_sub(1);
    bars::view(frame, top(area, height), amounts, None);
    frame.text(below(area, height), StyleRole::Faint, caption);
}

/// How often each tile is reached, and how fast at best. If not all fit, the smallest are left out.
pub(super) fn view_tiles(frame: &mut Frame, area: Rect, stats: &ModeStats) -> Rect {
    let exponents: Vec<_> = stats.exponents().collect();
    let room = usize::from(area.height.saturating_sub(1));
    let exponents = &exponents[exponents.len().saturating_sub(room)..];
    if exponents.is_empty() {
        return area;
    }
    let (tile, reached, time) = columns_of(row(area, 0));
    frame.aligned_text(tile, Alignment::Right, StyleRole::Faint, Message::LabelTile);
    frame.text(reached, StyleRole::Faint, Message::LabelReached);
    frame.aligned_text(
        time,
        Alignment::Right,
        StyleRole::Faint,
        Message::LabelFastest,
    );
    for (line, &exponent) in below(area, 1).rows().zip(exponents) {
        let (tile, reached, time) = columns_of(line);
        frame.aligned_text(
            tile,
            Alignment::Right,
            StyleRole::Strong,
            value_of(exponent).to_string(),
        );
        if stats.games > 0 {
            view_share(frame, reached, stats.games_reaching(exponent), stats.games);
        }
        let fastest = stats
            .fastest
            .to(exponent)
            .map(stopwatch)
            .unwrap_or_default();
        frame.aligned_text(time, Alignment::Right, StyleRole::Plain, fastest);
    }
    below(area, 1 + exponents.len() as u16)
}

fn columns_of(line: Rect) -> (Rect, Rect, Rect) {
    let (tile, rest) = split_at(line, TILE_WIDTH);
    let (_, rest) = split_at(rest, 2);
    let (reached, time) = split_at(rest, rest.width.saturating_sub(TIME_WIDTH).max(7));
    (tile, reached, time)
}

fn view_share(frame: &mut Frame, area: Rect, games: u64, of: u64) {
    let (bar, share) = split_at(area, area.width.saturating_sub(SHARE_WIDTH));
    frame.render_widget(
        progress_bar(games, of, bar.width, StyleRole::Good, frame.theme()),
        bar,
    );
    let text = match (games, 100 * games / of.max(1)) {
        (1.., 0) => "<1%".to_owned(),
        (_, percent) => format!("{percent}%"),
    };
    frame.aligned_text(share, Alignment::Right, StyleRole::Plain, text);
}

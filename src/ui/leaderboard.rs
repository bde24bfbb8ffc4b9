//! Leaderboards: the panel beside the board, and the full page.

use ratatui::layout::{Alignment, Rect};

use super::format::count;
use super::frame::{below, line, split};
use super::part::{Content, RankLine};
use super::{Scene, StyleRole};
use crate::model::leaderboard::{Category, LeaderboardPage, LeaderboardRow};

/// The lines of a page that are not rows: the tabs, a gap, the headings, and the viewer's own row.
pub(crate) const PAGE_EXTRAS: u16 = 4;
const WIDE: u16 = 60;

fn rank_line(row: &LeaderboardRow, excerpt: &LeaderboardPage, moves: bool, chosen: bool) -> Content {
    let last_rank =
        excerpt.rows.last().into_iter().chain(&excerpt.own).map(|row| row.rank).max().unwrap_or(1);
    let own = excerpt.own.as_ref().is_some_and(|own| own.rank == row.rank);
    Content::Rank(RankLine {
        rank: row.rank as u32,
        rank_width: last_rank.ilog10().max(1) as u8 + 1 + u8::from(moves),
        name: row.name.clone(),
        score: row.entry.score,
        exponent: row.entry.max_exponent,
        moves: moves.then_some(row.entry.moves),
        live: row.live,
        tone: if chosen {
            StyleRole::Badge
        } else if own {
            StyleRole::Accent
        } else {
            StyleRole::Plain
        },
    })
}

impl Scene {
    pub fn ranking_panel(&mut self, area: Rect, excerpt: &LeaderboardPage) {
        let (title, legend) = split(area, 16);
        self.text(title, StyleRole::Faint, ["TOP · ", excerpt.id.period.name()].concat());
        self.aligned(legend, Alignment::Right, StyleRole::Faint, "● playing");
        let mut area = below(area, 1);
        if excerpt.rows.is_empty() {
            self.text(area, StyleRole::Plain, "Make a move, and be the first.");
        }
        let mut next_rank = 1;
        for row in &excerpt.rows {
            if std::mem::replace(&mut next_rank, row.rank + 1) != row.rank {
                self.text(area, StyleRole::Faint, " ⋮");
                area = below(area, 1);
            }
            self.add(line(area, 0), rank_line(row, excerpt, false, false));
            area = below(area, 1);
        }
    }

    /// `chosen` is an index into the whole leaderboard.
    pub fn ranking_page(&mut self, area: Rect, tabs: &[Category], excerpt: &LeaderboardPage, chosen: usize) {
        let wide = area.width >= WIDE;
        let mut rest = line(area, 0);
        for tab in tabs.iter().filter(|&&tab| wide || tab == excerpt.id.category) {
            let (tab_area, after) = split(rest, tab.name().len() as u16 + 2);
            let tone = if *tab == excerpt.id.category { StyleRole::Badge } else { StyleRole::Faint };
            self.aligned(tab_area, Alignment::Center, tone, tab.name());
            rest = after;
        }
        self.aligned(rest, Alignment::Right, StyleRole::Strong, excerpt.id.period.name());

        let (players, headings) = split(line(area, 2), if wide { area.width - 26 } else { area.width });
        self.text(players, StyleRole::Faint, count(excerpt.total as u64, "player") + "   ● playing");
        self.text(headings, StyleRole::Faint, "SCORE   LARGEST      MOVES");
        let rows = below(area, PAGE_EXTRAS - 1);
        if excerpt.rows.is_empty() {
            self.paragraph(below(rows, 1), StyleRole::Plain, "Nobody has a score here yet.");
        }
        for (index, row) in (0..).zip(&excerpt.rows) {
            self.add(line(rows, index), rank_line(row, excerpt, wide, row.rank == chosen + 1));
        }
        if let Some(own) = excerpt.own.as_ref().filter(|own| !excerpt.rows.contains(own)) {
            self.add(line(area, area.height - 1), rank_line(own, excerpt, wide, false));
        }
    }
}

//! Leaderboards: the panel beside the board, and the full page.

use ratatui::layout::{Alignment, Rect};

use super::format::count;
use super::frame::{below, line, split};
use super::part::{Content, RankLine};
use super::{Scene, Tone};
use crate::model::ranking::{Contest, Excerpt, Row};

/// The lines of a page that are not rows: the tabs, a gap, the headings, and the viewer's own row.
pub(crate) const PAGE_EXTRAS: u16 = 4;
const WIDE: u16 = 60;

fn rank_line(row: &Row, excerpt: &Excerpt, moves: bool, chosen: bool) -> Content {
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
            Tone::Badge
        } else if own {
            Tone::Accent
        } else {
            Tone::Plain
        },
    })
}

impl Scene {
    pub fn ranking_panel(&mut self, area: Rect, excerpt: &Excerpt) {
        let (title, legend) = split(area, 16);
        self.text(title, Tone::Faint, ["TOP · ", excerpt.ladder.period.name()].concat());
        self.aligned(legend, Alignment::Right, Tone::Faint, "● playing");
        let mut area = below(area, 1);
        if excerpt.rows.is_empty() {
            self.text(area, Tone::Plain, "Make a move, and be the first.");
        }
        let mut next_rank = 1;
        for row in &excerpt.rows {
            if std::mem::replace(&mut next_rank, row.rank + 1) != row.rank {
                self.text(area, Tone::Faint, " ⋮");
                area = below(area, 1);
            }
            self.add(line(area, 0), rank_line(row, excerpt, false, false));
            area = below(area, 1);
        }
    }

    /// `chosen` is an index into the whole leaderboard.
    pub fn ranking_page(&mut self, area: Rect, tabs: &[Contest], excerpt: &Excerpt, chosen: usize) {
        let wide = area.width >= WIDE;
        let mut rest = line(area, 0);
        for tab in tabs.iter().filter(|&&tab| wide || tab == excerpt.ladder.contest) {
            let (tab_area, after) = split(rest, tab.name().len() as u16 + 2);
            let tone = if *tab == excerpt.ladder.contest { Tone::Badge } else { Tone::Faint };
            self.aligned(tab_area, Alignment::Center, tone, tab.name());
            rest = after;
        }
        self.aligned(rest, Alignment::Right, Tone::Strong, excerpt.ladder.period.name());

        let (players, headings) = split(line(area, 2), if wide { area.width - 26 } else { area.width });
        self.text(players, Tone::Faint, count(excerpt.total as u64, "player") + "   ● playing");
        self.text(headings, Tone::Faint, "SCORE   LARGEST      MOVES");
        let rows = below(area, PAGE_EXTRAS - 1);
        if excerpt.rows.is_empty() {
            self.paragraph(below(rows, 1), Tone::Plain, "Nobody has a score here yet.");
        }
        for (index, row) in (0..).zip(&excerpt.rows) {
            self.add(line(rows, index), rank_line(row, excerpt, wide, row.rank == chosen + 1));
        }
        if let Some(own) = excerpt.own.as_ref().filter(|own| !excerpt.rows.contains(own)) {
            self.add(line(area, area.height - 1), rank_line(own, excerpt, wide, false));
        }
    }
}

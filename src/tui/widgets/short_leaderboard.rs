//! The leaderboard beside a board.

use std::iter::zip;
use std::sync::Arc;

use ratatui::layout::Rect;

use super::{RankLine, shorten, width};
use crate::model::rankings::{LeaderboardPage, Period};
use crate::term::{Changes, Painter, Part};
use crate::text::{Language, Message};
use crate::tui::layout::{row, split_at};
use crate::tui::theme::{StyleRole, Theme};

/// A title, and then a line for each row of a page.
pub(crate) struct ShortLeaderboard {
    pub page: Arc<LeaderboardPage>,
    pub theme: Theme,
    pub language: Language,
}

/// A page is never changed, so one that has not been read again needs no closer look.
impl PartialEq for ShortLeaderboard {
    fn eq(&self, other: &ShortLeaderboard) -> bool {
        (self.theme, self.language) == (other.theme, other.language)
            && (Arc::ptr_eq(&self.page, &other.page) || self.page == other.page)
    }
}

impl Part for ShortLeaderboard {
    const IS_LINES: bool = true;

    fn paint(&self, area: Rect, painter: &mut dyn Painter) {
        let text = |message: Message| message.translate(self.language);
        let faint = self.theme.style(StyleRole::Faint);
        let legend = text(Message::LegendPlaying);
        let (title_area, legend_area) =
            split_at(area, area.width.saturating_sub(width(legend) as u16));
        let title = text(match self.page.id.period {
            Period::AllTime => Message::TopAllTime,
            Period::Week(_) => Message::TopWeek,
            Period::Day(_) => Message::TopDay,
        });
        painter.text(title_area, faint, &shorten(title.into(), title_area.width));
        painter.text(legend_area, faint, legend);

        if self.page.rows.is_empty() {
            let empty = shorten(text(Message::TopEmpty).into(), area.width);
            painter.text(row(area, 1), self.theme.style(StyleRole::Plain), &empty);
        }
        if let Some(gap) = self.gap() {
            painter.text(row(area, 1 + gap as u16), faint, " ⋮");
        }
        for (index, line) in self.lines().enumerate() {
            line.paint(self.area_of(index, area), painter);
        }
    }

    /// Lists the lines that differ.
    fn list_changes(&self, old: &ShortLeaderboard, area: Rect, changes: &mut dyn Changes) -> bool {
        let frame_of = |it: &ShortLeaderboard| {
            (
                it.theme,
                it.language,
                it.page.id,
                it.page.rows.len(),
                it.gap(),
            )
        };
        if frame_of(self) != frame_of(old) {
            return false;
        }
        for (index, (old_line, line)) in zip(old.lines(), self.lines()).enumerate() {
            changes.piece(self.area_of(index, area), &old_line, &line);
        }
        true
    }
}

impl ShortLeaderboard {
    fn lines(&self) -> impl Iterator<Item = RankLine> {
        self.page
            .rows
            .iter()
            .map(|line| RankLine::new(line, &self.page, self.theme))
    }

    /// Returns how many lines come before the gap in the ranks, if there is one.
    fn gap(&self) -> Option<usize> {
        (1..)
            .zip(&self.page.rows)
            .position(|(rank, line)| line.rank != rank)
    }

    fn area_of(&self, index: usize, area: Rect) -> Rect {
        let is_after_gap = self.page.rows[index].rank != index + 1;
        row(area, 1 + index as u16 + u16::from(is_after_gap))
    }
}

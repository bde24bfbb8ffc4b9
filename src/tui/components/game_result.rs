//! How a game ended, and what to do next. It never covers the board.

use ratatui::layout::{Alignment, Rect};

use super::figures::{block_score_height, view_number};
use crate::game::Game;
use crate::model::leaderboard::Placing;
use crate::model::time::Millis;
use crate::term::Font;
use crate::text::format::clock;
use crate::text::{Message, Text, names};
use crate::tui::frame::Frame;
use crate::tui::hint::KeyHints;
use crate::tui::layout::{below, row, split_at};
use crate::tui::theme::StyleRole;

/// Without a score in block digits.
const HEIGHT: u16 = 7;
const LABEL_WIDTH: u16 = 6;
/// A label, a score and a gap.
const FIRST_COLUMN: u16 = 16;

pub(crate) struct GameResult {
    /// `None` for a game that is not ranked.
    pub placing: Option<Placing>,
    /// `None` for a game that is not timed.
    pub played: Option<Millis>,
    pub note: Text,
    pub next: KeyHints,
}

impl GameResult {
    pub(super) fn height(font: Font) -> u16 {
        HEIGHT + extra_rows(font)
    }

    pub(super) fn view_in_panel(self, frame: &mut Frame, panel: Rect, font: Font, game: &Game) {
        let title = match (game.is_over(), game.is_won()) {
            (false, _) => Message::ResultDayEnded,
            (true, true) => Message::ResultWon,
            (true, false) => Message::ResultOver,
        };
        frame.aligned_text(panel, Alignment::Center, StyleRole::Badge, title);
        if font != Font::Plain {
            view_number(frame, below(panel, 2), font, game.score());
        }
        let panel = below(panel, extra_rows(font));
        let standing = match self.placing {
            Some(placing) => (
                Message::ResultRank,
                names::with_placing(Message::RankOf, placing),
            ),
            None => (
                Message::ResultTile,
                game.board().max_tile().to_string().into(),
            ),
        };
        let mut figures = vec![
            (Message::ResultScore, game.score().into()),
            standing,
            (Message::ResultMoves, game.moves().into()),
        ];
        figures.extend(
            self.played
                .map(|time| (Message::ResultTime, clock(time).into())),
        );
        let (left, right) = split_at(panel, FIRST_COLUMN.min(panel.width / 2));
        let places = [row(left, 2), row(right, 2), row(left, 3), row(right, 3)];
        for ((label, value), place) in figures.into_iter().zip(places) {
            let (label_area, value_area) = split_at(place, LABEL_WIDTH);
            frame.text(label_area, StyleRole::Faint, label);
            frame.text(value_area, StyleRole::Strong, value);
        }
        frame.text(row(panel, 4), StyleRole::Good, self.note);
        frame.keys(row(panel, 6), self.next);
    }

    /// The footer says what to do next.
    pub(super) fn view_in_strip(self, frame: &mut Frame, strip: Rect, game: &Game) {
        let title = Message::ResultShort.with("score", game.score());
        frame.aligned_text(strip, Alignment::Center, StyleRole::Badge, title);
        let rank = |placing| names::with_placing(Message::ResultRankShort, placing);
        let figures = [
            self.placing.map(rank),
            self.played.map(|time| clock(time).into()),
            Some(Message::Moves.with("count", game.moves())),
        ];
        let figures = figures.into_iter().flatten();
        let figures: Vec<_> = figures.map(|text| frame.translate(text)).collect();
        let one_row = figures.join(" · ");
        let two_rows = one_row.replacen(" · ", "\n", 1);
        let text = frame.first_that_fits(strip.width, [one_row.into(), two_rows.into()]);
        frame.notice(StyleRole::Plain, text);
    }
}

/// The score in block digits has the gap below the title above it already.
fn extra_rows(font: Font) -> u16 {
    block_score_height(font).saturating_sub(1)
}

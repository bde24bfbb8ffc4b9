//! How a game ended, and what to do next. It never covers the board.

use ratatui::layout::{Alignment, Rect};

use crate::game::Game;
use crate::model::rankings::Placing;
use crate::model::time::Millis;
use crate::term::Font;
use crate::text::format::clock;
use crate::text::{Message, Text, names};
use crate::tui::frame::{Frame, Priority};
use crate::tui::keys::KeyHints;
use crate::tui::layout::{below, row, split_at, top};
use crate::tui::theme::StyleRole;
use crate::tui::widgets::{BigNumber, shorten};

/// The result's height without a score in block digits.
const HEIGHT: u16 = 7;
const LABEL_WIDTH: u16 = 6;
/// The first column holds a label, a score and a gap.
const FIRST_COLUMN: u16 = 16;

pub(crate) struct GameResult {
    /// This is `None` for a game that is not ranked.
    pub placing: Option<Placing>,
    /// The play time, or `None` for a game that is not timed.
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
            let score = BigNumber {
                value: game.score(),
                font,
                theme: frame.theme(),
            };
            frame.add(score, top(below(panel, 2), font.size_of(1).height));
        }
        let panel = below(panel, extra_rows(font));
        let (left, right) = split_at(panel, FIRST_COLUMN.min(panel.width / 2));
        let standing = match self.placing {
            Some(placing) => (
                Message::ResultRank,
                rank(frame, placing, right.width - LABEL_WIDTH),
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
        let places = [row(left, 2), row(right, 2), row(left, 3), row(right, 3)];
        for ((label, value), place) in figures.into_iter().zip(places) {
            let (label_area, value_area) = split_at(place, LABEL_WIDTH);
            frame.text(label_area, StyleRole::Faint, label);
            frame.text(value_area, StyleRole::Strong, value);
        }
        frame.text(row(panel, 4), StyleRole::Good, self.note);
        frame.keys(row(panel, 6), self.next);
    }

    /// Draws the result in one row. The footer then says what to do next.
    pub(super) fn view_in_strip(self, frame: &mut Frame, strip: Rect, game: &Game) {
        let title = Message::ResultShort.with("score", game.score());
        frame.aligned_text(strip, Alignment::Center, StyleRole::Badge, title);
        let rank = |placing| names::with_placing(Message::ResultRankShort, placing);
        let translate = |text: Option<Text>| text.map(|text| frame.translate(text));
        let time = self.played.map(|time| clock(time).into());
        let moves = Some(Message::Moves.with("count", game.moves()));
        let figures = [self.placing.map(rank), time, moves].map(translate);
        let figures: Vec<_> = figures.into_iter().flatten().collect();
        let one_row = figures.join(" · ");
        let layout = frame.layout();
        let has_second_row = layout.body.bottom() < layout.notice.y;
        let otherwise = if has_second_row {
            one_row.replacen(" · ", "\n", 1)
        } else {
            shorten(one_row.clone().into(), strip.width).into_owned()
        };
        let text = frame.first_that_fits(strip.width, [one_row.into(), otherwise.into()]);
        frame.announce(Priority::Headline, StyleRole::Plain, text);
    }
}

/// Returns how many more rows a score in this font takes. Block digits already include the gap
/// below the title.
fn extra_rows(font: Font) -> u16 {
    BigNumber::block_height(font).saturating_sub(1)
}

fn rank(frame: &Frame, placing: Placing, columns: u16) -> Text {
    let in_words = names::with_placing(Message::RankOf, placing);
    let short = format!("{}/{}", placing.rank, placing.total);
    frame.first_that_fits(columns, [in_words, short.into(), placing.rank.into()])
}

#[cfg(test)]
mod tests {
    use ratatui::layout::Size;

    use super::*;
    use crate::game::{Mode, Seed};
    use crate::tui::testing::screen_text;

    #[test]
    fn a_long_rank_loses_its_words_and_then_its_total() {
        let game = Game::new(Mode::Classic, Seed::from([0; 32]));
        for (columns, expected) in [(40, "1,234 of 10,000"), (35, "1234/10000"), (28, "1,234")] {
            let result = GameResult {
                placing: Some(Placing {
                    rank: 1234,
                    total: 10_000,
                }),
                played: None,
                note: Text::EMPTY,
                next: &[],
            };
            let panel = Rect::new(0, 0, columns, 17);
            let draw = |frame: &mut Frame| result.view_in_panel(frame, panel, Font::Plain, &game);
            let text = screen_text(Size::new(80, 24), draw);
            assert!(text.contains(&format!("Rank  {expected}\n")), "{text}");
        }
    }
}

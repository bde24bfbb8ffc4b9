//! The board of a screen, with its layout and its animation.

use ratatui::layout::{Rect, Size};

use super::animation::LastMove;
use super::board;
use super::headline::Headline;
use crate::game::{Board, Game, Turn};
use crate::model::time::{Millis, SECOND, Timestamp, earliest};
use crate::tui::context::Context;
use crate::tui::frame::{Frame, Labels};
use crate::tui::layout::{BoardLayout, BoardShape, InfoArea};

/// How long the first 2048 is marked on the screen.
const WIN_SHOWN_FOR: Millis = 6 * SECOND;

/// The screen owns the game, and calls [`BoardPane::fit`] in each update.
#[derive(Default)]
pub(crate) struct BoardPane {
    shape: BoardShape,
    layout: BoardLayout,
    last_move: Option<LastMove>,
    win_shown_until: Option<Timestamp>,
}

impl BoardPane {
    /// Lays the screen out again if the terminal or the board's numbers have changed in size.
    pub fn fit(&mut self, terminal: Size, board: &Board) {
        let shape = BoardShape::new(terminal, board);
        if shape != self.shape {
            self.shape = shape;
            self.layout = BoardLayout::new(shape);
        }
    }

    /// Animates the move, if the player and the server allow it.
    pub fn show_move(&mut self, turn: Turn, cx: &Context) {
        let animated_from = cx.should_animate().then_some(cx.now());
        self.last_move = Some(LastMove {
            turn,
            animated_from,
        });
    }

    pub fn show_move_at_once(&mut self, turn: Turn) {
        self.last_move = Some(LastMove {
            turn,
            animated_from: None,
        });
    }

    /// For a board that changed by anything but one move.
    pub fn forget_move(&mut self) {
        self.last_move = None;
    }

    pub fn mark_win(&mut self, now: Timestamp) {
        self.win_shown_until = Some(now + WIN_SHOWN_FOR);
    }

    pub fn has_just_won(&self, game: &Game, now: Timestamp) -> bool {
        self.win_shown_until.is_some_and(|until| now < until) && game.is_won()
    }

    pub fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let animation = self
            .last_move
            .as_ref()
            .and_then(|last_move| last_move.next_frame(now));
        earliest([animation, self.win_shown_until.filter(|&until| now < until)])
    }

    pub fn info_area(&self) -> InfoArea {
        self.layout.info
    }

    /// Draws the header, the footer and the board.
    pub fn view(&self, frame: &mut Frame, labels: Labels, game: &Game) {
        let BoardLayout { page, grid, .. } = self.layout;
        frame.header_and_footer(page, labels);
        board::view(
            frame,
            page.body.as_position(),
            grid,
            game,
            self.last_move.as_ref(),
        );
    }

    /// Draws what stands first in the panel or the strip. Returns [`Headline::area_below`].
    pub fn view_headline(&self, frame: &mut Frame, headline: Headline, game: &Game) -> Rect {
        let points = self
            .last_move
            .as_ref()
            .map_or(0, |last_move| last_move.turn.points);
        let rest = headline.area_below(self.layout.info);
        headline.view(frame, self.layout.info, game, points);
        rest
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Mode, Seed};
    use crate::tui::testing::screen_text;

    const SMALLEST: Size = Size::new(24, 12);

    fn text_of(game: &Game, size: Size) -> String {
        let mut pane = BoardPane::default();
        pane.fit(size, game.board());
        screen_text(size, |frame| {
            pane.view(frame, Labels::new("test", &[("q", "quit")]), game);
            pane.view_headline(
                frame,
                Headline::Score {
                    label: "BEST",
                    value: "12".into(),
                },
                game,
            );
        })
    }

    #[test]
    fn every_mode_fits_the_smallest_terminal_and_has_its_panel_at_80_by_24() {
        for &mode in Mode::ALL {
            let game = Game::new(mode, Seed::from([5; 32]));
            for (size, text) in [
                (SMALLEST, "Score 0"),
                (Size::new(23, 12), "too small"),
                (Size::new(1, 9), "t\no\no"),
                (Size::new(80, 24), "LARGEST"),
            ] {
                let screen = text_of(&game, size);
                assert!(screen.contains(text), "{mode} {size}:\n{screen}");
            }
        }
    }

    #[test]
    fn no_tile_is_too_large_for_the_smallest_terminal() {
        for &mode in Mode::ALL {
            for (exponent, digits, short) in [
                (14, "16384", "16k"),
                (19, "524288", "512k"),
                (29, "536870912", "512M"),
            ] {
                let mut board = Board::empty(mode);
                board.set(0, exponent);
                let game = Game::from_board(mode, Seed::from([5; 32]), board).unwrap();
                let screen = text_of(&game, SMALLEST);
                let label = if digits.len() * mode.size() <= 24 {
                    digits
                } else {
                    short
                };
                assert!(screen.contains(label), "{mode}:\n{screen}");
            }
        }
    }
}

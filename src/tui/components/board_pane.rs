//! The board of a screen, with its layout and its animation.

use ratatui::layout::Rect;

use super::board::{BoardPicture, LastMove};
use super::headline::Headline;
use crate::game::{Board, Game, Turn};
use crate::model::accounts::AnimationDetail;
use crate::model::time::{Millis, Timestamp};
use crate::term::Font;
use crate::tui::context::Context;
use crate::tui::frame::{Frame, Labels, MouseTarget};
use crate::tui::layout::{BoardLayout, BoardShape, Grid, InfoArea, PanelWidth, Surface};

/// A player whose next key is already on its way still sees the win for this long.
const SHORTEST_WIN: Millis = 1500;

/// The first 2048 of a game. It is shown until a key is pressed, and swallows none.
#[derive(Clone, Copy)]
struct WinMoment {
    earliest_end: Timestamp,
    waits_for_key: bool,
}

/// The board of a screen. The screen owns the game, and calls [`BoardPane::fit`] in each update.
#[derive(Default)]
pub(crate) struct BoardPane {
    shape: BoardShape,
    layout: BoardLayout,
    /// The font of the score beside a board that has block digits.
    score_font: Font,
    last_move: Option<LastMove>,
    win: Option<WinMoment>,
}

impl BoardPane {
    /// Lays the screen out again if the terminal or the board's numbers have changed in size.
    pub fn fit(&mut self, surface: Surface, board: &Board, panel: PanelWidth) {
        let shape = BoardShape::new(surface, board, panel);
        if shape == self.shape {
            return;
        }
        self.shape = shape;
        self.layout = BoardLayout::new(shape);
        let has_block_digits = self.layout.grid.font() != Font::Plain;
        let font = surface.smallest_block_font().filter(|_| has_block_digits);
        self.score_font = font.unwrap_or_default();
    }

    /// Animates the move, if the player and the server allow it.
    pub fn show_move(&mut self, turn: Turn, cx: &Context) {
        self.animate(turn, cx.now(), cx.animation());
    }

    pub fn show_move_at_once(&mut self, turn: Turn) {
        self.animate(turn, Timestamp::default(), AnimationDetail::Off);
    }

    pub(super) fn animate(&mut self, turn: Turn, made_at: Timestamp, detail: AnimationDetail) {
        self.last_move = Some(LastMove {
            turn,
            made_at,
            detail,
        });
    }

    /// Drops the animation, for a board that changed by anything but one move.
    pub fn forget_move(&mut self) {
        self.last_move = None;
        self.win = None;
    }

    pub fn show_win(&mut self, now: Timestamp) {
        self.win = Some(WinMoment {
            earliest_end: now + SHORTEST_WIN,
            waits_for_key: true,
        });
    }

    /// Takes the win off the screen. Call it for each key.
    pub fn dismiss_win(&mut self) {
        if let Some(win) = &mut self.win {
            win.waits_for_key = false;
        }
    }

    pub fn is_showing_win(&self, now: Timestamp) -> bool {
        self.win
            .is_some_and(|win| win.waits_for_key || now < win.earliest_end)
    }

    /// Returns when the win may go from the screen, if that is still to come.
    pub fn win_ends_at(&self, now: Timestamp) -> Option<Timestamp> {
        self.win
            .map(|win| win.earliest_end)
            .filter(|&end| now < end)
    }

    pub fn info_area(&self) -> InfoArea {
        self.layout.info
    }

    pub fn grid(&self) -> Grid {
        self.layout.grid
    }

    /// Returns what a headline leaves of the panel, which is empty if there is no panel.
    pub fn area_below(&self, headline: &Headline) -> Rect {
        headline.area_below(self.layout.info, self.score_font)
    }

    /// Draws the header, the footer and the board.
    pub fn view(&self, frame: &mut Frame, labels: Labels, game: &Game) {
        let BoardLayout { page, grid, .. } = self.layout;
        frame.header_and_footer(page, labels);
        frame.add_target(page.body, MouseTarget::Board(page.body));
        frame.keep_clear(page.body);
        BoardPicture::new(frame, grid, game)
            .with_bright_edge(self.is_showing_win(frame.now()))
            .with_move(self.last_move, frame.now())
            .view(frame, page.body.as_position());
    }

    /// Draws what stands first in the panel or the strip. Returns [`BoardPane::area_below`].
    pub fn view_headline(&self, frame: &mut Frame, headline: Headline, game: &Game) -> Rect {
        let points = self.last_move.as_ref().map_or(0, |last| last.turn.points);
        let rest = self.area_below(&headline);
        match self.layout.info {
            InfoArea::Panel(panel) => {
                headline.view_in_panel(frame, panel, self.score_font, game, points)
            }
            InfoArea::Strip(strip) => headline.view_in_strip(frame, strip, game),
        }
        rest
    }
}

#[cfg(test)]
mod tests {
    use ratatui::layout::Size;

    use super::*;
    use crate::game::{Mode, Seed};
    use crate::text::Message;
    use crate::tui::testing::{frame_info, screen_text};

    const SMALLEST: Size = Size::new(24, 12);

    fn text_of(game: &Game, size: Size) -> String {
        let mut pane = BoardPane::default();
        pane.fit(frame_info(size).surface, game.board(), PanelWidth::Usual);
        screen_text(size, |frame| {
            pane.view(frame, Labels::new("test", &[]), game);
            pane.view_headline(frame, Headline::score(Message::LabelBest, 12u64), game);
        })
    }

    #[test]
    fn every_mode_fits_the_smallest_terminal_and_has_its_panel_where_there_is_room() {
        for &mode in Mode::ALL {
            let game = Game::new(mode, Seed::from([5; 32]));
            for (size, text) in [
                (SMALLEST, "Score 0"),
                (Size::new(23, 12), "too small"),
                (Size::new(1, 9), "t\no\no"),
                (Size::new(45, 35), "MOVES"),
                (Size::new(80, 24), "MOVES"),
                (Size::new(200, 55), "█▀█"),
            ] {
                let screen = text_of(&game, size);
                assert!(screen.contains(text), "{mode} {size}:\n{screen}");
            }
        }
    }

    #[test]
    fn a_board_with_block_digits_keeps_its_layout_as_its_numbers_grow() {
        let surface = frame_info(Size::new(120, 40)).surface;
        let grid_with = |exponent| {
            let mut board = Board::empty(Mode::Classic);
            board.set(0, exponent);
            BoardLayout::new(BoardShape::new(surface, &board, PanelWidth::Usual)).grid
        };
        assert_eq!(grid_with(1).font(), Font::Small);
        assert_eq!(grid_with(1), grid_with(17));
    }

    #[test]
    fn up_to_100_by_30_every_number_is_plain_and_apart_from_the_next() {
        for &mode in Mode::ALL {
            for (exponent, labels) in [(10, &["1024", "1k"][..]), (17, &["131072", "128k", ".1M"])]
            {
                let cells = mode.size().pow(2);
                let board = Board::try_from(vec![exponent; cells]).unwrap();
                let game = Game::from_board(mode, Seed::from([5; 32]), board).unwrap();
                for width in (24..=100).step_by(4) {
                    for height in 12..=30 {
                        let screen = text_of(&game, Size::new(width, height));
                        let is_tile = |word: &&str| labels.contains(word);
                        let tiles = screen.split_whitespace().filter(is_tile);
                        assert_eq!(tiles.count(), cells, "{width}x{height}\n{screen}");
                    }
                }
            }
        }
    }
}

//! The layout of every screen that has a board: the board, and a panel beside it if there is room.

use ratatui::layout::{Alignment, Position, Rect, Size};

use super::board::{Grid, Motion};
use super::format::{Digits, number};
use super::frame::{Card, Frame, below, centred, line, split};
use super::part::Content;
use super::{Scene, StyleRole};
use crate::game::{Board, Game};
use crate::model::time::Timestamp;

const PANEL_GAP: u16 = 3;
const PANEL_WIDTH: std::ops::RangeInclusive<u16> = 28..=35;
/// A panel is this tall even beside a shorter board, if the terminal is.
const PANEL_HEIGHT: u16 = 17;
const MIN_PANEL_HEIGHT: u16 = 11;
/// The lines that the figures take at the top of a panel, with the gap below them.
const FIGURES_HEIGHT: u16 = 6;

/// Where a screen may draw more.
pub(crate) enum BoardLayout {
    Panel(Rect),
    /// One line above the board.
    Strip(Rect),
}

/// A game, and the numbers that go with it.
pub(crate) struct Stats<'a> {
    pub game: &'a Game,
    pub motion: &'a Motion,
    /// The figure beside the score, with its label.
    pub beside: (&'static str, String),
}

/// The largest tiles that fit. The panel goes before the tiles get small, and the padding after.
fn choose(screen: Rect, board: &Board) -> (Grid, bool) {
    let grids = Grid::ALL.map(|grid| grid.holding(board));
    let fits = |grid: Grid, panel: bool| {
        let Size { width, height } = grid.size(board);
        if panel {
            width + PANEL_GAP + PANEL_WIDTH.start() + 2 <= screen.width
                && height.max(MIN_PANEL_HEIGHT) + 4 <= screen.height
        } else {
            width <= screen.width && height + 4 <= screen.height
        }
    };
    let roomy = grids.into_iter().find(|&grid| grid.tile.height >= 2 && fits(grid, true));
    // This one shortens its numbers, so it fits the least terminal whatever the tiles are.
    let tightest = Grid::ALL[Grid::ALL.len() - 1];
    let grid = roomy.or_else(|| grids.into_iter().find(|&grid| fits(grid, false))).unwrap_or(tightest);
    (grid, fits(grid, true))
}

/// How a game ended, and then `more` lines.
pub(crate) fn end_card(game: &Game, more: impl IntoIterator<Item = String>) -> Card {
    let title = match (game.is_over(), game.is_won()) {
        (false, _) => "Game over: the day has ended",
        (true, true) => "Game over, and you won!",
        (true, false) => "Game over",
    };
    let figures =
        [format!("Score {}", number(game.score())), format!("Largest tile {}", game.board().max_tile())];
    Card::new(title, figures.into_iter().chain(more))
}

impl Scene {
    /// Marks the win without stopping play or hiding the board. Gives the rest of the panel.
    pub fn celebrate(&mut self, stage: &BoardLayout) -> Rect {
        match *stage {
            BoardLayout::Panel(_) => {
                self.result(stage, &Card::new("2048! You win!", ["Keep going for more."]))
            }
            BoardLayout::Strip(strip) => {
                self.aligned(strip, Alignment::Center, StyleRole::Badge, "You win! Keep going.");
                Rect::ZERO
            }
        }
    }

    /// Draws the frame and the board. `None` if the terminal is too small, which it then says.
    pub fn stage(
        &mut self,
        frame: &Frame,
        game: &Game,
        motion: &Motion,
        now: Timestamp,
    ) -> Option<BoardLayout> {
        let screen = self.usable_area()?;
        let (grid, has_panel) = choose(screen, game.board());
        let size = grid.size(game.board());
        let (area, origin, stage) = if has_panel {
            let height = size.height.max(PANEL_HEIGHT.min(screen.height - 4));
            let width = (size.width + PANEL_GAP + PANEL_WIDTH.end()).min(screen.width - 2);
            let area = centred(screen, width, height + 5);
            let body = Rect { y: area.y + 2, height, ..area };
            (area, body.as_position(), BoardLayout::Panel(split(body, size.width + PANEL_GAP).1))
        } else {
            let area = centred(screen, size.width.max(38), size.height + 5);
            let origin = Position::new(centred(area, size.width, 1).x, area.bottom() - 2 - size.height);
            (area, origin, BoardLayout::Strip(line(area, origin.y - area.y - 1)))
        };
        self.frame(area, frame);
        self.board(origin, grid, game, motion, now);
        self.focus = (origin, size).into();
        Some(stage)
    }

    /// Draws the figures, and gives the rest of the panel, which is empty if there is none.
    pub fn figures(
        &mut self,
        stage: &BoardLayout,
        Stats { game, motion, beside: (label, beside) }: Stats,
    ) -> Rect {
        let panel = match *stage {
            BoardLayout::Panel(panel) => panel,
            BoardLayout::Strip(strip) => {
                let score = number(game.score());
                let (left, right) = split(strip, score.len() as u16 + 7);
                self.text(left, StyleRole::Strong, format!("Score {score}"));
                let label = label.to_lowercase();
                let choices = [
                    format!("{label} {beside} · {} moves", number(game.moves().into())),
                    format!("{label} {beside}"),
                ];
                let fitting = choices.into_iter().find(|text| text.chars().count() <= right.width.into());
                self.aligned(right, Alignment::Right, StyleRole::Faint, fitting.unwrap_or(beside));
                return Rect::ZERO;
            }
        };
        let (left, right) = split(panel, panel.width / 2 + 1);
        let (total, gain) = split(line(left, 1), (Digits::grouped(game.score()).len() as u16 + 1).max(7));
        self.text(left, StyleRole::Faint, "SCORE");
        self.add(total, Content::Number(game.score(), StyleRole::Strong));
        self.text(
            gain,
            StyleRole::Good,
            if motion.points() > 0 {
                "+".to_owned() + &Digits::grouped(motion.points())
            } else {
                String::new()
            },
        );
        self.figure(right, label, beside);
        self.figure(below(left, 3), "LARGEST", Digits::plain(game.board().max_tile()).to_owned());
        self.text(below(right, 3), StyleRole::Faint, "MOVES");
        self.add(line(right, 4), Content::Number(game.moves().into(), StyleRole::Strong));
        below(panel, FIGURES_HEIGHT)
    }

    /// A label with its value beneath.
    pub fn figure(&mut self, area: Rect, label: &'static str, value: String) {
        self.text(area, StyleRole::Faint, label);
        self.text(line(area, 1), StyleRole::Strong, value);
    }

    /// A result, in place of the figures so that the last board stays in view. Gives the rest of the panel.
    pub fn result(&mut self, stage: &BoardLayout, card: &Card) -> Rect {
        match *stage {
            BoardLayout::Panel(panel) => {
                let height = (card.lines.len() as u16 + 4).min(panel.height);
                self.card_in(Rect { height, ..panel }, card);
                below(panel, height + 1)
            }
            BoardLayout::Strip(_) => {
                self.card(card);
                Rect::ZERO
            }
        }
    }
}

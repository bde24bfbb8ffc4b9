//! One move of a review: its boards, its grade and what is wrong with it.

use super::chart::GameChart;
use super::layout::NotesLayout;
use crate::game::{Board, Direction, Game, Seed};
use crate::model::coaching::{Grade, Moment, Review};
use crate::service::play;
use crate::text::{advice, review as sentences};
use crate::tui::components::advice::{arrow, move_name, role_of};
use crate::tui::components::view_still;
use crate::tui::layout::{Surface, below};
use crate::tui::screens::prelude::*;
use crate::tui::widgets::wrap;

pub(super) const STEP: KeyHint = KeyHint::several("←→", Message::KeyStep).essential();
const KEYS: KeyHints = &[
    STEP,
    KeyHint::several("↑↓", Message::KeyMistakes).essential(),
    KeyHint::new("Space", Key::Char(' '), Message::KeyBoards).essential(),
    KeyHint::new("Enter", Key::Enter, Message::KeyRetry),
    KeyHint::escape(Message::KeySummary),
];
/// Page Up and Page Down move by this share of the game.
const PAGES: usize = 10;

#[derive(Default)]
pub(super) struct Notes {
    /// The index of the move.
    chosen: usize,
    /// How often the player has asked for the next board.
    flips: usize,
    surface: Surface,
    layout: NotesLayout,
    chart: GameChart,
}

/// Returns the index of the move that a key goes to from the chosen one.
pub(super) fn target_of(review: &Review, chosen: usize, key: Key) -> Option<usize> {
    let length = review.moves.len();
    let page = length.div_ceil(PAGES);
    let is_stop = |&index: &usize| {
        review.moves[index].played.grade >= Grade::Mistake || moment_at(review, index).is_some()
    };
    Some(match (key, key.direction()) {
        (_, Some(Direction::Left)) => chosen.saturating_sub(1),
        (_, Some(Direction::Right)) => chosen + 1,
        (_, Some(Direction::Up)) => (0..chosen).rfind(is_stop).unwrap_or(chosen),
        (_, Some(Direction::Down)) => (chosen + 1..length).find(is_stop).unwrap_or(chosen),
        (Key::PageUp | Key::Char('['), _) => chosen.saturating_sub(page),
        (Key::PageDown | Key::Char(']'), _) => chosen + page,
        (Key::Home, _) => 0,
        (Key::End, _) => length,
        _ => return None,
    })
}

fn moment_at(review: &Review, index: usize) -> Option<&Moment> {
    review.moments.iter().find(|moment| moment.index == index)
}

impl Notes {
    pub fn go_to(&mut self, review: &Review, index: usize) {
        self.chosen = index.min(review.moves.len().saturating_sub(1));
        self.flips = 0;
    }

    pub fn fit(&mut self, review: &Review, surface: Surface) {
        if surface != self.surface {
            self.surface = surface;
            self.layout = NotesLayout::new(surface, &review.game.last_board);
            self.chart = GameChart::new(review, self.layout.chart);
        }
    }

    pub fn input(&mut self, review: &Review, key: Key) -> Option<Action> {
        match key {
            Key::Enter => {
                // A new seed keeps a daily's or a race's tiles from being tried ahead.
                let (game, seed) = (&review.game, play::random_seed());
                let (made, before) = (&game.moves[self.chosen], game.number_of(self.chosen) - 1);
                let game = Game::resume(game.mode, seed, made.board, made.score, before).ok()?;
                return Some(Action::Open(Route::PracticeFromReview(game, review.skill)));
            }
            Key::Char(' ') => self.flips += 1,
            _ => self.go_to(review, target_of(review, self.chosen, key)?),
        }
        Some(Action::Stay)
    }

    pub fn view(&self, frame: &mut Frame, review: &Review, title: Text) {
        frame.header_and_footer(self.layout.page, Labels::new(title, KEYS));
        frame.scroll_with_wheel();
        self.chart.view(frame, review, self.chosen);
        self.view_boards(frame, review);
        self.view_text(frame, review);
    }

    /// Lists the boards to show, each with its label: before, played, and then the better line.
    fn boards(&self, frame: &Frame, review: &Review) -> Vec<(StyleRole, Text, Board)> {
        let (made, graded) = (&review.game.moves[self.chosen], &review.moves[self.chosen]);
        let moment = moment_at(review, self.chosen);
        let after = |dir| Some((dir, made.board.shift(review.game.mode, dir)?.0));
        let mut boards = vec![(StyleRole::Faint, Message::ReviewBefore.into(), made.board)];
        boards.extend(after(made.dir).map(|(dir, board)| {
            let label = Message::ReviewPlayed.with("move", move_name(frame, dir));
            (role_of(graded.played.grade), label, board)
        }));
        if let Some((tile, _)) = moment.and_then(|moment| moment.luck) {
            let label = Message::ReviewNewTile.with("tile", tile.value);
            boards.push((StyleRole::Bad, label, *review.game.board_after(self.chosen)));
        }
        let line = match moment {
            Some(moment) => moment.line.clone(),
            None => Vec::from_iter(after(graded.best).filter(|_| graded.best != made.dir)),
        };
        for (index, &(dir, board)) in line.iter().enumerate() {
            let moves = match index {
                0 => move_name(frame, dir),
                _ => line[..=index].iter().map(|step| arrow(step.0)).collect(),
            };
            boards.push((
                StyleRole::Good,
                Message::ReviewBetter.with("move", moves),
                board,
            ));
        }
        boards
    }

    /// Draws the boards that fit. The last place goes through all the others in turn.
    fn view_boards(&self, frame: &mut Frame, review: &Review) {
        let places = usize::from(self.layout.boards.count);
        let mut boards = self.boards(frame, review);
        // Where three do not fit, the move played comes first.
        if places < boards.len().min(3) {
            boards.rotate_left(1);
        }
        if let Some(rest @ [_, ..]) = boards.get_mut(places - 1..) {
            rest.rotate_left(self.flips % rest.len());
        }
        for (place, (role, label, board)) in (0..self.layout.boards.count).zip(boards) {
            let (label_area, origin) = self.layout.board_at(place);
            frame.text(label_area, role, label);
            if let Ok(game) = Game::from_board(review.game.mode, Seed::from([0; 32]), board) {
                view_still(frame, origin, self.layout.boards.grid, &game);
            }
        }
    }

    fn view_text(&self, frame: &mut Frame, review: &Review) {
        let (area, language) = (self.layout.text, frame.language());
        let made = &review.moves[self.chosen];
        let moment = moment_at(review, self.chosen);
        let verdict = Message::ReviewVerdict
            .with("number", review.game.number_of(self.chosen))
            .with("grade", advice::grade(made.played.grade));
        let mark = advice::mark(made.played.grade).map(Text::from);
        let marked = sentences::join([verdict.clone()].into_iter().chain(mark), language);
        let mut whole = marked.clone();
        if moment.is_some_and(|moment| moment.is_turning_point) {
            whole += &format!(" · {}", frame.translate(Message::ReviewTurningPoint));
        }
        let heading = frame.first_that_fits(area.width, [whole.into(), marked.into(), verdict]);
        frame.text(area, role_of(made.played.grade), heading);

        // The reason comes first, since a small page has room for no more.
        let (mut text, chances) = match moment {
            Some(moment) => (sentences::why(review, moment), moment.chances),
            None => (vec![advice::why(&made.played)], made.chances()),
        };
        text.extend(chances.map(|it| sentences::change(review, self.chosen, it)));
        text.extend(moment.and_then(|moment| sentences::line(moment, arrow)));
        let area = below(area, 1);
        let fits = |text: &str| wrap(text, area.width).len() <= area.height.into();
        let shortened = (1..=text.len())
            .rev()
            .map(|n| sentences::join(text[..n].to_vec(), language));
        let shown =
            shortened.reduce(|longer, shorter| if fits(&longer) { longer } else { shorter });
        frame.paragraph(area, StyleRole::Plain, shown.unwrap_or_default());
    }
}

//! Choosing the few moments of a game that are worth a player's time.

use std::mem::discriminant;

use crate::coach::Coach;
use crate::coach::arrangement::{
    corners, has_largest_in_corner, is_forced_from_corner, neighbours,
};
use crate::coach::learned::Chances;
use crate::game::{Board, Direction, Game, Mode, Seed, Tile};
use crate::model::coaching::{Grade, Luck, Moment, Review};

const MAX_MOMENTS: usize = 3;
/// Moments that are closer than this would tell of the same trouble.
const MIN_MOVES_APART: usize = 8;
const LINE_MOVES: usize = 4;
/// A smaller fall by a move is worth telling only if it is the turning point.
const MIN_FALL: f32 = 0.05;
/// A smaller fall after a new tile can be the network's own error.
const MIN_LUCK: f32 = 0.1;
/// Bad luck, and a move with no reason, teach less than their cost. They count by these factors.
const LUCK_WEIGHT: f32 = 0.5;
const UNEXPLAINED_WEIGHT: f32 = 0.4;
/// A board that is lost within this many moves was seldom as healthy as its chance says, and so a
/// fall there counts by this factor.
const LAST_MOVES: usize = 3;
const LAST_MOVES_WEIGHT: f32 = 0.3;

/// A fall in how well the game stands, by a move or by the tile after it.
#[derive(Clone, Copy)]
struct Fall {
    index: usize,
    before: f32,
    after: f32,
    luck: Option<(Tile, Luck)>,
    /// How much there is to learn from the fall.
    worth: f32,
}

/// Finds the turning point, if the game was lost, and the costliest other moves that have a reason.
pub(super) fn find(coach: &mut Coach, review: &Review) -> Vec<Moment> {
    let turning_point = turning_point(review);
    let reason = |fall: &Fall| review.moves[fall.index].played.reason;
    let by_move = (0..review.moves.len()).filter_map(|index| fall_by_move(review, index));
    let teaches = |fall: &Fall| fall.before - fall.after >= MIN_FALL && reason(fall).is_some();
    let mut others: Vec<Fall> = by_move.filter(teaches).collect();
    let mut chosen = Vec::from_iter(turning_point);
    while chosen.len() < MAX_MOMENTS {
        let is_near = |a: &Fall, b: &Fall| a.index.abs_diff(b.index) < MIN_MOVES_APART;
        others.retain(|fall| !chosen.iter().any(|other| is_near(fall, other)));
        // A second moment of one kind teaches half as much as the first.
        let kind = |fall: &Fall| reason(fall).as_ref().map(discriminant);
        let is_told = |fall: &Fall| chosen.iter().any(|other| kind(other) == kind(fall));
        let worth = |fall: &Fall| fall.worth / if is_told(fall) { 2.0 } else { 1.0 };
        match greatest(others.iter().copied(), worth) {
            Some(fall) => chosen.push(fall),
            None => break,
        }
    }
    chosen.sort_by_key(|fall| fall.index);
    let moment = |fall: Fall| {
        let (made, board) = (
            &review.moves[fall.index],
            review.game.moves[fall.index].board,
        );
        // A move that makes the goal has not missed it, whatever tile comes next.
        let is_made = review.game.board_after(fall.index).max_exponent() > board.max_exponent();
        let chance = made.played.chance.filter(|_| !is_made);
        Moment {
            index: fall.index,
            is_turning_point: turning_point.is_some_and(|point| point.index == fall.index),
            chances: chance.map(|_| [fall.before, fall.after]),
            luck: fall.luck,
            line: match made.played.grade > Grade::Good {
                true => better_line(coach, review.game.mode, board),
                false => Vec::new(),
            },
        }
    };
    chosen.into_iter().map(moment).collect()
}

/// Finds where a lost game went from healthy to sick. That is the greatest fall on the way to the
/// tile that was never made, among those that the game did not recover from.
fn turning_point(review: &Review) -> Option<Fall> {
    let last = review.moves.len().checked_sub(1);
    let last = last.filter(|_| review.game.is_lost())?;
    let mut falls = Vec::new();
    let mut best_later = 0.0f32;
    for index in (review.game.last_stretch().min(last)..=last).rev() {
        let both = [fall_by_move(review, index), fall_by_tile(review, index)];
        falls.extend(
            both.into_iter()
                .flatten()
                .filter(|it| it.before >= best_later),
        );
        best_later = best_later.max(review.moves[index].outlook);
    }
    let health = |fall: &Fall| match fall.index + LAST_MOVES > last {
        true => LAST_MOVES_WEIGHT * fall.before,
        false => fall.before,
    };
    greatest(falls.into_iter(), |fall| fall.worth * health(fall))
}

fn fall_by_move(review: &Review, index: usize) -> Option<Fall> {
    let made = &review.moves[index];
    let (before, after) = (made.outlook, outlook_after(review, index));
    let weight = made.played.reason.map_or(UNEXPLAINED_WEIGHT, |_| 1.0);
    (made.played.grade > Grade::Good || is_last_hope(before, after)).then_some(Fall {
        index,
        before,
        after,
        luck: None,
        worth: weight * (before - after),
    })
}

/// Returns the fall by the tile after a move, if that is clearly bad luck.
fn fall_by_tile(review: &Review, index: usize) -> Option<Fall> {
    let (mode, made) = (review.game.mode, &review.game.moves[index]);
    let (tile, luck) = luck_of(mode, &made.board, made.dir, review.game.board_after(index))?;
    let before = outlook_after(review, index);
    let after = review.moves.get(index + 1).map_or(0.0, |next| next.outlook);
    // A move's chance may have been raised to fit its grade, and that part is no tile's doing.
    let chances = Chances::of(mode, &made.board);
    let learned = chances.map_or(before, |it| it.after(&made.board, made.dir, review.skill));
    let cost = before.min(learned) - after;
    (cost >= MIN_LUCK || is_last_hope(before, after)).then_some(Fall {
        index,
        before,
        after,
        luck: Some((tile, luck)),
        worth: LUCK_WEIGHT * cost,
    })
}

/// Whether a fall takes the last hope. Any lost game has such a fall, so it has a turning point.
fn is_last_hope(before: f32, after: f32) -> bool {
    before > 0.0 && after <= 0.0
}

fn outlook_after(review: &Review, index: usize) -> f32 {
    let made = &review.moves[index];
    (made.played.chance).unwrap_or(made.outlook * (1.0 - made.played.share_lost))
}

/// Finds the tile that came after a move, and says what it did if it did harm.
fn luck_of(mode: Mode, board: &Board, dir: Direction, next: &Board) -> Option<(Tile, Luck)> {
    let (after, _) = board.shift(mode, dir)?;
    let cell = after.empty_cells().find(|&it| next.exponents()[it] != 0)?;
    let largest = next.max_exponent();
    let is_cornered = has_largest_in_corner(next);
    let is_beside_largest = neighbours(next, cell).any(|tile| tile == largest);
    let luck = if next.is_blocked(mode) {
        Luck::EndedGame
    } else if is_cornered && is_forced_from_corner(mode, next) {
        Luck::ForcedFromCorner(largest)
    } else if !is_cornered && is_beside_largest && corners(next).contains(&cell) {
        Luck::TookCorner(largest)
    } else {
        Luck::InTheWay
    };
    Some((next.tile(cell), luck))
}

/// Plays the coach's next moves. Their tiles come from a seed of their own, so that the line tells
/// nothing of a daily's or a race's.
fn better_line(coach: &mut Coach, mode: Mode, board: Board) -> Vec<(Direction, Board)> {
    let line_with = |seed: u8| {
        let mut game = Game::from_board(mode, Seed::from([seed; 32]), board).ok()?;
        let play = || {
            let turn = game.play(coach.best_move(mode, game.board())?)?;
            Some((turn.dir, turn.before.shift(mode, turn.dir)?.0))
        };
        Some(Vec::from_iter(std::iter::from_fn(play).take(LINE_MOVES)))
    };
    // A line that bad luck cuts short would not show what the move is for.
    let lines = (0..3).filter_map(line_with);
    lines
        .min_by_key(|line| LINE_MOVES - line.len())
        .unwrap_or_default()
}

fn greatest(falls: impl Iterator<Item = Fall>, by: impl Fn(&Fall) -> f32) -> Option<Fall> {
    falls.max_by(|a, b| by(a).total_cmp(&by(b)))
}

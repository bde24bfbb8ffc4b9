//! A player's habits, counted from the boards and the times of a whole game.

use crate::coach::arrangement::{
    are_together, descending, has_largest_in_corner, is_home_row_open,
};
use crate::game::{Board, Mode};
use crate::model::coaching::{Grade, Habit, PlayedGame, PlayedMove, Review};
use crate::model::play::MAX_PAUSE;

const MAX_HABITS: usize = 2;
/// Fewer moves than this show no habit.
const MIN_MOVES: usize = 20;
/// A fault is a habit above this share of the moves, in percent. Careful play has each fault in
/// under 10%, as the texts of the habits say.
const TOLERATED: u8 = 15;
/// Haste is a habit if at least this many quick moves were mistakes, and this many times as often as
/// slower moves.
const HASTY_MISTAKES: usize = 4;
const HASTE_FACTOR: usize = 3;

/// Finds the gravest habits. A game that has none is told so, if it is long enough to show one.
pub(super) fn find(review: &Review) -> Vec<Habit> {
    let game = &review.game;
    // Where small tiles lie does not matter, and in step a tile cannot be kept in place.
    let smallest = if game.mode == Mode::Three { 4 } else { 5 };
    let first = (game.moves).partition_point(|made| made.board.max_exponent() < smallest);
    let counted = game.moves[first..].iter();
    let counted = counted.filter(|_| game.mode != Mode::Step);
    let share = |holds: fn(&Board) -> bool| percent(counted.clone().map(|made| holds(&made.board)));
    let habitual = |share: Option<u8>| share.filter(|&percent| percent > TOLERATED);
    let out_of_corner = share(is_out_of_corner);
    // A long row takes many moves to fill, however careful the player.
    let open_row = share(has_open_home_row).filter(|_| game.mode.size() <= 4);
    let corner = habitual(out_of_corner).map(|percent| Habit::OutOfCorner { percent });
    let found = [
        lost_corner(game, first).or(corner),
        haste(review),
        habitual(open_row).map(|percent| Habit::OpenHomeRow { percent }),
        habitual(share(are_largest_apart)).map(|percent| Habit::Apart { percent }),
    ];
    let habits: Vec<Habit> = found.into_iter().flatten().take(MAX_HABITS).collect();
    match out_of_corner {
        Some(percent) if habits.is_empty() => vec![Habit::Tidy {
            percent: 100 - percent,
        }],
        _ => habits,
    }
}

/// Returns the share of the answers that are yes, if there are enough of them.
fn percent(answers: impl Iterator<Item = bool>) -> Option<u8> {
    let (yes, all) = answers.fold((0, 0), |(yes, all), it| (yes + usize::from(it), all + 1));
    (all >= MIN_MOVES).then(|| ((100 * yes + all / 2) / all) as u8)
}

fn is_out_of_corner(board: &Board) -> bool {
    !has_largest_in_corner(board)
}

fn has_open_home_row(board: &Board) -> bool {
    is_home_row_open(board) == Some(true)
}

/// Whether the largest tile touches neither its equal nor the next smaller one, if that is 16 or more.
fn are_largest_apart(board: &Board) -> bool {
    let largest = board.max_exponent();
    let second = descending(board).nth(1).filter(|&tile| tile >= 4);
    second.is_some_and(|second| {
        ![largest, second]
            .iter()
            .any(|&it| are_together(board, largest, it))
    })
}

/// Finds a largest tile that left its corner for good, if that is most of the time that it was out.
fn lost_corner(game: &PlayedGame, first: usize) -> Option<Habit> {
    let is_in = |made: &PlayedMove| has_largest_in_corner(&made.board);
    let counted = &game.moves[first..];
    let last_in = counted.iter().rposition(is_in)?;
    let out_before = counted[..last_in]
        .iter()
        .filter(|made| !is_in(made))
        .count();
    let is_long = counted.len() - last_in > MIN_MOVES.max(out_before);
    (is_long && game.mode != Mode::Step).then(|| Habit::LostCorner {
        number: game.number_of(first + last_in),
    })
}

/// Compares the moves that took under half of the player's mean time with the others.
fn haste(review: &Review) -> Option<Habit> {
    let timed = review
        .game
        .moves
        .iter()
        .zip(&review.moves)
        .filter_map(|(made, graded)| {
            let ms = made.after_ms?.min(MAX_PAUSE as u32);
            Some((ms, graded.played.grade >= Grade::Mistake))
        });
    let timed: Vec<(u32, bool)> = timed.collect();
    let total: u64 = timed.iter().map(|&(ms, _)| u64::from(ms)).sum();
    // The limit is told in tenths of a second, and so it is one.
    let ms = (total.checked_div(2 * timed.len() as u64)? as u32).next_multiple_of(100);
    let (quick, slow): (Vec<_>, Vec<_>) = timed.into_iter().partition(|&(taken, _)| taken < ms);
    let mistakes = |moves: &[(u32, bool)]| moves.iter().filter(|made| made.1).count();
    let is_habit = mistakes(&quick) >= HASTY_MISTAKES
        && mistakes(&quick) * slow.len() >= HASTE_FACTOR * mistakes(&slow) * quick.len();
    let share = |moves: &[(u32, bool)]| percent(moves.iter().map(|made| made.1));
    let (quick, slow) = (share(&quick)?, share(&slow)?);
    (is_habit && quick > slow).then_some(Habit::Haste { ms, quick, slow })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::coach::Coach;
    use crate::coach::learned::Person;
    use crate::coach::tests::{game_of, review};

    #[test]
    fn careful_play_has_each_fault_in_under_a_tenth_of_its_moves() {
        for mode in [Mode::Classic, Mode::Retro, Mode::Three] {
            let games = (0..20).map(|seed| game_of(Person::careful(0.0), mode, seed));
            let boards = Vec::from_iter(games.flat_map(|it| it.moves).map(|it| it.board));
            let faults = [is_out_of_corner, has_open_home_row, are_largest_apart];
            let shares = faults.map(|fault| percent(boards.iter().map(fault)).unwrap());
            assert!(shares.iter().all(|&share| share < 10), "{mode} {shares:?}");
        }
    }

    #[test]
    fn the_home_row_is_the_edge_with_the_larger_tiles() {
        let is_open = |text: &str| is_home_row_open(&text.parse().unwrap());
        assert_eq!(is_open("0,0,0,0/0,0,0,0/4,0,0,0/512,64,8,2"), Some(false));
        assert_eq!(is_open("2,0,0,0/4,0,0,0/8,0,0,0/512,64,8,0"), Some(true));
        assert_eq!(is_open("2,0,0,0/4,0,0,0/8,0,0,0/64,512,8,2"), None);
    }

    #[test]
    fn a_tile_that_leaves_its_corner_for_good_is_told_with_the_move() {
        let mut game = game_of(Person::careful(0.0), Mode::Classic, 1);
        game.moves.truncate(200);
        assert_eq!(lost_corner(&game, 0), None);
        let out = "2,64,4,0/0,0,0,0/0,0,0,0/0,0,0,0".parse().unwrap();
        game.moves[71..].iter_mut().for_each(|it| it.board = out);
        assert_eq!(
            lost_corner(&game, 0),
            Some(Habit::LostCorner { number: 71 })
        );
    }

    #[test]
    fn haste_is_a_habit_only_if_the_quick_moves_are_the_worse_ones() {
        let game = game_of(Person::careful(0.2), Mode::Classic, 1);
        let mut review = review(&mut Coach::default(), game);
        assert_eq!(haste(&review), None);
        let mistakes = review.mistakes();
        for (are_mistakes_quick, is_habit) in [(true, true), (false, false)] {
            for (index, made) in review.game.moves.iter_mut().enumerate() {
                let is_quick = match mistakes.contains(&index) {
                    true => are_mistakes_quick,
                    false => index % 4 == 0,
                };
                made.after_ms = Some(if is_quick { 100 } else { 1500 });
            }
            assert_eq!(haste(&review).is_some(), is_habit);
        }
    }
}

//! Reviews of simulated people, held against what those people really do.
//!
//! `GAMES=40 cargo test --release --lib review::simulation -- --nocapture` prints the figures, from
//! that many games of each person. `MODE` names another mode than classic.

use std::sync::LazyLock;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::coach::Coach;
use crate::coach::learned::{PackedBoard, PackedRules, Person};
use crate::coach::tests::{game_of, review};
use crate::game::{Board, Direction, Mode};
use crate::model::coaching::Review;

/// How often each person slips. Those up to [`TOLERABLE`] play tolerably.
const SLIPS: [f32; 7] = [0.0, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0];
const TOLERABLE: f32 = 0.05;
/// A position is played out this many times.
const TRIES: usize = 10;

static REVIEWS: LazyLock<Vec<(f32, Review)>> = LazyLock::new(|| {
    let games = std::env::var("GAMES").map_or(3, |games| games.parse().unwrap());
    let mode = std::env::var("MODE").map_or(Mode::Classic, |mode| mode.parse().unwrap());
    let mut coach = Coach::default();
    let people = SLIPS.into_iter().cycle().take(games * SLIPS.len());
    let reviewed = |(seed, slips)| {
        let game = game_of(Person::careful(slips), mode, seed);
        (slips, review(&mut coach, game))
    };
    (0..).zip(people).map(reviewed).collect()
});

fn share(label: &str, answers: impl Iterator<Item = bool>) -> f64 {
    let answers = Vec::from_iter(answers);
    let yes = answers.iter().filter(|&&answer| answer).count();
    println!("{label}: {yes} of {}", answers.len());
    yes as f64 / answers.len() as f64
}

/// Whether a person doubles the largest tile, if they start with this move.
fn makes_goal(
    person: Person,
    mode: Mode,
    board: &Board,
    dir: Direction,
    random: &mut ChaCha8Rng,
) -> bool {
    let rules = PackedRules::of(mode);
    let mut next = rules.shift(PackedBoard::new(board), dir);
    while let Some(after) = next {
        if rules.unmarked(after).max_exponent() > board.max_exponent() {
            return true;
        }
        let board = rules.with_tile(after, random.random());
        next = person.choose(rules, board, random).map(|(_, after)| after);
    }
    false
}

/// Plays out each move that has a stated chance, and returns the greatest error of a band of those.
fn error_of_chances(label: &str, stated: impl Fn(&Review) -> Vec<(usize, Direction, f32)>) -> f32 {
    let mut random = ChaCha8Rng::seed_from_u64(2048);
    let mut bands = [(0.0, 0.0, 0.0); 5];
    for (slips, review) in &*REVIEWS {
        for (index, dir, chance) in stated(review) {
            let (mode, board) = (review.game.mode, &review.game.moves[index].board);
            let mut try_once =
                || makes_goal(Person::careful(*slips), mode, board, dir, &mut random);
            let (count, said, made) = &mut bands[((chance * 5.0) as usize).min(4)];
            *count += 1.0;
            *said += chance;
            *made += (0..TRIES).filter(|_| try_once()).count() as f32 / TRIES as f32;
        }
    }
    let error = |(count, said, made): (f32, f32, f32)| {
        let (said, made) = (100.0 * said / count, 100.0 * made / count);
        println!("{label}: said {said:.0}%, made {made:.0}%, from {count} positions");
        assert!(count >= 10.0);
        (said - made).abs()
    };
    bands.map(error).into_iter().fold(0.0, f32::max)
}

#[test]
fn people_make_the_next_tile_about_as_often_as_their_reviews_say() {
    let of_moves = error_of_chances("any move", |review| {
        let moves = review.moves.iter().enumerate().step_by(25);
        moves
            .flat_map(|(index, it)| Some((index, it.played.dir, it.played.chance?)))
            .collect()
    });
    let of_moments = error_of_chances("moments", |review| {
        let by_move = review.moments.iter().filter(|moment| moment.luck.is_none());
        let both = by_move.flat_map(|moment| {
            let (made, [before, after]) = (review.moves[moment.index], moment.chances?);
            Some([
                (moment.index, made.best, before),
                (moment.index, made.played.dir, after),
            ])
        });
        both.flatten().collect()
    });
    // The positions of one game share its luck, so a few games err by more.
    let noise = if REVIEWS.len() < 100 { 10.0 } else { 0.0 };
    assert!(of_moves <= 10.0 + noise, "{of_moves}");
    // A moment is chosen for its fall, which favours boards that were rated too high.
    assert!(of_moments <= 15.0 + noise, "{of_moments}");
}

#[test]
fn the_turning_point_of_tolerable_play_is_seldom_among_the_last_three_moves() {
    let tolerable = REVIEWS.iter().filter(|(slips, _)| *slips <= TOLERABLE);
    let is_late = |(_, it): &(f32, Review)| it.turning_point().unwrap().index + 3 >= it.moves.len();
    share(
        "by luck",
        tolerable
            .clone()
            .map(|(_, it)| it.turning_point().unwrap().luck.is_some()),
    );
    assert!(share("late turning points", tolerable.map(is_late)) < 0.25);
}

#[test]
fn nine_moments_in_ten_have_a_reason_and_a_better_line() {
    let moments = REVIEWS.iter().flat_map(|(_, review)| {
        assert!((1..=3).contains(&review.moments.len()));
        review.moments.iter().map(|moment| {
            let reason = review.moves[moment.index].played.reason;
            moment.luck.is_some() || (reason.is_some() && !moment.line.is_empty())
        })
    });
    assert!(share("explained moments", moments) >= 0.9);
}

#[test]
fn accuracy_falls_from_careful_play_to_random_keys() {
    let ranks = |figure: fn(&(f32, Review)) -> f32| -> Vec<f32> {
        let count =
            |holds: &dyn Fn(f32) -> bool| REVIEWS.iter().filter(|it| holds(figure(it))).count();
        let rank = |own: f32| count(&|it| it < own) as f32 - count(&|it| it > own) as f32;
        REVIEWS.iter().map(figure).map(rank).collect()
    };
    // These ranks have a mean of zero.
    let (care, accuracy) = (ranks(|it| -it.0), ranks(|it| it.1.accuracy));
    let product = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let correlation =
        product(&care, &accuracy) / (product(&care, &care) * product(&accuracy, &accuracy)).sqrt();
    for slips in SLIPS {
        let own = Vec::from_iter(REVIEWS.iter().filter(|it| it.0 == slips).map(|it| &it.1));
        let mean =
            |of: fn(&Review) -> f32| own.iter().map(|it| of(it)).sum::<f32>() / own.len() as f32;
        let (accuracy, skill) = (mean(|it| it.accuracy), mean(|it| it.skill.0));
        println!("slips {slips}: accuracy {accuracy:.0}, skill {skill:.1}");
    }
    println!("rank correlation {correlation:.2}");
    assert!(correlation >= 0.8);
}

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::learned::{PackedBoard, PackedRules, Person};
use super::puzzles::{self, BlunderFinder, PuzzleMaker};
use super::review::Reviewer;
use super::*;
use crate::game::play::{Move, Moves};
use crate::game::playback::Playback;
use crate::game::{Board, Direction, Game, Mode, Seed};
use crate::model::coaching::{Grade, Luck, PlayedGame, PuzzlePosition, Reason, Review};
use crate::model::id::GameId;
use crate::model::races::{HouseBot, HouseRun, RaceFormat};

const QUICK: Budget = Budget(300);

/// Plays until the game is over, or `choose` gives no move.
pub(super) fn play(
    mode: Mode,
    seed: u64,
    mut choose: impl FnMut(&Game) -> Option<Direction>,
) -> PlayedGame {
    let start = Game::new(mode, Seed::from(ChaCha8Rng::seed_from_u64(seed).get_seed()));
    let mut game = start;
    let mut moves = Moves::default();
    while !game.is_over()
        && let Some(dir) = choose(&game)
    {
        if game.play(dir).is_some() {
            moves.push(Move { dir, after_ms: 0 });
        }
    }
    PlayedGame::last_moves(Playback::new(start, moves), game.moves(), u32::MAX)
}

pub(super) fn game_of(person: Person, mode: Mode, seed: u64) -> PlayedGame {
    let mut random = ChaCha8Rng::seed_from_u64(!seed);
    let rules = PackedRules::of(mode);
    play(mode, seed, |game| {
        Some(
            person
                .choose(rules, PackedBoard::new(game.board()), &mut random)?
                .0,
        )
    })
}

/// The four keys in turn, for at most 400 presses.
fn mash(mode: Mode, seed: u64) -> PlayedGame {
    use Direction::*;
    let mut keys = [Left, Down, Right, Up].into_iter().cycle().take(400);
    play(mode, seed, |_| keys.next())
}

fn finish<T>(step: impl FnMut() -> Option<T>) -> T {
    std::iter::repeat_with(step).flatten().next().unwrap()
}

pub(super) fn review(coach: &mut Coach, game: PlayedGame) -> Review {
    let mut reviewer = Reviewer::new(game);
    finish(|| reviewer.step(coach))
}

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

#[test]
fn every_mode_is_played_legally_and_well() {
    let mut coach = Coach::default();
    for &mode in Mode::ALL {
        let mut game = Game::new(mode, Seed::from([1; 32]));
        while !game.is_over() && game.moves() < 1100 {
            let estimates = coach.estimate_with(mode, game.board(), QUICK);
            let legal = Direction::ALL
                .into_iter()
                .filter_map(|dir| game.shifted(dir));
            assert_eq!(estimates.len(), legal.count());
            game.play(estimates[0].dir).unwrap();
        }
        let wanted = if mode == Mode::Three { 256 } else { 1024 };
        assert!(game.board().max_tile() >= wanted, "{game:?}");
    }
}

#[test]
fn an_answer_does_not_depend_on_what_was_asked_before() {
    let mut used = Coach::default();
    let board = board("2,4,8,16/0,2,64,32/0,0,128,256/0,0,2,512");
    used.estimate_with(Mode::Classic, &board, Budget(50_000));
    used.advise(Mode::Retro, &board, None);
    assert_eq!(
        used.advise(Mode::Classic, &board, None),
        Coach::default().advise(Mode::Classic, &board, None)
    );
}

#[test]
fn expected_points_are_near_those_that_then_come() {
    let mut coach = Coach::default();
    let mut expected = [0.0; 3];
    let mut came = [0.0; 3];
    // Step's games are the shortest. `cargo bench --bench coach` checks every mode, and closely.
    for seed in 0..12 {
        let mut game = Game::new(Mode::Step, Seed::from([seed; 32]));
        let mut scores = Vec::new();
        while let Some(&best) = coach.estimate(Mode::Step, game.board()).first() {
            if game.moves().is_multiple_of(20)
                && scores.len() < 3
                && let Some(points) = best.expected
            {
                expected[scores.len()] += points;
                scores.push(game.score());
            }
            game.play(best.dir);
        }
        for (came, score) in came.iter_mut().zip(scores) {
            *came += (game.score() - score) as f32;
        }
    }
    for (expected, came) in expected.into_iter().zip(came) {
        assert!((0.7..1.4).contains(&(expected / came)), "{expected} {came}");
    }
}

#[test]
fn moves_are_in_order_by_every_figure_and_have_chances_only_where_those_are_known() {
    let mut coach = Coach::default();
    for mode in [
        Mode::Classic,
        Mode::Retro,
        Mode::Three,
        Mode::Step,
        Mode::Five,
    ] {
        for made in mash(mode, 1).moves.iter().step_by(7) {
            let Advice { goal, moves } = coach.advise(mode, &made.board, None);
            assert_eq!(goal, 2 * made.board.max_tile());
            assert!(moves.is_sorted_by(|a, b| a.value >= b.value));
            assert!(moves.is_sorted_by(|a, b| a.chance >= b.chance || b.chance == Some(1.0)));
            assert!(moves.is_sorted_by_key(|graded| graded.grade), "{moves:?}");
            for graded in moves {
                assert!((0.0..=100.0).contains(&graded.value));
                assert_eq!(graded.chance.is_some(), mode != Mode::Five);
                let (after, _) = made.board.shift(mode, graded.dir).unwrap();
                let is_made = after.max_tile() == goal;
                assert!(graded.chance.is_none_or(|it| (0.0..=1.0).contains(&it)));
                assert!(graded.chance.is_none_or(|it| (it == 1.0) == is_made));
            }
        }
    }
}

#[test]
fn a_move_that_makes_the_goal_is_sure_of_it_and_one_that_ends_the_game_has_no_chance() {
    let mut coach = Coach::default();
    let advice = coach.advise(Mode::Three, &board("8,8,64/32,128,32/256,64,16"), None);
    // After left the new tile comes between 64 and 32, and after right between 16 and 32.
    let figures = advice
        .moves
        .iter()
        .map(|graded| (graded.chance, graded.expected));
    assert_eq!(Vec::from_iter(figures), [(Some(0.0), None); 2]);
    let advice = coach.advise(
        Mode::Classic,
        &board("0,0,0,2/0,0,0,0/4,8,0,0/512,512,8,2"),
        None,
    );
    for dir in [Direction::Left, Direction::Right] {
        assert_eq!(advice.on(dir).unwrap().chance, Some(1.0));
    }
}

#[test]
fn a_safe_move_that_makes_the_goal_in_the_corner_is_best() {
    let mut coach = Coach::default();
    for text in [
        "0,0,0,0/0,0,0,0/2,0,0,0/1024,1024,2,0",
        "0,0,0,0/2,0,0,0/8,4,2,0/1024,1024,16,4",
        "0,0,0,0/0,0,0,0/2,0,0,0/256,256,2,0",
    ] {
        let advice = coach.advise(Mode::Classic, &board(text), None);
        assert_eq!(advice.moves[0].dir, Direction::Left, "{text}");
        assert_eq!(advice.moves[0].grade, Grade::Best, "{text}");
        assert!(advice.moves.is_sorted_by_key(|it| it.grade), "{text}");
    }
}

#[test]
fn a_hint_tells_of_each_move_that_leaves_the_corner_whatever_it_costs() {
    let board = board("4,4,0,0/4,0,0,0/16,4,0,0/512,16,8,0");
    let advice = Coach::default().advise(Mode::Classic, &board, None);
    for graded in advice.moves {
        let leaves = matches!(graded.dir, Direction::Up | Direction::Right);
        assert_eq!(
            graded.reason == Some(Reason::LeavesCorner { tile: 9 }),
            leaves
        );
    }
}

#[test]
fn the_coach_makes_32768_from_a_snake_and_from_a_block() {
    let mut coach = Coach::default();
    for start in [
        "16384,8192,4096,2048/128,256,512,1024/64,0,0,0/0,0,0,2",
        "16384,8192,4096,0/512,1024,2048,0/256,128,64,0/0,0,0,2",
    ] {
        let makes_it = |seed: &u8| {
            let seed = Seed::from([*seed; 32]);
            let mut game = Game::from_board(Mode::Classic, seed, board(start)).unwrap();
            while game.moves() < 100 && !game.is_over() {
                game.play(coach.estimate_with(Mode::Classic, game.board(), Budget(3000))[0].dir);
            }
            game.board().max_tile() == 32_768
        };
        assert!((0..8).filter(makes_it).count() >= 4, "{start}");
    }
}

#[test]
fn tiles_above_the_networks_get_the_advice_of_the_same_board_with_smaller_ones() {
    let mut coach = Coach::default();
    let mut order = |first: u32, second: u32| {
        let board = board(&format!(
            "{first},{second},512,256/8,16,64,64/2,0,4,0/0,0,0,2"
        ));
        let estimates = coach.estimate(Mode::Classic, &board);
        Vec::from_iter(estimates.iter().map(|estimate| estimate.dir))
    };
    assert_eq!(order(131_072, 65_536), order(32_768, 16_384));
    for full in [
        "65536,65536,8,4/64,32,16,2/2,4,8,16/4,8,16,32",
        "32768,32768,16384,8192/512,1024,2048,4096/256,128,64,32/2,4,8,16",
    ] {
        assert_eq!(
            coach.best_move(Mode::Classic, &board(full)),
            Some(Direction::Left)
        );
    }
}

#[test]
fn the_coachs_play_is_accurate_and_mashed_keys_are_not() {
    let mut coach = Coach::default();
    for &mode in Mode::ALL {
        let own = play(mode, 1, |game| {
            coach
                .best_move(mode, game.board())
                .filter(|_| game.moves() < 60)
        });
        assert!(review(&mut coach, own).accuracy >= 95.0, "{mode}");
        for seed in 0..3 {
            let accuracy = review(&mut coach, mash(mode, seed)).accuracy;
            assert!(accuracy <= 60.0, "{mode} {seed} {accuracy}");
        }
    }
}

/// Good play, but for one blunder after move 300. Gives the number of that move too.
fn game_with_blunder(coach: &mut Coach, seed: u64) -> (PlayedGame, u32) {
    let mut planted = None;
    let played = play(Mode::Classic, seed, |game| {
        if planted.is_some_and(|planted| game.moves() > planted + 20) {
            return None;
        }
        if game.moves() < 300 {
            return Some(coach.estimate_with(Mode::Classic, game.board(), QUICK)[0].dir);
        }
        let advice = coach.advise(Mode::Classic, game.board(), None);
        let second = advice
            .moves
            .get(1)
            .filter(|second| second.grade == Grade::Blunder && second.reason.is_some());
        if let (None, Some(second)) = (planted, second) {
            planted = Some(game.moves() + 1);
            return Some(second.dir);
        }
        Some(advice.moves[0].dir)
    });
    (played, planted.unwrap())
}

#[test]
fn a_planted_blunder_is_the_costliest_mistake_and_becomes_a_puzzle() {
    let mut coach = Coach::default();
    let (played, planted) = game_with_blunder(&mut coach, 2);
    let review = review(&mut coach, played.clone());
    assert_eq!(review.moves.len(), played.moves.len());
    assert_eq!(played.number_of(review.mistakes()[0]), planted);

    let mut finder = BlunderFinder::new(GameId(7), played);
    let found = finish(|| finder.step(&mut coach));
    assert_eq!(found[0].origin.unwrap().number, planted);
}

#[test]
fn the_puzzles_of_one_game_are_well_apart() {
    let mut coach = Coach::default();
    let mut numbers = Vec::new();
    for seed in 0..4 {
        let game = game_of(Person::careful(0.1), Mode::Classic, seed);
        let mut finder = BlunderFinder::new(GameId(7), game);
        let found = finish(|| finder.step(&mut coach));
        numbers.push(Vec::from_iter(
            found.iter().map(|at| at.origin.unwrap().number),
        ));
    }
    assert!(numbers.iter().any(|game| game.len() > 1), "{numbers:?}");
    for mut game in numbers {
        game.sort_unstable();
        assert!(game.is_sorted_by(|a, b| a + 20 <= *b), "{game:?}");
    }
}

#[test]
fn a_lost_game_always_has_a_turning_point_and_one_that_was_left_has_none() {
    let mut coach = Coach::default();
    for seed in 0..4 {
        let review = review(&mut coach, mash(Mode::Three, seed));
        assert!(review.turning_point().is_some());
    }
    let flawless = play(Mode::Step, 1, |game| {
        coach.best_move(Mode::Step, game.board())
    });
    assert!(
        review(&mut coach, flawless)
            .turning_point()
            .unwrap()
            .luck
            .is_some()
    );
    assert!(
        review(&mut coach, mash(Mode::Six, 0))
            .turning_point()
            .is_none()
    );
}

#[test]
fn a_blunder_that_loses_a_well_played_game_is_its_turning_point() {
    let mut coach = Coach::default();
    let played = play(Mode::Classic, 1, |game| {
        let is_fatal = |&dir: &Direction| {
            let mut next = *game;
            next.play(dir).is_some() && next.is_over()
        };
        let best = coach.estimate_with(Mode::Classic, game.board(), QUICK)[0].dir;
        Direction::ALL.into_iter().find(is_fatal).or(Some(best))
    });
    let review = review(&mut coach, played);
    let point = review.turning_point().unwrap();
    assert_eq!(point.index, review.moves.len() - 1);
    assert!(point.luck.is_none_or(|(_, luck)| luck == Luck::EndedGame));
    assert!(review.moves[point.index].played.grade >= Grade::Mistake);
}

#[test]
fn a_sure_end_is_a_mistake_on_a_large_board_even_if_the_other_move_is_a_gamble() {
    let board = board(
        "64,16,16,256,128/4,512,1024,8,512/512,8,512,1024,8/8,512,8,512,1024/512,8,512,8,512",
    );
    let advice = Coach::default().advise(Mode::Five, &board, None);
    assert!(advice.on(Direction::Left).unwrap().grade >= Grade::Mistake);
}

#[test]
fn made_puzzles_differ_and_each_has_one_good_move_and_a_reason_against_the_rest() {
    let mut coach = Coach::default();
    let mut boards = Vec::new();
    for number in 0..6 {
        let mut maker = PuzzleMaker::new(number, 1500);
        let puzzle = finish(|| maker.step(&mut coach));
        let worse = &puzzle.advice.moves[1..];
        assert!(worse.len() >= 2);
        assert!(
            worse
                .iter()
                .all(|graded| graded.grade >= Grade::Mistake && graded.reason.is_some())
        );
        assert!(!boards.contains(&puzzle.position.board));
        boards.push(puzzle.position.board);
    }
    let open = PuzzlePosition {
        mode: Mode::Classic,
        board: board("2,0,0,0/0,0,0,0/0,0,2,0/0,0,0,0"),
        origin: None,
        was_missed: false,
    };
    assert_eq!(puzzles::confirm(&mut coach, open), None);
}

#[test]
fn a_higher_rating_gets_harder_puzzles() {
    let mut coach = Coach::default();
    let totals = [900, 1500, 2100].map(|rating| {
        let difficulty = |number| {
            let mut maker = PuzzleMaker::new(number, rating);
            finish(|| maker.step(&mut coach)).difficulty
        };
        (0..4).map(difficulty).sum::<i64>()
    });
    println!("{totals:?}");
    assert!(totals.is_sorted_by(|a, b| a + 4 * 150 < *b), "{totals:?}");
}

#[test]
fn the_house_bots_play_legally_at_a_human_pace_and_in_the_order_of_their_ratings() {
    let mut coach = Coach::default();
    let mut total_score = |bot: HouseBot| {
        let mut total = 0;
        for number in 0..5 {
            let start = Game::new(Mode::Classic, Seed::from([number; 32]));
            let mut playback = Playback::new(start, house::run(&mut coach, bot, start));
            playback.seek(u32::MAX);
            assert!(
                playback.peek().is_none() && playback.ms() < RaceFormat::STANDARD.length() as u64
            );
            let pace = playback.ms() / u64::from(playback.game().moves());
            assert!((140..1400).contains(&pace), "{bot:?} {pace}");
            total += playback.game().score();
        }
        total
    };
    let totals = HouseBot::ALL.map(&mut total_score);
    assert!(totals.is_sorted(), "{totals:?}");
    assert!(HouseBot::ALL.is_sorted_by_key(|bot| bot.rating()));
}

#[test]
fn the_first_house_bot_runs_as_it_did() {
    let start = Game::new(Mode::Classic, Seed::from([3; 32]));
    let mut playback = house::playback(&HouseRun::Original, start);
    playback.seek(u32::MAX);
    assert_eq!((playback.game().score(), playback.ms()), (3780, 179_966));
}

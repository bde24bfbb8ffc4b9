use super::evaluator::Evaluator;
use super::packed::RowTables;
use super::review::Reviewer;
use super::rules::Rules;
use super::*;
use crate::game::moves::{Move, Moves};
use crate::game::playback::Playback;
use crate::game::{Board, Direction, Game, Mode, Seed};
use crate::model::house_bot::{HouseBot, HouseRun};
use crate::model::race::RACE_LENGTH;

const QUICK: Budget = Budget(4000);

#[test]
fn every_mode_is_played_legally_and_classic_well() {
    let mut coach = Coach::default();
    for &mode in Mode::ALL {
        let mut game = Game::new(mode, Seed::from([1; 32]));
        while !game.is_over() && game.moves() < 1100 {
            let advice = coach.advise(mode, game.board(), QUICK);
            let legal = Direction::ALL
                .into_iter()
                .filter(|&dir| game.board().shift(mode, dir).is_some());
            assert_eq!(advice.moves.len(), legal.count());
            game.play(advice.best().unwrap().dir).unwrap();
        }
        assert!(mode != Mode::Classic || game.is_won());
    }
}

#[test]
fn an_answer_does_not_depend_on_what_was_asked_before() {
    let mut used = Coach::default();
    let board = "2,4,8,16/0,2,64,32/0,0,128,256/0,0,2,512".parse().unwrap();
    used.advise(Mode::Classic, &board, Budget::THOROUGH);
    used.advise(Mode::Retro, &board, QUICK);
    assert_eq!(
        used.advise(Mode::Classic, &board, QUICK),
        Coach::default().advise(Mode::Classic, &board, QUICK)
    );
}

#[test]
fn the_tables_judge_moves_as_the_rules_and_the_judge_do() {
    let evaluator = Evaluator::new(Weights::TUNED);
    let tables = RowTables::new(&evaluator);
    let lost = -1e9;
    let mut game = Game::new(Mode::Classic, Seed::from([2; 32]));
    for dir in Direction::ALL.into_iter().cycle().take(1000) {
        game.play(dir);
        let moved = Direction::ALL
            .into_iter()
            .filter_map(|dir| game.board().shift(Mode::Classic, dir));
        let values: Vec<f32> = moved.map(|(after, _)| evaluator.board(&after)).collect();
        let (rules, packed) = tables.fit(Mode::Classic, game.board()).unwrap();
        let (best, legal) = rules.evaluate_moves(packed, lost);
        assert_eq!(legal as usize, values.len());
        assert!(
            (best - values.into_iter().fold(lost, f32::max)).abs() < 1.0,
            "{:?}",
            game.board()
        );
    }
    assert!(game.is_over());
}

#[test]
fn tiles_too_large_to_pack_still_merge() {
    let board: Board = "65536,65536,8,4/64,32,16,2/2,4,8,16/4,8,16,32"
        .parse()
        .unwrap();
    assert_eq!(
        Coach::default().best_move(Mode::Classic, &board, Budget::STANDARD),
        Some(Direction::Left)
    );
}

#[test]
fn a_review_finds_a_planted_blunder() {
    let mut coach = Coach::default();
    for seed in 0..4 {
        let mut game = Game::new(Mode::Classic, Seed::from([seed; 32]));
        let mut moves = Moves::default();
        let mut start = game;
        let mut planted = None;
        // Good play for a while, then the first bad move that is possible, then good play again.
        while planted.is_none_or(|planted| game.moves() < planted + 20) && !game.is_over() {
            if game.moves() == 300 {
                start = game;
                moves = Moves::default();
            }
            let advice = coach.advise(Mode::Classic, game.board(), Budget(20_000));
            let best = advice.moves[0];
            let worst = advice.moves[advice.moves.len() - 1];
            let blunder =
                planted.is_none() && game.moves() > 320 && best.value - worst.value > 15.0;
            planted = planted.or(blunder.then_some(game.moves()));
            let dir = if blunder { worst.dir } else { best.dir };
            game.play(dir).unwrap();
            moves.push(Move { dir, after_ms: 0 });
        }
        let mut reviewer = Reviewer::new(Playback::new(start, moves), game.moves());
        let review = std::iter::repeat_with(|| reviewer.step(&mut coach))
            .flatten()
            .next()
            .unwrap();
        assert_eq!(
            Some(review.mistakes[0].position.moves()),
            planted,
            "seed {seed}"
        );
        assert!(2 * review.agreed as usize > review.values.len());
    }
}

#[test]
fn the_house_bots_play_legally_at_a_human_pace_and_in_the_order_of_their_ratings() {
    let mut coach = Coach::default();
    let mut total_score = |bot: HouseBot| {
        let mut total = 0;
        for number in 0..12 {
            let start = Game::new(Mode::Classic, Seed::from([number; 32]));
            let mut playback = Playback::new(start, house::run(&mut coach, bot, start));
            playback.seek(u32::MAX);
            assert!(playback.peek().is_none() && playback.ms() < RACE_LENGTH as u64);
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

use proptest::prelude::*;

use super::play::{Move, Moves};
use super::playback::Playback;
use super::*;

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

/// Plays the directions in turn, for `limit` moves or to the end.
fn cycle(mode: Mode, seed: u8, limit: u32) -> (Game, Moves) {
    let mut game = Game::new(mode, Seed::from([seed; 32]));
    let mut moves = Moves::default();
    for dir in [
        Direction::Left,
        Direction::Down,
        Direction::Right,
        Direction::Up,
    ]
    .into_iter()
    .cycle()
    {
        if game.is_over() || game.moves() == limit {
            break;
        }
        if game.play(dir).is_some() {
            moves.push(Move { dir, after_ms: 100 });
        }
    }
    (game, moves)
}

#[test]
fn a_line_moves_by_the_rules_in_every_direction() {
    // Before, then classic's result and points, then step's. Each is an exponent, from the wall.
    for (before, classic, step) in [
        ([1, 1, 1, 1], ([2, 2, 0, 0], 8), ([2, 1, 1, 0], 4)),
        ([3, 3, 4, 0], ([4, 4, 0, 0], 16), ([4, 4, 0, 0], 16)),
        ([0, 2, 2, 2], ([3, 2, 0, 0], 8), ([2, 2, 2, 0], 0)),
        ([1, 0, 0, 1], ([2, 0, 0, 0], 4), ([1, 0, 1, 0], 0)),
        ([1, 1, 2, 2], ([2, 3, 0, 0], 12), ([2, 2, 2, 0], 4)),
        ([1, 2, 3, 4], ([1, 2, 3, 4], 0), ([1, 2, 3, 4], 0)),
        (
            [16, 16, 0, 0],
            ([17, 0, 0, 0], 131_072),
            ([17, 0, 0, 0], 131_072),
        ),
    ] {
        let retro = (classic.0, classic.1 / 2);
        for (mode, (after, points)) in [
            (Mode::Classic, classic),
            (Mode::Step, step),
            (Mode::Retro, retro),
        ] {
            for (dir, cells) in [
                (Direction::Left, [4, 5, 6, 7]),
                (Direction::Right, [7, 6, 5, 4]),
                (Direction::Up, [1, 5, 9, 13]),
                (Direction::Down, [13, 9, 5, 1]),
            ] {
                let laid_out = |line: [u8; 4]| {
                    let mut board = Board::empty(mode);
                    for (cell, tile) in cells.into_iter().zip(line) {
                        board.set(cell, tile);
                    }
                    board
                };
                let expected = (after != before).then(|| (laid_out(after), points));
                assert_eq!(
                    laid_out(before).shift(mode, dir),
                    expected,
                    "{mode} {dir:?} {before:?}"
                );
            }
        }
    }
}

#[test]
fn a_move_into_the_wall_is_no_move() {
    let mut game = Game::from_board(
        Mode::Classic,
        Seed::from([0; 32]),
        board("2,4,0,0/8,0,0,0/0,0,0,0/0,0,0,0"),
    )
    .unwrap();
    let before = game;
    assert_eq!(
        (game.play(Direction::Left), game.play(Direction::Up), game),
        (None, None, before)
    );
}

#[test]
fn one_move_can_win_and_end_a_game() {
    let start = board("1024,1024,16,32/64,128,256,512/8,16,32,64/64,128,256,512");
    let mut game = Game::from_board(Mode::Classic, Seed::from([0; 32]), start).unwrap();
    assert!(!game.is_over() && !game.is_won());
    game.play(Direction::Left).unwrap();
    assert!(game.is_over() && game.is_won());
}

#[test]
fn a_game_ends_at_its_millionth_move() {
    let start = *Game::new(Mode::Six, Seed::from([0; 32])).board();
    let mut game = Game::resume(Mode::Six, Seed::from([0; 32]), start, 0, MAX_MOVES - 1).unwrap();
    assert_eq!(
        Direction::ALL
            .into_iter()
            .filter_map(|dir| game.play(dir))
            .count(),
        1
    );
    assert!(game.is_over());
}

#[test]
fn in_step_the_new_tile_comes_from_the_far_edge_and_grows_to_1024() {
    let start = board("0,0,0,0/0,4096,0,0/0,0,0,0/0,0,0,0");
    let mut values = std::collections::BTreeSet::new();
    for (dir, place) in [
        (Direction::Up, (3, 0)),
        (Direction::Down, (0, 0)),
        (Direction::Left, (0, 3)),
        (Direction::Right, (0, 0)),
    ] {
        for seed in 0..100 {
            let tile = Game::from_board(Mode::Step, Seed::from([seed; 32]), start)
                .unwrap()
                .play(dir)
                .unwrap()
                .tile;
            assert_eq!((tile.row, tile.col), place);
            values.insert(tile.value);
        }
    }
    assert!(
        values
            .into_iter()
            .eq((1..=10).map(|exponent| 1 << exponent))
    );
}

#[test]
fn fours_come_as_often_as_each_mode_says() {
    for (mode, expected) in [(Mode::Classic, 900..1100), (Mode::Retro, 3150..3500)] {
        let place = |number| {
            Seed::from([9; 32]).place(number, &mut Board::empty(mode), mode, Some(Direction::Up))
        };
        let fours = (0..10_000)
            .filter(|&number| place(number).unwrap().value == 4)
            .count();
        assert!(expected.contains(&fours), "{mode}: {fours}");
    }
}

/// If this fails, stored games no longer replay. The values come from a separate implementation
/// of the rules and of ChaCha8.
#[test]
fn golden_games() {
    for (mode, moves, score, end) in [
        (
            Mode::Classic,
            150,
            1440,
            "32,2,4,2/2,16,64,8/128,2,32,2/2,16,8,4",
        ),
        (Mode::Three, 36, 212, "2,4,2/8,32,8/16,4,2"),
        (
            Mode::Five,
            300,
            4508,
            "0,4,512,2,2/0,0,8,4,4/2,0,0,64,2/0,0,0,0,32/0,0,0,0,8",
        ),
        (
            Mode::Six,
            300,
            4532,
            "0,2,2,64,32,8/0,0,0,4,16,512/0,0,2,0,0,2/0,0,0,0,0,0/0,0,0,0,0,0/0,0,0,0,0,0",
        ),
        (
            Mode::Retro,
            139,
            774,
            "4,8,32,2/16,2,64,16/64,8,16,8/2,4,128,2",
        ),
        (
            Mode::Step,
            51,
            3560,
            "1024,2,4,8/256,1024,128,2/32,8,32,8/64,4,128,4",
        ),
    ] {
        let (game, _) = cycle(mode, 42, 300);
        assert_eq!(
            (game.moves(), game.score(), *game.board()),
            (moves, score, board(end)),
            "{mode}"
        );
    }
}

#[test]
fn moves_are_stored_as_documented() {
    let mut moves = Moves::default();
    moves.push(Move {
        dir: Direction::Right,
        after_ms: 0,
    });
    moves.push(Move {
        dir: Direction::Down,
        after_ms: 500,
    });
    assert_eq!(moves.0, [0x03, 0xd1, 0x0f]);
}

#[test]
fn seeking_agrees_with_playing_and_a_branch_forgets_the_old_future() {
    let (end, moves) = cycle(Mode::Six, 1, 2000);
    let mut playback = Playback::new(end.restarted(), moves);
    for target in [2000, 0, 256, 255, 257, 1999, 512] {
        playback.seek(target);
        assert_eq!(
            (*playback.game(), playback.ms()),
            (cycle(Mode::Six, 1, target).0, u64::from(target) * 100)
        );
    }
    playback.seek(300);
    let mut game = *playback.game();
    for dir in [Direction::Up, Direction::Left, Direction::Right]
        .into_iter()
        .cycle()
        .take(600)
    {
        assert_eq!(playback.branch(Move { dir, after_ms: 0 }), game.play(dir));
    }
    playback.seek(0);
    playback.seek(u32::MAX);
    assert_eq!(*playback.game(), game);
}

#[test]
fn a_follower_steps_through_a_few_moves_and_skips_many() {
    let mut playback = Playback::at(cycle(Mode::Six, 1, 10).0);
    let (near, recent) = cycle(Mode::Six, 1, 13);
    playback.follow(&near, &recent);
    assert_eq!(
        (
            std::iter::from_fn(|| playback.advance()).count(),
            *playback.game()
        ),
        (3, near)
    );
    for (latest, recent) in [cycle(Mode::Six, 1, 100), cycle(Mode::Six, 2, 101)] {
        playback.follow(&latest, &recent);
        assert_eq!((*playback.game(), playback.peek()), (latest, None));
    }
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn a_move_adds_only_its_new_tile_and_a_resumed_game_plays_the_same(
        mode in proptest::sample::select(Mode::ALL),
        seed: [u8; 32],
        dirs in proptest::collection::vec(proptest::sample::select(&Direction::ALL[..]), 0..200),
    ) {
        let total = |board: &Board| board.tiles().map(|tile| tile.value).sum::<u64>();
        let mut game = Game::new(mode, seed.into());
        for dir in dirs {
            let mut resumed =
            Game::resume(mode, seed.into(), *game.board(), game.score(), game.moves()).unwrap();
            let turn = game.play(dir);
            prop_assert_eq!((turn, game), (resumed.play(dir), resumed));
            if let Some(turn) = turn {
                prop_assert_eq!(total(game.board()), total(&turn.before) + turn.tile.value);
            }
        }
    }

    #[test]
    fn any_text_is_a_board_that_reads_back_or_an_error(text in "((0|2|4|3|1073741824|2147483648|x|),?/?){0,40}|([024],[024],[024]/?){3}|\\PC{0,20}") {
        if let Ok(board) = text.parse::<Board>() {
            prop_assert_eq!(board.to_string().parse(), Ok(board));
        }
    }

    #[test]
    fn any_bytes_are_a_feed_that_stops(bytes: Vec<u8>) {
        let length = bytes.len() as u32;
        let start = Game::new(Mode::Classic, Seed::from([0; 32]));
        let mut playback = Playback::new(start, Moves(bytes));
        playback.seek(u32::MAX);
        prop_assert!(playback.game().moves() <= length);
    }
}

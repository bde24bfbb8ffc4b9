//! Any text that parses as a board reads back, and can be played and printed in every mode that fits.
#![no_main]

use ssh2048::game::{Board, Direction, Game, Mode};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(board) = text.parse::<Board>() else {
        return;
    };
    assert_eq!(board.to_string().parse(), Ok(board));
    for mut game in Mode::ALL
        .iter()
        .flat_map(|&mode| Game::from_board(mode, [0; 32].into(), board))
    {
        for dir in Direction::ALL {
            game.play(dir);
        }
        assert!(
            game.board()
                .rows()
                .concat()
                .contains(&game.board().max_tile())
        );
    }
});

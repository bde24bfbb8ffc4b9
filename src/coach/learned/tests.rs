use proptest::prelude::*;

use super::engine::{CLASSIC_FILE, STEP_FILE, THREE_FILE};
use super::packed::NEW_TILE_MARK;
use super::*;
use crate::coach::search::Rules;
use crate::game::{Board, Direction, Mode, possible_tiles};

const LEARNED: [Mode; 4] = [Mode::Classic, Mode::Retro, Mode::Three, Mode::Step];

/// Boards with about a third of their cells empty, and no tile that is the network's largest.
fn positions() -> impl Strategy<Value = (Mode, Board)> {
    proptest::sample::select(&LEARNED[..]).prop_flat_map(|mode| {
        let cell = prop_oneof![1 => Just(0u8), 2 => 1..9u8];
        let cells = proptest::collection::vec(cell, mode.size().pow(2));
        cells.prop_filter_map("empty", move |cells| Some((mode, cells.try_into().ok()?)))
    })
}

proptest! {
    #![proptest_config(crate::seeded(512))]

    #[test]
    fn packed_moves_and_tiles_are_those_of_the_game((mode, board) in positions()) {
        let rules = PackedRules::of(mode);
        for dir in Direction::ALL {
            let packed = rules.shift(PackedBoard::new(&board), dir);
            let unpacked = board.shift(mode, dir);
            prop_assert_eq!(packed.is_some(), unpacked.is_some());
            let Some((packed, (after, _))) = packed.zip(unpacked) else { continue };
            let mut found = Vec::new();
            let mut wanted = Vec::new();
            rules.each_tile(packed, |next, chance| found.push((next, chance)));
            possible_tiles(&after, mode, dir, |next, chance| wanted.push((PackedBoard::new(&next), chance)));
            prop_assert_eq!(found, wanted);
            prop_assert_eq!(packed.cells_with(NEW_TILE_MARK) != 0, mode == Mode::Step);
        }
    }

    #[test]
    fn large_tiles_are_counted(exponents in any::<[u8; 16]>(), least in 1..16u8) {
        let exponents = exponents.map(|exponent| exponent % 16);
        let large = exponents.iter().filter(|&&exponent| exponent >= least);
        prop_assert_eq!(PackedBoard::from_exponents(exponents).count_from(least), large.count());
    }

    #[test]
    fn a_board_and_its_mirror_images_have_one_value((mode, board) in positions()) {
        let engine = Engine::of(mode).unwrap();
        let size = mode.size();
        let value_with = |source: &dyn Fn(usize, usize) -> usize| {
            let cell = |cell| board.exponents()[source(cell / size, cell % size)];
            let image = Board::try_from(Vec::from_iter((0..size * size).map(cell))).unwrap();
            engine.evaluate(PackedBoard::new(&image))
        };
        let value = value_with(&|row, column| row * size + column);
        prop_assert_eq!(value, value_with(&|row, column| column * size + row));
        prop_assert_eq!(value, value_with(&|row, column| row * size + size - 1 - column));
    }
}

#[test]
fn a_network_comes_back_from_its_file_and_a_cut_file_is_refused() {
    let (three, step) = (Goals::new(Mode::Three), Goals::new(Mode::Step));
    let shape = three.shape();
    let weight = |index: usize| f32::from(index.wrapping_mul(40_503) as i16);
    let network = Network::rounded(&Vec::from_iter((0..shape.weight_count()).map(weight)), 1.0);
    let file = network.to_bytes();
    assert!(Network::from_bytes(shape, &file) == Some(network));
    assert!(Network::from_bytes(shape, &file[..file.len() - 1]).is_none());
    assert!(Network::from_bytes(step.shape(), &file).is_none());
}

#[test]
fn the_weights_fit_their_limits_in_the_package_and_in_memory() {
    let engines = [
        (Mode::Classic, CLASSIC_FILE),
        (Mode::Three, THREE_FILE),
        (Mode::Step, STEP_FILE),
    ];
    let engines = engines.map(|(mode, file)| (file, Survival::new(mode).shape().weight_count()));
    let chances =
        chances::FILES.map(|(mode, file)| (file, Goals::new(mode).shape().weight_count()));
    let all = [&engines[..], &chances].concat();
    let packed: usize = all.iter().map(|(file, _)| file.len()).sum();
    let unpacked: usize = all.iter().map(|(_, weights)| 2 * weights).sum();
    println!("{packed} bytes in files, and {unpacked} unpacked");
    assert!(packed <= 8_000_000 && unpacked <= 61 << 20);
}

#[test]
fn large_tiles_are_halved_above_a_missing_value_and_stay_apart() {
    let known = |text: &str| {
        let board = Engine::of(Mode::Classic)
            .unwrap()
            .with_known_tiles(&text.parse().unwrap());
        board.map(|board| board.to_string())
    };
    assert_eq!(
        known("131072,65536,8192,1024/2,4,8,16/0,0,0,0/0,0,0,0").unwrap(),
        "32768,16384,8192,1024/2,4,8,16/0,0,0,0/0,0,0,0"
    );
    assert_eq!(
        known("65536,32768,16384,8192/512,1024,2048,4096/256,128,64,32/0,0,2,16"),
        None
    );
}

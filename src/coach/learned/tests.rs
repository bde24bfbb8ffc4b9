use proptest::prelude::*;

use super::packed::NEW_TILE_MARK;
use super::*;
use crate::game::possible_tiles;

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
        let rules = &Model::of(mode).unwrap().rules;
        for dir in Direction::ALL {
            let packed = rules.shift(PackedBoard::new(&board), dir);
            let unpacked = board.shift(mode, dir);
            prop_assert_eq!(packed.map(|(_, points)| points as u64), unpacked.map(|(_, points)| points));
            let Some(((packed, _), (after, _))) = packed.zip(unpacked) else { continue };
            let mut found = Vec::new();
            let mut wanted = Vec::new();
            rules.each_tile(packed, |next, chance| found.push((next, chance)));
            possible_tiles(&after, mode, dir, |next, chance| wanted.push((PackedBoard::new(&next), chance)));
            prop_assert_eq!(found, wanted);
            prop_assert_eq!(packed.cells_with(NEW_TILE_MARK) != 0, mode == Mode::Step);
        }
    }

    #[test]
    fn a_board_and_its_mirror_images_have_one_value((mode, board) in positions()) {
        let network = Model::of(mode).unwrap().network;
        let size = mode.size();
        let value_with = |source: &dyn Fn(usize, usize) -> usize| {
            let cell = |cell| board.exponents()[source(cell / size, cell % size)];
            let image = Board::try_from(Vec::from_iter((0..size * size).map(cell))).unwrap();
            network.value(PackedBoard::new(&image))
        };
        let value = value_with(&|row, column| row * size + column);
        prop_assert_eq!(value, value_with(&|row, column| column * size + row));
        prop_assert_eq!(value, value_with(&|row, column| row * size + size - 1 - column));
    }
}

#[test]
fn a_network_comes_back_from_its_file_and_a_cut_file_is_refused() {
    let shape = &Shape::THREE;
    let mut weights = vec![0; shape.weight_count()];
    for (index, weight) in weights.iter_mut().enumerate().step_by(1009) {
        *weight = index.wrapping_mul(40_503) as i16;
    }
    let network = Network::new(shape, 0.5, weights);
    let file = network.to_bytes();
    assert!(Network::from_bytes(shape, &file) == Some(network));
    assert!(Network::from_bytes(shape, &file[..file.len() - 1]).is_none());
    assert!(Network::from_bytes(&Shape::STEP, &file).is_none());
}

#[test]
fn the_weights_fit_their_limits_in_the_package_and_in_memory() {
    let packed: usize = [CLASSIC_FILE, THREE_FILE, STEP_FILE]
        .map(<[u8]>::len)
        .iter()
        .sum();
    let shapes = [&Shape::CLASSIC, &Shape::THREE, &Shape::STEP];
    let unpacked: usize = shapes.map(|shape| 2 * shape.weight_count()).iter().sum();
    assert!(packed <= 8_000_000, "{packed}");
    assert!(packed + unpacked <= 61 << 20, "{unpacked}");
}

#[test]
fn large_tiles_are_halved_above_a_missing_value_and_stay_apart() {
    let known = |text: &str| {
        let board = CLASSIC.with_known_tiles(&text.parse().unwrap());
        board.map(|board| board.to_string())
    };
    assert_eq!(
        known("131072,65536,8192,1024/2,4,8,16/0,0,0,0/0,0,0,0").unwrap(),
        "16384,8192,4096,1024/2,4,8,16/0,0,0,0/0,0,0,0"
    );
    assert_eq!(
        known("32768,16384,8192,4096/256,512,1024,2048/128,64,32,16/0,0,0,2"),
        None
    );
}
